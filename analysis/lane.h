// One method's run in a race: timed once, and then watched at every step.
#pragma once

#include "analysis/curve.h"
#include "analysis/reference.h"
#include "analysis/verdict.h"

#define LANE_PATHS 10

typedef struct lane {
    entrant who;
    trial run;
    verdict outcome;
    double energy_drift, max_energy_drift; // NaN without an energy
    double max_error;                      // against the reference; NaN without one
    bool drift_is_relative;                // false where the energy starts at zero
    envelope drift, error;

    // For the picture: the paths of the first moving bodies; or else the first variable against time.
    trail *paths;
    size_t path_count;
    envelope value;
} lane;

// `truth` is NULL to judge by the energy. `result` starts zeroed, and the caller releases it in any case.
bool lane_run(const course *track, entrant who, const reference_path *truth, const monitor *watch,
              lane *result, problem *out);
void lane_release(lane *result);
