// How character movers walk, jump and ride, against closed forms.
#include "tests/world/movers.h"

TEST(runs_and_jumps_over_tiles_are_the_same_at_any_rate) {
    FOR_EACH_SEED (seed, 4) {
        FOR_EACH_SETTING(at) {
            kd_random random = {(uint64_t)seed};
            double speed = draw(&random, 2, 9), leap = draw(&random, 3, 6), flight = 2 * leap / G;
            kd_world *world = make_world(def_in(at.dimensions));
            for (int i = -2; i < 60; i++)
                put_collider(world, block(at, 0.5f * i, -1, 0.5f * i + 0.5f, 0));
            kd_mover_def def = kd_mover_default();
            def.air_acceleration = 0;
            kd_id hero = add_mover(world, def, 0, 0);
            EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){speed}));
            play(world, at, 1);
            EXPECT_NEAR(place_of(world, hero).x, run_up(speed, 1), 1e-4);
            EXPECT(!state_of(world, hero).wall.id && state_of(world, hero).ground.normal.y > 0.9999f);
            EXPECT_OK(kd_world_jump(world, hero, leap));
            EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){0}));
            play(world, at, 0.4);
            EXPECT_NEAR(place_of(world, hero).y, 0.4 * leap - G * 0.08, 1e-4);
            EXPECT_NEAR(state_of(world, hero).air_time, 0.4, 1e-4);
            play(world, at, 1.6);
            EXPECT_NEAR(place_of(world, hero).x, speed * (1 + flight),
                        2e-3); // braking makes up for the run-up
            EXPECT_NEAR(place_of(world, hero).y, 0, 1e-4);
            kd_world_destroy(world);
        }
    }
}

TEST(it_climbs_steps_up_to_its_limit) {
    const float heights[] = {0.05f, 0.3f, 0.39f, 0.42f, 0.5f}, speeds[] = {0.5f, 3, 12};
    FOR_EACH_SETTING(at) {
        for (size_t i = 0; i < KD_COUNT_OF(heights) * KD_COUNT_OF(speeds) * 2; i++) {
            float height = heights[i % 5], speed = speeds[i / 5 % 3];
            int layers = i < 15 ? 1 : 4;
            kd_world *world = floored(at);
            for (int layer = 0; layer < layers; layer++)
                put_collider(world,
                             block(at, 0.5f, height * layer / layers, 40, height * (layer + 1) / layers));
            kd_id hero = add_walker(world, 0, 0, speed);
            play(world, at, 2);
            EXPECT_NEAR(place_of(world, hero).y, height < 0.4f ? height : 0, 2e-4);
            EXPECT_NEAR(place_of(world, hero).x, height < 0.4f ? run_up(speed, 2) : 0.2, 2e-3);
            EXPECT(!state_of(world, hero).wall.id == (height < 0.4f));
            kd_world_destroy(world);
        }
    }
}

TEST(it_keeps_to_stairs_both_ways_and_falls_off_a_cliff) {
    FOR_EACH_SETTING(at) {
        kd_world *world = floored(at);
        for (int i = 1; i <= 8; i++)
            put_collider(world, block(at, 0.3f * i + 1, 0, 8 - 0.3f * i, 0.25f * i));
        put_collider(world, block(at, 20, 0, 22, 3));
        kd_id hero = add_walker(world, 0, 0, 5), diver = add_walker(world, 21, 3, 5);
        for (int step = 0; step < 2 * at.rate; step++) {
            play(world, at, 1.0 / at.rate);
            EXPECT_THAT(state_of(world, hero).ground.id, "in the air at %g", place_of(world, hero).x);
            if (step + 1 == 0.8 * at.rate) { // it left where the edge became steeper than 50 degrees
                double fall = 0.8 - (1 + 0.3 * sin(0.8737) + 25.0 / 80) / 5;
                EXPECT_NEAR(place_of(world, diver).y, 3 - 0.3 * (1 - cos(0.8737)) - G * fall * fall / 2,
                            5e-3);
            }
        }
        EXPECT_NEAR(place_of(world, hero).x, run_up(5, 2), 5e-3);
        kd_world_destroy(world);
    }
}

