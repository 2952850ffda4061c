#include "tests/world/worlds.h"

static kd_id add_cloth(kd_world *world, kd_cloth_def def) {
    kd_id cloth;
    EXPECT_OK(kd_world_add_cloth(world, &def, &cloth));
    return cloth;
}

static const kd_id *members_of(const kd_world *world, kd_id object) {
    const kd_id *members;
    EXPECT_OK(kd_world_members(world, object, &members, NULL));
    return members;
}

static int triangles_of(const kd_world *world, kd_id object) {
    int count;
    EXPECT_OK(kd_world_get_triangles(world, object, NULL, 0, &count));
    return count;
}

static kd_cloth_def grid(int n, int m) {
    kd_cloth_def def = kd_cloth_default();
    def.resolution[0] = n;
    def.resolution[1] = m;
    return def;
}

TEST(a_grid_has_its_vertices_in_rows_and_both_diagonals) {
    kd_world *world = make_world(def_in(3));
    kd_cloth_def def = grid(5, 3);
    def.origin = (kd_vec3){1, 2, 3};
    def.self_collides = true;
    kd_id cloth = add_cloth(world, def);
    EXPECT(kd_world_get_stats(world).links == 4 * 3 + 5 * 2 + 2 * 8 && triangles_of(world, cloth) == 16);
    kd_vec3 at[15], normals[15];
    EXPECT_FAILURE(kd_world_get_vertices(world, cloth, 1, at, normals, 14), KD_CODE_INVALID, "room");
    EXPECT_OK(kd_world_get_vertices(world, cloth, 1, at, normals, 15));
    for (int j = 0, k = 0; j < 3; j++)
        for (int i = 0; i < 5; i++, k++)
            EXPECT(at[k].x == 1 + i / 4.0 && at[k].y == 2 - j / 2.0 && at[k].z == 3 && normals[k].z == -1);
    run_for(world, 0.5);
    EXPECT_NEAR(distance_between(world, members_of(world, cloth)[0], members_of(world, cloth)[4]), 1, 1e-5);
    kd_world_destroy(world);
}

TEST(bad_cloth_is_refused_and_leaves_nothing) {
    kd_world *world = make_world(def_in(3));
    kd_cloth_def def = grid(2000000000, 2000000000);
    EXPECT_FAILURE(kd_world_add_cloth(world, &def, NULL), KD_CODE_INVALID, "limit");
    def = grid(3, 3);
    def.pins = (int[]){9};
    def.pin_count = 1;
    EXPECT_FAILURE(kd_world_add_cloth(world, &def, NULL), KD_CODE_INVALID, "def.pins");
    def = kd_cloth_default();
    def.vertices = (kd_vec3[]){{0, 0}, {1, 0}, {2, 0}};
    def.vertex_count = 3;
    def.triangle_count = 1;
    const uint32_t indices[][3] = {{0, 1, 3}, {0, 1, 1}, {0, 1, 2}};
    const char *words[] = {"below", "twice", "in a line"};
    for (int i = 0; i < 3; i++) {
        def.indices = indices[i];
        EXPECT_FAILURE(kd_world_add_cloth(world, &def, NULL), KD_CODE_INVALID, words[i]);
    }
    EXPECT(kd_world_get_stats(world).particles == 0 && listed(world, KD_KIND_OBJECT, NULL, 0) == 0);
    kd_world_destroy(world);
}

