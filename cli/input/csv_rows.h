// Splits a file into rows of cells, one row in memory at a time.
#pragma once

#include "cli/input/text_file.h"
#include "scene/problem.h"

#define CSV_MAX_CELLS 4096
#define CSV_MAX_ROW_BYTES (1 << 18)

typedef struct csv_cell {
    char *text; // unquoted and trimmed; may be shortened in place
    place where;
} csv_cell;

typedef struct csv_rows {
    text_file file;
    const char *path;
    char delimiter; // a space stands for any run of blanks
    bool failed;
    size_t count, used;
    csv_cell cells[CSV_MAX_CELLS];
    char text[CSV_MAX_ROW_BYTES];
} csv_rows;

// `path` is borrowed. A failure is reported at `named_at`, and gives NULL.
csv_rows *csv_rows_open(const char *path, char delimiter, place named_at, problem *out);
void csv_rows_close(csv_rows *rows);

// Moves to the next row that is not empty. False at the end, or with `failed` set.
bool csv_rows_next(csv_rows *rows, problem *out);
