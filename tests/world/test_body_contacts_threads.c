// The contact solver for bodies, against mechanics.
#include "tests/world/worlds.h"

#define G 9.81

static kd_world_def restless(void) {
    kd_world_def def = def_in(2);
    def.gravity = (kd_vec3){0, (float)-G, 0};
    def.sleep = false;
    return def;
}

static kd_world *floored(kd_world_def def) {
    kd_world *world = make_world(def);
    kd_collider_def floor = kd_collider_default();
    floor.shape = kd_shape_plane((kd_vec3){0, 1, 0});
    EXPECT_OK(kd_world_add_collider(world, &floor, NULL));
    return world;
}

// Tilting gravity keeps the slope along x.
static kd_world *slope_of(double angle) {
    kd_world_def def = restless();
    def.gravity = (kd_vec3){(float)(G * sin(angle)), (float)(-G * cos(angle)), 0};
    return floored(def);
}

static kd_body_def shape_at(kd_shape shape, float x, float y) {
    kd_body_def def = kd_body_default();
    def.shape = shape;
    def.position = (kd_vec3){x, y, 0};
    return def;
}

static kd_body_def box_at(float x, float y) {
    return shape_at(kd_shape_box((kd_vec3){1, 1, 0}), x, y);
}

static kd_body_def disc_at(float x, float y) {
    return shape_at(kd_shape_sphere(0.5f), x, y);
}

static kd_id put(kd_world *world, kd_body_def def) {
    kd_id body;
    EXPECT_OK(kd_world_add_body(world, &def, &body));
    return body;
}

static kd_id put_polygon(kd_world *world, int sides, float radius, kd_vec3 at, float angle) {
    kd_vec3 corners[8];
    for (int k = 0; k < sides; k++)
        corners[k] = (kd_vec3){radius * (float)cos(2 * KD_PI * k / sides),
                               radius * (float)sin(2 * KD_PI * k / sides), 0};
    kd_body_def def = shape_at(kd_shape_polygon(corners, sides), at.x, at.y);
    def.angle = angle;
    return put(world, def);
}

static void expect_at_rest(const kd_world *world, kd_id body, double x, double y) {
    kd_motion motion = motion_of(world, body);
    EXPECT_NEAR(motion.position.x, x, 0.01);
    EXPECT_NEAR(motion.position.y, y, 0.01);
    EXPECT_NEAR(v3_length(motion.velocity), 0, 1e-3);
}

static float speed_of(const kd_world *world, kd_id body) {
    return v3_length(motion_of(world, body).velocity);
}

TEST(a_pyramid_of_20_rows_stands_for_a_minute) {
    kd_world *world = floored(restless());
    kd_id top = {0};
    for (int row = 0; row < 20; row++)
        for (int i = 0; i < 20 - row; i++)
            top = put(world, box_at((float)i - 0.5f * (float)(19 - row), 0.5f + (float)row));
    run_for(world, 60);
    expect_at_rest(world, top, 0, 19.5);
    kd_world_destroy(world);
}

TEST(a_stack_1_km_out_settles_as_at_the_origin) {
    kd_world *world = floored(restless());
    kd_id near = {0}, far = {0};
    for (int i = 0; i < 10; i++) {
        float x = (float)(i % 2) / 16, y = 0.55f + 1.05f * (float)i;
        near = put(world, box_at(x, y));
        far = put(world, box_at(1000 + x, y));
    }
    run_for(world, 10);
    EXPECT_NEAR(motion_of(world, near).position.y, 9.5, 0.01);
    EXPECT_NEAR(motion_of(world, far).position.x - 1000, motion_of(world, near).position.x, 1e-3);
    EXPECT_NEAR(motion_of(world, far).position.y, motion_of(world, near).position.y, 1e-4);
    EXPECT_NEAR(speed_of(world, far), 0, 5e-3);
    kd_world_destroy(world);
}

// With rolling resistance c, the acceleration is 2/3 g (sin a - c cos a), or nothing.
TEST(a_disc_rolls_down_a_slope_at_two_thirds) {
    const float resistances[] = {0, 0.1f, 0.4f};
    for (size_t i = 0; i < KD_COUNT_OF(resistances); i++) {
        kd_world *world = slope_of(0.3);
        kd_body_def def = disc_at(0, 0.5f);
        def.rolling_resistance = resistances[i];
        kd_id disc = put(world, def);
        run_for(world, 3);
        double speed = 3 * fmax(0, 2.0 / 3 * G * (sin(0.3) - resistances[i] * cos(0.3)));
        EXPECT_NEAR(motion_of(world, disc).velocity.x, speed, 0.01);
        EXPECT_NEAR(motion_of(world, disc).spin.z, -speed / 0.5, 0.02);
        kd_world_destroy(world);
    }
}