// So many share the spine that they run out of colours.
TEST(many_triangles_on_one_edge_keep_their_angles) {
    enum {
        PAGES = 40
    };
    kd_vec3 vertices[PAGES + 2] = {[PAGES + 1] = {0, 0, 1}};
    uint32_t indices[PAGES][3];
    for (uint32_t i = 0; i < PAGES; i++) {
        vertices[i] = (kd_vec3){cosf(0.1f * (float)i), sinf(0.1f * (float)i), 0.5f};
        memcpy(indices[i], (uint32_t[]){i, PAGES + i % 2, PAGES + 1 - i % 2}, sizeof indices[i]);
    }
    kd_world *world = empty_space(3, 8);
    kd_cloth_def def = kd_cloth_default();
    def.vertices = vertices;
    def.vertex_count = PAGES + 2;
    def.indices = indices[0];
    def.triangle_count = PAGES;
    def.pins = (int[]){0, PAGES, PAGES + 1};
    def.pin_count = 3;
    def.bend_stiffness = 5000;
    def.drag = 4;
    const kd_id *members = members_of(world, add_cloth(world, def));
    EXPECT(listed(world, KD_KIND_BEND, NULL, 0) == PAGES - 1);
    EXPECT_OK(kd_world_apply_impulse(world, members[PAGES - 1], (kd_vec3){5, -5, 0}));
    run_for(world, 4);
    for (int i = 0; i < PAGES; i++)
        EXPECT_NEAR(v3_length(v3_sub(motion_of(world, members[i]).position, vertices[i])), 0, 1e-3);
    kd_world_destroy(world);
}

// A flap of unit mass and reach, level at rest, sags until angle / compliance = g cos(angle).
TEST(a_flap_sags_by_its_compliance_whatever_the_step) {
    for (int trial = 0; trial < 12; trial++) {
        kd_world_def setup = def_in(3);
        setup.solver.substeps = trial & 1 ? 4 : 24;
        setup.sleep = false;
        kd_world *world = make_world(setup);
        kd_bend_def bend = kd_bend_default();
        float fold = (float[]){0, 1, -2.5f}[trial / 4];
        bend.a = add_pin(world, (kd_vec3){0, 0, 0});
        bend.b = add_pin(world, (kd_vec3){0, 0, 1});
        bend.c = add_particle(world, (kd_vec3){1, 0, 0.3f}, 1);
        bend.d = add_pin(world, (kd_vec3){-cosf(fold), sinf(fold), 0.5f});
        bend.angle = trial & 1 ? fold : KD_AS_BUILT;
        bend.compliance = (float)(0.5 / (9.81 * cos(0.5)));
        bend.damping = 8;
        add_link(world, link_def(bend.a, bend.c));
        add_link(world, link_def(bend.b, bend.c));
        EXPECT_OK(kd_world_add_bend(world, &bend, NULL));
        for (int i = 0; i < 240; i++)
            EXPECT_OK(kd_world_step(world, trial & 2 ? DT : 2 * DT));
        EXPECT_NEAR(motion_of(world, bend.c).position.y, -sin(0.5), 2e-3);
        kd_world_destroy(world);
    }
}

// A square metre rolled to a radius of a metre, less the strips at its ends, holds half its stiffness.
TEST(bending_energy_does_not_follow_the_resolution) {
    for (int n = 11; n <= 41; n += 30) {
        kd_world *world = empty_space(3, 8);
        kd_cloth_def def = grid(n, 6);
        def.bend_stiffness = 3;
        const kd_id *members = members_of(world, add_cloth(world, def));
        for (int k = 0; k < 6 * n; k++) {
            kd_vec3 at = motion_of(world, members[k]).position;
            EXPECT_OK(kd_world_teleport(world, members[k], (kd_vec3){sinf(at.x), at.y, cosf(at.x)}));
        }
        EXPECT_NEAR(kd_world_energy(world), 1.5 * (n - 2) / (n - 1), 0.01);
        kd_world_destroy(world);
    }
}

TEST(a_tear_takes_its_triangles_and_bends_with_it) {
    kd_world *world = make_world(def_in(3));
    kd_cloth_def def = grid(3, 3);
    def.bend_stiffness = 1;
    kd_id cloth = add_cloth(world, def);
    const kd_id *members = members_of(world, cloth);
    EXPECT(listed(world, KD_KIND_BEND, NULL, 0) == 8);
    EXPECT_OK(kd_world_remove(world, kd_world_link_between(world, members[1], members[4])));
    run_for(world, 2 * DT);
    EXPECT(triangles_of(world, cloth) == 6 && listed(world, KD_KIND_BEND, NULL, 0) == 5);

    EXPECT_OK(kd_world_remove(world, members[4]));
    EXPECT_OK(kd_world_set_air(world, cloth, 1000, 1000));
    run_for(world, 1 - 2 * DT);
    EXPECT(triangles_of(world, cloth) == 0);
    EXPECT_NEAR(motion_of(world, cloth).velocity.y, -9.81, 1e-3);
    kd_world_destroy(world);
}

