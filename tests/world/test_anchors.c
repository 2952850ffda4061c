#include "tests/world/coupled.h"

TEST(a_heavy_crate_keeps_its_rope_short_and_its_swing) {
    kd_world *world = make_world(def_in(2));
    kd_body_def def = box_def(4.5f * sinf(1), -4.5f * cosf(1), 1, 1);
    def.mass = 100;
    def.angle = 1;
    kd_id crate = add_body(world, def);
    rope line = hang(world, crate, (kd_vec3){0}, point_on(world, crate, 0, 0.5f));
    double energy = kd_world_energy(world), swing = 100 * G * 4.5 * (1 - cos(1));
    for (int step = 0; step < 1200; step++) {
        run_for(world, DT);
        EXPECT_NEAR(length_of(world, &line), 4, 0.004);
        EXPECT_NEAR(v3_length(v3_sub(place_of(world, line.particles[20]), point_on(world, crate, 0, 0.5f))),
                    0, 1e-5);
    }
    EXPECT_NEAR(kd_world_energy(world), energy, 0.03 * swing);
    kd_world_destroy(world);
}

// Its period is 2 pi sqrt(I / (m g d)), with I about the hook.
TEST(a_crate_on_a_link_of_no_length_is_a_physical_pendulum) {
    kd_world *world = make_world(def_in(2));
    kd_id crate = add_crate(world, 0, -0.5f, 10), corner = add_particle(world, (kd_vec3){0}, 1);
    add_link(world, link_def(add_pin(world, (kd_vec3){0}), corner));
    EXPECT_OK(kd_world_attach(world, corner, crate));
    EXPECT_OK(kd_world_set_spin(world, crate, (kd_vec3){0, 0, 0.4f}));
    EXPECT_OK(kd_world_set_velocity(world, crate, (kd_vec3){0.2f}));
    double rate = sqrt(G * 0.5 / (1.0 / 6 + 0.25));
    for (int step = 1; step <= 240; step++) {
        run_for(world, DT);
        EXPECT_NEAR(motion_of(world, crate).angle, 0.4 / rate * sin(rate * step * DT), 0.004);
    }
    kd_world_destroy(world);
}

TEST(a_crate_on_two_ropes_hangs_level_and_sleeps_with_them) {
    kd_world *world = make_world(def_in(2));
    kd_id crate = add_crate(world, 0, -3.5f, 100);
    rope left = hang(world, crate, (kd_vec3){-0.5f}, (kd_vec3){-0.5f, -3});
    hang(world, crate, (kd_vec3){0.5f}, (kd_vec3){0.5f, -3});
    run_for(world, 3);
    EXPECT_NEAR(motion_of(world, crate).angle, 0, 1e-4);
    EXPECT_NEAR(place_of(world, crate).y, -3.5, 1e-3);
    EXPECT(awake_in(world) == 0);

    EXPECT_OK(kd_world_remove(world, left.id));
    run_for(world, 0.5);
    EXPECT(motion_of(world, crate).angle > 0.3f);
    kd_world_destroy(world);
}

TEST(a_body_and_its_tail_keep_their_momentum) {
    kd_world *world = empty_space(2, 8);
    kd_id crate = add_crate(world, 0, 0, 3);
    rope tail = add_rope(world, rope_between((kd_vec3){0.5f, 0.5f}, (kd_vec3){3, 1}, 0));
    EXPECT_OK(kd_world_attach(world, tail.particles[0], crate));
    EXPECT_OK(kd_world_apply_impulse(world, tail.particles[0], (kd_vec3){-6, 2}));
    run_for(world, 4);
    kd_vec3 momentum = momentum_in(world, tail.particles[0]);
    EXPECT_NEAR(momentum.x, -6, 0.01);
    EXPECT_NEAR(momentum.y, 2, 0.01);
    EXPECT_NEAR(momentum.z, 4, 0.04);
    kd_world_destroy(world);
}

TEST(a_force_on_an_anchor_is_a_force_on_its_body) {
    kd_world *world = empty_space(2, 8);
    kd_id crate = add_crate(world, 0, 0, 6), anchor = add_particle(world, (kd_vec3){0, 0.5f}, 1);
    EXPECT_OK(kd_world_attach(world, anchor, crate));
    EXPECT_OK(kd_world_apply_force(world, anchor, (kd_vec3){60}));
    run_for(world, DT);
    EXPECT_NEAR(motion_of(world, crate).velocity.x, 10 * DT, 1e-4);
    EXPECT_NEAR(motion_of(world, crate).spin.z, -30 * DT, 1e-4);
    kd_world_destroy(world);
}

