// The stages that join particles to bodies: one before the particles' constraints, one between those and
// their contacts, and one after.
#include "world/rigid/coupling.h"

#include "world/rigid/anchor.h"

static kd_status wake_around_anchors(kd_world *world) {
    for (uint32_t i = 0; kd_has_both_kinds(world) && i < world->roster.pin_count; i++) {
        const kd_particle *pin = kd_particle_at(world, world->roster.pins[i]);
        if (pin->flags & KD_ANCHOR && kd_core_of(world, pin->body)->flags & KD_STIRRED)
            kd_wake_neighbours(world, world->roster.pins[i]);
    }
    return KD_OK;
}

static kd_status prepare_coupling(kd_world *world, void *self) {
    kd_step *step = &world->step;
    if (step->rigid.body_count == 0 || world->roster.first_core == 0 || world->nearby.quiet)
        return KD_OK;
    kd_coupling *all = step->coupling = self;
    step->relaxes_movers = true;
    *all = (kd_coupling){.bearers = KD_TAKE(&step->memory, kd_bearer, step->rigid.body_count),
                         .first_brush = KD_TAKE(&step->memory, uint32_t, world->nearby.solid_count + 1),
                         .rides = KD_TAKE(&step->memory, bool, world->roster.count),
                         .reach = KD_TAKE(&step->memory, kd_box, world->roster.count)};
    if (step->memory.failed)
        return kd_out_of_memory();
    for (uint32_t state = 0; state < step->rigid.body_count; state++)
        all->bearers[state] = (kd_bearer){
            .turn_before = {1, 0}, .ballast = kd_body_at(world, kd_body_of_state(world, state))->ballast};
    KD_TRY(kd_list_anchors(world, all));
    return kd_find_brushes(world, all);
}

static void board(kd_world *world, void *self) {
    if (!world->step.coupling)
        return;
    kd_place_anchors(world, self);
    kd_apply_anchor_forces(world, self);
}

static void meet_bodies(kd_world *world, void *unused) {
    (void)unused;
    kd_coupling *all = world->step.coupling;
    if (!all)
        return;
    kd_hand_over_loads(world, all);
    kd_unload_riders(world, all, world->step.shift, kd_push_body);
    kd_follow_strays(world, all);
    kd_solve_brushes(world, all);
    kd_choose_ballast(world, all);
    kd_mark_riders(all, world->step.shift, all->anchor_count, all->riders.count);
    kd_load_riders(world, all);
}

static void alight(kd_world *world, void *unused) {
    (void)unused;
    if (world->step.coupling)
        kd_unload_riders(world, world->step.coupling, world->step.shift, kd_push_body);
}

static void rebound_from_bodies(kd_world *world, void *unused) {
    (void)unused;
    kd_coupling *all = world->step.coupling;
    if (!all)
        return;
    kd_mark_riders(all, world->step.velocity, 0, all->anchor_count);
    kd_relax_brushes(world, all);
    kd_mark_riders(all, world->step.velocity, all->anchor_count, all->riders.count);
    kd_load_riders(world, all);
}

static void end_substep(kd_world *world, void *unused) {
    (void)unused;
    const kd_rigid_step *rigid = &world->step.rigid;
    kd_coupling *all = world->step.coupling;
    if (!all)
        return;
    kd_unload_riders(world, all, world->step.velocity, kd_kick_body);
    kd_adapt_ballast(world, all);
    for (uint32_t state = 0; state < rigid->body_count; state++) {
        all->bearers[state].shift_before = rigid->states[state].shift;
        all->bearers[state].turn_before = rigid->states[state].turn;
    }
}

static kd_status conclude_coupling(kd_world *world, void *self) {
    return !world->step.coupling || kd_report_brushes(world, self, true) ? KD_OK : kd_out_of_memory();
}

// The bodies have been stored by now.
static void commit_coupling(kd_world *world, void *unused) {
    (void)unused;
    const kd_coupling *all = world->step.coupling;
    if (!all)
        return;
    for (uint32_t state = 0; state < world->step.rigid.body_count; state++)
        kd_body_at(world, kd_body_of_state(world, state))->ballast = all->bearers[state].ballast;
    for (uint32_t i = 0; i < all->anchor_count; i++) {
        uint32_t mover = all->riders.items[i].mover;
        kd_particle *anchor = kd_mover_particle(world, mover);
        kd_seat_anchor(world, anchor);
        anchor->moved = kd_place_sub(anchor->position, world->step.origin[mover]);
    }
}

const kd_stage kd_boarding_stage = {.size = sizeof(kd_coupling),
                                    .wake = wake_around_anchors,
                                    .prepare = prepare_coupling,
                                    .solve = board,
                                    .conclude = conclude_coupling};

const kd_stage kd_brush_stage = {.solve = meet_bodies, .relax = rebound_from_bodies};

const kd_stage kd_alighting_stage = {
    .wake = kd_wake_across, .solve = alight, .relax = end_substep, .commit = commit_coupling};
