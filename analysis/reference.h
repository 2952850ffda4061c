// What really happens in a scene, as near as a tight adaptive run can tell.
#pragma once

#include "analysis/course.h"

// False for a scene without an energy, or one that is damped or driven.
bool reference_conserves_energy(const course *track, const monitor *watch, bool *conserves, problem *out);

#define REFERENCE_SAMPLES 300

// States at even times. They end early where the reference fails or would take too long.
typedef struct reference_path {
    snapshot states[REFERENCE_SAMPLES + 1];
    double times[REFERENCE_SAMPLES + 1];
    size_t count;
    double extent; // the farthest that the state gets from its start
} reference_path;

// The caller releases the path, also after a failure.
bool reference_follow(const course *track, const monitor *watch, reference_path *path, problem *out);
void reference_path_release(reference_path *path);

typedef struct reference_end {
    snapshot state; // the caller releases it, also after a failure
    double error;   // an estimate, on the safe side
    double extent;
} reference_end;

// Fails, saying why, where the end state cannot be known.
bool reference_find_end(const course *track, const monitor *watch, reference_end *end, problem *out);
