// Character movers that wander through clutter, alone and in a crowd.
#include "tests/world/movers.h"

static void wander(kd_world *world, kd_id mover, int dimensions, kd_random *random) {
    if (draw(random, 0, 1) < 0.1f)
        EXPECT_OK(kd_world_walk(world, mover, random_point(random, dimensions, 12)));
    if (draw(random, 0, 1) < 0.04f)
        EXPECT_OK(kd_world_jump(world, mover, draw(random, 0, 9)));
}

// A closed room with thin walls.
static void add_room(kd_world *world, int dimensions) {
    for (int side = 0; side < 2 * dimensions; side++) {
        float size[3] = {14, 14, dimensions == 3 ? 14 : 0}, centre[3] = {0};
        size[side / 2] = 0.002f;
        centre[side / 2] = side % 2 ? 6 : -6;
        put_shape(world, (kd_vec3){centre[0], centre[1], centre[2]},
                  kd_shape_box((kd_vec3){size[0], size[1], size[2]}));
    }
}

TEST(a_walk_through_clutter_never_ends_in_or_beyond_anything) {
    FOR_EACH_SEED (seed, 24) {
        kd_random random = {(uint64_t)seed};
        setting at = {2 + seed % 2, seed % 4 < 2 ? 20 : 120};
        kd_world *world = make_world(def_in(at.dimensions));
        add_room(world, at.dimensions);
        for (int i = 0; i < (at.dimensions == 2 ? 10 : 50); i++) {
            specimen thing;
            do
                random_specimen(&random, at.dimensions, &thing);
            while (thing.shape.type == KD_SHAPE_PLANE);
            kd_collider_def def = collider_at(random_point(&random, at.dimensions, 6), thing.shape);
            def.position.y = def.position.y / 3 - 4;
            def.angle = draw(&random, -3, 3);
            put_collider(world, def);
        }
        kd_id hero = add_walker(world, 0, 3, 0);
        kd_query others = kd_query_default();
        others.ignore = hero;
        for (int step = 0; step < 400; step++) {
            wander(world, hero, at.dimensions, &random);
            play(world, at, 1.0 / at.rate);
            kd_shape core = kd_shape_capsule((kd_vec3){0, 0.3f}, (kd_vec3){0, 1.5f}, 0.299f);
            kd_vec3 feet = place_of(world, hero);
            int count;
            EXPECT_OK(kd_world_overlap(world, &core, (kd_pose){feet}, &others, NULL, 0, &count));
            EXPECT_THAT(count == 0 && fabsf(feet.x) < 6 && fabsf(feet.y) < 6 && fabsf(feet.z) < 6 &&
                            v3_length(motion_of(world, hero).velocity) < 40,
                        "seed %d, step %d: at %g %g %g", seed, step, feet.x, feet.y, feet.z);
        }
        kd_world_destroy(world);
    }
}

// It is restored into a new world now and then, unless the host is the first.
static uint64_t play_crowd(int dimensions, int host) {
    kd_random random = {7};
    kd_world_def def = def_in(dimensions);
    def.host = test_host(host);
    kd_world *world = make_world(def);
    add_room(world, dimensions);
    kd_collider_def paddle = block((setting){dimensions}, -2, -5, 2, -4.8f);
    paddle.spin.z = 1;
    put_collider(world, paddle);
    kd_id movers[6];
    for (int i = 0; i < 6; i++) {
        movers[i] = add_walker(world, 2 * i - 5, -2, 0);
        if (dimensions == 2)
            add_crate(world, 2 * i - 5, 1, 20);
    }
    rope line = add_rope(world, rope_between((kd_vec3){-3, 3}, (kd_vec3){-5, 0}, 1));
    EXPECT_OK(kd_world_hang(world, movers[0], line.particles[20], (kd_vec3){0, 1.6f}));
    for (int step = 0; step < 240; step++) {
        for (int i = 0; i < 4; i++)
            wander(world, movers[i], dimensions, &random);
        run_for(world, DT);
        if (host == 0 || step % 20 != host)
            continue;
        size_t size = kd_world_snapshot_size(world);
        void *bytes = malloc(size);
        EXPECT_OK(kd_world_save(world, bytes, size, NULL));
        kd_world_destroy(world);
        EXPECT_OK(kd_world_restore(world = make_world(def), bytes, size));
        free(bytes);
    }
    for (int i = 0; i < 6; i++)
        EXPECT(fabsf(place_of(world, movers[i]).x) < 6 && fabsf(place_of(world, movers[i]).y) < 6);
    uint64_t hash = kd_world_hash(world);
    kd_world_destroy(world);
    return hash;
}

TEST(a_crowd_has_the_same_bits_on_every_host_and_after_restores) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        uint64_t wanted = play_crowd(dimensions, 0);
        for (int host = 1; host < TEST_HOST_COUNT; host++)
            EXPECT(play_crowd(dimensions, host) == wanted);
    }
}
