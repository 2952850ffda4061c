// Breaks the links and joints whose load, as the solving stages have just written it, is past their limit.
//
// A chain snaps at one link. The rest stay overloaded until the news reaches them, and then recoil, so they
// are spared for a moment.
#include "world/rigid/joint.h"
#include "world/solve/chains.h"

#define RESPITE 0.25f // in seconds

typedef KD_LIST(uint32_t) index_list;

typedef struct breakables {
    index_list links, joints;
} breakables;

static kd_status list_index(kd_world *world, index_list *list, uint32_t index) {
    if (!KD_ROOM(&world->plan.memory, *list, 1))
        return kd_out_of_memory();
    list->items[list->count++] = index;
    return KD_OK;
}

static kd_status list_breakable(kd_world *world, void *self) {
    breakables *all = self;
    for (uint32_t i = 0; i < world->plan.link_count; i++)
        if (!isinf(kd_link_at(world, world->plan.links[i])->break_force))
            KD_TRY(list_index(world, &all->links, world->plan.links[i]));
    KD_FOR_EACH (index, KD_TABLE(world, JOINT)) {
        const kd_joint *joint = kd_joint_at(world, index);
        if (!(isinf(joint->break_force) && isinf(joint->break_torque)) &&
            kd_any_awake(world, joint->cores, kd_joint_sides(joint)))
            KD_TRY(list_index(world, &all->joints, index));
    }
    return KD_OK;
}

static kd_status reserve_break_events(kd_world *world, void *self) {
    const breakables *all = self;
    uint32_t most = all->links.count + all->joints.count;
    return KD_ROOM(&world->step.memory, world->step.events, most) ? KD_OK : kd_out_of_memory();
}

static void snap(kd_world *world, kd_kind kind, uint32_t index, kd_world_event event) {
    event.type = KD_EVENT_BREAK;
    event.a = kd_id_of(world, kind, index);
    event.user_a = ((const kd_slot *)kd_record(world, kind, index))->user;
    world->step.events.items[world->step.events.count++] = event;
    kd_remove(world, kind, index);
}

static float force_in(const kd_world *world, uint32_t link) {
    return fabsf(kd_tensions(world)[link]);
}

static bool is_overloaded(const kd_world *world, uint32_t index) {
    const kd_link *link = kd_link_at(world, index);
    return link->respite == 0 && force_in(world, index) > link->break_force;
}

static float load_of(const kd_world *world, uint32_t link) {
    return force_in(world, link) / kd_link_at(world, link)->break_force;
}

// Spares every link of the chain through an overloaded one, but the most overloaded.
static void spare_all_but_worst(kd_world *world, uint32_t start) {
    uint32_t worst = start;
    for (int side = 0; side < 2; side++) {
        uint32_t at = start, end = kd_link_at(world, start)->ends[side];
        while ((at = kd_link_beyond(world, at, end)) != KD_NONE && at != start) {
            kd_link *link = kd_link_at(world, at), *spared = link;
            if (is_overloaded(world, at) && load_of(world, at) > load_of(world, worst)) {
                spared = kd_link_at(world, worst);
                worst = at;
            }
            spared->respite = isinf(spared->break_force) ? 0 : RESPITE;
            end = kd_other_end(link, end);
        }
        if (at == start) // a ring
            return;
    }
}

static void break_links(kd_world *world, const index_list *breakable) {
    for (uint32_t i = 0; i < breakable->count; i++) {
        kd_link *link = kd_link_at(world, breakable->items[i]);
        link->respite = kd_maxf(link->respite - world->step.dt, 0);
    }
    for (uint32_t i = 0; i < breakable->count; i++)
        if (is_overloaded(world, breakable->items[i]))
            spare_all_but_worst(world, breakable->items[i]);
    for (uint32_t i = 0; i < breakable->count; i++) {
        const kd_link *link = kd_link_at(world, breakable->items[i]);
        if (!is_overloaded(world, breakable->items[i]))
            continue;
        kd_vec3 a = kd_place_round(kd_particle_at(world, link->ends[0])->position);
        kd_vec3 b = kd_place_round(kd_particle_at(world, link->ends[1])->position);
        world->contents.settings.broken_links++;
        snap(world, KD_KIND_LINK, breakable->items[i],
             (kd_world_event){.point = v3_lerp(a, b, 0.5f), .force = force_in(world, breakable->items[i])});
    }
}

static void break_joints(kd_world *world, const index_list *breakable) {
    for (uint32_t i = 0; i < breakable->count; i++) {
        const kd_joint *joint = kd_joint_at(world, breakable->items[i]);
        kd_world_event event = {.force = v2_length(joint->force), .torque = fabsf(joint->torque)};
        if (event.force <= joint->break_force && event.torque <= joint->break_torque)
            continue;
        event.point = kd_joint_anchor_at(world, joint, 0, 1);
        world->contents.settings.broken_joints++;
        snap(world, KD_KIND_JOINT, breakable->items[i], event);
    }
}

static void break_things(kd_world *world, void *self) {
    const breakables *all = self;
    break_links(world, &all->links);
    break_joints(world, &all->joints);
}

const kd_stage kd_break_stage = {.size = sizeof(breakables),
                                 .plan = list_breakable,
                                 .conclude = reserve_break_events,
                                 .commit = break_things};
