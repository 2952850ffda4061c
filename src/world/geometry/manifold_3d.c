#include "world/geometry/manifold_3d.h"

#include <string.h>

#include "base/inline.h"
#include "world/geometry/boxes.h"
#include "world/geometry/clipping.h"

#define MOST_ADVANCES 8
#define SAME_NORMAL 0.9999999f // the cosines of: rounding;
#define NEAR_NORMAL 0.995f     // a face that may be the true normal;
#define CLIPPING_NORMAL 0.7f   // one that gives more points;
#define PARALLEL_EDGES 0.9975f // and, squared, edges that lie side by side
#define NO_FACE (-1)

kd_vec3 kd_middle_of_b(const kd_convex_pair *pair) {
    return kd_out_of_axes(&pair->axes, kd_part_middle(&pair->b));
}

static uint32_t most_points(const kd_spatial_pair *pair) {
    return pair->is_tracked ? KD_USUAL_POINTS : KD_MOST_POINTS;
}

// Of the core of a.
static kd_convex_gap gap_to_point(const kd_convex_pair *pair, kd_vec3 point) {
    kd_distance gap = kd_point_distance(&pair->a, v3_add(point, pair->origin));
    gap.distance += pair->a.radius;
    return (kd_convex_gap){gap.normal, gap.distance, v3_add_scaled(point, -gap.distance, gap.normal)};
}

static kd_convex_gap gap_from_point(const kd_convex_pair *pair) {
    kd_vec3 point = v3_sub(pair->a.vertices[0], pair->origin);
    kd_distance gap = kd_point_distance(&pair->b, kd_into_axes(&pair->axes, v3_sub(point, pair->shift)));
    return (kd_convex_gap){v3_scale(-1, kd_out_of_axes(&pair->axes, gap.normal)),
                           gap.distance + pair->b.radius, point};
}

// From a plane of a to b's deepest point.
static kd_convex_gap gap_along(const kd_convex_pair *pair, kd_vec3 normal) {
    kd_vec3 deepest = kd_support_of_b(pair, normal);
    float distance = v3_dot(normal, v3_sub(deepest, kd_support_of_a(pair, normal)));
    return (kd_convex_gap){normal, distance, v3_add_scaled(deepest, -distance, normal)};
}

// Most that meets a wall lies over one face of it, which then needs no search. Else it leaves a direction to
// start one from.
static bool find_gap_over_face(kd_spatial_pair *pair, const kd_gap_limit *limit) {
    const kd_convex_pair *parts = &pair->parts;
    kd_vec3 middle = v3_add(kd_middle_of_b(parts), parts->shift);
    kd_vec3 normal = parts->a.type == KD_PART_BOX ? gap_to_point(parts, middle).normal : parts->a.normals[0];
    if (parts->a.type == KD_PART_TRIANGLE) {
        float height =
            v3_dot(normal, v3_sub(v3_add(kd_middle_of_b(parts), parts->origin), parts->a.vertices[0]));
        normal = v3_scale(height < 0 ? -1 : 1, normal);
    }
    pair->gap = gap_along(parts, normal);
    if (parts->a.type == KD_PART_PLANE || kd_is_beyond(limit, normal, pair->gap.distance))
        return true;
    kd_convex_gap above = gap_to_point(parts, v3_add_scaled(pair->gap.on_a, pair->graze, normal));
    return v3_dot(above.normal, normal) >= SAME_NORMAL && pair->gap.distance > -pair->thickness / 2 &&
           (parts->a.type != KD_PART_BOX || v3_largest(normal) == 1);
}