TEST(it_crosses_a_hill_of_tiles_and_falls_where_one_is_dug_away) {
    const uint8_t cells[3][12] = {{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
                                  {0, 0, 2, 1, 1, 1, 3, 0, 0, 0, 0, 1},
                                  {0, 0, 0, 2, 1, 3, 0, 0, 0, 0, 0, 1}};
    const kd_tile_kind kinds[] = {{0},
                                  kd_tile_default(KD_TILE_FULL),
                                  kd_tile_default(KD_TILE_SLOPE_UP),
                                  kd_tile_default(KD_TILE_SLOPE_DOWN)};
    for (setting at = {2, 30}; at.rate <= 240; at.rate *= 8) {
        kd_world *world = make_world(def_in(2));
        kd_tile_map_def def = {12, 3, {1, 1}, (const uint8_t *)cells, kinds, 4};
        kd_id map, hero = add_walker(world, 0.5f, 1, 6);
        EXPECT_OK(kd_world_add_tile_map(world, &def, &map));
        for (int step = 1; step <= 2 * at.rate; step++) {
            play(world, at, 1.0 / at.rate);
            EXPECT(state_of(world, hero).ground.id == map);
            if (step > at.rate / 5)
                EXPECT_NEAR(place_of(world, hero).x, fmin(0.5 + run_up(6, (double)step / at.rate), 10.7),
                            1e-3);
        }
        EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){0}));
        play(world, at, 0.5);
        EXPECT_OK(kd_world_set_tile(world, map, (kd_cell){10, 0}, 0));
        play(world, at, 0.5);
        EXPECT_NEAR(place_of(world, hero).y, 1 - G / 8, 1e-3);
        kd_world_destroy(world);
    }
}

TEST(it_holds_to_gentle_slopes_and_slides_down_steep_ones) {
    FOR_EACH_SEED (seed, 8) {
        FOR_EACH_SETTING(at) {
            kd_random random = {(uint64_t)seed};
            double slope = seed % 2 ? draw(&random, 0.9, 1.4) : draw(&random, 0.1, 0.86);
            float height = 0.3 / cos(slope) - 0.3;
            kd_world *world = make_world(def_in(at.dimensions));
            put_shape(world, (kd_vec3){0}, kd_shape_plane((kd_vec3){-sin(slope), cos(slope)}));
            kd_id hero = add_walker(world, 0, height, seed % 2 ? 5 : 0);
            play(world, at, 1);
            if (seed % 2) {
                EXPECT_NEAR(place_of(world, hero).x, -G / 2 * sin(slope) * cos(slope), 5e-3);
                EXPECT(!state_of(world, hero).ground.id && state_of(world, hero).wall.id);
            } else {
                EXPECT(place_of(world, hero).x == 0);
                EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){-8}));
                play(world, at, 1);
                EXPECT_NEAR(place_of(world, hero).x, run_up(-8, 1), 1e-3);
                EXPECT_NEAR(place_of(world, hero).y, height + run_up(-8, 1) * tan(slope), 1e-3);
            }
            kd_world_destroy(world);
        }
    }
}

TEST(it_jumps_up_through_a_one_way_platform_and_drops_back) {
    FOR_EACH_SETTING(at) {
        kd_world *world = floored(at);
        for (int i = -4; i < 4; i++) {
            kd_collider_def tile = block(at, 0.5f * i, 1.9f, 0.5f * i + 0.5f, 2);
            tile.one_way.y = 1;
            put_collider(world, tile);
        }
        kd_id hero = add_walker(world, 0.1f, 0, 0);
        for (int clears = 0; clears < 2; clears++) {
            EXPECT_OK(kd_world_jump(world, hero, sqrt(2 * G * (clears ? 2.01 : 1.97))));
            play(world, at, 1.5);
            EXPECT_NEAR(place_of(world, hero).y, 2 * clears, 2e-4);
        }
        EXPECT_OK(kd_world_drop_through(world, hero));
        play(world, at, 0.5);
        EXPECT_NEAR(place_of(world, hero).y, 2 - G / 8, 1e-3);
        EXPECT_NEAR(place_of(world, hero).x, 0.1, 1e-3);
        kd_world_destroy(world);
    }
}

