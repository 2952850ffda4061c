// One body about one centre, solved exactly: a step of a thousand years costs about as much as one of a day.
// Positions and velocities are relative to the centre. `mu` is G times the two masses together, in any
// consistent units. The bits are the same on every platform.
#ifndef KICKDRIFT_KEPLER_H
#define KICKDRIFT_KEPLER_H

#include "base.h"

KD_BEGIN_API

/// Moves a body along its ellipse, parabola or hyperbola for a time `dt` of either sign and any size.
/// `mu` is at least 0. A body that falls straight at the centre comes back out, as on the thinnest ellipse.
/// On failure nothing changes.
KD_API kd_status kd_kepler_step(double mu, double position[3], double velocity[3], double dt);

/// Many bodies about one centre, each three doubles in both arrays.
typedef struct kd_kepler_batch {
    size_t count;
    double *position, *velocity;
    double mu;
    kd_simd simd;
} kd_kepler_batch;

/// Gives each body the bits that kd_kepler_step would. Short steps are vectorised.
/// On KD_CODE_INVALID nothing changes. On KD_CODE_NOT_FINITE the bodies that would have ended at the centre
/// or overflowed stay as they were, and the rest have moved.
KD_API kd_status kd_kepler_step_batch(const kd_kepler_batch *batch, double dt);

/// An orbit, and a place on it. Angles are in radians, from the plane z = 0 and the x axis.
/// The size is the periapsis q, which every conic has; the semi-major axis is a = q / (1 - e).
typedef struct kd_elements {
    double periapsis;    ///< The least distance from the centre, above 0.
    double eccentricity; ///< 0 for a circle, 1 for a parabola, more for a hyperbola.
    double inclination;  ///< 0 to pi; beyond pi / 2 the orbit is retrograde.
    double node;         ///< The longitude of the ascending node.
    double argument;     ///< The angle from the node to the periapsis, in the direction of motion.
    double true_anomaly; ///< The angle from the periapsis to the body.
} kd_elements;

/// `mu` is above 0. Any finite angles will do, but an open orbit's true anomaly lies between its asymptotes.
KD_API kd_status kd_elements_to_state(double mu, const kd_elements *elements, double position[3],
                                      double velocity[3]);

/// The node and the argument come out from 0 to 2 pi, and the true anomaly from -pi to pi. An orbit in the
/// plane z = 0 has node 0, and a circle has argument 0. Motion along a line through the centre has no plane,
/// and is refused; close to that, elements hold fewer digits than the state does.
KD_API kd_status kd_elements_from_state(double mu, const double position[3], const double velocity[3],
                                        kd_elements *elements);

/// Solves Kepler's equation, for a true anomaly from -pi to pi. The mean anomaly is E - e sin E on an
/// ellipse, e sinh H - H on a hyperbola, and D + D^3 / 3 with D = tan(true anomaly / 2) on a parabola.
KD_API kd_status kd_true_anomaly(double eccentricity, double mean_anomaly, double *true_anomaly);

/// The inverse of kd_true_anomaly. On an ellipse the result is from -pi to pi.
KD_API kd_status kd_mean_anomaly(double eccentricity, double true_anomaly, double *mean_anomaly);

KD_END_API

#endif
