#include "cli/plot/svg_panel.h"

#include "cli/plot/legend.h"
#include "cli/plot/lettering.h"
#include "cli/plot/ticks.h"

#include <math.h>
#include <string.h>

#define FINEST_DETAIL 0.6 // in pixels; points nearer to the last one are left out
#define MINUS "\xE2\x88\x92"
#define TIMES "\xC3\x97"

static chart_point to_pixels(svg_box area, chart_point placed) {
    return (chart_point){area.left + placed.x * area.width, area.top + (1 - placed.y) * area.height};
}

void svg_text(FILE *file, chart_point at, const char *attributes, const char *text, int room) {
    if (!text)
        return;
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" %s>", at.x, at.y, attributes);
    lettering_write(file, text, MEDIUM_MARKUP, room);
    fputs("</text>\n", file);
}

// Sets "-1e-6" as a power of ten, with true minus signs.
static void write_tick_label(FILE *file, chart_point at, const char *anchor, const char *label) {
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" class=\"kd-soft\" font-size=\"11\" text-anchor=\"%s\">%s",
            at.x, at.y, anchor, *label == '-' ? MINUS : "");
    label += *label == '-';
    const char *e = strchr(label, 'e');
    if (e && strncmp(label, "1e", 2) != 0)
        fprintf(file, "%.*s" TIMES, (int)(e - label), label);
    if (e)
        fprintf(file, "10<tspan dy=\"-4.5\" font-size=\"8.5\">%s%s</tspan>", e[1] == '-' ? MINUS : "",
                e + 1 + (e[1] == '-'));
    fprintf(file, "%s</text>\n", e ? "" : label);
}

static void write_grid(FILE *file, svg_box area, const ticks *marks, bool vertical) {
    for (int i = 0; i < marks->count; i++) {
        const tick *mark = &marks->at[i];
        chart_point at =
            to_pixels(area, vertical ? (chart_point){0, mark->place} : (chart_point){mark->place, 0});
        fprintf(file, "<path class=\"%s\" d=\"M%.1f %.1f%c%.1f\"/>\n", mark->is_zero ? "kd-rule" : "kd-grid",
                at.x, at.y, vertical ? 'h' : 'v', vertical ? area.width : -area.height);
        if (vertical)
            write_tick_label(file, (chart_point){at.x - 7, at.y + 4}, "end", mark->label);
        else
            write_tick_label(file, (chart_point){at.x, at.y + 18}, "middle", mark->label);
    }
}

static void begin_stroke(FILE *file, int style, double width) {
    look chosen = look_of(style);
    fprintf(file, "<path stroke=\"%s\" stroke-width=\"%.1f\" ", chosen.color, width);
    if (chosen.dashes)
        fprintf(file, "stroke-dasharray=\"%s\" ", chosen.dashes);
    fputs("d=\"", file);
}

static void write_dot(FILE *file, const chart_series *series, chart_point at) {
    look chosen = look_of(series->style);
    double radius = series->marks == MARKS_LINE_AND_POINTS ? 3.2 : 4.5;
    fprintf(file, "<circle class=\"kd-dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n", at.x, at.y,
            radius, chosen.color);
}

static bool has_line(const chart_series *series) {
    return series->marks != MARKS_POINTS && series->marks != MARKS_DUST;
}

void svg_swatch(FILE *file, const chart_series *series, svg_box box) {
    chart_point middle = to_pixels(box, (chart_point){0.5, 0.5});
    if (has_line(series)) {
        begin_stroke(file, series->style, 2.4);
        fprintf(file, "M%.1f %.1fh%.1f\"/>\n", box.left, middle.y, box.width);
    } else {
        write_dot(file, series, middle);
    }
}

static void write_line(FILE *file, const chart_series *series, const view *window, svg_box area,
                       double width) {
    begin_stroke(file, series->style, width);
    chart_point previous = {NAN, NAN}, pen = previous;
    bool joined = false;
    for (size_t i = 0; i < series->count; i++) {
        chart_point placed = view_place(window, series->points[i]), from = previous, to = placed;
        previous = placed;
        if (!area_clip(&from, &to)) {
            joined = false;
            continue;
        }
        if (!joined) {
            pen = to_pixels(area, from);
            fprintf(file, "M%.1f %.1f", pen.x, pen.y);
        }
        to = to_pixels(area, to);
        if (!joined || i + 1 == series->count || hypot(to.x - pen.x, to.y - pen.y) >= FINEST_DETAIL) {
            pen = to;
            fprintf(file, "L%.1f %.1f", pen.x, pen.y);
        }
        joined = area_holds(placed);
    }
    fputs("\"/>\n", file);
}

