// Balls and colliders for the tests of contact.
#pragma once

#include "tests/world/worlds.h"

static inline kd_particle_def ball_at(kd_vec3 position, float radius) {
    kd_particle_def def = kd_particle_default();
    def.position = position;
    def.radius = radius;
    return def;
}

static inline kd_id put_ball(kd_world *world, kd_particle_def def) {
    kd_id id;
    EXPECT_OK(kd_world_add_particle(world, &def, &id));
    return id;
}

static inline kd_id throw_ball(kd_world *world, kd_vec3 position, float radius, kd_vec3 velocity) {
    kd_particle_def def = ball_at(position, radius);
    def.velocity = velocity;
    return put_ball(world, def);
}

static inline kd_collider_def collider_at(kd_vec3 position, kd_shape shape) {
    kd_collider_def def = kd_collider_default();
    def.position = position;
    def.shape = shape;
    return def;
}

static inline kd_id put_collider(kd_world *world, kd_collider_def def) {
    kd_id id;
    EXPECT_OK(kd_world_add_collider(world, &def, &id));
    return id;
}

static inline kd_id put_shape(kd_world *world, kd_vec3 position, kd_shape shape) {
    return put_collider(world, collider_at(position, shape));
}

static inline kd_id put_floor(kd_world *world) {
    return put_shape(world, (kd_vec3){0}, kd_shape_plane((kd_vec3){0, 1}));
}

static inline kd_world *weightless_world(int dimensions) {
    kd_world_def def = def_in(dimensions);
    def.gravity = (kd_vec3){0};
    return make_world(def);
}

// Loose particles and colliding links. `ids` has room for one more than `links`.
static inline void put_string(kd_world *world, kd_vec3 from, kd_vec3 to, int links, float radius,
                              kd_id *ids) {
    for (int i = 0; i <= links; i++) {
        ids[i] = add_particle(world, v3_lerp(from, to, (float)i / (float)links), 0.1f);
        if (i == 0)
            continue;
        kd_link_def def = link_def(ids[i - 1], ids[i]);
        def.collides = true;
        def.radius = radius;
        add_link(world, def);
    }
}

static inline kd_vec3 place_of(const kd_world *world, kd_id id) {
    return motion_of(world, id).position;
}

static inline int awake_in(const kd_world *world) {
    return kd_world_get_stats(world).awake;
}
