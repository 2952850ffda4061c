// A table with aligned columns.
#pragma once

#include "cli/output/terminal.h"
#include "scene/problem.h"

typedef struct table_column {
    const char *title; // if the first is NULL, there is no header
    bool right;        // aligned to the right, as numbers are
} table_column;

typedef struct table table;

// `columns` must outlive the table. NULL when out of memory, which the other calls take.
table *table_create(const table_column *columns, size_t column_count);

// Cells fill each row from left to right.
void table_add(table *grid, style look, const char *format, ...) PRINTF_LIKE(3);

// Prints the table and frees it. False if memory ran out along the way.
bool table_finish(table *grid, FILE *file);
