// Which series a legend lists, and how each is told from the others.
#pragma once

#include "cli/plot/chart.h"

#define LEGEND_MAX 40
#define LEGEND_NAME_ROOM 32

typedef struct legend {
    const chart_series *entries[LEGEND_MAX]; // the first of each name
    int count;
} legend;

legend legend_gather(const chart *panels, size_t panel_count);

typedef struct look {
    const char *color, *dashes; // as SVG writes them; no dashes is NULL
    int terminal_color;         // of xterm's 256
    char symbol;
} look;

look look_of(int style);
