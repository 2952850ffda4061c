// The one form in which bodies and colliders keep their shapes: convex parts and a BVH of their bounds, in a
// single block of memory without pointers.
//
// A tile map keeps one part for each kind of tile, about the middle of a cell, and then its cells. Its parts
// go by the numbers of its tiles (cells.h), and each has its own origin.
#pragma once

#include "world/geometry/bvh.h"
#include "world/geometry/cells.h"
#include "world/geometry/shape.h"
#include "world/support/arena.h"

#define KD_MOST_SHAPES 4096
#define KD_TILE_MAP 256 // a type of geometry that no kd_shape has

// The block is this, then the nodes of the BVH, a kd_part_record for each part, and the points.
typedef struct kd_geometry {
    uint32_t type; // a kd_shape_type; KD_SHAPE_NONE for the shapes of a body
    uint32_t part_count, point_count;
} kd_geometry;

// Its points are its vertices, its normals, and then its `beyond`, in a chain, a mesh or a hull.
typedef struct kd_part_record {
    uint32_t type, first, count, seams;
    float radius;
    uint32_t outline_first, outline_count; // of the polygon that it was cut from, if any
    uint32_t shape;                        // the number of the shape that it is part of; these ascend
    uint32_t face_count;                   // of a hull
} kd_part_record;

static inline kd_bvh kd_geometry_bvh(const kd_geometry *geometry) {
    return (kd_bvh){(const kd_bvh_node *)(geometry + 1), 2 * geometry->part_count - 1};
}

static inline const kd_part_record *kd_geometry_records(const kd_geometry *geometry) {
    kd_bvh bvh = kd_geometry_bvh(geometry);
    return (const kd_part_record *)(bvh.nodes + bvh.count);
}

static inline const kd_vec3 *kd_geometry_points(const kd_geometry *geometry) {
    return (const kd_vec3 *)(kd_geometry_records(geometry) + geometry->part_count);
}

static inline bool kd_is_tile_map(const kd_geometry *geometry) {
    return geometry->type == KD_TILE_MAP;
}

static inline const kd_cells *kd_geometry_cells(const kd_geometry *tile_map) {
    return (const kd_cells *)(kd_geometry_points(tile_map) + tile_map->point_count);
}

static inline kd_aabb kd_geometry_bounds(const kd_geometry *geometry) {
    return kd_is_tile_map(geometry) ? kd_cells_bounds(kd_geometry_cells(geometry))
                                    : kd_geometry_bvh(geometry).nodes[0].box;
}

static inline bool kd_is_one_part(const kd_geometry *geometry) {
    return geometry->part_count == 1 && !kd_is_tile_map(geometry);
}

// For a number from an earlier step, since which the shapes or the cells may have changed.
bool kd_has_part(const kd_geometry *geometry, uint32_t part);

static inline const kd_part_record *kd_record_of_part(const kd_geometry *geometry, uint32_t part) {
    return &kd_geometry_records(geometry)[kd_is_tile_map(geometry) ? kd_kind_of_tile(part) - 1 : part];
}

// All zero unless it is a tile.
static inline kd_cell kd_cell_of_part(const kd_geometry *geometry, uint32_t part) {
    return kd_is_tile_map(geometry) ? kd_cell_of_tile(kd_geometry_cells(geometry), part) : (kd_cell){0};
}

// The point of a geometry from which a part's vertices are measured.
static inline kd_place kd_part_origin(const kd_geometry *geometry, uint32_t part) {
    return kd_is_tile_map(geometry)
               ? kd_cell_middle(kd_geometry_cells(geometry), kd_cell_of_part(geometry, part))
               : (kd_place){0};
}

// The frame of a part, given that of its geometry.
static inline kd_frame kd_part_frame(const kd_geometry *geometry, uint32_t part, kd_frame frame) {
    if (!kd_is_tile_map(geometry))
        return frame;
    kd_place origin = kd_part_origin(geometry, part);
    kd_vec2 turn = kd_planar_rotation(frame.rotation);
    frame.origin.x += turn.x * origin.x - turn.y * origin.y;
    frame.origin.y += turn.y * origin.x + turn.x * origin.y;
    return frame;
}

// A search for the parts that may meet a box.
typedef struct kd_part_search {
    kd_bvh tree;
    kd_aabb box;
    uint32_t cursor;
    kd_cell_search tiles;
} kd_part_search;

static inline kd_part_search kd_search_parts(const kd_geometry *geometry, kd_aabb box) {
    return kd_is_tile_map(geometry)
               ? (kd_part_search){.tiles = kd_search_cells(kd_geometry_cells(geometry), box)}
               : (kd_part_search){kd_geometry_bvh(geometry), box};
}