TEST(a_box_slides_only_beyond_the_angle_of_friction) {
    for (int tenths = 4; tenths <= 7; tenths++) {
        double angle = 0.1 * tenths;
        kd_world *world = slope_of(angle);
        kd_id box = put(world, box_at(0, 0.5f));
        run_for(world, 2);
        double slide = 2 * G * fmax(0, sin(angle) - 0.6 * cos(angle));
        EXPECT_NEAR(motion_of(world, box).position.x, slide, 0.01 * slide + 1e-3);
        kd_world_destroy(world);
    }
}

TEST(a_box_100_times_heavier_rests_on_a_light_one) {
    kd_world *world = floored(restless());
    kd_body_def def = box_at(0.1f, 1.5f);
    def.density = 100;
    kd_id light = put(world, box_at(0, 0.5f)), heavy = put(world, def);
    run_for(world, 5);
    expect_at_rest(world, light, 0, 0.5);
    expect_at_rest(world, heavy, 0.1, 1.5);
    kd_world_destroy(world);
}

TEST(a_heavy_box_that_lands_on_a_light_one_stays_down) {
    kd_world *world = floored(restless());
    put(world, box_at(0, 0.5f));
    kd_body_def def = box_at(0, 3.5f);
    def.density = 30;
    kd_id heavy = put(world, def);
    for (int step = 0; step < 240; step++) {
        run_for(world, DT);
        EXPECT(motion_of(world, heavy).velocity.y < 0.15 * sqrt(2 * G * 2));
    }
    EXPECT_NEAR(motion_of(world, heavy).position.y, 1.5, 0.01);
    kd_world_destroy(world);
}

TEST(polygons_spawned_in_one_place_part_without_flying_off) {
    kd_world *world = floored(restless());
    kd_id bodies[20];
    for (int i = 0; i < 20; i++)
        bodies[i] = put_polygon(world, 4 + i % 4, 0.5f, (kd_vec3){0, 0.5f, 0}, (float)i);
    for (int step = 0; step < 300; step++) {
        run_for(world, DT);
        for (int i = 0; i < 20; i++)
            EXPECT(speed_of(world, bodies[i]) < 6 && motion_of(world, bodies[i]).position.y < 4);
    }
    for (int i = 0; i < 20; i++)
        for (int j = 0; j < i; j++) // no closer than their inscribed circles allow
            EXPECT(distance_between(world, bodies[i], bodies[j]) > 0.7f);
    kd_world_destroy(world);
}

TEST(a_bounce_reaches_restitution_squared_of_the_height) {
    for (int i = 0; i < 6; i++) {
        kd_world *world = floored(restless());
        kd_body_def def = i % 2 ? box_at(0, 2.5f) : disc_at(0, 2.5f);
        float restitution = def.material.restitution = (float[]){0.5f, 0.8f, 1}[i / 2], highest = 0;
        kd_id body = put(world, def);
        run_for(world, 0.7);
        for (int step = 0; step < 45; step++) {
            run_for(world, DT);
            highest = fmaxf(highest, motion_of(world, body).position.y - 0.5f);
        }
        EXPECT_NEAR(highest, 2 * restitution * restitution, 0.015);
        EXPECT_NEAR(motion_of(world, body).spin.z, 0, 1e-3);
        run_for(world, 15);
        if (restitution < 1)
            EXPECT_NEAR(speed_of(world, body), 0, 1e-3);
        else
            EXPECT_NEAR(kd_world_energy(world) / (motion_of(world, body).mass * G), 2.5, 0.02);
        kd_world_destroy(world);
    }
}

TEST(as_many_balls_leave_a_cradle_as_struck_it) {
    const float gaps[] = {0, 0.001f, 0.01f};
    for (int trial = 0; trial < 6; trial++) {
        kd_world *world = empty_space(2, 8);
        int swung = 1 + trial % 2;
        kd_id balls[5];
        for (int i = 0; i < 5; i++) {
            kd_body_def def = disc_at((1 + gaps[trial / 2]) * (float)i - (i < swung ? 0.5f : 0), 0);
            def.velocity.x = i < swung ? 3 : 0;
            def.material.restitution = 1;
            balls[i] = put(world, def);
        }
        run_for(world, 1);
        for (int i = 0; i < 5; i++)
            EXPECT_NEAR(motion_of(world, balls[i]).velocity.x, i >= 5 - swung ? 3 : 0, 0.01);
        kd_world_destroy(world);
    }
}

