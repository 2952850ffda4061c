// Whether an impact is a bounce. The rule is the same for bodies and particles.
#pragma once

#include "world/solver/group.h"

// A light body that comes at `speed`, and is then held, has the energy to give a heavy thing only some of
// that. This is the rest. `mass_ratio` is its mass over the other's.
static inline float kd_unearned_speed(float speed, float mass_ratio) {
    return kd_maxf(speed, 0) * (1 - sqrtf(kd_minf(mass_ratio, 1)));
}

// `speed` is that of approach. `pressing` is the most that a substep's kick gives either side along the
// normal.
static inline bool kd_bounces_at(const kd_group *group, float restitution, float speed, float pressing) {
    float leaving = restitution * speed;
    return leaving > kd_scaled(group->world, KD_LEAST_BOUNCING_SPEED) &&
           leaving * leaving * group->h > 2 * KD_LEAST_BOUNCE_IN_SKINS * kd_skin(group->world) * pressing;
}
