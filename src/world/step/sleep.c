// An island sleeps when all of it has been slow for a while, unless it is out of balance: a pole that has
// begun to topple is slow too, but its speed changes steadily. A pin belongs to no island, so two ropes on
// one hook sleep apart.
#include "world/step/step.h"

static bool is_time_to_sample(const kd_settings *settings, float dt) {
    return settings->steps % (uint32_t)kd_clampf(KD_SECONDS_BETWEEN_SAMPLES / dt + 0.5f, 1, 1e6f) == 0;
}

// Slowing steadily counts too, since what slows like that may be about to turn back.
static void sample_speed(kd_node *node, float speed, float least_change) {
    float *past = node->past_speeds, change = speed - past[0], earlier = past[0] - past[1];
    bool is_steady = fabsf(change) > least_change && change * earlier > 0 &&
                     fabsf(change) >= KD_LEAST_STEADY_RATIO * fabsf(earlier) &&
                     fabsf(change) <= KD_MOST_STEADY_RATIO * fabsf(earlier);
    node->flags = is_steady ? node->flags | KD_ACCELERATES : node->flags & ~KD_ACCELERATES;
    past[1] = past[0];
    past[0] = speed;
}

static void watch_speed(const kd_step *step, kd_node *node, float square_of_travel, float onward) {
    const kd_settings *settings = &step->world->contents.settings;
    for (int i = 0; onward < 0 && i < 2; i++)
        node->past_speeds[i] = 0 - node->past_speeds[i];
    if (is_time_to_sample(settings, step->found.dt))
        sample_speed(node, kd_minf(sqrtf(square_of_travel) / step->found.dt, KD_LARGEST),
                     KD_LEAST_ACCELERATION * KD_SECONDS_BETWEEN_SAMPLES *
                         kd_scaled(step->world, settings->sleep_speed));
}

bool kd_time_stillness(const kd_step *step, kd_node *node, kd_node_motion *motion, float square_of_travel,
                       float onward) {
    const kd_settings *settings = &step->world->contents.settings;
    if (!settings->sleep)
        return false;
    float dt = step->found.dt, reach = kd_scaled(step->world, settings->sleep_speed) * dt;
    float calm_reach = KD_HANGING_SHARE_OF_SPEED * reach;
    node->still_time = square_of_travel <= reach * reach ? node->still_time + dt : 0;
    node->calm_time = square_of_travel <= calm_reach * calm_reach ? node->calm_time + dt : 0;
    if (node->still_time > 0 && !(node->flags & KD_ANCHOR))
        watch_speed(step, node, square_of_travel, onward);
    motion->traits = (node->still_time < KD_SECONDS_BEFORE_SLEEP ? KD_ISLAND_IS_RESTLESS : 0) |
                     (node->calm_time < KD_SECONDS_BEFORE_SLEEP ? KD_ISLAND_SWAYS : 0) |
                     (v3_largest(motion->velocity) > 0 || motion->spin != 0 ? KD_ISLAND_MOVES : 0) |
                     (motion->touches ? KD_ISLAND_TOUCHES : 0);
    return !(motion->traits & KD_ISLAND_IS_RESTLESS);
}

static bool has_been_slow(const kd_island *island) {
    return !(island->traits & (KD_ISLAND_IS_RESTLESS | KD_ISLAND_IS_PIN));
}

// An island that touches nothing has no friction to stop it. If it hangs, it must have been much slower all
// the while; if it floats, it must be quite still.
static bool is_at_rest(const kd_island *island) {
    return island->traits & KD_ISLAND_TOUCHES ||
           !(island->traits & (island->traits & KD_ISLAND_HANGS ? KD_ISLAND_SWAYS : KD_ISLAND_MOVES));
}

size_t kd_most_rest_events(const kd_collision *found) {
    size_t counts[2] = {0, 0}; // of particles, and of the rest
    for (uint32_t node = 0; node < found->node_count; node++)
        counts[node >= found->first_body] +=
            (found->summaries[node].rest & KD_HAS_WOKEN) + found->summaries[node].rest / KD_MAY_SLEEP;
    return counts[1] + (counts[0] < 2 * (size_t)found->particle_holders
                            ? counts[0]
                            : 2 * (size_t)found->particle_holders);
}

