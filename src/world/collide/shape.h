// A kd_shape as a world keeps it: its convex parts and a tree of their bounds, in one blob.
#pragma once

#include "kickdrift/world/colliders.h"
#include "world/collide/part.h"
#include "world/collide/tree.h"

// The blob is this, then the tree's nodes, a kd_part_record for each part, and the points.
typedef struct kd_geometry {
    uint32_t type; // a kd_shape_type
    uint32_t part_type, part_count, point_count;
    uint32_t outline_count; // a polygon's outline is the first of the points
    float radius;
} kd_geometry;

// Its points are its vertices, its normals, and then, in a chain or a mesh, those beyond its seams.
typedef struct kd_part_record {
    uint32_t first, count, seams;
} kd_part_record;

static inline kd_tree kd_geometry_tree(const kd_geometry *geometry) {
    return (kd_tree){(const kd_tree_node *)(geometry + 1), kd_tree_size(geometry->part_count)};
}

static inline kd_box kd_geometry_bounds(const kd_geometry *geometry) {
    return kd_geometry_tree(geometry).nodes[0].box;
}

static inline const kd_part_record *kd_geometry_records(const kd_geometry *geometry) {
    kd_tree tree = kd_geometry_tree(geometry);
    return (const kd_part_record *)(tree.nodes + tree.count);
}

static inline const kd_vec3 *kd_geometry_points(const kd_geometry *geometry) {
    return (const kd_vec3 *)(kd_geometry_records(geometry) + geometry->part_count);
}

static inline uint32_t kd_normal_count(uint32_t part_type, uint32_t vertices) {
    return part_type == KD_PART_POLYGON ? vertices
                                        : part_type == KD_PART_PLANE || part_type == KD_PART_TRIANGLE;
}

static inline kd_part kd_geometry_part(const kd_geometry *geometry, uint32_t index) {
    kd_part_record record = kd_geometry_records(geometry)[index];
    const kd_vec3 *points = kd_geometry_points(geometry), *normals = points + record.first + record.count;
    return (kd_part){.type = (kd_part_type)geometry->part_type,
                     .count = record.count,
                     .radius = geometry->radius,
                     .vertices = points + record.first,
                     .normals = normals,
                     .seams = record.seams,
                     .beyond = normals + kd_normal_count(geometry->part_type, record.count),
                     .outline = points,
                     .outline_count = geometry->outline_count};
}

kd_status kd_shape_check(const kd_shape *shape, bool planar);

// Writes the normals of a polygon after its `count` vertices.
void kd_polygon_normals(kd_vec3 *points, uint32_t count);

// A checked plane, sphere, capsule or box as its one part, which refers to `points`.
kd_part kd_shape_part(const kd_shape *shape, bool planar, kd_vec3 points[8]);

// The same for a triangle, which in 2D is solid, or a mere segment if it has no area.
kd_part kd_triangle_part(const kd_vec3 corners[3], bool planar, kd_vec3 points[8]);

// Checks a shape and makes its blob, which the caller releases.
kd_status kd_geometry_make(const kd_world *world, const kd_shape *shape, kd_blob *blob);
bool kd_geometry_is_sound(kd_blob blob, bool planar);
