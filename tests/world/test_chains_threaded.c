#include "tests/world/worlds.h"

#define G 9.81
#define TRIALS 12

static const int first_pin[] = {0};

typedef struct rope {
    kd_world *world;
    const kd_id *at;
    int links;
} rope;

static kd_world *restless_world(int dimensions) {
    kd_world_def def = def_in(dimensions);
    def.sleep = false;
    return make_world(def);
}

static kd_rope_def hung(kd_vec3 to, int links, float particle_mass, float end_mass) {
    kd_rope_def def = kd_rope_default();
    def.to = to;
    def.links = links;
    def.particle_mass = particle_mass;
    def.end_mass = end_mass;
    def.pins = first_pin;
    def.pin_count = 1;
    return def;
}

static rope add_rope(kd_world *world, kd_rope_def def) {
    rope made = {.world = world, .links = def.links};
    kd_id id;
    EXPECT_OK(kd_world_add_rope(world, &def, &id));
    EXPECT_OK(kd_world_members(world, id, &made.at, NULL));
    return made;
}

static rope add_bridge(kd_world *world, float span, float length, int links) {
    kd_rope_def def = hung((kd_vec3){span, 0}, links, 0.1f, 0);
    const int pins[] = {0, links};
    def.pins = pins;
    def.pin_count = 2;
    def.length = length;
    return add_rope(world, def);
}

static double length_of(rope r) {
    double length = 0;
    for (int i = 0; i < r.links; i++)
        length += distance_between(r.world, r.at[i], r.at[i + 1]);
    return length;
}

static kd_id link_of(rope r, int index) {
    return kd_world_link_between(r.world, r.at[index], r.at[index + 1]);
}

static float tension_in(const kd_world *world, kd_id link) {
    float tension;
    EXPECT_OK(kd_world_get_tension(world, link, &tension));
    return tension;
}

static void make_string(rope r) {
    for (int i = 0; i < r.links; i++) {
        kd_link_def def;
        EXPECT_OK(kd_world_get_link(r.world, link_of(r, i), &def));
        def.min_length = 0;
        EXPECT_OK(kd_world_set_link(r.world, link_of(r, i), &def));
    }
}

typedef struct record {
    double stretch, gain; // the worst
    double late_gain;     // the mean over the last two seconds
} record;

static record watch(rope r, double length, int seconds) {
    record seen = {0};
    double energy = kd_world_energy(r.world);
    for (int step = 60 * seconds; step > 0; step--) {
        EXPECT_OK(kd_world_step(r.world, DT));
        double gain = kd_world_energy(r.world) - energy;
        seen.stretch = fmax(seen.stretch, length_of(r) / length - 1);
        seen.gain = fmax(seen.gain, gain);
        seen.late_gain += step <= 120 ? gain / 120 : 0;
    }
    return seen;
}

TEST(a_slack_rope_starts_as_a_sagging_arc_of_equal_links) {
    for (int span = 0; span <= 9; span += 3) {
        rope r = add_bridge(restless_world(2), (float)span, 10, 20);
        for (int i = 0; i < r.links; i++)
            EXPECT_NEAR(distance_between(r.world, r.at[i], r.at[i + 1]), 0.5, 1e-5);
        EXPECT(motion_of(r.world, r.at[10]).position.y < -1);
        EXPECT(motion_of(r.world, r.at[20]).pinned && !motion_of(r.world, r.at[19]).pinned);
        kd_world_destroy(r.world);
    }
}

TEST(a_bad_rope_is_refused_and_leaves_nothing) {
    kd_world *world = restless_world(2);
    kd_rope_def def = hung((kd_vec3){1, 0}, 0, 1, 0);
    EXPECT_FAILURE(kd_world_add_rope(world, &def, NULL), KD_CODE_INVALID, "def.links");
    def.links = 4;
    def.pins = (const int[]){5};
    EXPECT_FAILURE(kd_world_add_rope(world, &def, NULL), KD_CODE_INVALID, "def.pins");
    def.pins = first_pin;
    def.compliance = NAN;
    EXPECT_FAILURE(kd_world_add_rope(world, &def, NULL), KD_CODE_INVALID, "def.compliance");
    EXPECT(kd_world_get_stats(world).particles == 0 && listed(world, KD_KIND_OBJECT, NULL, 0) == 0);
    kd_world_destroy(world);
}

