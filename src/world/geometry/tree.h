// Dynamic AABB trees with eight children to a node, so that one vector instruction tests them all.
//
// Proxies come and go as in an R-tree (Guttman 1984). A tree that has changed much is built again from the
// top down. Several trees share one pool of nodes and proxies, so a proxy can pass from one to another
// without allocating. The order in which a search meets proxies depends on history; callers must not.
#pragma once

#include "base/dispatch.h"
#include "world/geometry/aabb.h"

#define KD_TREE_WIDTH 8
#define KD_MOST_TREES 8
#define KD_TREE_STACK 256 // room for a depth of 36; a tree of every possible proxy needs under 16

// The children of a leaf are proxies. A place in a tree is node * KD_TREE_WIDTH + lane.
typedef struct kd_tree_node {
    // What a search finds in each lane: a node, or a proxy's item. So it need not read the proxies.
    _Alignas(64) uint32_t found[KD_TREE_WIDTH];
    uint32_t parent; // a place, or KD_NONE; of a free node, the next
    uint32_t count, tree, is_leaf;
    _Alignas(64) float bounds[3][2][KD_TREE_WIDTH]; // by axis; low, then high. Spare lanes are KD_NOWHERE.
    uint32_t children[KD_TREE_WIDTH];
} kd_tree_node;

typedef struct kd_proxy {
    kd_aabb box;
    uint32_t item;  // the caller's
    uint32_t place; // of a free proxy, the next
} kd_proxy;

typedef struct kd_tree {
    uint32_t root;                 // means nothing while `count` is 0
    uint32_t count, edits, refits; // the last two since it was built
    float built_cost;
} kd_tree;

typedef struct kd_tree_search kd_tree_search;
typedef struct kd_tree_packet kd_tree_packet;
typedef struct kd_tree_cast kd_tree_cast;

typedef struct kd_packet_hit {
    uint32_t item;
    uint32_t boxes; // a bit for each that it overlaps
} kd_packet_hit;

typedef struct kd_tree_kernels {
    uint32_t (*overlap)(kd_tree_search *search, uint32_t *items, uint32_t room);
    uint32_t (*overlap_packet)(kd_tree_packet *packet, kd_packet_hit *hits, uint32_t room);
    void (*cast)(kd_tree_cast *cast, uint32_t root);
} kd_tree_kernels;

KD_WIDE_DECLARE(kd_tree_kernels, kd_tree_walks);

// Proxy 0 is never used, so that it can mean none.
typedef struct kd_forest {
    const kd_tree_kernels *kernels;
    bool planar; // z is ignored
    kd_tree trees[KD_MOST_TREES];
    kd_tree_node *nodes;
    kd_proxy *proxies;
    struct kd_tree_seed *seeds; // scratch for building
    uint32_t node_capacity, node_count, free_node, free_nodes;
    uint32_t proxy_capacity, proxy_count, free_proxy;
} kd_forest;

// Makes room for so many proxies in all. Within that, nothing below can fail.
bool kd_forest_reserve(kd_forest *forest, const kd_allocator *allocator, uint32_t proxies);
void kd_forest_release(kd_forest *forest, const kd_allocator *allocator);

uint32_t kd_forest_add(kd_forest *forest, uint32_t tree, kd_aabb box, uint32_t item);
void kd_forest_remove(kd_forest *forest, uint32_t proxy);
void kd_forest_move(kd_forest *forest, uint32_t proxy, uint32_t tree, kd_aabb box);

static inline uint32_t kd_forest_tree_of(const kd_forest *forest, uint32_t proxy) {
    return forest->nodes[forest->proxies[proxy].place / KD_TREE_WIDTH].tree;
}

// After the boxes of a tree's proxies were written in place. It is built again if it has become loose.
void kd_forest_refit(kd_forest *forest, uint32_t which);

// Builds a tree again if many proxies have come or gone.
void kd_forest_tidy(kd_forest *forest, uint32_t which);