// m g = air_drag A v^2. Every particle of this sheet carries the same area.
TEST(a_flat_sheet_reaches_its_terminal_velocity) {
    for (int trial = 0; trial < 4; trial++) {
        kd_world *world = make_world(def_in(3));
        kd_cloth_def def = kd_cloth_default();
        def.vertices = (kd_vec3[]){{0, 0, 0}, {2, 0, 0}, {0, 0, 1}};
        def.indices = (uint32_t[]){0, 1, 2};
        def.vertex_count = 3;
        def.triangle_count = 1;
        def.particle_mass = trial & 1 ? 0.1f : 1;
        def.air_drag = 0.7f;
        def.air_lift = trial & 2 ? 0.7f : 0;
        kd_id sheet = add_cloth(world, def);
        run_for(world, 4);
        EXPECT_NEAR(motion_of(world, sheet).velocity.y / sqrt(3 * def.particle_mass * 9.81 / 0.7), -1, 0.01);
        kd_world_destroy(world);
    }
}

static kd_id raise_flag(kd_world *world, kd_cloth_def def, float mass) {
    int pins[64];
    for (int j = 0; j < def.resolution[1]; j++)
        pins[j] = j * def.resolution[0];
    def.u.x = 1.5f;
    def.pins = pins;
    def.pin_count = def.resolution[1];
    def.particle_mass = mass / (float)(def.resolution[0] * def.resolution[1]);
    def.air_drag = def.air_lift = 0.7f;
    return add_cloth(world, def);
}

TEST(a_flag_streams_out_and_flutters) {
    kd_world_def setup = def_in(3);
    setup.wind = (kd_vec3){10, 0, 1};
    kd_world *world = make_world(setup);
    kd_id tip = members_of(world, raise_flag(world, grid(18, 12), 0.3f))[18 * 7 - 1];
    run_for(world, 4);
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 120; i++) {
        run_for(world, DT);
        kd_vec3 at = motion_of(world, tip).position;
        EXPECT_THAT(at.x > 0.9f, "the tip is at x = %g", at.x);
        low = fminf(low, at.z);
        high = fmaxf(high, at.z);
    }
    EXPECT_THAT(high - low > 0.1f, "it swings through %g", high - low);
    kd_world_destroy(world);
}

TEST(no_gale_is_too_strong_for_the_lightest_cloth) {
    for (int trial = 0; trial < 4; trial++) {
        kd_world_def setup = def_in(3);
        setup.wind = (kd_vec3){30, 5, 40};
        kd_world *world = make_world(setup);
        kd_cloth_def def = grid(8, 8);
        def.bend_stiffness = trial & 2 ? 1e6f : 0;
        kd_id flag = raise_flag(world, def, 1e-6f);
        for (int i = 0; i < 100; i++) {
            EXPECT_OK(kd_world_step(world, trial & 1 ? DT : 0.2));
            EXPECT_NEAR(v3_length(motion_of(world, flag).position), 0, 2);
        }
        kd_world_destroy(world);
    }
}

TEST(every_host_gives_the_same_bits) {
    uint64_t first = 0;
    for (int i = 0; i < TEST_HOST_COUNT; i++) {
        kd_world_def setup = def_in(3);
        setup.host = test_host(i);
        setup.wind = (kd_vec3){8, 0, 3};
        kd_world *world = make_world(setup);
        kd_cloth_def def = grid(96, 64);
        def.bend_stiffness = 1e-3f;
        raise_flag(world, def, 0.3f);
        run_for(world, 2 * DT);
        first = i ? first : kd_world_hash(world);
        EXPECT(kd_world_hash(world) == first);
        kd_world_destroy(world);
    }
}
