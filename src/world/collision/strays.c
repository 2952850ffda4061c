// A stray's path is taken to have two straight legs: one at its first velocity, and one at its last. Contacts
// were found along the first, so the second is what is tested.
#include "world/collision/strays.h"

#include "world/collision/narrow_phase.h"

// The share of the step that its last leg took.
static float last_leg_share(const kd_collision *found, const kd_node_motion *motions, uint32_t node) {
    kd_vec3 first = v3_scale(found->dt, kd_node_of(found->world, found->nodes[node])->velocity);
    kd_vec3 change = v3_sub(v3_scale(found->dt, motions[node].velocity), first),
            off = v3_sub(motions[node].shift, first);
    return v3_dot(change, change) > v3_dot(off, off)
               ? kd_clampf(v3_dot(off, change) / v3_dot(change, change), 0, 1)
               : 1;
}

// How far it went in this last share of the step.
static kd_vec3 last_travel(const kd_collision *found, const kd_node_motion *motion, float share) {
    return share == 1 ? motion->shift : v3_scale(share * found->dt, motion->velocity);
}

// Two legs are at most a quarter of their difference from their chord.
kd_detour kd_detour_taken(const kd_collision *found, const kd_node_motion *motions, uint32_t node) {
    kd_vec3 first = v3_scale(found->dt, kd_node_of(found->world, found->nodes[node])->velocity);
    float bend = kd_maxf(v3_length(v3_sub(v3_scale(found->dt, motions[node].velocity), first)),
                         v3_length(v3_sub(motions[node].shift, first)));
    return (kd_detour){.travel = motions[node].shift, .margin = KD_DETOUR_MARGIN * bend};
}

typedef struct solid_probe {
    const kd_collision *found;
    kd_aabb box;
    const kd_solid *solid; // or else
    kd_thing body;
    bool hit;
} solid_probe;

static void probe_solid(const kd_solid *other, void *context) {
    solid_probe *probe = context;
    const kd_world *world = probe->found->world;
    const kd_solid *own = probe->solid;
    if (probe->hit ||
        (own && (!kd_solids_pair(own, other) || (own->family && own->family == other->family))) ||
        !kd_aabbs_overlap(probe->box, kd_expected_bounds(world, other, 0)))
        return;
    probe->hit = own ? kd_solids_may_meet(world, own, other) : kd_solid_may_meet(world, other, probe->body);
}

// They are judged where they began the step. The boxes of holders only speed that up.
static bool finds_solid(solid_probe *probe) {
    const kd_world *world = probe->found->world;
    const kd_solid *own = probe->solid;
    kd_thing own_holder = own && own->family ? kd_holder_of(world, kd_particle_thing(own->ends[0])) : 0;
    KD_FOR_EACH_OVERLAP (holder, &world->broad_phase, KD_SOLID_LAYERS, probe->box)
        if (!probe->hit && holder != own_holder)
            kd_for_each_solid_and_triangle(world, holder, probe_solid, probe);
    return probe->hit;
}

// Bodies.

// Of any body or collider, over that last share of the step. It keeps the rotation that it ends with.
static kd_sweep last_leg_of(const kd_collision *found, const kd_node_motion *motions, kd_thing thing,
                            float share) {
    bool is_awake = kd_is_awake(kd_node_of(found->world, thing));
    kd_sweep leg = kd_sweep_of(found->world, thing, is_awake ? 0 : found->dt);
    uint32_t node = kd_cache_of(found->world, thing)->step_index;
    kd_vec3 shift = is_awake ? motions[node].shift : leg.travel;
    kd_vec3 travel = is_awake ? last_travel(found, &motions[node], share) : v3_scale(share, shift);
    kd_displace_sweep(&leg, v3_sub(shift, travel),
                      is_awake        ? kd_turn_of_node(found, motions, node)
                      : leg.angle > 0 ? kd_quat_from_turn(leg.turn)
                                      : QUAT_IDENTITY);
    leg.travel = travel;
    leg.margin = kd_slop(found->world);
    return leg;
}

// The less that the two bounce, the deeper they may go unnoticed. The next step's contact then sees to it.
static bool goes_well_into(const kd_world *world, const kd_sweep *other, const kd_sweep *body,
                           kd_arena *scratch, kd_index_pairs *near) {
    float restitution = kd_mix_materials(other->material, body->material).restitution;
    float most = kd_thinner_of(other, body) *
                 (KD_MOST_MISSED_DEPTH + restitution * (KD_MOST_MISSED_ELASTIC_DEPTH - KD_MOST_MISSED_DEPTH));
    kd_relative_sweep seen = kd_relate_sweeps(other, body);
    if (v3_dot(seen.travel, seen.travel) <= most * most)
        return false;
    kd_list_near_parts(&seen, scratch, near);
    for (uint32_t i = 0; i < near->count; i++) {
        kd_manifold manifold;
        kd_collide_parts(world, &seen, near->items[i], true, &manifold);
        if (manifold.count > 0 && v3_dot(manifold.normal, v3_sub(other->travel, body->travel)) >
                                      most + kd_maxf(manifold.separation, 0))
            return true;
    }
    return false;
}

