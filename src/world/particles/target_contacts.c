// How a solid lies to a part of a target, in the frame of that.
#include "world/collision/pairs.h"
#include "world/particles/targets.h"

// A solid's way through a substep.
typedef struct passage {
    kd_approach approach;
    kd_vec3 from[3];
    kd_part part;
    float radius;
    uint32_t count;
    const kd_world *world;
} passage;

static inline kd_vec3 into_frame(const kd_target *target, int when, const kd_target_contact *contact,
                                 uint32_t end, kd_vec3 shift) {
    kd_vec3 at = v3_add(contact->arms[end], v3_sub(shift, target->shift[when]));
    return target->upright ? at
                           : v3_sub(quat_rotate(quat_inverse(target->rotation[when]), at), contact->origin);
}

static inline kd_vec3 out_of_frame(const kd_target *target, int when, kd_vec3 vector) {
    return target->upright ? vector : quat_rotate(target->rotation[when], vector);
}

// As the substep begins, or as it now ends.
static inline void find_ends(const kd_targets *targets, const kd_target_contact *contact, int when,
                             kd_vec3 ends[3]) {
    const kd_target *target = &targets->list.items[contact->target];
    const kd_vec4 *shifts = when ? targets->group->shift : targets->group->before;
    const uint32_t *states = contact->contact.states;
    ends[0] = into_frame(target, when, contact, 0, shifts[states[0]].xyz);
    for (uint32_t i = 1; i < 3; i++)
        ends[i] = i < contact->contact.count ? into_frame(target, when, contact, i, shifts[states[i]].xyz)
                                             : ends[0];
}

static kd_part part_of(const kd_targets *targets, const kd_target_contact *contact) {
    return kd_geometry_part(targets->list.items[contact->target].geometry, contact->part);
}

static kd_distance gap_at(const passage *way, float time) {
    kd_vec3 ends[3];
    for (int i = 0; i < 3; i++)
        ends[i] = v3_add_scaled(way->from[i], time, way->approach.travel[1][i]);
    return kd_distance_to(way->world, &way->part, way->count, ends);
}

static kd_separation separation_of(const passage *way, kd_distance gap) {
    return (kd_separation){gap.distance - way->radius,
                           gap.normal,
                           {0, way->count > 1 ? gap.along : 0},
                           {0, way->count > 2 ? gap.across : 0}};
}

static kd_separation separation(const void *way, float time) {
    return separation_of(way, gap_at(way, time));
}

static inline float clearance(const kd_target_contact *contact, const kd_vec3 ends[3]) {
    return (contact->contact.count == 1 ? v3_dot(contact->clear_normal, ends[0])
                                        : kd_least_along(contact->clear_normal, ends)) -
           contact->clear_level;
}

// The mean velocity of the target's point that the solid began at, so that what sticks does not creep.
static kd_vec3 carry_of(const kd_target *target, const kd_target_contact *contact, kd_vec3 point, float h) {
    if (target->body == KD_NONE && !kd_twist_turns(&target->twist))
        return target->twist.velocity;
    point = v3_add(point, contact->origin);
    kd_vec3 turned = v3_sub(quat_rotate(target->rotation[1], point), quat_rotate(target->rotation[0], point));
    return target->body == KD_NONE
               ? v3_add_scaled(target->twist.velocity, 1 / h, turned)
               : v3_scale(1 / h, v3_add(turned, v3_sub(target->shift[1], target->shift[0])));
}

static inline void set_carry(const kd_target *target, kd_target_contact *on, kd_vec3 point, kd_vec3 normal,
                             float h) {
    on->point = point;
    on->contact.carry = carry_of(target, on, point, h);
    if (!target->record->surfaces)
        return;
    on->contact.belt = kd_belt_velocity(out_of_frame(target, 1, on->surface_velocity), normal);
    on->contact.carry = v3_add(on->contact.carry, on->contact.belt);
}

void kd_update_carry(const kd_targets *targets, kd_target_contact *contact) {
    set_carry(&targets->list.items[contact->target], contact, contact->point, contact->contact.normal,
              targets->group->h);
}

// A body that is pushed off a pin moves at once. So the push is capped.
static bool limit_hit_on_body(const kd_group *group, float first_distance, kd_penetration *hit) {
    float most = kd_scaled(group->world, group->world->contents.settings.parting_speed) * group->h +
                 2 * kd_slop(group->world);
    hit->depth -= kd_maxf(-first_distance - most, 0);
    return hit->depth > 0;
}

static bool confirm_hit_on_pinned(const kd_target_contact *contact, const passage *way, kd_distance gap,
                                  kd_penetration *hit) {
    if (contact->chain_load > 0 && hit->overlap == 0 && hit->depth < way->approach.slop / 2)
        return false; // its chain will see to that, with the load in mind
    if (hit->overlap > 0 && hit->depth < gap.distance && !kd_is_sensed(contact) &&
        kd_is_at_seam(&way->part, &gap))
        return false;
    if (way->part.seams && hit->time < 1) { // let the neighbour's face go before the edge that they share
        gap = gap_at(way, hit->time);
        if (kd_is_at_seam(&way->part, &gap))
            hit->time = kd_minf(1.5f * hit->time, (1 + hit->time) / 2);
    }
    return true;
}

// A pin cannot be moved out.
static bool was_put_down(const kd_group *group, const kd_contact *contact, float overlap) {
    if (overlap <= kd_slop(group->world) ||
        group->shift[contact->states[0]].w + group->shift[contact->states[contact->count - 1]].w == 0)
        return false;
    const kd_pair *touch = kd_find_touch(group->world, contact->report.pair.a, contact->report.pair.parts[0],
                                         contact->report.pair.b);
    return touch ? touch->allowance > 0 : overlap > KD_PUT_DOWN_DEPTH_IN_SKINS * kd_skin(group->world);
}

