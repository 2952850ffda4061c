// Breaks the links whose tension, as the solving stages have just written it, is past their limit.
//
// A chain snaps at one link. The rest stay overloaded until the news reaches them, and then recoil, so they
// are spared for a moment.
#include "world/solve/chains.h"

#define RESPITE 0.25f // in seconds

typedef KD_LIST(uint32_t) breakable_links;

static kd_status list_breakable(kd_world *world, void *self) {
    breakable_links *breakable = self;
    for (uint32_t i = 0; i < world->plan.link_count; i++) {
        if (isinf(kd_link_at(world, world->plan.links[i])->break_force))
            continue;
        if (!KD_ROOM(&world->plan.memory, *breakable, 1))
            return kd_out_of_memory();
        breakable->items[breakable->count++] = world->plan.links[i];
    }
    return KD_OK;
}

static kd_status reserve_break_events(kd_world *world, void *self) {
    const breakable_links *breakable = self;
    return KD_ROOM(&world->step.memory, world->step.events, breakable->count) ? KD_OK : kd_out_of_memory();
}

static bool is_overloaded(const kd_link *link) {
    return link->respite == 0 && fabsf(link->tension) > link->break_force;
}

static float load_of(const kd_link *link) {
    return fabsf(link->tension) / link->break_force;
}

// Spares every link of the chain through an overloaded one, but the most overloaded.
static void spare_all_but_worst(kd_world *world, uint32_t start) {
    kd_link *worst = kd_link_at(world, start);
    for (int side = 0; side < 2; side++) {
        uint32_t at = start, end = kd_link_at(world, start)->ends[side];
        while ((at = kd_link_beyond(world, at, end)) != KD_NONE && at != start) {
            kd_link *link = kd_link_at(world, at), *spared = link;
            if (is_overloaded(link) && load_of(link) > load_of(worst)) {
                spared = worst;
                worst = link;
            }
            spared->respite = isinf(spared->break_force) ? 0 : RESPITE;
            end = kd_other_end(link, end);
        }
        if (at == start) // a ring
            return;
    }
}

static void break_links(kd_world *world, void *self) {
    const breakable_links *breakable = self;
    for (uint32_t i = 0; i < breakable->count; i++) {
        kd_link *link = kd_link_at(world, breakable->items[i]);
        link->respite = kd_maxf(link->respite - world->step.dt, 0);
    }
    for (uint32_t i = 0; i < breakable->count; i++)
        if (is_overloaded(kd_link_at(world, breakable->items[i])))
            spare_all_but_worst(world, breakable->items[i]);
    for (uint32_t i = 0; i < breakable->count; i++) {
        const kd_link *link = kd_link_at(world, breakable->items[i]);
        if (!is_overloaded(link))
            continue;
        kd_vec3 a = kd_place_round(kd_particle_at(world, link->ends[0])->position);
        kd_vec3 b = kd_place_round(kd_particle_at(world, link->ends[1])->position);
        world->step.events.items[world->step.events.count++] =
            (kd_world_event){.type = KD_EVENT_BREAK,
                             .a = kd_id_of(world, KD_KIND_LINK, breakable->items[i]),
                             .user_a = link->slot.user,
                             .point = v3_lerp(a, b, 0.5f),
                             .force = fabsf(link->tension)};
        world->contents.settings.broken_links++;
        kd_remove(world, KD_KIND_LINK, breakable->items[i]);
    }
}

const kd_stage kd_break_stage = {.size = sizeof(breakable_links),
                                 .plan = list_breakable,
                                 .conclude = reserve_break_events,
                                 .commit = break_links};
