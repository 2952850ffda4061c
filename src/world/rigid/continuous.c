#include "world/rigid/continuous.h"

#include "world/solver/restitution.h"
#include "world/support/bits.h"

#define ROUGH_TURN 1.0f // beyond this angle, the rotation that the drift keeps may be off

// A body's box, in its lane of a kd_watch_block. Once the body has left it near a wall, the box is empty.
typedef struct watch {
    kd_vec3 centre, half;
    float offset;
} watch;

static watch watch_of(const kd_body_integrator *integrator, uint32_t state) {
    const kd_watch_block *block = &integrator->watches[state / KD_STATE_BLOCK];
    uint32_t i = state % KD_STATE_BLOCK;
    return (watch){{block->centre[0][i], block->centre[1][i], block->centre[2][i]},
                   {block->half[0][i], block->half[1][i], block->half[2][i]},
                   block->offset[i]};
}

static void set_watch(const kd_body_integrator *integrator, uint32_t state, watch box) {
    kd_watch_block *block = &integrator->watches[state / KD_STATE_BLOCK];
    uint32_t i = state % KD_STATE_BLOCK;
    for (int axis = 0; axis < 3; axis++) {
        block->centre[axis][i] = v3_along(box.centre, axis);
        block->half[axis][i] = v3_along(box.half, axis);
    }
    block->offset[i] = box.offset;
}

static uint32_t body_number(const kd_group *group, uint32_t state) {
    return group->task->bodies.indices[state] - group->found->first_body;
}

// With no wall near, all of its expected path is safe. Else only so much that no probe can reach one.
static void watch_range(uint32_t begin, uint32_t end, void *context) {
    const kd_body_integrator *integrator = context;
    const kd_group *group = integrator->group;
    for (uint32_t state = begin; state < end; state++) {
        kd_prefetch_bytes(kd_sweep_of_state(group, kd_min_u32(state + KD_PREFETCH_DISTANCE, end - 1)),
                          sizeof(kd_sweep));
        const kd_sweep *body = kd_sweep_of_state(group, state);
        float overlap = group->found->runs[body_number(group, state)].wall_overlap;
        float share = body->is_planar ? 1 - KD_PROBE_SHARE : KD_UNSWEPT_SHARE_IN_SPACE;
        float clear = (body->is_planar ? 0.7f : 0.57f) * (share * body->extent->inner_radius -
                                                          kd_maxf(overlap, 0)); // a box within that distance
        kd_vec3 way = v3_scale(overlap < 0 ? 0.5f : 0, body->travel);
        set_watch(
            integrator, state,
            (watch){way, v3_add(v3_abs(way), (kd_vec3){clear, clear, clear}), body->extent->inner_offset});
    }
}

bool kd_load_continuous(kd_continuous *continuous, kd_group *group, kd_body_integrator *integrator) {
    const kd_body_states *states = &group->bodies;
    *continuous = (kd_continuous){group, integrator};
    if (!kd_has_pinned_shapes(group->world))
        return true;
    integrator->watches = KD_TAKE_DIRTY(group->memory, kd_watch_block, states->first_still / KD_STATE_BLOCK);
    integrator->unsafe = KD_TAKE_DIRTY(group->memory, uint8_t, states->first_still / KD_STATE_BLOCK);
    continuous->checked = KD_TAKE_DIRTY(group->memory, kd_body_pose, states->free_count);
    continuous->hits = KD_TAKE_DIRTY(group->memory, kd_contact_report, states->free_count);
    if (!KD_ROOM(group->memory, continuous->unsafe, states->free_count) || group->memory->failed)
        return false;
    kd_parallel_for(group->workers, states->free_count, KD_BODIES_WORTH_A_THREAD, watch_range, integrator);
    for (uint32_t state = states->free_count; state < states->first_still; state++)
        set_watch(integrator, state, (watch){0});
    return true;
}

