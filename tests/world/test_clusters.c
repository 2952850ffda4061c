#include "tests/world/worlds.h"

#define COUNT 12

static void join(kd_world *world, const kd_id *ids, int count, float compliance, float damping) {
    kd_cluster_def def = {
        .particles = ids, .particle_count = count, .compliance = compliance, .damping = damping};
    EXPECT_OK(kd_world_add_cluster(world, &def, NULL));
}

typedef struct totals {
    kd_vec3 momentum, spin; // the latter about the centre of mass
    float spin_energy;
} totals;

static totals totals_of(const kd_world *world, const kd_id *ids) {
    totals sum = {0};
    kd_vec3 centre = {0};
    float mass = 0;
    for (int i = 0; i < COUNT; i++) {
        kd_motion m = motion_of(world, ids[i]);
        mass += m.mass;
        centre = v3_add_scaled(centre, m.mass, m.position);
        sum.momentum = v3_add_scaled(sum.momentum, m.mass, m.velocity);
    }
    for (int i = 0; i < COUNT; i++) {
        kd_motion m = motion_of(world, ids[i]);
        kd_vec3 v = v3_add_scaled(m.velocity, -1 / mass, sum.momentum);
        sum.spin = v3_add_scaled(sum.spin, m.mass, v3_cross(v3_add_scaled(m.position, -1 / mass, centre), v));
        sum.spin_energy += m.mass * v3_dot(v, v) / 2;
    }
    return sum;
}

// `span` is 1 for points in a line, 2 for a plane and 3 for a cloud.
static void expect_free_spin(int dimensions, int span, float compliance, float damping) {
    kd_world *world = empty_space(dimensions, 8);
    kd_vec3 spin = dimensions == 2 ? (kd_vec3){0, 0, 10} : (kd_vec3){3, 7, 6};
    kd_id ids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float k = (float)i, x = sinf(5 * k);
        kd_vec3 at = {x, span > 1 ? cosf(3 * k) / 2 : x / 3, span > 2 ? sinf(k * k) / 4 : 0};
        ids[i] = add_particle(world, at, 1 + k / 4);
        EXPECT_OK(kd_world_set_velocity(world, ids[i], v3_add((kd_vec3){1, 2}, v3_cross(spin, at))));
    }
    join(world, ids, COUNT, compliance, damping);
    totals before = totals_of(world, ids);
    float width = distance_between(world, ids[1], ids[4]);
    run_for(world, 10);
    totals after = totals_of(world, ids);
    EXPECT_NEAR(v3_length(v3_sub(after.momentum, before.momentum)) / v3_length(before.momentum), 0, 1e-4);
    EXPECT_NEAR(v3_length(v3_sub(after.spin, before.spin)) / v3_length(before.spin), 0, 1e-3);
    if (compliance == 0) {
        EXPECT_NEAR(after.spin_energy / before.spin_energy, 1, 1e-3);
        EXPECT_NEAR(distance_between(world, ids[1], ids[4]), width, 1e-5);
    }
    EXPECT(dimensions == 3 || motion_of(world, ids[0]).position.z == 0);
    kd_world_destroy(world);
}

TEST(a_free_cluster_keeps_its_momentum_and_spin) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        for (int span = 1; span <= dimensions; span++) {
            expect_free_spin(dimensions, span, 0, 0);
            expect_free_spin(dimensions, span, 2e-5f, 0);
            expect_free_spin(dimensions, span, 2e-5f, 300);
        }
    }
}

