#include "base/quat.h"
#include "tests/world/ragdolls.h"
#include "tests/world/weightless.h"

static kd_id add_ragdoll(kd_world *world, kd_ragdoll_def def) {
    kd_id id;
    EXPECT_OK(kd_world_add_ragdoll(world, &def, &id));
    return id;
}

static kd_id joint_of(const kd_world *world, kd_id ragdoll, int joint) {
    const kd_id *ids;
    EXPECT_OK(kd_world_members(world, ragdoll, &ids, NULL));
    return ids[joint];
}

#define EXPECT_AT(got, want, within) EXPECT_NEAR(v3_length(v3_sub(got, want)), 0, within)

TEST(it_stands_as_asked_and_within_its_limits) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        kd_world *world = weightless(dimensions, test_host(0));
        kd_ragdoll_def def = kd_ragdoll_default();
        def.position = (kd_vec3){3, 1};
        def.facing = (kd_vec3){-2, 1};
        def.height = 2, def.mass = 90;
        kd_id ragdoll = add_ragdoll(world, def);
        kd_vec3 built[JOINTS], later[JOINTS];
        read_joints(world, ragdoll, built);
        EXPECT_NEAR(motion_of(world, ragdoll).mass, 90, 1e-3);
        EXPECT_NEAR(built[KD_RAGDOLL_HEAD].y, 2.88, 0.02);
        EXPECT(dimensions == 2 || built[KD_RAGDOLL_LEFT_HIP].z > 0);
        EXPECT(worst_overshoot(built, dimensions == 2 ? -1 : 0) <= 0);
        run_for(world, 0.4);
        read_joints(world, ragdoll, later);
        for (int joint = 0; joint < JOINTS; joint++)
            EXPECT_AT(later[joint], built[joint], 1e-3);
        kd_world_destroy(world);
    }
    ck_assert_str_eq(kd_ragdoll_joint_name(KD_RAGDOLL_RIGHT_KNEE), "right_knee");
    EXPECT(!kd_ragdoll_joint_name(JOINTS));
}

// Every joint is knocked, in free space and without damping.
static uint64_t flail(int dimensions, uint64_t seed, kd_host host) {
    kd_random random = {seed};
    kd_world *world = weightless(dimensions, host);
    kd_ragdoll_def def = kd_ragdoll_default();
    def.joint_damping = 0;
    kd_id ragdoll = add_ragdoll(world, def);
    for (int joint = 0; joint < JOINTS; joint++)
        EXPECT_OK(kd_world_set_velocity(world, joint_of(world, ragdoll, joint),
                                        v3_scale(5, random_vector(&random, dimensions))));
    kd_vec3 velocity = motion_of(world, ragdoll).velocity, at[JOINTS];
    double energy = kd_world_energy(world);
    for (int step = 0; step < 60; step++) {
        run_for(world, DT);
        read_joints(world, ragdoll, at);
        EXPECT_NEAR(fmax(worst_overshoot(at, dimensions == 2), 0), 0, 3);
        EXPECT(kd_world_energy(world) < energy);
    }
    EXPECT_AT(motion_of(world, ragdoll).velocity, velocity, 1e-3);
    uint64_t hash = kd_world_hash(world);
    kd_world_destroy(world);
    return hash;
}

TEST(flailing_stays_within_limits_and_gains_no_energy_on_every_host) {
    for (int seed = 0; seed < 2 * TEST_HOST_COUNT; seed++)
        EXPECT(flail(2 + seed % 2, (uint64_t)seed, test_host(0)) ==
               flail(2 + seed % 2, (uint64_t)seed, test_host(seed / 2)));
}

TEST(it_takes_over_from_an_animation_without_a_pop) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        kd_random random = {4};
        kd_world *world = weightless(dimensions, test_host(0));
        kd_ragdoll_def def = kd_ragdoll_default();
        kd_vec3 pose[JOINTS], previous[JOINTS], later[JOINTS], velocity = {3, 1};
        kd_id model = add_ragdoll(world, def);
        read_joints(world, model, pose);
        EXPECT_OK(kd_world_remove(world, model));
        pose[KD_RAGDOLL_LEFT_ANKLE].x += 0.1f;  // a knee bent the wrong way
        pose[KD_RAGDOLL_RIGHT_WRIST].x -= 0.3f; // an arm twisted right round
        for (int joint = 0; joint < JOINTS; joint++) {
            pose[joint] =
                v3_add_scaled(v3_scale(1.1f, pose[joint]), 0.02f, random_vector(&random, dimensions));
            previous[joint] = v3_add_scaled(pose[joint], -0.04f, velocity);
        }
        def.pose = pose, def.previous_pose = previous, def.pose_dt = 0.04f;
        kd_id ragdoll = add_ragdoll(world, def);
        run_for(world, 0.5);
        read_joints(world, ragdoll, later);
        for (int joint = 0; joint < JOINTS; joint++)
            EXPECT_AT(later[joint], v3_add_scaled(pose[joint], 0.5f, velocity), 1e-3);
        kd_world_destroy(world);
    }
}

