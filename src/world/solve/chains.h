// Chains: unbranched runs of links, each solved as a whole. chain_plan.c finds them, chains.c is the stage,
// chain_newton.c does the algebra, and chain_mending.c tidies up after a teleport.
#pragma once

#include "world/state.h"

// A particle of a chain, and the link from it to the next, which the last one lacks.
typedef struct kd_chain_node {
    uint32_t mover, link;
    float min_length, max_length, compliance, damping;

    // For the step in hand. A pull is a tension times h^2, so that pull / mass is a shift.
    kd_vec3 gap_at_start;
    float pull, pull_sum;
} kd_chain_node;

typedef struct kd_chain {
    uint32_t first, links; // it has one node more
    double reach;          // its greatest length; infinite if a link has compliance
    bool on_junction;      // an end of it is a particle that other links move too
} kd_chain;

typedef struct kd_chains {
    KD_LIST(kd_chain) list; // those on a junction come last
    KD_LIST(kd_chain_node) nodes;
    uint32_t separate_count; // of those that are not
    uint32_t longest;        // in links
} kd_chains;

// Claims their links.
kd_status kd_find_chains(kd_world *world, kd_chains *chains);

// Before the substeps: gives a chain whose particles were placed by hand its lengths back.
void kd_mend_chain(kd_world *world, const kd_chain_node *nodes, const kd_chain *chain);

// Room to solve one chain of up to `links` links; NULL when out of memory.
typedef struct kd_chain_row kd_chain_row;
kd_chain_row *kd_take_chain_rows(kd_arena *arena, uint32_t links);

// Corrects the shifts of one chain for this substep, and updates its pulls.
void kd_solve_chain(kd_world *world, kd_chain_node *nodes, const kd_chain *chain, kd_chain_row *rows);
