// The narrow phase in space.
//
// The normal comes from the distance of a point, from the separating axis test for two boxes, or else from
// convex.h. The points come from clipping the face of one part to that of the other (clipping.h).
#pragma once

#include "world/geometry/convex.h"
#include "world/geometry/manifold.h"

// Vectors are in the axes of a.
typedef struct kd_spatial_pair {
    kd_convex_pair parts; // its `shift` is left where they first touch
    kd_quat rotation;     // of a, in the world
    kd_vec3 arm;          // from a's origin to b's
    kd_vec3 travel;       // of b in the step
    kd_vec3 last_normal;  // if they touched in the last step, or else 0
    float margin;         // they are taken to touch within this distance
    float graze;          // a corner that sticks out less than this is slid over
    float thickness;      // of the thinner
    bool is_tracked;      // then it gets no more than KD_USUAL_POINTS
    bool a_is_wall;       // then b leaves it on the side where b's middle is, however deep it has sunk
    bool is_sensed;       // then nothing is slid over

    // What was found, for the seams.
    kd_convex_gap gap;
    bool is_on_face; // of a
    bool is_hidden;
} kd_spatial_pair;

// `up` is in the world: against gravity, of unit length or zero.
void kd_collide_in_space(kd_spatial_pair *pair, kd_vec3 up, kd_manifold *manifold);

// The manifold of only what lies over one face of a.
void kd_collide_with_face(kd_spatial_pair *pair, kd_vec3 normal, kd_manifold *manifold);

// The mean of b's vertices, before its travel.
kd_vec3 kd_middle_of_b(const kd_convex_pair *pair);

// As kd_mend_planar_seams (seams_3d.c).
void kd_mend_spatial_seams(kd_spatial_pair *pairs, uint32_t count, kd_manifold *manifolds);