static void write_dust(FILE *file, const chart_series *series, const view *window, svg_box area) {
    fprintf(file, "<path stroke=\"%s\" stroke-width=\"%.1f\" opacity=\"0.8\" d=\"",
            look_of(series->style).color, series->count > 1000 ? 1.6 : 3.0);
    for (size_t i = 0; i < series->count; i++) {
        chart_point placed = view_place(window, series->points[i]), at = to_pixels(area, placed);
        if (area_holds(placed))
            fprintf(file, "M%.1f %.1fh.01", at.x, at.y);
    }
    fputs("\"/>\n", file);
}

static void write_dots(FILE *file, const chart_series *series, const view *window, svg_box area) {
    if (series->marks == MARKS_DUST || (series->marks == MARKS_LINE && series->count != 1))
        return;
    for (size_t i = series->marks == MARKS_LINE_AND_END ? series->count - 1 : 0; i < series->count; i++) {
        chart_point placed = view_place(window, series->points[i]);
        if (area_holds(placed))
            write_dot(file, series, to_pixels(area, placed));
    }
}

// A line that crosses the area many times over is drawn finer, so that it hides less.
static double line_width(const chart_series *series, const view *window) {
    double length = 0;
    for (size_t i = 1; i < series->count; i++) {
        chart_point from = view_place(window, series->points[i - 1]),
                    to = view_place(window, series->points[i]);
        if (area_clip(&from, &to))
            length += hypot(to.x - from.x, to.y - from.y);
    }
    return length > 40 ? 0.7 : length > 8 ? 1.3 : 1.7;
}

static void write_titles(FILE *file, const chart *drawn, svg_box cell, svg_box area) {
    int across = (int)(area.width / SVG_LETTER_WIDTH);
    svg_text(file, (chart_point){area.left, area.top - 11}, "font-size=\"13\" font-weight=\"600\"",
             drawn->title, across);
    svg_text(file, (chart_point){area.left + area.width / 2, area.top + area.height + 37},
             "class=\"kd-soft\" text-anchor=\"middle\"", drawn->x.title, across);
    svg_text(file, (chart_point){-area.top - area.height / 2, cell.left + 10},
             "class=\"kd-soft\" text-anchor=\"middle\" transform=\"rotate(-90)\"", drawn->y.title,
             (int)(cell.height / SVG_LETTER_WIDTH));
}

void svg_panel(FILE *file, const chart *drawn, svg_box cell) {
    svg_box area = {cell.left, cell.top + 28, cell.width, cell.height - 28 - (drawn->x.title ? 44 : 26)};
    int rows = (int)(area.height / 36);
    // The labels' width decides the area's, which may change an equal-aspect view and so the labels.
    view window = view_fit(drawn, (area.width - 60) / area.height);
    double margin = (drawn->y.title ? 34 : 10) + 6.0 * fmax(4, ticks_choose(&window.y, rows).longest);
    area.left += margin;
    area.width -= margin + 8;
    window = view_fit(drawn, area.width / area.height);

    ticks up = ticks_choose(&window.y, rows),
          across = ticks_choose(&window.x, (int)fmin(10, area.width / 42));
    if (across.longest > 4)
        across = ticks_choose(&window.x, (int)(area.width / (SVG_LETTER_WIDTH * (across.longest + 3))));
    write_grid(file, area, &up, true);
    write_grid(file, area, &across, false);
    fprintf(file, "<rect class=\"kd-rule\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>\n",
            area.left, area.top, area.width, area.height);
    write_titles(file, drawn, cell, area);

    for (size_t s = 0; s < drawn->series_count; s++) {
        const chart_series *series = &drawn->series[s];
        if (has_line(series))
            write_line(file, series, &window, area, line_width(series, &window));
        else if (series->marks == MARKS_DUST)
            write_dust(file, series, &window, area);
    }
    for (size_t s = 0; s < drawn->series_count; s++)
        write_dots(file, &drawn->series[s], &window, area);
}
