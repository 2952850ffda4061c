// Character movers among free bodies and ropes.
#include "tests/world/movers.h"

TEST(it_pushes_bodies_with_a_bounded_force) {
    const float masses[] = {2, 60, 200};
    for (int i = 0; i < 6; i++) {
        setting at = {2, i < 3 ? 60 : 240};
        kd_world *world = floored(at);
        kd_body_def def = box_def(1.305f, 0.5f, 2, 1);
        def.mass = masses[i % 3];
        kd_id crate = add_body(world, def), hero = add_walker(world, 0, 0, 4);
        play(world, at, 1);
        double speed = kd_clampf(500 / def.mass - 0.6 * G, 0, 4);
        EXPECT_NEAR(motion_of(world, crate).velocity.x, speed, 0.01 + 0.05 * speed);
        EXPECT_NEAR(place_of(world, crate).x - place_of(world, hero).x, 1.3, 0.02);
        kd_world_destroy(world);
    }
}

TEST(a_pushed_crate_keeps_its_pace_and_stays_level_until_a_wall_stops_both) {
    for (setting at = {2, 30}; at.rate <= 240; at.rate *= 2) {
        kd_world *world = floored(at);
        put_collider(world, block(at, 8, 0, 9, 2));
        kd_id crate = add_crate(world, 1.5f, 0.5f, 20), hero = add_walker(world, 0, 0, 3);
        play(world, at, 1);
        double from = place_of(world, crate).x;
        for (int step = 0; step < at.rate; step++) {
            play(world, at, 1.0 / at.rate);
            EXPECT_NEAR(place_of(world, crate).y, 0.5, 1e-3);
        }
        EXPECT_NEAR(place_of(world, crate).x - from, 3, 0.02);
        play(world, at, 1);
        EXPECT_NEAR(place_of(world, hero).x, 6.7, 0.01);
        EXPECT_NEAR(motion_of(world, hero).velocity.x, 0, 0.01);
        kd_world_destroy(world);
    }
}

TEST(it_steps_over_a_light_crate_and_leaves_that_where_it_was) {
    for (setting at = {2, 30}; at.rate <= 240; at.rate *= 2) {
        kd_world *world = floored(at);
        kd_body_def def = box_def(2, 0.15f, 1, 0.3f);
        def.mass = 5;
        kd_id crate = add_body(world, def), hero = add_walker(world, 0, 0, 3);
        play(world, at, 0.7);
        EXPECT(state_of(world, hero).ground.id == crate);
        play(world, at, 1.3);
        EXPECT_NEAR(place_of(world, hero).x, run_up(3, 2), 0.02);
        EXPECT_NEAR(place_of(world, crate).x, 2, 0.02);
        kd_world_destroy(world);
    }
}

TEST(a_romp_among_crates_flings_none_of_them) {
    FOR_EACH_SEED (seed, 24) {
        kd_random random = {(uint64_t)seed};
        setting at = {2, seed % 2 ? 30 : 60};
        kd_world *world = floored(at);
        put_collider(world, block(at, -9, 0, -7.5f, 20));
        put_collider(world, block(at, 7.5f, 0, 9, 20));
        kd_id crates[10], hero = add_walker(world, 0, 3, 0);
        for (int i = 0; i < 10; i++) {
            float width = draw(&random, 0.2, 1.2), height = draw(&random, 0.2, 1.2);
            kd_body_def def = box_def(1.3f * i - 6, 1, width, height);
            def.mass = draw(&random, 1, 20);
            crates[i] = add_body(world, def);
        }
        for (int step = 0; step < 10 * at.rate; step++) {
            if (step % (at.rate / 2) == 0) {
                EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){draw(&random, -6, 6)}));
                if (draw(&random, 0, 1) < 0.3f && state_of(world, hero).ground.id)
                    EXPECT_OK(kd_world_jump(world, hero, 5));
            }
            play(world, at, 1.0 / at.rate);
            for (int i = 0; i < 10; i++) // a fall of 2 m, and twice the mover's speed
                EXPECT_THAT(v3_length(motion_of(world, crates[i]).velocity) < hypot(sqrt(4 * G), 12),
                            "seed %d, step %d", seed, step);
        }
        kd_world_destroy(world);
    }
}

