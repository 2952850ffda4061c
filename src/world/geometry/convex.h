// How two convex parts lie to each other in space, apart or overlapping. It needs only their support points.
#pragma once

#include "world/geometry/matrix.h"
#include "world/geometry/part.h"

// The work is done in the axes of a, about the origin of b.
typedef struct kd_convex_pair {
    kd_part a, b;
    kd_vec3 origin; // of b, in the frame of a
    kd_axes axes;   // of b
    kd_vec3 shift;  // of b, from there
    kd_vec3 turn;   // of b in the step, if either is a cylinder
    float rounding; // lengths below this are noise
} kd_convex_pair;

// Of the cores.
typedef struct kd_convex_gap {
    kd_vec3 normal; // from a to b
    float distance;
    kd_vec3 on_a;
    bool is_rough; // the search ended before the normal had settled
} kd_convex_gap;

// The point of each that is farthest towards the other, given a direction from a to b.
static inline kd_vec3 kd_support_of_a(const kd_convex_pair *pair, kd_vec3 normal) {
    return v3_sub(kd_core_support(&pair->a, normal), pair->origin);
}

static inline kd_vec3 kd_support_of_b(const kd_convex_pair *pair, kd_vec3 normal) {
    kd_vec3 own = kd_core_support(&pair->b, kd_into_axes(&pair->axes, v3_scale(-1, normal)));
    return v3_add(kd_out_of_axes(&pair->axes, own), pair->shift);
}

// A search may give up once it is sure that they stay farther apart than `range` while b goes on by `travel`.
typedef struct kd_gap_limit {
    float range;
    kd_vec3 travel;
} kd_gap_limit;

static inline bool kd_is_beyond(const kd_gap_limit *limit, kd_vec3 normal, float distance) {
    return distance > limit->range + kd_maxf(-v3_dot(normal, limit->travel), 0);
}

// Both return false if they gave up. The first starts from any direction.
bool kd_find_convex_gap(const kd_convex_pair *pair, kd_vec3 start, const kd_gap_limit *limit,
                        kd_convex_gap *gap);

// This is quicker, given a unit normal that was right a moment ago. It keeps to that side of an overlap.
bool kd_follow_convex_gap(const kd_convex_pair *pair, kd_vec3 normal, const kd_gap_limit *limit,
                          kd_convex_gap *gap);

// How a segment or a triangle lies to a hull or a cylinder.
kd_distance kd_corners_distance(const kd_part *part, const kd_vec3 *corners, uint32_t count);
