#include "world/particles/targets.h"

#include "world/solver/body_access.h"
#include "world/support/sort.h"

static uint32_t *slot_for(const kd_targets *targets, kd_thing thing) {
    uint32_t mask = targets->slot_count - 1, at = thing * 0x9E3779B1u >> 7 & mask;
    while (targets->slots[at] && targets->list.items[targets->slots[at] - 1].thing != thing)
        at = (at + 1) & mask;
    return &targets->slots[at];
}

static bool make_room_for_target(kd_targets *targets) {
    if (!KD_ROOM(targets->group->memory, targets->list, 1))
        return false;
    if (2 * targets->list.count < targets->slot_count)
        return true;
    uint32_t count = targets->slot_count ? 4 * targets->slot_count : 16;
    uint32_t *slots = KD_TAKE(targets->group->memory, uint32_t, count);
    if (!slots)
        return false;
    targets->slots = slots;
    targets->slot_count = count;
    for (uint32_t i = 0; i < targets->list.count; i++)
        *slot_for(targets, targets->list.items[i].thing) = i + 1;
    return true;
}

static void time_target(const kd_group *group, kd_target *target, int from, int to) {
    const float times[2] = {(float)from * group->h, (float)to * group->h};
    for (int when = 0; when < 2; when++) {
        target->shift[when] = v3_scale(times[when], target->twist.velocity);
        target->rotation[when] =
            kd_frame_after(kd_body_frame(target->record), &target->twist, times[when]).rotation;
    }
}

static kd_target make_target(const kd_targets *targets, kd_thing thing) {
    const kd_group *group = targets->group;
    const kd_body *record = kd_body_of(group->world, thing);
    kd_quat q = record->rotation;
    kd_target made = {thing, KD_NONE, record, kd_geometry_of(group->world, record), .rotation = {q, q}};
    if (!(record->node.flags & KD_PINNED)) {
        made.body = kd_state_of(group, thing);
        made.twist = (kd_twist){record->node.velocity, record->spin};
        const kd_detour *detour = kd_detour_of(group->found, kd_cache_of(group->world, thing)->step_index);
        made.detour = detour ? v3_length(detour->travel) + detour->margin : 0;
        made.moves = true;
        return made;
    }
    if (kd_is_active(&record->node))
        made.twist = kd_pinned_twist(group->world, record, group->dt);
    made.moves = kd_twist_moves(&made.twist);
    made.upright = !kd_twist_turns(&made.twist) && q.x == 0 && q.y == 0 && q.z == 0;
    if (made.moves)
        time_target(group, &made, targets->from, targets->to);
    return made;
}

uint32_t kd_target_of(kd_targets *targets, kd_thing thing) {
    if (!make_room_for_target(targets))
        return KD_NONE;
    uint32_t *slot = slot_for(targets, thing);
    if (!*slot) {
        targets->list.items[targets->list.count] = make_target(targets, thing);
        *slot = ++targets->list.count;
    }
    return *slot - 1;
}

void kd_time_targets(kd_targets *targets, int from, int to) {
    if (from == targets->from && to == targets->to)
        return;
    targets->from = from;
    targets->to = to;
    for (uint32_t i = targets->body_count; i < targets->list.count; i++)
        if (targets->list.items[i].moves)
            time_target(targets->group, &targets->list.items[i], from, to);
}

// A solid's path is taken to be straight in the body's frame. After a large turn that chord would cut through
// the body, so then it is measured as if the body had begun the substep already turned.
void kd_follow_body(const kd_group *group, kd_target *target) {
    target->shift[1] = kd_body_shift(group, target->body);
    target->rotation[1] = quat_multiply(kd_body_turn(group, target->body), target->record->rotation);
    kd_quat turn = quat_multiply(target->rotation[1], quat_inverse(target->rotation[0]));
    if (turn.x * turn.x + turn.y * turn.y + turn.z * turn.z > KD_MOST_SWEPT_TURN * KD_MOST_SWEPT_TURN / 4)
        target->rotation[0] = target->rotation[1];
}

