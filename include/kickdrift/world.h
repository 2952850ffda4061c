// A world of particles and what joins them: ropes, cloth, soft bodies and ragdolls, in 2D or 3D.
#ifndef KICKDRIFT_WORLD_H
#define KICKDRIFT_WORLD_H

#include "world/core.h"
#include "world/particles.h"
#include "world/things.h"

#endif
