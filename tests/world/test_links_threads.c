// The coloured link solver. Every scene is branched, so that the chain solver leaves it alone.
#include "tests/world/worlds.h"

#define G 9.81

static kd_world *restless_world(int dimensions, int substeps, bool gravity) {
    kd_world_def def = def_in(dimensions);
    def.sleep = def.solver.tethers = false;
    def.solver.substeps = substeps;
    def.gravity.y *= gravity;
    return make_world(def);
}

static float tension_in(const kd_world *world, kd_id link) {
    float tension;
    EXPECT_OK(kd_world_get_tension(world, link, &tension));
    return tension;
}

// As good as a pin, but a junction, so that no link from it is the end of a chain.
static kd_id add_anchor(kd_world *world, kd_vec3 position) {
    kd_id anchor = add_particle(world, position, 1e9f);
    for (int i = 0; i < 2; i++)
        add_link(world, link_def(add_pin(world, position), anchor));
    return anchor;
}

// A kilogram that hangs a metre below an anchor by three copies of a link. Returns the last.
static kd_id hang_by_three(kd_world *world, kd_link_def def, kd_id *bob) {
    def.a = add_anchor(world, (kd_vec3){0});
    def.b = *bob = add_particle(world, (kd_vec3){0, -1}, 1);
    add_link(world, def);
    add_link(world, def);
    return add_link(world, def);
}

TEST(a_truss_keeps_its_swing) {
    for (int tethers = 0; tethers < 2; tethers++) {
        kd_world_def def = def_in(2);
        def.solver.tethers = tethers;
        kd_world *world = make_world(def);
        kd_id corners[] = {add_pin(world, (kd_vec3){0}), add_particle(world, (kd_vec3){1, 0.3f}, 1),
                           add_particle(world, (kd_vec3){1, -0.3f}, 1),
                           add_particle(world, (kd_vec3){1.6f}, 1)};
        for (int a = 0; a < 3; a++)
            for (int b = a + 1; b < 4 && b < a + 3; b++)
                add_link(world, link_def(corners[a], corners[b]));
        run_for(world, 60);
        EXPECT_NEAR(kd_world_energy(world) / (3.6 * G), -0.01, 0.02); // of the fall from level to upright
        kd_world_destroy(world);
    }
}

TEST(stiffness_and_tension_do_not_follow_the_substep) {
    for (int substeps = 2; substeps <= 32; substeps *= 4) {
        kd_world *world = restless_world(2, substeps, true);
        kd_link_def def = kd_link_default();
        def.compliance = 0.03f;
        def.damping = 0.5f;
        kd_id bob, link = hang_by_three(world, def, &bob);
        run_for(world, 15);
        EXPECT_NEAR(-1 - motion_of(world, bob).position.y, 0.01 * G, 0.01 * 0.01 * G);
        EXPECT_NEAR(tension_in(world, link), G / 3, 0.02 * G / 3);
        kd_world_destroy(world);
    }
}

TEST(a_spring_is_damped_as_much_as_was_asked) {
    for (int tenths = 0; tenths <= 2; tenths++) {
        kd_world *world = restless_world(2, 8, false);
        kd_link_def def = kd_link_default();
        def.length = 0.9f;
        def.compliance = 0.03f;
        def.damping = 0.1f * (float)tenths;
        kd_id bob;
        hang_by_three(world, def, &bob);
        double energy = kd_world_energy(world);
        run_for(world, 5);
        EXPECT_NEAR(kd_world_energy(world) / energy / exp(-3.0 * def.damping * 5), 1, 0.05);
        kd_world_destroy(world);
    }
}

TEST(a_hub_of_springs_is_stable_at_any_stiffness) {
    for (int power = 0; power < 20; power++) {
        kd_world *world = restless_world(3, 8, true);
        kd_id hub = add_particle(world, (kd_vec3){0}, 1);
        for (int i = 0; i < 100; i++) {
            kd_link_def def = link_def(hub, add_anchor(world, (kd_vec3){cosf((float)i), 1, sinf((float)i)}));
            def.compliance = ldexpf(0.1f, -power);
            add_link(world, def);
        }
        run_for(world, 1);
        EXPECT_NEAR(motion_of(world, hub).position.y, 0, 0.5 * ldexp(0.1, -power) + 1e-4);
        kd_world_destroy(world);
    }
}

