#include "tests/world/ragdolls.h"
#include "tests/world/weightless.h"

#define STAIRS 6
#define THROWS 50 // in 2D, and as many in 3D

// A floor, and stairs that rise from the origin towards -x.
static kd_world *make_stairwell(int dimensions) {
    kd_world *world = make_world(def_in(dimensions));
    kd_collider_def def = kd_collider_default();
    def.shape = kd_shape_plane((kd_vec3){0, 1});
    EXPECT_OK(kd_world_add_collider(world, &def, NULL));
    for (int stair = 0; stair < STAIRS; stair++) {
        def.shape = kd_shape_box((kd_vec3){4, 0.2f, dimensions == 3 ? 20.0f : 0});
        def.position = (kd_vec3){-2 - 0.3f * (float)stair, 0.1f + 0.2f * (float)stair};
        EXPECT_OK(kd_world_add_collider(world, &def, NULL));
    }
    return world;
}

static kd_ragdoll_def random_throw(kd_random *random, int dimensions) {
    kd_ragdoll_def def = kd_ragdoll_default();
    def.position = v3_add((kd_vec3){-1, 2.5f}, random_vector(random, dimensions));
    def.facing = random_vector(random, dimensions);
    def.velocity = v3_add_scaled((kd_vec3){0, -4}, 7, random_vector(random, dimensions));
    def.spin = v3_scale(10, random_vector(random, 3));
    if (dimensions == 2)
        def.spin.x = def.spin.y = 0;
    return def;
}

static void throw_many(int dimensions) {
    kd_random random = {(uint64_t)dimensions};
    kd_world *world = make_stairwell(dimensions);
    for (int i = 0; i < THROWS; i++) {
        kd_ragdoll_def def = random_throw(&random, dimensions);
        kd_id ragdoll;
        kd_vec3 at[JOINTS];
        EXPECT_OK(kd_world_add_ragdoll(world, &def, &ragdoll));
        for (int step = 0; step < 1800 && !motion_of(world, ragdoll).asleep; step++)
            run_for(world, DT);
        read_joints(world, ragdoll, at);
        double overshoot = worst_overshoot(at, dimensions == 3 ? 0 : def.facing.x > 0 ? 1 : -1);
        EXPECT_THAT(motion_of(world, ragdoll).asleep, "throw %d never came to rest", i);
        EXPECT_THAT(overshoot <= 0, "throw %d rests %g degrees past a limit", i, overshoot);
        for (int joint = 0; joint < JOINTS; joint++)
            EXPECT(at[joint].y > 0.02f);
        EXPECT_OK(kd_world_remove(world, ragdoll));
    }
    kd_world_destroy(world);
}

TEST(thrown_ragdolls_come_to_rest_within_their_limits_in_2d) {
    throw_many(2);
}

TEST(thrown_ragdolls_come_to_rest_within_their_limits_in_3d) {
    throw_many(3);
}
