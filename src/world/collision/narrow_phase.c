#include "world/collision/narrow_phase.h"

#define NORMAL_SCALE 127.0f // a pair in 3D keeps its normal as three bytes

kd_narrow_phase kd_narrow_phase_of(const kd_world *world) {
    kd_vec3 up = v3_unit_or(v3_scale(-1, world->contents.settings.gravity), (kd_vec3){0});
    return (kd_narrow_phase){world,
                             kd_is_planar(world),
                             KD_GRAZE_IN_SKINS * kd_skin(world),
                             up,
                             KD_WIDE_SELECT(kd_planar_manifolds, world->host.simd),
                             {kd_rounding(world), v2_of(up)}};
}

bool kd_take_manifolds(kd_narrow_phase *narrow, kd_arena *memory, uint32_t count) {
    if (narrow->planar)
        narrow->planar_manifolds = KD_TAKE_DIRTY(memory, kd_planar_manifold, count);
    else
        narrow->manifolds = KD_TAKE_DIRTY(memory, kd_manifold, count);
    return !memory->failed;
}

static inline uint32_t byte_of(float value) {
    return (uint32_t)(int)(NORMAL_SCALE * kd_clampf(value, -1, 1) + (NORMAL_SCALE + 1.5f));
}

// 0 if it has none.
static kd_vec3 stored_normal(const kd_pair *pair) {
    kd_vec3 bytes = {(float)(int)kd_pair_byte(pair, 0), (float)(int)kd_pair_byte(pair, 1),
                     (float)(int)kd_pair_byte(pair, 2)};
    float middle = bytes.x > 0 ? NORMAL_SCALE + 1 : 0;
    return v3_unit_or(v3_sub(bytes, (kd_vec3){middle, middle, middle}), (kd_vec3){0});
}

void kd_add_spatial_pair(kd_narrow_phase *narrow, const kd_relative_sweep *seen, kd_index_pair parts,
                         const kd_pair *old) {
    const kd_sweep *a = seen->a, *b = seen->b;
    kd_spatial_pair *pair = &narrow->spatial_pairs[narrow->count++];
    pair->parts.a = kd_geometry_part(a->geometry, parts.a);
    pair->parts.b = kd_geometry_part(b->geometry, parts.b);
    pair->parts.origin = pair->arm = kd_place_round(seen->centre);
    if (pair->parts.a.type == KD_PART_PLANE) { // all places along it are alike, which keeps the floats small
        kd_vec3 normal = pair->parts.a.normals[0], through = pair->parts.a.vertices[0];
        double height = d3_dot(kd_place_of(normal), d3_sub(seen->centre, kd_place_of(through)));
        pair->parts.origin = v3_add_scaled(through, (float)height, normal);
    }
    pair->parts.axes = kd_axes_of(seen->rotation.spatial);
    bool has_rim = pair->parts.a.type == KD_PART_CYLINDER || pair->parts.b.type == KD_PART_CYLINDER;
    pair->parts.turn = has_rim ? kd_into_sweep(a, v3_sub(b->turn, a->turn)) : (kd_vec3){0};
    pair->rotation = a->rotation.spatial;
    pair->travel = seen->travel;
    pair->last_normal = old ? kd_into_sweep(a, stored_normal(old)) : (kd_vec3){0};
    pair->margin = seen->margin;
    pair->thickness = kd_thinner_of(a, b);
    pair->graze =
        kd_minf(KD_GRAZE_IN_SKINS * kd_skin(narrow->world), KD_MOST_GRAZE_OF_THICKNESS * pair->thickness);
    pair->parts.rounding = kd_minf(narrow->rules.rounding, pair->graze / 16);
    pair->is_tracked = a->is_tracked || b->is_tracked;
    pair->a_is_wall = a->is_wall;
    pair->is_sensed = narrow->graze == 0;
    pair->is_hidden = false;
}

void kd_collide_pairs(kd_narrow_phase *narrow) {
    if (narrow->planar)
        narrow->kernels->collide(&narrow->rules, narrow->planar_pairs, narrow->count,
                                 narrow->planar_manifolds);
    else
        for (uint32_t i = 0; i < narrow->count; i++)
            kd_collide_in_space(&narrow->spatial_pairs[i], narrow->up, &narrow->manifolds[i]);
}