TEST(single_and_double_pendulums_keep_their_energy_for_a_minute) {
    for (int links = 1; links <= 2; links++) {
        rope r = add_rope(restless_world(2), hung((kd_vec3){(float)links, 0}, links, 1, 0));
        double fall = G * links * (links + 1) / 2;
        EXPECT_NEAR(watch(r, links, 60).late_gain / fall, 0, links == 1 ? 0.002 : 0.01);
        kd_world_destroy(r.world);
    }
}

TEST(any_load_swings_on_a_light_rope_without_stretching_it) {
    const float loads[] = {10, 100, 10000};
    for (int i = 0; i < 3; i++) {
        kd_vec3 to = i == 1 ? (kd_vec3){6, 0, 8} : (kd_vec3){10, 0};
        rope r = add_rope(restless_world(i == 1 ? 3 : 2), hung(to, 100, 0.01f, loads[i]));
        if (i == 0)
            make_string(r);
        record seen = watch(r, 10, 5);
        EXPECT_NEAR(seen.stretch, 0, 1e-4);
        EXPECT_NEAR(seen.gain / (loads[i] * G * 10), 0, 0.002);
        EXPECT_NEAR(seen.late_gain / (loads[i] * G * 10), 0, 0.02);
        kd_world_destroy(r.world);
    }
}

TEST(a_rope_that_whips_or_snaps_tight_gains_no_energy) {
    kd_random random = {4};
    for (int trial = 0; trial < TRIALS; trial++) {
        int links = (int)kd_random_between(&random, 5, 50), dimensions = 2 + trial % 2;
        float load = (float)(0.1 * pow(1000, kd_random_between(&random, 0, 1)));
        kd_rope_def def = hung((kd_vec3){3, (float)kd_random_between(&random, -3, 3)}, links, 0.1f, load);
        def.length = 5;
        rope r = add_rope(restless_world(dimensions), def);
        if (trial % 3 == 0)
            make_string(r);
        kd_vec3 flick = {(float)kd_random_between(&random, -10, 10),
                         (float)kd_random_between(&random, -10, 10), dimensions == 3 ? 5 : 0};
        EXPECT_OK(kd_world_set_velocity(r.world, r.at[links], flick));
        double scale = (load + 0.1 * links) * G * 5 + load * v3_dot(flick, flick) / 2;
        record seen = watch(r, 5, 3);
        EXPECT_THAT(seen.stretch < 0.005 && seen.gain < 0.01 * scale, "trial %d: stretch %g, gain %g", trial,
                    seen.stretch, seen.gain / scale);
        kd_world_destroy(r.world);
    }
}

TEST(each_link_bears_the_weight_below_it_in_whatever_order_it_was_built) {
    kd_world *world = restless_world(2);
    kd_id at[11], links[10];
    for (int i = 0; i < 11; i++) {
        int k = i * 7 % 11;
        at[k] = k ? add_particle(world, (kd_vec3){0, (float)-k}, k == 10 ? 1000 : 1)
                  : add_pin(world, (kd_vec3){0});
    }
    for (int i = 0; i < 10; i++) {
        int k = i * 3 % 10;
        links[k] = add_link(world, link_def(at[k + i % 2], at[k + 1 - i % 2]));
    }
    run_for(world, 0.5);
    for (int k = 0; k < 10; k++)
        EXPECT_NEAR(tension_in(world, links[k]), (1009 - k) * G, 2);
    EXPECT_NEAR(motion_of(world, at[10]).position.y, -10, 1e-5);
    kd_world_destroy(world);
}

TEST(springs_in_series_add_their_compliances) {
    kd_rope_def def = hung((kd_vec3){0, -1}, 10, 0.001f, 10);
    def.compliance = 1e-4f;
    def.damping = 2000;
    rope r = add_rope(restless_world(2), def);
    run_for(r.world, 3);
    EXPECT_NEAR(length_of(r) - 1, 1e-4 * G * (10 * 10 + 0.001 * 45), 1e-4);
    kd_world_destroy(r.world);
}

TEST(a_soft_spring_keeps_bouncing) {
    kd_rope_def def = hung((kd_vec3){0, -1}, 1, 1, 0);
    def.compliance = 0.01f;
    rope r = add_rope(restless_world(2), def);
    run_for(r.world, 20);
    EXPECT_NEAR(watch(r, 1, 2).stretch, 2 * 0.01 * G, 0.002);
    kd_world_destroy(r.world);
}

