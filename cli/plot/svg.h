// Figures as SVG. The caller checks the stream for errors.
#pragma once

#include "cli/plot/chart.h"

#include <stdio.h>

#define SVG_WIDTH 960.0
#define SVG_PADDING 24.0

// One <svg> element: a file by itself, or part of a page.
void svg_write(FILE *file, const figure *drawn);

// For other contents: opens the element, with its ground, title and subtitle.
void svg_begin(FILE *file, const figure *drawn, double height);
double svg_heading_height(const figure *drawn);
