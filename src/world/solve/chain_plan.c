// Finds the chains among the awake links. A chain ends at a pin, a free end or a junction, and runs through
// particles that have exactly two links.
#include "world/solve/chains.h"

typedef enum role {
    ROLE_END, // a pin, or a particle with one link
    ROLE_THROUGH,
    ROLE_JUNCTION
} role;

static role role_of(const kd_world *world, uint32_t particle) {
    if (kd_particle_at(world, particle)->flags & KD_PINNED)
        return ROLE_END;
    // Limbs are too short to gain, and solving them in turn on one trunk unsettles their angles.
    uint32_t owner = kd_particle_at(world, particle)->slot.owner;
    if (owner != KD_NONE && kd_object_at(world, owner)->flags & KD_OBJECT_RAGDOLL)
        return ROLE_JUNCTION;
    int links = 0;
    KD_FOR_EACH_LINK (link, world, particle)
        if (++links > 2)
            return ROLE_JUNCTION;
    return links == 2 ? ROLE_THROUGH : ROLE_END;
}

static uint32_t other_link(const kd_world *world, uint32_t particle, uint32_t link) {
    uint32_t first = kd_particle_at(world, particle)->first_link;
    return first != link ? first : kd_next_link(world, first, particle);
}

uint32_t kd_link_beyond(const kd_world *world, uint32_t link, uint32_t end) {
    return role_of(world, end) == ROLE_THROUGH ? other_link(world, end, link) : KD_NONE;
}

static bool add_node(kd_world *world, kd_chains *chains, uint32_t particle, uint32_t link) {
    if (!KD_ROOM(&world->plan.memory, chains->nodes, 1))
        return false;
    kd_chain_node *node = &chains->nodes.items[chains->nodes.count++];
    *node = (kd_chain_node){.mover = world->roster.mover_of[particle], .link = link};
    if (link == KD_NONE)
        return true;
    const kd_link *record = kd_link_at(world, link);
    node->min_length = record->min_length;
    node->max_length = record->max_length;
    node->compliance = record->compliance;
    node->damping = record->damping;
    world->plan.link_claimed[link] = true;
    chains->node_of[link] = chains->nodes.count - 1;
    return true;
}

// No particle but a pin may be in a chain twice, so the link that would close a loop is left out.
static kd_status follow_chain(kd_world *world, kd_chains *chains, uint32_t start, uint32_t link) {
    kd_chain chain = {.first = chains->nodes.count};
    uint32_t particle = start;
    do {
        uint32_t next = kd_other_end(kd_link_at(world, link), particle);
        if (next == start && role_of(world, start) != ROLE_END)
            break;
        if (!add_node(world, chains, particle, link))
            return kd_out_of_memory();
        const kd_link *record = kd_link_at(world, link);
        chain.reach += record->compliance > 0 ? INFINITY : record->max_length;
        chain.links++;
        particle = next;
        link = other_link(world, particle, link);
    } while (role_of(world, particle) == ROLE_THROUGH);

    if (!add_node(world, chains, particle, KD_NONE) || !KD_ROOM(&world->plan.memory, chains->list, 1))
        return kd_out_of_memory();
    chain.on_junction = role_of(world, start) == ROLE_JUNCTION || role_of(world, particle) == ROLE_JUNCTION;
    chains->list.items[chains->list.count++] = chain;
    chains->longest = chain.links > chains->longest ? chain.links : chains->longest;
    return KD_OK;
}

// What is left of a chain that has been followed is a single link, with both ends in that chain.
static bool closes_a_loop(const kd_world *world, uint32_t link, uint32_t through) {
    return world->plan.link_claimed[other_link(world, through, link)];
}

static kd_status follow_from(kd_world *world, kd_chains *chains, role from) {
    for (uint32_t i = 0; i < world->plan.link_count; i++) {
        uint32_t link = world->plan.links[i];
        const uint32_t *ends = kd_link_at(world, link)->ends;
        for (int end = 0; end < 2 && !world->plan.link_claimed[link]; end++) {
            if (role_of(world, ends[end]) != from)
                continue;
            uint32_t next = ends[1 - end];
            // A lone link to a junction gains nothing here, and a fan of them would be unstable out of colour
            // order.
            if ((from == ROLE_END && role_of(world, next) != ROLE_JUNCTION) ||
                (role_of(world, next) == ROLE_THROUGH && !closes_a_loop(world, link, next)))
                KD_TRY(follow_chain(world, chains, ends[end], link));
        }
    }
    return KD_OK;
}

kd_status kd_find_chains(kd_world *world, kd_chains *chains) {
    chains->node_of = KD_TAKE(&world->plan.memory, uint32_t, KD_TABLE(world, LINK)->count);
    if (world->plan.memory.failed)
        return kd_out_of_memory();
    KD_TRY(follow_from(world, chains, ROLE_END));
    KD_TRY(follow_from(world, chains, ROLE_JUNCTION));
    KD_TRY(follow_from(world, chains, ROLE_THROUGH)); // rings
    kd_chain *list = chains->list.items;
    for (uint32_t i = 0; i < chains->list.count; i++) {
        kd_chain chain = list[i];
        if (chain.on_junction)
            continue;
        list[i] = list[chains->separate_count];
        list[chains->separate_count++] = chain;
    }
    return KD_OK;
}
