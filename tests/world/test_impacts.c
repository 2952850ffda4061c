// Impacts: nothing passes through anything, and bounces follow the restitution.
#include "tests/world/seeded.h"

// A disc, or a particle.
static kd_id put_round(kd_world *world, bool is_disc, kd_vec3 at, float radius, float mass, float speed,
                       float restitution) {
    if (is_disc) {
        kd_body_def def = body_def(kd_shape_sphere(radius), at.x, at.y);
        def.mass = mass;
        def.velocity.x = speed;
        def.material.restitution = restitution;
        return add_body(world, def);
    }
    kd_particle_def def = ball_at(at, radius);
    def.mass = mass;
    def.velocity.x = speed;
    def.material.restitution = restitution;
    return put_ball(world, def);
}

TEST(a_blow_runs_down_a_row_to_the_last_ball) {
    FOR_EACH_SEED (seed, 90) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = weightless_world(seed % 3 == 2 ? 3 : 2);
        float radius = draw(&random, 0.01, 0.1), speed = draw(&random, 0.5, 20), x = 0;
        int count = 3 + seed % 5;
        kd_id balls[8];
        for (int i = 0; i < count; i++, x += 2 * radius + (seed % 4 == 0 ? 0 : draw(&random, 0, 0.08)))
            balls[i] = put_round(world, seed % 3 == 0, (kd_vec3){i > 0 ? x : -draw(&random, 0, 0.3)}, radius,
                                 0.17f, i > 0 ? 0 : speed, 1);
        for (double time = 0; time < 0.1 + 1 / speed; time += DT)
            run_for(world, DT);
        for (int i = 0; i < count; i++)
            EXPECT_THAT(fabsf(motion_of(world, balls[i]).velocity.x / speed - (float)(i == count - 1)) <
                            0.01f,
                        "seed %d, ball %d", seed, i);
        kd_world_destroy(world);
    }
}

TEST(nothing_is_knocked_through_a_thin_wall) {
    FOR_EACH_SEED (seed, 60) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = weightless_world(2);
        kd_body_def hammer = box_def(-draw(&random, 0.3, 0.8), 0, 0.3f, 0.3f),
                    wall = box_def(draw(&random, 0.09, 0.25), 0, 0.04f, 20);
        hammer.mass = draw(&random, 1, 30);
        hammer.velocity.x = draw(&random, 4, 30);
        hammer.material.restitution = draw(&random, 0, 1);
        wall.kinematic = seed & 1;
        wall.mass = 1000;
        add_body(world, hammer);
        kd_body_def crate = box_def(0, 0, 0.1f, 0.1f);
        crate.mass = 0.5f;
        kd_id barrier = add_body(world, wall),
              struck = seed & 2 ? add_body(world, crate)
                                : put_round(world, false, (kd_vec3){0}, 0.05f, 0.5f, 0, 0);
        for (int step = 0; step < 15; step++) {
            run_for(world, DT);
            EXPECT_THAT(place_of(world, struck).x < place_of(world, barrier).x, "seed %d", seed);
        }
        kd_world_destroy(world);
    }
}

TEST(a_bullet_stops_at_the_first_wall_and_strikes_nothing_behind_it) {
    FOR_EACH_SEED (seed, 60) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = weightless_world(2);
        kd_body_def wall = box_def(10, 0, 0.1f, 400), bullet = box_def(draw(&random, 0, 5), 0, 0.2f, 0.04f);
        wall.kinematic = true;
        add_body(world, wall);
        kd_id behind = add_crate(world, 10.6f, 0, 1);
        bullet.mass = 0.02f;
        bullet.angle = draw(&random, -0.3, 0.3);
        bullet.velocity.x = draw(&random, 100, 900);
        kd_id shot = seed & 1 ? add_body(world, bullet)
                              : put_round(world, false, bullet.position, 0.02f, 0.02f, bullet.velocity.x,
                                          (float)(seed & 2) / 4);
        run_for(world, 0.15);
        EXPECT_THAT(place_of(world, shot).x < 10 && v3_length(motion_of(world, behind).velocity) == 0,
                    "seed %d", seed);
        kd_world_destroy(world);
    }
}

