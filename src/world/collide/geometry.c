// Cuts a shape into parts, and packs them into a blob.
#include "base/memory.h"
#include "world/check.h"
#include "world/collide/outline.h"
#include "world/collide/shape.h"
#include "world/mesh.h"

#include <string.h>

#define POINTS_A_SEGMENT 6  // 2 vertices, 2 normals, 2 beyond
#define POINTS_A_TRIANGLE 7 // 3 vertices, 1 normal, 3 beyond
#define MOST_REPEATS 8      // of one vertex of a chain, that its neighbours look past

// A blob being written.
typedef struct packer {
    const kd_world *world;
    kd_arena scratch;
    kd_blob blob;
    kd_part_record *records;
    kd_vec3 *points;
} packer;

static uint64_t size_of(const kd_geometry *geometry) {
    return sizeof *geometry + (uint64_t)kd_tree_size(geometry->part_count) * sizeof(kd_tree_node) +
           (uint64_t)geometry->part_count * sizeof(kd_part_record) +
           (uint64_t)geometry->point_count * sizeof(kd_vec3);
}

static kd_status begin_blob(packer *pack, const kd_shape *shape, kd_geometry header) {
    uint64_t size = size_of(&header);
    kd_geometry *geometry =
        size <= SIZE_MAX / 2 ? kd_allocate(&pack->world->host.allocator, 1, (size_t)size) : NULL;
    if (!geometry)
        return kd_out_of_memory();
    *geometry = header;
    geometry->type = shape->type;
    geometry->radius = shape->radius;
    pack->blob = (kd_blob){geometry, (size_t)size};
    pack->records = (kd_part_record *)kd_geometry_records(geometry);
    pack->points = (kd_vec3 *)kd_geometry_points(geometry);
    return KD_OK;
}

static kd_vec3 vertex_of(const kd_shape *shape, uint32_t index) {
    return v3_add(shape->offset, shape->vertices[index]);
}

static kd_status pack_simple(packer *pack, const kd_shape *shape, bool planar) {
    kd_vec3 points[8];
    kd_part part = kd_shape_part(shape, planar, points);
    uint32_t count = part.count + kd_normal_count(part.type, part.count);
    KD_TRY(begin_blob(pack, shape,
                      (kd_geometry){.part_type = part.type, .part_count = 1, .point_count = count}));
    pack->records[0].count = part.count;
    memcpy(pack->points, points, count * sizeof *points);
    return KD_OK;
}

static kd_status pack_polygon(packer *pack, const kd_shape *shape) {
    uint32_t count = (uint32_t)shape->vertex_count;
    kd_vec3 *outline = KD_TAKE(&pack->scratch, kd_vec3, count);
    kd_piece *pieces = KD_TAKE(&pack->scratch, kd_piece, count);
    uint32_t *scratch = KD_TAKE(&pack->scratch, uint32_t, count);
    if (pack->scratch.failed)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        outline[i] = vertex_of(shape, i);
    KD_TRY(kd_outline_tidy(outline, &count));
    kd_geometry header = {.part_type = KD_PART_POLYGON, .point_count = count, .outline_count = count};
    KD_TRY(kd_outline_split(outline, count, scratch, pieces, &header.part_count));
    for (uint32_t i = 0; i < header.part_count; i++)
        header.point_count += 2 * pieces[i].count;
    KD_TRY(begin_blob(pack, shape, header));
    memcpy(pack->points, outline, count * sizeof *outline);
    for (uint32_t i = 0, first = count; i < header.part_count; first += 2 * pieces[i++].count) {
        const kd_piece *piece = &pieces[i];
        pack->records[i] = (kd_part_record){first, piece->count};
        for (uint32_t corner = 0; corner < piece->count; corner++) {
            bool is_cut = piece->corners[(corner + 1) % piece->count] != (piece->corners[corner] + 1) % count;
            pack->records[i].seams |= (uint32_t)is_cut << corner;
            pack->points[first + corner] = outline[piece->corners[corner]];
        }
        kd_polygon_normals(pack->points + first, piece->count);
    }
    return KD_OK;
}

