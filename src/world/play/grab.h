// A hand that pulls one particle, or a point of a body.
#pragma once

#include "world/state.h"

typedef struct kd_grab {
    kd_slot slot;
    uint32_t particle;
    float mass; // of all that was joined to it
    float strength;
    kd_vec3 hand, goal; // where it is, and where it will be after the next step
    kd_vec3 moved;      // in the last step
    kd_vec3
        offset; // from the hand to the particle's place in it; on a body, the point in the frame of its hulls
    uint32_t unused;
} kd_grab;

_Static_assert(sizeof(kd_grab) == 80, "records have no padding");

static inline kd_grab *kd_grab_at(const kd_world *world, uint32_t index) {
    return kd_record(world, KD_KIND_GRAB, index);
}
