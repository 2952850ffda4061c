// The broad phase: which of many boxes overlap.
//
// Boxes of like size share a level, where they are sorted by the cell of their low corner. Empty cells take
// no memory and no time, so outliers do no harm, and large boxes go to a coarser level.
#pragma once

#include "base/workers.h"
#include "world/arena.h"
#include "world/collide/box.h"

#define KD_GRID_LEVELS 12

typedef struct kd_proxy {
    kd_vec3 low;
    uint32_t id;
    kd_vec3 high;
    uint32_t clan; // proxies of one clan never pair; 0 is none
} kd_proxy;

typedef struct kd_pair {
    uint32_t a, b; // ids
} kd_pair;

typedef KD_LIST(kd_pair) kd_pairs;

typedef struct kd_grid_level {
    kd_proxy *proxies;
    uint64_t *keys; // ascending, then UINT64_MAX; NULL if the proxies are too few to be worth sorting
    uint32_t count;
    double origin[3], scale[3]; // cell = (x - origin) scale
    int64_t cells[3];           // along each axis
} kd_grid_level;

// All zero is empty.
typedef struct kd_grid {
    kd_grid_level levels[KD_GRID_LEVELS];
    int level_count;
} kd_grid;

static inline bool kd_proxies_meet(const kd_proxy *a, const kd_proxy *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y) & (a->low.z <= b->high.z) & (b->low.z <= a->high.z) &
           ((a->clan != b->clan) | (a->clan == 0));
}

// Each of these returns false when out of memory.

// Takes a copy of the proxies, and leaves them in another order.
bool kd_grid_build(kd_grid *grid, kd_arena *arena, kd_proxy *proxies, uint32_t count);

// Appends (the probe's id, the other's) for each proxy that it meets.
bool kd_grid_query(const kd_grid *grid, kd_arena *arena, const kd_proxy *probe, kd_pairs *found);

// Fills an empty list with all pairs that meet: a < b, ascending by a, then b. Ids are below `id_limit`.
// Threads help as far as the list has room beforehand.
bool kd_grid_pairs(const kd_grid *grid, const kd_workers *workers, kd_arena *arena, uint32_t id_limit,
                   kd_pairs *found);

// Empties it, and lets the arena reuse its memory.
void kd_grid_give_back(kd_grid *grid, kd_arena *arena);