// The next vertex of a chain in a direction that is not in the same place, if there is one.
static bool find_beyond(const kd_shape *shape, int vertex, int direction, kd_vec3 *beyond) {
    int count = shape->vertex_count;
    for (int tried = 0, at = vertex; tried < MOST_REPEATS; tried++) {
        at = shape->loop ? (at + direction + count) % count : at + direction;
        if (at < 0 || at >= count)
            break;
        *beyond = vertex_of(shape, (uint32_t)at);
        if (v3_largest(v3_sub(shape->vertices[at], shape->vertices[vertex])) > 0)
            return true;
    }
    return false;
}

static kd_status pack_chain(packer *pack, const kd_shape *shape) {
    uint32_t count = (uint32_t)shape->vertex_count - !shape->loop;
    KD_TRY(begin_blob(pack, shape,
                      (kd_geometry){.part_type = KD_PART_POLYGON,
                                    .part_count = count,
                                    .point_count = POINTS_A_SEGMENT * count}));
    for (uint32_t i = 0; i < count; i++) {
        pack->records[i] = (kd_part_record){POINTS_A_SEGMENT * i, 2};
        kd_vec3 *points = pack->points + pack->records[i].first;
        for (uint32_t end = 0; end < 2; end++) {
            uint32_t vertex = (i + end) % (uint32_t)shape->vertex_count;
            points[end] = vertex_of(shape, vertex);
            pack->records[i].seams |=
                (uint32_t)find_beyond(shape, (int)vertex, end ? 1 : -1, &points[4 + end]) << end;
        }
        kd_polygon_normals(points, 2);
    }
    return KD_OK;
}

static void note_seam(packer *pack, const kd_shape *shape, uint32_t side, uint32_t twin) {
    kd_part_record *record = &pack->records[side / 3];
    record->seams |= 1u << side % 3;
    pack->points[record->first + 4 + side % 3] = vertex_of(shape, shape->indices[kd_far_corner(twin)]);
}

static kd_status find_mesh_seams(packer *pack, const kd_shape *shape) {
    uint32_t count = (uint32_t)shape->triangle_count;
    uint32_t *twins = kd_match_sides(pack->world, shape->indices, count, (uint32_t)shape->vertex_count);
    if (!twins)
        return kd_out_of_memory();
    for (uint32_t side = 0; side < 3 * count; side++)
        if (twins[side] != KD_NONE && twins[side] / 3 != side / 3) {
            note_seam(pack, shape, side, twins[side]);
            note_seam(pack, shape, twins[side], side);
        }
    kd_release(&pack->world->host.allocator, twins);
    return KD_OK;
}

static kd_status pack_mesh(packer *pack, const kd_shape *shape) {
    uint32_t count = (uint32_t)shape->triangle_count;
    KD_TRY(begin_blob(pack, shape,
                      (kd_geometry){.part_type = KD_PART_TRIANGLE,
                                    .part_count = count,
                                    .point_count = POINTS_A_TRIANGLE * count}));
    for (uint32_t i = 0; i < count; i++) {
        pack->records[i] = (kd_part_record){POINTS_A_TRIANGLE * i, 3};
        kd_vec3 *points = pack->points + pack->records[i].first;
        for (uint32_t corner = 0; corner < 3; corner++)
            points[corner] = vertex_of(shape, shape->indices[3 * i + corner]);
        points[3] = kd_triangle_normal(points);
    }
    return find_mesh_seams(pack, shape);
}

