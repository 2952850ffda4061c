// Changes to a world's solver that may cure it.
#pragma once

#include "analysis/doctor/experiments/world/chart.h"
#include "scene/number.h"

// All zero changes nothing.
typedef struct remedy {
    bool tethers, chain_rounds, sleep; // each is put back to its default, which costs next to nothing
    int substep_factor, dt_divisor;
} remedy;

#define MAX_REMEDIES 24
#define MOST_SUBSTEPS 1000 // that the library takes

// In order of cost. Returns how many.
size_t remedies_list(const patient *subject, const chart *sick, remedy remedies[MAX_REMEDIES]);

// Its changes point into it, so it must not be copied.
typedef struct prescription {
    scene_change changes[MAX_CHANGES + 1]; // only a control run changes both dt and the substeps
    size_t count;
    char substeps[NUMBER_TEXT_SIZE], dt[NUMBER_TEXT_SIZE], chain_rounds[NUMBER_TEXT_SIZE];
} prescription;

void remedy_write(remedy chosen, const patient *subject, const inspection *start, prescription *written);

// How many times the substeps it takes.
int remedy_cost(remedy chosen);
