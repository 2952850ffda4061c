// Contacts of bodies in 3D, against mechanics.
#include "tests/world/events.h"
#include "tests/world/solids.h"

#define DOWN ((kd_vec3){0, -G, 0})

static kd_material material_with(float friction, float restitution) {
    kd_material material = kd_body_default().material;
    material.friction = friction;
    material.restitution = restitution;
    return material;
}

TEST(round_things_roll_down_any_floor_as_their_inertia_says) {
    for (int i = 0; i < 2 * FLOOR_KINDS; i++) {
        double heading = 0.4 * i, share = i % 2 ? 2.0 / 3 : 5.0 / 7;
        kd_vec3 along = {(float)cos(heading), 0, (float)sin(heading)},
                end = v3_scale(0.4f, v3_cross(Y_AXIS, along));
        kd_world *world = space_with(tilted_gravity(0.3, heading));
        add_floor_of_kind(world, i / 2, material_with(0.6f, 0));
        kd_shape shape = i % 2 ? kd_shape_cylinder(v3_scale(-1, end), end, 0.5f) : kd_shape_sphere(0.5f);
        kd_id body = add_body(world, solid_def(shape, (kd_vec3){0, 0.5f, 0}));
        run_for(world, 3);
        float distance = (float)(share * G * sin(0.3) * 4.5);
        EXPECT_NEAR_VECTOR(place_of(world, body), v3_add_scaled((kd_vec3){0, 0.5f, 0}, distance, along),
                           0.01 * distance);
        kd_world_destroy(world);
    }
}

TEST(a_box_slides_or_sticks_alike_in_every_direction) {
    for (int i = 0; i < 20; i++) {
        float friction = i % 2 ? 0.47f : 0.2f; // tan 0.4 is 0.42
        double heading = 0.37 * i;
        kd_world *world = space_with(tilted_gravity(0.4, heading));
        add_floor_of_kind(world, i / 2, material_with(friction, 0));
        kd_body_def def = cube_def((kd_vec3){0, 0.5f, 0}, 1);
        def.material.friction = friction;
        kd_id box = add_body(world, def);
        run_for(world, 2);
        double distance = kd_max(0, 2 * G * (sin(0.4) - friction * cos(0.4)));
        kd_vec3 end = {(float)(distance * cos(heading)), 0.5f, (float)(distance * sin(heading))};
        EXPECT_NEAR_VECTOR(place_of(world, box), end, 0.01 + 0.01 * distance);
        kd_world_destroy(world);
    }
}

// On the rim of its cap, friction gives a torque of about mu m g r.
TEST(friction_stops_a_twist_and_rolling_resistance_a_roll) {
    kd_world *world = space_with(DOWN);
    add_floor_of_kind(world, 0, material_with(0.5f, 0));
    kd_body_def def = solid_def(kd_shape_cylinder(NOWHERE, (kd_vec3){0, 0.2f, 0}, 1), NOWHERE);
    def.material.friction = 0.5f;
    def.spin.y = 10;
    kd_id puck = add_body(world, def);
    def = solid_def(kd_shape_sphere(0.5f), (kd_vec3){5, 0.5f, 0});
    def.velocity.z = 2;
    def.spin.x = 4;
    def.rolling_resistance = 0.1f;
    kd_id ball = add_body(world, def);
    run_for(world, 0.5);
    double lost = 10 - motion_of(world, puck).spin.y, on_the_rim = 0.5 * G * 2 * 0.5;
    EXPECT(lost > 0.65 * on_the_rim && lost < 1.01 * on_the_rim);
    run_for(world, 4);
    EXPECT_NEAR_VECTOR(motion_of(world, puck).spin, NOWHERE, 1e-3);
    EXPECT_NEAR(place_of(world, ball).z, 2 / (0.1 * G / 1.4), 0.05);
    kd_world_destroy(world);
}

TEST(seams_stop_nothing_that_lands_and_slides) {
    FOR_EACH_SEED (seed, 3 * SOLID_KINDS) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = space_with(DOWN);
        add_floor_of_kind(world, 2 + seed % 3, material_with(0, 0));
        kd_id bodies[20];
        kd_vec3 corners[ROCK_CORNERS], speeds[20];
        for (int i = 0; i < 20; i++) {
            float size = draw(&random, 0.1, 1.2);
            kd_body_def def = solid_def(draw_solid(&random, seed, size, corners), draw_vector(&random, 2));
            def.position.y = size + draw(&random, 0, 2);
            if (i % 2)
                def.rotation = draw_rotation(&random);
            def.velocity = speeds[i] = draw_vector(&random, 5);
            def.material.friction = 0;
            def.filter.group = 1;
            bodies[i] = add_body(world, def);
        }
        run_for(world, 1.5);
        for (int i = 0; i < 20; i++) {
            kd_motion end = motion_of(world, bodies[i]);
            float caught = hypotf(end.velocity.x - speeds[i].x, end.velocity.z - speeds[i].z);
            EXPECT_THAT(caught < 0.05 && end.position.y > 0, "seed %d, body %d: by %g m/s", seed, i, caught);
        }
        kd_world_destroy(world);
    }
}

