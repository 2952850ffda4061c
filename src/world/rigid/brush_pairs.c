// Which particles and links may touch which bodies in a step.
#include "world/rigid/anchor.h"
#include "world/rigid/coupling.h"
#include "world/rigid/survey.h"

#include <string.h>

// How far a body is expected to keep to its path: so many skins, and a share of its travel.
#define LEEWAY_SKINS 4
#define LEEWAY_OF_TRAVEL 0.25f

static bool is_tied(const kd_world *world, uint32_t body, uint32_t particle) {
    KD_FOR_EACH_LINK (link, world, particle)
        if (kd_is_anchor_of(kd_particle_at(world, kd_other_end(kd_link_at(world, link), particle)), body))
            return true;
    return false;
}

static bool may_meet(const kd_world *world, uint32_t body, const kd_solid *solid) {
    const kd_particle *core = kd_core_of(world, body);
    uint32_t all = core->flags;
    for (int end = 0; end < 2; end++) {
        const kd_particle *particle = kd_particle_at(world, solid->ends[end]);
        if (kd_is_anchor_of(particle, body))
            return false;
        all &= particle->flags;
    }
    return !(all & KD_PINNED) && kd_filters_meet(core->filter, kd_solid_source(world, solid)->filter) &&
           (kd_is_capsule(solid) || !is_tied(world, body, solid->ends[0]));
}

static bool look_up(kd_world *world, const kd_grid *grid, kd_proxy probe, kd_pairs *found) {
    found->count = 0;
    return kd_grid_query(grid, &world->step.memory, &probe, found);
}

static void wake_bodies(kd_world *world, kd_pairs *found) {
    for (uint32_t i = 0; i < world->nearby.solid_count; i++) {
        const kd_solid *solid = &world->nearby.solids[i];
        if (!kd_thing_stirs(world, solid->thing) ||
            !look_up(world, &world->nearby.sleeping_bodies, kd_expected_proxy(world, solid), found))
            continue;
        for (uint32_t k = 0; k < found->count; k++)
            if (may_meet(world, found->items[k].b, solid))
                kd_wake_thing(world, kd_thing_of(KD_KIND_BODY, found->items[k].b));
    }
}

static void wake_solids(kd_world *world, kd_pairs *found) {
    for (uint32_t state = 0; state < world->roster.count - world->roster.first_core; state++) {
        uint32_t body = kd_body_of_state(world, state);
        if (!kd_thing_stirs(world, kd_thing_of(KD_KIND_BODY, body)) ||
            !look_up(world, &world->nearby.sleepers, kd_body_proxy(world, body), found))
            continue;
        for (uint32_t k = 0; k < found->count; k++) {
            kd_solid sleeper = kd_solid_of(world, found->items[k].b);
            if (may_meet(world, body, &sleeper))
                kd_wake_thing(world, sleeper.thing);
        }
    }
}

kd_status kd_wake_across(kd_world *world) {
    if (!kd_has_both_kinds(world) || world->nearby.quiet ||
        world->roster.count == KD_TABLE(world, PARTICLE)->live)
        return KD_OK;
    KD_TRY(kd_index_sleepers(world));
    kd_pairs found = {0};
    if (world->nearby.sleeping_bodies.level_count > 0)
        wake_bodies(world, &found);
    if (world->nearby.sleepers.level_count > 0)
        wake_solids(world, &found);
    return world->step.memory.failed ? kd_out_of_memory() : KD_OK;
}

static kd_brush make_brush(const kd_world *world, uint32_t state, const kd_solid *solid) {
    uint32_t body = kd_body_of_state(world, state);
    // A link is a little thinner than its ends, so that where it lies flat they bear it.
    kd_brush brush = {.state = state,
                      .rotation = kd_body_at(world, body)->rotation,
                      .radius = solid->radius - (kd_is_capsule(solid) ? kd_slop(world) : 0),
                      .material = kd_mix_materials(kd_core_of(world, body)->material,
                                                   kd_solid_source(world, solid)->material),
                      .meeting = {kd_thing_of(KD_KIND_BODY, body), solid->thing}};
    for (int end = 0; end < 2; end++) {
        brush.movers[end] = world->roster.mover_of[solid->ends[end]];
        brush.arms[end] =
            v2_of(kd_gap_at_start(&world->step, world->roster.first_core + state, brush.movers[end]));
    }
    return brush;
}

static float roaming(kd_box reach) {
    return v3_length(v3_max(v3_abs(reach.low), v3_abs(reach.high)));
}

// Of its farthest point, along its expected path.
static float travel_of(const kd_world *world, const kd_bearer *bearer) {
    return world->step.dt * (v2_length(bearer->velocity) + fabsf(bearer->spin) * bearer->reach);
}