// As a chord.
static float turn_of_axis(const kd_collision *found, const kd_node_motion *motions, uint32_t node,
                          kd_vec3 axis) {
    return v3_length(v3_sub(quat_rotate(kd_turn_of_node(found, motions, node), axis), axis));
}

// A contact holds its arms as they were, which is far off after a large turn.
static bool body_strayed(const kd_collision *found, const kd_node_motion *motions, uint32_t node) {
    const kd_sweep *sweep = &found->sweeps[node - found->first_body];
    kd_vec3 off = v3_sub(motions[node].shift, sweep->travel);
    float room = sweep->margin + KD_MOST_MISSED_ELASTIC_DEPTH * sweep->thickness;
    if (v3_dot(off, off) > room * room)
        return true;
    if (sweep->is_round || sweep->is_tracked || fabsf(motions[node].turn) <= KD_MOST_UNTRACKED_TURN)
        return false;
    return v3_largest(sweep->extent->axis) == 0 ||
           turn_of_axis(found, motions, node, kd_out_of_sweep(sweep, sweep->extent->axis)) >
               KD_MOST_UNTRACKED_TURN;
}

float kd_unforeseen_whip(const kd_collision *found, const kd_node_motion *motions, uint32_t node) {
    const kd_sweep *sweep = &found->sweeps[node - found->first_body];
    if (sweep->is_planar || sweep->is_tracked || motions[node].turn * sweep->reach < sweep->thickness)
        return 0;
    const kd_body *body = kd_body_of(found->world, found->nodes[node]);
    return kd_slenderness(body) * turn_of_axis(found, motions, node, kd_length_of_body(body));
}

bool kd_body_ran_into_something(const kd_collision *found, const kd_node_motion *motions, uint32_t node,
                                kd_arena *scratch) {
    const kd_world *world = found->world;
    kd_thing own = found->nodes[node];
    if (!body_strayed(found, motions, node))
        return false;
    float share = last_leg_share(found, motions, node);
    kd_sweep leg = last_leg_of(found, motions, own, share);
    kd_aabb box = kd_sweep_bounds(&leg);
    kd_index_pairs near = {0};
    KD_FOR_EACH_OVERLAP (other, &world->broad_phase, KD_PINNED_LAYERS | KD_BODY_LAYERS, box) {
        const kd_node *record = kd_node_of(world, other);
        if (other == own || record->flags & KD_SENSOR || !kd_filters_meet(record->filter, leg.filter))
            continue;
        kd_sweep theirs = last_leg_of(found, motions, other, share);
        if (!(theirs.has_joints && leg.has_joints && kd_joint_forbids_contact(world, other, own)) &&
            goes_well_into(world, &theirs, &leg, scratch, &near))
            return true;
    }
    return !kd_aabb_holds(kd_aabb_grown(*kd_proxy_box(world, own), kd_touch_range(world)), box) &&
           finds_solid(&(solid_probe){found, box, .body = own});
}

// Solids.

bool kd_particle_strayed(const kd_collision *found, const kd_node_motion *motions, uint32_t node) {
    kd_vec3 shift = motions[node].shift;
    kd_aabb reach = found->reaches[node];
    float room =
        kd_minf(-reach.low.x, reach.high.x) + KD_MOST_MISSED_DEPTH * found->solids.items[node].radius;
    return kd_is_awake(kd_node_of(found->world, found->nodes[node])) &&
           v3_largest(v3_sub(shift, v3_add(reach.low, reach.high))) > room;
}

bool kd_solid_ran_into_something(const kd_collision *found, const kd_node_motion *motions, const bool *strays,
                                 uint32_t index) {
    const kd_world *world = found->world;
    const kd_solid *solid = &found->solids.items[index];
    kd_aabb ways[3] = {0};
    bool any = false;
    for (uint32_t i = 0; i < solid->count; i++) {
        const kd_particle *end = kd_particle_at(world, solid->ends[i]);
        uint32_t node = kd_particle_cache(world, solid->ends[i])->any.step_index;
        if (!kd_is_awake(end))
            continue;
        any |= strays[node];
        ways[i] =
            kd_aabb_between(v3_sub(motions[node].shift,
                                   last_travel(found, &motions[node], last_leg_share(found, motions, node))),
                            motions[node].shift);
    }
    if (!any)
        return false;
    kd_aabb box = kd_solid_bounds(world, solid, ways);
    KD_FOR_EACH_OVERLAP (body, &world->broad_phase, KD_BODY_LAYERS, box)
        if (kd_solid_may_meet(world, solid, body))
            return true;
    return finds_solid(&(solid_probe){found, box, solid});
}
