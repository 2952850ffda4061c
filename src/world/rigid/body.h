// Rigid bodies in the plane.
//
// A body's centre of mass is a hidden particle, its core, which holds its position, velocity, mass, force,
// drag, material and filter, and is pinned if the body is kinematic. So bodies sleep, wake and form islands
// as particles do. The core's radius is the body's reach. The body's own record adds rotation and shape.
#pragma once

#include "base/vec2.h"
#include "world/collide/part.h"
#include "world/state.h"

// One convex part of a body, about its centre of mass: a disc, a capsule or a rounded polygon.
typedef struct kd_hull {
    uint32_t count; // 1, 2, or more, anticlockwise
    uint32_t seams; // bit i: the edge from i to i + 1 lies inside the body
    float radius;
    kd_vec2 vertices[KD_MOST_CORNERS], normals[KD_MOST_CORNERS];
    uint32_t outline_first, outline_count; // of the polygon that it was cut from, if any
} kd_hull;

enum {
    KD_BODY_FIXED_ROTATION = 1,
    KD_BODY_HAS_GOAL = 2, // these two are KD_HAS_GOAL and KD_ARRIVED, for its angle
    KD_BODY_ARRIVED = 4,
    KD_BODY_ANCHORED = 8, // it has anchors
};

// Its blob is its hulls, then their outlines as kd_vec3.
typedef struct kd_body {
    kd_slot slot;
    double angle;
    kd_vec2 rotation; // of `angle`
    kd_vec2 centre;   // of mass, in the frame in which the user gave its shapes
    uint32_t core, hull_count;
    float spin, turned, torque, goal_angle;
    float inertia, spin_drag, rolling_resistance;
    float reach, thickness; // from its centre to its farthest point; of its thinnest hull
    uint32_t flags;
    float ballast; // of the particles that touch it, as a multiple of their mass; see coupling.h
    uint32_t unused;

    // Worked out afresh after a restore. The first means nothing while the count is 0.
    uint32_t first_joint, joint_count;
} kd_body;

_Static_assert(sizeof(kd_body) == 104, "records have no padding");

static inline kd_body *kd_body_at(const kd_world *world, uint32_t index) {
    return (kd_body *)KD_TABLE(world, BODY)->records + index;
}

static inline kd_particle *kd_core_of(const kd_world *world, uint32_t body) {
    return kd_particle_at(world, kd_body_at(world, body)->core);
}

static inline const kd_hull *kd_hulls_of(const kd_world *world, uint32_t body) {
    return KD_TABLE(world, BODY)->blobs[body].data;
}

// 0 if no torque turns it.
static inline float kd_inverse_inertia(const kd_world *world, uint32_t body) {
    const kd_body *own = kd_body_at(world, body);
    return own->flags & KD_BODY_FIXED_ROTATION || kd_core_of(world, body)->flags & KD_PINNED
               ? 0
               : 1 / own->inertia;
}

kd_vec2 kd_rotation_by(double angle);
float kd_kinematic_spin(const kd_body *body, float dt); // in the step to come

// A hull as a part, which refers to `points`.
kd_part kd_hull_part(const kd_world *world, uint32_t body, uint32_t hull,
                     kd_vec3 points[2 * KD_MOST_CORNERS]);

// The cores come last among the movers, and a body's state has its core's place among them. KD_NONE if it
// sleeps.
static inline uint32_t kd_state_of(const kd_world *world, uint32_t body) {
    uint32_t mover = world->roster.mover_of[kd_body_at(world, body)->core];
    return mover == KD_NONE ? KD_NONE : mover - world->roster.first_core;
}

static inline uint32_t kd_body_of_state(const kd_world *world, uint32_t state) {
    return kd_particle_at(world, world->roster.particle_of[world->roster.first_core + state])->body;
}
