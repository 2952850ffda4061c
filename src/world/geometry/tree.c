#include "world/geometry/tree.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "world/support/tuning.h"

#include <string.h>

#define WIDTH KD_TREE_WIDTH
#define SPARE_NODES 32 // more than one insertion can take

typedef struct kd_tree_seed {
    float centre[3];
    uint32_t proxy;
} kd_tree_seed;

// Building uses about a seventh as many nodes as proxies. The rest lets many insertions pass between builds.
bool kd_forest_reserve(kd_forest *forest, const kd_allocator *allocator, uint32_t proxies) {
    if (proxies < forest->proxy_capacity)
        return true;
    kd_forest grown = *forest;
    grown.proxy_capacity =
        proxies + 1 > forest->proxy_capacity / 2 * 3 ? proxies + 1 : forest->proxy_capacity / 2 * 3;
    grown.node_capacity = grown.proxy_capacity / 4 + 4 * SPARE_NODES;
    grown.nodes = kd_allocate(allocator, grown.node_capacity, sizeof *grown.nodes);
    grown.proxies = kd_allocate(allocator, grown.proxy_capacity, sizeof *grown.proxies);
    grown.seeds = kd_allocate(allocator, grown.proxy_capacity, sizeof *grown.seeds);
    bool fits = grown.nodes && grown.proxies && grown.seeds;
    if (fits && forest->nodes) {
        memcpy(grown.nodes, forest->nodes, forest->node_count * sizeof *grown.nodes);
        memcpy(grown.proxies, forest->proxies, (forest->proxy_count + 1) * sizeof *grown.proxies);
    }
    kd_forest_release(fits ? forest : &grown, allocator);
    if (fits)
        *forest = grown;
    return fits;
}

void kd_forest_release(kd_forest *forest, const kd_allocator *allocator) {
    kd_release(allocator, forest->nodes);
    kd_release(allocator, forest->proxies);
    kd_release(allocator, forest->seeds);
}

static kd_aabb node_box(const kd_tree_node *node) {
    kd_aabb box = KD_NOWHERE;
    for (uint32_t lane = 0; lane < node->count; lane++)
        box = kd_aabb_union(box, kd_lane_box(node, lane));
    return box;
}

// In proportion to the chance that a search enters it.
static inline float cost_of(kd_aabb box) {
    return (box.high.x - box.low.x) + (box.high.y - box.low.y) + (box.high.z - box.low.z);
}

static uint32_t new_node(kd_forest *forest, uint32_t tree, bool is_leaf) {
    uint32_t index = forest->free_nodes > 0 ? forest->free_node : forest->node_count++;
    KD_ASSERT(index < forest->node_capacity);
    kd_tree_node *node = &forest->nodes[index];
    if (forest->free_nodes > 0) {
        forest->free_node = node->parent;
        forest->free_nodes--;
    }
    node->parent = KD_NONE;
    node->count = 0;
    node->tree = tree;
    node->is_leaf = is_leaf;
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        kd_set_lane_box(node, lane, KD_NOWHERE);
    return index;
}

static void free_node(kd_forest *forest, uint32_t index) {
    forest->nodes[index].parent = forest->free_node;
    forest->free_node = index;
    forest->free_nodes++;
}

static void set_child(kd_forest *forest, uint32_t index, uint32_t lane, uint32_t child, kd_aabb box) {
    kd_tree_node *node = &forest->nodes[index];
    node->children[lane] = child;
    node->found[lane] = node->is_leaf ? forest->proxies[child].item : child;
    kd_set_lane_box(node, lane, box);
    *(node->is_leaf ? &forest->proxies[child].place : &forest->nodes[child].parent) = index * WIDTH + lane;
}

static void append_child(kd_forest *forest, uint32_t index, uint32_t child, kd_aabb box) {
    set_child(forest, index, forest->nodes[index].count++, child, box);
}

static void refit_ancestors(kd_forest *forest, uint32_t index) {
    for (uint32_t place; (place = forest->nodes[index].parent) != KD_NONE; index = place / WIDTH) {
        kd_aabb box = node_box(&forest->nodes[index]),
                old = kd_lane_box(&forest->nodes[place / WIDTH], place % WIDTH);
        if (v3_largest(v3_sub(box.low, old.low)) + v3_largest(v3_sub(box.high, old.high)) == 0)
            return;
        kd_set_lane_box(&forest->nodes[place / WIDTH], place % WIDTH, box);
    }
}