static bool is_wall_to(const kd_world *world, kd_thing thing, const kd_sweep *body) {
    const kd_node *wall = kd_node_of(world, thing);
    return !(wall->flags & KD_SENSOR) && kd_filters_meet(wall->filter, body->filter);
}

typedef struct wall_hit {
    kd_impact impact; // in the world
    float depth;      // how much further the probe went along the normal
    kd_thing wall;
    uint32_t parts[2]; // of the wall and of the body
    float restitution;
} wall_hit;

// The sphere in a part of a body.
typedef struct probe {
    kd_place way[2];
    float radius;
    uint32_t part;
    kd_surface_record surface;
    const kd_mobility *mobility;
} probe;

// Keeps the earlier of `first` and the hit of a probe on a collider.
static void sweep_wall(const kd_continuous *all, kd_thing wall, const probe *own, wall_hit *first) {
    const kd_place *way = own->way;
    float radius = own->radius;
    const kd_group *group = all->group;
    const kd_body *collider = kd_body_of(group->world, wall);
    const kd_geometry *geometry = kd_geometry_of(group->world, collider);
    kd_frame before = kd_body_frame(collider), after = before;
    if (collider->node.flags & KD_STIRRED) {
        kd_twist twist = kd_pinned_twist(group->world, collider, group->dt);
        before = kd_frame_after(before, &twist, group->h * (float)all->from);
        after = kd_frame_after(after, &twist, group->h * (float)all->to);
    }
    kd_aabb around =
        kd_aabb_grown(kd_aabb_between(kd_into_frame(before, way[0]), kd_into_frame(after, way[1])), radius);
    KD_FOR_EACH_PART (item, geometry, around) {
        kd_part part = kd_geometry_part(geometry, item);
        kd_frame frame = kd_part_frame(geometry, item, after);
        kd_vec3 from = kd_into_frame(kd_part_frame(geometry, item, before), way[0]),
                to = kd_into_frame(frame, way[1]), travel = v3_sub(to, from);
        kd_impact impact;
        if (!kd_sphere_impact(&part, from, travel, radius, &impact) || impact.time > first->impact.time ||
            (impact.time == first->impact.time && wall >= first->wall))
            continue;
        float depth = (impact.time - 1) * v3_dot(travel, impact.normal);
        if (depth <= KD_ROUNDING * v3_largest(to) ||
            kd_point_distance(&part, from).distance < 0) // what was put down inside is left to the contacts
            continue;
        kd_surface_record surface = kd_surface_of_part(group->world, collider, item);
        if (kd_is_one_way(&surface) || kd_is_one_way(&own->surface) ||
            !kd_filters_meet(surface.filter, own->surface.filter))
            continue;
        impact.normal = quat_rotate(after.rotation, impact.normal);
        if (kd_mobility_along(own->mobility, impact.normal) == 0)
            continue;
        impact.point = kd_place_round(kd_out_of_frame(frame, impact.point));
        *first = (wall_hit){impact,
                            depth,
                            wall,
                            {item, own->part},
                            kd_mix_materials(surface.material, own->surface.material).restitution};
    }
}

