// A conic measured from its periapsis, where no term of Kepler's equation cancels another. That keeps a
// long step right for a radial orbit, near e = 1, and for a fast flyby that begins far away.
#pragma once

#include "base/status.h"

#include <math.h>

#define KD_HALF_TURN 3.14159265358979323846

typedef struct kd_conic {
    double mu;
    double beta; // mu / a
    double h;    // angular momentum for unit mass
    double mu_e; // mu times the eccentricity
    double q;    // the distance at periapsis
} kd_conic;

// In the plane of the orbit, with the periapsis on the x axis.
typedef struct kd_planar {
    double x, y, vx, vy;
} kd_planar;

// The universal anomaly at which G0 and G1 have these values.
double kd_conic_invert(double beta, double g0, double g1);

kd_planar kd_conic_at(const kd_conic *conic, double anomaly);

// Between the universal anomaly and the time since periapsis. Whole periods are dropped.
double kd_conic_time(const kd_conic *conic, double anomaly);
double kd_conic_anomaly(const kd_conic *conic, double time);

static inline double d3_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void d3_cross(const double a[3], const double b[3], double out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static inline kd_status kd_conic_check_state(const double x[3], const double v[3]) {
    KD_REQUIRE(isfinite(d3_dot(x, x)), "a position must be finite, and shorter than 1e154");
    KD_REQUIRE(isfinite(d3_dot(v, v)), "a velocity must be finite, and less than 1e154");
    KD_REQUIRE(d3_dot(x, x) > 0, "a position must not be at the centre");
    return KD_OK;
}
