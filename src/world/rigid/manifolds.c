// Finds the manifolds of a step: first the parts that are near, and then, on all threads, how they touch.
#include "world/collide/contact.h"
#include "world/collide/sort.h"
#include "world/rigid/narrow.h"
#include "world/rigid/survey.h"

#define BODIES_WORTH_A_THREAD 1024
#define PAIRS_WORTH_A_THREAD 2048
#define CANDIDATES_WORTH_A_THREAD 512

typedef struct search {
    kd_world *world;
    kd_narrow *narrow;
    kd_proxy *proxies; // by state
    bool *is_compound; // by state
    kd_grid grid;
    kd_candidates candidates;
    kd_pairs pairs; // of bodies whose boxes meet
} search;

static void describe_bodies(uint32_t begin, uint32_t end, void *context) {
    search *all = context;
    for (uint32_t state = begin; state < end; state++) {
        all->narrow->bodies[state] = kd_body_figure(all->world, kd_body_of_state(all->world, state));
        all->proxies[state] = kd_figure_proxy(&all->narrow->bodies[state], state);
        all->is_compound[state] = all->narrow->bodies[state].hull_count > 1;
    }
}

static bool list_parts(search *all, uint32_t collider, uint32_t state) {
    kd_world *world = all->world;
    const kd_figure *a = &all->narrow->colliders[collider], *b = &all->narrow->bodies[state];
    bool senses = kd_collider_at(world, collider)->flags & KD_COLLIDER_SENSOR;
    if ((b->is_pinned && !senses) || !kd_filters_meet(a->filter, b->filter))
        return true;
    return kd_list_near_parts(&world->step.memory, kd_collider_geometry(world, collider), a, b,
                              (kd_pair){collider, state}, senses ? &all->narrow->sensed : &all->candidates);
}

static bool list_near_plane(search *all, uint32_t collider) {
    const kd_figure *plane = &all->narrow->colliders[collider];
    kd_part part = kd_geometry_part(kd_collider_geometry(all->world, collider), 0);
    kd_vec2 normal = v2_rotate(plane->rotation, v2_of(part.normals[0]));
    float level = v3_dot(part.normals[0], part.vertices[0]);
    for (uint32_t state = 0; state < all->world->step.rigid.body_count; state++) {
        const kd_figure *body = &all->narrow->bodies[state];
        kd_vec2 gap = kd_figure_gap(plane, body);
        float closing = kd_maxf(v2_dot(normal, v2_sub(plane->travel, body->travel)), 0);
        float spare =
            (2 * fabsf(plane->turn) + 4 * KD_ROUNDING) * (fabsf(gap.x) + fabsf(gap.y) + body->reach);
        if (v2_dot(normal, gap) - level <= body->reach + body->margin + closing + spare &&
            !list_parts(all, collider, state))
            return false;
    }
    return true;
}

typedef KD_LIST(kd_keyed) keyed_list;

// `found` and `order` are scratch.
static bool list_near_collider(search *all, uint32_t collider, kd_pairs *found, keyed_list *order) {
    kd_world *world = all->world;
    kd_arena *memory = &world->step.memory;
    kd_sweep sweep = kd_collider_sweep(world, collider);
    kd_box bounds = kd_collider_bounds(world, collider, &sweep, world->step.dt);
    found->count = 0;
    if (!kd_grid_query(&all->grid, memory, &(kd_proxy){.low = bounds.low, .high = bounds.high}, found) ||
        !KD_DIRTY_ROOM(memory, *order, found->count))
        return false;
    for (uint32_t i = 0; i < found->count; i++)
        order->items[i] = (kd_keyed){found->items[i].b};
    const kd_keyed *sorted = kd_sort_keyed(memory, order->items, found->count);
    for (uint32_t i = 0; i < found->count; i++)
        if (!sorted || !list_parts(all, collider, (uint32_t)sorted[i].key))
            return false;
    return true;
}