// Writes the items of a tree, with those that are near in space near in order. Returns the end.
uint32_t *kd_forest_list(const kd_forest *forest, uint32_t tree, uint32_t *items);

bool kd_forest_is_valid(const kd_forest *forest);

// A search for the proxies that overlap a box, in the trees whose bits are set.
struct kd_tree_search {
    const kd_forest *forest;
    kd_aabb box;
    uint32_t depth, stack[KD_TREE_STACK];
};

static inline void kd_begin_search(kd_tree_search *search, const kd_forest *forest, uint32_t trees,
                                   kd_aabb box) {
    search->forest = forest;
    search->box = box;
    search->depth = 0;
    for (uint32_t tree = 0; trees >> tree; tree++)
        if (trees >> tree & 1 && forest->trees[tree].count > 0)
            search->stack[search->depth++] = forest->trees[tree].root;
}

// Writes some more of their items, and returns how many: 0 at the end. `room` is at least KD_TREE_WIDTH.
static inline uint32_t kd_search_on(kd_tree_search *search, uint32_t *items, uint32_t room) {
    return search->depth > 0 ? search->forest->kernels->overlap(search, items, room) : 0;
}

typedef struct kd_tree_iterator {
    kd_tree_search search;
    uint32_t left, items[2 * KD_TREE_WIDTH];
} kd_tree_iterator;

static inline kd_tree_iterator *kd_iterate(kd_tree_iterator *iterator, const kd_forest *forest,
                                           uint32_t trees, kd_aabb box) {
    kd_begin_search(&iterator->search, forest, trees, box);
    iterator->left = 0;
    return iterator;
}

static inline bool kd_next_item(kd_tree_iterator *iterator, uint32_t *item) {
    if (iterator->left == 0)
        iterator->left = kd_search_on(&iterator->search, iterator->items, 2 * KD_TREE_WIDTH);
    if (iterator->left == 0)
        return false;
    *item = iterator->items[--iterator->left];
    return true;
}

// Declares `item`, and an iterator beside it. The trees must not change meanwhile.
#define KD_FOR_EACH_OVERLAP(item, forest, trees, box)                                                        \
    kd_tree_iterator item##_iterator;                                                                        \
    kd_iterate(&item##_iterator, forest, trees, box);                                                        \
    for (uint32_t item; kd_next_item(&item##_iterator, &(item));)

// One search for up to KD_TREE_WIDTH boxes. Neighbours pass through the same nodes, so they share that work.
struct kd_tree_packet {
    kd_tree_search search;         // for a box that holds them all
    kd_tree_node boxes;            // only its bounds and its count are used
    int32_t limits[KD_TREE_WIDTH]; // each box finds only the items below its own
};

static inline void kd_set_lane_box(kd_tree_node *node, uint32_t lane, kd_aabb box) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[axis][0][lane] = v3_along(box.low, axis);
        node->bounds[axis][1][lane] = v3_along(box.high, axis);
    }
}

static inline kd_aabb kd_lane_box(const kd_tree_node *node, uint32_t lane) {
    return (kd_aabb){{node->bounds[0][0][lane], node->bounds[1][0][lane], node->bounds[2][0][lane]},
                     {node->bounds[0][1][lane], node->bounds[1][1][lane], node->bounds[2][1][lane]}};
}

// A sphere that goes from `from` to `from + travel`. `visit` is shown the item of each proxy that it may
// touch, roughly the nearest first, and may lower `fraction` or `radius` to cut the search short.
struct kd_tree_cast {
    const kd_forest *forest;
    kd_vec3 from, travel;
    float fraction, radius;
    void (*visit)(kd_tree_cast *cast, uint32_t item);
};

static inline void kd_forest_cast(kd_tree_cast *cast, uint32_t trees) {
    for (uint32_t tree = 0; trees >> tree; tree++)
        if (trees >> tree & 1 && cast->forest->trees[tree].count > 0)
            cast->forest->kernels->cast(cast, cast->forest->trees[tree].root);
}
