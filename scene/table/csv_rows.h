// Splits a text into rows of cells, one row in memory at a time.
#pragma once

#include "scene/limits.h"
#include "scene/problem.h"
#include "scene/table/text_stream.h"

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
    csv_cell cells[MAX_ROW_CELLS];
    char text[MAX_ROW_BYTES];
    text_stream stream;
} csv_rows;

// Moves to the next row that is not empty. False at the end, or with `failed` set.
bool csv_rows_next(csv_rows *rows, problem *out);