static kd_tree_seed seed_of(kd_aabb box, uint32_t proxy) {
    kd_vec3 centre = kd_aabb_centre(box);
    return (kd_tree_seed){{centre.x, centre.y, centre.z}, proxy};
}

static int longest_axis(const kd_tree_seed *seeds, uint32_t count) {
    kd_aabb box = KD_NOWHERE;
    for (uint32_t i = 0, stride = 1 + count / 64; i < count; i += stride) {
        kd_vec3 centre = {seeds[i].centre[0], seeds[i].centre[1], seeds[i].centre[2]};
        box = kd_aabb_union(box, (kd_aabb){centre, centre});
    }
    kd_vec3 size = v3_sub(box.high, box.low);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Moves to the front those below a value, or else those that are not above it. It has no branch to
// mispredict.
static inline uint32_t partition(kd_tree_seed *seeds, uint32_t count, int axis, float pivot, bool or_equal) {
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        kd_tree_seed seed = seeds[i];
        bool is_lower = or_equal ? !(seeds[i].centre[axis] > pivot) : seeds[i].centre[axis] < pivot;
        seeds[i] = seeds[lower];
        seeds[lower] = seed;
        lower += is_lower;
    }
    return lower;
}

// Puts first the `wanted` seeds that are lowest along the longest side, by quickselect.
static void split_seeds(kd_tree_seed *seeds, uint32_t count, uint32_t wanted) {
    int axis = longest_axis(seeds, count);
    for (uint32_t pick = count; wanted > 0 && wanted < count;) {
        pick = pick * 1664525u + 1013904223u;
        float a = seeds[(uint64_t)pick * count >> 32].centre[axis], b = seeds[wanted].centre[axis],
              c = seeds[count / 2].centre[axis];
        float pivot = kd_clampf(a, kd_minf(b, c), kd_maxf(b, c));
        uint32_t lower = partition(seeds, count, axis, pivot, false);
        if (lower >= wanted) {
            count = lower;
            continue;
        }
        if (lower == 0)
            lower = partition(seeds, count, axis, pivot, true);
        seeds += lower;
        count -= lower;
        wanted = wanted > lower ? wanted - lower : 0;
    }
}

static uint32_t build_node(kd_forest *forest, uint32_t tree, kd_tree_seed *seeds, uint32_t count);

// Gives a node a child for each `share` of the seeds.
static void build_children(kd_forest *forest, uint32_t index, kd_tree_seed *seeds, uint32_t count,
                           uint32_t share) {
    if (count <= share) {
        uint32_t child = build_node(forest, forest->nodes[index].tree, seeds, count);
        append_child(forest, index, child, node_box(&forest->nodes[child]));
        return;
    }
    uint32_t lower = (count + share - 1) / share / 2 * share;
    split_seeds(seeds, count, lower);
    build_children(forest, index, seeds, lower, share);
    build_children(forest, index, seeds + lower, count - lower, share);
}

static uint32_t build_node(kd_forest *forest, uint32_t tree, kd_tree_seed *seeds, uint32_t count) {
    uint32_t index = new_node(forest, tree, count <= WIDTH), share = WIDTH;
    if (count <= WIDTH) {
        for (uint32_t i = 0; i < count; i++)
            append_child(forest, index, seeds[i].proxy, forest->proxies[seeds[i].proxy].box);
        return index;
    }
    while (share * WIDTH < count)
        share *= WIDTH;
    build_children(forest, index, seeds, count, share);
    return index;
}

// Frees a subtree, and lists its proxies. Returns the end of the list.
static kd_tree_seed *dismantle(kd_forest *forest, uint32_t index, kd_tree_seed *seeds) {
    const kd_tree_node *node = &forest->nodes[index];
    for (uint32_t lane = 0; lane < node->count; lane++) {
        if (node->is_leaf)
            *seeds++ = seed_of(forest->proxies[node->children[lane]].box, node->children[lane]);
        else
            seeds = dismantle(forest, node->children[lane], seeds);
    }
    free_node(forest, index);
    return seeds;
}

