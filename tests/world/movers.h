// For tests of character movers, in 2D and 3D and at several rates.
#pragma once

#include "tests/world/events.h"
#include "tests/world/seeded.h"
#include "tests/world/shapes.h"

#include <stdlib.h>

#define FOR_EACH_SETTING(at)                                                                                 \
    for (setting at = {2, 30}; (at).dimensions <= 3;                                                         \
         (at) = (at).rate == 30 ? (setting){(at).dimensions, 240} : (setting){(at).dimensions + 1, 30})

typedef struct setting {
    int dimensions, rate;
} setting;

static inline void play(kd_world *world, setting at, double seconds) {
    for (long step = lround(seconds * at.rate); step > 0; step--)
        EXPECT_OK(kd_world_step(world, 1.0 / at.rate));
}

static inline kd_id add_mover(kd_world *world, kd_mover_def def, float x, float y) {
    kd_id id;
    def.position = (kd_vec3){x, y};
    EXPECT_OK(kd_world_add_mover(world, &def, &id));
    return id;
}

static inline kd_id add_walker(kd_world *world, float x, float y, float speed) {
    kd_id id = add_mover(world, kd_mover_default(), x, y);
    EXPECT_OK(kd_world_walk(world, id, (kd_vec3){speed}));
    return id;
}

static inline kd_mover_state state_of(const kd_world *world, kd_id mover) {
    kd_mover_state state;
    EXPECT_OK(kd_world_get_mover_state(world, mover, &state));
    return state;
}

static inline kd_collider_def block(setting at, float left, float bottom, float right, float top) {
    return collider_at((kd_vec3){(left + right) / 2, (bottom + top) / 2},
                       kd_shape_box((kd_vec3){right - left, top - bottom, at.dimensions == 3 ? 20 : 0}));
}

static inline kd_world *floored(setting at) {
    kd_world *world = make_world(def_in(at.dimensions));
    put_floor(world);
    return world;
}

// How far it gets from rest at the default acceleration.
static inline double run_up(double speed, double seconds) {
    return speed * seconds - speed * fabs(speed) / (2 * 40);
}
