// Forces from the tree, to the error that was asked for.
//
// A rough pass finds how large each acceleration is, and so how much error each cell can bear. After the full
// pass a sample of bodies is checked against direct sums, and if errors have piled up, as on a lattice, the
// pass is made again more strictly. Nothing is kept from one call to the next.
#include "gravity/tree/tree.h"

#include "base/memory.h"
#include "base/status.h"

#include <string.h>

#define SMALLEST_DOMAIN 256
#define MOST_DOMAINS 32
#define ROUGH_ORDER 2
#define SAMPLE_SIZE 64
#define SAMPLE_MARGIN 0.8 // of the error asked for, since a sample may miss the worst
#define MOST_PASSES 6

typedef struct recipe {
    double least_error;
    int order;
    size_t leaf_size;
    double tolerance; // over the error asked for; found by trial
} recipe;

static const recipe recipes[] = {
    {5e-4, 4, 8, 0.45}, {1e-5, 6, 16, 0.2}, {0, KD_FMM_MAX_ORDER, KD_FMM_MAX_LEAF, 0.25}};

static const recipe *recipe_for(double error) {
    const recipe *choice = recipes;
    while (error < choice->least_error)
        choice++;
    return choice;
}

kd_status kd_fmm_create(kd_gravity *gravity, const kd_gravity_def *def) {
    const kd_allocator *allocator = &gravity->allocator;
    kd_fmm *tree = gravity->tree = kd_allocate(allocator, 1, sizeof *tree);
    if (!tree)
        return kd_out_of_memory();
    const recipe *choice = recipe_for(def->force_error);
    size_t slots = kd_round_up(def->count, choice->leaf_size);
    tree->gravity = gravity;
    tree->kernels = KD_WIDE_SELECT(kd_fmm_kernels, def->host.simd);
    tree->error = def->force_error;
    tree->full_order = choice->order;
    tree->leaf_size = choice->leaf_size;
    tree->leaves = slots / choice->leaf_size;
    tree->moment_count = (size_t)kd_terms_below(choice->order);
    tree->field_count = (size_t)kd_terms_below(choice->order + 1);
    tree->domains = 1;
    while (tree->domains < MOST_DOMAINS && (size_t)tree->domains * 2 * SMALLEST_DOMAIN <= def->count)
        tree->domains *= 2;
    kd_fmm_list_terms(tree->terms);

    size_t stride = slots | KD_CACHE_LINE / sizeof(double); // an odd number of lines spreads over the cache
    tree->body = kd_allocate(allocator, slots, sizeof *tree->body);
    tree->gm = kd_allocate(allocator, stride, 4 * sizeof(double));
    tree->points = kd_allocate(allocator, stride, 4 * sizeof(double));
    tree->cells = kd_allocate(allocator, 2 * tree->leaves, sizeof *tree->cells);
    tree->moments = kd_allocate(allocator, 2 * tree->leaves, tree->moment_count * sizeof(double));
    tree->fields = kd_allocate(allocator, 2 * tree->leaves, tree->field_count * sizeof(double));
    if (!tree->body || !tree->gm || !tree->points || !tree->cells || !tree->moments || !tree->fields)
        return kd_out_of_memory();
    tree->depth = (double *)tree->points;
    for (size_t axis = 0; axis < 3; axis++) {
        tree->at[axis] = tree->gm + (axis + 1) * stride;
        tree->acceleration[axis] = tree->depth + (axis + 1) * stride;
    }
    return KD_OK;
}

void kd_fmm_destroy(kd_fmm *tree) {
    if (!tree)
        return;
    const kd_allocator *allocator = &tree->gravity->allocator;
    void *blocks[] = {tree->body, tree->gm, tree->points, tree->cells, tree->moments, tree->fields, tree};
    for (size_t i = 0; i < KD_COUNT_OF(blocks); i++)
        kd_release(allocator, blocks[i]);
}

// Turns the tree's number for a body into an index into its group.
static const kd_bodies *find_group(const kd_gravity *gravity, size_t *body) {
    const kd_bodies *groups[] = {&gravity->movers, &gravity->probes, &gravity->anchors};
    for (size_t i = 0; i < KD_COUNT_OF(groups); i++) {
        if (*body < groups[i]->count)
            return groups[i];
        *body -= groups[i]->count;
    }
    return &gravity->markers;
}

static bool list_points(const kd_fmm *tree, const double *position) {
    for (size_t body = 0; body < tree->gravity->count; body++) {
        size_t index = body;
        const kd_bodies *group = find_group(tree->gravity, &index);
        const double *at = position + group->offset[index];
        if (!isfinite(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]))
            return false;
        tree->points[body] = (kd_fmm_point){{at[0], at[1], at[2]}, body};
    }
    return true;
}

static kd_span domain_slots(const kd_fmm *tree, int domain) {
    return (kd_span){kd_domain_leaf(tree, domain) * tree->leaf_size,
                     kd_domain_leaf(tree, domain + 1) * tree->leaf_size};
}