TEST(a_ceiling_ends_a_jump_and_keeps_it_crouched) {
    FOR_EACH_SETTING(at) {
        kd_world *world = floored(at);
        kd_id roof = put_collider(world, block(at, -1, 1.5f, 1, 2));
        kd_mover_def def = kd_mover_default();
        def.height = 1;
        kd_id hero = add_mover(world, def, 0, 0);
        EXPECT_OK(kd_world_jump(world, hero, 6));
        play(world, at, 0.3);
        double fall = 0.3 - (6 - sqrt(36 - G)) / G;
        EXPECT_NEAR(place_of(world, hero).y, 0.5 - G * fall * fall / 2, 1e-3);
        play(world, at, 0.5);
        def.height = 1.8f;
        EXPECT_FAILURE(kd_world_set_mover(world, hero, &def), KD_CODE_INVALID, "def.height");
        def.height = 1.5f;
        EXPECT_OK(kd_world_set_mover(world, hero, &def));
        play(world, at, 0.1);
        EXPECT(state_of(world, hero).ceiling.id == roof);
        kd_hit hit;
        EXPECT_OK(kd_world_cast_ray(world, (kd_vec3){-2, 1.1f}, (kd_vec3){2, 1.1f}, 0, NULL, &hit));
        EXPECT(hit.id == hero);
        EXPECT_NEAR(hit.distance, 1.7, 1e-5);
        kd_world_destroy(world);
    }
}

TEST(it_rides_lifts_belts_and_turntables) {
    FOR_EACH_SETTING(at) {
        kd_world *world = make_world(def_in(at.dimensions));
        kd_collider_def def = block(at, -4, -1, 4, 0);
        kd_id lift = put_collider(world, def), hero = add_walker(world, 2, 0, 0);
        def = block(at, 40, -1, 60, 0);
        def.surface_velocity.x = 3;
        put_collider(world, def);
        kd_id parcel = add_walker(world, 42, 0, 0);
        play(world, at, 0.5);
        EXPECT_OK(kd_world_set_velocity(world, lift, (kd_vec3){2, -7}));
        EXPECT_OK(kd_world_set_spin(world, lift, (kd_vec3){0, at.dimensions == 3 ? 2 : 0}));
        play(world, at, 1);
        EXPECT_NEAR(place_of(world, parcel).x, 42 + run_up(3, 1.5), 1e-3);
        EXPECT_NEAR(state_of(world, parcel).ground.velocity.x, 3, 1e-5);
        EXPECT_NEAR(place_of(world, hero).x, 2 + 2 * (at.dimensions == 3 ? cos(2) : 1), 1e-3);
        EXPECT_NEAR(place_of(world, hero).y, -7, 1e-3);
        EXPECT_NEAR(place_of(world, hero).z, at.dimensions == 3 ? -2 * sin(2) : 0, 1e-3);
        EXPECT(state_of(world, hero).ground.id == lift);
        kd_world_destroy(world);
    }
}

TEST(at_rest_it_notices_its_ground_going_and_a_ram_coming) {
    FOR_EACH_SETTING(at) {
        kd_world *world = floored(at);
        kd_id shelf = put_collider(world, block(at, -1, 2, 1, 3)), hero = add_walker(world, 0, 3, 0);
        put_collider(world, block(at, 2, 0, 2.01f, 9));
        play(world, at, 0.5);
        EXPECT_OK(kd_world_remove(world, shelf));
        play(world, at, 0.5);
        EXPECT_NEAR(place_of(world, hero).y, 3 - G / 8, 1e-3);
        kd_collider_def ram = block(at, -15, 0, -5, 9);
        ram.velocity.x = 5;
        put_collider(world, ram);
        play(world, at, 1.1);
        EXPECT_NEAR(place_of(world, hero).x, 0.8, 1e-3);
        play(world, at, 0.4);
        EXPECT(state_of(world, hero).crushed);
        EXPECT_NEAR(place_of(world, hero).x, 1.7, 1e-3);
        kd_world_destroy(world);
    }
}