// `face` is the side whose face the normal is known to be.
static bool find_gap(kd_spatial_pair *pair, const kd_gap_limit *limit, kd_vec3 guess, int *face) {
    const kd_convex_pair *parts = &pair->parts;
    kd_part_type a = parts->a.type, b = parts->b.type;
    *face = NO_FACE;
    if (a == KD_PART_BOX && b == KD_PART_BOX && parts->a.radius + parts->b.radius == 0)
        return kd_find_box_gap(pair, limit, &pair->gap, face);
    if (b == KD_PART_POINT) {
        pair->gap =
            gap_to_point(parts, v3_add(kd_out_of_axes(&parts->axes, parts->b.vertices[0]), parts->shift));
    } else if (a == KD_PART_POINT) {
        pair->gap = gap_from_point(parts);
    } else if ((a == KD_PART_PLANE || a == KD_PART_TRIANGLE || (a == KD_PART_BOX && pair->a_is_wall)) &&
               find_gap_over_face(pair, limit)) {
        *face = 0;
    } else {
        if (v3_largest(guess) > 0 && !kd_follow_convex_gap(parts, guess, limit, &pair->gap))
            return false;
        if (v3_largest(guess) > 0 && !pair->gap.is_rough && pair->gap.distance > -pair->thickness / 4)
            return true;
        kd_vec3 start = a == KD_PART_HULL ? v3_add(parts->origin, parts->shift)
                                          : gap_to_point(parts, parts->shift).normal;
        return kd_find_convex_gap(parts, start, limit, &pair->gap);
    }
    return !kd_is_beyond(limit, pair->gap.normal, pair->gap.distance);
}

// Takes b along its way until they touch, as in the plane, and gives the travel that is left.
static bool advance_to_touch(kd_spatial_pair *pair, int *face, kd_vec3 *rest) {
    float radii = pair->parts.a.radius + pair->parts.b.radius, time = 0;
    kd_vec3 guess = pair->last_normal;
    for (int advances = 0;; advances++, guess = pair->gap.normal) {
        pair->parts.shift = v3_scale(time, pair->travel);
        *rest = v3_scale(1 - time, pair->travel);
        if (!find_gap(pair, &(kd_gap_limit){radii + pair->margin, *rest}, guess, face))
            return false;
        float separation = pair->gap.distance - radii, left = -v3_dot(pair->gap.normal, *rest);
        if (separation <= pair->margin && (separation <= pair->graze / 2 || left <= pair->margin))
            return true;
        if (advances == MOST_ADVANCES)
            return separation <= pair->margin;
        time = separation < left ? time + (1 - time) * separation / left : 1;
    }
}

// The shortest way out of an overlap may lead on through a thin wall.
static void find_true_way_out(kd_spatial_pair *pair, int *face) {
    const kd_convex_pair *parts = &pair->parts;
    if (!pair->a_is_wall || pair->gap.distance >= -pair->graze || parts->a.type == KD_PART_PLANE)
        return;
    kd_convex_gap out = gap_to_point(parts, kd_middle_of_b(parts));
    if (out.distance > 0 && v3_dot(out.normal, pair->gap.normal) <= -0.5f) {
        pair->gap = gap_along(parts, out.normal);
        *face = NO_FACE;
    }
}

// What is round must be touched where it is lowest along the normal, or its spin would seem to lift it.
static void turn_normal(kd_spatial_pair *pair, kd_vec3 normal, int other, kd_feature *feature) {
    kd_convex_gap *gap = &pair->gap;
    kd_vec3 point = v3_add_scaled(gap->on_a, other ? gap->distance : 0, gap->normal);
    if ((other ? pair->parts.b.type : pair->parts.a.type) == KD_PART_CYLINDER) {
        kd_find_feature(&pair->parts, other, normal, feature);
        const kd_vec3 *ends = feature->corners;
        if (feature->count == 2)
            point = v3_lerp(ends[0], ends[1], kd_nearest_along(ends[0], v3_sub(ends[1], ends[0]), point));
    }
    gap->on_a = v3_add_scaled(point, other ? -gap->distance : 0, normal);
    gap->normal = normal;
}

