// Short ways to build and run a world. Each fails the test if the library refuses.
#pragma once

#include "base/vec3.h"
#include "kickdrift/math.h"
#include "kickdrift/world.h"
#include "tests/support/test.h"

#define DT (1.0 / 60)

kd_world_def def_in(int dimensions);
kd_world_def def_on(test_heap *heap, int dimensions, kd_capacity capacity);
kd_world *make_world(kd_world_def def);

kd_id add_particle(kd_world *world, kd_vec3 position, float mass);
kd_id add_pin(kd_world *world, kd_vec3 position);
kd_link_def link_def(kd_id a, kd_id b);
kd_id add_link(kd_world *world, kd_link_def def);

// In steps of DT.
void run_for(kd_world *world, double seconds);

// How many things there are of a kind. Up to `room` of their ids are written.
int listed(const kd_world *world, kd_kind kind, kd_id *ids, int room);

kd_motion motion_of(const kd_world *world, kd_id id);
float distance_between(const kd_world *world, kd_id a, kd_id b);

// Without gravity or sleep.
kd_world *empty_space(int dimensions, int substeps);
