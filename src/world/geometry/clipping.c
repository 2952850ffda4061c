#include "world/geometry/clipping.h"

#define RIM_CORNERS 8
#define LEAST_TILT 2e-3f // of a cylinder's cap, below which its lowest point is noise

static void face_of_box(const kd_part *box, kd_vec3 direction, kd_feature *face) {
    kd_vec3 size = v3_abs(direction), low = box->vertices[0], high = box->vertices[1],
            *corners = face->corners;
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    bool is_high = v3_along(direction, axis) > 0;
    float sign = is_high ? 1 : -1;
    kd_vec3 at = is_high ? high : low, *second = &corners[is_high ? 1 : 3],
            *fourth = &corners[is_high ? 3 : 1];
    face->count = 4;
    corners[0] = low;
    corners[2] = high;
    if (axis == 0) {
        face->normal = (kd_vec3){sign, 0, 0};
        corners[0].x = corners[2].x = at.x;
        *second = (kd_vec3){at.x, high.y, low.z};
        *fourth = (kd_vec3){at.x, low.y, high.z};
    } else if (axis == 1) {
        face->normal = (kd_vec3){0, sign, 0};
        corners[0].y = corners[2].y = at.y;
        *second = (kd_vec3){low.x, at.y, high.z};
        *fourth = (kd_vec3){high.x, at.y, low.z};
    } else {
        face->normal = (kd_vec3){0, 0, sign};
        corners[0].z = corners[2].z = at.z;
        *second = (kd_vec3){high.x, low.y, at.z};
        *fourth = (kd_vec3){low.x, high.y, at.z};
    }
}

static void face_of_hull(const kd_part *hull, kd_vec3 direction, kd_feature *face) {
    uint32_t best = kd_farthest_along(hull->normals, hull->face_count, direction);
    kd_hull_face whole = kd_face_of_hull(hull, best);
    face->normal = hull->normals[best];
    face->count = kd_min_u32(whole.count, KD_MOST_FACE_CORNERS);
    for (uint32_t i = 0; i < face->count; i++)
        face->corners[i] = whole.corners[whole.count == face->count ? i : i * whole.count / face->count];
}

// A cap stands in as an octagon, with a corner where it will be lowest in the middle of the step. That point
// races round the rim of a wobbling barrel, and a contact that lagged it would keep the wobble going.
// `turn` is that of the other part.
static void feature_of_cylinder(const kd_part *cylinder, kd_vec3 direction, kd_vec3 turn,
                                kd_feature *feature) {
    static const float cosines[RIM_CORNERS] = {1,  0.70710678f,  0, -0.70710678f,
                                               -1, -0.70710678f, 0, 0.70710678f};
    float along = v3_dot(direction, cylinder->normals[0]), radius = kd_cylinder_radius(cylinder);
    kd_vec3 axis = v3_scale(along > 0 ? 1 : -1, cylinder->normals[0]),
            out = v3_add_scaled(direction, -fabsf(along), axis);
    feature->count = along * along > 0.5f ? RIM_CORNERS : 2;
    if (feature->count == RIM_CORNERS)
        out = v3_add_scaled(out, fabsf(along) / 2, v3_cross(turn, axis));
    out = v3_length(out) > LEAST_TILT ? v3_scale(radius / v3_length(out), out)
                                      : v3_scale(radius, v3_perpendicular(axis));
    feature->normal = axis;
    kd_vec3 across = v3_cross(axis, out);
    for (uint32_t i = 0; i < feature->count; i++)
        feature->corners[i] =
            feature->count == 2 ? v3_add(cylinder->vertices[i], out)
                                : v3_add_scaled(v3_add_scaled(cylinder->vertices[along > 0], cosines[i], out),
                                                cosines[(i + RIM_CORNERS - 2) % RIM_CORNERS], across);
}

// A plane is a face with no corners that clip, but one that it goes through.
static void find_own_feature(const kd_part *part, kd_vec3 direction, kd_vec3 turn, kd_feature *feature) {
    switch (part->type) {
    case KD_PART_BOX: face_of_box(part, direction, feature); break;
    case KD_PART_HULL: face_of_hull(part, direction, feature); break;
    case KD_PART_CYLINDER: feature_of_cylinder(part, direction, turn, feature); break;
    default: {
        kd_vec3 normal =
            part->type == KD_PART_TRIANGLE || part->type == KD_PART_PLANE ? part->normals[0] : (kd_vec3){0};
        bool is_back = v3_dot(normal, direction) < 0;
        feature->count = part->count;
        feature->normal = v3_scale(is_back ? -1 : 1, normal);
        for (uint32_t i = 0; i < part->count; i++)
            feature->corners[i] = part->vertices[is_back ? part->count - 1 - i : i];
    }
    }
}

void kd_find_feature(const kd_convex_pair *pair, int side, kd_vec3 normal, kd_feature *feature) {
    if (side == 0) {
        find_own_feature(&pair->a, normal, pair->turn, feature);
        for (uint32_t i = 0; i < feature->count; i++)
            feature->corners[i] = v3_sub(feature->corners[i], pair->origin);
        return;
    }
    find_own_feature(&pair->b, kd_into_axes(&pair->axes, v3_scale(-1, normal)),
                     kd_into_axes(&pair->axes, v3_scale(-1, pair->turn)), feature);
    feature->normal = kd_out_of_axes(&pair->axes, feature->normal);
    for (uint32_t i = 0; i < feature->count; i++)
        feature->corners[i] = v3_add(kd_out_of_axes(&pair->axes, feature->corners[i]), pair->shift);
}

