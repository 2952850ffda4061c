// Chains: unbranched runs of links, each solved as a whole. chain_plan.c finds them, chains.c is the stage,
// chain_newton.c does the algebra, chain_bearings.c adds the colliders to it, and chain_mending.c tidies up
// after a teleport.
#pragma once

#include "world/state.h"

typedef struct kd_bearing kd_bearing;

// A particle of a chain, and the link from it to the next, which the last one lacks.
typedef struct kd_chain_node {
    uint32_t mover, link;
    float min_length, max_length, compliance, damping;

    // For the step in hand. A pull is a tension times h^2, so that pull / mass is a shift.
    kd_vec3 gap_at_start;
    float pull, pull_sum;
    uint32_t solid; // of the link, or KD_NONE if it does not collide

    // For the substep, if the chain is borne: those of the link, of its far end, and of a first particle.
    uint32_t bearing_count;
    kd_bearing *bearings;
} kd_chain_node;

typedef struct kd_chain {
    uint32_t first, links; // it has one node more
    double reach;          // its greatest length; infinite if a link has compliance
    bool on_junction;      // an end of it is a particle that other links move too
    bool borne;            // it has bearings in this substep
} kd_chain;

typedef struct kd_chains {
    KD_LIST(kd_chain) list; // those on a junction come last
    KD_LIST(kd_chain_node) nodes;
    uint32_t separate_count;      // of those that are not
    uint32_t longest;             // in links
    uint32_t *node_of;            // by link, if it is claimed
    KD_LIST(kd_bearing) bearings; // in the step's memory
} kd_chains;

// Claims their links.
kd_status kd_find_chains(kd_world *world, kd_chains *chains);

// The link with which a chain goes on past one end of this one, or KD_NONE.
uint32_t kd_link_beyond(const kd_world *world, uint32_t link, uint32_t end);

// Before the substeps: gives a chain whose particles were placed by hand its lengths back.
void kd_mend_chain(kd_world *world, const kd_chain_node *nodes, const kd_chain *chain);

// Room to solve one chain of up to `links` links; NULL when out of memory.
typedef struct kd_chain_row kd_chain_row;
kd_chain_row *kd_take_chain_rows(kd_arena *arena, uint32_t links);

// Corrects the shifts of one chain for this substep, and updates its pulls.
void kd_solve_chain(kd_world *world, kd_chain_node *nodes, const kd_chain *chain, kd_chain_row *rows);
