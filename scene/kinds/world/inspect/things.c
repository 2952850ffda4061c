#include "scene/kinds/world/inspect/things.h"

#include "world/mesh.h"
#include "world/rigid/anchor.h"
#include "world/rigid/joint.h"

static const kd_particle *corner(const kd_world *world, const thing *one, uint32_t number) {
    return kd_particle_at(world, one->corners[number]);
}

static thing of_particles(const kd_world *world, kd_kind kind, uint32_t index, const uint32_t *corners,
                          uint32_t count) {
    const kd_particle *first = kd_particle_at(world, corners[0]);
    thing made = {kind,
                  index,
                  .corner_count = count,
                  .owner = first->slot.owner,
                  .filter = first->filter,
                  .is_pinned = true,
                  .is_obstacle = true,
                  .radius = first->radius};
    for (uint32_t i = 0; i < count; i++) {
        made.corners[i] = corners[i];
        made.is_pinned &= (corner(world, &made, i)->flags & KD_PINNED) != 0;
        made.has_moved |= v3_largest(corner(world, &made, i)->moved) > 0;
    }
    return made;
}

static thing particle_thing(const kd_world *world, uint32_t index) {
    thing made = of_particles(world, KD_KIND_PARTICLE, index, &index, 1);
    kd_solid solid = kd_solid_of(world, kd_thing_of(KD_KIND_PARTICLE, index));
    made.is_obstacle = solid.pairs;
    made.reach = solid.radius;
    return made;
}

static thing link_thing(const kd_world *world, uint32_t index) {
    thing made = of_particles(world, KD_KIND_LINK, index, kd_link_at(world, index)->ends, 2);
    made.radius = kd_link_at(world, index)->radius;
    return made;
}

// The centre of mass of a concave body may lie outside it.
static thing body_thing(const kd_world *world, uint32_t index) {
    const kd_body *body = kd_body_at(world, index);
    const kd_hull *hull = kd_hulls_of(world, index);
    thing made = of_particles(world, KD_KIND_BODY, index, &body->core, 1);
    made.has_moved |= body->turned != 0;
    for (uint32_t i = 0; body->hull_count > 1 && i < hull->count; i++)
        made.middle = v3_add_scaled(made.middle, 1 / (float)hull->count, v3_of(hull->vertices[i]));
    made.radius = body->thickness / 2;
    made.reach = body->reach + v3_length(made.middle);
    return made;
}

static thing collider_thing(const kd_world *world, uint32_t index) {
    const kd_collider *collider = kd_collider_at(world, index);
    const kd_geometry *geometry = kd_collider_geometry(world, index);
    thing made = {
        KD_KIND_COLLIDER,    index,
        .owner = KD_NONE,    .filter = collider->filter,
        .is_pinned = true,   .has_moved = v3_largest(collider->moved) > 0 || v3_largest(collider->turned) > 0,
        .is_obstacle = true, .radius = geometry->radius};
    if (geometry->part_count == 1 && geometry->part_type != KD_PART_PLANE) {
        kd_part part = kd_geometry_part(geometry, 0);
        kd_box bounds = kd_part_bounds(&part);
        for (uint32_t i = 0; i < part.count; i++)
            made.middle = v3_add_scaled(made.middle, 1 / (float)part.count, part.vertices[i]);
        made.reach = v3_length(v3_sub(bounds.high, bounds.low));
    }
    return made;
}

static size_t most_things(const kd_world *world) {
    size_t count = (size_t)KD_TABLE(world, PARTICLE)->live + KD_TABLE(world, LINK)->live +
                   KD_TABLE(world, COLLIDER)->live;
    KD_FOR_EACH (index, KD_TABLE(world, OBJECT))
        count += kd_object_at(world, index)->triangle_count;
    return count;
}

