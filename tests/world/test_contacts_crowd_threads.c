// Particles, ropes and cloth against each other.
#include "tests/world/contacts.h"

static void put_bin(kd_world *world, float far) {
    put_shape(world, (kd_vec3){far - 0.6f, far}, kd_shape_plane((kd_vec3){1, 0}));
    put_shape(world, (kd_vec3){far + 0.6f, far}, kd_shape_plane((kd_vec3){-1, 0}));
}

static float distance_from(const kd_world *world, kd_id id, kd_vec3 point) {
    return v3_length(v3_sub(place_of(world, id), point));
}

static kd_id put_cloth(kd_world *world, kd_cloth_def def, const kd_id **members) {
    kd_id cloth;
    EXPECT_OK(kd_world_add_cloth(world, &def, &cloth));
    EXPECT_OK(kd_world_members(world, cloth, members, NULL));
    return cloth;
}

static kd_cloth_def sheet_at(float height, int side) {
    kd_cloth_def def = kd_cloth_default();
    def.origin = (kd_vec3){-1, height, -1};
    def.u = (kd_vec3){2, 0, 0};
    def.v = (kd_vec3){0, 0, 2};
    def.resolution[0] = def.resolution[1] = side;
    return def;
}

TEST(a_head_on_hit_gives_the_textbook_speeds) {
    for (int i = 0; i < 6; i++) {
        float speed = i < 3 ? 2 : 500, e = (float)(i % 3) / 2;
        kd_world *world = weightless_world(3);
        kd_particle_def def = ball_at((kd_vec3){1}, 0.05f);
        def.mass = 3;
        def.material.restitution = e;
        kd_id target = put_ball(world, def), shot = throw_ball(world, (kd_vec3){-1}, 0.05f, (kd_vec3){speed});
        run_for(world, 1.5);
        EXPECT_NEAR(motion_of(world, target).velocity.x, speed * (1 + e) / 4, 1e-3 * speed);
        EXPECT_NEAR(motion_of(world, shot).velocity.x, speed * (1 - 3 * e) / 4, 1e-3 * speed);
        kd_world_destroy(world);
    }
}

TEST(balls_and_ropes_keep_their_momentum_between_them) {
    kd_world *world = weightless_world(2);
    kd_id ids[23];
    put_string(world, (kd_vec3){0, -1}, (kd_vec3){0, 1}, 10, 0, ids);
    put_string(world, (kd_vec3){0.3f, -1}, (kd_vec3){0.8f, 1}, 10, 0.01f, ids + 11);
    ids[22] = throw_ball(world, (kd_vec3){-1, 0.1f}, 0.03f, (kd_vec3){5});
    run_for(world, 1);
    kd_vec3 momentum = {0};
    for (int i = 0; i < 23; i++)
        momentum = v3_add_scaled(momentum, motion_of(world, ids[i]).mass, motion_of(world, ids[i]).velocity);
    EXPECT_NEAR(momentum.x, 5, 0.01);
    EXPECT_NEAR(momentum.y, 0, 0.01);
    EXPECT(place_of(world, ids[22]).x < place_of(world, ids[5]).x + 0.1f);
    EXPECT(place_of(world, ids[5]).x < place_of(world, ids[16]).x + 0.1f);
    EXPECT(motion_of(world, ids[16]).velocity.x > 1);
    kd_world_destroy(world);
}

TEST(a_rope_dropped_across_another_hangs_on_it) {
    kd_world *world = make_world(def_in(3));
    kd_id line[8], rope[16];
    put_string(world, (kd_vec3){0, 0, -1}, (kd_vec3){0, 0, 1}, 7, 0, line);
    put_string(world, (kd_vec3){-1, 0.5f}, (kd_vec3){1, 0.5f}, 15, 0, rope);
    EXPECT_OK(kd_world_set_pinned(world, line[0], true));
    EXPECT_OK(kd_world_set_pinned(world, line[7], true));
    run_for(world, 1.5);
    EXPECT_NEAR(place_of(world, rope[7]).y, 0, 0.3);
    kd_world_destroy(world);
}

