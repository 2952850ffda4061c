#include "tests/world/worlds.h"

TEST(a_particle_held_by_a_fan_of_rods_stays_put) {
    for (int rods = 3; rods <= 12; rods++) {
        kd_world_def def = def_in(2);
        def.sleep = false;
        kd_world *world = make_world(def);
        kd_id hub = add_particle(world, (kd_vec3){0}, 1);
        for (int i = 0; i < rods; i++) {
            double angle = KD_PI * (i + 0.5) / rods;
            add_link(world, link_def(add_pin(world, (kd_vec3){(float)cos(angle), (float)sin(angle)}), hub));
        }
        EXPECT_OK(kd_world_set_velocity(world, hub, (kd_vec3){1}));
        run_for(world, 5);
        EXPECT_NEAR(v3_length(motion_of(world, hub).position), 0, 1e-3);
        EXPECT_NEAR(v3_length(motion_of(world, hub).velocity), 0, 1e-2);
        kd_world_destroy(world);
    }
}