// A face that all but gives the same gap is a steadier normal than a search's.
static void snap_to_face(kd_spatial_pair *pair, kd_feature features[2], int *face) {
    for (int side = 0; side < 2 && *face == NO_FACE; side++) {
        kd_vec3 normal = v3_scale(side ? -1 : 1, features[side].normal);
        float cosine = v3_dot(normal, pair->gap.normal);
        if (features[side].count < 3 || cosine < NEAR_NORMAL)
            continue;
        float distance =
            cosine >= SAME_NORMAL ? pair->gap.distance : gap_along(&pair->parts, normal).distance;
        if (distance >= pair->gap.distance - pair->graze / 16) {
            turn_normal(pair, normal, !side, &features[!side]);
            *face = side;
        }
    }
}

// The side that the other is clipped to; or NO_FACE, if they meet at one point.
static int choose_reference(const kd_feature features[2], kd_vec3 normal) {
    float a = features[0].count > 2 ? v3_dot(features[0].normal, normal) : 0,
          b = features[1].count > 2 ? -v3_dot(features[1].normal, normal) : 0;
    if (kd_maxf(a, b) > CLIPPING_NORMAL)
        return b > a;
    if (features[0].count != 2 || features[1].count != 2)
        return NO_FACE;
    kd_vec3 first = v3_sub(features[0].corners[1], features[0].corners[0]),
            second = v3_sub(features[1].corners[1], features[1].corners[0]);
    float both = v3_dot(first, second), rise = v3_dot(first, normal);
    return both * both > PARALLEL_EDGES * v3_dot(first, first) * v3_dot(second, second) &&
                   rise * rise < 0.5f * v3_dot(first, first)
               ? 0
               : NO_FACE;
}

// Unless the faces gave a point that is as deep.
static void add_deepest(const kd_spatial_pair *pair, kd_clipping *clipping) {
    for (uint32_t i = 0; i < clipping->count; i++)
        if (clipping->points[i].distance <= pair->gap.distance + pair->graze / 8)
            return;
    if (clipping->count == most_points(pair))
        kd_reduce_points(clipping, most_points(pair) - 1, INFINITY, 0);
    kd_vec3 at = kd_into_axes(&clipping->axes, pair->gap.on_a);
    clipping->points[clipping->count++] = (kd_clipped_point){at.x, at.y, at.z, pair->gap.distance};
}

static kd_vec3 deepest_of(const kd_clipping *clipping) {
    const kd_clipped_point *deepest = clipping->points;
    for (const kd_clipped_point *point = deepest + 1; point < clipping->points + clipping->count; point++)
        deepest = point->distance < deepest->distance ? point : deepest;
    return kd_out_of_axes(&clipping->axes, (kd_vec3){deepest->x, deepest->y, deepest->z});
}

// Points in the air do not count for the centre.
static kd_clipped_point find_centre(const kd_clipping *clipping, float range, kd_manifold *manifold) {
    const kd_clipped_point *points = clipping->points;
    manifold->spread = 0;
    manifold->share = 1;
    if (clipping->count == 1)
        return points[0];
    kd_clipped_point centre = {.distance = points[0].distance};
    float weights[KD_MOST_POINTS], total = 0, per_range = 1 / range;
    for (uint32_t i = 1; i < clipping->count; i++)
        centre.distance = kd_minf(points[i].distance, centre.distance);
    for (uint32_t i = 0; i < clipping->count; i++) {
        total += weights[i] = kd_clampf(2 - (points[i].distance - centre.distance) * per_range, 0, 1);
        centre.x += weights[i] * points[i].x;
        centre.y += weights[i] * points[i].y;
        centre.z += weights[i] * points[i].z;
    }
    float scale = 1 / total;
    centre = (kd_clipped_point){scale * centre.x, scale * centre.y, scale * centre.z, centre.distance};
    for (uint32_t i = 0; i < clipping->count; i++) {
        float x = points[i].x - centre.x, y = points[i].y - centre.y;
        manifold->spread += weights[i] * sqrtf(x * x + y * y);
    }
    manifold->share = kd_minf(KD_USUAL_POINTS * scale, 1);
    manifold->spread *= scale * (total > 2 ? 2.0f / 3 : 0.5f); // exact for a disc, and for a line
    return centre;
}

