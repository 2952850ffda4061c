#include "world/rigid/integrator.h"

#include "base/drag.h"
#include "base/inline.h"
#include "base/memory.h"

#include <stdatomic.h>

// The last drag that was asked for, since most bodies have the same.
typedef struct drag_cache {
    float drag;
    kd_drag over_substep;
} drag_cache;

static kd_drag drag_over(drag_cache *last, float drag, float h) {
    if (drag != last->drag)
        *last = (drag_cache){drag, kd_drag_over(drag, h)};
    return last->over_substep;
}

KD_ALWAYS_INLINE void put_rates(bool planar, float *rates, uint32_t state, kd_twist twist, float rest) {
    float *next = rates + (size_t)(planar ? KD_QUAD : KD_SPATIAL_RATES) * state;
    *next++ = twist.velocity.x;
    *next++ = twist.velocity.y;
    if (!planar) {
        *next++ = twist.velocity.z;
        *next++ = twist.spin.x;
        *next++ = twist.spin.y;
    }
    *next++ = twist.spin.z;
    next[0] = next[!planar] = rest;
}

KD_ALWAYS_INLINE void start_state(const kd_body_integrator *integrator, bool planar, uint32_t state,
                                  kd_twist twist, const kd_mobility *mobility) {
    const kd_body_states *states = &integrator->group->bodies;
    put_rates(planar, integrator->warm_start, state, (kd_twist){0}, 0);
    if (!planar) {
        states->spatial[state] = (kd_spatial_state){twist, {.turn = QUAT_IDENTITY}};
        states->spatial_mobility[state] = *mobility;
        return;
    }
    states->velocity[state] = (kd_planar_velocity){v2_of(twist.velocity), twist.spin.z};
    states->pose[state] = (kd_planar_pose){.turn = {1, 0}};
    states->mobility[state] =
        (kd_planar_mobility){v2_of(mobility->linear), mobility->angular.zz, mobility->unlocked};
}

// `body` is NULL for a spare lane.
static void set_rotor(const kd_body_integrator *integrator, uint32_t state, const kd_body *body) {
    kd_rotor_block *block = &integrator->rotors[state / KD_STATE_BLOCK];
    bool tumbles = body && body->inertia.x < body->inertia.z && !(body->locked_axes & KD_LOCK_TURNS);
    kd_quat axes = tumbles ? quat_multiply(body->rotation, body->inertia_axes) : QUAT_IDENTITY;
    const float parts[] = {axes.x, axes.y, axes.z, axes.w};
    for (int i = 0; i < 4; i++)
        block->axes[i][state % KD_STATE_BLOCK] = parts[i];
    for (int i = 0; i < 3; i++)
        block->inverse[i][state % KD_STATE_BLOCK] = tumbles ? 1 / v3_along(body->inertia, i) : 1;
}

// The share of each component that a drag leaves, where it is not locked.
static inline kd_vec3 decay_along(kd_vec3 mobility, kd_drag drag) {
    float decay = (float)drag.decay;
    return (kd_vec3){mobility.x > 0 ? decay : 1, mobility.y > 0 ? decay : 1, mobility.z > 0 ? decay : 1};
}

KD_ALWAYS_INLINE void load_states(const kd_body_integrator *integrator, uint32_t begin, uint32_t end,
                                  bool planar) {
    const kd_group *group = integrator->group;
    const kd_settings *settings = &group->world->contents.settings;
    drag_cache straight = {0, kd_drag_over(0, group->h)}, turning = straight;
    for (uint32_t state = begin; state < end; state++) {
        kd_prefetch_body(
            group->world,
            group->found
                ->nodes[group->task->bodies.indices[kd_min_u32(state + KD_PREFETCH_DISTANCE, end - 1)]]);
        const kd_body *body =
            kd_body_of(group->world, group->found->nodes[group->task->bodies.indices[state]]);
        float unlocked = 1 / body->node.mass;
        kd_mobility mobility = {kd_unlocked_part(body, (kd_vec3){unlocked, unlocked, unlocked}), unlocked,
                                planar ? (kd_tensor){.zz = kd_planar_inverse_inertia(body)}
                                       : kd_inverse_inertia(body)};
        kd_drag linear = drag_over(&straight, body->node.drag, group->h),
                angular = drag_over(&turning, body->spin_drag, group->h);
        kd_vec3 pull = v3_add_scaled(
            v3_add_scaled(v3_scale(body->gravity_scale, settings->gravity), unlocked, body->node.force),
            body->node.drag, settings->wind);
        kd_vec3 turns = {mobility.angular.xx, mobility.angular.yy, mobility.angular.zz};
        start_state(integrator, planar, state, (kd_twist){body->node.velocity, body->spin}, &mobility);
        put_rates(planar, integrator->decay, state,
                  (kd_twist){decay_along(mobility.linear, linear), decay_along(turns, angular)}, 1);
        put_rates(planar, integrator->kick, state,
                  (kd_twist){v3_scale((float)linear.reach, kd_unlocked_part(body, pull)),
                             v3_scale((float)angular.reach,
                                      planar ? v3_multiply(turns, body->torque)
                                             : kd_tensor_times(&mobility.angular, body->torque))},
                  0);
        if (!planar)
            set_rotor(integrator, state, body);
        *kd_motion_of_body(group, state) = (kd_node_motion){0};
    }
}

static void load_range(uint32_t begin, uint32_t end, void *context) {
    const kd_body_integrator *integrator = context;
    if (integrator->rotors)
        load_states(integrator, begin, end, false);
    else
        load_states(integrator, begin, end, true);
}

