// Arithmetic on rotations.
#pragma once

#include "base/vec3.h"

#define QUAT_IDENTITY ((kd_quat){0, 0, 0, 1})

static inline kd_vec3 quat_vector_part(kd_quat q) {
    return (kd_vec3){q.x, q.y, q.z};
}

static inline kd_quat quat_inverse(kd_quat q) {
    return (kd_quat){-q.x, -q.y, -q.z, q.w};
}

// The rotation b, then a.
static inline kd_quat quat_multiply(kd_quat a, kd_quat b) {
    kd_vec3 u = quat_vector_part(a), v = quat_vector_part(b);
    kd_vec3 part = v3_add(v3_add(v3_scale(a.w, v), v3_scale(b.w, u)), v3_cross(u, v));
    return (kd_quat){part.x, part.y, part.z, a.w * b.w - v3_dot(u, v)};
}

static inline kd_vec3 quat_rotate(kd_quat q, kd_vec3 v) {
    kd_vec3 u = quat_vector_part(q), twice = v3_scale(2, v3_cross(u, v));
    return v3_add(v3_add_scaled(v, q.w, twice), v3_cross(u, twice));
}

static inline float quat_length(kd_quat q) {
    return sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

// Whether it can be normalised.
static inline bool quat_is_rotation(kd_quat q) {
    return quat_length(q) > 1e-18f && isfinite(quat_length(q));
}

static inline kd_quat quat_normalised(kd_quat q) {
    float length = quat_length(q);
    return (kd_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

// Its axis times its angle, which is at most pi: the short way round.
kd_vec3 kd_quat_to_turn(kd_quat q);
kd_quat kd_quat_from_turn(kd_vec3 turn);

// The same angle, from -pi to pi.
double kd_wrap_angle(double radians);