// By the number of points. Each is followed by the one across from it, since to solve them round the outline
// sets a stack whirling.
static const uint8_t solving_order[KD_MOST_POINTS][KD_MOST_POINTS] = {{0},
                                                                      {0, 1},
                                                                      {0, 1, 2},
                                                                      {0, 2, 1, 3},
                                                                      {0, 2, 4, 1, 3},
                                                                      {0, 3, 1, 4, 5, 2},
                                                                      {0, 3, 5, 2, 6, 1, 4},
                                                                      {0, 4, 2, 6, 1, 5, 3, 7}};

static void write_manifold(const kd_spatial_pair *pair, const kd_clipping *clipping, kd_manifold *manifold) {
    const kd_convex_pair *parts = &pair->parts;
    manifold->count = clipping->count;
    if (clipping->count == 0)
        return;
    kd_clipped_point centre = find_centre(clipping, pair->graze / 2, manifold);
    kd_vec3 normal = clipping->axes.of[2];
    float radii = parts->a.radius + parts->b.radius, separation = centre.distance - radii;
    float sunk = kd_minf(separation, 0) / 2; // where they overlap, both take the point midway
    kd_vec3 on_a = kd_out_of_axes(&clipping->axes, (kd_vec3){centre.x, centre.y, centre.z + parts->a.radius});
    kd_axes world = kd_axes_of(pair->rotation);
    manifold->normal = kd_out_of_axes(&world, normal);
    manifold->tangent = kd_out_of_axes(&world, clipping->axes.of[0]);
    manifold->arms[0] = kd_out_of_axes(&world, v3_add(v3_add_scaled(on_a, sunk, normal), pair->arm));
    manifold->arms[1] =
        kd_out_of_axes(&world, v3_sub(v3_add_scaled(on_a, separation - sunk, normal), parts->shift));
    float less = radii + v3_dot(normal, parts->shift);
    manifold->separation = centre.distance - less;
    for (uint32_t i = 0; i < kd_filled_points(clipping->count); i++) {
        const kd_clipped_point *point = &clipping->points[solving_order[clipping->count - 1][i]];
        manifold->u[i] = point->x - centre.x;
        manifold->v[i] = point->y - centre.y;
        manifold->separations[i] = point->distance - less;
    }
}

static float range_of_points(const kd_spatial_pair *pair, kd_vec3 rest) {
    return pair->parts.a.radius + pair->parts.b.radius + pair->margin +
           kd_maxf(-v3_dot(pair->gap.normal, rest), 0);
}

void kd_collide_in_space(kd_spatial_pair *pair, kd_vec3 up, kd_manifold *manifold) {
    const kd_convex_pair *parts = &pair->parts;
    int face;
    kd_vec3 rest;
    manifold->count = 0;
    if (!advance_to_touch(pair, &face, &rest))
        return;
    kd_clipping clipping;
    if (parts->a.type == KD_PART_POINT || parts->b.type == KD_PART_POINT) {
        kd_start_clipping(&clipping, pair->gap.normal);
        add_deepest(pair, &clipping);
        pair->is_on_face = false;
        write_manifold(pair, &clipping, manifold);
        return;
    }
    bool are_boxes = parts->a.type == KD_PART_BOX && parts->b.type == KD_PART_BOX &&
                     parts->a.radius + parts->b.radius == 0;
    if (are_boxes && !pair->is_sensed &&
        !kd_choose_box_face(pair, rest, quat_rotate(quat_inverse(pair->rotation), up), &pair->gap, &face))
        return;
    find_true_way_out(pair, &face);
    kd_feature features[2];
    for (int side = 0; side < 2; side++)
        kd_find_feature(parts, side, pair->gap.normal, &features[side]);
    bool has_deepest = !are_boxes || face == NO_FACE;
    snap_to_face(pair, features, &face);
    pair->is_on_face = face == 0;
    int reference = face != NO_FACE ? face : choose_reference(features, pair->gap.normal);
    kd_start_clipping(&clipping, pair->gap.normal);
    if (reference != NO_FACE)
        kd_clip_features(&clipping, features, reference, parts->rounding);
    kd_reduce_points(&clipping, most_points(pair), range_of_points(pair, rest), pair->graze / 2);
    if (!has_deepest && clipping.count > 0)
        pair->gap.on_a = deepest_of(&clipping);
    else if (!has_deepest) // corner to corner
        pair->gap.on_a = gap_to_point(parts, v3_add(kd_middle_of_b(parts), parts->shift)).on_a;
    if (has_deepest || clipping.count == 0)
        add_deepest(pair, &clipping);
    write_manifold(pair, &clipping, manifold);
}