// KD_NONE at the end.
static inline uint32_t kd_next_part(kd_part_search *search) {
    return search->tiles.cells ? kd_next_tile(&search->tiles)
                               : kd_bvh_next(search->tree, search->box, &search->cursor);
}

// Declares `part`, and a search beside it.
#define KD_FOR_EACH_PART(part, geometry, box)                                                                \
    kd_part_search part##_search = kd_search_parts(geometry, box);                                           \
    for (uint32_t part; ((part) = kd_next_part(&part##_search)) != KD_NONE;)

// But for those of a hull's faces.
static inline uint32_t kd_normal_count(uint32_t part_type, uint32_t vertices) {
    return part_type == KD_PART_POLYGON || part_type == KD_PART_CYLINDER
               ? vertices
               : part_type == KD_PART_PLANE || part_type == KD_PART_TRIANGLE;
}

static inline kd_part kd_part_of_record(const kd_part_record *record, const kd_vec3 *points) {
    const kd_vec3 *normals = points + record->first + record->count;
    return (kd_part){.type = (kd_part_type)record->type,
                     .count = record->count,
                     .radius = record->radius,
                     .vertices = points + record->first,
                     .normals = normals,
                     .seams = record->seams,
                     .beyond = normals + kd_normal_count(record->type, record->count) + record->face_count,
                     .outline = points + record->outline_first,
                     .outline_count = record->outline_count,
                     .face_count = record->face_count};
}

static inline kd_part kd_geometry_part(const kd_geometry *geometry, uint32_t index) {
    return kd_part_of_record(kd_record_of_part(geometry, index), kd_geometry_points(geometry));
}

// The same for a geometry of one part, whose layout is then known.
static inline kd_part kd_only_part(const kd_geometry *geometry) {
    const kd_part_record *record = (const kd_part_record *)((const kd_bvh_node *)(geometry + 1) + 1);
    return kd_part_of_record(record, (const kd_vec3 *)(record + 1));
}

static inline uint32_t kd_shape_of_part(const kd_geometry *geometry, uint32_t part) {
    return kd_record_of_part(geometry, part)->shape;
}

// One past the highest number of a shape.
static inline uint32_t kd_shape_limit(const kd_geometry *geometry) {
    return kd_geometry_records(geometry)[geometry->part_count - 1].shape + 1;
}

// The first part of that shape or a later one.
uint32_t kd_first_part_of(const kd_geometry *geometry, uint32_t shape);
bool kd_has_shape_number(const kd_geometry *geometry, uint32_t shape);

size_t kd_geometry_size(const kd_geometry *geometry);

// Whether bytes from outside are safe to use.
bool kd_geometry_is_sound(const kd_geometry *geometry, size_t size, bool planar);
bool kd_part_record_is_sound(const kd_geometry *header, const kd_part_record *record, bool planar);

// A sphere that a part holds, about the mean of its vertices.
typedef struct kd_inner_sphere {
    kd_vec3 centre;
    float radius;
} kd_inner_sphere;

kd_inner_sphere kd_part_inner_sphere(const kd_part *part);

// The measures of a geometry that the margins of collision follow.
typedef struct kd_extent {
    float reach;                      // from the origin to its farthest point
    float thickness;                  // of its thinnest part
    float inner_radius, inner_offset; // of the inner spheres: the least, and the farthest from the origin
    bool is_round;                    // one sphere about the origin
    kd_vec3 axis;                     // of one capsule or cylinder about the origin, in 3D; or else 0
} kd_extent;

kd_extent kd_geometry_extent(const kd_geometry *geometry);

// Memory that is enough to make the geometry of a few simple shapes.
#define KD_DRAFT_BYTES 8192

// A geometry in the making.
typedef struct kd_geometry_draft {
    kd_arena *memory;
    bool planar;
    KD_LIST(kd_part_record) parts;
    KD_LIST(kd_vec3) points;
    uint32_t shape; // the number of the next
} kd_geometry_draft;

kd_status kd_draft_reserve(kd_geometry_draft *draft, size_t parts, size_t points);

// Checks a shape, and cuts it into parts.
kd_status kd_draft_add_shape(kd_geometry_draft *draft, const kd_shape *shape);

// Measures all parts from another point. It is for what a body can have: no chains or meshes.
void kd_draft_recentre(kd_geometry_draft *draft, kd_vec3 origin);

// The result lies in the draft's memory.
kd_status kd_draft_finish(const kd_geometry_draft *draft, kd_shape_type type, kd_geometry **finished);

// The same for a tile map, whose cells are empty. The draft has one part for each kind, from 1.
kd_status kd_draft_finish_tiles(const kd_geometry_draft *draft, const kd_cells *header,
                                kd_geometry **finished);
