#include "tests/world/shapes.h"

kd_vec3 random_point(kd_random *random, int dimensions, double size) {
    float along[3] = {0};
    for (int axis = 0; axis < dimensions; axis++)
        along[axis] = (float)kd_random_between(random, -size, size);
    return (kd_vec3){along[0], along[1], along[2]};
}

static kd_shape random_outline(kd_random *random, kd_vec3 *vertices, bool solid) {
    int count = 4 + (int)(kd_random_bits(random) % 30);
    double way = kd_random_bits(random) % 2 ? 1 : -1;
    for (int i = 0; i < count; i++) {
        double angle = way * 2 * M_PI * (i + kd_random_between(random, 0, 0.8)) / count;
        double radius = kd_random_between(random, 0.3, 1);
        vertices[i] = (kd_vec3){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    }
    return solid ? kd_shape_polygon(vertices, count) : kd_shape_chain(vertices, count, count % 2);
}

void random_specimen(kd_random *random, int dimensions, specimen *made) {
    for (uint32_t i = 0; i < MOST_VERTICES; i++) {
        made->vertices[i] = random_point(random, dimensions, 1);
        made->indices[i] = (uint32_t)(kd_random_bits(random) % 12); // so some triangles are degenerate
    }
    kd_vec3 first = made->vertices[0];
    int type = (int)(kd_random_bits(random) % 6);
    switch (type) {
    case 0: made->shape = kd_shape_plane(first); break;
    case 1: made->shape = kd_shape_sphere(0.5f); break;
    case 2: made->shape = kd_shape_capsule(first, made->vertices[1], 0.2f); break;
    case 3:
        made->shape = kd_shape_box((kd_vec3){2 * fabsf(first.x), 2 * fabsf(first.y), 2 * fabsf(first.z)});
        break;
    default:
        made->shape = dimensions == 2 ? random_outline(random, made->vertices, type == 4)
                                      : kd_shape_mesh(made->vertices, 12, made->indices, type == 4 ? 1 : 20);
    }
    made->shape.offset = random_point(random, dimensions, 0.3);
    made->shape.radius += kd_random_bits(random) % 3 ? 0 : 0.1f;
}

static double from_segment(kd_vec3 a, kd_vec3 b, kd_vec3 point) {
    kd_vec3 span = v3_sub(b, a);
    double along = v3_dot(span, span) > 0 ? v3_dot(v3_sub(point, a), span) / v3_dot(span, span) : 0;
    return v3_length(v3_sub(point, v3_lerp(a, b, (float)fmin(fmax(along, 0), 1))));
}

// By barycentric coordinates.
static double from_triangle(kd_vec3 a, kd_vec3 b, kd_vec3 c, kd_vec3 point) {
    kd_vec3 u = v3_sub(b, a), v = v3_sub(c, a), w = v3_sub(point, a), normal = v3_cross(u, v);
    double square = v3_dot(normal, normal);
    double s = v3_dot(v3_cross(w, v), normal), t = v3_dot(v3_cross(u, w), normal);
    if (square > 0 && s >= 0 && t >= 0 && s + t <= square)
        return fabsf(v3_dot(w, normal)) / sqrt(square);
    return fmin(from_segment(a, b, point), fmin(from_segment(b, c, point), from_segment(c, a, point)));
}

// Inside a polygon, a line to the right crosses an odd number of edges.
static double from_outline(const kd_shape *shape, kd_vec3 point) {
    bool solid = shape->type == KD_SHAPE_POLYGON, inside = false;
    double least = INFINITY;
    for (int i = 0; i < shape->vertex_count - !(solid || shape->loop); i++) {
        kd_vec3 a = shape->vertices[i], b = shape->vertices[(i + 1) % shape->vertex_count];
        least = fmin(least, from_segment(a, b, point));
        inside ^=
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return solid && inside ? -least : least;
}

static double from_core(const kd_shape *shape, kd_vec3 point) {
    double least = INFINITY;
    switch (shape->type) {
    case KD_SHAPE_PLANE: return v3_dot(shape->normal, point) / v3_length(shape->normal);
    case KD_SHAPE_SPHERE: return v3_length(point);
    case KD_SHAPE_CAPSULE: return from_segment(shape->ends[0], shape->ends[1], point);
    case KD_SHAPE_BOX: {
        double x = fabsf(point.x) - shape->size.x / 2, y = fabsf(point.y) - shape->size.y / 2;
        double z = shape->size.z > 0 ? fabsf(point.z) - shape->size.z / 2 : -INFINITY;
        return hypot(hypot(fmax(x, 0), fmax(y, 0)), fmax(z, 0)) + fmin(fmax(x, fmax(y, z)), 0);
    }
    case KD_SHAPE_MESH:
        for (const uint32_t *at = shape->indices; at < shape->indices + 3 * shape->triangle_count; at += 3)
            least = fmin(least, from_triangle(shape->vertices[at[0]], shape->vertices[at[1]],
                                              shape->vertices[at[2]], point));
        return least;
    default: return from_outline(shape, point);
    }
}

double plain_distance(const kd_shape *shape, kd_vec3 point) {
    return from_core(shape, v3_sub(point, shape->offset)) - shape->radius;
}

kd_collider_def collider_of(kd_shape shape, kd_vec3 position) {
    kd_collider_def def = kd_collider_default();
    def.shape = shape;
    def.position = position;
    return def;
}

kd_id place_collider(kd_world *world, kd_collider_def def) {
    kd_id id;
    EXPECT_OK(kd_world_add_collider(world, &def, &id));
    return id;
}
