// How two convex parts in the plane lie to each other, and where they touch.
//
// The normal comes from the separating axis test or, between corners, from the line that joins them. The
// points come from clipping an edge of one part to a face of the other (Gregorius, "Robust Contact Creation
// for Physics Simulations", 2015). Both parts are in one frame. A hull of no vertices is a plane through
// vertices[0] that faces normals[0]; only `a` may be one.
#pragma once

#include "world/rigid/body.h"

typedef struct kd_encounter {
    const kd_hull *a, *b;
    kd_vec2 travel; // of b in the step, as a sees it
    float margin;   // they are taken to touch within this distance
    float graze;    // a corner that sticks out less than this is slid over
    float rounding; // lengths below this are noise
    kd_vec2 up;     // against gravity, of unit length or zero
    bool a_is_wall; // b leaves it on the side where b's middle is, however deep it has sunk
} kd_encounter;

typedef struct kd_patch_point {
    kd_vec2 on[2];    // of a and of b, where they are before the travel
    float separation; // along the normal, before the travel
    uint32_t feature; // below 256
} kd_patch_point;

typedef struct kd_patch {
    uint32_t count;
    kd_vec2 normal; // from a to b
    kd_patch_point points[2];
} kd_patch;

// Where they touch, or first will on b's way. False if they never come within the margin.
bool kd_find_patch(const kd_encounter *encounter, kd_patch *patch);

// The same for two discs, the first at the origin. It reads neither hull.
bool kd_find_disc_patch(const kd_encounter *encounter, kd_vec2 centre, const float radii[2], kd_patch *patch);

static inline uint32_t kd_face_count(const kd_hull *hull) {
    return hull->count == 1 ? 0 : hull->count;
}

// The mean of its vertices.
kd_vec2 kd_hull_middle(const kd_hull *hull);

// Turns a hull, then moves it.
static inline void kd_place_hull(const kd_hull *hull, kd_vec2 rotation, kd_vec2 offset, kd_hull *placed) {
    placed->count = hull->count;
    placed->seams = hull->seams;
    placed->radius = hull->radius;
    for (uint32_t i = 0; i < hull->count; i++) {
        placed->vertices[i] = v2_add(offset, v2_rotate(rotation, hull->vertices[i]));
        placed->normals[i] = v2_rotate(rotation, hull->normals[i]);
    }
}

// Of a hull that is turned about the origin.
static inline kd_box kd_hull_bounds(const kd_hull *hull, kd_vec2 rotation) {
    kd_vec3 first = v3_of(v2_rotate(rotation, hull->vertices[0])), round = {hull->radius, hull->radius, 0};
    kd_box box = {first, first};
    for (uint32_t i = 1; i < hull->count; i++) {
        kd_vec3 vertex = v3_of(v2_rotate(rotation, hull->vertices[i]));
        box = kd_box_union(box, (kd_box){vertex, vertex});
    }
    return (kd_box){v3_sub(box.low, round), v3_add(box.high, round)};
}
