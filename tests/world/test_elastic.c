// Things of all shapes that bounce perfectly round a closed room, and so come to spin very fast.
#include "tests/world/playground.h"
#include "tests/world/solids.h"
#include "world/geometry/aabb.h"

#define HALF_ROOM 2.0f

static kd_world *make_room(int dimensions) {
    kd_world *world = empty_space(dimensions, 8);
    for (int side = 0; side < 2 * dimensions; side++) {
        kd_vec3 axis = {(float)(side / 2 == 0), (float)(side / 2 == 1), (float)(side / 2 == 2)};
        axis = v3_scale(side & 1 ? 1 : -1, axis);
        put_shape(world, v3_scale(-HALF_ROOM, axis), kd_shape_plane(axis));
    }
    return world;
}

static kd_id throw_in(kd_world *world, kd_random *random, bool is_particle, float x) {
    float size = powf(10, draw(random, -1.5, -0.5)), mass = powf(10, draw(random, -1, 1)),
          depth = is_flat(world) ? 0 : 1;
    kd_vec3 at = {x, draw(random, -1, 1)},
            velocity = v3_multiply(draw_vector(random, 30), (kd_vec3){1, 1, depth / 8});
    kd_material material = {.restitution = 1};
    if (is_particle) {
        kd_particle_def def = ball_at(at, size);
        def.mass = mass;
        def.velocity = velocity;
        def.material = material;
        return put_ball(world, def);
    }
    kd_body_def def = solid_def(kd_shape_box((kd_vec3){2 * size, size / 4, depth * size}), at);
    def.mass = mass;
    def.velocity = velocity;
    def.spin.z = draw(random, -5, 5);
    def.material = material;
    return add_body(world, def);
}

TEST(planks_and_particles_gain_no_energy) {
    FOR_EACH_SEED (seed, 32) {
        kd_random random = {(uint64_t)seed};
        kd_world *world = make_room(2 + seed % 2);
        for (int i = 0; i < 4; i++)
            throw_in(world, &random, i == 1, (float)i - 1.5f);
        double first = kd_world_energy(world);
        for (int step = 0; step < 120; step++) {
            run_for(world, DT);
            EXPECT_THAT(kd_world_energy(world) < 1.15 * first, "seed %d, step %d", seed, step);
        }
        kd_world_destroy(world);
    }
}

// Small islands are solved in one group, and what one needs must not change another.
TEST(a_tumbling_plank_bounces_alike_whatever_lies_beside_it) {
    kd_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        kd_random random = {3};
        kd_world *world = make_room(3);
        kd_id plank = throw_in(world, &random, false, 0);
        kd_particle_def ghost = ball_at(NOWHERE, 0.1f);
        ghost.filter.mask = 0;
        if (i == 1)
            put_ball(world, ghost);
        run_for(world, 2);
        ends[i] = place_of(world, plank);
        kd_world_destroy(world);
    }
    EXPECT_NEAR_VECTOR(ends[0], ends[1], 0);
}
