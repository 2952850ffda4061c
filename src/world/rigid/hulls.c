#include "world/rigid/hulls.h"

#include "base/memory.h"
#include "world/check.h"
#include "world/rigid/moments.h"

#define MOST_SHAPES 4096

static kd_status cut_shape(const kd_world *world, const kd_shape *shape, kd_blob *blob) {
    KD_REQUIRE(shape->type != KD_SHAPE_PLANE, "a body cannot be a plane, which has no end; use a collider");
    KD_REQUIRE(shape->type != KD_SHAPE_CHAIN,
               "a body cannot be a chain, which has no inside; use a polygon, capsules or a collider");
    KD_REQUIRE(shape->type != KD_SHAPE_MESH, "a body cannot be a mesh; use a polygon");
    KD_TRY(kd_geometry_make(world, shape, blob));
    KD_REQUIRE(
        shape->radius > 0 || kd_geometry_records(blob->data)->count > 2,
        "a body's shape has no area: give a disc or a capsule a radius, and a box a width and a height");
    return KD_OK;
}

// Only a polygon that was cut into pieces needs its outline.
static uint32_t outline_to_keep(const kd_geometry *geometry) {
    return geometry->part_count > 1 ? geometry->outline_count : 0;
}

static kd_hull hull_about(kd_vec2 centre, kd_part part) {
    kd_hull hull = {.count = part.count, .seams = part.seams, .radius = part.radius};
    for (uint32_t i = 0; i < part.count; i++) {
        hull.vertices[i] = v2_sub(v2_of(part.vertices[i]), centre);
        if (part.count > 1)
            hull.normals[i] = v2_of(part.normals[i]);
    }
    return hull;
}

static void measure_hull(const kd_hull *hull, kd_build *build) {
    for (uint32_t i = 0; i < hull->count; i++) {
        float width = 0;
        for (uint32_t k = 0; hull->count > 2 && k < hull->count; k++)
            width = kd_maxf(width, v2_dot(hull->normals[i], v2_sub(hull->vertices[i], hull->vertices[k])));
        build->thickness = kd_minf(build->thickness, width + 2 * hull->radius);
        build->reach = kd_maxf(build->reach, v2_length(hull->vertices[i]) + hull->radius);
    }
}

static void weigh(const kd_blob *shapes, int count, kd_build *build) {
    kd_moments sum = {kd_place_of(*kd_geometry_points(shapes->data))};
    for (int i = 0; i < count; i++)
        kd_add_moments(&sum, shapes[i].data);
    double x = sum.x / sum.area, y = sum.y / sum.area;
    *build = (kd_build){.area = sum.area,
                        .gyration = sum.square / sum.area - (x * x + y * y),
                        .centre = {(float)(sum.origin.x + x), (float)(sum.origin.y + y)},
                        .thickness = INFINITY};
}

static kd_status pack_hulls(const kd_world *world, const kd_blob *shapes, int count, kd_build *build) {
    weigh(shapes, count, build);
    KD_REQUIRE(build->area > 0 && build->gyration >= 1e-18, "the body is too small: it must be 1e-8 across");
    for (int i = 0; i < count; i++) {
        const kd_geometry *geometry = shapes[i].data;
        build->hull_count += geometry->part_count;
        build->blob.size +=
            geometry->part_count * sizeof(kd_hull) + outline_to_keep(geometry) * sizeof(kd_vec3);
    }
    kd_hull *hull = build->blob.data = kd_allocate(&world->host.allocator, 1, build->blob.size);
    if (!hull)
        return kd_out_of_memory();
    kd_vec3 *outlines = (kd_vec3 *)(hull + build->hull_count);
    uint32_t used = 0;
    for (int i = 0; i < count; i++) {
        const kd_geometry *geometry = shapes[i].data;
        for (uint32_t part = 0; part < geometry->part_count; part++, hull++) {
            *hull = hull_about(build->centre, kd_geometry_part(geometry, part));
            hull->outline_first = used;
            hull->outline_count = outline_to_keep(geometry);
            measure_hull(hull, build);
        }
        for (uint32_t k = 0; k < outline_to_keep(geometry); k++)
            outlines[used++] = v3_sub(kd_geometry_points(geometry)[k], v3_of(build->centre));
    }
    return KD_OK;
}

