// Arithmetic on kd_vec3.
#pragma once

#include "kickdrift/vector.h"

#include <math.h>
#include <stdbool.h>

// Unlike fminf and fmaxf these compile to one instruction, and agree everywhere about zeros.
static inline float kd_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float kd_maxf(float a, float b) {
    return a > b ? a : b;
}

// Of 0 and -0, fmin and fmax may give either, and do differ between platforms.
static inline double kd_min(double a, double b) {
    return a < b ? a : b;
}

static inline double kd_max(double a, double b) {
    return a > b ? a : b;
}

static inline float kd_clampf(float value, float low, float high) {
    return kd_minf(kd_maxf(value, low), high);
}

static inline kd_vec3 v3_add(kd_vec3 a, kd_vec3 b) {
    return (kd_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline kd_vec3 v3_sub(kd_vec3 a, kd_vec3 b) {
    return (kd_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline kd_vec3 v3_scale(float scale, kd_vec3 a) {
    return (kd_vec3){scale * a.x, scale * a.y, scale * a.z};
}

// a + scale b
static inline kd_vec3 v3_add_scaled(kd_vec3 a, float scale, kd_vec3 b) {
    return v3_add(a, v3_scale(scale, b));
}

static inline kd_vec3 v3_lerp(kd_vec3 a, kd_vec3 b, float fraction) {
    return v3_add_scaled(a, fraction, v3_sub(b, a));
}

static inline float v3_dot(kd_vec3 a, kd_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline kd_vec3 v3_cross(kd_vec3 a, kd_vec3 b) {
    return (kd_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float v3_length(kd_vec3 a) {
    return sqrtf(v3_dot(a, a));
}

// The unit vector along `a`, or `fallback` if it is too short to have a direction.
static inline kd_vec3 v3_unit_or(kd_vec3 a, kd_vec3 fallback) {
    float length = v3_length(a);
    return length > 1e-18f ? (kd_vec3){a.x / length, a.y / length, a.z / length} : fallback;
}

// Some unit vector at right angles to the unit vector `a`; in the xy plane if `a` is.
static inline kd_vec3 v3_perpendicular(kd_vec3 a) {
    kd_vec3 across = fabsf(a.z) < 0.9f ? (kd_vec3){-a.y, a.x, 0} : (kd_vec3){0, -a.z, a.y};
    return v3_unit_or(across, (kd_vec3){0, 1, 0});
}

static inline bool v3_is_finite(kd_vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}
