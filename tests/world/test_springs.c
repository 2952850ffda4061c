// Springs at their extremes: crushed through zero length, and too stiff for the substep.
#include "tests/world/playground.h"

// One link is a chain; three side by side go to the coloured solver. Either way the stiffness is 100 N/m.
static kd_world *stretched_spring(int dimensions, int links, float start, float sideways) {
    kd_world *world = empty_space(dimensions, 8);
    kd_link_def def =
        link_def(add_particle(world, (kd_vec3){0}, 1), add_particle(world, (kd_vec3){start}, 1));
    def.length = 1;
    def.compliance = 0.01f * (float)links;
    for (int i = 0; i < links; i++)
        add_link(world, def);
    EXPECT_OK(kd_world_set_velocity(world, def.b, (kd_vec3){0, sideways}));
    return world;
}

TEST(a_spring_that_passes_through_zero_length_keeps_its_energy) {
    const float starts[] = {2, 2.1f, 3, 6}, misses[] = {0, 0.01f, 0.2f};
    for (int variant = 0; variant < 48; variant++) {
        float start = starts[variant % 4], sideways = misses[variant / 4 % 3];
        kd_world *world = stretched_spring(2 + variant / 24, variant / 12 % 2 ? 3 : 1, start, sideways);
        double energy = 50 * (start - 1) * (start - 1) + sideways * sideways / 2;
        for (int step = 0; step < 600; step++) {
            run_for(world, DT);
            EXPECT_NEAR(kd_world_energy(world) / energy, 1, 0.06);
        }
        kd_world_destroy(world);
    }
}

static void add_stiff_thing(kd_world *world, int sort, float compliance) {
    kd_soft_def soft = kd_soft_default();
    soft.type = sort == 0 ? KD_SOFT_BLOB : KD_SOFT_JELLY;
    soft.position.y = 3;
    soft.resolution = 3;
    soft.compliance = compliance;
    kd_cloth_def cloth = kd_cloth_default();
    cloth.origin.y = 3;
    cloth.v.x = 0.3f;
    cloth.resolution[0] = cloth.resolution[1] = 5;
    cloth.particle_mass = 0.04f;
    cloth.compliance = compliance;
    cloth.bend_stiffness = kd_world_get_def(world).dimensions == 3 ? 1e-3f / compliance : 0;
    cloth.v.z = cloth.bend_stiffness > 0 ? 0.5f : 0;
    EXPECT_OK(sort < 2 ? kd_world_add_soft(world, &soft, NULL) : kd_world_add_cloth(world, &cloth, NULL));
}

TEST(a_stiff_thing_that_is_dropped_never_has_more_energy_than_it_began_with) {
    const float compliances[] = {1e-3f, 1e-4f, 1e-5f, 1e-8f};
    for (int variant = 0; variant < 24; variant++) {
        kd_world *world = make_world(def_in(2 + variant / 12));
        add_ground(world);
        add_stiff_thing(world, variant / 4 % 3, compliances[variant % 4]);
        double energy = kd_world_energy(world);
        for (int step = 0; step < 90; step++) {
            run_for(world, DT);
            EXPECT_THAT(kd_world_energy(world) <= energy, "variant %d: %g times", variant,
                        kd_world_energy(world) / energy);
        }
        kd_world_destroy(world);
    }
}
