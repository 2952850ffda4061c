// Things that spin with no drag keep their speed.
#include "tests/world/joints.h"
#include "tests/world/seeded.h"
#include "tests/world/weightless.h"

// A rigid rotation about the origin, in the plane of two unit vectors.
typedef struct turntable {
    kd_world *world;
    kd_vec3 u, v;
    float size, rate;
} turntable;

static turntable some_turntable(kd_random *random, int dimensions, float fastest) {
    kd_vec3 u = v3_unit_or(random_vector(random, dimensions), (kd_vec3){1});
    return (turntable){weightless(dimensions, test_host(0)), u,
                       dimensions == 2 ? (kd_vec3){-u.y, u.x} : v3_perpendicular(u),
                       random_scale(random, 0.2, 5), random_scale(random, 5, fastest)};
}

static kd_id put_on(const turntable *table, double radius, double angle, float mass) {
    float x = (float)(table->size * radius * cos(angle)), y = (float)(table->size * radius * sin(angle));
    kd_id id = add_particle(table->world, v3_add_scaled(v3_scale(x, table->u), y, table->v), mass);
    kd_vec3 velocity = v3_add_scaled(v3_scale(table->rate * x, table->v), -table->rate * y, table->u);
    EXPECT_OK(kd_world_set_velocity(table->world, id, velocity));
    return id;
}

static void add_spoke(const turntable *table, kd_id from, double angle, int links, float load) {
    for (int i = 1; i <= links; i++) {
        kd_id next = put_on(table, (double)i / links, angle, i < links ? 0.01f : load);
        add_link(table->world, link_def(from, next));
        from = next;
    }
}

static void expect_energy_kept(kd_world *world, double share) {
    double energy = kd_world_energy(world);
    run_for(world, 3);
    EXPECT_NEAR(kd_world_energy(world) / energy, 1, share);
    kd_world_destroy(world);
}

TEST(a_rope_whirled_on_a_pin) {
    kd_random random = {1};
    for (int trial = 0; trial < 24; trial++) {
        turntable table = some_turntable(&random, 2 + trial % 2, 50);
        add_spoke(&table, add_pin(table.world, (kd_vec3){0}), 0, 2 + trial, random_scale(&random, 0.01, 20));
        expect_energy_kept(table.world, 0.01);
    }
}

TEST(a_bolas_of_two_to_four_balls) {
    kd_random random = {2};
    for (int trial = 0; trial < 12; trial++) {
        turntable table = some_turntable(&random, 2 + trial % 2, 20);
        float load = random_scale(&random, 0.1, 2);
        kd_id knot = put_on(&table, 0, 0, load / 5);
        for (int ball = 0, count = 2 + trial % 3; ball < count; ball++)
            add_spoke(&table, knot, 2 * M_PI * ball / count, 5, load);
        expect_energy_kept(table.world, 0.02);
    }
}

TEST(a_ring_and_a_wheel) {
    kd_random random = {3};
    for (int trial = 0; trial < 12; trial++) {
        turntable table = some_turntable(&random, 2 + trial % 2, 20);
        kd_id rim[24], hub = trial % 4 < 2 ? put_on(&table, 0, 0, 0.1f) : 0;
        int count = 8 + trial;
        for (int i = 0; i < count; i++)
            rim[i] = put_on(&table, 1, 2 * M_PI * i / count, 0.1f);
        for (int i = 0; i < count; i++)
            add_link(table.world, link_def(rim[i], rim[(i + 1) % count]));
        for (int i = 0; hub && i < count; i++)
            add_link(table.world, link_def(hub, rim[i]));
        expect_energy_kept(table.world, 0.01);
    }
}

