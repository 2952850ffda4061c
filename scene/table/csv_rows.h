// Splits a text into rows of cells, one row in memory at a time.
#pragma once

#include "scene/problem.h"
#include "scene/table/text_stream.h"

#define CSV_MAX_CELLS 4096
#define CSV_MAX_ROW_BYTES (1 << 18)

typedef struct csv_cell {
    char *text; // unquoted and trimmed; may be shortened in place
    place where;
} csv_cell;

typedef struct csv_rows {
    const char *source; // its name in messages
    char delimiter;     // a space stands for any run of blanks
    bool failed;
    bool is_unfinished; // the text ended on the row's first line
    size_t count, used;
    csv_cell cells[CSV_MAX_CELLS];
    char text[CSV_MAX_ROW_BYTES];
    text_stream stream;
} csv_rows;

// Moves to the next row that is not empty. False at the end, or with `failed` set.
bool csv_rows_next(csv_rows *rows, problem *out);
