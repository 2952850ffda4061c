// The states of a group's bodies: their loading, their free motion, and their results.
#pragma once

#include "base/dispatch.h"
#include "world/solver/body_access.h"

// The states are padded to whole blocks of this many.
#define KD_STATE_BLOCK KD_MAX_FLOAT_LANES

// Updates of every free body. Those that are pending are made in one sweep, in this order.
//
// Every substep starts from the contact impulses of the last. Their rows are fixed for the step, so what they
// all do to a body is kept as one sum, and warm starting need not visit the contacts. A pass over the
// contacts adds to that sum how far it has taken each velocity from its mark.
enum {
    KD_ADD_TO_WARM_START = 1,
    KD_KICK = 2,
    KD_WARM_START = 4,
    KD_DRIFT = 8,
    KD_WATCH = 16,
    KD_MARK_VELOCITY = 32,
};

// For continuous collision: a body is safe while its shift is within a box, less `offset` times its angle.
typedef struct kd_watch_block {
    float centre[3][KD_STATE_BLOCK], half[3][KD_STATE_BLOCK], offset[KD_STATE_BLOCK];
} kd_watch_block;

// In 3D: the principal axes of each body as the step began, and its inverse moments. Those are all 1 if it is
// locked about any axis.
typedef struct kd_rotor_block {
    float axes[4][KD_STATE_BLOCK], inverse[3][KD_STATE_BLOCK];
} kd_rotor_block;

#define KD_SPATIAL_RATES 8 // floats at the start of a kd_spatial_state: its twist, and two more

static inline uint32_t kd_rates_of_state(const kd_group *group) {
    return group->bodies.spatial ? KD_SPATIAL_RATES : KD_QUAD;
}

// The first four arrays have so many floats for each state. They are laid out as its velocities, and leave
// what follows those alone.
typedef struct kd_body_integrator {
    kd_group *group;
    float *decay, *kick; // a kick makes velocity = decay velocity + kick
    float *warm_start, *mark;
    kd_rotor_block *rotors;
    bool turns_mobility;     // something reads that after the step has begun
    kd_watch_block *watches; // NULL if there are no colliders
    uint8_t *unsafe;         // by block, a bit for each body
    unsigned pending;
} kd_body_integrator;

typedef struct kd_integrator_kernels {
    kd_range_fn *update; // takes a kd_body_integrator, and counts in blocks
    kd_range_fn *drift;  // the same
} kd_integrator_kernels;

KD_WIDE_DECLARE(kd_integrator_kernels, kd_planar_updates);
KD_WIDE_DECLARE(kd_integrator_kernels, kd_spatial_updates);

// Leaves room for so many states of what is pinned. False when out of memory.
bool kd_load_bodies(kd_body_integrator *integrator, kd_group *group, uint32_t still, uint32_t kinematic);

// A new state for something pinned that moves.
uint32_t kd_add_kinematic_state(kd_group *group, kd_thing pinned);

void kd_flush_bodies(kd_body_integrator *integrator);

// After its velocity was changed from outside the passes.
void kd_mark_state(const kd_body_integrator *integrator, uint32_t state);

static inline kd_vec3 kd_kick_of(const kd_body_integrator *integrator, uint32_t state) {
    const float *kick = integrator->kick + (size_t)state * kd_rates_of_state(integrator->group);
    return (kd_vec3){kick[0], kick[1], integrator->group->bodies.spatial ? kick[2] : 0};
}

// False if a result is not finite.
bool kd_unload_bodies(kd_group *group);

static inline kd_node_summary kd_summary_of_body(const kd_group *group, uint32_t state) {
    return group->found->summaries[group->task->bodies.indices[state]];
}

static inline kd_node_motion *kd_motion_of_body(const kd_group *group, uint32_t state) {
    return &group->islands->motions[group->task->bodies.indices[state]];
}
