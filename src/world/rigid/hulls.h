// From the shapes of a kd_body_def to what a body keeps of them.
#pragma once

#include "kickdrift/world/bodies.h"
#include "world/collide/collider.h"
#include "world/rigid/body.h"

typedef struct kd_build {
    kd_blob blob; // for the caller to release
    uint32_t hull_count;
    double area, gyration; // the latter is inertia over mass
    kd_vec2 centre;
    float reach, thickness;
} kd_build;

kd_status kd_build_hulls(const kd_world *world, const kd_body_def *def, kd_build *build);
bool kd_hulls_are_sound(const kd_world *world, uint32_t body);

// The frame of its hulls, `alpha` of the way through the last step.
kd_frame kd_body_frame(const kd_world *world, uint32_t body, float alpha);