// A square that is set swelling obeys m x'' = -x / compliance - damping x'.
TEST(a_wobble_follows_compliance_and_damping_and_not_the_step) {
    const double mass = 4, compliance = 0.01, time = 1.5;
    for (int trial = 0; trial < 8; trial++) {
        kd_world *world = empty_space(2 + trial % 2, trial & 2 ? 5 : 30);
        double damping = trial & 4 ? 3 : 0;
        kd_id ids[4];
        for (int i = 0; i < 4; i++) {
            kd_vec3 corner = {i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f};
            ids[i] = add_particle(world, corner, 1);
            EXPECT_OK(kd_world_set_velocity(world, ids[i], corner));
        }
        join(world, ids, 4, (float)compliance, (float)damping);
        run_for(world, time);
        double decay = damping / (2 * mass), rate = sqrt(1 / (mass * compliance) - decay * decay);
        EXPECT_NEAR(motion_of(world, ids[3]).position.x - 1, exp(-decay * time) * sin(rate * time) / rate,
                    1e-3);
        kd_world_destroy(world);
    }
}

// The swing of a body with inertia I about its pivot or axle takes 2 pi sqrt(I / (m g d)).
TEST(one_pin_is_a_pivot_and_two_are_an_axle) {
    for (int pins = 1; pins <= 2; pins++) {
        kd_world_def def = def_in(3);
        def.sleep = false;
        kd_world *world = make_world(def);
        kd_id ids[] = {add_particle(world, (kd_vec3){0.55f, -1}, 1),
                       add_particle(world, (kd_vec3){-0.45f, -1}, 1), add_pin(world, (kd_vec3){0}),
                       add_pin(world, (kd_vec3){0, 0, 1})};
        join(world, ids, 2 + pins, 0, 0);
        double period = 2 * KD_PI * sqrt(2.505 / (2 * 9.81 * sqrt(1.0025)));
        for (int i = 0; i < 250; i++)
            EXPECT_OK(kd_world_step(world, period / 100));
        EXPECT_NEAR(motion_of(world, ids[0]).position.x + motion_of(world, ids[1]).position.x, -0.1, 1e-3);
        EXPECT_NEAR(distance_between(world, ids[0], ids[2]), sqrt(1.3025), 1e-5);
        kd_world_destroy(world);
    }
}

TEST(a_crushed_or_mirrored_cluster_regains_its_shape) {
    for (int squash = -1; squash <= 0; squash++) {
        kd_world *world = empty_space(3, 8);
        const kd_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
        kd_id ids[4];
        for (int i = 0; i < 4; i++)
            ids[i] = add_particle(world, corners[i], 1);
        join(world, ids, 4, 1e-3f, 100);
        for (int i = 0; i < 4; i++)
            EXPECT_OK(kd_world_teleport(world, ids[i], v3_scale((float)squash, corners[i])));
        run_for(world, 3);
        kd_vec3 arms[4];
        for (int i = 1; i < 4; i++)
            arms[i] = v3_sub(motion_of(world, ids[i]).position, motion_of(world, ids[0]).position);
        EXPECT_NEAR(v3_dot(v3_cross(arms[1], arms[2]), arms[3]), 6, 0.02);
        kd_world_destroy(world);
    }
}

TEST(bad_clusters_are_refused_and_coincident_particles_are_not) {
    kd_world *world = make_world(def_in(3));
    kd_id ids[] = {add_particle(world, (kd_vec3){0}, 1), add_particle(world, (kd_vec3){0}, 2), 0}, cluster;
    kd_cluster_def def = {.particles = ids, .particle_count = 3};
    EXPECT_FAILURE(kd_world_add_cluster(world, &def, NULL), KD_CODE_STALE_ID, "stale");
    ids[2] = ids[0];
    EXPECT_FAILURE(kd_world_add_cluster(world, &def, NULL), KD_CODE_INVALID, "different");
    def.particle_count = 2;
    EXPECT_OK(kd_world_add_cluster(world, &def, &cluster));
    run_for(world, 1);
    EXPECT_NEAR(motion_of(world, ids[0]).velocity.y, -9.81, 1e-3);
    EXPECT_OK(kd_world_remove(world, ids[1]));
    EXPECT(!kd_world_has(world, cluster));
    kd_world_destroy(world);
}