static bool find_hit(const kd_continuous *all, uint32_t state, const kd_sweep *body, wall_hit *first) {
    const kd_world *world = all->group->world;
    const kd_body_pose before = all->checked[state], now = kd_pose_of_state(all->group, state);
    const kd_mobility mobility = kd_body_mobility(all->group, state);
    const kd_body *record =
        kd_body_of(world, all->group->found->nodes[all->group->task->bodies.indices[state]]);
    *first = (wall_hit){.impact.time = INFINITY};
    for (uint32_t i = 0; i < body->geometry->part_count; i++) {
        kd_part part = kd_geometry_part(body->geometry, i);
        kd_inner_sphere inner = kd_part_inner_sphere(&part);
        kd_vec3 arm = kd_out_of_sweep(body, inner.centre);
        float radius = KD_PROBE_SHARE * inner.radius;
        const probe own = {{kd_place_add(body->centre, v3_add(before.shift, quat_rotate(before.turn, arm))),
                            kd_place_add(body->centre, v3_add(now.shift, quat_rotate(now.turn, arm)))},
                           radius,
                           i,
                           kd_surface_of_part(world, record, i),
                           &mobility};
        kd_aabb around =
            kd_aabb_grown(kd_aabb_between(kd_place_round(own.way[0]), kd_place_round(own.way[1])), radius);
        KD_FOR_EACH_OVERLAP (wall, &world->broad_phase, KD_PINNED_LAYERS, around)
            if (is_wall_to(world, wall, body))
                sweep_wall(all, wall, &own, first);
    }
    return first->wall != 0;
}

// The body is put back on the surface, along its free axes, and bounces as a particle would.
static kd_contact_report put_back(const kd_continuous *all, uint32_t state, const kd_sweep *body,
                                  const wall_hit *hit) {
    const kd_group *group = all->group;
    const kd_body *wall = kd_body_of(group->world, hit->wall);
    kd_twist own_twist = kd_body_twist(group, state);
    kd_twist twist = kd_pinned_twist(group->world, wall, group->dt);
    kd_vec3 arm = kd_place_sub(kd_place_add(body->centre, kd_body_shift(group, state)), wall->node.position);
    arm = v3_add_scaled(arm, -group->h * (float)all->to, twist.velocity);
    kd_vec3 normal = hit->impact.normal, carry = v3_add(twist.velocity, v3_cross(twist.spin, arm));
    float speed = kd_maxf(v3_dot(normal, v3_sub(carry, own_twist.velocity)), 0);
    float restitution = hit->restitution;
    if (!kd_bounces_at(group, restitution, speed, fabsf(v3_dot(kd_kick_of(all->integrator, state), normal))))
        restitution = 0;
    kd_mobility mobility = kd_body_mobility(group, state);
    float along = kd_mobility_along(&mobility, normal), change = (1 + restitution) * speed;
    kd_vec3 way = v3_scale(1 / along, v3_multiply(mobility.linear, normal));
    kd_shift_body(group, state, v3_scale(hit->depth, way));
    kd_set_body_twist(group, state,
                      (kd_twist){v3_add_scaled(own_twist.velocity, change, way), own_twist.spin});
    kd_thing own = group->found->nodes[group->task->bodies.indices[state]];
    return (kd_contact_report){{hit->wall,
                                own,
                                {hit->parts[0], hit->parts[1]},
                                KD_PAIR_TOUCHING,
                                .impulse = v3_scale(change / along, hit->impact.normal)},
                               true,
                               speed,
                               hit->impact.point,
                               hit->impact.normal};
}

// In a narrow wedge the hits would go back and forth for long, so there it stays where it was.
static void sweep_body(const kd_continuous *all, uint32_t state, const kd_sweep *body,
                       kd_contact_report *hardest) {
    wall_hit hit;
    for (int round = 0; find_hit(all, state, body, &hit); round++) {
        if (round == KD_CONTINUOUS_ROUNDS) {
            kd_set_body_pose(all->group, state, all->checked[state]);
            break;
        }
        kd_contact_report report = put_back(all, state, body, &hit);
        if (!hardest->is_firm || report.speed > hardest->speed)
            *hardest = report;
    }
    kd_mark_state(all->integrator, state);
    all->checked[state] = kd_pose_of_state(all->group, state);
}

// A pose within the box, near to the one in which a body began the substep that took it out.
static kd_body_pose last_safe_pose(const kd_continuous *all, uint32_t state, watch box) {
    float since = all->group->h * (float)(all->to - all->from);
    kd_body_pose pose = kd_pose_of_state(all->group, state);
    kd_vec3 off =
        v3_sub(v3_add_scaled(pose.shift, -since, kd_body_twist(all->group, state).velocity), box.centre);
    pose.shift = v3_add(box.centre, v3_min(v3_max(off, v3_scale(-1, box.half)), box.half));
    return box.offset > 0 ? (kd_body_pose){pose.shift, .turn = QUAT_IDENTITY} : pose;
}

