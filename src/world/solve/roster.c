// Who takes part in a step.
#include "world/state.h"

typedef enum rank {
    BOUND,
    LOOSE,
    CORE
} rank;

static rank rank_of(const kd_particle *particle) {
    return particle->flags & KD_CORE ? CORE : kd_is_bound(particle) ? BOUND : LOOSE;
}

static void enrol(kd_world *world, rank wanted) {
    kd_roster *roster = &world->roster;
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *particle = kd_particle_at(world, index);
        if (particle->flags & KD_ASLEEP) {
            roster->mover_of[index] = KD_NONE;
        } else if (rank_of(particle) == wanted) {
            roster->mover_of[index] = roster->count;
            roster->particle_of[roster->count++] = index;
            if (particle->flags & KD_PINNED)
                roster->pins[roster->pin_count++] = index;
        }
    }
}

kd_status kd_refresh_roster(kd_world *world) {
    kd_roster *roster = &world->roster;
    if (!roster->stale)
        return KD_OK;
    const kd_table *particles = KD_TABLE(world, PARTICLE);
    kd_arena_rewind(&roster->memory);
    roster->particle_of = KD_TAKE(&roster->memory, uint32_t, particles->live);
    roster->mover_of = KD_TAKE(&roster->memory, uint32_t, particles->count);
    roster->pins = KD_TAKE(&roster->memory, uint32_t, particles->live);
    if (roster->memory.failed)
        return kd_out_of_memory();
    roster->count = roster->pin_count = 0;
    enrol(world, BOUND);
    roster->bound_count = roster->count;
    enrol(world, LOOSE);
    roster->first_core = roster->count;
    enrol(world, CORE);
    roster->revision++;
    roster->stale = false;
    return KD_OK;
}

bool kd_any_awake(const kd_world *world, const uint32_t *particles, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (kd_is_awake(kd_particle_at(world, particles[i])))
            return true;
    return false;
}

kd_status kd_list_awake_links(kd_world *world) {
    kd_plan *plan = &world->plan;
    const kd_table *links = KD_TABLE(world, LINK);
    plan->links = KD_TAKE(&plan->memory, uint32_t, links->live);
    plan->link_claimed = KD_TAKE(&plan->memory, bool, links->count);
    if (plan->memory.failed)
        return kd_out_of_memory();
    plan->link_count = 0;
    KD_FOR_EACH (link, links)
        if (kd_any_awake(world, kd_link_at(world, link)->ends, 2))
            plan->links[plan->link_count++] = link;
    return KD_OK;
}