TEST(a_bounce_follows_the_restitution_on_any_floor) {
    for (int i = 0; i < 3 * FLOOR_KINDS; i++) {
        kd_world *world = space_with(NOWHERE);
        add_floor_of_kind(world, i, material_with(0, 0.6f));
        const kd_shape shapes[] = {kd_shape_sphere(0.5f), kd_shape_box((kd_vec3){1, 1, 1}),
                                   kd_shape_cylinder((kd_vec3){0, -0.5f, 0}, (kd_vec3){0, 0.5f, 0}, 0.5f)};
        kd_body_def def = solid_def(shapes[i % 3], (kd_vec3){0.3f, 1, 0.2f});
        def.material = material_with(0, 0.6f);
        def.velocity.y = -2 - 3 * (float)i;
        kd_id body = add_body(world, def);
        run_for(world, 0.5);
        EXPECT_NEAR_VECTOR(motion_of(world, body).velocity, v3_scale(-0.6f, def.velocity),
                           -0.02 * def.velocity.y);
        EXPECT_NEAR_VECTOR(motion_of(world, body).spin, NOWHERE, -0.05 * def.velocity.y);
        kd_world_destroy(world);
    }
}

TEST(two_that_collide_keep_both_momenta_and_gain_no_energy) {
    FOR_EACH_SEED (seed, 100) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = space_with(NOWHERE);
        kd_vec3 corners[ROCK_CORNERS];
        kd_id body = 0;
        float speed = draw(&random, 2, 8);
        for (int i = 0; i < 2; i++) {
            kd_shape shape = draw_solid(&random, i ? seed : seed / SOLID_KINDS, 0.5f, corners);
            kd_body_def def = solid_def(shape, draw_vector(&random, 0.08));
            def.position.x += i ? 0.7f : -0.7f;
            def.velocity.x = i ? -speed : speed;
            def.rotation = draw_rotation(&random);
            def.spin = draw_vector(&random, 5);
            def.mass = draw(&random, 1, 5);
            def.material.restitution = seed % 2 ? 0 : 0.8f;
            body = add_body(world, def);
        }
        totals before = totals_in(world, NOWHERE);
        run_for(world, 0.5);
        totals after = totals_in(world, NOWHERE);
        EXPECT_THAT(motion_of(world, body).velocity.x > -0.95 * speed, "seed %d passed through", seed);
        EXPECT_NEAR_VECTOR(after.momentum, before.momentum, 1e-3 * speed);
        EXPECT_NEAR_VECTOR(after.angular_momentum, before.angular_momentum,
                           0.2 + 0.04 * speed * speed); // friction acts a substep early
        EXPECT_THAT(after.energy <= before.energy, "seed %d: %g from %g", seed, after.energy, before.energy);
        kd_world_destroy(world);
    }
}

TEST(stacks_of_any_size_stand_and_sleep) {
    for (int i = 0; i < 2 * FLOOR_KINDS; i++) {
        float side = i % 3 == 0 ? 0.05f : i % 3 == 1 ? 1 : 4;
        kd_world *world = make_world(def_in(3));
        add_floor_of_kind(world, i, material_with(0.6f, 0));
        kd_id top = 0;
        for (int level = 0; level < 8; level++) {
            kd_body_def def = cube_def((kd_vec3){0, side * ((float)level + 0.5f), 0}, side);
            if (i % 2)
                def.shape =
                    kd_shape_cylinder((kd_vec3){0, -side / 2, 0}, (kd_vec3){0, side / 2, 0}, side / 2);
            def.rotation = turn_about(Y_AXIS, 0.3 * level);
            top = add_body(world, def);
        }
        run_for(world, 5);
        EXPECT_NEAR_VECTOR(place_of(world, top), ((kd_vec3){0, 7.5f * side, 0}), 0.04 * side);
        EXPECT_THAT(awake_in(world) == 0, "stack %d", i);
        kd_world_destroy(world);
    }
}