static void rebuild(kd_forest *forest, uint32_t which) {
    kd_tree *tree = &forest->trees[which];
    if (tree->count > 0) {
        dismantle(forest, tree->root, forest->seeds);
        tree->root = build_node(forest, which, forest->seeds, tree->count);
    }
    *tree = (kd_tree){tree->root, tree->count};
}

static uint32_t cheapest_lane(const kd_tree_node *node, kd_aabb box) {
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        kd_aabb own = kd_lane_box(node, lane);
        float cost =
            cost_of(kd_aabb_union(own, box)) - 0.95f * cost_of(own); // its growth, and a little of its size
        best = cost < least ? lane : best;
        least = kd_minf(cost, least);
    }
    return best;
}

// A node that is full gives half of its children to a new sibling.
static void insert_child(kd_forest *forest, uint32_t index, uint32_t child, kd_aabb box) {
    kd_tree_node *node = &forest->nodes[index];
    if (node->count < WIDTH) {
        append_child(forest, index, child, box);
        refit_ancestors(forest, index);
        return;
    }
    kd_tree_node full = *node;
    kd_tree_seed seeds[WIDTH + 1];
    for (uint32_t lane = 0; lane <= WIDTH; lane++)
        seeds[lane] = seed_of(lane < WIDTH ? kd_lane_box(&full, lane) : box, lane);
    split_seeds(seeds, WIDTH + 1, WIDTH / 2 + 1);
    uint32_t sibling = new_node(forest, full.tree, full.is_leaf);
    for (; node->count > 0; node->count--)
        kd_set_lane_box(node, node->count - 1, KD_NOWHERE);
    for (uint32_t i = 0; i <= WIDTH; i++) {
        uint32_t lane = seeds[i].proxy;
        append_child(forest, i <= WIDTH / 2 ? index : sibling, lane < WIDTH ? full.children[lane] : child,
                     lane < WIDTH ? kd_lane_box(&full, lane) : box);
    }
    if (full.parent == KD_NONE) {
        forest->trees[full.tree].root = new_node(forest, full.tree, false);
        append_child(forest, forest->trees[full.tree].root, index, KD_NOWHERE);
    }
    kd_set_lane_box(&forest->nodes[node->parent / WIDTH], node->parent % WIDTH, node_box(node));
    insert_child(forest, node->parent / WIDTH, sibling, node_box(&forest->nodes[sibling]));
}

static void insert_proxy(kd_forest *forest, uint32_t which, uint32_t proxy) {
    if (forest->node_count - forest->free_nodes + SPARE_NODES > forest->node_capacity)
        for (uint32_t k = 0; k < KD_MOST_TREES; k++)
            rebuild(forest, k);
    kd_tree *tree = &forest->trees[which];
    if (tree->count++ == 0)
        tree->root = new_node(forest, which, true);
    tree->edits++;
    kd_aabb box = forest->proxies[proxy].box;
    uint32_t index = tree->root;
    while (!forest->nodes[index].is_leaf)
        index = forest->nodes[index].children[cheapest_lane(&forest->nodes[index], box)];
    insert_child(forest, index, proxy, box);
}

static void remove_child(kd_forest *forest, uint32_t place) {
    uint32_t index = place / WIDTH;
    kd_tree_node *node = &forest->nodes[index];
    uint32_t last = --node->count, parent = node->parent;
    if (place % WIDTH != last)
        set_child(forest, index, place % WIDTH, node->children[last], kd_lane_box(node, last));
    kd_set_lane_box(node, last, KD_NOWHERE);
    if (node->count > 0) {
        refit_ancestors(forest, index);
        return;
    }
    free_node(forest, index);
    if (parent != KD_NONE)
        remove_child(forest, parent);
}

static void extract_proxy(kd_forest *forest, uint32_t proxy) {
    kd_tree *tree = &forest->trees[kd_forest_tree_of(forest, proxy)];
    tree->count--;
    tree->edits++;
    remove_child(forest, forest->proxies[proxy].place);
}

uint32_t kd_forest_add(kd_forest *forest, uint32_t tree, kd_aabb box, uint32_t item) {
    uint32_t proxy = forest->free_proxy ? forest->free_proxy : ++forest->proxy_count;
    KD_ASSERT(proxy < forest->proxy_capacity);
    if (forest->free_proxy)
        forest->free_proxy = forest->proxies[proxy].place;
    forest->proxies[proxy] = (kd_proxy){box, item};
    insert_proxy(forest, tree, proxy);
    return proxy;
}