// An object gives one event for all its particles, and is marked meanwhile.
static void report(kd_world *world, kd_world_event_type type, kd_thing node) {
    kd_thing holder = kd_holder_of(world, node);
    kd_node_of(world, node)->flags ^= KD_REPORTED_ASLEEP;
    if (!kd_cache_of(world, holder)->mark)
        world->events.items[world->events.count++] =
            (kd_world_event){type, kd_thing_id(world, holder), .user_a = kd_slot_of(world, holder)->user};
    kd_cache_of(world, holder)->mark = 1;
}

static void clear_marks(kd_world *world, uint32_t first_event) {
    for (uint32_t i = first_event; i < world->events.count; i++)
        kd_cache_of(world, kd_id_thing(world->events.items[i].a))->mark = 0;
}

void kd_report_waking(const kd_step *step) {
    kd_world *world = step->world;
    uint32_t first = world->events.count, any = 0;
    for (uint32_t node = 0; node < step->found.node_count; node++)
        any |= step->found.summaries[node].rest;
    for (uint32_t i = 0; any & KD_HAS_WOKEN && i < world->awake_set.count; i++)
        if (step->found.summaries[kd_cache_of(world, world->awake_set.items[i])->step_index].rest &
            KD_HAS_WOKEN)
            report(world, KD_EVENT_WAKE, world->awake_set.items[i]);
    clear_marks(world, first);
}

static void add_to_ring(kd_world *world, kd_island *island, kd_thing thing) {
    kd_node *node = kd_node_of(world, thing);
    if (!island->first_sleeper)
        node->next_sleeper = island->first_sleeper = thing;
    kd_node *first = kd_node_of(world, island->first_sleeper);
    node->next_sleeper = first->next_sleeper;
    first->next_sleeper = thing;
    node->flags |= KD_ASLEEP;
    report(world, KD_EVENT_SLEEP, thing);
    node->calm_time = 0;
    node->velocity = node->moved = (kd_vec3){0};
    if (kd_has_shape(thing))
        kd_body_of(world, thing)->spin = kd_body_of(world, thing)->turned = (kd_vec3){0};
}

// NULL unless the node is in an island that has been slow.
static kd_island *slow_island_of(const kd_step *step, kd_thing thing) {
    uint32_t node = kd_cache_of(step->world, thing)->step_index;
    kd_island *island =
        node < step->found.first_kinematic ? &step->islands.list.items[step->islands.island[node]] : NULL;
    return island && has_been_slow(island) ? island : NULL;
}

// In a large pile some jitter always looks steady by chance, so each node counts by its speed. The sums
// follow the order of ids.
static void sum_unrest(const kd_step *step) {
    for (uint32_t i = 0; i < step->world->awake_set.count; i++) {
        kd_thing thing = step->world->awake_set.items[i];
        kd_island *island = slow_island_of(step, thing);
        const kd_node *node = kd_node_of(step->world, thing);
        if (!island || node->flags & KD_ANCHOR)
            continue;
        float square = node->flags & KD_ANCHOR ? 0 : node->past_speeds[0] * node->past_speeds[0];
        island->unrest += node->flags & KD_ACCELERATES ? square : -square;
    }
}

// The rings are part of the contents, so they follow the order of ids.
static void close_rings(kd_step *step) {
    kd_world *world = step->world;
    for (uint32_t i = 0; i < world->awake_set.count; i++) {
        kd_thing thing = world->awake_set.items[i];
        kd_island *island = slow_island_of(step, thing);
        if (!island || island->unrest > 0)
            continue;
        kd_node_of(world, thing)->still_time = 0;
        if (is_at_rest(island))
            add_to_ring(world, island, thing);
    }
}

void kd_put_islands_to_sleep(kd_step *step) {
    kd_islands *islands = &step->islands;
    for (uint32_t node = 0; node < step->found.first_kinematic; node++)
        islands->list.items[islands->island[node]].traits |= islands->motions[node].traits;
    bool any = false;
    for (uint32_t i = 0; i < islands->list.count; i++)
        any |= has_been_slow(&islands->list.items[i]);
    if (!any)
        return;
    sum_unrest(step);
    uint32_t first = step->world->events.count;
    close_rings(step);
    clear_marks(step->world, first);
    for (uint32_t node = 0; node < step->found.first_kinematic; node++) {
        if (!islands->list.items[islands->island[node]].first_sleeper)
            continue;
        kd_leave_awake_set(step->world, step->found.nodes[node]);
        if (node >= step->found.first_body)
            kd_update_proxy(step->world, step->found.nodes[node]);
    }
}
