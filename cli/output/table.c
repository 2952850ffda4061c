#include "cli/output/table.h"

#include <stdarg.h>
#include <stdlib.h>

enum {
    COLUMN_GAP = 2,
    LEAST_WRAPPED_WIDTH = 20,
};

typedef struct cell {
    struct cell *next;
    style look;
    char text[];
} cell;

struct table {
    const table_column *columns;
    size_t column_count, cell_count;
    cell *first, **end;
    bool out_of_memory;
    int widths[];
};

table *table_create(const table_column *columns, size_t column_count) {
    table *grid = calloc(1, sizeof *grid + column_count * sizeof(int));
    if (!grid)
        return NULL;
    grid->columns = columns;
    grid->column_count = column_count;
    grid->end = &grid->first;
    for (size_t i = 0; columns->title && i < column_count; i++)
        table_add(grid, STYLE_DIM, "%s", columns[i].title);
    return grid;
}

void table_add(table *grid, style look, const char *format, ...) {
    if (!grid)
        return;
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    cell *added = length < 0 ? NULL : calloc(1, sizeof *added + (size_t)length + 1);
    if (!added) {
        grid->out_of_memory = true;
        return;
    }
    va_start(values, format);
    vsnprintf(added->text, (size_t)length + 1, format, values);
    va_end(values);
    added->look = look;
    *grid->end = added;
    grid->end = &added->next;

    int *widest = &grid->widths[grid->cell_count++ % grid->column_count];
    int width = terminal_text_width(added->text);
    *widest = width > *widest ? width : *widest;
}

// Returns the next row. On a narrow terminal, a last column of prose wraps within itself.
static const cell *print_row(const table *grid, const cell *at, FILE *file, terminal screen) {
    int cursor = 0, column_start = 0;
    for (size_t i = 0; at && i < grid->column_count; i++, at = at->next) {
        int width = terminal_text_width(at->text);
        int start = column_start + (grid->columns[i].right ? grid->widths[i] - width : 0);
        column_start += grid->widths[i] + COLUMN_GAP;
        if (width == 0)
            continue;
        fprintf(file, "%*s", start - cursor, "");
        cursor = start + width;
        if (i + 1 == grid->column_count && screen.interactive && cursor > screen.width &&
            start + LEAST_WRAPPED_WIDTH <= screen.width) {
            terminal_write_wrapped(file, start, at->text);
            return at->next;
        }
        terminal_write(file, at->look, at->text);
    }
    fputc('\n', file);
    return at;
}

bool table_finish(table *grid, FILE *file) {
    if (!grid)
        return false;
    bool whole = !grid->out_of_memory;
    terminal screen = terminal_of(file);
    for (const cell *row = grid->first; whole && row;)
        row = print_row(grid, row, file, screen);
    for (cell *at = grid->first, *next; at; at = next) {
        next = at->next;
        free(at);
    }
    free(grid);
    return whole;
}
