#include "gravity/kepler/conic.h"

#include "base/elementary.h"
#include "gravity/kepler/kepler.h"

#define MOST_NEWTON_STEPS 64

typedef struct stumpff {
    double g0, g1, g2, g3;
} stumpff;

static stumpff stumpff_at(double beta, double s) {
    double w = -beta * s * s;
    if (fabs(w) <= 1) {
        double w2 = w * w, w4 = w2 * w2;
        double g2 = s * s * KD_STUMPFF_C2(w, w2, w4), g3 = s * s * s * KD_STUMPFF_C3(w, w2, w4);
        return (stumpff){1 - beta * g2, s - beta * g3, g2, g3};
    }
    double root = sqrt(fabs(beta)), sine, cosine; // of half the eccentric or hyperbolic anomaly
    if (beta > 0) {
        kd_sincos(0.5 * root * s, &sine, &cosine);
    } else {
        double grown = kd_exp(0.5 * root * s);
        sine = 0.5 * (grown - 1 / grown);
        cosine = 0.5 * (grown + 1 / grown);
    }
    double g1 = 2 * sine * cosine / root, g2 = 2 * sine * sine / fabs(beta);
    return (stumpff){1 - beta * g2, g1, g2, (s - g1) / beta};
}

static double inverse_sinh(double value) {
    double size = fabs(value);
    double rest = size < 1e100 ? size * size / (1 + sqrt(1 + size * size)) : size;
    return copysign(kd_log1p(size + rest), value);
}

double kd_conic_invert(double beta, double g0, double g1) {
    if (beta == 0)
        return g1;
    double root = sqrt(fabs(beta));
    return (beta > 0 ? kd_atan2(root * g1, g0) : inverse_sinh(root * g1)) / root;
}

static kd_conic conic_through(double mu, const double x[3], const double v[3], double *anomaly) {
    double spin[3];
    d3_cross(x, v, spin);
    double r = sqrt(d3_dot(x, x)), v2 = d3_dot(v, v), h2 = d3_dot(spin, spin), beta = 2 * mu / r - v2;
    double eta = d3_dot(x, v), zeta = r * v2 - mu; // mu e G1 and mu e G0
    double mu_e = sqrt(beta > 0 ? zeta * zeta + beta * eta * eta : mu * mu - beta * h2);
    *anomaly = mu_e > 0 ? kd_conic_invert(beta, zeta / mu_e, eta / mu_e) : 0;
    return (kd_conic){mu, beta, sqrt(h2), mu_e, h2 / (mu + mu_e)};
}

kd_planar kd_conic_at(const kd_conic *conic, double anomaly) {
    stumpff g = stumpff_at(conic->beta, anomaly);
    double r = conic->q + conic->mu_e * g.g2;
    return (kd_planar){conic->q - conic->mu * g.g2, conic->h * g.g1, -conic->mu * g.g1 / r,
                       conic->h * g.g0 / r};
}

double kd_conic_time(const kd_conic *conic, double anomaly) {
    return conic->q * anomaly + conic->mu_e * stumpff_at(conic->beta, anomaly).g3;
}

// No less than the anomaly at a time > 0, and not much more. Within half a period G3(s) >= s^3 / pi^2.
static double anomaly_bound(const kd_conic *conic, double time) {
    double root = sqrt(fabs(conic->beta));
    double linear = time / conic->q, cubic = kd_pow(10 * time / conic->mu_e, 1.0 / 3);
    double bound = linear < cubic ? linear : cubic, far = bound;
    if (conic->beta > 0)
        far = KD_HALF_TURN / root;
    else if (conic->beta < 0)
        far = inverse_sinh(root * (bound - conic->beta * time / conic->mu_e)) / root;
    return far < bound ? far : bound;
}

// Time is convex in the anomaly, so from above Newton's method descends to the root and cannot miss it.
double kd_conic_anomaly(const kd_conic *conic, double time) {
    if (conic->beta > 0)
        time = remainder(time, 2 * KD_HALF_TURN * conic->mu / (conic->beta * sqrt(conic->beta)));
    if (time == 0)
        return 0;
    double span = fabs(time), s = anomaly_bound(conic, span);
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        stumpff g = stumpff_at(conic->beta, s);
        double step = (conic->q * s + conic->mu_e * g.g3 - span) / (conic->q + conic->mu_e * g.g2);
        s -= step;
        if (!(fabs(step) > 0x1p-34 * s))
            break;
    }
    return copysign(s, time);
}

void kd_kepler_long_step(double mu, double dt, double x[3], double v[3]) {
    if (mu == 0) {
        for (int axis = 0; axis < 3; axis++)
            x[axis] += dt * v[axis];
        return;
    }
    double start, spin[3], ahead[3];
    kd_conic conic = conic_through(mu, x, v, &start);
    kd_planar from = kd_conic_at(&conic, start);
    kd_planar to = kd_conic_at(&conic, kd_conic_anomaly(&conic, kd_conic_time(&conic, start) + dt));

    // The axes of the conic follow from where the body began on it, which holds for a circle too.
    d3_cross(x, v, spin);
    d3_cross(spin, x, ahead);
    double r = sqrt(d3_dot(x, x)), reach = sqrt(d3_dot(ahead, ahead));
    double planar_r = sqrt(from.x * from.x + from.y * from.y);
    double cosine = from.x / planar_r, sine = from.y / planar_r;
    for (int axis = 0; axis < 3; axis++) {
        double outward = x[axis] / r, forward = reach > 0 ? ahead[axis] / reach : 0;
        double major = cosine * outward - sine * forward, minor = sine * outward + cosine * forward;
        x[axis] = to.x * major + to.y * minor;
        v[axis] = to.vx * major + to.vy * minor;
    }
}