void kd_forest_remove(kd_forest *forest, uint32_t proxy) {
    extract_proxy(forest, proxy);
    forest->proxies[proxy].place = forest->free_proxy;
    forest->free_proxy = proxy;
}

void kd_forest_move(kd_forest *forest, uint32_t proxy, uint32_t tree, kd_aabb box) {
    extract_proxy(forest, proxy);
    forest->proxies[proxy].box = box;
    insert_proxy(forest, tree, proxy);
}

KD_ALWAYS_INLINE void prefetch_proxies(const kd_forest *forest, const kd_tree_node *node) {
    for (uint32_t lane = 0; node->is_leaf && lane < node->count; lane++)
        KD_PREFETCH(&forest->proxies[node->children[lane]]);
}

static kd_aabb refit_node(kd_forest *forest, uint32_t index, float *cost) {
    kd_tree_node *node = &forest->nodes[index];
    kd_aabb whole = KD_NOWHERE;
    for (uint32_t lane = 0; !node->is_leaf && lane < node->count; lane++)
        kd_prefetch_bytes(&forest->nodes[node->children[lane]], sizeof *node);
    for (uint32_t lane = 0; lane < node->count; lane++) {
        uint32_t child = node->children[lane];
        if (!node->is_leaf && lane + 1 < node->count)
            prefetch_proxies(forest, &forest->nodes[node->children[lane + 1]]);
        kd_aabb box = node->is_leaf ? forest->proxies[child].box : refit_node(forest, child, cost);
        kd_set_lane_box(node, lane, box);
        whole = kd_aabb_union(box, whole);
    }
    *cost += cost_of(whole);
    return whole;
}

void kd_forest_refit(kd_forest *forest, uint32_t which) {
    kd_tree *tree = &forest->trees[which];
    float cost = 0;
    if (tree->count > 0)
        refit_node(forest, tree->root, &cost);
    if (tree->refits++ == 0)
        tree->built_cost = cost;
    if (cost > KD_TREE_LOOSENESS * tree->built_cost || tree->refits > KD_TREE_REFITS_A_BUILD)
        rebuild(forest, which);
}

void kd_forest_tidy(kd_forest *forest, uint32_t which) {
    if (forest->trees[which].edits > forest->trees[which].count / 2 + KD_TREE_EDITS_A_BUILD)
        rebuild(forest, which);
}

static uint32_t *list_node(const kd_forest *forest, uint32_t index, uint32_t *items) {
    const kd_tree_node *node = &forest->nodes[index];
    for (uint32_t lane = 0; !node->is_leaf && lane < node->count; lane++)
        KD_PREFETCH(&forest->nodes[node->found[lane]]);
    for (uint32_t lane = 0; lane < node->count; lane++) {
        if (node->is_leaf)
            *items++ = node->found[lane];
        else
            items = list_node(forest, node->found[lane], items);
    }
    return items;
}

uint32_t *kd_forest_list(const kd_forest *forest, uint32_t tree, uint32_t *items) {
    return forest->trees[tree].count > 0 ? list_node(forest, forest->trees[tree].root, items) : items;
}

// Counts the proxies below a node; KD_NONE if a link or a box is wrong.
static uint32_t count_valid(const kd_forest *forest, uint32_t index, uint32_t tree) {
    const kd_tree_node *node = &forest->nodes[index];
    uint32_t sum = 0;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        uint32_t child = node->children[lane], below = node->is_leaf ? 1 : count_valid(forest, child, tree);
        kd_aabb box = node->is_leaf ? forest->proxies[child].box : node_box(&forest->nodes[child]);
        uint32_t place = node->is_leaf ? forest->proxies[child].place : forest->nodes[child].parent;
        if (below == KD_NONE || place != index * WIDTH + lane || !kd_aabb_holds(kd_lane_box(node, lane), box))
            return KD_NONE;
        sum += below;
    }
    return node->tree == tree && node->count > 0 ? sum : KD_NONE;
}

bool kd_forest_is_valid(const kd_forest *forest) {
    for (uint32_t i = 0; i < KD_MOST_TREES; i++)
        if (forest->trees[i].count > 0 &&
            count_valid(forest, forest->trees[i].root, i) != forest->trees[i].count)
            return false;
    return true;
}