TEST(a_string_lets_its_load_fall_until_it_is_taut) {
    rope r = add_rope(restless_world(2), hung((kd_vec3){0, 2}, 1, 1, 0));
    make_string(r);
    run_for(r.world, 0.5);
    EXPECT_NEAR(motion_of(r.world, r.at[1]).position.y, 2 - G / 8, 0.01);
    EXPECT(tension_in(r.world, link_of(r, 0)) == 0);
    run_for(r.world, 2);
    EXPECT_NEAR(motion_of(r.world, r.at[1]).position.y, -2, 1e-3);
    kd_world_destroy(r.world);
}

TEST(a_rope_too_short_for_its_pins_lies_straight_and_even) {
    for (int length = 10; length >= 4; length -= 3) {
        rope r = add_bridge(restless_world(2), 10, (float)length, 50);
        run_for(r.world, 1);
        for (int i = 0; i <= r.links; i++) {
            EXPECT_NEAR(motion_of(r.world, r.at[i]).position.x, 0.2 * i, 1e-3);
            EXPECT_NEAR(motion_of(r.world, r.at[i]).position.y, 0, 0.02);
        }
        EXPECT(tension_in(r.world, link_of(r, 25)) > 1000);
        kd_world_destroy(r.world);
    }
}

TEST(a_teleported_pin_drags_its_rope_and_does_not_fling_it) {
    for (int pins = 1; pins <= 2; pins++) {
        kd_world *world = restless_world(2);
        rope r = pins == 1 ? add_rope(world, hung((kd_vec3){0, -13}, 30, 0.1f, 10))
                           : add_bridge(world, 10, 13, 30);
        EXPECT_OK(kd_world_teleport(world, r.at[0], (kd_vec3){-2, 3}));
        EXPECT_OK(kd_world_step(world, DT));
        EXPECT_NEAR(length_of(r), 13, 1e-3);
        for (int i = 0; i <= r.links; i++)
            EXPECT_NEAR(v3_length(motion_of(world, r.at[i]).velocity), 0, 0.5);
        kd_world_destroy(world);
    }
}

TEST(links_of_no_length_hold_like_joints) {
    kd_rope_def def = hung((kd_vec3){0}, 5, 1, 0);
    rope r = add_rope(restless_world(3), def);
    kd_id bob = add_particle(r.world, (kd_vec3){1, 0, 0}, 1);
    add_link(r.world, link_def(r.at[5], bob));
    EXPECT_NEAR(watch(r, 1, 4).late_gain, 0, 0.005 * G);
    EXPECT_NEAR(length_of(r), 0, 1e-5);
    EXPECT_NEAR(distance_between(r.world, r.at[0], bob), 1, 1e-4);
    kd_world_destroy(r.world);
}

TEST(a_spinning_ring_keeps_its_size_and_its_momentum) {
    kd_world_def def = def_in(2);
    def.gravity.y = 0;
    kd_world *world = make_world(def);
    kd_id at[12];
    for (int i = 0; i < 12; i++) {
        kd_vec3 arm = {(float)cos(i * M_PI / 6), (float)sin(i * M_PI / 6)};
        at[i] = add_particle(world, arm, 1);
        EXPECT_OK(kd_world_set_velocity(world, at[i], (kd_vec3){1 - 2 * arm.y, 2 * arm.x}));
    }
    for (int i = 0; i < 12; i++)
        add_link(world, link_def(at[i], at[(i + 1) % 12]));
    run_for(world, 2);
    double momentum = 0;
    for (int i = 0; i < 12; i++) {
        EXPECT_NEAR(distance_between(world, at[i], at[(i + 1) % 12]), 2 * sin(M_PI / 12), 1e-3);
        momentum += motion_of(world, at[i]).velocity.x;
    }
    EXPECT_NEAR(momentum, 12, 1e-2);
    kd_world_destroy(world);
}

TEST(a_rope_on_the_floor_lies_still_and_sleeps) {
    kd_world *world = make_world(def_in(2));
    kd_collider_def ground = kd_collider_default();
    ground.shape = kd_shape_plane((kd_vec3){0, 1});
    EXPECT_OK(kd_world_add_collider(world, &ground, NULL));
    kd_rope_def def = hung((kd_vec3){5, 3}, 40, 0.1f, 0);
    def.from.y = 1;
    def.pin_count = 0;
    rope r = add_rope(world, def);
    run_for(world, 5);
    EXPECT(kd_world_get_stats(world).awake == 0);
    for (int i = 0; i <= r.links; i++)
        EXPECT_NEAR(motion_of(world, r.at[i]).position.y, 0.1, 0.106);
    kd_world_destroy(world);
}

