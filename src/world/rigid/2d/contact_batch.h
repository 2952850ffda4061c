// Contacts in the plane, as the solver holds them. Each row is direction . (v_b - v_a) + lever_b spin_b -
// lever_a spin_a.
#pragma once

#include "world/rigid/contacts.h"

typedef struct kd_contact_row {
    float lever[2][KD_BATCH];
    float mass[KD_BATCH];    // 0 in a lane that has no such row
    float impulse[KD_BATCH]; // in one substep
} kd_contact_row;

typedef struct kd_point_row {
    kd_contact_row row;
    float separation[KD_BATCH]; // as the step began
} kd_point_row;

// A spare lane joins the batch's still state to itself. Both points of a manifold lie on one tangent, so they
// share one row of friction.
typedef struct kd_planar_contact_batch {
    _Alignas(64) uint32_t states[2][KD_BATCH];          // times KD_QUAD
    float linear[2][2][KD_BATCH], angular[2][KD_BATCH]; // by side, and then by axis
    float normal[2][KD_BATCH];
    float normal_mobility[KD_BATCH]; // the speed along the normal that a unit impulse along it gives the
                                     // centres
    float skew_mobility[KD_BATCH];   // and that along the tangent, which takes a locked axis
    kd_point_row first;
    kd_contact_row tangent;
    float friction[KD_BATCH];
    float belt[KD_BATCH];    // the speed of sliding that friction aims at
    float hardest[KD_BATCH]; // the largest normal impulse of any substep
    float sums[2][KD_BATCH]; // of the normal impulses and of friction, over the step
    kd_point_row second;
    struct {
        float arm[KD_BATCH], mass[KD_BATCH], impulse[KD_BATCH];
    } rolling;
    float approach[2][KD_BATCH]; // by point
} kd_planar_contact_batch;
