// A chart in a terminal, with its legend.
#pragma once

#include "cli/plot/chart.h"

#include <stdio.h>

typedef struct text_plot_options {
    int width;    // in characters, labels included; 0 for 80
    int height;   // rows of the plotting area; 0 for 15
    bool unicode; // braille and box lines, for a UTF-8 terminal; otherwise ASCII
    bool color;
} text_plot_options;

void text_plot_write(FILE *file, const chart *drawn, text_plot_options options);