// Whatever could wake the other joins its island, or they would keep waking each other in turn.
static bool add_brushes(kd_world *world, kd_coupling *all, uint32_t state, const kd_solid *solid) {
    kd_step *step = &world->step;
    kd_brush brush = make_brush(world, state, solid);
    if (!KD_ROOM(&step->memory, step->bonds, 2))
        return false;
    for (int end = 0; end <= kd_is_capsule(solid); end++)
        step->bonds.items[step->bonds.count++] =
            (kd_bond){brush.movers[end], world->roster.first_core + state};

    const kd_bearer *bearer = &all->bearers[state];
    float range = kd_maxf(roaming(all->reach[brush.movers[0]]), roaming(all->reach[brush.movers[1]])) +
                  travel_of(world, bearer) + bearer->leeway;
    range *= step->substep > 0 ? 2 : 1; // from one side of their reach to the other
    for (; brush.hull < kd_body_at(world, kd_body_of_state(world, state))->hull_count; brush.hull++) {
        float distance = kd_measure_brush(world, all, &brush);
        if (distance > range)
            continue;
        if (!KD_ROOM(&step->memory, all->brushes, 1))
            return false;
        brush.near = distance <= kd_touch_range(world);
        all->brushes.items[all->brushes.count++] = brush;
    }
    return true;
}

static bool gather(kd_world *world, kd_coupling *all) {
    kd_step *step = &world->step;
    kd_proxy *proxies = KD_TAKE(&step->memory, kd_proxy, step->rigid.body_count);
    if (!proxies)
        return false;
    for (uint32_t state = 0; state < step->rigid.body_count; state++) {
        kd_proxy own = kd_body_proxy(world, kd_body_of_state(world, state));
        kd_box bounds = kd_box_grown((kd_box){own.low, own.high}, all->bearers[state].leeway);
        proxies[state] = (kd_proxy){bounds.low, state, bounds.high};
    }
    kd_grid bodies = {0};
    kd_pairs found = {0};
    bool fits = kd_grid_build(&bodies, &step->memory, proxies, step->rigid.body_count);
    all->brushes.count = 0;
    for (uint32_t i = 0; fits && i < world->nearby.solid_count; i++) {
        const kd_solid *solid = &world->nearby.solids[i];
        all->first_brush[i] = all->brushes.count;
        fits = look_up(world, &bodies, kd_mover_proxy(world, i, all->reach), &found);
        for (uint32_t k = 0; fits && k < found.count; k++)
            if (may_meet(world, kd_body_of_state(world, found.items[k].b), solid))
                fits = add_brushes(world, all, found.items[k].b, solid);
    }
    all->first_brush[world->nearby.solid_count] = all->brushes.count;
    if (!fits) // the step will fail, and must not read half a list until then
        memset(all->first_brush, 0, (world->nearby.solid_count + 1) * sizeof *all->first_brush);
    return fits;
}

kd_status kd_find_brushes(kd_world *world, kd_coupling *all) {
    const kd_step *step = &world->step;
    for (uint32_t mover = 0; mover < world->roster.first_core; mover++)
        all->reach[mover] = kd_expected_reach(world, world->roster.particle_of[mover]);
    float fall = v3_length(world->contents.settings.gravity) * step->dt * step->dt;
    for (uint32_t state = 0; state < step->rigid.body_count; state++) {
        kd_bearer *bearer = &all->bearers[state];
        bearer->velocity = step->rigid.states[state].velocity;
        bearer->spin = step->rigid.states[state].spin;
        bearer->reach = kd_body_at(world, kd_body_of_state(world, state))->reach;
        bearer->leeway = LEEWAY_SKINS * kd_skin(world) + fall + LEEWAY_OF_TRAVEL * travel_of(world, bearer);
    }
    return gather(world, all) ? KD_OK : kd_out_of_memory();
}

static bool follow_body(const kd_step *step, kd_bearer *bearer, const kd_body_state *body) {
    float time = (float)(step->substep + 1) * step->h;
    float off_path = v2_length(v2_add_scaled(body->shift, -time, bearer->velocity)) +
                     fabsf(body->angle - time * bearer->spin) * bearer->reach;
    float rate = v2_length(v2_sub(body->velocity, bearer->velocity)) +
                 fabsf(body->spin - bearer->spin) * bearer->reach;
    if (!(off_path > bearer->leeway) || !isfinite(off_path + rate))
        return false;
    bearer->leeway += off_path + rate * (step->dt - time);
    return true;
}

// A constraint, a grab or a bounce may take a thing anywhere. Its reach then grows to hold the rest of the
// step at this pace, and the brushes are found again.
void kd_follow_strays(kd_world *world, kd_coupling *all) {
    const kd_step *step = &world->step;
    bool any = false;
    for (uint32_t mover = 0; mover < world->roster.first_core; mover++)
        any |= kd_widen_reach(world, mover, &all->reach[mover]);
    for (uint32_t state = 0; state < step->rigid.body_count; state++)
        any |= follow_body(step, &all->bearers[state], &step->rigid.states[state]);
    if (any && kd_report_brushes(world, all, false))
        gather(world, all);
}

bool kd_report_brushes(kd_world *world, const kd_coupling *all, bool at_end) {
    kd_step *step = &world->step;
    for (uint32_t i = 0; i < all->brushes.count; i++) {
        const kd_brush *brush = &all->brushes.items[i];
        if (!(brush->meeting.flags & KD_TOUCH_FIRM) && !(at_end && brush->near))
            continue;
        if (!KD_ROOM(&step->memory, step->meetings, 1))
            return false;
        step->meetings.items[step->meetings.count++] = brush->meeting;
        step->touching[brush->movers[0]] = step->touching[brush->movers[1]] = true;
        step->touching[world->roster.first_core + brush->state] = true;
    }
    return !step->memory.failed;
}
