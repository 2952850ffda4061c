// Kepler's problem for one body in each lane, for *.wide.c files. A short step, up to about a sixth of a
// circular orbit, is solved in the vector. A lane with a longer one is handed to kd_kepler_long_step. Either
// way its bits depend on that lane alone. Pad a vector with any sound orbit and dt = 0 or a copy of a lane.
#pragma once

#include "base/wide.h"
#include "gravity/kepler/kepler.h"

#define KEPLER_MOST_PASSES 4

typedef struct kepler_lanes {
    wide_double x[3], v[3]; // relative to the centre
} kepler_lanes;

// Kepler's equation is dt = r0 s + eta G2(s) + zeta G3(s), and the distance is its derivative in s.
typedef struct kepler_equation {
    wide_double dt, r0, eta, zeta, beta;
} kepler_equation;

// Improves s to fourth order, and carries G1 and G2 along by their Taylor series. Returns the lanes in which
// the correction was so small that all three are now exact to rounding.
KD_WIDE_INLINE double_mask kepler_refine(const kepler_equation *k, wide_double *anomaly, wide_double *g1_out,
                                         wide_double *g2_out) {
    wide_double s = *anomaly, s2 = s * s, w = -k->beta * s2, w2 = w * w, w4 = w2 * w2;
    wide_double g2 = s2 * KD_STUMPFF_C2(w, w2, w4), g3 = s2 * s * KD_STUMPFF_C3(w, w2, w4);
    wide_double g1 = s - k->beta * g3, g0 = 1.0 - k->beta * g2;

    wide_double over_r = 1.0 / (k->r0 + k->eta * g1 + k->zeta * g2);
    wide_double newton = ((k->dt - k->r0 * s) - (k->eta * g2 + k->zeta * g3)) * over_r;
    wide_double a2 = 0.5 * (k->eta * g0 + k->zeta * g1) * over_r;
    wide_double a3 = (1.0 / 6) * (k->zeta * g0 - k->beta * k->eta * g1) * over_r;
    wide_double d = newton + newton * newton * (newton * (2.0 * a2 * a2 - a3) - a2);

    wide_double half_d2 = 0.5 * d * d, g1_of_d = d - (1.0 / 6) * k->beta * d * (d * d);
    *g1_out = g1 + (g0 * g1_of_d - k->beta * g1 * half_d2);
    *g2_out = g2 + (g1 * g1_of_d + g0 * half_d2);
    *anomaly = s + d;
    return wd_at_most(wd_abs(newton), 0x1p-15 * wd_abs(s)) & wd_at_most(wd_abs(w), wd_splat(1));
}

// Returns the lanes whose step is short. In those, `change` is what the step adds to the state.
KD_WIDE_INLINE double_mask kepler_short_change(wide_double mu, wide_double dt, const kepler_lanes *from,
                                               kepler_lanes *change) {
    const wide_double *x = from->x, *v = from->v;
    wide_double r0 = wd_sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]), over_r0 = 1.0 / r0;
    wide_double v2 = v[0] * v[0] + v[1] * v[1] + v[2] * v[2], depth = mu * over_r0;
    kepler_equation k = {dt, r0, x[0] * v[0] + x[1] * v[1] + x[2] * v[2], r0 * v2 - mu, 2.0 * depth - v2};

    // The first guess reverts the series of Kepler's equation to fourth order.
    wide_double u = dt * over_r0, u2 = u * u, z = k.beta * u2;
    wide_double p = 0.5 * k.eta * over_r0 * u, q = (1.0 / 6) * (v2 - depth) * u2;
    wide_double s = u + u * ((2.0 * p * p - q - p) + p * (5.0 * (q - p * p) + (1.0 / 12) * z)), g1, g2;
    double_mask near = wd_at_most(wd_abs(p) + wd_abs(q), wd_splat(0.2)) & wd_at_most(wd_abs(z), wd_splat(1));

    double_mask solved = kepler_refine(&k, &s, &g1, &g2);
    for (int pass = 1; pass < KEPLER_MOST_PASSES && wd_any(near & ~solved); pass++) {
        wide_double next_g1, next_g2;
        double_mask now_solved = kepler_refine(&k, &s, &next_g1, &next_g2);
        g1 = wd_select(solved, g1, next_g1);
        g2 = wd_select(solved, g2, next_g2);
        solved |= now_solved;
    }

    // Gauss's f and g, less the identity, so that rounding is relative to the change.
    wide_double over_r = 1.0 / (r0 + (k.eta * g1 + k.zeta * g2));
    wide_double f = -depth * g2, g = r0 * g1 + k.eta * g2;
    wide_double f_dot = -depth * g1 * over_r, g_dot = -mu * g2 * over_r;
    for (int axis = 0; axis < 3; axis++) {
        change->x[axis] = f * x[axis] + g * v[axis];
        change->v[axis] = f_dot * x[axis] + g_dot * v[axis];
    }
    return near & solved;
}

// Takes the step in the chosen lanes, one by one.
static inline kepler_lanes kepler_long_steps(double_mask chosen, wide_double mu, wide_double dt,
                                             kepler_lanes state) {
    double mus[DOUBLE_LANES], dts[DOUBLE_LANES], xs[3][DOUBLE_LANES], vs[3][DOUBLE_LANES];
    wd_store(mus, mu);
    wd_store(dts, dt);
    memcpy(xs, state.x, sizeof xs);
    memcpy(vs, state.v, sizeof vs);
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        if (!(wd_lanes_set(chosen) >> lane & 1))
            continue;
        double x[3] = {xs[0][lane], xs[1][lane], xs[2][lane]}, v[3] = {vs[0][lane], vs[1][lane], vs[2][lane]};
        kd_kepler_long_step(mus[lane], dts[lane], x, v);
        for (int axis = 0; axis < 3; axis++) {
            xs[axis][lane] = x[axis];
            vs[axis][lane] = v[axis];
        }
    }
    memcpy(state.x, xs, sizeof xs);
    memcpy(state.v, vs, sizeof vs);
    return state;
}

// Moves each lane by dt about a centre of strength mu = G M.
KD_WIDE_INLINE void kepler_drift(wide_double mu, wide_double dt, kepler_lanes *state) {
    kepler_lanes change;
    double_mask done = kepler_short_change(mu, dt, state, &change);
    if (!wd_all(done)) {
        *state = kepler_long_steps(~done, mu, dt, *state);
        for (int axis = 0; axis < 3; axis++) { // adding -0 changes no bit
            change.x[axis] = wd_select(done, change.x[axis], wd_splat(-0.0));
            change.v[axis] = wd_select(done, change.v[axis], wd_splat(-0.0));
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        state->x[axis] += change.x[axis];
        state->v[axis] += change.v[axis];
    }
}

// What kepler_drift would add to the state, for callers that keep a compensated sum.
KD_WIDE_INLINE kepler_lanes kepler_change(wide_double mu, wide_double dt, const kepler_lanes *from) {
    kepler_lanes change;
    double_mask done = kepler_short_change(mu, dt, from, &change);
    if (!wd_all(done)) {
        kepler_lanes to = kepler_long_steps(~done, mu, dt, *from);
        for (int axis = 0; axis < 3; axis++) {
            change.x[axis] = wd_select(done, change.x[axis], to.x[axis] - from->x[axis]);
            change.v[axis] = wd_select(done, change.v[axis], to.v[axis] - from->v[axis]);
        }
    }
    return change;
}