static bool list_colliders(search *all) {
    kd_pairs found = {0};
    keyed_list order = {0};
    KD_FOR_EACH (index, KD_TABLE(all->world, COLLIDER)) {
        all->narrow->colliders[index] = kd_collider_figure(all->world, index);
        bool is_plane = kd_collider_geometry(all->world, index)->type == KD_SHAPE_PLANE;
        if (!(is_plane ? list_near_plane(all, index) : list_near_collider(all, index, &found, &order)))
            return false;
    }
    for (uint32_t i = 0; i < all->candidates.count; i++) {
        const kd_candidate *near = &all->candidates.items[i];
        const kd_figure *wall = &all->narrow->colliders[near->a];
        all->narrow->near_wall[near->b] = true;
        if (wall->turn != 0 || wall->travel.x != 0 || wall->travel.y != 0)
            all->narrow->overlaps[near->b] = INFINITY;
    }
    return true;
}

// Whether two may meet is too hard to predict to branch on.
static uint32_t sift_pairs(uint32_t begin, uint32_t end, void *context) {
    const search *all = context;
    const kd_figure *bodies = all->narrow->bodies;
    kd_pair *pairs = all->pairs.items;
    uint32_t next = begin;
    for (uint32_t i = begin; i < end; i++) {
        kd_pair pair = pairs[next] = pairs[i];
        next += kd_figures_may_meet(all->world, &bodies[pair.a], &bodies[pair.b]);
    }
    return next - begin;
}

static bool list_bodies(search *all) {
    kd_world *world = all->world;
    kd_rigid_step *rigid = &world->step.rigid;
    kd_arena *memory = &world->step.memory;
    kd_candidates *list = &all->candidates;
    if (!KD_DIRTY_ROOM(memory, all->pairs, 4 * (size_t)rigid->body_count) ||
        !kd_grid_pairs(&all->grid, &world->workers, memory, rigid->body_count, &all->pairs))
        return false;
    kd_grid_give_back(&all->grid, memory);
    kd_sifted near = kd_sift(world, all->pairs.count, PAIRS_WORTH_A_THREAD, sift_pairs, all);
    uint32_t count = kd_close_gaps(&near, all->pairs.items, sizeof(kd_pair));
    for (uint32_t i = 0; i < count; i++) {
        if (!KD_DIRTY_ROOM(memory, *list, count - i))
            return false;
        kd_pair pair = all->pairs.items[i], ids = {pair.a + KD_IS_BODY, pair.b};
        if (!all->is_compound[pair.a] && !all->is_compound[pair.b])
            list->items[list->count++] = (kd_candidate){ids.a, ids.b};
        else if (!kd_list_near_hulls(memory, &all->narrow->bodies[pair.a], &all->narrow->bodies[pair.b], ids,
                                     list))
            return false;
    }
    KD_TRIM(memory, all->pairs, 0);
    return true;
}

// Only what is round rolls, and it resists by its radius.
static float rolling_arm(const kd_figure *body, uint32_t hull) {
    return body->rolling_resistance > 0 ? body->rolling_resistance * body->hulls[hull].radius : 0;
}

static bool make_manifold(const search *all, const kd_candidate *source, kd_manifold *manifold) {
    const kd_narrow *narrow = all->narrow;
    const kd_figure *a = kd_first_figure(narrow, source), *b = &narrow->bodies[source->b];
    bool is_wall = source->a < KD_IS_BODY;
    kd_patch patch;
    if (!kd_meet(&narrow->rules, is_wall ? kd_collider_geometry(all->world, source->a) : NULL, a, b,
                 source->parts, &patch))
        return false;
    kd_material material = kd_mix_materials(a->material, b->material);
    manifold->states[0] = is_wall ? all->world->step.rigid.collider_state[source->a] : source->a - KD_IS_BODY;
    manifold->states[1] = source->b;
    manifold->point_count = patch.count;
    manifold->normal = patch.normal;
    manifold->friction = material.friction;
    manifold->restitution = material.restitution;
    manifold->rolling_arm = kd_maxf(rolling_arm(a, source->parts[0]), rolling_arm(b, source->parts[1]));
    manifold->rolling_impulse = 0;
    manifold->approach = -1;
    manifold->points[1] = (kd_manifold_point){0};
    for (uint32_t i = 0; i < patch.count; i++) {
        const kd_patch_point *point = &patch.points[i];
        // The arm of a wall that does not turn does nothing, and a long one would cost precision.
        kd_vec2 arm = is_wall && a->turn == 0 ? (kd_vec2){0, 0} : point->on[0];
        manifold->points[i] = (kd_manifold_point){{arm, point->on[1]}, point->separation, point->feature};
    }
    return true;
}

