#include "world/collision/sweep.h"

#include "world/graph/graph.h"
#include "world/store/movers.h"
#include "world/support/sort.h"

#define MOST_PARTS_BOUNDED 8 // one by one; beyond this, the bounds of the whole are turned
#define MOST_VERTICES_BOUNDED 32
#define FEW_PARTS 64

// Gravity counts only as margin, since what rests on something does not fall.
static void predict_free(const kd_world *world, const kd_body *body, float dt, kd_sweep *sweep) {
    const kd_node *node = &body->node;
    sweep->travel = v3_scale(
        dt, v3_add_scaled(node->velocity, dt / (2 * node->mass), kd_unlocked_part(body, node->force)));
    sweep->turn = v3_scale(dt, body->spin);
    float fall = dt * dt / 2 * fabsf(body->gravity_scale) * v3_largest(world->contents.settings.gravity);
    float unforeseen = KD_MARGIN_OF_TRAVEL * v3_largest(sweep->travel);
    sweep->margin =
        kd_maxf(sweep->margin, fall) + kd_minf(unforeseen, KD_MOST_MARGIN_OF_THICKNESS * sweep->thickness);
}

// Field by field, since a copy of the whole would wait for each of those stores.
void kd_find_sweep(const kd_world *world, kd_thing thing, float dt, kd_sweep *sweep) {
    const kd_body *body = kd_body_of(world, thing);
    const kd_extent *extent = sweep->extent = kd_extent_of(world, body);
    uint32_t flags = body->node.flags;
    float skin = kd_skin(world);
    sweep->is_planar = kd_is_planar(world);
    sweep->centre = body->node.position;
    if (sweep->is_planar)
        sweep->rotation.planar = kd_planar_rotation(body->rotation);
    else
        sweep->rotation.spatial = body->rotation;
    sweep->travel = sweep->turn = (kd_vec3){0};
    sweep->angle = sweep->whip = 0;
    sweep->margin =
        kd_clampf(KD_MARGIN_OF_THICKNESS * extent->thickness, skin, KD_MOST_MARGIN_IN_SKINS * skin);
    sweep->mass = body->node.mass;
    sweep->reach = extent->reach;
    sweep->thickness = extent->thickness;
    sweep->rolling_resistance = body->rolling_resistance;
    sweep->material = body->node.material;
    sweep->filter = body->node.filter;
    sweep->is_wall = (flags & (KD_PINNED | KD_SENSOR)) == KD_PINNED;
    sweep->is_tracked = false;
    sweep->is_pinned = flags & KD_PINNED;
    sweep->is_round = extent->is_round;
    sweep->has_joints =
        kd_thing_kind(thing) == KD_KIND_BODY && kd_is_constrained(kd_node_cache_of(world, thing));
    sweep->has_surfaces = body->surfaces != 0;
    sweep->drops_through = flags & KD_DROPS_THROUGH;
    sweep->is_mover = kd_is_mover(body);
    sweep->geometry = kd_geometry_of(world, body);
    sweep->is_simple =
        sweep->is_planar && !sweep->is_pinned && !sweep->has_surfaces && sweep->geometry->part_count == 1;
    if (dt == 0 || !kd_is_active(&body->node))
        return;
    if (sweep->is_pinned) {
        kd_twist twist = kd_pinned_twist(world, body, dt);
        sweep->travel = v3_scale(dt, twist.velocity);
        sweep->turn = v3_scale(dt, twist.spin);
    } else {
        predict_free(world, body, dt, sweep);
    }
    sweep->angle = sweep->is_planar ? fabsf(sweep->turn.z) : v3_length(sweep->turn);
    sweep->margin += kd_swing_of(sweep, sweep->turn, sweep->angle);
    if (sweep->is_planar || sweep->is_pinned || kd_slenderness(body) == 0)
        return;
    // A blow on its end would turn its travel into a spin.
    sweep->whip = kd_slenderness(body) * (v3_length(v3_cross(sweep->turn, kd_length_of_body(body))) +
                                          v3_length(sweep->travel) / sweep->reach);
    sweep->is_tracked = sweep->whip > KD_MOST_UNTRACKED_WHIP;
}

void kd_displace_sweep(kd_sweep *sweep, kd_vec3 shift, kd_quat turn) {
    sweep->centre = kd_place_add(sweep->centre, shift);
    if (sweep->is_planar)
        sweep->rotation.planar = v2_rotate(kd_planar_rotation(turn), sweep->rotation.planar);
    else
        sweep->rotation.spatial = quat_multiply(turn, sweep->rotation.spatial);
    sweep->travel = sweep->turn = (kd_vec3){0};
    sweep->angle = 0;
}