TEST(filters_and_links_keep_things_from_colliding) {
    for (int i = 0; i < 4; i++) {
        kd_world *world = weightless_world(2);
        kd_id a = throw_ball(world, (kd_vec3){-1}, 0.1f, (kd_vec3){2}),
              b = put_ball(world, ball_at((kd_vec3){0}, 0.1f));
        EXPECT_OK(kd_world_set_filter(world, a, (kd_filter){2, kd_filter_default().mask, i == 1 ? 5 : 4}));
        EXPECT_OK(kd_world_set_filter(world, b, (kd_filter){1, i == 2 ? 1 : 2, 5}));
        kd_link_def string = link_def(a, b);
        string.length = 10;
        string.min_length = 0;
        if (i == 3)
            add_link(world, string);
        run_for(world, 1);
        EXPECT_NEAR(motion_of(world, a).velocity.x, i == 0 ? 1 : 2, 1e-3);
        kd_world_destroy(world);
    }
}

TEST(balls_put_down_in_one_place_part_gently) {
    kd_world *world = weightless_world(2);
    kd_id balls[20];
    for (int i = 0; i < 20; i++)
        balls[i] = put_ball(world, ball_at((kd_vec3){0}, 0.1f));
    for (int step = 1; step <= 90; step++) {
        run_for(world, DT);
        for (int i = 0; i < 20; i++)
            EXPECT(distance_from(world, balls[i], (kd_vec3){0}) <= fmin(3.01 * step * DT, 1));
    }
    for (int i = 0; i < 20; i++) {
        EXPECT_NEAR(v3_length(motion_of(world, balls[i]).velocity), 0, 0.1);
        for (int k = 0; k < i; k++)
            EXPECT(distance_between(world, balls[i], balls[k]) > 0.198f);
    }
    kd_world_destroy(world);
}

TEST(a_crowd_put_down_overlapping_gains_no_speed) {
    for (int falling = 0; falling < 2; falling++) {
        kd_world *world = falling ? make_world(def_in(2)) : weightless_world(2);
        put_floor(world);
        kd_id balls[100];
        for (int i = 0; i < 100; i++) {
            kd_vec3 at = {0.6f * fmodf(0.7549f * (float)i, 1), 0.1f + 0.6f * fmodf(0.5698f * (float)i, 1)};
            balls[i] = put_ball(world, ball_at(at, 0.1f));
        }
        for (int step = 0; step < (falling ? 60 : 240); step++) {
            run_for(world, DT);
            for (int i = 0; i < 100; i++)
                EXPECT_NEAR(v3_length(motion_of(world, balls[i]).velocity), 0, falling ? 3 : 0.001);
        }
        EXPECT(falling || awake_in(world) == 0);
        kd_world_destroy(world);
    }
}

TEST(a_heap_sleeps_and_wakes_when_its_support_goes) {
    for (int i = 0; i < 2; i++) {
        float far = 1000.0f * (float)i;
        kd_world *world = make_world(def_in(2));
        kd_id floor = put_shape(world, (kd_vec3){far, far - 0.5f}, kd_shape_box((kd_vec3){2, 1})), balls[120];
        put_bin(world, far);
        for (int k = 0; k < 120; k++) {
            int row = k / 10;
            kd_vec3 at = {far - 0.5f + 0.108f * (float)(k % 10) + 0.03f * (float)(row % 2),
                          far + 0.1f + 0.12f * (float)row};
            balls[k] = put_ball(world, ball_at(at, 0.05f));
        }
        run_for(world, 5);
        EXPECT(awake_in(world) == 0 && kd_world_get_stats(world).contacts > 120);
        for (int k = 0; k < 120; k++)
            for (int other = 0; other < k; other++)
                EXPECT(distance_between(world, balls[k], balls[other]) > 0.097f);
        EXPECT(kd_world_get_stats(world).growths == 0);
        EXPECT_OK(kd_world_remove(world, floor));
        run_for(world, 0.1);
        EXPECT(awake_in(world) == 120);
        kd_world_destroy(world);
    }
}

