// Particles that stand in for a body before the other solvers.
#include "world/rigid/coupling.h"

// Ballast grows while a push is deeper than KD_DEEP, and fades while none is as deep as this. In between it
// is constant, so that a body can come to rest.
#define SHALLOW 0.1f
#define MOST_GROWTH 4.0f // in a substep
#define FADING_TIME 0.1f

// Of a body's inertia. It gets the ballast's momentum after the event, which is stable only below 1.
#define MOST_LENT 0.5f

void kd_kick_body(kd_step *step, uint32_t state, kd_vec2 arm, kd_vec2 impulse) {
    kd_mobility mobility = step->rigid.mobility[state];
    kd_body_state *body = &step->rigid.states[state];
    if (mobility.linear == 0)
        return;
    body->velocity = v2_add_scaled(body->velocity, mobility.linear, impulse);
    body->spin += mobility.angular * v2_cross(arm, impulse);
}

void kd_push_body(kd_step *step, uint32_t state, kd_vec2 arm, kd_vec2 push) {
    kd_mobility mobility = step->rigid.mobility[state];
    kd_body_state *body = &step->rigid.states[state];
    if (mobility.linear == 0)
        return;
    kd_kick_body(step, state, arm, v2_scale(1 / step->h, push));
    body->shift = v2_add_scaled(body->shift, mobility.linear, push);
    float angle = mobility.angular * v2_cross(arm, push);
    body->angle += angle;
    float half = angle / 2, scale = 1 / (1 + half * half); // as tan(angle / 2), which keeps the length
    body->turn = v2_rotate((kd_vec2){(1 - half * half) * scale, angle * scale}, body->turn);
}

// As the substep began, which is where an impulse must act to keep angular momentum.
static kd_vec2 arm_of(const kd_world *world, const kd_coupling *all, const kd_rider *rider) {
    const kd_step *step = &world->step;
    kd_vec3 at_start = kd_gap_at_start(step, world->roster.first_core + rider->state, rider->mover);
    return v2_sub(v2_of(v3_add(at_start, step->before[rider->mover].xyz)),
                  all->bearers[rider->state].shift_before);
}

kd_status kd_list_anchors(kd_world *world, kd_coupling *all) {
    kd_step *step = &world->step;
    for (uint32_t mover = 0; mover < world->roster.first_core; mover++) {
        const kd_particle *particle = kd_mover_particle(world, mover);
        uint32_t state = particle->flags & KD_ANCHOR ? kd_state_of(world, particle->body) : KD_NONE;
        if (state == KD_NONE)
            continue;
        if (!KD_ROOM(&step->memory, all->riders, 1) || !KD_ROOM(&step->memory, step->bonds, 1))
            return kd_out_of_memory();
        all->riders.items[all->riders.count++] = (kd_rider){mover, state, particle->mass};
        all->rides[mover] = true;
        step->bonds.items[step->bonds.count++] = (kd_bond){mover, world->roster.first_core + state};
    }
    all->anchor_count = all->riders.count;
    return KD_OK;
}

void kd_place_anchors(kd_world *world, kd_coupling *all) {
    for (uint32_t i = 0; i < all->anchor_count; i++) {
        kd_rider *rider = &all->riders.items[i];
        const kd_particle *anchor = kd_mover_particle(world, rider->mover);
        const kd_body_state *body = &world->step.rigid.states[rider->state];
        kd_vec2 arm = v2_rotate(kd_body_at(world, anchor->body)->rotation, anchor->anchor.arm);
        rider->mark = v2_add(body->shift, v2_sub(v2_rotate(body->turn, arm), arm));
        world->step.shift[rider->mover].xyz = v3_of(rider->mark);
    }
}

void kd_apply_anchor_forces(kd_world *world, kd_coupling *all) {
    kd_step *step = &world->step;
    for (uint32_t i = 0; i < all->anchor_count; i++) {
        uint32_t mover = all->riders.items[i].mover;
        kd_push(step, mover, step->h * step->h, kd_mover_particle(world, mover)->force);
    }
}

static void enlist(kd_world *world, kd_coupling *all, uint32_t mover, uint32_t state) {
    kd_step *step = &world->step;
    if (all->rides[mover] || step->shift[mover].w == 0 || !KD_ROOM(&step->memory, all->riders, 1))
        return;
    kd_rider rider = {mover, state, kd_mover_particle(world, mover)->mass};
    all->bearers[state].demand += rider.mass * kd_most_mobility(step, state, arm_of(world, all, &rider));
    all->riders.items[all->riders.count++] = rider;
    all->rides[mover] = true;
}

// All of a body's riders get ballast in one proportion, so that a link is still a true lever.
void kd_choose_ballast(kd_world *world, kd_coupling *all) {
    for (uint32_t i = 0; i < all->brushes.count; i++) {
        const kd_brush *brush = &all->brushes.items[i];
        bool wanted = brush->push > 0 && !brush->in_chain && all->bearers[brush->state].ballast > 0;
        for (int end = 0; wanted && end < 2; end++)
            enlist(world, all, brush->movers[end], brush->state);
    }
    for (uint32_t i = all->anchor_count; i < all->riders.count; i++) {
        kd_rider *rider = &all->riders.items[i];
        kd_bearer *bearer = &all->bearers[rider->state];
        bearer->ballast = kd_minf(bearer->ballast, MOST_LENT / bearer->demand);
        rider->mass *= bearer->ballast;
    }
}

void kd_load_riders(kd_world *world, const kd_coupling *all) {
    for (uint32_t i = all->anchor_count; i < all->riders.count; i++) {
        const kd_rider *rider = &all->riders.items[i];
        world->step.shift[rider->mover].w = 1 / (kd_mover_particle(world, rider->mover)->mass + rider->mass);
    }
}

void kd_unload_riders(kd_world *world, kd_coupling *all, const kd_vec4 *values, kd_body_fn *hand_over) {
    kd_step *step = &world->step;
    for (uint32_t i = 0; i < all->riders.count; i++) {
        const kd_rider *rider = &all->riders.items[i];
        hand_over(step, rider->state, arm_of(world, all, rider),
                  v2_scale(rider->mass, v2_sub(v2_of(values[rider->mover].xyz), rider->mark)));
        if (i >= all->anchor_count)
            step->shift[rider->mover].w = 1 / kd_mover_particle(world, rider->mover)->mass;
    }
    kd_place_anchors(world, all);
}

void kd_adapt_ballast(const kd_world *world, kd_coupling *all) {
    while (all->riders.count > all->anchor_count)
        all->rides[all->riders.items[--all->riders.count].mover] = false;
    float skin = kd_skin(world), kept = FADING_TIME / (FADING_TIME + world->step.h);
    for (uint32_t state = 0; state < world->step.rigid.body_count; state++) {
        kd_bearer *bearer = &all->bearers[state];
        float whole = 1 + bearer->ballast;
        if (bearer->deepest > KD_DEEP * skin)
            whole *= kd_minf(bearer->deepest / (KD_DEEP * skin), MOST_GROWTH);
        else if (bearer->deepest < SHALLOW * skin)
            whole *= kept;
        bearer->ballast = kd_clampf(whole - 1, 0, KD_LARGEST);
        bearer->demand = bearer->deepest = bearer->shares = 0;
    }
}

void kd_mark_riders(kd_coupling *all, const kd_vec4 *values, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++)
        all->riders.items[i].mark = v2_of(values[all->riders.items[i].mover].xyz);
}