TEST(a_kinematic_body_wakes_and_carries_what_hangs_from_it) {
    kd_world *world = make_world(def_in(2));
    kd_id crane = add_crate(world, 0, 0, 1);
    rope line = add_rope(world, rope_between((kd_vec3){0, -0.5f}, (kd_vec3){0, -2.5f}, 0));
    EXPECT_OK(kd_world_attach(world, line.particles[0], crane));
    EXPECT_OK(kd_world_set_pinned(world, crane, true));
    run_for(world, 2);
    EXPECT(awake_in(world) == 0 && motion_of(world, line.particles[0]).pinned);
    EXPECT_OK(kd_world_set_spin(world, crane, (kd_vec3){0, 0, 0.5f}));
    run_for(world, 1);
    EXPECT_NEAR(place_of(world, line.particles[0]).x, 0.5 * sin(0.5), 1e-5);
    EXPECT_NEAR(length_of(world, &line), 2, 1e-3);

    EXPECT_OK(kd_world_set_pinned(world, crane, false));
    run_for(world, 1);
    EXPECT_NEAR(place_of(world, crane).y, -G / 2, 0.2);
    kd_world_destroy(world);
}

TEST(a_teleported_body_takes_its_rope_along_gently) {
    kd_world *world = empty_space(2, 8);
    kd_id crate = add_crate(world, 0, -4.5f, 100);
    rope line = hang(world, crate, (kd_vec3){0}, (kd_vec3){0, -4});
    run_for(world, DT);
    EXPECT_OK(kd_world_teleport(world, crate, (kd_vec3){1, -4}));
    EXPECT_NEAR(place_of(world, line.particles[20]).y, -3.5, 1e-6);
    run_for(world, DT);
    for (int i = 0; i <= 20; i++)
        EXPECT_NEAR(v3_length(motion_of(world, line.particles[i]).velocity), 0, 1);
    kd_world_destroy(world);
}

TEST(an_anchor_is_freed_as_it_was) {
    kd_world *world = empty_space(2, 8);
    kd_id crate = add_crate(world, 0, 0, 100), first = add_particle(world, (kd_vec3){2}, 0.25f),
          second = add_pin(world, (kd_vec3){0, 2});
    EXPECT_OK(kd_world_attach(world, first, crate));
    EXPECT_OK(kd_world_attach(world, second, crate));
    EXPECT_OK(kd_world_set_spin(world, crate, (kd_vec3){0, 0, 1}));
    EXPECT(motion_of(world, first).mass == 0.25f && !motion_of(world, second).pinned);
    EXPECT_FAILURE(kd_world_teleport(world, first, (kd_vec3){0}), KD_CODE_INVALID, "detach");
    EXPECT(kd_world_attach(world, crate, first));

    EXPECT_OK(kd_world_detach(world, first));
    EXPECT_OK(kd_world_detach(world, first));
    EXPECT_OK(kd_world_remove(world, crate));
    run_for(world, 1);
    EXPECT(motion_of(world, first).mass == 0.25f);
    EXPECT_NEAR(v3_length(v3_sub(place_of(world, first), (kd_vec3){2, 2})), 0, 1e-5);
    EXPECT_NEAR(v3_length(v3_sub(place_of(world, second), (kd_vec3){-2, 2})), 0, 1e-5);
    kd_world_destroy(world);
}

// The pull is two thirds of what friction can hold.
TEST(a_box_that_a_rope_pulls_does_not_creep) {
    kd_world_def def = def_in(2);
    def.sleep = false;
    kd_world *world = make_world(def);
    add_floor(world);
    kd_body_def crate = box_def(0, 0.1f, 1, 0.2f);
    crate.mass = 10;
    kd_id box = add_body(world, crate), anchor = add_particle(world, (kd_vec3){0.5f, 0.1f}, 1),
          end = add_particle(world, (kd_vec3){1.5f, 0.1f}, 1);
    EXPECT_OK(kd_world_attach(world, anchor, box));
    add_link(world, link_def(anchor, end));
    for (int step = 0; step < 600; step++) {
        EXPECT_OK(kd_world_apply_force(world, end, (kd_vec3){40}));
        run_for(world, DT);
    }
    EXPECT_NEAR(motion_of(world, box).position.x, 0, 0.00025);
    kd_world_destroy(world);
}

static void hang_by_loose_links(kd_world *world, kd_id body, kd_vec3 point) {
    kd_id last = add_pin(world, (kd_vec3){0});
    for (int i = 1; i <= 20; i++) {
        kd_id next = add_particle(world, v3_scale((float)i / 20, point), 0.1f);
        add_link(world, link_def(last, next));
        last = next;
    }
    EXPECT_OK(kd_world_attach(world, last, body));
}

TEST(a_ball_swings_from_a_rope_that_is_tied_to_its_centre) {
    for (int i = 0; i < 4; i++) {
        kd_world *world = make_world(def_in(2 + i % 2));
        kd_body_def def = body_def(kd_shape_sphere(0.5f), 2, 0);
        def.mass = 50;
        kd_id ball = add_body(world, def);
        if (i < 2)
            hang(world, ball, (kd_vec3){0}, def.position);
        else
            hang_by_loose_links(world, ball, def.position);
        for (int step = 0; step < 240; step++) {
            run_for(world, DT);
            EXPECT_NEAR(v3_length(motion_of(world, ball).position), 1.95, 0.06);
            EXPECT_NEAR(motion_of(world, ball).spin.z, 0, 1e-3);
            EXPECT_NEAR(kd_world_energy(world), 0, 0.05 * 50 * G * 2);
        }
        kd_world_destroy(world);
    }
}