void kd_mend_seams(kd_narrow_phase *narrow, uint32_t first, uint32_t count) {
    if (narrow->planar)
        kd_mend_planar_seams(narrow->kernels, &narrow->rules, narrow->planar_pairs + first, count,
                             narrow->planar_manifolds + first);
    else
        kd_mend_spatial_seams(narrow->spatial_pairs + first, count, narrow->manifolds + first);
}

// Contacts in space. A pair keeps only the sum of its forces, which any new points can take over.

void kd_set_spatial_manifold(const kd_manifold *manifold, bool a_is_still, const kd_pair *old, float range,
                             kd_spatial_contact *contact) {
    static const kd_manifold none = {0,
                                     {0, 1, 0},
                                     {1, 0, 0},
                                     .separation = KD_LARGEST,
                                     .separations = {KD_LARGEST, KD_LARGEST, KD_LARGEST, KD_LARGEST}};
    manifold = manifold->count > 0 ? manifold : &none;
    kd_vec3 normal = contact->any.normal = manifold->normal;
    kd_pair *pair = &contact->any.pair;
    contact->any.point_count = (float)(int)manifold->count;
    contact->any.separation = manifold->separation;
    contact->tangent = manifold->tangent;
    contact->arm_a = a_is_still ? (kd_vec3){0} : manifold->arms[0];
    contact->arm_b = manifold->arms[1];
    contact->spread = manifold->spread;
    contact->share = manifold->share;

    pair->flags |= (byte_of(normal.x) | byte_of(normal.y) << KD_PAIR_FEATURE_BITS |
                    byte_of(normal.z) << 2 * KD_PAIR_FEATURE_BITS)
                   << KD_PAIR_FEATURE_SHIFT;
    if (old) {
        pair->force = old->force;
        pair->torque = old->torque;
    }
    float loads[KD_MOST_POINTS];
    kd_share_load(manifold, pair->force, pair->torque, range, loads);
    for (uint32_t first = 0; first < kd_filled_points(manifold->count); first += KD_USUAL_POINTS) {
        kd_point_quad *quad = &contact->points[first / KD_USUAL_POINTS];
        memcpy(quad->u, manifold->u + first, sizeof quad->u);
        memcpy(quad->v, manifold->v + first, sizeof quad->v);
        memcpy(quad->separations, manifold->separations + first, sizeof quad->separations);
        memcpy(quad->loads, loads + first, sizeof quad->loads);
    }
}

// Single pairs.

static kd_manifold manifold_of_planar(const kd_planar_manifold *planar) {
    kd_vec2 tangent = v2_left(planar->normal);
    bool second = planar->separations[1] < planar->separations[0];
    kd_manifold manifold = {(uint32_t)(int)planar->count,
                            v3_of(planar->normal),
                            v3_of(tangent),
                            {v3_of(planar->arms[second][0]), v3_of(planar->arms[second][1])},
                            .separation = planar->separations[second]};
    for (int i = 0; i < 2; i++) {
        manifold.u[i] = v2_dot(tangent, v2_sub(planar->arms[i][1], planar->arms[second][1]));
        manifold.separations[i] = planar->separations[i];
        manifold.features[i] = kd_planar_feature(planar, i);
    }
    return manifold;
}

void kd_collide_parts(const kd_world *world, const kd_relative_sweep *seen, kd_index_pair parts, bool grazes,
                      kd_manifold *manifold) {
    kd_planar_pair planar_pair;
    kd_planar_manifold planar;
    kd_spatial_pair spatial_pair;
    kd_narrow_phase narrow = kd_narrow_phase_of(world);
    narrow.graze = grazes ? narrow.graze : 0;
    narrow.planar_pairs = &planar_pair;
    narrow.planar_manifolds = &planar;
    narrow.spatial_pairs = &spatial_pair;
    narrow.manifolds = manifold;
    kd_add_pair(&narrow, seen, parts, NULL);
    kd_collide_pairs(&narrow);
    if (narrow.planar)
        *manifold = planar.count > 0 ? manifold_of_planar(&planar) : (kd_manifold){0};
}

void kd_loads_of_pair(const kd_world *world, const kd_pair *pair, const kd_manifold *manifold,
                      float loads[KD_MOST_POINTS]) {
    if (!kd_is_planar(world))
        kd_share_load(manifold, pair->force, pair->torque, kd_touch_range(world), loads);
    for (int i = 0; kd_is_planar(world) && i < 2; i++)
        loads[i] = kd_stored_feature(pair, 0) == manifold->features[i]   ? pair->normal[0]
                   : kd_stored_feature(pair, 1) == manifold->features[i] ? pair->normal[1]
                                                                         : 0;
}