TEST(sensors_see_it_and_movers_and_particles_meet_it) {
    FOR_EACH_SETTING(at) {
        kd_world *world = floored(at);
        kd_collider_def gate = block(at, 1, 0, 1.1f, 3);
        gate.sensor = true;
        kd_id sensor = put_collider(world, gate), hero = add_walker(world, 0, 0, 4),
              other = add_walker(world, 8, 0, -4);
        kd_shape_def sight = kd_shape_default();
        sight.shape = kd_shape_sphere(0.5f);
        sight.shape.offset.y = 1;
        sight.sensor = true;
        EXPECT_OK(kd_world_add_shape(world, other, &sight, NULL));
        int entered = 0, left = 0;
        for (int step = 0; step < 2 * at.rate; step++) {
            kd_world_event event = {0};
            play(world, at, 1.0 / at.rate);
            if (events_of(world, KD_EVENT_ENTER, &event))
                EXPECT(event.a == (entered++ ? other : sensor) && event.b == hero);
            left += events_of(world, KD_EVENT_LEAVE, NULL);
        }
        EXPECT(entered == 2 && left == 1 && state_of(world, hero).wall.id == other);
        EXPECT_NEAR(distance_between(world, hero, other), 0.6, 1e-3);
        kd_id ball = throw_ball(world, (kd_vec3){place_of(world, hero).x, 2}, 0.1f, (kd_vec3){0});
        play(world, at, 0.3);
        EXPECT_NEAR(place_of(world, ball).y, 1.9, 5e-3);
        kd_world_destroy(world);
    }
}

TEST(a_jump_of_zero_ends_a_rise_but_not_a_fall) {
    kd_world *world = make_world(def_in(2));
    kd_id hero = add_walker(world, 0, 0, 0);
    for (int rise = -4; rise <= 4; rise += 8) {
        EXPECT_OK(kd_world_set_velocity(world, hero, (kd_vec3){1, rise}));
        EXPECT_OK(kd_world_jump(world, hero, 0));
        EXPECT(motion_of(world, hero).velocity.x == 1 && motion_of(world, hero).velocity.y == fmin(rise, 0));
    }
    kd_world_destroy(world);
}

TEST(bad_arguments_name_the_field_and_change_nothing) {
    kd_world *world = floored((setting){2});
    kd_id hero = add_walker(world, 0, 0, 0), crate = add_crate(world, 3, 1, 1);
    kd_mover_def def = kd_mover_default();
    def.height = 1;
    def.max_slope = NAN;
    EXPECT_FAILURE(kd_world_set_mover(world, hero, &def), KD_CODE_INVALID, "def.max_slope");
    def.radius = 0.6f;
    EXPECT_FAILURE(kd_world_add_mover(world, &def, NULL), KD_CODE_INVALID, "def.height");
    EXPECT_FAILURE(kd_world_walk(world, hero, (kd_vec3){0, 0, 1}), KD_CODE_INVALID, "velocity");
    EXPECT_FAILURE(kd_world_jump(world, hero, -1), KD_CODE_INVALID, "speed");
    EXPECT_FAILURE(kd_world_jump(world, crate, 1), KD_CODE_INVALID, "mover");
    EXPECT_FAILURE(kd_world_hang(world, hero, crate, (kd_vec3){0}), KD_CODE_INVALID, "rope");
    EXPECT_FAILURE(kd_world_set_pinned(world, hero, false), KD_CODE_INVALID, "mover");
    EXPECT_FAILURE(kd_world_set_locked_axes(world, hero, KD_LOCK_X), KD_CODE_INVALID, "axes");
    EXPECT_OK(kd_world_get_mover(world, hero, &def));
    EXPECT(def.height == 1.8f && listed(world, KD_KIND_BODY, NULL, 0) == 2);
    EXPECT_OK(kd_world_remove(world, hero));
    EXPECT_FAILURE(kd_world_jump(world, hero, 1), KD_CODE_STALE_ID, "");
    EXPECT(!kd_world_is_mover(world, add_crate(world, 0, 1, 1)));
    run_for(world, 0.1);
    kd_world_destroy(world);
}
