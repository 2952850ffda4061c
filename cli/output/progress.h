// A progress bar on standard error, if that is a terminal and the work proves long.
#pragma once

#include "analysis/monitor.h"
#include "cli/output/terminal.h"

typedef struct progress_bar {
    const char *label; // may change between updates
    terminal screen;
    double started, next_draw;
    bool visible;
} progress_bar;

progress_bar progress_start(const char *label);

// `fraction` runs from 0 to 1. It costs a reading of the clock, and redraws ten times a second.
void progress_update(progress_bar *bar, double fraction);

// Erases the bar. Call it before printing anything else.
void progress_end(progress_bar *bar);

// For an analysis to read the clock and move the bar.
monitor progress_monitor(progress_bar *bar);
