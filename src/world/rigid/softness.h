// A constraint as a damped spring, stepped implicitly (Catto, "Soft constraints", 2011). With error C, its
// rate C', effective mass m and the impulse P given so far in this substep, a pass adds the impulse
//
//     -mass_share m (C' + bias_rate C) - leak P
#pragma once

typedef struct kd_softness {
    float bias_rate, mass_share, leak;
} kd_softness;

// For a pass that only removes velocity.
#define KD_NO_SOFTNESS ((kd_softness){.mass_share = 1})

// `omega` is the natural frequency, above 0, in radians a second. At rest, C = force / (m omega^2).
static inline kd_softness kd_softness_of(float omega, float damping_ratio, float h) {
    float lag = 2 * damping_ratio + h * omega, hardness = h * omega * lag;
    return (kd_softness){omega / lag, hardness / (1 + hardness), 1 / (1 + hardness)};
}
