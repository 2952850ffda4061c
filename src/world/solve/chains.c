// The stage that solves chains. Those that share no particle go to different threads; those on a junction
// then take turns.
#include "world/solve/chain_bearings.h"

#define NODES_WORTH_A_THREAD 256
#define MOST_BATCHES 16

// A run of chains that one thread solves.
typedef struct batch {
    uint32_t begin, end;
    kd_chain_row *rows;
} batch;

typedef struct chain_stage {
    kd_world *world;
    kd_chains chains;
    batch batches[MOST_BATCHES];
    uint32_t batch_count;
} chain_stage;

// Cuts the separate chains into batches of about equal length.
static kd_status plan_chains(kd_world *world, void *self) {
    chain_stage *stage = self;
    const kd_chains *chains = &stage->chains;
    stage->world = world;
    KD_TRY(kd_find_chains(world, &stage->chains));
    uint64_t total = 0, dealt = 0;
    for (uint32_t i = 0; i < chains->separate_count; i++)
        total += chains->list.items[i].links + 1;
    uint32_t count = 1;
    while (count < MOST_BATCHES && count < (uint32_t)world->workers.threads &&
           count < total / NODES_WORTH_A_THREAD)
        count++;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        batch *part = &stage->batches[i];
        uint32_t longest = i == 0 ? chains->longest : 0; // the first lends its rows to those on a junction
        for (part->begin = next; dealt < total * (i + 1) / count; next++) {
            uint32_t links = chains->list.items[next].links;
            longest = links > longest ? links : longest;
            dealt += links + 1;
        }
        part->end = next;
        part->rows = kd_take_chain_rows(&world->plan.memory, longest);
    }
    stage->batch_count = count;
    return world->plan.memory.failed ? kd_out_of_memory() : KD_OK;
}

static void find_solids(const kd_world *world, kd_chains *chains) {
    for (uint32_t solid = world->roster.count; solid < world->nearby.solid_count; solid++) {
        uint32_t link = kd_thing_index(world->nearby.solids[solid].thing);
        if (world->plan.link_claimed[link])
            chains->nodes.items[chains->node_of[link]].solid = solid;
    }
}

// Newton's method starts from the last step's tensions, which are part of the world's state.
static kd_status load_chains(kd_world *world, void *self) {
    kd_chains *chains = &((chain_stage *)self)->chains;
    chains->bearings.items = NULL;
    chains->bearings.count = chains->bearings.capacity = 0;
    const kd_step *step = &world->step;
    for (uint32_t i = 0; i < chains->nodes.count; i++) {
        kd_chain_node *node = &chains->nodes.items[i];
        if (node->link == KD_NONE)
            continue;
        node->gap_at_start = kd_gap_at_start(step, node[0].mover, node[1].mover);
        node->pull = kd_tensions(world)[node->link] * step->h * step->h;
        node->pull_sum = 0;
        node->solid = KD_NONE;
    }
    for (uint32_t i = 0; i < chains->list.count; i++) {
        kd_chain *chain = &chains->list.items[i];
        chain->borne = false;
        if (chain->links > 1 || !chain->on_junction) // or it is the edge of a web, which it would only tear
            kd_mend_chain(world, chains->nodes.items + chain->first, chain);
    }
    return KD_OK;
}

static void solve_batch(const chain_stage *stage, batch part) {
    for (uint32_t i = part.begin; i < part.end; i++) {
        const kd_chain *chain = &stage->chains.list.items[i];
        kd_solve_chain(stage->world, stage->chains.nodes.items + chain->first, chain, part.rows);
    }
}

static void solve_batches(uint32_t begin, uint32_t end, void *context) {
    const chain_stage *stage = context;
    for (uint32_t i = begin; i < end; i++)
        solve_batch(stage, stage->batches[i]);
}

static void solve_chains(kd_world *world, void *self) {
    chain_stage *stage = self;
    if ((world->step.obstacles || world->step.coupling) && stage->chains.list.count > 0) {
        if (world->step.substep == 0)
            find_solids(world, &stage->chains);
        kd_find_bearings(world, &stage->chains);
    }
    kd_share_work(world, stage->batch_count, 1, solve_batches, stage);
    solve_batch(stage,
                (batch){stage->chains.separate_count, stage->chains.list.count, stage->batches[0].rows});
}

static void store_tensions(kd_world *world, void *self) {
    const kd_chains *chains = &((chain_stage *)self)->chains;
    float per_pull = 1 / (world->step.dt * world->step.h);
    for (uint32_t i = 0; i < chains->nodes.count; i++) {
        const kd_chain_node *node = &chains->nodes.items[i];
        if (node->link != KD_NONE)
            kd_tensions(world)[node->link] = node->pull_sum * per_pull;
    }
}

const kd_stage kd_chain_stage = {.size = sizeof(chain_stage),
                                 .plan = plan_chains,
                                 .prepare = load_chains,
                                 .solve = solve_chains,
                                 .commit = store_tensions};
