#include "world/collision/collision.h"

#include "world/graph/awake.h"

void kd_rouse(kd_collision *found, kd_thing node) {
    const kd_node *record = kd_node_of(found->world, node);
    if (kd_is_active(record))
        return;
    found->woke = true;
    (record->flags & KD_PINNED ? kd_recheck : kd_wake)(found->world, node);
}

// What is held by a grab, or joined to something pinned that moves.
static void wake_the_joined(kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, GRAB)) {
        kd_thing held = kd_held_thing(kd_grab_at(world, index));
        if (!(kd_node_of(world, held)->flags & KD_PINNED))
            kd_wake(world, held);
    }
    bool has_pins = world->awake_set.count > (uint32_t)world->awake;
    for (uint32_t i = 0; has_pins && i < world->awake_set.count; i++)
        if (kd_node_of(world, world->awake_set.items[i])->flags & KD_STIRRED)
            kd_wake_neighbours(world, world->awake_set.items[i]);
}

// The first place in the sorted awake set that holds this kind or a later one.
static uint32_t start_of_kind(const kd_world *world, kd_kind kind) {
    uint32_t begin = 0;
    for (uint32_t end = world->awake_set.count; begin < end;) {
        uint32_t middle = begin + (end - begin) / 2;
        if (kd_thing_kind(world->awake_set.items[middle]) < kind)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

// What has woken since it was placed is still in a tree of things at rest.
static void move_to_moving_layers(kd_world *world, uint32_t first) {
    for (uint32_t i = first; i < world->awake_set.count; i++) {
        kd_layer layer = kd_layer_of(world, world->awake_set.items[i]);
        if (layer == KD_LAYER_FIXED || layer == KD_LAYER_ASLEEP)
            kd_update_proxy(world, world->awake_set.items[i]);
    }
}

static inline kd_node_summary summary_of(const kd_node *node, float dt, bool has_joints) {
    return (kd_node_summary){(uint8_t)((node->flags & KD_DOUBLINGS) >> KD_DOUBLINGS_SHIFT),
                             (node->flags & KD_REPORTED_ASLEEP ? KD_HAS_WOKEN : 0) |
                                 (node->still_time + dt >= KD_SECONDS_BEFORE_SLEEP ? KD_MAY_SLEEP : 0),
                             has_joints, node->flags & KD_PLACED};
}

// A holder's mark is 1 + its place in the list. NULL when out of memory.
static kd_aabb *box_of_holder(kd_collision *found, kd_thing holder) {
    kd_arena *memory = &found->world->jobs.results;
    kd_cache *cache = kd_cache_of(found->world, holder);
    if (!cache->mark && KD_ROOM(memory, found->holders, 1) && KD_ROOM(memory, found->holder_boxes, 1)) {
        found->holders.items[found->holders.count++] = holder;
        found->holder_boxes.items[found->holder_boxes.count++] = kd_thing_kind(holder) == KD_KIND_OBJECT
                                                                     ? *kd_proxy_box(found->world, holder)
                                                                     : KD_NOWHERE; // for its pins
        cache->mark = found->holders.count;
    }
    return cache->mark ? &found->holder_boxes.items[cache->mark - 1] : NULL;
}

// No less than how far its solid's expected bounds go from it, and quick to find.
static inline float most_reach(const kd_collision *found, kd_thing thing, const kd_particle *particle,
                               const kd_node_cache *cache, float fall) {
    if (particle->flags & KD_PINNED || cache->colliding_links > 0 || v3_largest(particle->force) > 0) {
        kd_aabb reach = kd_expected_reach(found->world, particle, found->dt);
        return kd_maxf(v3_largest(reach.low), v3_largest(reach.high)) +
               kd_solid_of(found->world, thing).radius + fall;
    }
    return (1 + KD_SPARE_TRAVEL) * found->dt * v3_largest(particle->velocity) + 2 * particle->radius + fall;
}

static void list_particles(kd_collision *found) {
    kd_world *world = found->world;
    uint32_t last_owner = KD_NONE;
    float fall = found->dt * found->dt * v3_largest(world->contents.settings.gravity) + 3 * kd_skin(world);
    kd_aabb *box = NULL;
    for (uint32_t i = 0; i < found->first_body; i++) {
        kd_thing thing = found->nodes[i] = world->awake_set.items[i];
        const kd_particle *particle = kd_particle_at(world, kd_thing_index(thing));
        kd_node_cache *cache = kd_particle_cache(world, kd_thing_index(thing));
        cache->any.step_index = i;
        found->summaries[i] = summary_of(particle, found->dt, false);
        found->has_unplanned |=
            !cache->plan && kd_is_awake(particle) && (kd_is_constrained(cache) || cache->any.edge);
        found->has_thick_particles |= particle->radius > 0 || cache->colliding_links > 0;
        if (particle->slot.owner != last_owner || last_owner == KD_NONE)
            box = box_of_holder(found, kd_holder_of(world, thing));
        last_owner = particle->slot.owner;
        kd_vec3 at = kd_place_round(particle->position);
        if (box)
            *box = kd_aabb_union(
                *box, kd_aabb_grown((kd_aabb){at, at}, most_reach(found, thing, particle, cache, fall)));
    }
    for (uint32_t i = 0; i < found->holders.count; i++)
        kd_cache_of(world, found->holders.items[i])->mark = 0;
    found->particle_holders = found->holders.count;
}

static void list_bodies_and_colliders(kd_collision *found, uint32_t colliders_end) {
    const kd_world *world = found->world;
    const kd_thing *set = world->awake_set.items;
    kd_thing *next = kd_forest_list(&world->broad_phase, KD_LAYER_AWAKE, found->nodes + found->first_body);
    found->first_kinematic = (uint32_t)(next - found->nodes);
    found->first_collider = found->node_count - (colliders_end - found->first_body);
    for (uint32_t i = colliders_end; next < found->nodes + found->first_collider; i++)
        if (kd_node_of(world, set[i])->flags & KD_PINNED)
            *next++ = set[i];
    for (uint32_t i = found->first_body; i < colliders_end; i++)
        *next++ = set[i];
}

static bool list_nodes(kd_collision *found) {
    kd_world *world = found->world;
    kd_arena *memory = &world->jobs.results;
    bool changed = world->awake_set_changed;
    if (!kd_sort_awake_set(world, kd_job_pool_scratch(&world->jobs)))
        return false;
    found->first_body = start_of_kind(world, KD_KIND_COLLIDER);
    found->node_count = world->awake_set.count;
    found->nodes = KD_TAKE_DIRTY(memory, kd_thing, found->node_count);
    found->summaries = KD_TAKE_DIRTY(memory, kd_node_summary, found->node_count);
    if (memory->failed)
        return false;
    if (changed)
        move_to_moving_layers(world, found->first_body);
    list_particles(found);
    list_bodies_and_colliders(found, start_of_kind(world, KD_KIND_BODY));
    return !memory->failed;
}

static void predict_range(uint32_t begin, uint32_t end, void *context) {
    kd_collision *found = context;
    const kd_world *world = found->world;
    for (uint32_t node = found->first_body + begin; node < found->first_body + end; node++) {
        kd_thing ahead = found->nodes[kd_min_u32(node + KD_PREFETCH_DISTANCE, found->node_count - 1)];
        kd_prefetch_body(world, ahead);
        KD_PREFETCH(kd_cache_of(world, ahead));
        KD_PREFETCH(kd_proxy_box(
            world, found->nodes[kd_min_u32(node + KD_PREFETCH_DISTANCE / 2, found->node_count - 1)]));
        kd_thing thing = found->nodes[node];
        kd_sweep *sweep = found->sweeps + (node - found->first_body);
        kd_cache_of(world, thing)->step_index = node;
        if (node < found->first_collider)
            kd_find_sweep(world, thing, found->dt, sweep);
        found->summaries[node] = summary_of(kd_node_of(world, thing), found->dt,
                                            node < found->first_collider && sweep->has_joints);
        *kd_proxy_box(world, thing) = node < found->first_kinematic
                                          ? kd_sweep_bounds(sweep)
                                          : kd_pinned_bounds(world, kd_body_of(world, thing), found->dt);
    }
}

static void note_detour(kd_collision *found, uint32_t node, uint32_t place) {
    if (!found->detour_of)
        found->detour_of = KD_TAKE(&found->world->jobs.results, uint32_t, found->node_count);
    if (found->detour_of)
        found->detour_of[node] = place + 1;
}

void kd_add_detour(kd_collision *found, uint32_t node, kd_detour detour) {
    if (!KD_ROOM(&found->world->wake_memory, *found->detours, 1))
        return;
    note_detour(found, node, found->detours->count);
    found->detours->items[found->detours->count++] = detour;
}

static void follow_detours(kd_collision *found) {
    for (uint32_t i = 0; i < found->detours->count; i++) {
        const kd_detour *detour = &found->detours->items[i];
        uint32_t node = kd_cache_of(found->world, detour->node)->step_index;
        note_detour(found, node, i);
        if (node < found->first_body)
            continue;
        kd_sweep *sweep = &found->sweeps[node - found->first_body];
        *sweep = kd_detoured(kd_sweep_of(found->world, detour->node, found->dt), detour);
        *kd_proxy_box(found->world, detour->node) = kd_sweep_bounds(sweep);
    }
}

// Makes the boxes of bodies and colliders hold their expected paths.
static bool predict_paths(kd_collision *found) {
    kd_world *world = found->world;
    found->sweeps = KD_TAKE_DIRTY(&world->jobs.results, kd_sweep, found->first_collider - found->first_body);
    if (!kd_is_planar(world))
        found->spatial_motions = KD_TAKE_DIRTY(&world->jobs.results, kd_spatial_motion,
                                               found->first_kinematic - found->first_body);
    if (world->jobs.results.failed)
        return false;
    kd_parallel_for(&world->jobs.workers, found->node_count - found->first_body, KD_BODIES_WORTH_A_THREAD,
                    predict_range, found);
    follow_detours(found);
    kd_forest_refit(&world->broad_phase, KD_LAYER_AWAKE);
    kd_forest_refit(&world->broad_phase, KD_LAYER_KINEMATIC);
    if (found->first_collider < found->node_count)
        kd_forest_refit(&world->broad_phase, KD_LAYER_PLANES);
    return true;
}

bool kd_find_contacts(kd_world *world, float dt, kd_detours *detours, kd_collision *found) {
    kd_arena *memory = &world->jobs.results;
    wake_the_joined(world);
    kd_forest_tidy(&world->broad_phase, KD_LAYER_FIXED);
    kd_forest_tidy(&world->broad_phase, KD_LAYER_ASLEEP);
    kd_forest_tidy(&world->broad_phase, KD_LAYER_RESTING_SOLIDS);
    do { // what wakes may wake more
        kd_arena_rewind(memory);
        *found = (kd_collision){world, dt, .detours = detours};
        if (world->wake_log->memory->failed || !list_nodes(found) || !predict_paths(found) ||
            !kd_find_body_contacts(found, NULL) || !kd_find_solid_contacts(found))
            return false;
    } while (found->woke);
    return true;
}

bool kd_find_contacts_again(kd_collision *found, const kd_indices *bodies) {
    follow_detours(found);
    if (bodies->count > 0)
        kd_forest_refit(&found->world->broad_phase, KD_LAYER_AWAKE);
    return kd_find_body_contacts(found, bodies) && kd_find_solid_contacts(found);
}
