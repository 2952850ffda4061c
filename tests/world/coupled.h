// Scenes that join particles to bodies.
#pragma once

#include "tests/world/bodies.h"

#define G 9.81

static inline kd_id add_crate(kd_world *world, float x, float y, float mass) {
    kd_body_def def = box_def(x, y, 1, 1);
    def.mass = mass;
    return add_body(world, def);
}

typedef struct rope {
    kd_id id;
    kd_id particles[41];
    int links;
} rope;

static inline kd_rope_def rope_between(kd_vec3 from, kd_vec3 to, int pin_count) {
    static const int ends[] = {0, 20};
    kd_rope_def def = kd_rope_default();
    def.from = from;
    def.to = to;
    def.pins = ends;
    def.pin_count = pin_count;
    return def;
}

static inline rope add_rope(kd_world *world, kd_rope_def def) {
    rope made = {.links = def.links};
    const kd_id *members;
    int count;
    EXPECT_OK(kd_world_add_rope(world, &def, &made.id));
    EXPECT_OK(kd_world_members(world, made.id, &members, &count));
    for (int i = 0; i < count; i++)
        made.particles[i] = members[i];
    return made;
}

static inline rope hang(kd_world *world, kd_id body, kd_vec3 hook, kd_vec3 point) {
    rope made = add_rope(world, rope_between(hook, point, 1));
    EXPECT_OK(kd_world_attach(world, made.particles[made.links], body));
    return made;
}

static inline double length_of(const kd_world *world, const rope *line) {
    double length = 0;
    for (int i = 0; i < line->links; i++)
        length += distance_between(world, line->particles[i], line->particles[i + 1]);
    return length;
}

// x and y are linear; z is angular, about the origin. `massless` is an anchor to leave out, or 0.
static inline kd_vec3 momentum_in(const kd_world *world, kd_id massless) {
    kd_id ids[256];
    int particles = listed(world, KD_KIND_PARTICLE, ids, 200);
    int count = particles + listed(world, KD_KIND_BODY, ids + particles, 56);
    kd_vec3 sum = {0};
    for (int i = 0; i < count; i++) {
        kd_motion motion = motion_of(world, ids[i]);
        kd_vec3 linear = v3_scale(ids[i] == massless ? 0 : motion.mass, motion.velocity);
        sum = v3_add(sum, v3_add(linear, v3_cross(motion.position, linear)));
        if (i >= particles)
            sum.z += mass_of(world, ids[i]).inertia[2].z * motion.spin.z;
    }
    return sum;
}
