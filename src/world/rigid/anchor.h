// Anchors: particles that are fixed to a body.
//
// To the particles' solvers an anchor is a plain particle, or a pin if its body is kinematic. Its `mass` is
// such that it yields no less than that point of the body would, even if all the body's anchors were pulled
// at once. Whatever moves it is then handed to the body (riders.c).
#pragma once

#include "world/rigid/body.h"

static inline bool kd_is_anchor_of(const kd_particle *particle, uint32_t body) {
    return particle->flags & KD_ANCHOR && particle->body == body;
}

// After a body's pose, velocity, mass or pin was changed from outside a step.
void kd_refit_anchors(kd_world *world, uint32_t body);

// Before a body goes.
void kd_free_anchors(kd_world *world, uint32_t body);

void kd_detach(kd_world *world, uint32_t particle);

// Gives it the position and velocity of its point of the body.
void kd_seat_anchor(const kd_world *world, kd_particle *anchor);

// For the changes that concern its motion or its mass.
kd_status kd_change_anchor(kd_world *world, uint32_t index, const kd_change *change);

bool kd_anchor_is_sound(const kd_world *world, const kd_particle *anchor);
