// Particles and links against colliders.
#include "tests/world/contacts.h"

#define G 9.81
#define SKIN 0.002

static const kd_vec3 line[] = {{-99, 0}, {0, 0}, {99, 0}};
static const kd_vec3 square[] = {{-99, 0, -99}, {99, 0, -99}, {99, 0, 99}, {-99, 0, 99}};
static const uint32_t halves[] = {0, 2, 1, 0, 3, 2};

// Each has its top at y = 0, or nearly. The first two are 2D.
static kd_shape thin_floor(int kind) {
    return kind == 0   ? kd_shape_chain(line, 3, false)
           : kind == 1 ? kd_shape_box((kd_vec3){198, 1e-4f})
           : kind == 2 ? kd_shape_box((kd_vec3){198, 1e-4f, 198})
                       : kd_shape_mesh(square, 4, halves, 2);
}

TEST(nothing_tunnels_near_or_far) {
    for (int i = 0; i < 16; i++) {
        float radius = i & 4 ? 0.01f : 0, far = i & 8 ? 1000 : 0;
        kd_world *world = make_world(def_in(i % 4 < 2 ? 2 : 3));
        put_shape(world, (kd_vec3){far, far}, thin_floor(i % 4));
        kd_id ball = throw_ball(world, (kd_vec3){far, far + 1}, radius, (kd_vec3){0, -500});
        run_for(world, 1);
        EXPECT_NEAR(place_of(world, ball).y - far, fmax(radius, SKIN), 2e-4);
        EXPECT(awake_in(world) == 0);
        kd_world_destroy(world);
    }
}

TEST(a_fast_collider_sweeps_up_what_is_in_its_way) {
    for (int kind = 0; kind < 4; kind++) {
        kd_world *world = weightless_world(kind < 2 ? 2 : 3);
        kd_id ball = put_ball(world, ball_at((kd_vec3){1, 3}, 0.01f));
        kd_id bat = put_shape(world, (kd_vec3){0}, thin_floor(kind));
        run_for(world, 1);
        EXPECT(awake_in(world) == 0);
        EXPECT_OK(kd_world_set_velocity(world, bat, (kd_vec3){0, 300}));
        run_for(world, 0.1);
        EXPECT(place_of(world, ball).y > place_of(world, bat).y);
        EXPECT_NEAR(motion_of(world, ball).velocity.y, 300, 0.5);
        kd_world_destroy(world);
    }
}

TEST(a_particle_dragged_hard_against_a_wall_never_crosses_it) {
    for (int kind = 0; kind < 4; kind++) {
        kd_world *world = weightless_world(kind < 2 ? 2 : 3);
        put_shape(world, (kd_vec3){0}, thin_floor(kind));
        kd_id ball = add_particle(world, (kd_vec3){0, 2}, 1), hand = add_pin(world, (kd_vec3){0, 2.1f});
        add_link(world, link_def(hand, ball));
        kd_random random = {7};
        for (int step = 0; step < 120; step++) {
            kd_vec3 to = {(float)kd_random_between(&random, -0.2, 0.2),
                          (float)kd_random_between(&random, -30, -1)};
            EXPECT_OK((step % 2 ? kd_world_move_to : kd_world_teleport)(world, hand, to));
            run_for(world, DT);
            EXPECT_THAT(place_of(world, ball).y > 0, "floor %d, step %d: x is %g", kind, step,
                        place_of(world, ball).x);
        }
        kd_world_destroy(world);
    }
}

TEST(fast_balls_stay_inside_a_sharp_triangle) {
    const kd_vec3 corners[] = {{-3, 2}, {0, -20}, {3, 2}};
    kd_world *world = make_world(def_in(2));
    put_shape(world, (kd_vec3){0}, kd_shape_chain(corners, 3, true));
    kd_random random = {3};
    kd_id balls[60];
    for (int i = 0; i < 60; i++) {
        kd_particle_def def = ball_at((kd_vec3){0.05f * (float)(i - 30), 0}, i % 2 ? 0.02f : 0);
        def.velocity = (kd_vec3){(float)kd_random_between(&random, -500, 500),
                                 (float)kd_random_between(&random, -500, 500)};
        def.material = (kd_material){0, (float)(i % 3) / 2};
        balls[i] = put_ball(world, def);
    }
    run_for(world, 2);
    for (int i = 0; i < 60; i++) {
        kd_vec3 at = place_of(world, balls[i]);
        EXPECT_THAT(at.y < 2 && fabsf(at.x) < 3 * (at.y + 20) / 22, "ball %d is at %g, %g", i, at.x, at.y);
    }
    kd_world_destroy(world);
}

