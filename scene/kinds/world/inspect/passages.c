// Finds the pairs that came near in the last step, and asks of each whether one went through the other.
#include "scene/kinds/world/inspect/crossing.h"
#include "scene/kinds/world/inspect/inspector.h"

#include <stdlib.h>

typedef struct search {
    inspector *eye;
    float dt;
    thing_list things;
    kd_pairs near; // movers and obstacles, as places in `things`, ascending
    inspection *seen;
} search;

static bool can_pass(const thing *one) {
    return one->reach > 0;
}

// A collider is the obstacle of whatever has a middle, so it is the mover only against ropes and cloth.
static bool is_worth_asking(const search *hunt, const thing *mover, const thing *obstacle) {
    bool has_middle = obstacle->kind != KD_KIND_LINK && obstacle->kind != KD_KIND_OBJECT;
    return (mover->has_moved || obstacle->has_moved || !hunt->eye->has_parted) &&
           !(mover->kind == KD_KIND_COLLIDER && has_middle) && things_meet(hunt->eye->world, mover, obstacle);
}

static kd_proxy proxy_of(const kd_world *world, const thing *one, uint32_t id) {
    kd_box bounds = thing_bounds(world, one);
    return (kd_proxy){bounds.low, id, bounds.high, one->owner + 1};
}

static bool find_near(search *hunt) {
    const kd_world *world = hunt->eye->world;
    kd_arena *memory = &hunt->eye->scratch;
    kd_proxy *obstacles = KD_TAKE_DIRTY(memory, kd_proxy, hunt->things.count);
    if (!obstacles)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < hunt->things.count; i++)
        if (hunt->things.items[i].is_obstacle)
            obstacles[count++] = proxy_of(world, &hunt->things.items[i], i);
    kd_grid grid = {0};
    bool ok = kd_grid_build(&grid, memory, obstacles, count);
    for (uint32_t i = 0; ok && count > 0 && i < hunt->things.count; i++)
        if (can_pass(&hunt->things.items[i])) {
            kd_proxy probe = proxy_of(world, &hunt->things.items[i], i);
            ok = kd_grid_query(&grid, memory, &probe, &hunt->near);
        }
    return ok;
}

static kd_id id_of(const kd_world *world, const thing *one) {
    if (one->corner_count > 1 && one->owner != KD_NONE)
        return kd_id_of(world, KD_KIND_OBJECT, one->owner);
    return kd_id_of(world, one->kind, one->index);
}

static void report(search *hunt, const encounter *pair, crossing how) {
    if (hunt->seen->passage_count++ > 0)
        return;
    passage_through *first = &hunt->seen->passage;
    first->travel = v3_length(encounter_travel(pair));
    first->is_buried = how == CROSSING_BURIED;
    inspect_label(hunt->eye, id_of(pair->world, pair->mover), first->mover);
    inspect_label(hunt->eye, id_of(pair->world, pair->obstacle), first->obstacle);
}

static entry *entry_of(const search *hunt, const thing *mover) {
    uint32_t particles = KD_TABLE(hunt->eye->world, PARTICLE)->count;
    return &hunt->eye->entries[mover->corner_count ? mover->corners[0] : particles + mover->index];
}

// Takes the pairs of one mover. To cross a sheet and cross it back, as a chord does at a fold, is nothing.
static void follow(search *hunt, const kd_pair *pairs, uint32_t count, bool *overlaps) {
    const kd_world *world = hunt->eye->world;
    encounter pair = {world, &hunt->things.items[pairs->a], .dt = hunt->dt}, pierced = {0};
    for (uint32_t i = 0; i < count; i++) {
        pair.obstacle = &hunt->things.items[pairs[i].b];
        if (!is_worth_asking(hunt, pair.mover, pair.obstacle))
            continue;
        if (!hunt->eye->has_parted && !*overlaps && pair.obstacle->kind != KD_KIND_OBJECT)
            *overlaps = things_overlap(world, pair.mover, pair.obstacle);
        if (!is_sheet(world, pair.obstacle)) {
            crossing how = cross_solid(&pair, entry_of(hunt, pair.mover));
            if (how != CROSSING_NONE)
                report(hunt, &pair, how);
        } else if (crosses_sheet(&pair)) {
            bool is_back = pierced.obstacle && pierced.obstacle->owner == pair.obstacle->owner;
            pierced = is_back ? (encounter){0} : pair;
        }
    }
    if (pierced.obstacle)
        report(hunt, &pierced, CROSSING_THROUGH);
}

bool inspect_passages(inspector *eye, float dt, inspection *seen, bool *is_amiss) {
    const kd_world *world = eye->world;
    if (!eye->entries) // a scene adds nothing once it runs
        eye->entries = calloc(1 + (size_t)KD_TABLE(world, PARTICLE)->count + KD_TABLE(world, COLLIDER)->count,
                              sizeof *eye->entries);
    search hunt = {eye, dt, .seen = seen};
    if (!eye->entries || !things_list(world, &eye->scratch, &hunt.things) || !find_near(&hunt))
        return false;
    for (uint32_t first = 0, end = 0; first < hunt.near.count; first = end) {
        while (end < hunt.near.count && hunt.near.items[end].a == hunt.near.items[first].a)
            end++;
        follow(&hunt, &hunt.near.items[first], end - first, is_amiss);
    }
    return true;
}
