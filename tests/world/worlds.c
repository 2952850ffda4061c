#include "tests/world/worlds.h"

kd_world_def def_in(int dimensions) {
    kd_world_def def = kd_world_default();
    def.dimensions = dimensions;
    return def;
}

kd_world_def def_on(test_heap *heap, int dimensions, kd_capacity capacity) {
    kd_world_def def = def_in(dimensions);
    def.host.allocator = test_heap_allocator(heap);
    def.capacity = capacity;
    return def;
}

kd_world *make_world(kd_world_def def) {
    kd_world *world;
    EXPECT_OK(kd_world_create(&def, &world));
    return world;
}

kd_id add_particle(kd_world *world, kd_vec3 position, float mass) {
    kd_particle_def def = kd_particle_default();
    def.position = position;
    def.mass = mass;
    kd_id id;
    EXPECT_OK(kd_world_add_particle(world, &def, &id));
    return id;
}

kd_id add_pin(kd_world *world, kd_vec3 position) {
    kd_id id = add_particle(world, position, 1);
    EXPECT_OK(kd_world_set_pinned(world, id, true));
    return id;
}

kd_link_def link_def(kd_id a, kd_id b) {
    kd_link_def def = kd_link_default();
    def.a = a;
    def.b = b;
    return def;
}

kd_id add_link(kd_world *world, kd_link_def def) {
    kd_id id;
    EXPECT_OK(kd_world_add_link(world, &def, &id));
    return id;
}

void run_for(kd_world *world, double seconds) {
    for (long step = lround(seconds / DT); step > 0; step--)
        EXPECT_OK(kd_world_step(world, DT));
}

int listed(const kd_world *world, kd_kind kind, kd_id *ids, int room) {
    int count;
    EXPECT_OK(kd_world_list(world, kind, ids, room, &count));
    return count;
}

kd_motion motion_of(const kd_world *world, kd_id id) {
    kd_motion motion;
    EXPECT_OK(kd_world_get_motion(world, id, &motion));
    return motion;
}

float distance_between(const kd_world *world, kd_id a, kd_id b) {
    return v3_length(v3_sub(motion_of(world, a).position, motion_of(world, b).position));
}

kd_world *empty_space(int dimensions, int substeps) {
    kd_world_def def = def_in(dimensions);
    def.gravity = (kd_vec3){0};
    def.sleep = false;
    def.solver.substeps = substeps;
    return make_world(def);
}