// The tangents are those of Duff and others (2017).
void kd_start_clipping(kd_clipping *clipping, kd_vec3 normal) {
    float sign = normal.z + 0.1f * normal.y < -0.3f ? -1 : 1, a = -1 / (sign + normal.z),
          b = normal.x * normal.y * a;
    clipping->axes = (kd_axes){{{1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x},
                                {b, sign + normal.y * normal.y * a, -normal.y},
                                normal}};
    clipping->count = 0;
}

typedef struct polygon {
    uint32_t count;
    kd_vec3 corners[2 * KD_MOST_FACE_CORNERS + 2];
} polygon;

// Sutherland and Hodgman's step, for the side where x and y along `inward` reach `level`. Returns where the
// result is.
static inline polygon *clip_to_side(polygon *from, polygon *to, float inward_x, float inward_y, float level,
                                    float tolerance) {
    float heights[2 * KD_MOST_FACE_CORNERS + 2], least = INFINITY;
    for (uint32_t i = 0; i < from->count; i++)
        least = kd_minf(heights[i] = inward_x * from->corners[i].x + inward_y * from->corners[i].y - level,
                        least);
    if (least >= -tolerance)
        return from;
    to->count = 0;
    for (uint32_t i = 0, last = from->count - 1; i < from->count && to->count < 2 * KD_MOST_FACE_CORNERS - 1;
         last = i++) {
        bool is_in = heights[i] >= -tolerance, was_in = heights[last] >= -tolerance;
        if (is_in != was_in && heights[is_in ? i : last] > 0 && (i > 0 || from->count > 2))
            to->corners[to->count++] =
                v3_lerp(from->corners[last], from->corners[i], heights[last] / (heights[last] - heights[i]));
        if (is_in)
            to->corners[to->count++] = from->corners[i];
    }
    return to;
}

void kd_clip_features(kd_clipping *clipping, const kd_feature features[2], int reference, float rounding) {
    const kd_feature *face = &features[reference], *other = &features[!reference];
    polygon buffers[2], *kept = &buffers[0];
    kd_vec3 corners[KD_MOST_FACE_CORNERS];
    kept->count = other->count;
    for (uint32_t i = 0; i < other->count; i++)
        kept->corners[i] = kd_into_axes(&clipping->axes, other->corners[i]);
    corners[0] = kd_into_axes(&clipping->axes, face->corners[0]);
    for (uint32_t i = 1; i < face->count; i++)
        corners[i] = kd_into_axes(&clipping->axes, face->corners[i]);
    float sign = reference ? -1 : 1;
    for (uint32_t i = 0, last = face->count - 1; i < face->count && face->count > 1; last = i++) {
        kd_vec3 side = v3_sub(corners[i], corners[last]);
        float x = face->count == 2 ? side.x : -sign * side.y, y = face->count == 2 ? side.y : sign * side.x;
        kept = clip_to_side(kept, &buffers[kept == buffers], x, y, x * corners[last].x + y * corners[last].y,
                            rounding * (fabsf(x) + fabsf(y)));
    }
    kd_vec3 normal = kd_into_axes(&clipping->axes, face->normal);
    if (face->count == 2) { // the plane through the edge that is most nearly level
        kd_vec3 edge = v3_sub(corners[1], corners[0]);
        normal = (kd_vec3){-edge.z * edge.x, -edge.z * edge.y, edge.x * edge.x + edge.y * edge.y};
    }
    float slope_x = -normal.x / normal.z, slope_y = -normal.y / normal.z;
    for (const kd_vec3 *point = kept->corners; point < kept->corners + kept->count; point++) {
        float height =
            corners[0].z + slope_x * (point->x - corners[0].x) + slope_y * (point->y - corners[0].y);
        clipping->points[clipping->count++] =
            (kd_clipped_point){point->x, point->y, reference ? point->z : height, sign * (point->z - height)};
    }
}

// The square of how far a corner of the outline sticks out from between its neighbours.
static inline float prominence(const kd_clipped_point *before, const kd_clipped_point *point,
                               const kd_clipped_point *after) {
    kd_vec3 span = {after->x - before->x, after->y - before->y, 0},
            to = {point->x - before->x, point->y - before->y, 0};
    kd_vec3 off = v3_add_scaled(to, -kd_nearest_along((kd_vec3){0}, span, to), span);
    return off.x * off.x + off.y * off.y;
}

void kd_reduce_points(kd_clipping *clipping, uint32_t most, float range, float tolerance) {
    kd_clipped_point *points = clipping->points;
    uint32_t count = 0, deepest = 0;
    for (uint32_t i = 0; i < clipping->count; i++) {
        points[count] = points[i];
        deepest = points[count].distance < points[deepest].distance ? count : deepest;
        count += points[count].distance <= range;
    }
    while (count > 1) {
        uint32_t dropped = count;
        float least = count > most ? INFINITY : tolerance * tolerance;
        for (uint32_t before = count - 2, i = count - 1, after = 0; after < count; before = i, i = after++) {
            float own = i == deepest ? INFINITY : prominence(&points[before], &points[i], &points[after]);
            dropped = own < least ? i : dropped;
            least = kd_minf(own, least);
        }
        if (dropped == count)
            break;
        deepest -= deepest > dropped;
        for (count--; dropped < count; dropped++)
            points[dropped] = points[dropped + 1];
    }
    clipping->count = kd_min_u32(count, most);
}
