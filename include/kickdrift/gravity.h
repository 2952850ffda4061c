// Newtonian gravity between point masses, as a force for the integrators.
// Positions and velocities are flat arrays: x, y and z of the first body, then of the second, and so on.
#ifndef KICKDRIFT_GRAVITY_H
#define KICKDRIFT_GRAVITY_H

#include "integrate.h"

KD_BEGIN_API

typedef struct kd_gravity_def {
    size_t count;       ///< How many bodies.
    const double *mass; ///< Copied. A body of mass 0 feels gravity and exerts none, and costs far less.
    const bool *fixed;  ///< Copied; may be NULL. A fixed body pulls but is never accelerated.
    double constant;    ///< G, in your own units. Default 1.
    double softening;   ///< Plummer's length: the potential is -G m / sqrt(r^2 + softening^2). Default 0.

    /// Further forces, such as drag or thrust; may be NULL. It finds gravity's accelerations in the array and
    /// adds its own. What it gives a fixed body is ignored, and kd_gravity_energy knows nothing of it.
    kd_acceleration_fn *extra;
    void *extra_user;
    bool extra_ignores_velocity; ///< As ignores_velocity in kd_integrator_def.

    kd_host host;
} kd_gravity_def;

typedef struct kd_gravity kd_gravity;

KD_API kd_gravity_def kd_gravity_default(void);
KD_API kd_status kd_gravity_create(const kd_gravity_def *def, kd_gravity **gravity);
KD_API void kd_gravity_destroy(kd_gravity *gravity);

/// An integrator's def with this force filled in. Add the start, the method and the step. The gravity
/// must outlive the integrator, and serves one call at a time.
KD_API kd_integrator_def kd_gravity_system(kd_gravity *gravity);

/// Gravity by itself, without the extra forces. Both arrays hold 3 * count numbers.
/// Fails if an acceleration is not finite, as when two bodies coincide without softening.
KD_API kd_status kd_gravity_accelerations(kd_gravity *gravity, const double *position, double *acceleration);

/// Kinetic plus potential energy. Where no body with mass is ever accelerated (probes around one star, or
/// among fixed ones) that says nothing, and this is the massless bodies' energy per unit mass instead.
/// What fixed bodies hold among themselves never changes and is left out. If just one body with mass is
/// never accelerated, velocities are taken relative to it.
KD_API kd_status kd_gravity_energy(kd_gravity *gravity, const kd_state *state, double *energy);

KD_API kd_status kd_gravity_momentum(const kd_gravity *gravity, const kd_state *state, double momentum[3]);

/// About the origin.
KD_API kd_status kd_gravity_angular_momentum(const kd_gravity *gravity, const kd_state *state,
                                             double angular_momentum[3]);

KD_END_API

#endif