// Along a plane that does not turn, all places are alike; leaving that part out keeps the floats small.
static kd_vec3 arm_to(const kd_target *target, kd_place place) {
    kd_place origin = target->record->node.position;
    if (target->geometry->type != KD_SHAPE_PLANE || kd_twist_turns(&target->twist))
        return kd_place_sub(place, origin);
    kd_vec3 n = kd_geometry_part(target->geometry, 0).normals[0];
    n = target->upright ? n : quat_rotate(target->record->rotation, n);
    double height = n.x * (place.x - origin.x) + n.y * (place.y - origin.y) + n.z * (place.z - origin.z);
    return v3_scale((float)height, n);
}

static bool is_listed(const kd_targets *targets, uint32_t at, uint32_t target, uint32_t part) {
    for (; at != KD_NONE; at = targets->contacts.items[at].next)
        if (targets->contacts.items[at].target == target && targets->contacts.items[at].part == part)
            return true;
    return false;
}

// A link or a triangle is a little thinner than its ends, so that where it lies flat they bear it.
static kd_target_contact make_contact(const kd_world *world, const kd_group_solid *solid,
                                      const kd_target *target, const kd_surface_record *surface,
                                      const kd_vec3 arms[3]) {
    kd_target_contact made = {.next = solid->first_contact,
                              .radius =
                                  solid->source->radius - (solid->source->count > 1 ? kd_slop(world) : 0),
                              .surface_velocity = surface->velocity,
                              .arms = {arms[0], arms[1], arms[2]},
                              .contact = kd_make_contact(world, NULL, solid)};
    made.contact.material = kd_mix_materials(made.contact.material, surface->material);
    made.contact.body = target->body;
    made.contact.is_hard = target->body == KD_NONE
                               ? solid->source->count == 3
                               : target->record->node.mass >
                                     KD_EASY_SOLID_MASS_RATIO * kd_solid_source(world, solid->source)->mass;
    made.contact.report.pair.a = target->thing;
    made.contact.report.pair.flags |= target->record->node.flags & KD_SENSOR ? KD_PAIR_SENSED : 0;
    return made;
}

// A solid and what it may do in the step, in the frame that a target had as that began.
typedef struct neighbourhood {
    kd_vec3 arms[3], ends[3];
    kd_aabb shifts;
    float range;
} neighbourhood;

// A free body may be knocked anywhere, so it is given room for as much again as both are expected to move.
static neighbourhood neighbourhood_of(const kd_targets *targets, const kd_group_solid *solid,
                                      const kd_target *target) {
    const kd_group *group = targets->group;
    kd_frame turn = {.rotation = target->record->rotation};
    neighbourhood near = {.shifts = kd_aabb_union(kd_aabb_union(targets->reach[solid->states[0]],
                                                                targets->reach[solid->states[1]]),
                                                  targets->reach[solid->states[2]]),
                          .range = solid->source->radius + kd_touch_range(group->world)};
    for (int i = 0; i < 3; i++) {
        bool again = i >= solid->source->count;
        near.arms[i] = again ? near.arms[0] : arm_to(target, group->origin[solid->states[i]]);
        near.ends[i] = again             ? near.ends[0]
                       : target->upright ? near.arms[i]
                                         : quat_rotate(quat_inverse(turn.rotation), near.arms[i]);
    }
    if (target->moves) {
        float roaming = v3_length(v3_max(v3_abs(near.shifts.low), v3_abs(near.shifts.high)));
        float arm =
            kd_maxf(kd_maxf(v3_length(near.arms[0]), v3_length(near.arms[1])), v3_length(near.arms[2])) +
            roaming + near.range;
        float travel = kd_twist_travel(&target->twist, arm, group->dt);
        near.range += target->body == KD_NONE ? travel
                                              : 2 * travel + target->detour + roaming +
                                                    kd_extent_of(group->world, target->record)->thickness;
    }
    near.shifts = target->upright ? near.shifts : kd_aabb_into_frame(turn, near.shifts);
    return near;
}

// Measures a solid from the middle of a tile, which keeps the floats small in a large map. Returns the part's
// origin, for the contact.
static kd_vec3 measure_from_tile(const kd_group *group, const kd_group_solid *solid, const kd_target *target,
                                 uint32_t tile, neighbourhood *near) {
    kd_place middle = kd_part_frame(target->geometry, tile, kd_body_frame(target->record)).origin;
    for (int i = 0; i < 3; i++) {
        kd_vec3 arm = kd_place_sub(group->origin[solid->states[i < solid->source->count ? i : 0]], middle);
        near->arms[i] = target->upright ? arm : near->arms[i];
        near->ends[i] = target->upright ? arm : quat_rotate(quat_inverse(target->record->rotation), arm);
    }
    return target->upright ? (kd_vec3){0} : kd_place_round(kd_part_origin(target->geometry, tile));
}

