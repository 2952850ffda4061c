// The map of Wisdom and Holman (1991): planets drift along Kepler orbits in Jacobi coordinates, and are
// kicked by whatever force those orbits leave out.
//
// A point's carry holds the map's header, the order of the bodies, and the columns as they are just after
// the kick in the middle of the last step. The half drift that is owed joins the next step's first.
#pragma once

#include "gravity/holman/jacobi.h"
#include "integrate/map.h"

typedef struct kd_holman_kernels {
    kd_step_fn *step;
    void (*drift)(const kd_jacobi *frame, const double *from, double *to, double h);
    void (*kick)(kd_stepper *stepper, double *columns, double time, double h);
} kd_holman_kernels;

KD_WIDE_DECLARE(kd_holman_kernels, kd_holman);

static inline double *kd_holman_order(const kd_point *point) {
    return point->carry + KD_MAP_HEADER;
}

static inline double *kd_holman_columns(const kd_jacobi *frame, const kd_point *point) {
    return kd_holman_order(point) + frame->stride;
}

// The hook for a system that kd_gravity_system has otherwise filled in.
kd_map kd_holman_map(const kd_gravity *gravity, const kd_integrator_def *system);

// The stepper's frame, arranged as the point's coordinates are.
kd_jacobi *kd_holman_frame(const kd_stepper *stepper, const kd_point *point);

// Writes to `to` the coordinates that stand for `from` under steps of h, with no drift owed.
bool kd_holman_enter(kd_stepper *stepper, kd_point *from, kd_point *to, double h);

// Notes the approach of two bodies, given by their offsets, unless there was one before.
void kd_holman_note_approach(kd_point *point, double time, size_t offset, size_t other_offset);
