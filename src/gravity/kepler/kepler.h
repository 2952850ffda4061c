// The two-body problem in universal variables (Stumpff 1959; Danby 1988, section 6.9).
//
// With ds = dt / r and beta = 2 mu / r - v^2, every conic is described by G_n(s) = s^n c_n(beta s^2), where
// c_n(z) = 1/n! - z/(n+2)! + z^2/(n+4)! - ... are Stumpff's functions.
#pragma once

#include "base/dispatch.h"

// The series of c_2 and c_3 in w = -z, exact to rounding for |z| <= 1. They serve doubles and lanes alike.
// Pairing the terms (Estrin) halves the chain of dependent operations.
#define KD_STUMPFF_SERIES(w, w2, w4, a0, a1, a2, a3, a4, a5, a6, a7, a8)                                     \
    (1 / (a0) +                                                                                              \
     (((w) * (1 / (a1)) + (w2) * (1 / (a2) + (w) * (1 / (a3)))) +                                            \
      (w4) * ((1 / (a4) + (w) * (1 / (a5))) + (w2) * (1 / (a6) + (w) * (1 / (a7))) + (w4) * (1 / (a8)))))
#define KD_STUMPFF_C2(w, w2, w4)                                                                             \
    KD_STUMPFF_SERIES(w, w2, w4, 2.0, 24.0, 720.0, 40320.0, 3628800.0, 479001600.0, 87178291200.0,           \
                      20922789888000.0, 6402373705728000.0)
#define KD_STUMPFF_C3(w, w2, w4)                                                                             \
    KD_STUMPFF_SERIES(w, w2, w4, 6.0, 120.0, 5040.0, 362880.0, 39916800.0, 6227020800.0, 1307674368000.0,    \
                      355687428096000.0, 121645100408832000.0)

// Moves a body along any conic by any step, for mu >= 0. At the centre the state becomes NaN.
void kd_kepler_long_step(double mu, double dt, double x[3], double v[3]);

typedef struct kd_kepler_kernels {
    // Three doubles a body. A body whose new state is not finite keeps its old one, and makes this false.
    bool (*step)(double mu, double dt, size_t count, double *positions, double *velocities);
} kd_kepler_kernels;

KD_WIDE_DECLARE(kd_kepler_kernels, kd_kepler_table);
