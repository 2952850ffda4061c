// The area of shapes in the plane, and how it is spread.
#pragma once

#include "world/collide/shape.h"
#include "world/records.h"

// The integrals of 1, p and p.p over the area, with p measured from `origin`.
typedef struct kd_moments {
    kd_place origin;
    double area, x, y, square;
} kd_moments;

// Of a disc, a capsule, a box or a polygon.
void kd_add_moments(kd_moments *sum, const kd_geometry *geometry);
