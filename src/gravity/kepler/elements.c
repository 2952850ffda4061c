// Orbital elements. Every angle comes from atan2, which keeps its digits where acos would lose half of them.
#include "base/elementary.h"
#include "gravity/kepler/conic.h"
#include "kickdrift/kepler.h"

#define TURN (2 * KD_HALF_TURN)
#define ROUNDEST 0x1p-49 // an eccentricity below this is rounding error, and points nowhere

// The unit vectors towards the ascending node, and a quarter of a turn on from it.
typedef struct plane {
    double node[3], ahead[3];
} plane;

static plane plane_of(const kd_elements *orbit) {
    double sin_node, cos_node, sin_i, cos_i;
    kd_sincos(orbit->node, &sin_node, &cos_node);
    kd_sincos(orbit->inclination, &sin_i, &cos_i);
    if (fabs(orbit->inclination) == KD_HALF_TURN)
        sin_i = 0; // the double nearest to pi means a retrograde orbit with z = 0
    return (plane){{cos_node, sin_node, 0}, {-sin_node * cos_i, cos_node * cos_i, sin_i}};
}

static double within_a_turn(double angle) {
    double wrapped = angle < 0 ? angle + TURN : angle;
    return wrapped < TURN ? fabs(wrapped) : 0;
}

// The state in the plane of the orbit, for mu = 1 and q = 1. Half angles keep the apocentre right near e = 1.
static kd_status place_on_conic(double e, double true_anomaly, kd_planar *place) {
    KD_REQUIRE(e >= 0 && isfinite(e), "eccentricity must be finite and at least 0");
    KD_REQUIRE(isfinite(true_anomaly), "true_anomaly must be finite");
    double s, c;
    kd_sincos(0.5 * true_anomaly, &s, &c);
    double nearness = (1 + e) * c * c + (1 - e) * s * s; // 1 + e cos f
    KD_REQUIRE(nearness > 0, "true_anomaly must lie between the asymptotes, where 1 + e cos is above 0");
    double r = (1 + e) / nearness, h = sqrt(1 + e), sine = 2 * s * c;
    *place = (kd_planar){r * (c - s) * (c + s), r * sine, -sine / h, (e - 1 + 2 * c * c) / h};
    return KD_OK;
}

kd_status kd_elements_to_state(double mu, const kd_elements *elements, double position[3],
                               double velocity[3]) {
    KD_REQUIRE(elements && position && velocity, "elements, position and velocity must not be NULL");
    KD_REQUIRE(mu > 0 && isfinite(mu), "mu must be finite and above 0");
    double q = elements->periapsis;
    KD_REQUIRE(q > 0 && isfinite(q), "periapsis must be finite and above 0");
    KD_REQUIRE(isfinite(elements->inclination) && isfinite(elements->node) && isfinite(elements->argument),
               "inclination, node and argument must be finite");
    kd_planar at;
    KD_TRY(place_on_conic(elements->eccentricity, elements->true_anomaly, &at));

    plane axes = plane_of(elements);
    double sine, cosine, speed = sqrt(mu / q), x[3], v[3];
    kd_sincos(elements->argument, &sine, &cosine);
    for (int axis = 0; axis < 3; axis++) {
        double major = cosine * axes.node[axis] + sine * axes.ahead[axis];
        double minor = cosine * axes.ahead[axis] - sine * axes.node[axis];
        x[axis] = q * (at.x * major + at.y * minor);
        v[axis] = speed * (at.vx * major + at.vy * minor);
    }
    KD_TRY(kd_conic_check_state(x, v));
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = x[axis];
        velocity[axis] = v[axis];
    }
    return KD_OK;
}

kd_status kd_elements_from_state(double mu, const double position[3], const double velocity[3],
                                 kd_elements *elements) {
    KD_REQUIRE(elements && position && velocity, "elements, position and velocity must not be NULL");
    KD_REQUIRE(mu > 0 && isfinite(mu), "mu must be finite and above 0");
    KD_TRY(kd_conic_check_state(position, velocity));
    double spin[3];
    d3_cross(position, velocity, spin);
    double r = sqrt(d3_dot(position, position)), h2 = d3_dot(spin, spin), latus = h2 / mu;
    KD_REQUIRE(latus > 0, "velocity must not be zero or along position, since a radial orbit has no plane");
    double e_cos = latus / r - 1, e_sin = sqrt(h2) * d3_dot(position, velocity) / (mu * r);
    double e = sqrt(e_cos * e_cos + e_sin * e_sin), tilt = sqrt(spin[0] * spin[0] + spin[1] * spin[1]);
    KD_REQUIRE(isfinite(e), "mu is too small for this state: the eccentricity overflows");

    kd_elements found = {.periapsis = latus / (1 + e), .inclination = kd_atan2(tilt, spin[2])};
    found.node = tilt > 0 ? within_a_turn(kd_atan2(spin[0], -spin[1])) : 0;
    plane axes = plane_of(&found);
    double latitude = kd_atan2(d3_dot(position, axes.ahead), d3_dot(position, axes.node));
    found.eccentricity = e < ROUNDEST ? 0 : e;
    found.true_anomaly = e < ROUNDEST ? latitude : kd_atan2(e_sin, e_cos);
    found.argument = within_a_turn(latitude - found.true_anomaly);
    *elements = found;
    return KD_OK;
}

// With |a| = 1 and mu = 1, time is the mean anomaly. For a parabola, q = 1 and mu = 2 do the same.
static kd_conic unit_conic(double e) {
    if (e == 1)
        return (kd_conic){.mu = 2, .h = 2, .mu_e = 2, .q = 1};
    double q = fabs(1 - e);
    return (kd_conic){.mu = 1, .beta = e < 1 ? 1 : -1, .h = sqrt(q) * sqrt(1 + e), .mu_e = e, .q = q};
}

kd_status kd_true_anomaly(double eccentricity, double mean_anomaly, double *true_anomaly) {
    KD_REQUIRE(true_anomaly, "true_anomaly must not be NULL");
    KD_REQUIRE(eccentricity >= 0 && isfinite(eccentricity), "eccentricity must be finite and at least 0");
    KD_REQUIRE(fabs(mean_anomaly) < 1e300, "mean_anomaly must be finite, and less than 1e300");
    kd_conic conic = unit_conic(eccentricity);
    kd_planar at = kd_conic_at(&conic, kd_conic_anomaly(&conic, mean_anomaly));
    *true_anomaly = kd_atan2(at.y, at.x);
    return KD_OK;
}

kd_status kd_mean_anomaly(double eccentricity, double true_anomaly, double *mean_anomaly) {
    KD_REQUIRE(mean_anomaly, "mean_anomaly must not be NULL");
    kd_planar at;
    KD_TRY(place_on_conic(eccentricity, true_anomaly, &at));
    kd_conic conic = unit_conic(eccentricity);
    double g1 = conic.q * at.y / conic.h, g0 = 1 - conic.beta * conic.q * (1 - at.x);
    *mean_anomaly = kd_conic_time(&conic, kd_conic_invert(conic.beta, g0, g1));
    return KD_OK;
}
