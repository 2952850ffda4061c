// The free motion of bodies in a substep.
#pragma once

#include "base/dispatch.h"
#include "world/solve/stage.h"

// The states are padded to whole groups of this many.
#define KD_STATES_A_GROUP 8

// Each substep begins with state = decay state + kick, over the first four floats of a body's state.
typedef struct kd_body_kick {
    _Alignas(16) float decay[4];
    float kick[4];
} kd_body_kick;

typedef struct kd_flight_kernels {
    kd_range_fn *drift; // takes a kd_step, and counts in groups
} kd_flight_kernels;

KD_WIDE_DECLARE(kd_flight_kernels, kd_flight);