// A one-way surface stops what begins the step on its side of it.
static bool meets_surface(const kd_world *world, const kd_solid *solid, kd_thing target, uint32_t part,
                          const kd_surface_record *surface, kd_distance gap) {
    const kd_pair *touch = kd_find_touch(world, target, part, solid->thing);
    bool is_deep = gap.distance - solid->radius < -KD_ONE_WAY_DEPTH_IN_SKINS * kd_skin(world) &&
                   !(touch && touch->parts[0] == part);
    return kd_filters_meet(surface->filter, kd_solid_source(world, solid)->filter) &&
           kd_stops_at(surface, gap.normal) && !(is_deep && kd_is_one_way(surface));
}

// The solid's contacts from `known` on may be among them already.
static void gather_parts(kd_targets *targets, kd_group_solid *solid, kd_thing thing, uint32_t known) {
    uint32_t index = kd_target_of(targets, thing);
    if (index == KD_NONE)
        return;
    const kd_target *target = &targets->list.items[index];
    neighbourhood near = neighbourhood_of(targets, solid, target);
    kd_aabb around =
        kd_aabb_union(kd_aabb_between(near.ends[0], near.ends[1]), (kd_aabb){near.ends[2], near.ends[2]});
    around = kd_aabb_grown(
        (kd_aabb){v3_add(around.low, near.shifts.low), v3_add(around.high, near.shifts.high)}, near.range);
    KD_FOR_EACH_PART (item, target->geometry, around) {
        kd_part part = kd_geometry_part(target->geometry, item);
        kd_vec3 origin = kd_is_tile_map(target->geometry)
                             ? measure_from_tile(targets->group, solid, target, item, &near)
                             : (kd_vec3){0};
        kd_distance gap = kd_distance_to(targets->group->world, &part, solid->source->count, near.ends);
        float closing =
            v3_dot(v3_abs(gap.normal), v3_scale(0.5f, v3_sub(near.shifts.high, near.shifts.low))) -
            v3_dot(gap.normal, kd_aabb_centre(near.shifts));
        if (gap.distance - closing > near.range || is_listed(targets, known, index, item))
            continue;
        kd_surface_record surface = kd_surface_of_part(targets->group->world, target->record, item);
        if ((target->record->surfaces &&
             !meets_surface(targets->group->world, solid->source, target->thing, item, &surface, gap)) ||
            !KD_ROOM(targets->group->memory, targets->contacts, 1))
            continue;
        kd_target_contact *contact = &targets->contacts.items[targets->contacts.count];
        *contact = make_contact(targets->group->world, solid, target, &surface, near.arms);
        contact->target = index;
        contact->origin = origin;
        contact->part = contact->contact.report.pair.parts[0] = item;
        kd_keep_clear_plane(contact, gap);
        targets->any_bounce |= contact->contact.material.restitution > 0;
        solid->first_contact = targets->contacts.count++;
    }
}

void kd_gather_body_contacts(kd_targets *targets, uint32_t solid, kd_thing body) {
    gather_parts(targets, &targets->solids.items[solid], body, KD_NONE);
}

void kd_gather_pinned_contacts(kd_targets *targets, uint32_t index) {
    const kd_world *world = targets->group->world;
    kd_group_solid *solid = &targets->solids.items[index];
    if (!solid->source->meets_pinned)
        return;
    const kd_aabb reaches[3] = {targets->reach[solid->states[0]], targets->reach[solid->states[1]],
                                targets->reach[solid->states[2]]};
    kd_aabb bounds = kd_solid_bounds(world, solid->source, reaches);
    targets->found.count = 0;
    KD_FOR_EACH_OVERLAP (thing, &world->broad_phase, KD_PINNED_LAYERS,
                         kd_aabb_grown(bounds, kd_touch_range(world)))
        if (kd_solid_may_meet(world, solid->source, thing))
            KD_PUSH(targets->group->memory, targets->found, thing);
    if (targets->found.count > 1)
        kd_sort_indices(targets->group->memory, targets->found.items, targets->found.count);
    for (uint32_t i = 0, known = solid->first_contact; i < targets->found.count; i++)
        gather_parts(targets, solid, targets->found.items[i], known);
}
