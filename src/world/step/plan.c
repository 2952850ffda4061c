// Numbers the parts of an assembly, and has each solver plan its own.
#include "world/particles/particles.h"
#include "world/rigid/joints.h"
#include "world/step/step.h"

static void number_nodes(kd_planner *planner) {
    const kd_component *all = &planner->component;
    uint32_t free = 0, pins = 0;
    while (free < all->nodes.count && !kd_has_shape(all->nodes.items[free]))
        free++;
    while (pins < all->pins.count && !kd_has_shape(all->pins.items[pins]))
        pins++;
    planner->draft.free_particles = free;
    planner->particle_count = free + pins;
    planner->particles = KD_TAKE_DIRTY(planner->memory, uint32_t, planner->particle_count);
    for (uint32_t i = 0; planner->particles && i < planner->particle_count; i++) {
        kd_thing particle = i < free ? all->nodes.items[i] : all->pins.items[i - free];
        planner->particles[i] = kd_thing_index(particle);
        kd_cache_of(planner->world, particle)->mark = i + 1;
    }
    for (uint32_t i = free; i < all->nodes.count; i++)
        kd_cache_of(planner->world, all->nodes.items[i])->mark = i - free + 1;
    KD_DRAFT_SECTION(&planner->draft, KD_PLAN_NODES, all->nodes.items, all->nodes.count);
    KD_DRAFT_SECTION(&planner->draft, KD_PLAN_PINS, all->pins.items, pins);
}

static void clear_marks(const kd_world *world, const kd_indices *things) {
    for (uint32_t i = 0; i < things->count; i++)
        kd_cache_of(world, things->items[i])->mark = 0;
}

static void number_links(kd_planner *planner) {
    const kd_thing *links = kd_planned_constraints(planner, KD_KIND_LINK, &planner->link_count);
    kd_arena *memory = planner->memory;
    uint32_t count = planner->link_count,
             *first = planner->first_link = KD_TAKE(memory, uint32_t, planner->particle_count + 2);
    planner->links = KD_TAKE_DIRTY(memory, uint32_t, count);
    planner->link_ends = KD_TAKE_DIRTY(memory, kd_index_pair, count);
    planner->link_is_in_chain = KD_TAKE(memory, bool, count);
    planner->links_at = KD_TAKE_DIRTY(memory, uint32_t, 2 * (size_t)count);
    if (memory->failed)
        return;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *ends = kd_link_at(planner->world, planner->links[i] = kd_thing_index(links[i]))->ends;
        planner->link_ends[i] =
            (kd_index_pair){kd_particle_number(planner, ends[0]), kd_particle_number(planner, ends[1])};
        first[planner->link_ends[i].a + 2]++;
        first[planner->link_ends[i].b + 2]++;
    }
    for (uint32_t i = 0; i < planner->particle_count; i++)
        first[i + 2] += first[i + 1];
    for (uint32_t i = count; i-- > 0;) {
        planner->links_at[first[planner->link_ends[i].a + 1]++] = i;
        planner->links_at[first[planner->link_ends[i].b + 1]++] = i;
    }
    KD_DRAFT_SECTION(&planner->draft, KD_PLAN_LINKS, planner->links, count);
}

static bool can_break(const kd_world *world, kd_thing thing) {
    uint32_t index = kd_thing_index(thing);
    if (kd_thing_kind(thing) == KD_KIND_LINK)
        return !isinf(kd_link_at(world, index)->break_force);
    return kd_thing_kind(thing) == KD_KIND_JOINT &&
           !(isinf(kd_joint_at(world, index)->break_force) && isinf(kd_joint_at(world, index)->break_torque));
}

static void list_the_rest(kd_planner *planner) {
    uint32_t count;
    const kd_thing *anchors = kd_planned_constraints(planner, KD_KIND_PARTICLE, &count);
    KD_DRAFT_SECTION(&planner->draft, KD_PLAN_ANCHORS, anchors, count);
    const kd_thing *grabs = kd_planned_constraints(planner, KD_KIND_GRAB, &count);
    KD_DRAFT_SECTION(&planner->draft, KD_PLAN_GRABS, grabs, count);
    kd_indices breakables = {0};
    for (uint32_t i = 0; i < planner->component.constraints.count; i++)
        if (can_break(planner->world, planner->component.constraints.items[i]))
            KD_PUSH(planner->memory, breakables, planner->component.constraints.items[i]);
    KD_DRAFT_SECTION(&planner->draft, KD_PLAN_BREAKABLES, breakables.items, breakables.count);
    planner->draft.hangs = kd_component_hangs(planner->world, &planner->component);
}

static bool plan_around(kd_world *world, kd_thing node) {
    kd_planner planner = {world, kd_job_pool_scratch(&world->jobs)};
    if (!kd_find_component(world, node, planner.memory, &planner.component))
        return false;
    number_nodes(&planner);
    number_links(&planner);
    list_the_rest(&planner);
    if (!planner.memory->failed && planner.draft.free_particles > 0)
        kd_plan_particles(&planner);
    if (!planner.memory->failed)
        kd_plan_joints(&planner);
    clear_marks(world, &planner.component.nodes);
    clear_marks(world, &planner.component.pins);
    return !planner.memory->failed && kd_store_plan(world, &planner.draft);
}

bool kd_plan_assemblies(const kd_collision *found) {
    for (uint32_t node = found->has_unplanned ? 0 : found->first_body; node < found->first_kinematic;
         node++) {
        if (node >= found->first_body && !found->summaries[node].has_joints)
            continue;
        const kd_node_cache *cache = kd_node_cache_of(found->world, found->nodes[node]);
        if (!cache->plan && (kd_is_constrained(cache) || cache->any.edge) &&
            kd_is_awake(kd_node_of(found->world, found->nodes[node])) &&
            !plan_around(found->world, found->nodes[node]))
            return false;
    }
    return true;
}
