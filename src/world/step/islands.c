// Islands, and their groups. Assemblies last from step to step, and contacts join them anew in each: a
// union-find over what is awake costs less than splitting islands that have come apart.
#include "world/step/step.h"

typedef struct builder {
    const kd_world *world;
    const kd_collision *found;
    kd_islands *islands;
    kd_arena *memory, *scratch;
    uint32_t *parent;         // by node; never above it. It becomes `islands->island`.
    bool *is_in_assembly;     // by node
    const kd_islands *before; // those of the last attempt, or NULL
    kd_index_pairs dealt;     // items, and their islands
} builder;

static uint32_t root_of(uint32_t *parent, uint32_t node) {
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

// Given a root. Returns the new one.
static uint32_t join(uint32_t *parent, uint32_t root, uint32_t node) {
    uint32_t other = root_of(parent, node), low = root < other ? root : other;
    parent[root] = parent[other] = low;
    return low;
}

// Until the islands are numbered, that of an assembly is its first node.
static void add_assembly(builder *b, uint32_t first, const kd_plan *plan) {
    const kd_thing *members = KD_PLAN_ITEMS(plan, kd_thing, KD_PLAN_NODES);
    for (uint32_t i = 0; i < KD_PLAN_COUNT(plan, KD_PLAN_NODES); i++) {
        KD_ASSERT(kd_is_awake(kd_node_of(b->world, members[i])));
        uint32_t node = kd_cache_of(b->world, members[i])->step_index;
        b->parent[node] = first;
        b->is_in_assembly[node] = true;
    }
    kd_assembly made = {plan, first};
    const kd_assembly *old = b->before ? &b->before->assemblies.items[b->islands->assemblies.count] : NULL;
    made.tensions = old ? old->tensions : KD_TAKE_DIRTY(b->memory, float, KD_PLAN_COUNT(plan, KD_PLAN_LINKS));
    made.loads =
        old ? old->loads : KD_TAKE_DIRTY(b->memory, kd_joint_loads, KD_PLAN_COUNT(plan, KD_PLAN_JOINTS));
    KD_PUSH(b->memory, b->islands->assemblies, made);
}

static void list_assemblies(builder *b) {
    const kd_collision *found = b->found;
    for (uint32_t node = 0; node < found->first_kinematic; node++) {
        if (b->is_in_assembly[node])
            continue;
        b->parent[node] = node;
        bool may_have_plan = node < found->first_body || found->summaries[node].has_joints;
        uint32_t handle = may_have_plan ? kd_node_cache_of(b->world, found->nodes[node])->plan : 0;
        if (handle)
            add_assembly(b, node, kd_plan_at(b->world, handle));
    }
}

static bool is_pinned_solid(const builder *b, uint32_t solid) {
    return kd_solid_is_pinned(b->world, &b->found->solids.items[solid]);
}

static void join_by_contacts(builder *b) {
    const kd_collision *found = b->found;
    for (uint32_t node = found->first_body; node < found->first_kinematic; node++) {
        const kd_contact_run *run = &found->runs[node - found->first_body];
        uint32_t root = root_of(b->parent, node);
        for (const kd_contact_key *key = run->keys, *end = key + run->count; key < end; key++)
            if (key->partner_kind == KD_CONTACT_FREE && b->parent[key->partner] != root)
                root = join(b->parent, root, key->partner);
    }
    for (uint32_t i = 0; i < found->solid_pairs.count; i++) {
        kd_index_pair pair = found->solid_pairs.items[i];
        if (!is_pinned_solid(b, pair.a))
            join(b->parent, root_of(b->parent, kd_node_of_solid(found, pair.a)),
                 kd_node_of_solid(found, pair.b));
    }
    for (uint32_t i = 0; i < found->solids_near_bodies.count; i++) {
        kd_index_pair pair = found->solids_near_bodies.items[i];
        if (!is_pinned_solid(b, pair.a))
            join(b->parent, root_of(b->parent, kd_node_of_solid(found, pair.a)), pair.b);
    }
}

static void add_work(kd_island *island, uint64_t work) {
    island->work = island->work + work < UINT32_MAX ? (uint32_t)(island->work + work) : UINT32_MAX;
}

static void number_islands(builder *b) {
    const kd_collision *found = b->found;
    kd_islands *islands = b->islands;
    for (uint32_t node = 0; node < found->first_kinematic; node++) {
        bool is_root = b->parent[node] == node;
        if (is_root)
            islands->list.items[islands->list.count++] = (kd_island){0};
        b->parent[node] = is_root ? islands->list.count - 1 : b->parent[b->parent[node]];
        kd_island *island = &islands->list.items[b->parent[node]];
        uint32_t contacts = node < found->first_body ? 0 : found->runs[node - found->first_body].count;
        island->cost += 1 + contacts;
        add_work(island, node < found->first_body ? 1 : (uint64_t)KD_WORK_OF_A_BODY * (1 + contacts));
        island->has_bodies |= node >= found->first_body;
        island->has_contacts_of_bodies |= contacts > 0;
        island->is_fresh |= !b->before || b->before->list.items[b->before->island[node]].is_retried;
    }
    for (kd_assembly *assembly = islands->assemblies.items; assembly < KD_END(islands->assemblies);
         assembly++) {
        kd_island *island = &islands->list.items[assembly->island = islands->island[assembly->island]];
        uint32_t links = KD_PLAN_COUNT(assembly->plan, KD_PLAN_LINKS),
                 joints = KD_PLAN_COUNT(assembly->plan, KD_PLAN_JOINTS);
        island->cost += links + joints;
        add_work(island, links + (uint64_t)KD_WORK_OF_A_BODY * joints);
        island->traits |= assembly->plan->hangs ? KD_ISLAND_HANGS : 0;
    }
}

static void count_solid_pairs(builder *b) {
    const kd_collision *found = b->found;
    uint32_t *counts =
        found->solid_pairs.count > 0 ? KD_TAKE(b->scratch, uint32_t, b->islands->list.count) : NULL;
    for (uint32_t i = 0; counts && i < found->solid_pairs.count; i++)
        counts[b->islands->island[kd_node_of_solid(found, found->solid_pairs.items[i].b)]]++;
    for (uint32_t i = 0; counts && i < b->islands->list.count; i++)
        add_work(&b->islands->list.items[i], counts[i] / KD_SOLID_PAIRS_A_UNIT_OF_WORK);
}

static void add_to_task(builder *b, kd_island *island, uint32_t *open) {
    kd_islands *islands = b->islands;
    if (*open == KD_NONE || islands->tasks.items[*open].cost + island->cost > KD_GROUP_COST) {
        if (!KD_ROOM(b->memory, islands->tasks, 1))
            return;
        *open = islands->tasks.count++;
        islands->tasks.items[*open] =
            (kd_group_task){(int)b->world->contents.settings.substeps << island->substep_doublings,
                            1 << island->pass_doublings};
    }
    island->task = *open;
    island->place = islands->tasks.items[*open].island_count++;
    islands->tasks.items[*open].cost += island->cost;
}

// Those with a cost above `least` and up to `most`. Neighbours in the list are neighbours in space.
static void make_tasks(builder *b, uint64_t least, uint64_t most) {
    uint32_t open[KD_MOST_SUBSTEP_DOUBLINGS + 1][KD_MOST_PASS_DOUBLINGS + 1];
    memset(open, 0xFF, sizeof open);
    for (kd_island *island = b->islands->list.items; island < KD_END(b->islands->list); island++)
        if (island->is_fresh && island->cost > least && island->cost <= most)
            add_to_task(b, island, &open[island->substep_doublings][island->pass_doublings]);
}

// An island that is more than one thread's share is solved by all of them. The rest go the largest first.
static void group_islands(builder *b) {
    uint64_t total = 0, threads = (uint64_t)b->world->jobs.workers.threads;
    for (uint32_t i = 0; i < b->islands->list.count; i++)
        total += b->islands->list.items[i].is_fresh ? b->islands->list.items[i].cost : 0;
    uint64_t share = (total + total / 5) / threads;
    share = share > KD_GROUP_COST ? share : KD_GROUP_COST;
    make_tasks(b, share, UINT64_MAX);
    b->islands->large_count = b->islands->tasks.count;
    make_tasks(b, KD_GROUP_COST, share);
    make_tasks(b, 0, KD_GROUP_COST);
}

static void note_for(builder *b, uint32_t item, uint32_t island) {
    b->dealt.items[b->dealt.count] = (kd_index_pair){item, b->islands->list.items[island].task};
    b->dealt.count += b->islands->list.items[island].is_fresh;
}

static void note(builder *b, uint32_t item, uint32_t node) {
    note_for(b, item, b->islands->island[node]);
}

static kd_selection *selection_of(const builder *b, uint32_t task, size_t field) {
    return (kd_selection *)((unsigned char *)&b->islands->tasks.items[task] + field);
}

// Gives each task the items that were noted for it, in their order, as one of its selections.
static void deal(builder *b, size_t field) {
    uint32_t count = b->dealt.count, *next = count > 0 ? KD_TAKE_DIRTY(b->memory, uint32_t, count) : NULL;
    b->dealt.count = 0;
    if (!next)
        return;
    for (uint32_t i = 0; i < count; i++)
        selection_of(b, b->dealt.items[i].b, field)->count++;
    for (uint32_t task = 0; task < b->islands->tasks.count; task++) {
        kd_selection *selection = selection_of(b, task, field);
        selection->indices = next;
        next += selection->count;
        selection->count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        kd_selection *selection = selection_of(b, b->dealt.items[i].b, field);
        selection->indices[selection->count++] = b->dealt.items[i].a;
    }
}

static void deal_nodes(builder *b) {
    const kd_collision *found = b->found;
    for (uint32_t i = 0; i < b->islands->assemblies.count; i++)
        note_for(b, i, b->islands->assemblies.items[i].island);
    deal(b, offsetof(kd_group_task, assemblies));
    for (uint32_t node = 0; node < found->first_body; node++)
        if (!b->is_in_assembly[node])
            note(b, node, node);
    deal(b, offsetof(kd_group_task, loose_particles));
    for (uint32_t node = found->first_body; node < found->first_kinematic; node++)
        note(b, node, node);
    deal(b, offsetof(kd_group_task, bodies));
    // Bodies are the last kind in the awake set.
    for (uint32_t i = found->node_count - (found->first_collider - found->first_body); i < found->node_count;
         i++) {
        uint32_t node = kd_cache_of(b->world, b->world->awake_set.items[i])->step_index;
        if (node < found->first_kinematic)
            note(b, node, node);
    }
    deal(b, offsetof(kd_group_task, sorted_bodies));
}

static void deal_solids(builder *b) {
    const kd_collision *found = b->found;
    for (uint32_t link = found->first_body; link < found->moving_solids; link++)
        if (!is_pinned_solid(b, link))
            note(b, link, kd_node_of_solid(found, link));
    deal(b, offsetof(kd_group_task, links));
    for (uint32_t i = 0; i < found->solid_pairs.count; i++)
        note(b, i, kd_node_of_solid(found, found->solid_pairs.items[i].b));
    deal(b, offsetof(kd_group_task, solid_pairs));
    for (uint32_t i = 0; i < found->solids_near_bodies.count; i++)
        note(b, i, found->solids_near_bodies.items[i].b);
    deal(b, offsetof(kd_group_task, solids_near_bodies));
}

bool kd_build_islands(kd_step *step, bool again) {
    const kd_collision *found = &step->found;
    kd_arena *memory = &step->world->jobs.results, *scratch = kd_job_pool_scratch(&step->world->jobs);
    uint32_t count = found->first_kinematic;
    kd_islands *islands = &step->islands;
    const kd_islands before = *islands;
    *islands = (kd_islands){found,
                            .island = KD_TAKE_DIRTY(memory, uint32_t, count),
                            again ? before.state : KD_TAKE_DIRTY(memory, uint32_t, count),
                            again ? before.motions : KD_TAKE_DIRTY(memory, kd_node_motion, count),
                            again ? before.loans : KD_TAKE_DIRTY(memory, kd_loan, count),
                            again ? before.borne : KD_TAKE_DIRTY(memory, kd_twist, count),
                            KD_TAKE_DIRTY(memory, uint32_t, found->moving_solids)};
    builder b = {step->world,
                 found,
                 islands,
                 memory,
                 scratch,
                 islands->island,
                 KD_TAKE(scratch, bool, count),
                 again ? &before : NULL};
    size_t most =
        (size_t)count + found->moving_solids + found->solid_pairs.count + found->solids_near_bodies.count + 1;
    if (!KD_ROOM(memory, islands->list, count) || !KD_ROOM(scratch, b.dealt, most) || memory->failed ||
        scratch->failed)
        return false;
    list_assemblies(&b);
    join_by_contacts(&b);
    number_islands(&b);
    count_solid_pairs(&b);
    kd_choose_effort(step);
    group_islands(&b);
    if (memory->failed || scratch->failed)
        return false;
    deal_nodes(&b);
    deal_solids(&b);
    return !memory->failed;
}
