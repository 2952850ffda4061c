// The parts of colliders that each solid may meet in a step, and how it lies to them in a substep.
#pragma once

#include "world/collide/contact.h"

// A collider as a substep begins and as it ends.
typedef struct kd_stride {
    kd_sweep sweep;
    kd_vec3 shift[2]; // since the step began
    kd_quat rotation[2];
    bool upright; // its axes are the world's throughout
} kd_stride;

// A solid, and one part of a collider.
typedef struct kd_obstacle {
    uint32_t next; // of the same solid, or KD_NONE
    uint32_t collider, part;
    float radius;    // of the solid
    kd_vec3 arms[2]; // from the collider's origin to the solid's ends, as the step began

    // In the collider's frame: ends with dot(clear_normal, end) >= clear_level do not touch the part.
    kd_vec3 clear_normal;
    float clear_level;

    float borne; // the push that a chain's own solve gave it in this substep
    kd_contact contact;
} kd_obstacle;

typedef struct kd_obstacles {
    kd_grid colliders;
    kd_pairs found;     // scratch
    kd_stride *strides; // by collider
    kd_box *reach;      // by mover: the shifts for which its list is complete
    uint32_t *first;    // by solid
    KD_LIST(kd_obstacle) all;
} kd_obstacles;

#define KD_FOR_EACH_OBSTACLE(at, obstacles, solid)                                                           \
    for (uint32_t at = (obstacles)->first[solid]; (at) != KD_NONE; (at) = (obstacles)->all.items[at].next)

kd_status kd_obstacles_prepare(kd_world *world, kd_obstacles *obstacles, kd_box *reach);

// Adds those that a solid's reach now takes in. Running out of memory shows in the step's arena.
void kd_gather_obstacles(kd_world *world, kd_obstacles *obstacles, uint32_t own);

// Sets the strides to run between these times, in substeps.
void kd_time_strides(const kd_world *world, kd_obstacles *obstacles, int from, int to);

// From `before` to `shift`. False if there is none; its normal is in the world's frame.
bool kd_hit_obstacle(const kd_world *world, const kd_obstacles *obstacles, kd_obstacle *obstacle,
                     kd_clash *hit);

// Whether a solid begins the substep within `range` of a part that can bear it, give or take the collider's
// own travel. If so, sets `at` and the contact's carry.
bool kd_obstacle_is_near(const kd_world *world, kd_obstacle *obstacle, float range, kd_separation *at);

static inline bool kd_is_at_end(float along) {
    return along < 1e-3f || along > 1 - 1e-3f;
}

// As the substep ends, if the solid's ends are shifted this much further. If `along` is at an end of a link,
// only that end is measured.
kd_separation kd_obstacle_separation(const kd_world *world, const kd_obstacle *obstacle,
                                     const kd_vec3 further[2], float along);

// Whether the solid ends within touching range of it.
bool kd_is_beside_obstacle(const kd_world *world, const kd_obstacles *obstacles, const kd_obstacle *obstacle);
