#include "cli/plot/html.h"

#include "cli/plot/lettering.h"
#include "cli/plot/svg.h"

#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1f2328;--soft:#59636e;--rule:#d1d9e0;--ground:#fff}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6edf3;--soft:#9198a1;--rule:#3d444d;--ground:#0d1117}}\n"
    "body{max-width:960px;margin:48px auto;padding:0 20px;color:var(--ink);background:var(--ground);"
    "font:15px/1.55 system-ui,'Segoe UI',Helvetica,Arial,sans-serif}\n"
    "h1{font-size:26px;margin:0 0 8px}h2{font-size:18px;margin:32px 0 8px}\n"
    "h1,h2,p{overflow-wrap:anywhere}p{margin:8px 0}h1+p{color:var(--soft)}\n"
    "figure,.table{margin:24px 0;overflow-x:auto}\n"
    "figure{border:1px solid var(--rule);border-radius:8px}\n"
    "svg{display:block;width:100%;min-width:640px;height:auto}\n"
    "table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:6px 12px;text-align:left;border-bottom:1px solid var(--rule)}\n"
    "th{color:var(--soft);font-weight:600}td:first-child,td.number{white-space:nowrap}.number{text-align:"
    "right}\n"
    "</style>\n";

static void write_element(FILE *file, const char *tag, const char *attributes, const char *text) {
    fprintf(file, "<%s%s>", tag, attributes);
    lettering_escape(file, text);
    fprintf(file, "</%s>\n", tag);
}

void html_begin(FILE *file, const char *title) {
    fputs(head, file);
    write_element(file, "title", "", title);
    fputs("</head>\n<body>\n", file);
    write_element(file, "h1", "", title);
}

void html_heading(FILE *file, const char *text) {
    write_element(file, "h2", "", text);
}

void html_paragraph(FILE *file, const char *text) {
    write_element(file, "p", "", text);
}

static bool is_mostly_numbers(const char *const *column, size_t rows, size_t stride) {
    size_t numbers = 0;
    for (size_t row = 1; row < rows; row++) {
        const char *text = column[row * stride];
        numbers += text && strspn(text, "+-.0123456789") > 0;
    }
    return 2 * numbers >= rows - 1;
}

void html_table(FILE *file, const char *const *cells, size_t rows, size_t columns) {
    fputs("<div class=\"table\"><table>\n", file);
    for (size_t row = 0; row < rows; row++) {
        fputs("<tr>\n", file);
        for (size_t column = 0; column < columns; column++)
            write_element(file, row ? "td" : "th",
                          is_mostly_numbers(cells + column, rows, columns) ? " class=\"number\"" : "",
                          cells[row * columns + column]);
        fputs("</tr>\n", file);
    }
    fputs("</table></div>\n", file);
}

void html_figure(FILE *file, const figure *drawn) {
    fputs("<figure>\n", file);
    svg_write(file, drawn);
    fputs("</figure>\n", file);
}

void html_end(FILE *file) {
    fputs("</body>\n</html>\n", file);
}
