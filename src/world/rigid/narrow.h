// What the stages that find, guard and report the contacts of bodies share in a step.
#pragma once

#include "world/rigid/figure.h"

// A record of KD_STORE_GRIPS: the forces of a manifold, from which the next step's solver starts. They
// ascend by a, b, the part of b, then the part of a.
typedef struct kd_grip {
    uint32_t a, b; // cores; with KD_IS_BODY added to `a`, unless that is a collider
    uint32_t parts[2];
    uint32_t stamp;    // of the two generations
    uint32_t features; // 16 bits for each point: 1 + its feature, or 0
    float normal[2], tangent[2], rolling;
} kd_grip;

#define KD_IS_BODY KD_MOST_THINGS

typedef struct kd_narrow {
    kd_encounter rules;
    kd_figure *bodies, *colliders; // by state, and by collider

    // One for each manifold. `b` is a state; `a` is a collider, or a state plus KD_IS_BODY.
    kd_candidate *sources;

    kd_candidates sensed; // `a` is a sensor
    float *overlaps;      // by state: the deepest with a collider that is near; infinite if that moves
    bool *near_wall;      // by state
    KD_LIST(kd_grip) sleeping_grips;
} kd_narrow;

static inline const kd_figure *kd_first_figure(const kd_narrow *narrow, const kd_candidate *source) {
    return source->a < KD_IS_BODY ? &narrow->colliders[source->a] : &narrow->bodies[source->a - KD_IS_BODY];
}

// Gives a manifold the impulses of the last step. `cursor` starts at KD_NONE, and then serves calls in the
// order of the manifolds.
void kd_recall_grip(const kd_world *world, const kd_candidate *source, kd_manifold *manifold,
                    uint32_t *cursor);

// To conclude and commit a step.
kd_status kd_reserve_grips(kd_world *world);
void kd_store_grips(kd_world *world, void *unused);