TEST(anything_dropped_comes_to_rest_on_the_floor_and_weighs_on_it) {
    FOR_EACH_SEED (seed, 50) {
        kd_random random = {(uint64_t)seed};
        kd_vec3 corners[ROCK_CORNERS];
        kd_world *world = make_world(def_in(3));
        add_floor_of_kind(world, seed / SOLID_KINDS, material_with(0.6f, 0));
        kd_body_def def = solid_def(draw_solid(&random, seed, 0.5f, corners), (kd_vec3){0, 2, 0});
        def.rotation = draw_rotation(&random);
        def.rolling_resistance = 0.05f;
        def.mass = 3;
        kd_id body = add_body(world, def);
        run_for(world, 10);
        EXPECT_THAT(awake_in(world) == 0, "seed %d", seed);
        EXPECT_OK(kd_world_wake(world, body));
        run_for(world, 5 * DT);
        kd_contact_point points[64];
        int count;
        double sum = 0;
        EXPECT_OK(kd_world_get_contacts(world, body, points, 64, &count));
        for (int i = 0; i < count; i++) {
            sum += points[i].impulse;
            EXPECT_THAT(points[i].separation > -0.003 && fabsf(points[i].point.y) < 0.02, "seed %d", seed);
        }
        EXPECT_NEAR(sum, 3 * G * DT, 0.02 * G * DT);
        kd_world_destroy(world);
    }
}

TEST(no_shot_crosses_a_thin_wall_of_any_kind) {
    FOR_EACH_SEED (seed, 8) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = space_with(NOWHERE);
        kd_body_def wall = solid_def(kd_shape_box((kd_vec3){24, 0.02f, 24}), NOWHERE);
        wall.density = 1e4f;
        wall.kinematic = seed % 4 == 1;
        if (seed % 4 < 2)
            add_body(world, wall);
        else
            add_floor_of_kind(world, seed % 4 + 1, wall.material);
        kd_id shots[40];
        kd_vec3 corners[ROCK_CORNERS];
        for (int i = 0; i < 40; i++) {
            float size = draw(&random, 0.03, 0.5);
            kd_body_def def = solid_def(draw_solid(&random, i, size, corners), draw_vector(&random, 2));
            def.position.y += 3;
            def.velocity = draw_vector(&random, 10);
            def.velocity.y = -draw(&random, 20, 500);
            def.spin = draw_vector(&random, 40);
            def.filter.group = 1;
            shots[i] = add_body(world, def);
        }
        for (int step = 0; step < 20; step++) {
            run_for(world, DT);
            for (int i = 0; i < 40; i++) {
                kd_vec3 at = mass_of(world, shots[i]).center;
                EXPECT_THAT(at.y > -0.03 || hypotf(at.x, at.z) > 11, "seed %d, shot %d, step %d", seed, i,
                            step);
            }
        }
        kd_world_destroy(world);
    }
}

TEST(what_is_put_down_inside_another_comes_out_gently) {
    FOR_EACH_SEED (seed, 25) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = space_with(NOWHERE);
        kd_vec3 corners[ROCK_CORNERS];
        kd_id body = 0;
        for (int i = 0; i < 2; i++) {
            kd_shape shape = draw_solid(&random, i ? seed : seed / SOLID_KINDS, 0.5f, corners);
            kd_body_def def = solid_def(shape, draw_vector(&random, seed % 2 ? 0 : 0.1));
            def.mass = 1;
            body = add_body(world, def);
        }
        run_for(world, 2);
        kd_contact_point points[8];
        int count;
        EXPECT_OK(kd_world_get_contacts(world, body, points, 8, &count));
        for (int i = 0; i < count; i++)
            EXPECT_THAT(points[i].separation > -0.005, "seed %d", seed);
        EXPECT_THAT(totals_in(world, NOWHERE).energy < 2, "seed %d", seed);
        kd_world_destroy(world);
    }
}

TEST(a_conveyor_brings_a_box_to_its_speed) {
    kd_world *world = space_with(DOWN);
    kd_collider_def belt = collider_at((kd_vec3){0, -0.5f, 0}, kd_shape_box((kd_vec3){20, 1, 20}));
    belt.surface_velocity = (kd_vec3){1.8f, 0, 2.4f};
    belt.material.friction = 0.5f;
    put_collider(world, belt);
    kd_body_def def = cube_def((kd_vec3){0, 0.5f, 0}, 1);
    def.material.friction = 0.5f;
    kd_id box = add_body(world, def);
    run_for(world, 0.5);
    EXPECT_NEAR_VECTOR(motion_of(world, box).velocity, v3_scale((float)(0.25 * G / 3), belt.surface_velocity),
                       0.03);
    run_for(world, 1.5);
    EXPECT_NEAR_VECTOR(motion_of(world, box).velocity, belt.surface_velocity, 0.01);
    kd_world_destroy(world);
}

TEST(a_box_stays_put_on_a_turntable_while_friction_suffices) {
    kd_world *world = space_with(DOWN);
    kd_body_def def = solid_def(kd_shape_cylinder((kd_vec3){0, -1, 0}, NOWHERE, 3), NOWHERE);
    def.kinematic = true;
    def.spin.y = 1.5f;
    add_body(world, def);
    def = cube_def((kd_vec3){2, 0.25f, 0}, 0.5f);
    def.spin.y = 1.5f;
    def.velocity.z = -3;
    kd_id rider = add_body(world, def);
    run_for(world, 20);
    EXPECT_NEAR(hypotf(place_of(world, rider).x, place_of(world, rider).z), 2, 0.005);
    kd_world_destroy(world);
}

