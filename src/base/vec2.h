// Arithmetic in the plane.
#pragma once

#include "base/vec3.h"

typedef struct kd_vec2 {
    float x, y;
} kd_vec2;

static inline kd_vec2 v2_of(kd_vec3 a) {
    return (kd_vec2){a.x, a.y};
}

static inline kd_vec3 v3_of(kd_vec2 a) {
    return (kd_vec3){a.x, a.y, 0};
}

static inline kd_vec2 v2_add(kd_vec2 a, kd_vec2 b) {
    return (kd_vec2){a.x + b.x, a.y + b.y};
}

static inline kd_vec2 v2_sub(kd_vec2 a, kd_vec2 b) {
    return (kd_vec2){a.x - b.x, a.y - b.y};
}

static inline kd_vec2 v2_scale(float scale, kd_vec2 a) {
    return (kd_vec2){scale * a.x, scale * a.y};
}

// a + scale b
static inline kd_vec2 v2_add_scaled(kd_vec2 a, float scale, kd_vec2 b) {
    return v2_add(a, v2_scale(scale, b));
}

static inline float v2_dot(kd_vec2 a, kd_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float v2_cross(kd_vec2 a, kd_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline float v2_length(kd_vec2 a) {
    return sqrtf(v2_dot(a, a));
}

// A quarter turn anticlockwise, so spin times this is the velocity at the end of the arm `a`.
static inline kd_vec2 v2_left(kd_vec2 a) {
    return (kd_vec2){-a.y, a.x};
}

// A rotation is the unit vector (cos, sin). These also compose two of them.
static inline kd_vec2 v2_rotate(kd_vec2 rotation, kd_vec2 a) {
    return (kd_vec2){rotation.x * a.x - rotation.y * a.y, rotation.y * a.x + rotation.x * a.y};
}

static inline kd_vec2 v2_unrotate(kd_vec2 rotation, kd_vec2 a) {
    return (kd_vec2){v2_dot(rotation, a), v2_cross(rotation, a)};
}
