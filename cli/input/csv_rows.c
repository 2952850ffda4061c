#include "cli/input/csv_rows.h"

#include "cli/input/utf8.h"

#include <stdlib.h>
#include <string.h>

csv_rows *csv_rows_open(const char *path, char delimiter, place named_at, problem *out) {
    csv_rows *rows = calloc(1, sizeof *rows);
    if (!rows) {
        complain(out, named_at, "out of memory");
        return NULL;
    }
    if (!text_file_open(&rows->file, path)) {
        complain(out, named_at, "cannot open the table %s: %s; its name is taken from the scene's folder",
                 path, strerror(rows->file.error));
        free(rows);
        return NULL;
    }
    rows->path = path;
    rows->delimiter = delimiter;
    return rows;
}

void csv_rows_close(csv_rows *rows) {
    text_file_close(&rows->file);
    free(rows);
}

static place here(const csv_rows *rows) {
    return (place){rows->path, rows->file.line, rows->file.column};
}

// The next character, with typographers' spaces and minus signs made plain.
static int32_t next(csv_rows *rows) {
    int32_t c = text_file_next(&rows->file);
    if (c == 0xA0 || c == 0x2009 || c == 0x202F || (c == '\t' && rows->delimiter != '\t'))
        return ' ';
    return c == 0x2212 ? '-' : c;
}

static bool append(csv_rows *rows, int32_t c, problem *out) {
    if (c == 0)
        return complain(out, here(rows), "this is not a text file; save the table as CSV");
    if (rows->used + UTF8_MAX >= CSV_MAX_ROW_BYTES)
        return complain(out, rows->cells[rows->count - 1].where,
                        "the row is over the limit of %d bytes; check that its quotes are closed",
                        CSV_MAX_ROW_BYTES);
    rows->used += utf8_encode(c, rows->text + rows->used);
    return true;
}

// From after the opening quote. Leaves the character after the closing one in `c`.
static bool read_quoted(csv_rows *rows, int32_t *c, problem *out) {
    csv_cell *cell = &rows->cells[rows->count - 1];
    cell->where = here(rows);
    while ((*c = next(rows)) != EOF) {
        if (*c == '"' && (*c = next(rows)) != '"')
            return true;
        if (!append(rows, *c, out))
            return false;
    }
    return complain(out, cell->where, "these quotes are never closed; add a \", or remove the first");
}

// Leaves the character that ended the cell in `c`.
static bool read_cell(csv_rows *rows, int32_t *c, problem *out) {
    if (rows->count == CSV_MAX_CELLS || rows->used >= CSV_MAX_ROW_BYTES)
        return complain(out, here(rows), "the row is over the limit of %d cells or %d bytes; remove columns",
                        CSV_MAX_CELLS, CSV_MAX_ROW_BYTES);
    csv_cell *cell = &rows->cells[rows->count++];
    cell->text = rows->text + rows->used;
    do {
        cell->where = here(rows);
    } while ((*c = next(rows)) == ' ');
    if (*c == '"' && !read_quoted(rows, c, out))
        return false;
    for (; *c != EOF && *c != '\n' && *c != rows->delimiter; *c = next(rows))
        if (!append(rows, *c, out))
            return false;
    while (rows->text + rows->used > cell->text && rows->text[rows->used - 1] == ' ')
        rows->used--;
    rows->text[rows->used++] = '\0';
    cell->text += strspn(cell->text, " ");
    return true;
}

bool csv_rows_next(csv_rows *rows, problem *out) {
    for (int32_t c = 0; c != EOF;) {
        rows->count = rows->used = 0;
        bool is_empty = true;
        do {
            rows->failed = !read_cell(rows, &c, out);
            if (rows->file.error)
                rows->failed = !complain(out, here(rows), "cannot read on: %s", strerror(rows->file.error));
            if (rows->failed)
                return false;
            is_empty = is_empty && !*rows->cells[rows->count - 1].text;
        } while (c == rows->delimiter);
        if (!is_empty)
            return true;
    }
    return false;
}