// Its links are added in an order that one pass would make unstable.
TEST(a_braced_sheet) {
    kd_random random = {6};
    for (int side = 6; side <= 15; side += 3) {
        turntable table = some_turntable(&random, 2 + side % 2, 6);
        kd_id ids[15 * 15];
        for (int i = 0; i < side * side; i++) {
            int row = i / side;
            double x = (i % side + 0.5) / side - 0.5, y = (row + 0.5) / side - 0.5;
            ids[i] = put_on(&table, hypot(x, y), atan2(y, x), 0.01f);
        }
        const int strides[] = {1, side, side + 1};
        for (int way = 0; way < 3; way++)
            for (int i = 0; i + strides[way] < side * side; i++)
                if (way == 1 || i % side + 1 < side)
                    add_link(table.world, link_def(ids[i], ids[i + strides[way]]));
        expect_energy_kept(table.world, 0.02);
    }
}

static kd_id put_turning(kd_world *world, kd_body_def def, float mass, float rate) {
    def.mass = mass;
    def.velocity = (kd_vec3){-rate * def.position.y, rate * def.position.x};
    def.spin.z = rate;
    return add_body(world, def);
}

TEST(a_light_hub_with_any_number_of_weights) {
    kd_random random = {4};
    const int counts[] = {2, 3, 5, 8, 14, 70};
    for (size_t trial = 0; trial < 2 * KD_COUNT_OF(counts); trial++) {
        kd_world *world = weightless(2, test_host(0));
        float size = random_scale(&random, 0.5, 3), rate = random_scale(&random, 5, 40);
        kd_id hub = put_turning(world, body_def(kd_shape_sphere(size / 5), 0, 0),
                                random_scale(&random, 0.02, 0.3), rate);
        add_joint(world, joint_def(KD_JOINT_HINGE, hub, 0, 0, 0));
        for (int i = 0, count = counts[trial / 2]; i < count; i++) {
            float x = size * (float)cos(2 * M_PI * i / count), y = size * (float)sin(2 * M_PI * i / count);
            kd_body_def def = body_def(kd_shape_sphere(size / 20), x, y);
            def.filter.mask = 0;
            add_joint(world, joint_def(trial % 2 ? KD_JOINT_WELD : KD_JOINT_HINGE,
                                       put_turning(world, def, 1, rate), hub, x, y));
        }
        expect_energy_kept(world, 0.01);
    }
}

TEST(a_flail_of_hinged_planks) {
    kd_random random = {5};
    for (int trial = 0; trial < 12; trial++) {
        kd_world *world = weightless(2, test_host(0));
        int count = 2 + trial;
        float length = random_scale(&random, 0.5, 3) / (float)count, rate = random_scale(&random, 3, 12);
        kd_id last = 0;
        for (int i = 0; i < count; i++) {
            kd_body_def def = box_def(((float)i + 0.5f) * length, 0, length, length / 5);
            kd_id plank = put_turning(world, def, i + 1 < count || trial % 2 ? 0.05f : 5, rate);
            add_joint(world, joint_def(KD_JOINT_HINGE, plank, last, (float)i * length, 0));
            last = plank;
        }
        expect_energy_kept(world, 0.015);
    }
}

// The rods are tied off its centre, so their tension spins it to and fro.
TEST(a_light_body_between_two_rods_gains_no_energy_as_its_load_snaps_them_taut) {
    FOR_EACH_SEED (seed, 24) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_world(def_in(2));
        kd_vec3 from = {0, 3};
        kd_id last = 0;
        for (int i = 0; i < 2; i++) {
            kd_body_def def =
                body_def(kd_shape_sphere(0.15f), from.x + 0.7f, from.y + draw(&random, -0.2, 0.3));
            def.mass = i == 0 ? 0.1f : draw(&random, 5, 15);
            def.velocity = (kd_vec3){5, -2.5f};
            kd_joint_def rod = joint_def(KD_JOINT_DISTANCE, add_body(world, def), last,
                                         def.position.x - 0.07f, def.position.y);
            rod.anchor_b = from;
            add_joint(world, rod);
            from = def.position;
            last = rod.a;
        }
        double first = kd_world_energy(world);
        for (int step = 0; step < 120; step++) {
            run_for(world, DT);
            EXPECT_THAT(kd_world_energy(world) < 1.25 * first, "seed %d, step %d", seed, step);
        }
        kd_world_destroy(world);
    }
}
