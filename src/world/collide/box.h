// Boxes along the axes, as bounds.
#pragma once

#include "base/vec3.h"

typedef struct kd_box {
    kd_vec3 low, high;
} kd_box;

// The most that a few operations on floats lose, as a share of the largest number among them.
#define KD_ROUNDING 5e-7f

// The bounds of a plane. They are finite, so that arithmetic on them gives no NaN.
#define KD_EVERYWHERE ((kd_box){{-1e30f, -1e30f, -1e30f}, {1e30f, 1e30f, 1e30f}})

static inline float v3_along(kd_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline kd_vec3 v3_min(kd_vec3 a, kd_vec3 b) {
    return (kd_vec3){kd_minf(a.x, b.x), kd_minf(a.y, b.y), kd_minf(a.z, b.z)};
}

static inline kd_vec3 v3_max(kd_vec3 a, kd_vec3 b) {
    return (kd_vec3){kd_maxf(a.x, b.x), kd_maxf(a.y, b.y), kd_maxf(a.z, b.z)};
}

static inline kd_vec3 v3_abs(kd_vec3 a) {
    return (kd_vec3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

static inline float v3_largest(kd_vec3 a) {
    return kd_maxf(fabsf(a.x), kd_maxf(fabsf(a.y), fabsf(a.z)));
}

static inline kd_box kd_box_between(kd_vec3 a, kd_vec3 b) {
    return (kd_box){v3_min(a, b), v3_max(a, b)};
}

static inline kd_box kd_box_union(kd_box a, kd_box b) {
    return (kd_box){v3_min(a.low, b.low), v3_max(a.high, b.high)};
}

static inline kd_box kd_box_grown(kd_box box, float margin) {
    kd_vec3 all = {margin, margin, margin};
    return (kd_box){v3_sub(box.low, all), v3_add(box.high, all)};
}

static inline kd_vec3 kd_box_centre(kd_box box) {
    return v3_scale(0.5f, v3_add(box.low, box.high));
}

static inline bool kd_boxes_meet(kd_box a, kd_box b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y) &
           (a.low.z <= b.high.z) & (b.low.z <= a.high.z);
}
