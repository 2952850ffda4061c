#pragma once

#include "base/dispatch.h"
#include "world/solve/stage.h"

// All take a kd_step, and count in groups of movers that fill a cache line.
#define KD_MOVERS_A_LINE 4

typedef struct kd_mover_kernels {
    kd_range_fn *kick_and_drift, *derive_velocities, *derive_kick_and_drift;
} kd_mover_kernels;

KD_WIDE_DECLARE(kd_mover_kernels, kd_movers);
