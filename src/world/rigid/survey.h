// Where bodies are, where they may get to in a step, and whom they wake.
//
// world->nearby.sleeping_bodies is a grid of the sleepers by body, good after kd_index_sleepers.
#pragma once

#include "world/collide/grid.h"
#include "world/rigid/body.h"

// Bounds in the world of all that a body, awake or asleep, is expected to touch in this step. The id is
// `body`. Any hook up to `prepare` may ask.
kd_proxy kd_body_proxy(const kd_world *world, uint32_t body);

// Wakes the sleeping bodies that an awake body, a moving kinematic one or a moving collider comes near.
kd_status kd_survey_bodies(kd_world *world);