kd_status kd_build_hulls(const kd_world *world, const kd_body_def *def, kd_build *build) {
    KD_REQUIRE(def->shape_count >= 0 && def->shape_count <= MOST_SHAPES,
               "def.shape_count must be from 0 to 4096");
    KD_REQUIRE(def->shape_count == 0 || def->shapes, "def.shapes must hold def.shape_count shapes");
    KD_REQUIRE(def->shape_count == 0 || def->shape.type == KD_SHAPE_NONE,
               "give def.shape or def.shapes, and leave the other empty");
    const kd_allocator *allocator = &world->host.allocator;
    int count = def->shape_count ? def->shape_count : 1;
    kd_blob *shapes = kd_allocate(allocator, (size_t)count, sizeof *shapes);
    if (!shapes)
        return kd_out_of_memory();
    kd_status status = KD_OK;
    for (int i = 0; i < count && !status; i++)
        status = cut_shape(world, def->shape_count ? &def->shapes[i] : &def->shape, &shapes[i]);
    if (!status)
        status = pack_hulls(world, shapes, count, build);
    for (int i = 0; i < count; i++)
        kd_release(allocator, shapes[i].data);
    kd_release(allocator, shapes);
    return status;
}

static const kd_vec3 *outlines_of(const kd_world *world, uint32_t body) {
    return (const kd_vec3 *)(kd_hulls_of(world, body) + kd_body_at(world, body)->hull_count);
}

kd_part kd_hull_part(const kd_world *world, uint32_t body, uint32_t hull,
                     kd_vec3 points[2 * KD_MOST_CORNERS]) {
    const kd_hull *own = &kd_hulls_of(world, body)[hull];
    for (uint32_t i = 0; i < own->count; i++) {
        points[i] = v3_of(own->vertices[i]);
        points[own->count + i] = v3_of(own->normals[i]);
    }
    return (kd_part){.type = own->count == 1 ? KD_PART_POINT : KD_PART_POLYGON,
                     .count = own->count,
                     .radius = own->radius,
                     .vertices = points,
                     .normals = points + own->count,
                     .seams = own->seams,
                     .outline = outlines_of(world, body) + own->outline_first,
                     .outline_count = own->outline_count};
}

static bool hull_is_sound(const kd_hull *hull, float reach, size_t outline_points) {
    if (hull->count < 1 || hull->count > KD_MOST_CORNERS || !kd_is_size(hull->radius) ||
        (uint64_t)hull->outline_first + hull->outline_count > outline_points ||
        (hull->seams && (hull->count < 3 || hull->outline_count < 3)))
        return false;
    for (uint32_t i = 0; i < KD_MOST_CORNERS; i++) {
        float length = i < hull->count && hull->count > 1 ? 1 : 0;
        if (!(v2_length(hull->vertices[i]) + hull->radius <= reach &&
              fabsf(v2_length(hull->normals[i]) - length) < 1e-3f))
            return false;
    }
    return true;
}

bool kd_hulls_are_sound(const kd_world *world, uint32_t body) {
    const kd_body *own = kd_body_at(world, body);
    size_t size = kd_blob_of(world, KD_KIND_BODY, body).size;
    if (own->hull_count == 0 || own->hull_count > size / sizeof(kd_hull))
        return false;
    size_t outline_points = (size - own->hull_count * sizeof(kd_hull)) / sizeof(kd_vec3);
    for (uint32_t i = 0; i < own->hull_count; i++)
        if (!hull_is_sound(&kd_hulls_of(world, body)[i], own->reach, outline_points))
            return false;
    for (size_t i = 0; i < outline_points; i++)
        if (!kd_is_vector(outlines_of(world, body)[i], true))
            return false;
    return true;
}