bool things_list(const kd_world *world, kd_arena *memory, thing_list *things) {
    if (!KD_DIRTY_ROOM(memory, *things, most_things(world)))
        return false;
    bool has_balls = false; // without which nothing is stopped by a cloth's surface
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER))
        if (!(kd_collider_at(world, index)->flags & KD_COLLIDER_SENSOR)) {
            things->items[things->count++] = collider_thing(world, index);
            has_balls |= kd_collider_geometry(world, index)->radius > 0;
        }
    KD_FOR_EACH (index, KD_TABLE(world, BODY))
        things->items[things->count++] = body_thing(world, index);
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *particle = kd_particle_at(world, index);
        if (!(particle->flags & (KD_CORE | KD_ANCHOR)))
            things->items[things->count++] = particle_thing(world, index);
        has_balls |= particle->radius > 0;
    }
    KD_FOR_EACH (index, KD_TABLE(world, LINK))
        if (kd_link_at(world, index)->flags & KD_LINK_COLLIDES)
            things->items[things->count++] = link_thing(world, index);
    uint32_t corners[3];
    KD_FOR_EACH (index, KD_TABLE(world, OBJECT))
        for (uint32_t i = 0;
             has_balls && !kd_is_planar(world) && i < kd_object_at(world, index)->triangle_count; i++)
            if (kd_whole_triangle(world, index, i, corners))
                things->items[things->count++] = of_particles(world, KD_KIND_OBJECT, index, corners, 3);
    return true;
}

// Whether a particle of `one` is fixed to the body, or linked to one that is.
static bool is_tied_to(const kd_world *world, const thing *one, uint32_t body) {
    for (uint32_t i = 0; i < one->corner_count; i++) {
        if (kd_is_anchor_of(corner(world, one, i), body))
            return true;
        KD_FOR_EACH_LINK (link, world, one->corners[i])
            if (kd_is_anchor_of(kd_particle_at(world, kd_other_end(kd_link_at(world, link), one->corners[i])),
                                body))
                return true;
    }
    return false;
}

static bool is_linked_to(const kd_world *world, const thing *one, uint32_t particle) {
    for (uint32_t i = 0; i < one->corner_count; i++)
        if (one->corners[i] == particle || kd_link_between(world, one->corners[i], particle) != KD_NONE)
            return true;
    return false;
}

bool things_meet(const kd_world *world, const thing *mover, const thing *obstacle) {
    if (mover == obstacle || (mover->is_pinned && obstacle->is_pinned) ||
        (mover->owner != KD_NONE && mover->owner == obstacle->owner) ||
        !kd_filters_meet(mover->filter, obstacle->filter))
        return false;
    if (mover->kind == KD_KIND_COLLIDER || obstacle->kind == KD_KIND_COLLIDER)
        return true;
    if (mover->kind == KD_KIND_BODY && obstacle->kind == KD_KIND_BODY)
        return !kd_bodies_are_joined(world, mover->index, obstacle->index);
    if (mover->kind == KD_KIND_BODY)
        return !is_tied_to(world, obstacle, mover->index);
    if (obstacle->kind == KD_KIND_BODY)
        return !is_tied_to(world, mover, obstacle->index);
    return mover->is_obstacle && (obstacle->radius > 0 || obstacle->kind == KD_KIND_LINK) &&
           !is_linked_to(world, obstacle, mover->corners[0]);
}

kd_frame thing_frame(const kd_world *world, const thing *one, float alpha) {
    if (one->kind == KD_KIND_BODY)
        return kd_body_frame(world, one->index, alpha);
    if (one->kind == KD_KIND_COLLIDER) {
        const kd_collider *collider = kd_collider_at(world, one->index);
        kd_sweep last = {collider->moved, collider->turned, .turns = v3_largest(collider->turned) > 0};
        return kd_collider_frame_at(collider, &last, alpha - 1);
    }
    const kd_particle *first = corner(world, one, 0);
    return (kd_frame){kd_place_add(first->position, v3_scale(alpha - 1, first->moved)), QUAT_IDENTITY};
}

kd_place thing_middle(const kd_world *world, const thing *one, float alpha) {
    if (one->kind == KD_KIND_COLLIDER || v3_largest(one->middle) > 0)
        return kd_out_of_frame(thing_frame(world, one, alpha), one->middle);
    return kd_place_add(corner(world, one, 0)->position, v3_scale(alpha - 1, corner(world, one, 0)->moved));
}