TEST(passing_close_to_a_corner_changes_nothing) {
    kd_world *world = weightless_world(2);
    put_shape(world, (kd_vec3){0, -0.5f}, kd_shape_box((kd_vec3){1, 1}));
    kd_id ball = throw_ball(world, (kd_vec3){-3, 0.101f}, 0.1f, (kd_vec3){200});
    run_for(world, 0.1);
    EXPECT(motion_of(world, ball).velocity.x == 200 && motion_of(world, ball).velocity.y == 0);
    kd_world_destroy(world);
}

TEST(nothing_catches_on_seams) {
    for (int i = 0; i < 6; i++) {
        kd_world *world = make_world(def_in(i % 3 == 2 ? 3 : 2));
        for (int tile = 0; i % 3 == 1 && tile < 40; tile++)
            put_shape(world, (kd_vec3){0.25f * (float)tile - 5, -0.5f}, kd_shape_box((kd_vec3){0.25f, 1}));
        if (i % 3 != 1)
            put_shape(world, (kd_vec3){0}, thin_floor(i % 3 ? 3 : 0));
        kd_particle_def def = ball_at((kd_vec3){-4, i < 3 ? SKIN : 0.1f}, i < 3 ? 0 : 0.1f);
        def.velocity.x = 4;
        def.material.friction = 0;
        kd_id ball = put_ball(world, def);
        for (int step = 0; step < 120; step++) {
            run_for(world, DT);
            EXPECT_NEAR(place_of(world, ball).y, def.position.y, 1e-4);
        }
        EXPECT_NEAR(motion_of(world, ball).velocity.x, 4, 1e-3);
        kd_world_destroy(world);
    }
}

// It slides at g (sin a - mu cos a), if that is positive.
TEST(a_slope_holds_or_lets_slide_as_coulomb_says) {
    for (int i = 0; i < 8; i++) {
        double angle = (double[]){0.3, 0.53, 0.56, 1}[i % 4], far = i < 4 ? 0 : 1000;
        kd_world_def def = def_in(2);
        def.sleep = false;
        kd_world *world = make_world(def);
        kd_vec3 normal = {(float)sin(angle), (float)cos(angle)}, down = {normal.y, -normal.x};
        put_shape(world, (kd_vec3){0}, kd_shape_plane(normal));
        kd_id ball = put_ball(world, ball_at(v3_add_scaled(v3_scale(0.1f, normal), (float)far, down), 0.1f));
        kd_vec3 start = place_of(world, ball);
        run_for(world, 2);
        double slid = 2 * fmax(G * (sin(angle) - 0.6 * cos(angle)), 0);
        EXPECT_NEAR(v3_dot(v3_sub(place_of(world, ball), start), down), slid, 0.005 * slid + 2e-4);
        kd_world_destroy(world);
    }
}

TEST(a_ball_bounces_to_e_squared_of_its_height_and_settles) {
    for (int i = 0; i <= 4; i++) {
        kd_world *world = make_world(def_in(3));
        put_floor(world);
        kd_particle_def def = ball_at((kd_vec3){0, 2.1f}, 0.1f);
        double e = def.material.restitution = (float)i / 4, top = 0;
        kd_id ball = put_ball(world, def);
        run_for(world, 0.65);
        for (int step = 0; step < 60; step++) {
            run_for(world, DT);
            top = fmax(top, place_of(world, ball).y - 0.1);
        }
        EXPECT_NEAR(top, 2 * e * e, 0.02 * e + 1e-4);
        run_for(world, 5);
        EXPECT(awake_in(world) == (i == 4));
        kd_world_destroy(world);
    }
}

