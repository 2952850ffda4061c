// A body or a collider as the narrow phase sees it: where it is, and how it is expected to move.
#pragma once

#include "world/collision/detours.h"
#include "world/geometry/double3.h"
#include "world/store/motion.h"
#include "world/store/surfaces.h"

// In 2D (cos, sin), and in 3D a quaternion.
typedef union kd_rotation {
    kd_vec2 planar;
    kd_quat spatial;
} kd_rotation;

typedef struct kd_sweep {
    kd_place centre; // the origin of its geometry
    kd_rotation rotation;
    kd_vec3 travel, turn; // in this step
    float angle;          // the size of that turn
    float whip;           // of a slender body: how far its length may turn, times kd_slenderness
    float margin;         // the speculative distance: for its turning, and for what other things may do to it
    float mass, reach, thickness, rolling_resistance;
    kd_material material;
    kd_filter filter;
    bool is_wall;    // pinned, and no sensor
    bool is_tracked; // it is on a detour, or it whips
    bool is_simple;  // a free body in the plane, of one part and one surface
    bool is_pinned, is_round, has_joints;
    bool has_surfaces, drops_through, is_mover, is_planar;
    const kd_geometry *geometry;
    const kd_extent *extent;
} kd_sweep;

void kd_find_sweep(const kd_world *world, kd_thing thing, float dt, kd_sweep *sweep);

static inline kd_sweep kd_sweep_of(const kd_world *world, kd_thing thing, float dt) {
    kd_sweep sweep;
    kd_find_sweep(world, thing, dt, &sweep);
    return sweep;
}

static inline kd_sweep kd_detoured(kd_sweep sweep, const kd_detour *detour) {
    sweep.travel = detour->travel;
    sweep.margin += detour->margin +
                    (sweep.is_round ? 0 : sweep.reach - sweep.extent->inner_radius); // it may turn any way
    sweep.is_tracked = true;
    return sweep;
}

// A direction from its own axes to the world's, and back.
static inline kd_vec3 kd_out_of_sweep(const kd_sweep *sweep, kd_vec3 v) {
    return sweep->is_planar ? v3_of(v2_rotate(sweep->rotation.planar, v2_of(v)))
                            : quat_rotate(sweep->rotation.spatial, v);
}

static inline kd_vec3 kd_into_sweep(const kd_sweep *sweep, kd_vec3 v) {
    return sweep->is_planar ? v3_of(v2_unrotate(sweep->rotation.planar, v2_of(v)))
                            : quat_rotate(quat_inverse(sweep->rotation.spatial), v);
}

// How far a turn may move its outline. Rolling does not move that of a ball or a barrel.
static inline float kd_swing_of(const kd_sweep *sweep, kd_vec3 turn, float angle) {
    if (!sweep->is_planar && v3_largest(sweep->extent->axis) > 0)
        angle = v3_length(v3_cross(turn, kd_out_of_sweep(sweep, sweep->extent->axis)));
    return sweep->is_round ? 0 : sweep->reach * kd_minf(angle, 1);
}

// How much faster a body in 3D spins about its length than across it, with the same energy; 0 unless that
// matters. A contact holds its arms and inertia fixed. Once the length has turned, it takes some of that spin
// for the other kind, and feeds on it.
static inline float kd_slenderness(const kd_body *body) {
    return body->inertia.z > KD_LEAST_SLENDERNESS * KD_LEAST_SLENDERNESS * body->inertia.x &&
                   body->inertia.x > 0
               ? sqrtf(body->inertia.z / body->inertia.x)
               : 0;
}

// In the world's axes.
static inline kd_vec3 kd_length_of_body(const kd_body *body) {
    return quat_rotate(quat_multiply(body->rotation, body->inertia_axes), (kd_vec3){1, 0, 0});
}

// Moves and turns it at once, and leaves it at rest there.
void kd_displace_sweep(kd_sweep *sweep, kd_vec3 shift, kd_quat turn);

// All that it may touch in the step.
kd_aabb kd_sweep_bounds(const kd_sweep *sweep);

// The same for what is pinned. It has no margin, since nothing unforeseen moves it.
kd_aabb kd_pinned_bounds(const kd_world *world, const kd_body *body, float dt);

static inline bool kd_filters_meet(kd_filter a, kd_filter b) {
    return (a.category & b.mask) && (b.category & a.mask) && (a.group == 0 || a.group != b.group);
}

static inline kd_material kd_mix_materials(kd_material a, kd_material b) {
    return (kd_material){sqrtf(a.friction * b.friction), kd_maxf(a.restitution, b.restitution)};
}

// The motion of `b` as `a` sees it, in the axes of `a`.
typedef struct kd_relative_sweep {
    const kd_sweep *a, *b;
    kd_place centre;
    kd_rotation rotation;
    kd_vec3 travel;
    float margin;
} kd_relative_sweep;

static inline kd_relative_sweep kd_relate_sweeps(const kd_sweep *a, const kd_sweep *b) {
    kd_double3 apart = d3_sub(b->centre, a->centre);
    kd_relative_sweep seen = {a, b, .travel = kd_into_sweep(a, v3_sub(b->travel, a->travel)),
                              a->is_pinned ? b->margin : a->margin + b->margin};
    if (a->is_planar) {
        double cosine = a->rotation.planar.x, sine = a->rotation.planar.y;
        double scale = 2 - (cosine * cosine + sine * sine); // undoes the rounding of the rotation's length
        seen.centre = (kd_place){(cosine * apart.x + sine * apart.y) * scale,
                                 (cosine * apart.y - sine * apart.x) * scale, 0};
        seen.rotation.planar = v2_unrotate(a->rotation.planar, b->rotation.planar);
    } else {
        kd_double3 axis = kd_place_of(quat_vector_part(a->rotation.spatial)),
                   twice = d3_scale(2, d3_cross(apart, axis));
        seen.centre =
            d3_add_scaled(d3_add_scaled(apart, a->rotation.spatial.w, twice), 1, d3_cross(twice, axis));
        seen.rotation.spatial = quat_multiply(quat_inverse(a->rotation.spatial), b->rotation.spatial);
    }
    if (a->is_pinned && a->angle != 0) { // b is carried round on an arc, and seems to turn
        kd_vec3 arm = kd_place_round(seen.centre);
        float turn = kd_minf(a->angle, 2);
        seen.margin += turn * (b->reach + v3_length(seen.travel) + turn / 2 * v3_length(arm));
        seen.travel = v3_sub(seen.travel, v3_cross(a->is_planar ? a->turn : kd_into_sweep(a, a->turn), arm));
    }
    return seen;
}

// Fills a list with the parts of `a` and `b` that come near, ascending by that of b and then that of a. Only
// `a` may be a collider.
void kd_list_near_parts(const kd_relative_sweep *pair, kd_arena *memory, kd_index_pairs *near);

static inline float kd_rounding(const kd_world *world) {
    return KD_ROUNDING_IN_SKINS * kd_skin(world);
}
