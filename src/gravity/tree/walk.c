// Which cells meet through their series, and which bodies meet directly.
//
// Domains a and b meet in round a xor b, so within a round no two meetings share a domain. Every sum then
// takes its terms in the same order, whatever the number of threads.
#include "gravity/tree/tree.h"

// The square of the widest angle at which a series is trusted. It diverges at 1.
#define WIDEST_ANGLE2 0.8

#define QUEUE_LENGTH 64

// Each step down either tree leaves one pair waiting, and no tree is 300 deep.
#define STACK_LENGTH 608

typedef struct walk {
    const kd_fmm *tree;
    int waiting, queued;
    kd_cell_pair stack[STACK_LENGTH];
    kd_cell_pair queue[QUEUE_LENGTH]; // accepted, and kept to fill whole vectors
} walk;

static double softened_distance2(const kd_fmm *tree, const double *from, const double *to) {
    double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
    return (x * x + y * y) + (z * z + tree->gravity->softening2);
}

// A series errs by about angle^order of the pull. That must be small beside the whole acceleration of those
// who feel it (after Dehnen 2014, Comput. Astrophys. Cosmol. 1, 1).
static inline bool is_accurate(const kd_fmm *tree, const kd_cell *a, double a_radius, const kd_cell *b,
                               double distance2) {
    double reach2 = (a_radius + b->radius) * (a_radius + b->radius);
    if (!(reach2 < WIDEST_ANGLE2 * distance2))
        return false;
    double inverse = 1 / distance2;
    double to_a = a_radius * a->frail_extent + b->radius * b->mass_extent, at_a = b->gm * a->frailty;
    double to_b = a_radius * a->mass_extent + b->radius * b->frail_extent, at_b = a->gm * b->frailty;
    for (int order = 0; order < tree->order; order += 2) {
        at_a *= to_a * to_a * inverse;
        at_b *= to_b * to_b * inverse;
    }
    double limit = tree->tolerance * (distance2 - reach2); // the terms left out shrink slowly at a wide angle
    return !(at_a > limit) && !(at_b > limit);
}

// A wide leaf, as in a thin halo, can still meet a cell one body at a time.
static bool suits_each_body(const kd_fmm *tree, const kd_cell *leaf, const kd_cell *cell) {
    double nearest2 = INFINITY;
    for (size_t i = leaf->begin; i < leaf->begin + leaf->count; i++) {
        double at[3] = {tree->at[0][i], tree->at[1][i], tree->at[2][i]};
        double distance2 = softened_distance2(tree, at, cell->centre);
        nearest2 = distance2 < nearest2 ? distance2 : nearest2;
    }
    return is_accurate(tree, leaf, 0, cell, nearest2);
}

static void empty_queue(walk *walker) {
    walker->tree->kernels->join_cells(walker->tree, walker->queue, walker->queued);
    walker->queued = 0;
}

static void split_second(walk *walker, uint32_t whole, uint32_t split) {
    walker->stack[walker->waiting++] = (kd_cell_pair){whole, walker->tree->cells[split].second};
    walker->stack[walker->waiting++] = (kd_cell_pair){whole, split + 1};
}

static void meet(walk *walker, kd_cell_pair pair) {
    const kd_fmm *tree = walker->tree;
    if (tree->cells[pair.a].radius < tree->cells[pair.b].radius)
        pair = (kd_cell_pair){pair.b, pair.a};
    const kd_cell *wide = &tree->cells[pair.a], *narrow = &tree->cells[pair.b];
    double reach = wide->radius + narrow->radius;
    double distance2 = softened_distance2(tree, wide->centre, narrow->centre);
    if ((wide->gm == 0 && narrow->gm == 0) || (reach == 0 && distance2 == 0))
        return;
    if (is_accurate(tree, wide, wide->radius, narrow, distance2)) {
        walker->queue[walker->queued++] = pair;
        if (walker->queued == QUEUE_LENGTH)
            empty_queue(walker);
    } else if (wide->second) {
        split_second(walker, pair.b, pair.a);
    } else if (!narrow->second) {
        tree->kernels->join_leaves(tree, wide->begin, narrow->begin);
    } else if (narrow->count > 2 * tree->leaf_size && suits_each_body(tree, wide, narrow)) {
        tree->kernels->join_leaf_to_cell(tree, wide->begin, pair.b);
    } else {
        split_second(walker, pair.a, pair.b);
    }
}

static void meet_all_under(walk *walker, uint32_t a, uint32_t b) {
    meet(walker, (kd_cell_pair){a, b});
    while (walker->waiting > 0)
        meet(walker, walker->stack[--walker->waiting]);
}

static void meet_within(walk *walker, int domain) {
    const kd_fmm *tree = walker->tree;
    for (uint32_t index = kd_domain_root(tree, domain), end = kd_domain_end(tree, domain); index < end;
         index++) {
        const kd_cell *cell = &tree->cells[index];
        if (cell->second)
            meet_all_under(walker, index + 1, cell->second);
        else
            tree->kernels->join_leaves(tree, cell->begin, cell->begin);
    }
}

typedef struct schedule {
    const kd_fmm *tree;
    int round;
} schedule;

static void meet_partner(int domain, void *context) {
    const schedule *now = context;
    int partner = domain ^ now->round;
    if (partner < domain)
        return;
    walk walker = {.tree = now->tree};
    if (partner == domain)
        meet_within(&walker, domain);
    else
        meet_all_under(&walker, kd_domain_root(now->tree, domain), kd_domain_root(now->tree, partner));
    empty_queue(&walker);
}

void kd_fmm_interact(const kd_fmm *tree) {
    for (schedule now = {tree, 0}; now.round < tree->domains; now.round++)
        kd_workers_run(&tree->gravity->workers, meet_partner, tree->domains, &now);
}
