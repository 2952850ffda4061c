// Colliders, as the step and the queries see them. To find the parts near something, take its box into the
// collider's frame and search kd_geometry_tree.
#pragma once

#include "base/quat.h"
#include "world/collide/shape.h"
#include "world/state.h"

typedef struct kd_frame {
    kd_place origin;
    kd_quat rotation;
} kd_frame;

static inline kd_vec3 kd_into_frame(kd_frame frame, kd_place place) {
    return quat_rotate(quat_inverse(frame.rotation), kd_place_sub(place, frame.origin));
}

static inline kd_place kd_out_of_frame(kd_frame frame, kd_vec3 point) {
    return kd_place_add(frame.origin, quat_rotate(frame.rotation, point));
}

// Bounds of a box that is taken from one frame to the other, with room for rounding.
kd_box kd_box_into_frame(kd_frame frame, kd_box box);
kd_box kd_box_out_of_frame(kd_frame frame, kd_box box);

// With KD_HAS_GOAL, KD_ARRIVED, and KD_STIRRED for one that moved in the last step or may in the next.
enum {
    KD_COLLIDER_SENSOR = 32,
    KD_HAS_GOAL_ROTATION = 64,
    KD_ARRIVED_ROTATION = 128,
};

// Its blob is a kd_geometry.
typedef struct kd_collider {
    kd_slot slot;
    kd_frame frame;
    double angle; // in 2D
    kd_vec3 velocity, spin;
    kd_vec3 moved, turned; // in the last step
    kd_vec3 goal;
    float goal_angle;
    kd_quat goal_rotation;
    kd_material material;
    kd_filter filter;
    uint32_t flags;
} kd_collider;

_Static_assert(sizeof(kd_collider) == 168, "records have no padding");

static inline kd_collider *kd_collider_at(const kd_world *world, uint32_t index) {
    return (kd_collider *)KD_TABLE(world, COLLIDER)->records + index;
}

static inline const kd_geometry *kd_collider_geometry(const kd_world *world, uint32_t index) {
    return KD_TABLE(world, COLLIDER)->blobs[index].data;
}

// A quick test that it will not move in the next step. One that fails it may still stay put.
static inline bool kd_collider_rests(const kd_collider *collider) {
    return !(collider->flags & ~KD_COLLIDER_SENSOR);
}

// The short way round, so that an animation's angle may jump from pi to -pi.
double kd_turn_between(double angle, double goal);

// What a collider does in a step: it goes straight, and turns steadily about its origin.
typedef struct kd_sweep {
    kd_vec3 velocity, spin;
    bool moves, turns; // `moves` is true if it only turns, too
} kd_sweep;

// For the step under way: any hook up to `conclude` may ask.
kd_sweep kd_collider_sweep(const kd_world *world, uint32_t index);

// Where it is `time` seconds into that step.
kd_frame kd_collider_frame_at(const kd_collider *collider, const kd_sweep *sweep, float time);

// In the world, over `time` seconds of a sweep; a zeroed sweep gives them as they are. A plane's are
// KD_EVERYWHERE.
kd_box kd_collider_bounds(const kd_world *world, uint32_t index, const kd_sweep *sweep, float time);

extern const kd_stage kd_collider_stage; // commits the sweeps
