// What a step holds of rigid bodies.
//
// Bodies are solved on velocities, by soft impulses with warm starting (Catto, "Solver2D", 2024). In each
// substep they are kicked; joints and contacts act, with a bias that removes overlap; they drift; particles
// are solved, and pull or push on them; then joints and contacts act again without the bias.
#pragma once

#include "base/vec2.h"
#include "world/arena.h"
#include "world/collide/touches.h"

// Two records for wide_quads.h.
typedef struct kd_body_state {
    _Alignas(16) kd_vec2 velocity;
    float spin, angle; // turned since the step began
    kd_vec2 shift;     // since then
    kd_vec2 turn;      // the rotation by `angle`
} kd_body_state;

// Both are 0 for what nothing moves, whose state must not be written to.
typedef struct kd_mobility {
    float linear, angular; // inverse mass and inertia
} kd_mobility;

typedef struct kd_manifold_point {
    kd_vec2 arms[2];  // from the centres of a and b, in the world's axes, as the step began
    float separation; // then; negative where they overlap
    uint32_t feature; // tells the same point from step to step
    float normal_impulse, tangent_impulse; // in one substep: the last step's, until the solver concludes
} kd_manifold_point;

// Where two convex parts touch, or may in this step.
typedef struct kd_manifold {
    uint32_t states[2];
    uint32_t point_count;
    kd_vec2 normal; // from a to b
    float friction, restitution;
    float rolling_arm; // the torque that resists rolling is at most this times the normal force
    float rolling_impulse;
    float approach; // from the solver: how fast they were closing, if it pushed on them at all; else negative
    kd_manifold_point points[2];
} kd_manifold;

#define KD_MANIFOLDS_WORTH_A_THREAD 512

typedef struct kd_rigid_step {
    // The bodies that do not sleep; then one state for all that stands still; then one for each collider that
    // moves.
    uint32_t body_count, state_count;
    kd_body_state *states;
    kd_mobility *mobility;
    uint32_t *collider_state; // by collider

    KD_LIST(kd_manifold) manifolds;     // in an order that follows from the contents alone
    struct kd_narrow *narrow;           // what lies behind the manifolds
    struct kd_impulse_solver *impulses; // NULL if there are none
} kd_rigid_step;