TEST(a_platform_carries_what_rests_on_it) {
    kd_world *world = make_world(def_in(3));
    kd_id platform = put_shape(world, (kd_vec3){0, -0.1f}, kd_shape_box((kd_vec3){4, 0.2f, 4}));
    kd_id ball = put_ball(world, ball_at((kd_vec3){1, 0.1f}, 0.1f));
    run_for(world, 1);
    EXPECT(awake_in(world) == 0);
    for (int step = 1; step <= 120; step++) {
        float t = (float)(step * DT);
        kd_pose pose = {.position = {t * t / 8, t * t / 4 - 0.1f},
                        .rotation = {0, sinf(t * t / 16), 0, cosf(t * t / 16)}};
        EXPECT_OK(kd_world_move_to_pose(world, platform, pose));
        run_for(world, DT);
    }
    kd_vec3 want = {0.5f + cosf(0.5f), 1.1f, -sinf(0.5f)};
    EXPECT_NEAR(v3_length(v3_sub(place_of(world, ball), want)), 0, 0.005);
    kd_world_destroy(world);
}

TEST(a_buried_ball_rises_at_the_parting_speed_and_is_not_launched) {
    kd_world *world = make_world(def_in(2));
    put_floor(world);
    kd_id ball = put_ball(world, ball_at((kd_vec3){0, -1}, 0.1f));
    for (int step = 1; step <= 60; step++) {
        run_for(world, DT);
        EXPECT_NEAR(place_of(world, ball).y, fmin(-1 + 3 * step * DT, 0.1), 1e-3);
    }
    kd_world_destroy(world);
}

TEST(a_rope_lies_still) {
    kd_world *world = make_world(def_in(2));
    put_floor(world);
    kd_id ids[41];
    put_string(world, (kd_vec3){0, 1}, (kd_vec3){5, 3}, 40, 0, ids);
    run_for(world, 6);
    EXPECT(awake_in(world) == 0);
    for (int i = 0; i <= 40; i++)
        EXPECT_NEAR(place_of(world, ids[i]).y, 0.1, 0.1);
    kd_world_destroy(world);
}

// The peg is far thinner than a link is long, and meets one in its middle.
TEST(a_rope_hangs_over_a_thin_peg) {
    for (int i = 0; i < 4; i++) {
        kd_world *world = make_world(def_in(2 + i % 2));
        kd_vec3 half = {0, 0, (float)(i % 2)};
        put_shape(world, (kd_vec3){0}, kd_shape_capsule(v3_scale(-1, half), half, 0.002f));
        kd_id ids[22];
        float height = i < 2 ? 0.05f : 1;
        put_string(world, (kd_vec3){-1, height}, (kd_vec3){1, height}, 21, 0, ids);
        run_for(world, 4);
        float top = -INFINITY;
        for (int k = 0; k <= 21; k++)
            top = fmaxf(top, place_of(world, ids[k]).y);
        EXPECT_NEAR(top, 0, 0.1);
        EXPECT(place_of(world, ids[0]).y < -0.3f && place_of(world, ids[21]).y < -0.3f);
        kd_world_destroy(world);
    }
}

TEST(a_rope_wraps_a_corner) {
    kd_world *world = make_world(def_in(2));
    put_shape(world, (kd_vec3){-1, -1}, kd_shape_box((kd_vec3){2, 2}));
    kd_id ids[9];
    put_string(world, (kd_vec3){-0.9f, 0.01f}, (kd_vec3){1.1f, 0.01f}, 8, 0.01f, ids);
    EXPECT_OK(kd_world_set_pinned(world, ids[0], true));
    for (int step = 0; step < 300; step++) {
        run_for(world, DT);
        kd_vec3 a = place_of(world, ids[3]), span = v3_sub(place_of(world, ids[4]), a);
        EXPECT(v3_cross(span, a).z / v3_length(span) > 0.007f); // the corner's distance from the link
    }
    EXPECT(place_of(world, ids[8]).y < -0.9f);
    kd_world_destroy(world);
}