kd_box thing_bounds(const kd_world *world, const thing *one) {
    if (one->kind == KD_KIND_COLLIDER) {
        const kd_collider *collider = kd_collider_at(world, one->index);
        kd_sweep back = {v3_scale(-1, collider->moved), v3_scale(-1, collider->turned), one->has_moved,
                         v3_largest(collider->turned) > 0};
        return kd_collider_bounds(world, one->index, &back, 1);
    }
    kd_box bounds = {KD_EVERYWHERE.high, KD_EVERYWHERE.low};
    for (uint32_t i = 0; i < one->corner_count; i++) {
        const kd_particle *particle = corner(world, one, i);
        bounds = kd_box_union(bounds, kd_box_between(kd_drawn_at(particle, 0), kd_drawn_at(particle, 1)));
    }
    return kd_box_grown(bounds, kd_maxf(one->radius, one->reach));
}

float thing_turn(const kd_world *world, const thing *one) {
    return one->kind == KD_KIND_BODY       ? fabsf(kd_body_at(world, one->index)->turned)
           : one->kind == KD_KIND_COLLIDER ? v3_length(kd_collider_at(world, one->index)->turned)
                                           : 0;
}

kd_vec3 thing_swerve(const kd_world *world, const thing *one, float dt) {
    if (one->is_pinned)
        return (kd_vec3){0};
    return v3_add_scaled(corner(world, one, 0)->moved, -dt, corner(world, one, 0)->velocity);
}

float thing_swerve_of_turn(const kd_world *world, const thing *one, float dt) {
    if (one->kind != KD_KIND_BODY || one->is_pinned)
        return 0;
    const kd_body *body = kd_body_at(world, one->index);
    return fabsf(body->turned - dt * body->spin) * body->reach;
}

bool thing_next_part(const kd_world *world, const thing *one, kd_box box, part_walk *walk) {
    if (one->kind == KD_KIND_COLLIDER) {
        const kd_geometry *geometry = kd_collider_geometry(world, one->index);
        uint32_t part = kd_tree_next(kd_geometry_tree(geometry), box, &walk->cursor);
        if (part != KD_NONE)
            walk->part = kd_geometry_part(geometry, part);
        return part != KD_NONE;
    }
    if (one->kind == KD_KIND_BODY) {
        if (walk->cursor == kd_body_at(world, one->index)->hull_count)
            return false;
        walk->part = kd_hull_part(world, one->index, walk->cursor++, walk->points);
        return true;
    }
    kd_vec3 span =
        kd_place_sub(corner(world, one, one->corner_count - 1)->position, corner(world, one, 0)->position);
    kd_shape shape = kd_shape_capsule((kd_vec3){0}, span, one->radius);
    walk->part = kd_shape_part(&shape, kd_is_planar(world), walk->points);
    return walk->cursor++ == 0;
}

float thing_depth(const kd_world *world, const thing *one, kd_vec3 point) {
    float deepest = 0;
    for (part_walk walk = {0}; thing_next_part(world, one, (kd_box){point, point}, &walk);)
        deepest = kd_maxf(deepest, -kd_point_gap(&walk.part, point).distance);
    return deepest;
}

bool things_overlap(const kd_world *world, const thing *wire, const thing *solid) {
    kd_frame from = thing_frame(world, wire, 1), into = thing_frame(world, solid, 1);
    if (thing_depth(world, solid, kd_into_frame(into, thing_middle(world, wire, 1))) > 0)
        return true; // their edges may coincide
    for (part_walk own = {0}; thing_next_part(world, wire, KD_EVERYWHERE, &own);)
        for (uint32_t edge = 0; edge < kd_part_edge_count(&own.part); edge++) {
            kd_vec3 ends[2];
            kd_part_edge(&own.part, edge, ends);
            for (int i = 0; i < 2; i++)
                ends[i] = kd_into_frame(into, kd_out_of_frame(from, ends[i]));
            kd_box near = kd_box_grown(kd_box_between(ends[0], ends[1]), own.part.radius);
            for (part_walk other = {0}; thing_next_part(world, solid, near, &other);)
                if (kd_segment_gap(&other.part, ends[0], ends[1]).distance < own.part.radius - kd_skin(world))
                    return true;
        }
    return false;
}
