// Figures as SVG. The caller checks the stream for errors.
#pragma once

#include "cli/plot/chart.h"

#include <stdio.h>

// One <svg> element: a file by itself, or part of a page.
void svg_write(FILE *file, const figure *drawn);
