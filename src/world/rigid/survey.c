#include "world/rigid/survey.h"

#include "world/rigid/figure.h"

typedef struct survey {
    kd_world *world;
    kd_encounter rules;
    kd_pairs found;
    kd_candidates near;
} survey;

// Only what would get a manifold wakes a sleeper. That joins their islands, so neighbours cannot keep waking
// each other in turn.
static bool comes_near(survey *all, const kd_geometry *geometry, const kd_figure *a, const kd_figure *b) {
    kd_arena *memory = &all->world->step.memory;
    all->near.count = 0;
    if (geometry && kd_filters_meet(a->filter, b->filter))
        kd_list_near_parts(memory, geometry, a, b, (kd_pair){0}, &all->near);
    else if (!geometry && kd_figures_may_meet(all->world, a, b))
        kd_list_near_hulls(memory, a, b, (kd_pair){0}, &all->near);
    kd_patch patch;
    for (uint32_t i = 0; i < all->near.count; i++)
        if (kd_meet(&all->rules, geometry, a, b, all->near.items[i].parts, &patch))
            return true;
    return false;
}

static void wake_near(survey *all, const kd_geometry *geometry, const kd_figure *mover, kd_proxy probe) {
    kd_world *world = all->world;
    all->found.count = 0;
    kd_grid_query(&world->nearby.sleeping_bodies, &world->step.memory, &probe, &all->found);
    for (uint32_t i = 0; i < all->found.count; i++) {
        if (!(kd_core_of(world, all->found.items[i].b)->flags & KD_ASLEEP))
            continue;
        kd_figure sleeper = kd_body_figure(world, all->found.items[i].b);
        bool mover_first = geometry || mover->core < sleeper.core;
        if (comes_near(all, geometry, mover_first ? mover : &sleeper, mover_first ? &sleeper : mover))
            kd_wake(world, sleeper.core);
    }
}

kd_status kd_survey_bodies(kd_world *world) {
    KD_TRY(kd_refresh_roster(world));
    uint32_t body_count = world->roster.count - world->roster.first_core;
    if (body_count == KD_TABLE(world, BODY)->live)
        return KD_OK;
    KD_TRY(kd_index_sleepers(world));
    survey all = {.world = world, .rules = kd_encounter_rules(world)};
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER)) {
        if (kd_collider_rests(kd_collider_at(world, index)))
            continue;
        kd_sweep sweep = kd_collider_sweep(world, index);
        if (!sweep.moves)
            continue;
        kd_box bounds = kd_collider_bounds(world, index, &sweep, world->step.dt);
        kd_figure collider = kd_collider_figure(world, index);
        wake_near(&all, kd_collider_geometry(world, index), &collider,
                  (kd_proxy){.low = bounds.low, .high = bounds.high});
    }
    for (uint32_t state = 0; state < body_count; state++) {
        uint32_t body = kd_body_of_state(world, state);
        if (!kd_thing_stirs(world, kd_thing_of(KD_KIND_BODY, body)))
            continue;
        kd_figure figure = kd_body_figure(world, body);
        wake_near(&all, NULL, &figure, kd_figure_proxy(&figure, body));
    }
    return world->step.memory.failed ? kd_out_of_memory() : KD_OK;
}