TEST(a_blast_throws_it_and_it_is_drawn_as_its_capsule) {
    FOR_EACH_SETTING(at) {
        kd_world *world = floored(at);
        kd_id hero = add_walker(world, 0, 0, 0);
        play(world, at, 0.2);
        EXPECT_OK(kd_world_explode(world, &(kd_explosion_def){{0, -0.5f}, 1, 0, 5, UINT32_MAX}));
        play(world, at, 0.5);
        kd_figure figures[2];
        int count;
        EXPECT_OK(kd_world_draw(world, 1, figures, 2, &count));
        EXPECT(count == 2 && figures[1].id == hero && figures[1].type == KD_FIGURE_CAPSULE &&
               figures[1].radius == 0.3f);
        EXPECT_NEAR(figures[1].points[0].y, 2.5 - G / 8 + 0.3, 1e-4);
        EXPECT_NEAR(figures[1].points[1].y, 2.5 - G / 8 + 1.5, 1e-4);
        kd_world_destroy(world);
    }
}

TEST(it_weighs_on_a_body_and_bears_a_falling_one) {
    setting at = {2, 60};
    kd_world *world = floored(at);
    kd_body_def raft = box_def(0, 0.25f, 6, 0.5f);
    raft.mass = 10;
    kd_id ground = add_body(world, raft), hero = add_walker(world, 0, 0.6f, 0);
    play(world, at, 4);
    kd_contact_point points[4];
    int count;
    EXPECT_OK(kd_world_get_contacts(world, ground, points, 4, &count));
    EXPECT(motion_of(world, ground).asleep);
    EXPECT(count == 2 && state_of(world, hero).ground.id == ground);
    EXPECT_NEAR((points[0].impulse + points[1].impulse) * at.rate, 80 * G, 0.02 * 80 * G);
    kd_id crate = add_crate(world, 0, 4, 500);
    play(world, at, 0.8);
    EXPECT_NEAR(place_of(world, crate).y, 2.8, 0.02);
    EXPECT_NEAR(place_of(world, hero).y, 0.5, 0.01);
    kd_world_destroy(world);

    world = make_world(def_in(2)); // a raft in free fall bears nothing
    ground = add_body(world, raft);
    hero = add_walker(world, 0, 0.504f, 0);
    play(world, at, 1);
    EXPECT_NEAR(motion_of(world, ground).velocity.y, -G, 0.2);
    EXPECT_NEAR(place_of(world, hero).y - place_of(world, ground).y, 0.25, 0.02);
    kd_world_destroy(world);
}

TEST(it_swings_on_a_rope_as_a_pendulum_and_lets_go) {
    FOR_EACH_SETTING(at) {
        kd_world *world = make_world(def_in(at.dimensions));
        kd_rope_def def = rope_between((kd_vec3){0, 4}, (kd_vec3){0, 0}, 1);
        def.particle_mass = 0.01f;
        rope line = add_rope(world, def);
        kd_id hero = add_walker(world, 0, -1.5f, 0), end = line.particles[20];
        EXPECT_OK(kd_world_set_velocity(world, hero, (kd_vec3){0.5f}));
        EXPECT_OK(kd_world_hang(world, hero, end, (kd_vec3){0, 1.5f}));
        play(world, at, 1.5);
        double rate = sqrt(G / 4);
        float tension;
        EXPECT_NEAR(place_of(world, hero).x, 0.5 / rate * sin(1.5 * rate), 5e-3);
        EXPECT_NEAR(distance_between(world, hero, end), 1.5, 1e-4);
        EXPECT_OK(kd_world_get_tension(
            world, kd_world_link_between(world, line.particles[0], line.particles[1]), &tension));
        EXPECT_NEAR(tension, 70.2 * G, 15);
        EXPECT_OK(kd_world_let_go(world, hero));
        EXPECT(motion_of(world, end).mass == 0.01f && !state_of(world, hero).rope);
        EXPECT_NEAR(motion_of(world, hero).velocity.x, 0.5 * cos(1.5 * rate), 0.01);
        kd_world_destroy(world);
    }
}

TEST(a_ball_that_it_walks_into_a_wall_stays_there) {
    FOR_EACH_SEED (seed, 12) {
        kd_random random = {(uint64_t)seed};
        setting at = {2, 60};
        kd_world *world = floored(at);
        put_shape(world, (kd_vec3){3.5f, 3}, kd_shape_box((kd_vec3){1, 6}));
        float radius = draw(&random, 0.15, 0.3);
        kd_body_def def = body_def(kd_shape_sphere(radius), 2, radius);
        def.mass = draw(&random, 0.1, 5);
        kd_id ball = add_body(world, def), hero = add_walker(world, 0, 0, draw(&random, 1.5, 4.5));
        play(world, at, 4);
        EXPECT_NEAR(place_of(world, ball).x, 3 - radius, 0.01);
        EXPECT_NEAR(place_of(world, hero).y, 0, 0.001);
        kd_world_destroy(world);
    }
}