void kd_collide_with_face(kd_spatial_pair *pair, kd_vec3 normal, kd_manifold *manifold) {
    kd_feature features[2];
    kd_clipping clipping;
    for (int side = 0; side < 2; side++)
        kd_find_feature(&pair->parts, side, normal, &features[side]);
    kd_start_clipping(&clipping, pair->gap.normal = normal);
    kd_clip_features(&clipping, features, 0, pair->parts.rounding);
    kd_reduce_points(&clipping, most_points(pair),
                     range_of_points(pair, v3_sub(pair->travel, pair->parts.shift)), pair->graze / 2);
    write_manifold(pair, &clipping, manifold);
}

KD_ALWAYS_INLINE void share_among(const kd_manifold *manifold, uint32_t points, kd_vec3 force, kd_vec3 torque,
                                  float range, float *loads) {
    float whole = loads[0];
    float bears[KD_MOST_POINTS], u[KD_MOST_POINTS], v[KD_MOST_POINTS], count = 0, mean_u = 0, mean_v = 0;
    for (uint32_t i = 0; i < points; i++) {
        count += bears[i] = (float)((i < manifold->count) &
                                    (manifold->separations[i] <= kd_maxf(manifold->separation, range)));
        mean_u += bears[i] * manifold->u[i];
        mean_v += bears[i] * manifold->v[i];
    }
    float share = 1 / count, uu = 0, uv = 0, vv = 0, total = 0;
    for (uint32_t i = 0; i < points; i++) {
        u[i] = bears[i] * (manifold->u[i] - share * mean_u);
        v[i] = bears[i] * (manifold->v[i] - share * mean_v);
        uu += u[i] * u[i];
        uv += u[i] * v[i];
        vv += v[i] * v[i];
    }
    kd_vec3 moment = v3_sub(torque, v3_cross(manifold->arms[1], force));
    float lean_u = -v3_dot(moment, v3_cross(manifold->normal, manifold->tangent)) / whole - share * mean_u,
          lean_v = v3_dot(moment, manifold->tangent) / whole - share * mean_v;
    float trace = 1e-4f * (uu + vv) + 1e-18f,
          scale = 1 / ((uu + trace) * (vv + trace) - uv * uv); // for points in line
    float slope_u = scale * ((vv + trace) * lean_u - uv * lean_v),
          slope_v = scale * ((uu + trace) * lean_v - uv * lean_u);
    for (uint32_t i = 0; i < points; i++)
        total += loads[i] = kd_clampf(share * bears[i] + slope_u * u[i] + slope_v * v[i], 0, 1);
    scale = total > 0 ? whole / total : 0;
    for (uint32_t i = 0; i < points; i++)
        loads[i] *= scale;
}

void kd_share_load(const kd_manifold *manifold, kd_vec3 force, kd_vec3 torque, float range,
                   float loads[KD_MOST_POINTS]) {
    memset(loads, 0, KD_MOST_POINTS * sizeof *loads);
    loads[0] = kd_maxf(v3_dot(force, manifold->normal), 0);
    if (manifold->count == 1 || loads[0] == 0)
        return;
    if (manifold->count > KD_USUAL_POINTS)
        share_among(manifold, KD_MOST_POINTS, force, torque, range, loads);
    else
        share_among(manifold, KD_USUAL_POINTS, force, torque, range, loads);
}
