// Sorting bodies into the tree. A cell is cut across its longest side, at the whole number of leaves that
// comes nearest to the middle.
#include "gravity/tree/tree.h"

#include "base/random.h"

// No child has less than this share of its parent's leaves, which bounds the depth for any positions.
#define LEAST_SHARE 16

typedef struct plane {
    int axis;
    double at;
} plane;

static plane middle_plane(const kd_fmm_point *points, size_t count) {
    kd_fmm_point low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double at = points[i].at[axis];
            low.at[axis] = at < low.at[axis] ? at : low.at[axis];
            high.at[axis] = at > high.at[axis] ? at : high.at[axis];
        }
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (high.at[axis] - low.at[axis] > high.at[longest] - low.at[longest])
            longest = axis;
    return (plane){longest, 0.5 * low.at[longest] + 0.5 * high.at[longest]};
}

// Moves the points below the plane to the front and counts them. It always swaps: a branch would be a guess.
static size_t partition(kd_fmm_point *points, size_t count, plane cut, bool or_on) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double at = points[i].at[cut.axis];
        kd_fmm_point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += or_on ? at <= cut.at : at < cut.at;
    }
    return below;
}

// Moves the `wanted` lowest points to the front, by Hoare's selection.
static void select_lowest(kd_fmm_point *points, size_t count, int axis, size_t wanted) {
    kd_random random = {count};
    while (wanted > 0 && wanted < count) {
        size_t pivot = (size_t)kd_random_between(&random, 0, (double)count - 0.5);
        plane cut = {axis, points[pivot].at[axis]};
        size_t below = partition(points, count, cut, false);
        if (below == 0) {
            below = partition(points, count, cut, true);
            if (wanted <= below)
                return;
        }
        if (wanted <= below)
            count = below;
        else
            points += below, count -= below, wanted -= below;
    }
}

static size_t bodies_between(const kd_fmm *tree, size_t first_leaf, size_t end_leaf) {
    size_t end = end_leaf == tree->leaves ? tree->gravity->count : end_leaf * tree->leaf_size;
    return end - first_leaf * tree->leaf_size;
}

// Returns how many leaves the first child gets.
static size_t split_cell(const kd_fmm *tree, const kd_cell *cell, size_t leaves) {
    kd_fmm_point *points = tree->points + cell->begin;
    plane cut = middle_plane(points, cell->count);
    size_t below = partition(points, cell->count, cut, false);
    size_t first = (below + tree->leaf_size / 2) / tree->leaf_size, least = leaves / LEAST_SHARE + 1;
    first = first < least ? least : first;
    first = first > leaves - least ? leaves - least : first;
    size_t wanted = first * tree->leaf_size;
    if (wanted < below)
        select_lowest(points, below, cut.axis, wanted);
    else
        select_lowest(points + below, cell->count - below, cut.axis, wanted - below);
    return first;
}

static kd_cell cell_over(const kd_fmm *tree, size_t first_leaf, size_t end_leaf) {
    return (kd_cell){.begin = (uint32_t)(first_leaf * tree->leaf_size),
                     .count = (uint32_t)bodies_between(tree, first_leaf, end_leaf)};
}

static void build_domain(int domain, void *context) {
    const kd_fmm *tree = context;
    uint32_t root = kd_domain_root(tree, domain), end = kd_domain_end(tree, domain);
    tree->cells[root] = cell_over(tree, kd_domain_leaf(tree, domain), kd_domain_leaf(tree, domain + 1));
    for (uint32_t index = root; index < end; index++) {
        kd_cell *cell = &tree->cells[index];
        size_t start = cell->begin / tree->leaf_size, leaves = (cell->count - 1) / tree->leaf_size + 1;
        if (leaves == 1)
            continue;
        size_t first = split_cell(tree, cell, leaves);
        cell->second = index + (uint32_t)(2 * first);
        tree->cells[index + 1] = cell_over(tree, start, start + first);
        tree->cells[cell->second] = cell_over(tree, start + first, start + leaves);
    }
}

typedef struct halving {
    const kd_fmm *tree;
    int domains; // in each part
} halving;

static void halve_part(int part, void *context) {
    const halving *level = context;
    const kd_fmm *tree = level->tree;
    int domain = part * level->domains;
    size_t start = kd_domain_leaf(tree, domain);
    size_t count = bodies_between(tree, start, kd_domain_leaf(tree, domain + level->domains));
    size_t wanted = bodies_between(tree, start, kd_domain_leaf(tree, domain + level->domains / 2));
    kd_fmm_point *points = tree->points + start * tree->leaf_size;
    select_lowest(points, count, middle_plane(points, count).axis, wanted);
}

void kd_fmm_build(kd_fmm *tree) {
    const kd_workers *workers = &tree->gravity->workers;
    for (halving level = {tree, tree->domains}; level.domains > 1; level.domains /= 2)
        kd_workers_run(workers, halve_part, tree->domains / level.domains, &level);
    kd_workers_run(workers, build_domain, tree->domains, tree);
}
