// One chart within an SVG figure, and the pieces that the figure's own lettering and legend share with it.
#pragma once

#include "cli/plot/chart.h"

#include <stdio.h>

#define SVG_LETTER_WIDTH 7.0 // a generous mean at 12 px, since the reader's font is unknown

typedef struct svg_box {
    double left, top, width, height;
} svg_box;

void svg_panel(FILE *file, const chart *drawn, svg_box cell);

// `attributes` is markup, and `text` is not. It is cut to `room` characters.
void svg_text(FILE *file, chart_point at, const char *attributes, const char *text, int room);

// What a series looks like, centred in a box.
void svg_swatch(FILE *file, const chart_series *series, svg_box box);
