// Bends, laid out for vector lanes. No two in a batch share a mover.
#pragma once

#include "world/solve/colouring.h"

typedef struct kd_bend_batch {
    uint32_t movers[4][KD_BATCH];
    float gaps[3][3][KD_BATCH]; // from the first mover to each of the others as the step began, by axis
    float cosine[KD_BATCH], sine[KD_BATCH];
    float compliance[KD_BATCH], damping[KD_BATCH];
    float sharing[KD_BATCH]; // the most constraints on any of its movers
} kd_bend_batch;

typedef struct kd_bend_run {
    kd_step *step;
    kd_bend_batch *batches;
} kd_bend_run;

typedef struct kd_bend_kernels {
    kd_range_fn *solve; // over the batches of a kd_bend_run
} kd_bend_kernels;

KD_WIDE_DECLARE(kd_bend_kernels, kd_bends);