bool kd_load_bodies(kd_body_integrator *integrator, kd_group *group, uint32_t still, uint32_t kinematic) {
    kd_body_states *states = &group->bodies;
    states->free_count = group->task->bodies.count;
    states->first_still = (uint32_t)kd_round_up(states->free_count, KD_STATE_BLOCK);
    states->count = states->first_kinematic =
        (uint32_t)kd_round_up(states->first_still + still + 1, KD_STATE_BLOCK);
    size_t room = kd_round_up((size_t)states->count + kinematic, KD_STATE_BLOCK);
    kd_arena *memory = group->memory;
    bool planar = kd_is_planar(group->world);
    if (planar) {
        states->velocity = KD_TAKE_DIRTY(memory, kd_planar_velocity, room);
        states->pose = KD_TAKE_DIRTY(memory, kd_planar_pose, room);
        states->mobility = KD_TAKE_DIRTY(memory, kd_planar_mobility, room);
    } else {
        states->spatial = KD_TAKE_DIRTY(memory, kd_spatial_state, room);
        states->spatial_mobility = KD_TAKE_DIRTY(memory, kd_mobility, room);
    }
    size_t rates = kd_rates_of_state(group), moving = rates * states->first_still;
    *integrator = (kd_body_integrator){
        group,
        KD_TAKE_DIRTY(memory, float, moving),
        KD_TAKE_DIRTY(memory, float, moving),
        KD_TAKE_DIRTY(memory, float, rates *room),
        KD_TAKE_DIRTY(memory, float, moving),
        planar ? NULL : KD_TAKE_DIRTY(memory, kd_rotor_block, states->first_still / KD_STATE_BLOCK)};
    if (memory->failed)
        return false;
    kd_parallel_for(group->workers, states->free_count, KD_BODIES_WORTH_A_THREAD, load_range, integrator);
    for (uint32_t state = states->free_count; state < states->first_still; state++) {
        put_rates(planar, integrator->decay, state, (kd_twist){0}, 0);
        put_rates(planar, integrator->kick, state, (kd_twist){0}, 0);
        if (!planar)
            set_rotor(integrator, state, NULL);
    }
    for (uint32_t state = states->free_count; state < room; state++)
        start_state(integrator, planar, state, (kd_twist){0}, &(kd_mobility){0});
    return true;
}

uint32_t kd_add_kinematic_state(kd_group *group, kd_thing pinned) {
    kd_twist twist = kd_pinned_twist(group->world, kd_body_of(group->world, pinned), group->dt);
    kd_set_body_twist(group, group->bodies.count, twist);
    return group->bodies.count++;
}

void kd_flush_bodies(kd_body_integrator *integrator) {
    const kd_group *group = integrator->group;
    const kd_body_states *states = &group->bodies;
    if (!integrator->pending)
        return;
    const kd_integrator_kernels *kernels = states->spatial
                                               ? KD_WIDE_SELECT(kd_spatial_updates, group->world->host.simd)
                                               : KD_WIDE_SELECT(kd_planar_updates, group->world->host.simd);
    kd_parallel_for(group->workers, states->first_still / KD_STATE_BLOCK,
                    KD_STATES_WORTH_A_THREAD / KD_STATE_BLOCK, kernels->update, integrator);
    if (integrator->pending & KD_DRIFT && states->count > states->first_kinematic)
        kernels->drift(states->first_kinematic / KD_STATE_BLOCK,
                       (states->count + KD_STATE_BLOCK - 1) / KD_STATE_BLOCK, integrator);
    integrator->pending = 0;
}

void kd_mark_state(const kd_body_integrator *integrator, uint32_t state) {
    put_rates(!integrator->group->bodies.spatial, integrator->mark, state,
              kd_body_twist(integrator->group, state), 0);
}

static void unload_turn(const kd_group *group, uint32_t state, kd_node_motion *motion) {
    const kd_body_states *states = &group->bodies;
    if (!states->spatial) {
        const kd_planar_velocity *velocity = &states->velocity[state];
        motion->spin = velocity->spin + 0.0f;
        motion->turn =
            (states->mobility[state].angular > 0 ? velocity->angle : group->dt * velocity->spin) + 0.0f;
        return;
    }
    const kd_spatial_state *own = &states->spatial[state];
    kd_quat turn = own->pose.turn;
    group->found->spatial_motions[group->task->bodies.indices[state] - group->found->first_body] =
        (kd_spatial_motion){{turn.x + 0.0f, turn.y + 0.0f, turn.z + 0.0f, turn.w + 0.0f},
                            kd_without_negative_zeros(own->pose.angle),
                            kd_without_negative_zeros(own->twist.spin)};
    motion->spin = v3_length(own->twist.spin);
    motion->turn = v3_length(own->pose.angle) + 0 * turn.w; // so that it is finite only if the rotation is
}

typedef struct unloading {
    const kd_group *group;
    atomic_bool overflowed;
} unloading;

static void unload_range(uint32_t begin, uint32_t end, void *context) {
    unloading *job = context;
    bool finite = true;
    for (uint32_t state = begin; state < end; state++) {
        kd_node_motion *motion = kd_motion_of_body(job->group, state);
        motion->shift = kd_without_negative_zeros(kd_body_shift(job->group, state));
        motion->velocity = kd_without_negative_zeros(kd_body_twist(job->group, state).velocity);
        unload_turn(job->group, state, motion);
        finite &= isfinite(v3_dot(motion->shift, motion->velocity) + motion->spin * motion->turn) != 0;
    }
    if (!finite)
        atomic_store(&job->overflowed, true);
}

bool kd_unload_bodies(kd_group *group) {
    unloading job = {group};
    kd_parallel_for(group->workers, group->bodies.free_count, KD_BODIES_WORTH_A_THREAD, unload_range, &job);
    return !atomic_load(&job.overflowed);
}