static uint32_t make_manifolds(uint32_t begin, uint32_t end, void *context) {
    const search *all = context;
    kd_manifold *manifolds = all->world->step.rigid.manifolds.items;
    kd_candidate *sources = all->candidates.items;
    uint32_t next = begin, cursor = KD_NONE;
    for (uint32_t i = begin; i < end; i++) {
        if (!make_manifold(all, &sources[i], &manifolds[next]))
            continue;
        kd_recall_grip(all->world, &sources[i], &manifolds[next], &cursor);
        sources[next++] = sources[i];
    }
    return next - begin;
}

static void note_overlaps(const kd_rigid_step *rigid, kd_narrow *narrow) {
    for (uint32_t i = 0; i < rigid->manifolds.count && narrow->sources[i].a < KD_IS_BODY; i++) {
        const kd_manifold *manifold = &rigid->manifolds.items[i];
        float *deepest = &narrow->overlaps[manifold->states[1]];
        for (uint32_t k = 0; k < manifold->point_count; k++)
            *deepest = kd_maxf(*deepest, -manifold->points[k].separation);
    }
}

static kd_status find_manifolds(kd_world *world, void *self) {
    kd_rigid_step *rigid = &world->step.rigid;
    kd_arena *memory = &world->step.memory;
    if (world->nearby.quiet || KD_TABLE(world, BODY)->count == 0)
        return KD_OK;
    uint32_t count = rigid->body_count;
    kd_narrow *narrow = rigid->narrow = self;
    *narrow = (kd_narrow){.rules = kd_encounter_rules(world)};
    if (count == 0)
        return KD_OK;
    narrow->bodies = KD_TAKE_DIRTY(memory, kd_figure, count);
    narrow->colliders = KD_TAKE(memory, kd_figure, KD_TABLE(world, COLLIDER)->count);
    narrow->overlaps = KD_TAKE(memory, float, count);
    narrow->near_wall = KD_TAKE(memory, bool, count);
    search all = {world, narrow, KD_TAKE_DIRTY(memory, kd_proxy, count), KD_TAKE_DIRTY(memory, bool, count)};
    if (memory->failed)
        return kd_out_of_memory();
    kd_share_work(world, count, BODIES_WORTH_A_THREAD, describe_bodies, &all);
    if (!kd_grid_build(&all.grid, memory, all.proxies, count) || !list_colliders(&all) ||
        !list_bodies(&all) || !KD_DIRTY_ROOM(memory, rigid->manifolds, all.candidates.count))
        return kd_out_of_memory();
    kd_sifted made = kd_sift(world, all.candidates.count, CANDIDATES_WORTH_A_THREAD, make_manifolds, &all);
    narrow->sources = all.candidates.items;
    kd_close_gaps(&made, narrow->sources, sizeof(kd_candidate));
    rigid->manifolds.count = kd_close_gaps(&made, rigid->manifolds.items, sizeof(kd_manifold));
    KD_TRIM(memory, rigid->manifolds, rigid->manifolds.count);
    kd_arena_give_back(memory, all.proxies, count * sizeof *all.proxies);
    note_overlaps(rigid, narrow);
    return KD_OK;
}

const kd_stage kd_manifold_stage = {
    .size = sizeof(kd_narrow), .wake = kd_survey_bodies, .prepare = find_manifolds};
