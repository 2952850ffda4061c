#include "cli/race/page.h"

#include "cli/plot/html.h"
#include "cli/plot/svg.h"
#include "cli/plot/text_plot.h"

#include <stdarg.h>

enum {
    SPARE = 4,
    SPARE_SERIES = 16
};

static void *take(page *sheet, size_t count, size_t size) {
    void *taken = sheet->out_of_memory ? NULL : arena_take(&sheet->memory, count, size);
    sheet->out_of_memory = !taken;
    return taken;
}

page page_create(size_t methods) {
    page sheet = {.most_series = methods + SPARE_SERIES};
    sheet.cells = take(&sheet, (methods + SPARE) * PAGE_COLUMNS, sizeof *sheet.cells);
    sheet.remarks = take(&sheet, methods + SPARE, sizeof *sheet.remarks);
    sheet.panels = take(&sheet, methods + SPARE, sizeof *sheet.panels);
    return sheet;
}

void page_release(page *sheet) {
    arena_release(&sheet->memory);
}

const char *page_text(page *sheet, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = arena_format(&sheet->memory, format, values);
    va_end(values);
    sheet->out_of_memory |= !text;
    return text ? text : "";
}

const char *page_count(page *sheet, unsigned long long count) {
    if (count < 1000)
        return page_text(sheet, "%llu", count);
    return page_text(sheet, "%s,%03llu", page_count(sheet, count / 1000), count % 1000);
}

const char *page_seconds(page *sheet, double seconds) {
    return seconds < 1 ? page_text(sheet, "%.3f ms", seconds * 1e3) : page_text(sheet, "%.3f s", seconds);
}

void page_add_column(page *sheet, const char *title, bool right) {
    sheet->columns[sheet->column_count++] = (table_column){title, right};
    page_add_cell(sheet, title);
}

void page_add_cell(page *sheet, const char *text) {
    if (!sheet->out_of_memory)
        sheet->cells[sheet->cell_count++] = text;
}

void page_add_remark(page *sheet, remark said) {
    if (!sheet->out_of_memory)
        sheet->remarks[sheet->remark_count++] = said;
}

void page_add_panel(page *sheet, chart panel) {
    panel.series = take(sheet, sheet->most_series, sizeof *panel.series);
    if (panel.series)
        sheet->panels[sheet->panel_count++] = panel;
}

void page_add_series(page *sheet, chart_series like, const curve_point *points, size_t count) {
    chart_point *copy = take(sheet, count, sizeof *copy);
    if (!copy)
        return;
    for (size_t i = 0; i < count; i++)
        copy[i] = (chart_point){points[i].x, points[i].y};
    like.points = copy;
    like.count = count;
    chart *panel = &sheet->panels[sheet->panel_count - 1];
    ((chart_series *)panel->series)[panel->series_count++] = like;
}

static void print_remarks(const page *sheet, FILE *file) {
    int widest = 0;
    const remark *end = sheet->remarks + sheet->remark_count;
    for (const remark *said = sheet->remarks; said < end; said++)
        if (said->subject && terminal_text_width(said->subject) > widest)
            widest = terminal_text_width(said->subject);
    for (const remark *said = sheet->remarks; said < end; said++) {
        if (said == sheet->remarks || !said->subject)
            fputc('\n', file);
        int indent = said->subject ? fprintf(file, "%-*s  ", widest, said->subject) : 0;
        if (said->finding) {
            terminal_write(file, said->look, said->finding);
            indent += terminal_text_width(said->finding) + fprintf(file, ": ");
        }
        terminal_write_wrapped(file, indent, said->evidence);
    }
}

bool page_print(const page *sheet, FILE *file) {
    terminal_write(file, STYLE_BOLD, sheet->title);
    fputc('\n', file);
    terminal_write_wrapped(file, 0, sheet->subtitle);
    fputc('\n', file);

    table *grid = table_create(sheet->columns, sheet->column_count);
    for (size_t i = sheet->column_count; i < sheet->cell_count; i++)
        table_add(grid, STYLE_PLAIN, "%s", sheet->cells[i]);
    if (!table_finish(grid, file))
        return false;

    if (sheet->panel_count > 0) {
        terminal screen = terminal_of(file);
        fputc('\n', file);
        text_plot_write(file, &sheet->panels[sheet->panel_count - 1],
                        (text_plot_options){.width = screen.width < 100 ? screen.width : 100,
                                            .unicode = screen.unicode,
                                            .color = screen.color});
    }
    print_remarks(sheet, file);
    return true;
}

static figure untitled_figure(const page *sheet) {
    return (figure){.panels = sheet->panels,
                    .panel_count = sheet->panel_count - sheet->last_is_for_terminal,
                    .columns = sheet->panels_across};
}

void page_write_svg(const page *sheet, FILE *file) {
    figure drawn = untitled_figure(sheet);
    drawn.title = sheet->title;
    drawn.subtitle = sheet->subtitle;
    svg_write(file, &drawn);
}

void page_write_html(page *sheet, FILE *file) {
    html_begin(file, sheet->title);
    html_paragraph(file, sheet->subtitle);
    html_table(file, sheet->cells, sheet->cell_count / sheet->column_count, sheet->column_count);
    figure drawn = untitled_figure(sheet);
    if (drawn.panel_count > 0)
        html_figure(file, &drawn);
    html_heading(file, "Findings");
    for (const remark *said = sheet->remarks; said < sheet->remarks + sheet->remark_count; said++) {
        const char *text = said->evidence;
        if (said->finding)
            text = page_text(sheet, "%s: %s", said->finding, text);
        html_paragraph(file, said->subject ? page_text(sheet, "%s %s", said->subject, text) : text);
    }
    html_end(file);
}