// These are of a part that is turned about the origin.
static inline kd_aabb bounds_in_plane(const kd_part *part, kd_vec2 rotation) {
    kd_vec2 low = v2_rotate(rotation, v2_of(part->vertices[0])), high = low;
    for (uint32_t i = 1; i < part->count; i++) {
        kd_vec2 vertex = v2_rotate(rotation, v2_of(part->vertices[i]));
        low = (kd_vec2){kd_minf(low.x, vertex.x), kd_minf(low.y, vertex.y)};
        high = (kd_vec2){kd_maxf(high.x, vertex.x), kd_maxf(high.y, vertex.y)};
    }
    float radius = part->radius;
    return (kd_aabb){{low.x - radius, low.y - radius, 0}, {high.x + radius, high.y + radius, 0}};
}

static kd_aabb turned_box(kd_aabb box, const kd_axes *axes) {
    kd_vec3 half = v3_scale(0.5f, v3_sub(box.high, box.low)),
            middle = kd_out_of_axes(axes, kd_aabb_centre(box));
    half = kd_out_of_axes(&(kd_axes){{v3_abs(axes->of[0]), v3_abs(axes->of[1]), v3_abs(axes->of[2])}}, half);
    return (kd_aabb){v3_sub(middle, half), v3_add(middle, half)};
}

static kd_aabb bounds_in_space(const kd_part *part, kd_quat rotation) {
    kd_axes axes = kd_axes_of(rotation);
    if (part->type == KD_PART_BOX || part->count > MOST_VERTICES_BOUNDED)
        return turned_box(kd_part_bounds(part), &axes);
    kd_vec3 points[MOST_VERTICES_BOUNDED];
    for (uint32_t i = 0; i < part->count; i++)
        points[i] = kd_out_of_axes(&axes, part->vertices[i]);
    if (part->type == KD_PART_CYLINDER) {
        points[2] = kd_out_of_axes(&axes, part->normals[0]);
        points[3] = part->normals[1];
    }
    return kd_part_bounds(&(kd_part){part->type, part->count, part->radius, points, points + 2});
}

static inline kd_aabb turned_part_bounds(const kd_geometry *geometry, uint32_t index, kd_rotation rotation,
                                         bool planar) {
    kd_part part = kd_geometry_part(geometry, index);
    return planar ? bounds_in_plane(&part, rotation.planar) : bounds_in_space(&part, rotation.spatial);
}

static kd_aabb turned_bounds(const kd_sweep *sweep) {
    const kd_geometry *geometry = sweep->geometry;
    if (geometry->part_count > MOST_PARTS_BOUNDED || kd_is_tile_map(geometry)) {
        kd_aabb own = kd_geometry_bounds(geometry);
        const kd_vec3 corners[] = {own.low, own.high, {own.low.x, own.high.y}, {own.high.x, own.low.y}};
        return sweep->is_planar
                   ? bounds_in_plane(&(kd_part){.count = 4, .vertices = corners}, sweep->rotation.planar)
                   : bounds_in_space(&(kd_part){KD_PART_BOX, 2, .vertices = corners},
                                     sweep->rotation.spatial);
    }
    kd_aabb box = KD_NOWHERE;
    for (uint32_t i = 0; i < geometry->part_count; i++)
        box = kd_aabb_union(box, turned_part_bounds(geometry, i, sweep->rotation, sweep->is_planar));
    return box;
}

static inline kd_aabb swept_about(kd_place centre, kd_aabb box, kd_vec3 travel, float margin, bool planar) {
    kd_vec3 spare = {margin, margin, planar ? 0 : margin};
    box = kd_aabb_swept(box, travel);
    return kd_aabb_about(centre, (kd_aabb){v3_sub(box.low, spare), v3_add(box.high, spare)});
}

kd_aabb kd_sweep_bounds(const kd_sweep *sweep) {
    if (sweep->is_simple) {
        const kd_part part = kd_only_part(sweep->geometry);
        return swept_about(sweep->centre, bounds_in_plane(&part, sweep->rotation.planar), sweep->travel,
                           sweep->margin, true);
    }
    return swept_about(sweep->centre, turned_bounds(sweep), sweep->travel, sweep->margin, sweep->is_planar);
}

