// Random shapes, and slow, plain answers about them that share no code with the library's.
#pragma once

#include "tests/world/worlds.h"

#define MOST_VERTICES 60

// A shape with its arrays. Do not copy it.
typedef struct specimen {
    kd_shape shape;
    kd_vec3 vertices[MOST_VERTICES];
    uint32_t indices[MOST_VERTICES];
} specimen;

// Within `size` of the origin along each axis.
kd_vec3 random_point(kd_random *random, int dimensions, double size);

// About 2 across. A polygon is star-shaped, and a mesh is a heap of triangles.
void random_specimen(kd_random *random, int dimensions, specimen *made);

// The signed distance of a point from a shape.
double plain_distance(const kd_shape *shape, kd_vec3 point);

kd_collider_def collider_of(kd_shape shape, kd_vec3 position);
kd_id place_collider(kd_world *world, kd_collider_def def);