bool kd_hit_target(const kd_targets *targets, kd_target_contact *contact, kd_penetration *hit) {
    const kd_group *group = targets->group;
    const kd_target *target = &targets->list.items[contact->target];
    kd_vec3 from[3], to[3];
    find_ends(targets, contact, 0, from);
    find_ends(targets, contact, 1, to);
    if (clearance(contact, from) >= 0 && clearance(contact, to) >= 0)
        return false;
    bool is_free = target->body != KD_NONE;
    passage way = {{.travel[1] = {v3_sub(to[0], from[0]), v3_sub(to[1], from[1]), v3_sub(to[2], from[2])},
                    kd_slop(group->world)},
                   {from[0], from[1], from[2]},
                   part_of(targets, contact),
                   contact->radius,
                   contact->contact.count,
                   group->world};
    kd_distance gap = gap_at(&way, 0);
    kd_keep_clear_plane(contact, gap);
    if (is_free && group->substep == 0)
        contact->was_put_down = was_put_down(group, &contact->contact, way.radius - gap.distance);
    way.approach.forgives = !is_free || contact->was_put_down; // else a body has sunk in under its load
    *hit = kd_find_penetration(&way.approach, separation_of(&way, gap), separation, &way);
    if (!(hit->depth > 0 || hit->overlap > 0) ||
        !(is_free ? way.approach.forgives || limit_hit_on_body(group, gap.distance - way.radius, hit)
                  : confirm_hit_on_pinned(contact, &way, gap, hit)))
        return false;
    kd_vec3 first = kd_point_between(from, &hit->at, 1);
    hit->at.normal = out_of_frame(target, 1, hit->at.normal);
    set_carry(target, contact, first, hit->at.normal, group->h);
    if (is_free)
        contact->contact.arm =
            out_of_frame(target, 1, v3_lerp(first, kd_point_between(to, &hit->at, 1), hit->time));
    return true;
}

int kd_first_hit(kd_targets *targets, uint32_t state, const kd_target_contact *except,
                 kd_target_contact **first, kd_penetration *hit) {
    int count = 0;
    KD_FOR_EACH_PINNED_CONTACT (at, targets, state) {
        kd_target_contact *on = &targets->contacts.items[at];
        kd_penetration found;
        if (on == except || kd_is_sensed(on) || !kd_hit_target(targets, on, &found))
            continue;
        if (kd_is_pressed(&on->contact) && found.depth < 0.1f * kd_slop(targets->group->world))
            continue;
        if (count++ == 0 || found.time < hit->time || (found.time == hit->time && found.depth > hit->depth)) {
            *first = on;
            *hit = found;
        }
    }
    return count;
}

bool kd_is_behind_wall(kd_targets *targets, const kd_contact *contact, float time) {
    for (uint32_t i = 0; i < contact->count; i++) {
        kd_target_contact *on;
        kd_penetration hit;
        if (contact->states[i] < targets->first_link &&
            kd_first_hit(targets, contact->states[i], NULL, &on, &hit) > 0 && hit.time > 0 && hit.time < time)
            return true;
    }
    return false;
}

static kd_separation in_world(const kd_targets *targets, const kd_target_contact *contact, int when,
                              kd_distance gap) {
    return (kd_separation){gap.distance - contact->radius,
                           out_of_frame(&targets->list.items[contact->target], when, gap.normal),
                           {0, contact->contact.count > 1 ? gap.along : 0}};
}

bool kd_target_is_near(const kd_targets *targets, kd_target_contact *contact, float range,
                       kd_separation *at) {
    const kd_target *target = &targets->list.items[contact->target];
    float h = targets->group->h;
    kd_vec3 ends[3];
    find_ends(targets, contact, 0, ends);
    if (target->moves)
        range += h * kd_maxf(v3_length(carry_of(target, contact, ends[0], h)),
                             v3_length(carry_of(target, contact, ends[1], h)));
    if (kd_is_sensed(contact) || clearance(contact, ends) > range)
        return false;
    kd_part part = part_of(targets, contact);
    kd_distance gap = kd_distance_to(targets->group->world, &part, contact->contact.count, ends);
    *at = in_world(targets, contact, 0, gap);
    kd_vec3 point = v3_lerp(ends[0], ends[1], at->along[1]);
    kd_keep_clear_plane(contact, gap);
    contact->contact.arm = out_of_frame(target, 0, point);
    set_carry(target, contact, point, at->normal, h);
    return at->distance <= range && !kd_is_at_seam(&part, &gap);
}

kd_separation kd_target_separation(const kd_targets *targets, const kd_target_contact *contact,
                                   const kd_vec3 further[2], float along) {
    kd_vec3 ends[2] = {0};
    for (uint32_t i = 0; i < contact->contact.count; i++)
        ends[i] = into_frame(&targets->list.items[contact->target], 1, contact, i,
                             v3_add(targets->group->shift[contact->contact.states[i]].xyz, further[i]));
    kd_part part = part_of(targets, contact);
    return in_world(targets, contact, 1,
                    kd_is_at_end(along) ? kd_point_distance(&part, v3_lerp(ends[0], ends[1], along))
                                        : kd_segment_distance(&part, ends[0], ends[1]));
}

bool kd_is_beside_target(const kd_targets *targets, const kd_target_contact *contact) {
    float range = kd_touch_range(targets->group->world);
    kd_vec3 ends[3];
    find_ends(targets, contact, 1, ends);
    if (clearance(contact, ends) > range)
        return false;
    kd_part part = part_of(targets, contact);
    return kd_distance_to(targets->group->world, &part, contact->contact.count, ends).distance -
               contact->radius <=
           range;
}
