#include "tests/world/playground.h"

// A pin and two weights below it; a second string hangs from the same pin.
typedef struct mobile {
    kd_world *world;
    kd_id pin, upper, lower, link, neighbour;
} mobile;

static mobile sleeping_mobile(void) {
    mobile made = {make_world(def_in(2))};
    made.pin = add_pin(made.world, (kd_vec3){0});
    made.upper = add_particle(made.world, (kd_vec3){0, -1}, 1);
    made.lower = add_particle(made.world, (kd_vec3){0, -2}, 1);
    made.neighbour = add_particle(made.world, (kd_vec3){0, -3}, 1);
    add_link(made.world, link_def(made.pin, made.upper));
    add_link(made.world, link_def(made.pin, made.neighbour));
    made.link = add_link(made.world, link_def(made.upper, made.lower));
    run_for(made.world, 0.4);
    EXPECT(kd_world_get_stats(made.world).awake == 3);
    run_for(made.world, 0.4);
    EXPECT(kd_world_get_stats(made.world).awake == 0 && motion_of(made.world, made.lower).asleep);
    return made;
}

static kd_status disturb_one_string(mobile hung, int way) {
    switch (way) {
    case 0: return kd_world_wake(hung.world, hung.lower);
    case 1: return kd_world_apply_impulse(hung.world, hung.lower, (kd_vec3){1});
    case 2: return kd_world_apply_force(hung.world, hung.lower, (kd_vec3){1});
    case 3: return kd_world_set_mass(hung.world, hung.lower, 2);
    case 4: return kd_world_remove(hung.world, hung.link);
    case 5: return kd_world_grab(hung.world, &(kd_grab_def){hung.lower}, NULL);
    default: return kd_world_explode(hung.world, &(kd_explosion_def){{0.1f, -2}, 0.5f, 0, 1, 1});
    }
}

TEST(an_island_wakes_as_one_and_a_pin_joins_none) {
    for (int way = 0; way < 7; way++) {
        mobile hung = sleeping_mobile();
        EXPECT_OK(disturb_one_string(hung, way));
        run_for(hung.world, DT);
        EXPECT(kd_world_get_stats(hung.world).awake == 2 && motion_of(hung.world, hung.neighbour).asleep);
        kd_world_destroy(hung.world);
    }
}

static kd_status disturb_all(mobile hung, int way) {
    kd_world_def def = kd_world_get_def(hung.world);
    switch (way) {
    case 0: return kd_world_move_to(hung.world, hung.pin, (kd_vec3){0.1f});
    case 1: return kd_world_teleport(hung.world, hung.pin, (kd_vec3){0.1f});
    case 2: return kd_world_set_velocity(hung.world, hung.pin, (kd_vec3){1e-3f});
    case 3: return kd_world_set_pinned(hung.world, hung.pin, false);
    case 4: return kd_world_remove(hung.world, hung.pin);
    case 5: def.gravity.x = 1; break;
    default: def.sleep = false; break;
    }
    return kd_world_set_def(hung.world, &def);
}

TEST(a_change_to_the_pin_or_the_world_wakes_all_that_hangs) {
    for (int way = 0; way < 7; way++) {
        mobile hung = sleeping_mobile();
        EXPECT_OK(disturb_all(hung, way));
        run_for(hung.world, DT);
        EXPECT(!motion_of(hung.world, hung.lower).asleep && !motion_of(hung.world, hung.neighbour).asleep);
        kd_world_destroy(hung.world);
    }
}

TEST(a_sleeper_stays_put_and_keeps_its_tension) {
    mobile hung = sleeping_mobile();
    uint64_t hash = kd_world_hash(hung.world);
    run_for(hung.world, 5);
    float tension;
    EXPECT_OK(kd_world_get_tension(hung.world, hung.link, &tension));
    EXPECT_NEAR(tension, 9.81, 0.1);
    EXPECT(kd_world_hash(hung.world) == hash);
    kd_world_destroy(hung.world);
}

TEST(a_gentle_swing_and_a_slow_drift_go_on) {
    mobile hung = sleeping_mobile();
    EXPECT_OK(kd_world_set_velocity(hung.world, hung.neighbour, (kd_vec3){0.03f}));
    run_for(hung.world, 10);
    EXPECT(!motion_of(hung.world, hung.neighbour).asleep);
    kd_world_destroy(hung.world);

    kd_world_def def = def_in(3);
    def.gravity = (kd_vec3){0};
    kd_world *world = make_world(def);
    kd_id drifting = add_particle(world, (kd_vec3){0}, 1), still = add_particle(world, (kd_vec3){1}, 1);
    EXPECT_OK(kd_world_set_velocity(world, drifting, (kd_vec3){1e-3f}));
    run_for(world, 10);
    EXPECT_NEAR(motion_of(world, drifting).position.x, 0.01, 1e-6);
    EXPECT(motion_of(world, still).asleep);
    kd_world_destroy(world);
}

TEST(what_sleeps_on_the_ground_falls_when_that_goes) {
    kd_world *world = make_world(def_in(3));
    kd_id ground = add_ground(world), pebble = add_particle(world, (kd_vec3){0, 0.2f}, 1);
    run_for(world, 1.5);
    EXPECT(motion_of(world, pebble).asleep);
    EXPECT_OK(kd_world_remove(world, ground));
    run_for(world, 1);
    EXPECT_NEAR(motion_of(world, pebble).velocity.y, -9.81, 1e-3);
    kd_world_destroy(world);
}