TEST(collisions_keep_momentum_and_make_no_energy) {
    for (int trial = 0; trial < 12; trial++) {
        kd_world *world = empty_space(2, 8);
        kd_id bodies[6];
        for (int i = 0; i < 6; i++) {
            float x = 3 * cosf((float)i), y = 3 * sinf((float)i);
            kd_body_def def = i % 2 ? box_at(x, y) : disc_at(x, y);
            def.angle = (float)(i * trial);
            def.velocity = (kd_vec3){-x, -y, 0};
            def.spin.z = (float)(trial - 2 * i);
            def.mass = (float)(1 + i);
            def.material.restitution = 0.5f * (float)(trial % 3);
            bodies[i] = put(world, def);
        }
        double energy = kd_world_energy(world);
        kd_vec3 change = {0};
        for (int sign = -1; sign <= 1; sign += 2) {
            run_for(world, 1 + sign);
            for (int i = 0; i < 6; i++)
                change = v3_add_scaled(change, (float)(sign * (1 + i)), motion_of(world, bodies[i]).velocity);
        }
        EXPECT_NEAR(v3_length(change), 0, 1e-3);
        EXPECT(kd_world_energy(world) < energy);
        kd_world_destroy(world);
    }
}

// The plank touches more bodies than there are colours.
TEST(a_heap_has_the_same_bits_on_every_host) {
    enum {
        COUNT = 1200
    };
    static kd_vec3 ends[TEST_HOST_COUNT][COUNT];
    for (int host = 0; host < TEST_HOST_COUNT; host++) {
        kd_world_def def = restless();
        def.host = test_host(host);
        def.solver.substeps = 3;
        kd_world *world = floored(def);
        put(world, shape_at(kd_shape_box((kd_vec3){60, 0.1f, 0}), 30, 4.05f));
        kd_id bodies[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int column = i / 4;
            float x = 0.999f * (float)column, y = 0.5f + (float)(i % 4);
            kd_body_def body = i % 3 ? disc_at(x, y) : box_at(x, y);
            body.velocity.x = (float)(i % 5 - 2);
            body.rolling_resistance = i % 50 ? 0 : 0.1f;
            body.material.restitution = i % 7 ? 0 : 0.5f;
            bodies[i] = put(world, body);
        }
        run_for(world, 0.1);
        for (int i = 0; i < COUNT; i++)
            ends[host][i] = motion_of(world, bodies[i]).velocity;
        EXPECT(same_bits(ends[host], ends[0], sizeof ends[0]));
        kd_world_destroy(world);
    }
}

// The least overlap of two equilateral triangles along the normals of the sides of the first.
static double depth_past_sides(kd_motion a, kd_motion b, double radius) {
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        double normal = a.angle + (2 * k + 1) * KD_PI / 3;
        double apart =
            (b.position.x - a.position.x) * cos(normal) + (b.position.y - a.position.y) * sin(normal);
        least = fmin(least, radius * (0.5 + cos(remainder(normal + KD_PI - b.angle, 2 * KD_PI / 3))) - apart);
    }
    return least;
}

TEST(a_pile_of_triangles_sleeps_with_little_overlap) {
    enum {
        COUNT = 1000
    };
    const float radius = 0.288675f;
    kd_world *world = floored(def_in(2));
    for (int side = -1; side <= 1; side += 2) {
        kd_collider_def wall = kd_collider_default();
        wall.shape = kd_shape_plane((kd_vec3){(float)-side, 0, 0});
        wall.position.x = 7.5f * (float)side;
        EXPECT_OK(kd_world_add_collider(world, &wall, NULL));
    }
    static kd_id bodies[COUNT];
    static kd_motion ends[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int row = i / 20;
        kd_vec3 at = {-6.175f + 0.65f * (float)(i % 20), 0.5f + 0.65f * (float)row, 0};
        bodies[i] = put_polygon(world, 3, radius, at, (float)(i * i % 97));
    }
    run_for(world, 10);
    EXPECT(kd_world_get_stats(world).awake == 0);
    for (int i = 0; i < COUNT; i++) {
        ends[i] = motion_of(world, bodies[i]);
        for (int j = 0; j < i; j++)
            if (v3_length(v3_sub(ends[i].position, ends[j].position)) < 2 * radius)
                EXPECT(fmin(depth_past_sides(ends[i], ends[j], radius),
                            depth_past_sides(ends[j], ends[i], radius)) < 0.025);
    }
    kd_world_destroy(world);
}
