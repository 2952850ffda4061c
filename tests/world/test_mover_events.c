// What character movers report: their state, events and contacts.
#include "tests/world/movers.h"

// Of one type, over some steps.
typedef struct tally {
    int count;
    kd_world_event last;
} tally;

static void play_counting(kd_world *world, setting at, double seconds, tally by_type[KD_EVENT_WAKE + 1]) {
    for (long step = lround(seconds * at.rate); step > 0; step--) {
        play(world, at, 1.0 / at.rate);
        int count;
        const kd_world_event *events = kd_world_events(world, &count);
        for (int i = 0; i < count; i++)
            by_type[events[i].type] = (tally){by_type[events[i].type].count + 1, events[i]};
    }
}

TEST(a_bump_is_in_its_state_at_any_rate) {
    FOR_EACH_SETTING(at) {
        for (int i = 0; i < 20; i++) {
            kd_world *world = floored(at);
            kd_id roof = put_collider(world, block(at, -1, 3, 1, 4)), hero = add_walker(world, 0, 0, 0);
            EXPECT_OK(kd_world_jump(world, hero, 6 + 0.2f * i));
            kd_mover_contact bump = {0};
            for (int step = 0; step < at.rate && !bump.id; step++) {
                play(world, at, 1.0 / at.rate);
                bump = state_of(world, hero).ceiling;
            }
            EXPECT(bump.id == roof);
            EXPECT_NEAR(bump.point.y, 3, 1e-4);
            play(world, at, 0.1);
            EXPECT(!state_of(world, hero).ceiling.id);
            kd_world_destroy(world);
        }
    }
}

TEST(a_wall_and_a_ledge_that_it_meets_within_a_step_are_in_its_state) {
    setting at = {2, 2};
    kd_world *world = make_world(def_in(2));
    kd_id ledge = put_collider(world, block(at, -1, -1, 1, 0)), hero = add_walker(world, 0, 0.01f, 8);
    kd_id wall = put_collider(world, block(at, 10.31f, 1, 11, 1.1f)), faller = add_walker(world, 10, 0, 0);
    EXPECT_OK(kd_world_set_velocity(world, faller, (kd_vec3){1, -5}));
    play(world, at, 0.5);
    EXPECT(state_of(world, hero).ground.id == ledge && state_of(world, hero).air_time > 0.1f);
    EXPECT(state_of(world, faller).wall.id == wall);
    play(world, at, 0.5);
    EXPECT(!state_of(world, hero).ground.id && !state_of(world, faller).wall.id);
    kd_world_destroy(world);
}

TEST(it_lands_stands_and_leaves_with_events_and_contacts) {
    FOR_EACH_SETTING(at) {
        kd_world *world = make_world(def_in(at.dimensions));
        kd_id floor = put_collider(world, block(at, -9, -1, 9, 0)), hero = add_walker(world, 0, 2, 0);
        kd_id wall = put_collider(world, block(at, 3, 0, 4, 3));
        tally seen[KD_EVENT_WAKE + 1] = {0};
        play_counting(world, at, 2, seen);
        const kd_world_event *hit = &seen[KD_EVENT_HIT].last;
        EXPECT(seen[KD_EVENT_HIT].count == 1 && hit->a == floor && hit->b == hero && hit->normal.y > 0.999f);
        EXPECT_NEAR(hit->speed, sqrt(4 * G), 5e-3);
        EXPECT_NEAR(hit->impulse, 70 * sqrt(4 * G), 1 + 70 * G / at.rate);
        for (int side = 0; side < 2; side++) {
            kd_contact_point point;
            int count;
            EXPECT_OK(kd_world_get_contacts(world, side ? floor : hero, &point, 1, &count));
            EXPECT(count == 1 && point.other == (side ? hero : floor));
            EXPECT_NEAR(point.normal.y, side ? -1 : 1, 1e-5);
            EXPECT_NEAR(point.impulse * at.rate, 70 * G, 0.1);
        }
        EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){5}));
        play_counting(world, at, 2, seen);
        EXPECT(seen[KD_EVENT_HIT].count == 2 && hit->a == wall);
        EXPECT_NEAR(hit->speed, 5, 1e-3);
        EXPECT(seen[KD_EVENT_TOUCH].count == 2 && seen[KD_EVENT_RELEASE].count == 0);
        EXPECT_OK(kd_world_remove(world, floor));
        play_counting(world, at, 0.1, seen);
        EXPECT(seen[KD_EVENT_RELEASE].count == 1 && seen[KD_EVENT_RELEASE].last.a == floor);
        kd_world_destroy(world);
    }
}

TEST(two_movers_touch_once) {
    FOR_EACH_SETTING(at) {
        for (int walkers = 1; walkers <= 3; walkers++) {
            kd_world *world = floored(at);
            kd_id left = add_walker(world, -1, 0, walkers & 1 ? 3 : 0);
            kd_id right = add_walker(world, 1, 0, walkers & 2 ? -3 : 0);
            tally seen[KD_EVENT_WAKE + 1] = {0};
            play_counting(world, at, 2, seen);
            EXPECT(seen[KD_EVENT_TOUCH].count == 3 && seen[KD_EVENT_RELEASE].count == 0);
            EXPECT(seen[KD_EVENT_TOUCH].last.a == left && seen[KD_EVENT_TOUCH].last.b == right);
            EXPECT_OK(kd_world_walk(world, left, (kd_vec3){-3}));
            EXPECT_OK(kd_world_walk(world, right, (kd_vec3){0}));
            play_counting(world, at, 1, seen);
            EXPECT(seen[KD_EVENT_TOUCH].count == 3 && seen[KD_EVENT_RELEASE].count == 1);
            kd_world_destroy(world);
        }
    }
}

TEST(its_state_events_and_contacts_name_the_tile) {
    setting at = {2, 60};
    kd_world *world = make_world(def_in(2));
    kd_tile_kind kinds[] = {[1] = kd_tile_default(KD_TILE_FULL), kd_tile_default(KD_TILE_FULL)};
    kd_tile_map_def def = kd_tile_map_default();
    def.columns = 4;
    def.rows = 2;
    def.cells = (const uint8_t[]){0, 0, 0, 0, 1, 1, 2, 2};
    def.kinds = kinds;
    def.kind_count = 3;
    kd_id map, hero = add_walker(world, 1.5f, 3, 0);
    EXPECT_OK(kd_world_add_tile_map(world, &def, &map));
    tally seen[KD_EVENT_WAKE + 1] = {0};
    play_counting(world, at, 1, seen);
    const kd_world_event *hit = &seen[KD_EVENT_HIT].last;
    EXPECT(hit->a == map && hit->shape_a == 1 && hit->cell.x == 1 && hit->cell.y == 1);
    EXPECT_OK(kd_world_walk(world, hero, (kd_vec3){2}));
    play_counting(world, at, 1, seen);
    kd_mover_contact ground = state_of(world, hero).ground;
    EXPECT(ground.shape == 2 && ground.cell.x == 3 && ground.cell.y == 1);
    kd_contact_point point;
    int count;
    EXPECT_OK(kd_world_get_contacts(world, hero, &point, 1, &count));
    EXPECT(count == 1 && point.other_shape == 2 && point.cell.x == 3 && point.cell.y == 1);
    EXPECT(seen[KD_EVENT_HIT].count == 1 && seen[KD_EVENT_TOUCH].count == 1);
    kd_world_destroy(world);
}