TEST(a_heavy_load_hangs_over_a_pulley_or_a_corner) {
    for (int trial = 0; trial < 4; trial++) {
        kd_world *world = make_world(def_in(2));
        kd_collider_def prop = kd_collider_default();
        prop.shape = trial % 2 ? kd_shape_sphere(0.5f) : kd_shape_box((kd_vec3){1, 1});
        prop.position = (kd_vec3){2.87f, -0.53f};
        EXPECT_OK(kd_world_add_collider(world, &prop, NULL));
        float load = trial < 2 ? 10 : 100;
        kd_rope_def def = hung((kd_vec3){6, 0}, 30, 0.1f, load);
        def.radius = 0.02f;
        def.drag = 1;
        rope r = add_rope(world, def);
        record seen = watch(r, 6, 8);
        EXPECT_NEAR(seen.stretch, 0, 0.002);
        EXPECT_NEAR(seen.gain, 0, 0.01 * load * G);
        EXPECT_NEAR(motion_of(world, r.at[30]).position.x, 3.39, 0.3); // beside the prop, not below the pin
        kd_world_destroy(world);
    }
}

TEST(an_overloaded_rope_snaps_once_at_its_weakest_link) {
    for (int trial = 0; trial < 4; trial++) {
        kd_rope_def def = hung((kd_vec3){0, -3}, 30, 0.1f, 100);
        def.break_force = 600;
        def.compliance = trial & 1 ? 1e-5f : 0;
        rope r = add_rope(restless_world(2 + trial / 2), def);
        kd_link_def weak;
        EXPECT_OK(kd_world_get_link(r.world, link_of(r, 28), &weak));
        weak.break_force = 400;
        EXPECT_OK(kd_world_set_link(r.world, link_of(r, 28), &weak));
        kd_id load = r.at[30], above = r.at[28], below = r.at[29];
        run_for(r.world, 2);
        EXPECT(kd_world_get_stats(r.world).broken_links == 1);
        EXPECT(distance_between(r.world, above, below) > 5);

        EXPECT_OK(kd_world_set_pinned(r.world, below, true)); // what is left can still break
        run_for(r.world, 0.5);
        EXPECT(kd_world_get_stats(r.world).broken_links == 2 &&
               distance_between(r.world, below, load) > 0.5f);
        kd_world_destroy(r.world);
    }
}

// Many separate ropes, and three that meet at a load.
static uint64_t hash_of_rigging(kd_host host) {
    kd_world_def def = def_in(3);
    def.host = host;
    kd_world *world = make_world(def);
    kd_id load = add_particle(world, (kd_vec3){1, 0, 1}, 20);
    rope last = {0};
    for (int i = 0; i < 30; i++) {
        kd_rope_def each = hung((kd_vec3){1, 0.5f, (float)i}, 10 + i, 0.1f, 0);
        each.from = (kd_vec3){(float)(i % 2 * 2), 2, (float)i};
        rope r = add_rope(world, each);
        if (i < 3)
            add_link(world, link_def(r.at[r.links], load));
        last = i < 3 ? r : last;
    }
    double length = length_of(last);
    run_for(world, 0.5);
    EXPECT_NEAR(length_of(last), length, 1e-3);
    uint64_t hash = kd_world_hash(world);
    kd_world_destroy(world);
    return hash;
}

TEST(chains_give_the_same_bits_on_every_host) {
    uint64_t first = hash_of_rigging(test_host(0));
    for (int i = 1; i < TEST_HOST_COUNT; i++)
        EXPECT(hash_of_rigging(test_host(i)) == first);
}

TEST(a_step_within_capacity_allocates_nothing) {
    for (int links = 1; links < 2000; links *= 1999) {
        kd_world_def def = def_in(3);
        def.capacity = (kd_capacity){.particles = 2000, .links = 2000, .contacts = 2000};
        kd_world *world = make_world(def);
        for (int i = 0; i < 2000 / (links + 1); i++) {
            kd_rope_def each = hung((kd_vec3){(float)links, (float)i}, links, 1, 0);
            each.from.y = (float)i;
            add_rope(world, each);
        }
        run_for(world, 2 * DT);
        EXPECT_THAT(kd_world_get_stats(world).growths == 0, "ropes of %d links", links);
        kd_world_destroy(world);
    }
}
