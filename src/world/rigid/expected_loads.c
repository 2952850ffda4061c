#include "world/rigid/expected_loads.h"

bool kd_load_expected(kd_expected_loads *loads, kd_group *group) {
    uint32_t count = group->bodies.free_count;
    if (group->task->solids_near_bodies.count + kd_count_planned(group, KD_PLAN_ANCHORS) > 0) {
        *loads = (kd_expected_loads){KD_TAKE(group->memory, kd_twist, count),
                                     KD_TAKE(group->memory, kd_twist, count),
                                     KD_TAKE(group->memory, kd_twist, count)};
        group->bodies.expected = KD_TAKE(group->memory, kd_twist, count);
    }
    for (uint32_t state = 0; loads->given && !group->memory->failed && state < count; state++) {
        kd_twist borne =
            kd_body_of(group->world, group->found->nodes[group->task->bodies.indices[state]])->borne;
        loads->given[state] = loads->given_before[state] =
            (kd_twist){v3_scale(group->h, borne.velocity), v3_scale(group->h, borne.spin)};
    }
    return !group->memory->failed;
}

static void add_scaled(kd_twist *sum, float scale, const kd_twist *term) {
    *sum = (kd_twist){v3_add_scaled(sum->velocity, scale, term->velocity),
                      v3_add_scaled(sum->spin, scale, term->spin)};
}

static void add_to_body(const kd_group *group, uint32_t state, float scale, const kd_twist *term) {
    kd_twist twist = kd_body_twist(group, state);
    add_scaled(&twist, scale, term);
    kd_set_body_twist(group, state, twist);
}

void kd_measure_loads(const kd_expected_loads *loads, const kd_group *group, float sign) {
    for (uint32_t state = 0; loads->given && state < group->bodies.free_count; state++) {
        kd_twist change = kd_body_twist(group, state);
        if (sign < 0) {
            loads->marked[state] = change;
            continue;
        }
        add_scaled(&change, -1, &loads->marked[state]);
        add_scaled(&loads->given[state], 1, &change);
    }
}

// A blow is no guide to the next substep, so only what two in a row agree on counts.
static float lasting(float now, float before) {
    return now * before <= 0 ? 0 : fabsf(now) < fabsf(before) ? now : before;
}

static kd_vec3 lasting_vector(kd_vec3 now, kd_vec3 before) {
    return (kd_vec3){lasting(now.x, before.x), lasting(now.y, before.y), lasting(now.z, before.z)};
}

static kd_twist lasting_load(const kd_expected_loads *loads, uint32_t state) {
    kd_twist now = loads->given[state], before = loads->given_before[state];
    return (kd_twist){lasting_vector(now.velocity, before.velocity), lasting_vector(now.spin, before.spin)};
}

// A body goes to meet its load. Were that far beside its size, it would strike other things on the way.
static kd_twist within_reach(const kd_group *group, uint32_t state, kd_twist load) {
    const kd_sweep *sweep = kd_sweep_of_state(group, state);
    float way = group->h * (v3_length(load.velocity) + sweep->reach * v3_length(load.spin)),
          most = KD_MOST_BRACING_OF_THICKNESS * sweep->thickness;
    return way > most ? (kd_twist){v3_scale(most / way, load.velocity), v3_scale(most / way, load.spin)}
                      : load;
}

void kd_add_expected(const kd_expected_loads *loads, kd_group *group) {
    for (uint32_t state = 0; loads->given && state < group->bodies.free_count; state++) {
        group->bodies.expected[state] = within_reach(group, state, lasting_load(loads, state));
        loads->given_before[state] = loads->given[state];
        loads->given[state] = (kd_twist){0};
        add_to_body(group, state, 1, &group->bodies.expected[state]);
    }
}

void kd_remove_expected(const kd_expected_loads *loads, kd_group *group) {
    for (uint32_t state = 0; loads->given && state < group->bodies.free_count; state++)
        add_to_body(group, state, -1, &group->bodies.expected[state]);
}

void kd_unload_expected(const kd_expected_loads *loads, const kd_group *group) {
    for (uint32_t state = 0; loads->given && state < group->bodies.free_count; state++) {
        uint32_t node = group->task->bodies.indices[state];
        kd_twist load = lasting_load(loads, state);
        kd_twist borne = {v3_scale(1 / group->h, load.velocity), v3_scale(1 / group->h, load.spin)};
        group->islands->borne[node] = borne;
        group->islands->motions[node].bears_particles =
            kd_is_vector(borne.velocity, false) && kd_is_vector(borne.spin, false);
    }
}
