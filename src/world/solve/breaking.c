// Breaks the links whose tension, as the solving stages have just written it, is past their limit.
#include "world/state.h"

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

static void break_links(kd_world *world, void *self) {
    const breakable_links *breakable = self;
    for (uint32_t i = 0; i < breakable->count; i++) {
        const kd_link *link = kd_link_at(world, breakable->items[i]);
        if (fabsf(link->tension) <= link->break_force)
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
