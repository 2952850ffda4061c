// Short ways to put rigid bodies in a 2D world. Each fails the test if the library refuses.
#pragma once

#include "tests/world/contacts.h"

// With the default density of 1.
kd_body_def body_def(kd_shape shape, float x, float y);
kd_body_def box_def(float x, float y, float width, float height);
kd_id add_body(kd_world *world, kd_body_def def);
kd_id add_box(kd_world *world, float x, float y, float width, float height);
kd_id add_disc(kd_world *world, float x, float y, float radius);

kd_id add_floor(kd_world *world); // a plane at y = 0

kd_mass_properties mass_of(const kd_world *world, kd_id body);
kd_vec3 point_on(const kd_world *world, kd_id body, float x, float y); // given in its frame
