// What the link and tether stages hand to their kernels.
#pragma once

#include "world/solve/colouring.h"

#define KD_QUAD 4 // floats in a kd_vec4

// A lane that is spare joins the spare mover to itself, and has no mass.
typedef struct kd_link_batch {
    uint32_t a[KD_BATCH], b[KD_BATCH]; // movers, times KD_QUAD
    float min_length[KD_BATCH], max_length[KD_BATCH];
    float mass[KD_BATCH];   // 1 / (1 / m_a + 1 / m_b)
    float gap[3][KD_BATCH]; // from a to b, as the step began
    float pulled[KD_BATCH]; // the sum over the substeps so far of force h^2
} kd_link_batch;

// A substep shortens a link by these shares of its stretch before and after the drift.
typedef struct kd_spring_batch {
    float of_old[KD_BATCH], of_new[KD_BATCH];
} kd_spring_batch;

typedef struct kd_link_traits {
    kd_spring_batch *springs; // NULL if all are rigid
    float even_share;         // the inverse mass of every end, if all are alike, as in a cloth; else 0
} kd_link_traits;

typedef struct kd_link_run {
    const kd_step *step;
    kd_link_batch *batches;
    const kd_link_traits *traits; // by batch; tethers have none
    uint32_t spare;               // the spare mover, for loading
    bool pins_rest;               // for tethers: no pin has moved in this step
} kd_link_run;

// All take a kd_link_run, and count in batches.
typedef struct kd_link_kernels {
    kd_range_fn *solve_links;
    kd_range_fn *solve_tethers; // every `a` is a pin, and is only read
} kd_link_kernels;

KD_WIDE_DECLARE(kd_link_kernels, kd_links);

#define KD_BATCHES_WORTH_A_THREAD 128

// For a lane's `ends` as movers.
void kd_fill_link_lane(const kd_world *world, kd_link_batch *batch, uint32_t lane, kd_bond ends,
                       float min_length, float max_length);

// Readies batches for a step: measures the gaps and clears the sums.
void kd_load_link_batches(const kd_world *world, kd_link_batch *batches, uint32_t count);

// What turns `pulled` into the step's mean force.
static inline float kd_force_per_pull(const kd_step *step) {
    return 1 / (step->h * step->dt);
}
