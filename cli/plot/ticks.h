// Round values to label an axis with.
#pragma once

#include "cli/plot/view.h"

#define MAX_TICKS 24

typedef struct tick {
    double place;   // from 0 to 1
    char label[32]; // ASCII: "0.25", "-1e-6"
    bool is_zero;
} tick;

typedef struct ticks {
    tick at[MAX_TICKS]; // rising
    int count;
    int longest; // label
} ticks;

// With no more than about `most` gaps between them.
ticks ticks_choose(const ruler *axis, int most);
