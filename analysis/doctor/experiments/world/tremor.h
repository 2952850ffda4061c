// Finds the row that shakes most on the spot: it keeps turning back, and goes nowhere.
#pragma once

#include "scene/simulation.h"

typedef struct tremor {
    char name[LABEL_SIZE];
    double speed; // its mean; 0 if nothing shakes
    double range; // the diagonal of all that it covered
    double turns_per_second;
} tremor;

// All zero is empty.
typedef struct tremor_watch {
    struct wanderer *rows;
    size_t count, steps;
    double began;
} tremor_watch;

// Takes the rows after each step, and starts afresh if any has gone. False when out of memory.
bool tremor_watch_add(tremor_watch *watch, const frame *now);

// For these three, `now` is the frame that was added last. The first begins a new window, and the others
// judge it.
void tremor_watch_turn_over(tremor_watch *watch, const frame *now);
double tremor_watch_speed_of(const tremor_watch *watch, const frame *now, const char *name);
tremor tremor_watch_worst(const tremor_watch *watch, const frame *now);

void tremor_watch_release(tremor_watch *watch);
