// A vector of floats in each lane, for *.wide.c files only.
#pragma once

#include "base/wide_quads.h"

typedef struct wide_vec3 {
    wide_float x, y, z;
} wide_vec3;

// Of records that were transposed.
KD_WIDE_INLINE wide_vec3 wv_of_columns(wide_quads columns) {
    return (wide_vec3){columns.part[0], columns.part[1], columns.part[2]};
}

KD_WIDE_INLINE wide_vec3 wv_add(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

KD_WIDE_INLINE wide_vec3 wv_sub(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

KD_WIDE_INLINE wide_vec3 wv_scale(wide_float scale, wide_vec3 a) {
    return (wide_vec3){scale * a.x, scale * a.y, scale * a.z};
}

KD_WIDE_INLINE wide_float wv_dot(wide_vec3 a, wide_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KD_WIDE_INLINE wide_vec3 wv_cross(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
