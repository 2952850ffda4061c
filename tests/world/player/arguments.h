// The player's arguments, which fit the world unless the dice make mischief.
#pragma once

#include "tests/world/player/player.h"

// 0 if there is none. Mischief is an id that is zero, stale, not yet given out, or of another kind.
kd_id any_id(const kd_world *world, dice *with, kd_kind kind);
kd_id any_thing(const kd_world *world, dice *with); // mostly a particle or a body

// Particles that were added one after another, and so are mostly near each other.
void any_particles(const kd_world *world, dice *with, kd_id *particles, int count);

kd_vec3 any_vector(const kd_world *world, dice *with, float largest);
kd_vec3 any_point(const kd_world *world, dice *with); // among the playground's toys
kd_vec3 any_spin(const kd_world *world, dice *with);
kd_pose any_pose(const kd_world *world, dice *with);
kd_filter any_filter(dice *with);
kd_material any_material(dice *with);

// Half the time `usual`, which is often a special case such as rigid or unbreakable.
float usual_or(dice *with, float usual, float least, float most);

// A tetrahedron, or in 2D a dart.
typedef struct lump {
    kd_vec3 vertices[4];
    uint32_t indices[12];
} lump;

lump any_lump(const kd_world *world, dice *with);
kd_shape any_shape(const kd_world *world, dice *with, const lump *borrowed);
