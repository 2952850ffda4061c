// One seeded case for the doctor: a loop of some family, played at one rate or two, and how it was logged.
#pragma once

#include "tests/doctor/loop.h"

#include <stdio.h>

typedef struct trial {
    const family *family;
    loop runs[2];
    int run_count;

    double scale, offset[3], time_origin;
    double grain; // what values are rounded to, or 0
    bool is_single_precision, has_velocity, has_whole_milliseconds;
} trial;

// Draws until the loop's label shows in its log. Release it afterwards.
trial trial_draw(const family *kind, uint64_t seed);
void trial_release(trial *drawn);

// The label comes from how a loop is written. This says whether its constants let the log show it.
bool trial_shows_its_label(const trial *drawn);

// The faults that the doctor finds, a bit for each.
unsigned trial_examine(const trial *drawn);

void trial_write_csv(const trial *drawn, int run, FILE *file);