TEST(strings_only_pull_and_struts_only_push) {
    kd_world *world = restless_world(2, 8, true);
    kd_link_def string = kd_link_default(), strut = string;
    string.length = 2;
    string.min_length = 0;
    strut.length = INFINITY;
    kd_id held, free, link = hang_by_three(world, string, &held);
    hang_by_three(world, strut, &free);
    run_for(world, 0.4);
    EXPECT_NEAR(motion_of(world, held).position.y, -1 - G * 0.08, 0.01);
    EXPECT(tension_in(world, link) == 0);
    run_for(world, 0.6);
    EXPECT_NEAR(motion_of(world, held).position.y, -2, 1e-5);
    EXPECT_NEAR(motion_of(world, free).position.y, -1 - G / 2, 0.02);
    kd_world_destroy(world);
}

TEST(coincident_particles_and_empty_links_stay_finite) {
    for (int variant = 0; variant < 4; variant++) {
        kd_world *world = make_world(def_in(2));
        kd_id ends[5];
        for (int i = 0; i < 5; i++)
            ends[i] = i < 2 ? add_pin(world, (kd_vec3){0}) : add_particle(world, (kd_vec3){0}, 1);
        for (int a = 0; a < 5; a++) {
            for (int b = a + 1; b < 5; b++) {
                kd_link_def def = link_def(ends[a], ends[b]);
                def.length = variant % 2 ? 0.1f : 0;
                def.compliance = variant / 2 ? 1e-3f : 0;
                add_link(world, def);
            }
        }
        run_for(world, 1);
        kd_vec3 position = motion_of(world, ends[4]).position;
        EXPECT(v3_length(position) < 0.4f && position.z == 0);
        kd_world_destroy(world);
    }
}

// Big enough for threads, with a hub, springs, strings and links that break.
static uint64_t hash_of_mixed_web(kd_host host) {
    enum {
        SIDE = 48
    };
    kd_world_def def = def_in(3);
    def.host = host;
    kd_world *world = make_world(def);
    static kd_id knots[SIDE * SIDE];
    for (int k = 0; k < SIDE * SIDE; k++) {
        int row = k / SIDE, column = k % SIDE;
        kd_vec3 position = {0.1f * (float)column, 0, 0.1f * (float)row};
        knots[k] = k == 0 || k == SIDE - 1 ? add_pin(world, position) : add_particle(world, position, 1);
        int earlier[] = {column ? k - 1 : -1, k - SIDE, column ? k - SIDE - 1 : -1, k % 37 == 5 ? 1 : -1};
        for (int i = 0; i < 4; i++) {
            if (earlier[i] < 0)
                continue;
            kd_link_def link = link_def(knots[earlier[i]], knots[k]);
            link.compliance = k % 29 ? 0 : 1e-3f;
            link.min_length = k % 7 ? KD_AS_BUILT : 0;
            link.break_force = 50;
            add_link(world, link);
        }
    }
    run_for(world, 0.15);
    EXPECT(kd_world_get_stats(world).broken_links > 0);
    uint64_t hash = kd_world_hash(world);
    kd_world_destroy(world);
    return hash;
}

TEST(the_bits_are_the_same_on_every_host) {
    uint64_t first = hash_of_mixed_web(test_host(0));
    for (int host = 1; host < TEST_HOST_COUNT; host++)
        EXPECT(hash_of_mixed_web(test_host(host)) == first);
}

TEST(a_link_in_a_used_slot_starts_without_tension) {
    kd_world *world = restless_world(3, 8, true);
    kd_id pin = add_pin(world, (kd_vec3){0}), weight = add_particle(world, (kd_vec3){0, -1}, 2);
    kd_id link = add_link(world, link_def(pin, weight));
    run_for(world, 0.1);
    EXPECT(fabs(tension_in(world, link) - 2 * G) < 0.01);
    EXPECT_OK(kd_world_remove(world, link));
    EXPECT(tension_in(world, add_link(world, link_def(pin, weight))) == 0);
    kd_world_destroy(world);
}
