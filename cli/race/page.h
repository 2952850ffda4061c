// What a race has to say, apart from where: a terminal, an HTML report or an SVG picture.
#pragma once

#include "analysis/curve.h"
#include "cli/output/table.h"
#include "cli/plot/chart.h"
#include "scene/arena.h"

typedef struct remark {
    const char *subject; // may be NULL
    style look;          // of the finding
    const char *finding, *evidence;
} remark;

#define PAGE_COLUMNS 10

typedef struct page {
    arena memory;
    bool out_of_memory; // every call below then does nothing
    const char *title, *subtitle;
    table_column columns[PAGE_COLUMNS];
    size_t column_count;
    const char **cells; // the header's too
    size_t cell_count;
    remark *remarks;
    size_t remark_count;
    chart *panels; // the terminal shows the last
    size_t panel_count;
    int panels_across;
    bool last_is_for_terminal; // and pictures leave it out
    size_t most_series;
} page;

// With room for a row, a remark and a panel for each of `methods`, and for a few more.
page page_create(size_t methods);
void page_release(page *sheet);

// These last as long as the page.
const char *page_text(page *sheet, const char *format, ...) PRINTF_LIKE(2);
const char *page_count(page *sheet, unsigned long long count); // 12,345
const char *page_seconds(page *sheet, double seconds);         // 1.23 ms

// All the columns come first, and then the cells, row by row.
void page_add_column(page *sheet, const char *title, bool right);
void page_add_cell(page *sheet, const char *text);

void page_add_remark(page *sheet, remark said);

// A series goes to the newest panel, with a copy of its points.
void page_add_panel(page *sheet, chart panel);
void page_add_series(page *sheet, chart_series like, const curve_point *points, size_t count);

bool page_print(const page *sheet, FILE *file); // false when out of memory
void page_write_svg(const page *sheet, FILE *file);
void page_write_html(page *sheet, FILE *file);