TEST(muscle_tone_draws_a_limb_back) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        kd_world *world = weightless(dimensions, test_host(0));
        kd_ragdoll_def def = kd_ragdoll_default();
        def.joint_frequency = 3, def.joint_damping = 20;
        kd_id ragdoll = add_ragdoll(world, def), wrist = joint_of(world, ragdoll, KD_RAGDOLL_LEFT_WRIST);
        kd_id head = joint_of(world, ragdoll, KD_RAGDOLL_HEAD);
        float reach = distance_between(world, wrist, head);
        EXPECT_OK(kd_world_set_velocity(world, wrist, (kd_vec3){20, 0}));
        run_for(world, 0.1);
        EXPECT(distance_between(world, wrist, head) < reach - 0.03);
        EXPECT_OK(kd_world_set_spin(world, ragdoll, (kd_vec3){0})); // or the arms would stay flung out
        run_for(world, 3);
        EXPECT_NEAR(distance_between(world, wrist, head), reach, 0.005);
        kd_world_destroy(world);
    }
}

TEST(stiff_joints_settle) {
    for (int trial = 0; trial < 8; trial++) {
        kd_world *world = weightless(2 + trial % 2, test_host(0));
        kd_ragdoll_def def = kd_ragdoll_default();
        def.joint_frequency = trial & 2 ? 20 : 3;
        def.joint_damping = trial & 4 ? 200 : 20;
        kd_id ragdoll = add_ragdoll(world, def);
        EXPECT_OK(
            kd_world_set_velocity(world, joint_of(world, ragdoll, KD_RAGDOLL_LEFT_WRIST), (kd_vec3){20}));
        run_for(world, 0.1);
        EXPECT_OK(kd_world_set_spin(world, ragdoll, (kd_vec3){0}));
        run_for(world, 3);
        float speed = v3_length(motion_of(world, ragdoll).velocity);
        EXPECT_NEAR(kd_world_energy(world), def.mass * speed * speed / 2, 0.2);
        kd_world_destroy(world);
    }
}

TEST(bones_turn_with_the_body) {
    kd_world *world = weightless(3, test_host(0));
    kd_random random = {9};
    kd_pose upright[JOINTS], turned[JOINTS];
    kd_ragdoll_def def = kd_ragdoll_default();
    EXPECT_OK(kd_world_get_ragdoll_bones(world, add_ragdoll(world, def), 1, upright));
    for (int trial = 0; trial < 50; trial++) {
        kd_quat turn = kd_quat_from_turn(v3_scale(3, random_vector(&random, 3)));
        def.facing = quat_rotate(turn, (kd_vec3){1, 0, 0});
        def.up = quat_rotate(turn, (kd_vec3){0, 1, 0});
        EXPECT_OK(kd_world_get_ragdoll_bones(world, add_ragdoll(world, def), 1, turned));
        for (int joint = 0; joint < JOINTS; joint++) {
            kd_quat expected = quat_multiply(turn, upright[joint].rotation);
            kd_quat error = quat_multiply(turned[joint].rotation, quat_inverse(expected));
            EXPECT_NEAR(v3_length(kd_quat_to_turn(error)), 0, 1e-3);
            EXPECT_NEAR(v3_length(kd_quat_to_turn(upright[joint].rotation)), 0, 0.2);
            EXPECT_AT(turned[joint].position, quat_rotate(turn, upright[joint].position), 1e-5);
        }
    }
    kd_world_destroy(world);
}

TEST(bad_ragdolls_are_refused_and_leave_nothing) {
    kd_world *world = weightless(2, test_host(0));
    const kd_vec3 collapsed[JOINTS] = {0};
#define EXPECT_REFUSED(change, words)                                                                        \
    do {                                                                                                     \
        kd_ragdoll_def def = kd_ragdoll_default();                                                           \
        change;                                                                                              \
        EXPECT_FAILURE(kd_world_add_ragdoll(world, &def, NULL), KD_CODE_INVALID, words);                     \
    } while (0)
    EXPECT_REFUSED(def.height = 0, "height");
    EXPECT_REFUSED(def.mass = NAN, "mass");
    EXPECT_REFUSED(def.facing = def.up, "in line");
    EXPECT_REFUSED(def.spin.x = 1, "spin");
    EXPECT_REFUSED(def.pose = collapsed, "apart");
    EXPECT_REFUSED(def.previous_pose = collapsed, "needs def.pose");
    EXPECT_REFUSED((def.velocity.x = 1e9f, def.spin.z = 1e9f), "velocity");
    EXPECT(kd_world_get_stats(world).particles == 0);
    kd_world_destroy(world);
}