static kd_status pack_shape(packer *pack, const kd_shape *shape, bool planar) {
    KD_TRY(shape->type == KD_SHAPE_POLYGON ? pack_polygon(pack, shape)
           : shape->type == KD_SHAPE_CHAIN ? pack_chain(pack, shape)
           : shape->type == KD_SHAPE_MESH  ? pack_mesh(pack, shape)
                                           : pack_simple(pack, shape, planar));
    kd_geometry *geometry = pack->blob.data;
    kd_arena_rewind(&pack->scratch);
    kd_box *boxes = KD_TAKE(&pack->scratch, kd_box, geometry->part_count);
    uint32_t *scratch = KD_TAKE(&pack->scratch, uint32_t, geometry->part_count);
    if (pack->scratch.failed)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < geometry->part_count; i++) {
        kd_part part = kd_geometry_part(geometry, i);
        boxes[i] = kd_part_bounds(&part);
    }
    kd_tree_build((kd_tree_node *)(geometry + 1), boxes, geometry->part_count, scratch);
    return KD_OK;
}

kd_status kd_geometry_make(const kd_world *world, const kd_shape *shape, kd_blob *blob) {
    const kd_allocator *allocator = &world->host.allocator;
    bool planar = kd_is_planar(world);
    KD_TRY(kd_shape_check(shape, planar));
    packer pack = {world};
    kd_status status =
        kd_arena_init(&pack.scratch, allocator, 1024) ? pack_shape(&pack, shape, planar) : kd_out_of_memory();
    kd_arena_release(&pack.scratch);
    if (status)
        kd_release(allocator, pack.blob.data);
    else
        *blob = pack.blob;
    return status;
}

// Whether a shape of this type can have such a part.
static bool is_part_of(uint32_t shape, uint32_t part, uint32_t count, bool planar) {
    bool is_rod = shape == KD_SHAPE_CAPSULE || shape == KD_SHAPE_BOX;
    switch (part) {
    case KD_PART_PLANE: return shape == KD_SHAPE_PLANE && count == 1;
    case KD_PART_POINT: return (shape == KD_SHAPE_SPHERE || is_rod) && count == 1;
    case KD_PART_SEGMENT: return !planar && shape == KD_SHAPE_CAPSULE && count == 2;
    case KD_PART_TRIANGLE: return !planar && shape == KD_SHAPE_MESH && count == 3;
    case KD_PART_BOX: return !planar && shape == KD_SHAPE_BOX && count == 2;
    case KD_PART_POLYGON:
        return planar && (shape == KD_SHAPE_POLYGON ? count >= 3 && count <= KD_MOST_CORNERS
                          : count == 2              ? is_rod || shape == KD_SHAPE_CHAIN
                                                    : count == 4 && shape == KD_SHAPE_BOX);
    default: return false;
    }
}

static bool part_is_sound(const kd_geometry *geometry, kd_part_record record, bool planar) {
    bool has_beyond = geometry->type == KD_SHAPE_CHAIN || geometry->type == KD_SHAPE_MESH;
    uint64_t end = (uint64_t)record.first + record.count +
                   kd_normal_count(geometry->part_type, record.count) + (has_beyond ? record.count : 0);
    return is_part_of(geometry->type, geometry->part_type, record.count, planar) &&
           end <= geometry->point_count && (!record.seams || has_beyond || geometry->outline_count);
}

bool kd_geometry_is_sound(kd_blob blob, bool planar) {
    const kd_geometry *geometry = blob.data;
    if (blob.size < sizeof *geometry || geometry->part_count == 0 || geometry->part_count > KD_MOST_THINGS ||
        size_of(geometry) != blob.size || !kd_is_size(geometry->radius) ||
        geometry->outline_count > geometry->point_count ||
        (geometry->type == KD_SHAPE_POLYGON) != (geometry->outline_count > 0))
        return false;
    // An offset, and a vertex or half a size, may each be as large as is allowed.
    for (uint32_t i = 0; i < geometry->point_count; i++)
        if (!kd_is_vector(v3_scale(0.5f, kd_geometry_points(geometry)[i]), planar))
            return false;
    for (uint32_t i = 0; i < geometry->part_count; i++)
        if (!part_is_sound(geometry, kd_geometry_records(geometry)[i], planar))
            return false;
    return kd_tree_is_sound(kd_geometry_tree(geometry), geometry->part_count);
}
