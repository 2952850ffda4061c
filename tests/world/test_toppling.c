// What is out of balance must not sleep, however slowly it starts.
#include "tests/world/joints.h"
#include "tests/world/seeded.h"

TEST(a_leaning_pole_falls) {
    kd_random random = {1};
    for (int trial = 0; trial < 12; trial++) {
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        float height = (float)kd_random_between(&random, 0.5, 10), radius = height / 40;
        kd_body_def def = body_def(kd_shape_capsule((kd_vec3){0}, (kd_vec3){0, height}, radius), 0, radius);
        def.angle = (float)pow(10, kd_random_between(&random, -3.5, -2));
        kd_id pole = add_body(world, def);
        run_for(world, 12);
        EXPECT_NEAR(point_on(world, pole, 0, height).y, radius, 0.01);
        kd_world_destroy(world);
    }
}

// In odd trials it starts by turning the other way, so it slows, stops and comes back.
TEST(an_uneven_seesaw_turns_at_the_rate_of_its_torque) {
    kd_random random = {2};
    for (int trial = 0; trial < 12; trial++) {
        kd_world *world = make_world(def_in(2));
        float arm = (float)kd_random_between(&random, 1, 3),
              extra = (float)kd_random_between(&random, 0.03, 0.2);
        double inertia = (60 + extra) * (arm * arm + 0.01 + 0.01 / 6) + 10 * (9 * arm * arm + 0.01) / 12;
        double rate = extra * GRAVITY * arm / inertia, growth = sqrt((60 + extra) * GRAVITY * 0.1 / inertia);
        float spin = trial % 2 ? (float)rate : 0;
        for (int side = -1; side <= 1; side += 2) {
            kd_body_def load = box_def((float)side * arm, 0.1f, 0.1f, 0.1f);
            load.mass = side > 0 ? 30 + extra : 30;
            load.velocity = (kd_vec3){-0.1f * spin, load.position.x * spin};
            add_body(world, load);
        }
        kd_body_def def = box_def(0, 0, 3 * arm, 0.1f);
        def.mass = 10, def.spin.z = spin;
        kd_id hinge = add_joint(world, joint_def(KD_JOINT_HINGE, add_body(world, def), 0, 0, 0));
        run_for(world, 2.5);
        double gained = rate / growth * sinh(2.5 * growth);
        EXPECT_NEAR(state_of(world, hinge).speed, spin * cosh(2.5 * growth) - gained, 0.1 * gained);
        kd_world_destroy(world);
    }
}

TEST(a_ball_gathers_speed_on_the_gentlest_slope) {
    for (int trial = 0; trial < 6; trial++) {
        kd_world_def def = def_in(2 + trial % 2);
        def.gravity.x = 0.002f * (float)(1 << trial);
        kd_world *world = make_world(def);
        kd_collider_def ice = collider_at((kd_vec3){0}, kd_shape_plane((kd_vec3){0, 1}));
        kd_particle_def ball = ball_at((kd_vec3){0, 0.1f}, 0.1f);
        ice.material.friction = ball.material.friction = 0;
        put_collider(world, ice);
        kd_id id = put_ball(world, ball);
        run_for(world, 4);
        EXPECT_NEAR(motion_of(world, id).velocity.x, 4 * def.gravity.x, 0.1 * def.gravity.x);
        kd_world_destroy(world);
    }
}

TEST(a_stack_in_balance_sleeps_within_a_second) {
    for (int count = 1; count <= 7; count += 2) {
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        for (int i = 0; i < count; i++)
            add_box(world, 0.02f * (float)(i % 3), 0.5f + (float)i, 1, 1);
        run_for(world, 1);
        EXPECT(awake_in(world) == 0);
        kd_world_destroy(world);
    }
}

TEST(a_tall_column_of_any_size_stands_and_sleeps) {
    FOR_EACH_SEED (seed, 12) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        float size = powf(10, draw(&random, -1.7, 0));
        int count = (int)draw(&random, 14, 32);
        kd_id top = 0;
        for (int i = 0; i < count; i++)
            top = add_box(world, size * draw(&random, -0.01, 0.01), size * ((float)i + 0.5f), size, size);
        run_for(world, 5);
        EXPECT_THAT(motion_of(world, top).asleep, "seed %d", seed);
        EXPECT_NEAR(motion_of(world, top).position.y / size, count - 0.5, 0.1);
        kd_world_destroy(world);
    }
}

TEST(a_heavy_particle_comes_to_rest_on_a_light_crate) {
    FOR_EACH_SEED (seed, 16) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        float height = draw(&random, 0.3, 0.7);
        kd_body_def crate = box_def(0, height / 2, 0.7f, height);
        crate.mass = 1;
        add_body(world, crate);
        kd_particle_def ball = ball_at((kd_vec3){draw(&random, 0, 0.15), height + 0.25f}, 0.2f);
        ball.mass = draw(&random, 3, 30);
        ball.velocity.x = 0.2f;
        kd_id id = put_ball(world, ball);
        run_for(world, 3);
        EXPECT_THAT(awake_in(world) == 0, "seed %d", seed);
        EXPECT_NEAR(place_of(world, id).y, height + 0.2, 0.005);
        kd_world_destroy(world);
    }
}