// A plane that faces along an axis is bounded on one side, so what is well above a floor never meets it.
static kd_aabb plane_bounds(const kd_body *body, kd_part plane, const kd_twist *twist, float dt) {
    kd_vec3 normal = quat_rotate(body->rotation, plane.normals[0]);
    if (kd_twist_turns(twist) || (normal.x != 0) + (normal.y != 0) + (normal.z != 0) != 1)
        return KD_EVERYWHERE;
    kd_aabb point = kd_aabb_grown((kd_aabb){plane.vertices[0], plane.vertices[0]}, plane.radius);
    point = kd_aabb_swept(kd_aabb_out_of_frame(kd_body_frame(body), point), v3_scale(dt, twist->velocity));
    kd_aabb all = KD_EVERYWHERE;
    return (kd_aabb){{normal.x < 0 ? point.low.x : all.low.x, normal.y < 0 ? point.low.y : all.low.y,
                      normal.z < 0 ? point.low.z : all.low.z},
                     {normal.x > 0 ? point.high.x : all.high.x, normal.y > 0 ? point.high.y : all.high.y,
                      normal.z > 0 ? point.high.z : all.high.z}};
}

kd_aabb kd_pinned_bounds(const kd_world *world, const kd_body *body, float dt) {
    const kd_geometry *geometry = kd_geometry_of(world, body);
    kd_twist twist = dt > 0 ? kd_pinned_twist(world, body, dt) : (kd_twist){0};
    if (geometry->type == KD_SHAPE_PLANE)
        return plane_bounds(body, kd_geometry_part(geometry, 0), &twist, dt);
    kd_aabb own = kd_geometry_bounds(geometry), box = kd_aabb_out_of_frame(kd_body_frame(body), own);
    if (kd_twist_turns(&twist)) {
        // No point goes further than its arc, nor than across its circle.
        float reach = v3_length(v3_max(v3_abs(own.low), v3_abs(own.high)));
        box = kd_aabb_grown(box, reach * kd_minf(dt * v3_length(twist.spin), 2));
    }
    return kd_aabb_swept(box, v3_scale(dt, twist.velocity));
}

// Whether a ball stays beyond the plane through `from` with that normal, of any length, all along its travel.
static inline bool stays_beyond(kd_vec3 normal, kd_vec3 from, kd_vec3 travel, float radius) {
    float least = kd_minf(v3_dot(normal, travel), 0) - v3_dot(normal, from);
    return least > 0 && least * least > radius * radius * v3_dot(normal, normal);
}

// A triangle fills little of its box.
static bool misses_triangle(const kd_relative_sweep *pair, uint32_t index) {
    const kd_part part = kd_geometry_part(pair->a->geometry, index);
    kd_vec3 corners[3], normal = part.normals[0];
    for (int i = 0; i < 3; i++)
        corners[i] = kd_place_sub(kd_place_of(part.vertices[i]), pair->centre);
    float radius = pair->b->reach + part.radius + pair->margin;
    bool misses = stays_beyond(v3_scale(v3_dot(normal, corners[0]) > 0 ? -1 : 1, normal), corners[0],
                               pair->travel, radius);
    for (int last = 2, i = 0; i < 3; last = i++)
        misses |= stays_beyond(v3_cross(v3_sub(corners[i], corners[last]), normal), corners[i], pair->travel,
                               radius);
    return misses;
}

static void sort_by_a(kd_arena *memory, kd_index_pair *pairs, uint32_t count) {
    uint32_t few[FEW_PARTS], *sorted = count <= FEW_PARTS ? few : KD_TAKE_DIRTY(memory, uint32_t, count);
    if (!sorted)
        return;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = pairs[i].a;
    kd_sort_indices(memory, sorted, count);
    for (uint32_t i = 0; i < count; i++)
        pairs[i].a = sorted[i];
}

void kd_list_near_parts(const kd_relative_sweep *pair, kd_arena *memory, kd_index_pairs *near) {
    near->count = 0;
    for (uint32_t own = 0; own < pair->b->geometry->part_count; own++) {
        bool planar = pair->b->is_planar;
        kd_aabb way =
            swept_about(pair->centre, turned_part_bounds(pair->b->geometry, own, pair->rotation, planar),
                        pair->travel, pair->margin, planar);
        uint32_t first = near->count;
        KD_FOR_EACH_PART (other, pair->a->geometry, way) {
            if (!planar && kd_record_of_part(pair->a->geometry, other)->type == KD_PART_TRIANGLE &&
                misses_triangle(pair, other))
                continue;
            if (!KD_ROOM(memory, *near, 1))
                return;
            near->items[near->count++] = (kd_index_pair){other, own};
        }
        if (near->count - first > 1)
            sort_by_a(memory, near->items + first, near->count - first);
    }
}
