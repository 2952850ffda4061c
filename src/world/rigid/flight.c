// Bodies into a step's states, through their free motion, and back.
#include "world/rigid/flight.h"

#include "base/drag.h"
#include "world/collide/collider.h"
#include "world/rigid/body.h"

#include <string.h>

#define BODIES_WORTH_A_THREAD 1024

typedef struct flight {
    kd_world *world;
    kd_body_kick *kicks;
} flight;

float kd_kinematic_spin(const kd_body *body, float dt) {
    if (body->flags & KD_BODY_HAS_GOAL)
        return (float)kd_turn_between(body->angle, body->goal_angle) / dt;
    return body->flags & KD_BODY_ARRIVED ? 0 : body->spin;
}

// The cores were loaded as movers, so the straight part of the motion is ready.
static void load_range(uint32_t begin, uint32_t end, void *context) {
    const flight *all = context;
    const kd_world *world = all->world;
    const kd_step *step = &world->step;
    float drag = 0;
    kd_drag over_substep = kd_drag_over(drag, step->h);
    for (uint32_t state = begin; state < end; state++) {
        uint32_t mover = world->roster.first_core + state, index = kd_body_of_state(world, state);
        const kd_body *body = kd_body_at(world, index);
        kd_mobility mobility = {step->shift[mover].w, kd_inverse_inertia(world, index)};
        float own_drag = mobility.angular > 0 ? body->spin_drag : 0;
        if (own_drag != drag) {
            drag = own_drag;
            over_substep = kd_drag_over(drag, step->h);
        }
        kd_vec3 decay = step->decay[mover].xyz, kick = step->kick[mover].xyz;
        step->rigid.mobility[state] = mobility;
        step->rigid.states[state].velocity = v2_of(step->velocity[mover].xyz);
        step->rigid.states[state].spin = mobility.linear > 0 ? body->spin : kd_kinematic_spin(body, step->dt);
        all->kicks[state] =
            (kd_body_kick){{decay.x, decay.y, (float)over_substep.decay, 1},
                           {kick.x, kick.y, (float)over_substep.reach * mobility.angular * body->torque, 0}};
    }
}

static uint32_t groups_of(uint32_t states) {
    return (states + KD_STATES_A_GROUP - 1) / KD_STATES_A_GROUP;
}

static void load_colliders(kd_world *world) {
    kd_rigid_step *rigid = &world->step.rigid;
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER)) {
        rigid->collider_state[index] = rigid->body_count;
        if (kd_collider_rests(kd_collider_at(world, index)))
            continue;
        kd_sweep sweep = kd_collider_sweep(world, index);
        if (!sweep.moves)
            continue;
        rigid->collider_state[index] = rigid->state_count;
        rigid->states[rigid->state_count++] = (kd_body_state){v2_of(sweep.velocity), sweep.spin.z};
    }
}

static kd_status load_bodies(kd_world *world, void *self) {
    if (KD_TABLE(world, BODY)->live == 0)
        return KD_OK;
    flight *all = self;
    kd_step *step = &world->step;
    kd_rigid_step *rigid = &step->rigid;
    rigid->body_count = world->roster.count - world->roster.first_core;
    rigid->state_count = rigid->body_count + 1;
    uint32_t room = rigid->state_count + KD_STATES_A_GROUP;
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER))
        room += !kd_collider_rests(kd_collider_at(world, index));
    rigid->states = KD_TAKE(&step->memory, kd_body_state, room);
    rigid->mobility = KD_TAKE(&step->memory, kd_mobility, room);
    rigid->collider_state = KD_TAKE(&step->memory, uint32_t, KD_TABLE(world, COLLIDER)->count);
    *all = (flight){world, KD_TAKE(&step->memory, kd_body_kick, rigid->body_count)};
    if (step->memory.failed)
        return kd_out_of_memory();
    kd_share_work(world, rigid->body_count, BODIES_WORTH_A_THREAD, load_range, all);
    load_colliders(world);
    for (uint32_t state = 0; state < rigid->state_count; state++)
        rigid->states[state].turn.x = 1;
    return KD_OK;
}

static void kick_range(uint32_t begin, uint32_t end, void *context) {
    const flight *all = context;
    kd_body_state *states = all->world->step.rigid.states;
    const kd_body_kick *kicks = all->kicks;
    for (uint32_t state = begin; state < end; state++) {
        float rates[4];
        memcpy(rates, &states[state], sizeof rates);
        for (int i = 0; i < 4; i++)
            rates[i] = kicks[state].decay[i] * rates[i] + kicks[state].kick[i];
        memcpy(&states[state], rates, sizeof rates);
    }
}

static void kick_bodies(kd_world *world, void *self) {
    if (world->step.rigid.body_count > 0)
        kd_share_work(world, world->step.rigid.body_count, BODIES_WORTH_A_THREAD, kick_range, self);
}

static void drift_bodies(kd_world *world, void *self) {
    (void)self;
    if (world->step.rigid.body_count > 0)
        kd_share_work(world, groups_of(world->step.rigid.state_count), groups_of(BODIES_WORTH_A_THREAD),
                      KD_WIDE_SELECT(kd_flight, world->host.simd)->drift, &world->step);
}

bool kd_return_to_cores(kd_world *world) {
    kd_step *step = &world->step;
    bool finite = true;
    for (uint32_t state = 0; state < step->rigid.body_count; state++) {
        const kd_body_state *own = &step->rigid.states[state];
        step->shift[world->roster.first_core + state].xyz = v3_of(own->shift);
        step->velocity[world->roster.first_core + state].xyz = v3_of(own->velocity);
        finite &= isfinite(own->spin * own->angle) != 0;
    }
    return finite;
}

static void store_range(uint32_t begin, uint32_t end, void *context) {
    const kd_world *world = context;
    const kd_step *step = &world->step;
    for (uint32_t state = begin; state < end; state++) {
        kd_body *body = kd_body_at(world, kd_body_of_state(world, state));
        bool had_goal = body->flags & KD_BODY_HAS_GOAL;
        body->spin = step->rigid.states[state].spin;
        body->turned =
            step->rigid.mobility[state].angular > 0 ? step->rigid.states[state].angle : step->dt * body->spin;
        body->angle += had_goal ? kd_turn_between(body->angle, body->goal_angle) : body->turned;
        if (body->turned != 0)
            body->rotation = kd_rotation_by(body->angle);
        body->torque = 0;
        body->flags =
            (body->flags & ~(KD_BODY_HAS_GOAL | KD_BODY_ARRIVED)) | (had_goal ? KD_BODY_ARRIVED : 0);
    }
}

static void store_bodies(kd_world *world, void *self) {
    (void)self;
    kd_share_work(world, world->step.rigid.body_count, BODIES_WORTH_A_THREAD, store_range, world);
}

const kd_stage kd_body_stage = {
    .size = sizeof(flight), .prepare = load_bodies, .solve = kick_bodies, .commit = store_bodies};
const kd_stage kd_drift_stage = {.solve = drift_bodies};
