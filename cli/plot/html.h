// A report as one HTML file, without scripts or links to anything. All strings are plain text.
// The caller checks the stream for errors.
#pragma once

#include "cli/plot/chart.h"

#include <stdio.h>

void html_begin(FILE *file, const char *title);
void html_heading(FILE *file, const char *text);
void html_paragraph(FILE *file, const char *text);

// `cells` runs row by row; the first of the `rows` is the header. Columns of numbers are set to the right.
void html_table(FILE *file, const char *const *cells, size_t rows, size_t columns);

void html_figure(FILE *file, const figure *drawn);
void html_end(FILE *file);