static uint64_t drape_cloth(kd_host host, double seconds) {
    kd_world_def def = def_in(3);
    def.host = host;
    kd_world *world = make_world(def);
    put_shape(world, (kd_vec3){0}, kd_shape_sphere(0.5f));
    put_shape(world, (kd_vec3){0, -0.2f}, kd_shape_plane((kd_vec3){0, 1}));
    const kd_id *members;
    put_cloth(world, sheet_at(0.55f, 41), &members);
    run_for(world, seconds);
    for (int i = 0; i < 41 * 41; i++)
        EXPECT(distance_from(world, members[i], (kd_vec3){0}) > 0.5f &&
               place_of(world, members[i]).y > -0.2f);
    EXPECT_NEAR(distance_from(world, members[41 * 41 / 2], (kd_vec3){0, 0.5f}), 0, 0.05);
    EXPECT(place_of(world, members[0]).y < -0.1f);
    uint64_t hash = kd_world_hash(world);
    kd_world_destroy(world);
    return hash;
}

TEST(cloth_drapes_over_a_sphere_to_the_same_bits_on_every_host) {
    uint64_t first = drape_cloth(test_host(0), 0.6);
    for (int host = 1; host < TEST_HOST_COUNT; host++)
        EXPECT(drape_cloth(test_host(host), 0.6) == first);
}

// Whether the edge from p to q pierces the triangle.
static bool pierces(kd_vec3 p, kd_vec3 q, const kd_vec3 corners[3]) {
    kd_vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    float from = v3_dot(normal, v3_sub(p, corners[0])), to = v3_dot(normal, v3_sub(q, corners[0]));
    if (from * to >= 0)
        return false;
    kd_vec3 at = v3_lerp(p, q, from / (from - to));
    for (int i = 0; i < 3; i++)
        if (v3_dot(normal, v3_cross(v3_sub(corners[(i + 1) % 3], corners[i]), v3_sub(at, corners[i]))) <= 0)
            return false;
    return true;
}

static int piercings_after_a_fall(bool self_collides, int substeps) {
    enum {
        ACROSS = 8,
        DOWN = 40,
        COUNT = ACROSS * DOWN,
        TRIANGLES = 2 * (ACROSS - 1) * (DOWN - 1)
    };
    kd_world_def settings = def_in(3);
    settings.solver.substeps = substeps;
    kd_world *world = make_world(settings);
    put_floor(world);
    kd_cloth_def def = sheet_at(0.1f, ACROSS);
    def.u = (kd_vec3){0.35f, 0.02f};
    def.v = (kd_vec3){0, 1.95f, 0.1f};
    def.resolution[1] = DOWN;
    def.self_collides = self_collides;
    const kd_id *members;
    kd_id cloth = put_cloth(world, def, &members);
    run_for(world, 2);
    static kd_vec3 at[COUNT];
    static uint32_t corners[TRIANGLES][3];
    int written;
    EXPECT_OK(kd_world_get_positions(world, members, COUNT, 1, at));
    EXPECT_OK(kd_world_get_triangles(world, cloth, corners[0], 3 * TRIANGLES, &written));
    int count = 0;
    for (int t = 0; t < TRIANGLES; t++) {
        const uint32_t *own = corners[t];
        for (uint32_t i = 0; i + ACROSS < COUNT; i++) {
            bool apart = true;
            for (int k = 0; k < 3; k++)
                apart &= own[k] != i && own[k] != i + ACROSS;
            count += apart && pierces(at[i], at[i + ACROSS], (kd_vec3[]){at[own[0]], at[own[1]], at[own[2]]});
        }
    }
    kd_world_destroy(world);
    return count;
}

// At the default of 8 substeps, the weight of the fall forces a few particles of the hem through.
TEST(cloth_that_collides_with_itself_falls_in_folds) {
    EXPECT(piercings_after_a_fall(false, 16) > 0);
    EXPECT_NEAR(piercings_after_a_fall(true, 16), 0, 0);
}
