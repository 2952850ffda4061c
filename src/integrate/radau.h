// Gauss-Radau collocation of order 15, after Everhart (1985) and Rein and Spiegel (2015).
//
// At a fraction s of a step the force is the polynomial through its values at eight nodes c_k, in Newton's
// form:
//     a(s) = sum_k g_k N_k(s),   N_k(s) = (s - c_0) ... (s - c_k-1).
// Integrating it gives the state at the nodes, whose forces give a better polynomial, until nothing changes.
// A point's `carry` holds the g_k of the step that led to it. They serve samples, and predict the next step.
#pragma once

#include "integrate/stepper.h"

#define KD_RADAU_NODES 8

// Steps aim at an excess of 1. One of this much, which is 1.5 times too long, is still worth keeping.
#define KD_RADAU_MOST_EXCESS 20.0

// The first and second integrals of each N_k from 0 to s.
typedef struct kd_radau_integrals {
    double s, once[KD_RADAU_NODES], twice[KD_RADAU_NODES];
} kd_radau_integrals;

typedef struct kd_radau_tables {
    kd_radau_integrals to_node[KD_RADAU_NODES];
    double inverse_gap[KD_RADAU_NODES][KD_RADAU_NODES]; // 1 / (c_n - c_k), for k < n
} kd_radau_tables;

// The weights of a_k - a_0 in the step's change of velocity and of position.
extern const double kd_radau_v_weights[KD_RADAU_NODES], kd_radau_x_weights[KD_RADAU_NODES];

void kd_radau_prepare(kd_radau_tables *tables);
kd_radau_integrals kd_radau_integrals_to(double s);

// Continues a polynomial into a step `ratio` times as long: the new g_k is the sum of shift[m][k] g_m, m >=
// k.
void kd_radau_shift(double ratio, double shift[KD_RADAU_NODES][KD_RADAU_NODES]);

typedef struct kd_radau_kernels {
    kd_step_fn *step;

    // How far the step just taken is over the tolerance. Each coordinate's figure is left in the stepper's
    // dx.
    double (*excess)(kd_stepper *stepper, const kd_point *to, double tolerance);

    // The state at a fraction s of the step of h from `from` to `to`.
    bool (*sample)(const kd_stepper *stepper, const kd_point *from, const kd_point *to, double h, double s,
                   kd_point *sample);
} kd_radau_kernels;

KD_WIDE_DECLARE(kd_radau_kernels, kd_radau);