TEST(a_bounce_keeps_its_share_of_any_speed) {
    FOR_EACH_SEED (seed, 45) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = weightless_world(seed % 3 == 2 ? 3 : 2);
        put_shape(world, (kd_vec3){0}, kd_shape_plane((kd_vec3){-1}));
        float speed = powf(10, draw(&random, -1.7, 2)), restitution = draw(&random, 0.2, 1);
        float gap =
            speed * (float)DT * (seed & 1 ? 3 : draw(&random, 0, 5)); // the former ends on a step's edge
        kd_id ball = put_round(world, seed % 3 == 0, (kd_vec3){-0.03f - gap}, 0.03f, 1, speed, restitution);
        run_for(world, 0.2);
        EXPECT_NEAR(motion_of(world, ball).velocity.x, -restitution * speed, 1e-3 * speed);
        kd_world_destroy(world);
    }
}

TEST(a_ball_rebounds_from_a_plank_on_the_ground_as_from_the_ground_and_comes_to_rest) {
    FOR_EACH_SEED (seed, 12) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        kd_body_def plank = box_def(0, 0.025f, 1, 0.05f);
        plank.mass = powf(10, draw(&random, seed & 1 ? -1.8 : -0.7, 2));
        add_body(world, plank);
        float restitution = draw(&random, 0.5, 0.8), highest = 0;
        kd_id ball = put_round(world, seed & 1, (kd_vec3){0, 1.17f}, 0.12f, 0.6f, 0, restitution);
        run_for(world, 0.5);
        for (int step = 0; step < 36; step++) {
            run_for(world, DT);
            highest = fmaxf(highest, place_of(world, ball).y - 0.17f);
        }
        EXPECT_NEAR(highest, restitution * restitution, 0.04);
        run_for(world, 5);
        EXPECT_THAT(awake_in(world) == 0, "seed %d", seed);
        kd_world_destroy(world);
    }
}

// The box rattles between the two, faster than the ball came. The heights make it land in every substep.
TEST(a_heavy_ball_rebounds_from_a_light_bouncy_box_as_from_the_ground) {
    FOR_EACH_SEED (seed, 48) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        kd_body_def box = box_def(0, 0.15f, 0.6f, 0.3f);
        box.mass = 0.1f;
        float restitution = box.material.restitution = seed % 3 ? draw(&random, 0.3, 0.6) : 0;
        add_body(world, box);
        float drop = draw(&random, 0.5, 2), highest = 0;
        kd_id ball = put_round(world, seed & 1, (kd_vec3){draw(&random, -0.2, 0.2), 0.45f + drop}, 0.15f,
                               draw(&random, 1, 6), 0, 0);
        run_for(world, sqrt(2 * drop / G) + DT);
        for (int step = 0; step < 60; step++) {
            run_for(world, DT);
            highest = fmaxf(highest, place_of(world, ball).y - 0.45f);
        }
        EXPECT_THAT(fabsf(highest / drop - restitution * restitution) < 0.09f, "seed %d: %g of the drop",
                    seed, highest / drop);
        kd_world_destroy(world);
    }
}

static void expect_no_gain(kd_world *world, int rate, double seconds, int seed) {
    double first = kd_world_energy(world);
    for (int step = 0; step < seconds * rate; step++) {
        EXPECT_OK(kd_world_step(world, 1.0 / rate));
        EXPECT_THAT(kd_world_energy(world) < 1.02 * first, "seed %d, step %d", seed, step);
    }
    kd_world_destroy(world);
}

TEST(a_blow_on_a_light_body_that_a_joint_holds_gives_no_energy) {
    FOR_EACH_SEED (seed, 48) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        kd_body_def box = box_def(0, 0, 0.6f, 0.3f);
        box.mass = 0.3f;
        box.material.restitution = draw(&random, 0.3, 0.7);
        kd_joint_def slider = kd_joint_default(KD_JOINT_SLIDER);
        slider.a = add_body(world, box);
        slider.axis = (kd_vec3){1, 0};
        EXPECT_OK(kd_world_add_joint(world, &slider, NULL));
        put_round(world, true, (kd_vec3){0, draw(&random, 1, 2)}, 0.15f, draw(&random, 3, 10), 0, 0);
        expect_no_gain(world, 60, 0.8, seed);
    }
}