static bool is_clear_of_walls(const kd_group *group, const kd_sweep *body, kd_aabb box) {
    KD_FOR_EACH_OVERLAP (wall, &group->world->broad_phase, KD_PINNED_LAYERS, box) {
        const kd_body *collider = kd_body_of(group->world, wall);
        if (!is_wall_to(group->world, wall, body))
            continue;
        kd_part_search near = kd_search_parts(kd_geometry_of(group->world, collider),
                                              kd_aabb_into_frame(kd_body_frame(collider), box));
        if (collider->node.flags & KD_STIRRED || kd_next_part(&near) != KD_NONE)
            return false;
    }
    return true;
}

// Most bodies that leave their paths are far from any wall. They get a box around their new one.
static bool watch_anew(const kd_continuous *all, uint32_t state, const kd_sweep *body) {
    const kd_group *group = all->group;
    kd_vec3 shift = kd_body_shift(group, state);
    kd_vec3 rest =
        v3_scale(group->h * (float)(group->substeps - all->to), kd_body_twist(group, state).velocity);
    kd_aabb way = kd_aabb_swept(kd_aabb_between(all->checked[state].shift, shift), rest);
    way = kd_aabb_grown(way, 0.5f * v3_largest(rest) + body->extent->inner_radius);
    if (!is_clear_of_walls(group, body, kd_aabb_about(body->centre, kd_aabb_grown(way, body->reach))))
        return false;
    set_watch(all->integrator, state,
              (watch){kd_aabb_centre(way), v3_scale(0.5f, v3_sub(way.high, way.low))});
    return true;
}

static void check_range(uint32_t begin, uint32_t end, void *context) {
    const kd_continuous *all = context;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t state = all->unsafe.items[i];
        const kd_sweep *body = &all->group->found->sweeps[body_number(all->group, state)];
        watch box = watch_of(all->integrator, state);
        all->hits[i].is_firm = false;
        if (all->from == 0)
            all->checked[state] = (kd_body_pose){.turn = QUAT_IDENTITY};
        else if (box.half.x >= 0)
            all->checked[state] = last_safe_pose(all, state, box);
        if (box.half.x >= 0 && watch_anew(all, state, body))
            continue;
        const kd_body_states *states = &all->group->bodies;
        if (body->is_planar && fabsf(states->velocity[state].angle) > ROUGH_TURN)
            states->pose[state].turn = kd_rotation_by(states->velocity[state].angle);
        set_watch(all->integrator, state, (watch){.half = {-1, -1, -1}});
        sweep_body(all, state, body, &all->hits[i]);
    }
}

void kd_stop_at_walls(kd_continuous *continuous, kd_group *group, kd_body_integrator *integrator) {
    if (!integrator->watches)
        return;
    continuous->from = continuous->to;
    continuous->to = group->substep + 1;
    kd_indices *unsafe = &continuous->unsafe;
    unsafe->count = 0;
    for (uint32_t block = 0; block < group->bodies.first_still / KD_STATE_BLOCK; block++)
        for (unsigned lanes = integrator->unsafe[block]; lanes; lanes &= lanes - 1)
            unsafe->items[unsafe->count++] = block * KD_STATE_BLOCK + kd_lowest_bit(lanes);
    kd_parallel_for(group->workers, unsafe->count, KD_SWEEPS_WORTH_A_THREAD, check_range, continuous);
    for (uint32_t i = 0; i < unsafe->count; i++)
        if (continuous->hits[i].is_firm)
            KD_PUSH(group->memory, group->reports, continuous->hits[i]);
}