static void fill_columns(int domain, void *context) {
    const kd_fmm *tree = context;
    const kd_gravity *gravity = tree->gravity;
    kd_span span = domain_slots(tree, domain);
    for (size_t slot = span.begin; slot < span.end; slot++) {
        const kd_fmm_point *point = &tree->points[slot < gravity->count ? slot : gravity->count - 1];
        size_t index = point->body;
        const kd_bodies *group = find_group(gravity, &index);
        // The energy of a pair of movers is counted at both, so each takes half.
        double share = tree->wants_depth && group == &gravity->movers ? 0.5 : 1;
        tree->body[slot] = (uint32_t)point->body;
        tree->gm[slot] = slot < gravity->count ? share * group->gm[index] : 0;
        for (int axis = 0; axis < 3; axis++)
            tree->at[axis][slot] = point->at[axis];
    }
    kd_fmm_gather_moments(domain, context);
}

static void clear_results(int domain, void *context) {
    const kd_fmm *tree = context;
    kd_span span = domain_slots(tree, domain);
    size_t bytes = (span.end - span.begin) * sizeof(double), root = kd_domain_root(tree, domain);
    memset(tree->depth + span.begin, 0, bytes);
    for (int axis = 0; axis < 3; axis++)
        memset(tree->acceleration[axis] + span.begin, 0, bytes);
    memset(kd_cell_field(tree, root), 0,
           (kd_domain_end(tree, domain) - root) * tree->field_count * sizeof(double));
}

static void for_each_domain(kd_fmm *tree, kd_task_fn *task) {
    kd_workers_run(&tree->gravity->workers, task, tree->domains, tree);
}

static void make_pass(kd_fmm *tree, int order, double tolerance) {
    tree->order = order;
    tree->tolerance = tolerance;
    for_each_domain(tree, clear_results);
    kd_fmm_interact(tree);
    for_each_domain(tree, kd_fmm_spread_fields);
}

typedef struct sample {
    const kd_fmm *tree;
    size_t count, slot[SAMPLE_SIZE];
    double exact[SAMPLE_SIZE][3];
} sample;

static void sum_sample(int index, void *context) {
    sample *chosen = context;
    chosen->tree->kernels->sum_directly(chosen->tree, chosen->slot[index], chosen->exact[index]);
}

// Takes free bodies at even steps through the tree's order, and so from every part of space.
static void take_sample(sample *chosen) {
    const kd_gravity *gravity = chosen->tree->gravity;
    size_t step = (gravity->movers.count + gravity->probes.count) / SAMPLE_SIZE + 1, skip = step / 2;
    for (size_t slot = 0; slot < gravity->count; slot++) {
        if (kd_fmm_is_free(chosen->tree, slot) && skip-- == 0) {
            chosen->slot[chosen->count++] = slot;
            skip = step - 1;
        }
    }
    kd_workers_run(&gravity->workers, sum_sample, (int)chosen->count, chosen);
}

static double sample_error(const sample *chosen) {
    double sum = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        double miss2 = 0, size2 = 0;
        for (int axis = 0; axis < 3; axis++) {
            double exact = chosen->exact[i][axis],
                   miss = chosen->tree->acceleration[axis][chosen->slot[i]] - exact;
            miss2 += miss * miss;
            size2 += exact * exact;
        }
        sum += size2 > 0 ? miss2 / size2 / (double)chosen->count : 0;
    }
    return sqrt(sum);
}

// Fails if a position is not finite.
static bool solve(kd_fmm *tree, const double *position, bool wants_depth) {
    if (!list_points(tree, position))
        return false;
    tree->wants_depth = wants_depth;
    kd_fmm_build(tree);
    for_each_domain(tree, fill_columns);
    sample chosen = {.tree = tree};
    take_sample(&chosen);
    make_pass(tree, ROUGH_ORDER, INFINITY);

    double tolerance = tree->error * recipe_for(tree->error)->tolerance;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        for_each_domain(tree, kd_fmm_weigh_cells);
        make_pass(tree, tree->full_order, tolerance);
        double excess = sample_error(&chosen) / (SAMPLE_MARGIN * tree->error);
        if (!(excess > 1))
            break;
        tolerance /= 2 * (excess < 10 ? excess : 10);
    }
    return true;
}

void kd_gravity_tree_force(const kd_state *state, double *acceleration, void *user) {
    const kd_gravity *gravity = user;
    kd_fmm *tree = gravity->tree;
    if (!solve(tree, state->position, false)) {
        for (size_t i = 0; i < 3 * gravity->count; i++)
            acceleration[i] = NAN;
        return;
    }
    for (size_t slot = 0; slot < gravity->count; slot++) {
        size_t index = tree->body[slot];
        const kd_bodies *group = find_group(gravity, &index);
        for (size_t axis = 0; axis < 3; axis++)
            acceleration[group->offset[index] + axis] =
                kd_fmm_is_free(tree, slot) ? tree->acceleration[axis][slot] : 0;
    }
}

void kd_gravity_tree_depths(const kd_gravity *gravity, const double *position) {
    kd_fmm *tree = gravity->tree;
    bool solved = solve(tree, position, true);
    for (size_t slot = 0; slot < gravity->count; slot++) {
        size_t index = solved ? tree->body[slot] : slot;
        const kd_bodies *group = find_group(gravity, &index);
        group->depth[index] = solved ? tree->depth[slot] : NAN;
    }
}