TEST(a_fast_barrel_or_log_rolls_over_seams_without_a_hop) {
    for (int i = 0; i < 12; i++) {
        kd_world *world = space_with(DOWN);
        add_floor_of_kind(world, 2 + i % 3, material_with(0.6f, 0));
        kd_vec3 end = {0, 0, 0.35f}, start = {-10, 0.25f, 0.1f};
        kd_body_def def =
            solid_def((i % 2 ? kd_shape_cylinder : kd_shape_capsule)(v3_scale(-1, end), end, 0.25f), start);
        def.velocity.x = i < 6 ? 10 : 30;
        def.spin.z = -4 * def.velocity.x;
        kd_id barrel = add_body(world, def);
        for (int step = 1; step <= (i < 6 ? 120 : 40); step++) {
            run_for(world, DT);
            EXPECT_NEAR(motion_of(world, barrel).velocity.y, 0, 0.02);
            EXPECT_NEAR_VECTOR(place_of(world, barrel),
                               v3_add_scaled(start, (float)(step * DT), def.velocity), 0.05);
        }
        kd_world_destroy(world);
    }
}

static void expect_no_gain(kd_world *world, kd_body_def def, int rate, int seed) {
    def.mass = 1;
    kd_id body = add_body(world, def);
    double least = totals_in(world, DOWN).energy;
    for (int step = 0; step < 2 * rate; step++) {
        EXPECT_OK(kd_world_step(world, 1.0 / rate));
        double energy = totals_in(world, DOWN).energy;
        EXPECT_THAT(energy < least + 0.05 * G, "seed %d gained %g J", seed, energy - least);
        least = kd_min(energy, least);
    }
    EXPECT_THAT(place_of(world, body).y > -0.7, "seed %d fell through", seed);
    kd_world_destroy(world);
}

static kd_shape beam_of(int kind, float length, float radius) {
    kd_vec3 end = {length / 2, 0, 0};
    return kind % 3 == 0
               ? kd_shape_box((kd_vec3){length, 2 * radius, 2 * radius})
               : (kind % 3 == 1 ? kd_shape_cylinder : kd_shape_capsule)(v3_scale(-1, end), end, radius);
}

TEST(a_beam_that_falls_across_hills_gains_no_energy) {
    float heights[169];
    for (int j = 0; j < 13; j++)
        for (int i = 0; i < 13; i++)
            heights[13 * j + i] = 0.6f * sinf(1.3f * (float)i) * cosf(0.9f * (float)j);
    FOR_EACH_SEED (seed, 18) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(3));
        put_shape(world, (kd_vec3){-6, 0, -6}, kd_shape_height_field(heights, 13, 13, 1));
        float radius = draw(&random, 0.05, 0.2);
        kd_body_def def = solid_def(beam_of(seed, 3, radius), draw_vector(&random, 2));
        def.position.y = 1.2f;
        def.rotation = turn_about(Y_AXIS, draw(&random, 0, 3));
        expect_no_gain(world, def, 60, seed);
    }
}

TEST(a_slender_pole_that_lands_on_its_end_gains_no_energy) {
    FOR_EACH_SEED (seed, 24) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(3));
        add_floor(world);
        float length = draw(&random, 0.7, 6);
        kd_body_def def =
            solid_def(beam_of(seed, length, length / draw(&random, 20, 300)), (kd_vec3){0, 3.5f, 0});
        def.rotation = draw_rotation(&random);
        def.spin = draw_vector(&random, 3);
        expect_no_gain(world, def, seed % 2 ? 30 : 60, seed);
    }
}

// Euler's disc: where it touches goes round the rim far faster than the barrel turns.
TEST(a_barrel_that_wobbles_on_its_rim_settles) {
    FOR_EACH_SEED (seed, 12) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(3));
        add_floor(world);
        float radius = draw(&random, 0.1, 0.4), half = radius * draw(&random, 0.5, 2.5), tilt = 0.04f;
        kd_body_def def = solid_def(kd_shape_cylinder((kd_vec3){0, -half}, (kd_vec3){0, half}, radius),
                                    (kd_vec3){0, half * cosf(tilt) + radius * sinf(tilt)});
        def.rotation = turn_about(Z_AXIS, tilt);
        float precession = sqrtf((float)G * radius / (tilt * (radius * radius / 4 + 4 * half * half / 3)));
        def.spin.x = precession * tilt;
        def.velocity.z = def.spin.x * half;
        def.spin_drag = 1;
        add_body(world, def);
        run_for(world, 20);
        EXPECT_THAT(awake_in(world) == 0, "seed %d", seed);
        kd_world_destroy(world);
    }
}
