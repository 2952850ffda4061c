// The error of the end state against what it costs: over a range of steps, or to reach a target.
#pragma once

#include "analysis/reference.h"

typedef struct accuracy_point {
    entrant who;
    uint64_t steps, evaluations;
    double seconds;
    double error; // as snapshot_distance; infinite if the run failed, NaN if it was over the budget
} accuracy_point;

#define SWEEP_POINTS 48

typedef struct sweep_curve {
    kd_method method;
    accuracy_point points[SWEEP_POINTS]; // from coarse to fine; only runs that finished
    size_t count;
    double order; // observed; NaN if too few runs were accurate, yet short of the reference's own error
} sweep_curve;

// Writes a curve for each method.
bool accuracy_sweep(const course *track, const reference_end *truth, method_list methods,
                    const monitor *watch, sweep_curve *curves, problem *out);

typedef struct target_attempt {
    bool reached;
    accuracy_point best; // the cheapest run that reached the target, or else the most accurate one
} target_attempt;

// Writes an attempt for each method: those that reach `target` first, from the cheapest. A run reaches it
// only with room for the reference's own error.
bool accuracy_target(const course *track, const reference_end *truth, method_list methods, double target,
                     const monitor *watch, target_attempt *attempts, problem *out);
