// The fold between two triangles.
#pragma once

#include "kickdrift/world/soft.h"
#include "world/state.h"

enum {
    KD_BEND_TEARS = 1 // it goes when either triangle loses a link
};

typedef struct kd_bend {
    kd_slot slot;
    uint32_t particles[4]; // the edge, then the tips
    float cosine, sine;    // of the angle at rest
    float compliance, damping;
    uint32_t flags;
    uint32_t unused;
} kd_bend;

_Static_assert(sizeof(kd_bend) == 56, "records have no padding");

static inline kd_bend *kd_bend_at(const kd_world *world, uint32_t index) {
    return kd_record(world, KD_KIND_BEND, index);
}

// The cosine and sine of a fold, both times the lengths of its normals, edge x (c - a) and (d - a) x edge.
// Unlike an arc cosine, the pair is as exact when flat as anywhere.
static inline void kd_fold_of(kd_vec3 edge, kd_vec3 normal_c, kd_vec3 normal_d, kd_vec3 to_d, float *cosine,
                              float *sine) {
    *cosine = v3_dot(normal_c, normal_d);
    *sine = v3_length(edge) * v3_dot(normal_c, to_d);
}
