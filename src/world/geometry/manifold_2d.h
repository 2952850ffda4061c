// The narrow phase in the plane: the contact manifolds of pairs of convex parts, one pair to a lane.
//
// The normal comes from the separating axis test or, between corners, from the line that joins them. The
// points come from clipping an edge of one part to a face of the other (Gregorius, "Robust Contact Creation
// for Physics Simulations", 2015). The work is done in the axes of `a`, about the origin of `b`.
#pragma once

#include "base/dispatch.h"
#include "base/vec2.h"
#include "world/geometry/part.h"

#define KD_ONLY_FACE_SHIFT (2 * KD_MOST_CORNERS)

// The floats are in records of four, as the kernel gathers them.
typedef struct kd_planar_pair {
    kd_vec2 origin[2]; // taken off a's vertices. It may be far away, as on a long chain, so it is a sum.
    kd_vec2 rotation;  // of b
    kd_vec2 travel;    // of b in the step
    kd_vec2 axes;      // the rotation of a in the world
    kd_vec2 arm;       // from a's origin to b's
    float margin;      // they are taken to touch within this distance
    float graze;       // a corner that sticks out less than this is slid over
    float radii[2];
    float corners[2];           // how many each has; 0 for a plane, which only `a` may be
    float a_is_wall;            // if 1, b leaves it on the side where b's middle is, however deep it has sunk
    float seams;                // as bits: those of a; of b; 1 + the only face of a that may be chosen, or 0
    const kd_vec3 *vertices[2]; // their normals follow them
} kd_planar_pair;

// In the world's axes. A lone point is given twice.
typedef struct kd_planar_manifold {
    kd_vec2 normal; // from a to b
    float count;    // 0 if they never come within the margin, and then the rest means nothing
    float unused;
    kd_vec2 arms[2][2];   // by point and side: from each one's own origin, before the travel
    float separations[2]; // along the normal, before the travel
    float features[2];    // whole numbers below 255
} kd_planar_manifold;

typedef struct kd_manifold_rules {
    float rounding; // lengths below this are noise
    kd_vec2 up;     // in the world: against gravity, of unit length or zero
} kd_manifold_rules;

typedef struct kd_manifold_kernels {
    // Where they touch or, for a speculative contact, first will on b's way.
    void (*collide)(const kd_manifold_rules *rules, const kd_planar_pair *pairs, uint32_t count,
                    kd_planar_manifold *manifolds);
} kd_manifold_kernels;
KD_WIDE_DECLARE(kd_manifold_kernels, kd_planar_manifolds);

static inline void kd_set_pair_part(kd_planar_pair *pair, int side, const kd_part *part) {
    pair->radii[side] = part->radius;
    pair->corners[side] = (float)(int)part->count;
    pair->vertices[side] = part->vertices;
}

// Fills in all that follows from the parts, given where b's origin is in the frame of a.
static inline void kd_pair_parts(kd_planar_pair *pair, const kd_part *a, const kd_part *b, double x,
                                 double y) {
    kd_set_pair_part(pair, 0, a);
    kd_set_pair_part(pair, 1, b);
    pair->arm = (kd_vec2){(float)x, (float)y};
    if (a->type == KD_PART_PLANE) { // slides its point along it, to lie under b
        pair->corners[0] = 0;
        kd_vec3 normal = a->normals[0], through = a->vertices[0];
        double depth = normal.x * (through.x - x) + normal.y * (through.y - y);
        x = through.x - depth * normal.x;
        y = through.y - depth * normal.y;
    }
    pair->origin[0] = (kd_vec2){(float)x, (float)y};
    pair->origin[1] = (kd_vec2){(float)(x - pair->origin[0].x), (float)(y - pair->origin[0].y)};

    pair->seams = (float)(int)(a->seams | b->seams << KD_MOST_CORNERS);
}

// Seams are where flush parts of a floor or a wall meet, as in a chain or a row of tiles. A corner or a face
// that a neighbour hides there must make no contact, or it would catch what slides over it (a "ghost
// collision").
//
// Given all the pairs of one body, this removes each manifold with a wall that is hidden, or replaces it by
// that with the face which carries the neighbour's surface on (seams_2d.c).
void kd_mend_planar_seams(const kd_manifold_kernels *kernels, const kd_manifold_rules *rules,
                          const kd_planar_pair *pairs, uint32_t count, kd_planar_manifold *manifolds);