// Its corners slide from link to link.
TEST(a_small_heavy_box_that_spins_on_a_coarse_rope_gains_no_energy) {
    FOR_EACH_SEED (seed, 24) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        add_floor(world);
        kd_rope_def line = rope_between((kd_vec3){-1.5f, 1}, (kd_vec3){1.5f, 1}, 2);
        line.links = 12;
        line.pins = (const int[]){0, 12};
        line.length = 3.2f;
        line.radius = 0.02f;
        line.particle_mass = 0.03f;
        add_rope(world, line);
        kd_body_def box = box_def(draw(&random, -0.5, 0.5), 2, 0.2f, 0.2f);
        box.mass = 15;
        box.spin.z = draw(&random, -20, 20);
        add_body(world, box);
        expect_no_gain(world, 144, 1.5, seed);
    }
}

TEST(a_particle_that_is_knocked_into_a_wall_within_a_step_bounces_off_it) {
    FOR_EACH_SEED (seed, 20) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = empty_space(2, 8);
        put_shape(world, (kd_vec3){0}, kd_shape_chain((kd_vec3[]){{0, -1}, {0, 1}}, 2, false));
        float x = -0.1f - draw(&random, 0.02, 0.05);
        put_round(world, false, (kd_vec3){x}, 0.1f, 1, 0, 1);
        put_round(world, false, (kd_vec3){x - 0.21f}, 0.1f, 1, 6, 1);
        run_for(world, 0.2);
        EXPECT_NEAR(kd_world_energy(world), 18, 0.01);
        kd_world_destroy(world);
    }
}

TEST(a_gas_keeps_its_energy) {
    static const kd_vec3 room[] = {{-2, 0}, {2, 0}, {2, 4}, {-2, 4}};
    FOR_EACH_SEED (seed, 2) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = weightless_world(2);
        kd_id walls = put_shape(world, (kd_vec3){0}, kd_shape_chain(room, 4, true));
        EXPECT_OK(kd_world_set_material(world, walls, (kd_material){0, 1}));
        for (int row = 0; row < 5; row++) {
            for (int i = 0; i < 5; i++) {
                kd_id ball = put_round(world, seed & 1, (kd_vec3){0.5f * (float)i - 1, 0.5f * (float)row + 1},
                                       0.1f, 1, 0, 1);
                EXPECT_OK(kd_world_set_material(world, ball, (kd_material){0, 1}));
                EXPECT_OK(kd_world_set_velocity(world, ball,
                                                (kd_vec3){draw(&random, -8, 8), draw(&random, -8, 8)}));
            }
        }
        double energy = kd_world_energy(world);
        run_for(world, 10);
        EXPECT_NEAR(kd_world_energy(world) / energy, 1, 0.005);
        kd_world_destroy(world);
    }
}

TEST(a_rope_that_is_thrown_at_a_rope_does_not_pass_through_it) {
    FOR_EACH_SEED (seed, 10) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = weightless_world(3);
        rope taut = add_rope(world, rope_between((kd_vec3){-1}, (kd_vec3){1}, 2));
        float x = draw(&random, -0.3, 0.3), height = draw(&random, 0.1, 0.5);
        rope thrown =
            add_rope(world, rope_between((kd_vec3){x, height, -1.03f}, (kd_vec3){x, height, 0.97f}, 0));
        float speed = draw(&random, 2, 20);
        EXPECT_OK(kd_world_set_velocity(world, thrown.id, (kd_vec3){0, -speed}));
        run_for(world, (height + 0.7) / speed); // before its ends have swung round
        EXPECT_THAT(place_of(world, thrown.particles[10]).y > place_of(world, taut.particles[10]).y - 0.15f,
                    "seed %d", seed);
        kd_world_destroy(world);
    }
}

TEST(the_stats_count_the_extra_work_of_a_step) {
    kd_world *world = weightless_world(2);
    for (int i = 0; i < 3; i++)
        put_round(world, true, (kd_vec3){0.08f * (float)i}, 0.025f, 1, i == 0 ? 10 : 0, i == 1 ? 0 : 1);
    run_for(world, DT);
    EXPECT(kd_world_get_stats(world).retried_islands > 0 && kd_world_get_stats(world).hard_islands == 1);
    run_for(world, 0.5);
    kd_world_stats stats = kd_world_get_stats(world);
    EXPECT(stats.retried_islands == 0 && stats.hard_islands == 0 &&
           stats.most_substeps == kd_world_get_def(world).solver.substeps);
    kd_world_destroy(world);
}
