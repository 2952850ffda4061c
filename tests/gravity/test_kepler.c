// The references are the classical closed forms in long double, which give the time from the anomaly.
#include "kickdrift/kepler.h"
#include "tests/support/test.h"

#include <string.h>

#define PI 3.14159265358979323846

typedef struct moment {
    long double time;
    double x[3], v[3];
} moment;

// u - sin u for sign -1 and sinh u - u for sign 1, without cancellation.
static long double excess(long double u, int sign) {
    if (fabsl(u) > 1)
        return sign < 0 ? u - sinl(u) : sinhl(u) - u;
    long double term = u * u * u / 6, sum = 0;
    for (int n = 4; n < 30; n += 2) {
        sum += term;
        term *= sign * u * u / (n * (n + 1));
    }
    return sum;
}

// With mu = 1 and |a| = 1, at an eccentric or hyperbolic anomaly, in a tilted plane.
static moment on_conic(long double e, long double u, bool open) {
    static const long double major[3] = {2.0L / 7, 3.0L / 7, 6.0L / 7},
                             minor[3] = {3.0L / 7, -6.0L / 7, 2.0L / 7};
    long double q = fabsl(1 - e), b = sqrtl(q * (1 + e)), half = open ? sinhl(u / 2) : sinl(u / 2);
    long double sine = open ? sinhl(u) : sinl(u), cosine = open ? coshl(u) : cosl(u);
    long double sag = 2 * half * half, r = q + e * sag;
    moment at = {q * u + e * excess(u, open ? 1 : -1)};
    for (int axis = 0; axis < 3; axis++) {
        at.x[axis] = (double)((q - sag) * major[axis] + b * sine * minor[axis]);
        at.v[axis] = (double)((b * cosine * minor[axis] - sine * major[axis]) / r);
    }
    return at;
}

static double length(const double a[3]) {
    return sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
}

static double apart(const double a[3], const double b[3]) {
    return length((double[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

// Rounding the start already shifts the arrival by some ulps of dt, and by more if the energy is a small
// difference. The allowance is that shift, and some ulps of the state.
static void expect_arrival(double e, double from, double to, bool open) {
    moment body = on_conic(e, from, open), want = on_conic(e, to, open);
    double dt = (double)(want.time - body.time), r = length(want.x), speed = length(want.v);
    double energy_slip = fmin(1, (to - from) * (to - from)) / length(body.x),
           slip = fabs(dt) * (1 + energy_slip);
    double lever = open ? 1 + length(body.x) / e : 1; // a flyby magnifies an error of aim
    EXPECT_OK(kd_kepler_step(1, body.x, body.v, dt));
    double x_error = apart(body.x, want.x) / (r * lever + speed * slip);
    double v_error =
        apart(body.v, want.v) / (speed * lever + slip / (r * r) + (open ? energy_slip / speed : 0));
    EXPECT_THAT(x_error < 2e-14 && v_error < 2e-14, "e %.17g, %.17g to %.17g: errors %g and %g", e, from, to,
                x_error, v_error);
}

static void expect_arrivals(double e, double reach, bool open) {
    kd_random random = {7};
    for (int i = 0; i < 1500; i++) {
        double scale = i % 3 ? reach : pow(10, kd_random_between(&random, -4, 0));
        double from = kd_random_between(&random, -scale, scale);
        double step = kd_random_between(&random, -scale, scale) * pow(0.1, i % 4);
        expect_arrival(e, from, from + step, open);
    }
}

TEST(ellipses_from_circular_to_radial) {
    const double eccentricities[] = {0, 1e-12, 0.05, 0.5, 0.9, 0.999, 1 - 1e-8, 1 - 1e-15, 1};
    for (size_t i = 0; i < sizeof eccentricities / sizeof *eccentricities; i++)
        expect_arrivals(eccentricities[i], 3, false);
}

TEST(hyperbolas_from_radial_to_nearly_straight) {
    const double eccentricities[] = {1, 1 + 1e-15, 1 + 1e-8, 1.001, 1.5, 30, 1e6};
    for (size_t i = 0; i < sizeof eccentricities / sizeof *eccentricities; i++)
        expect_arrivals(eccentricities[i], 12, true);
    expect_arrival(3, -15, 15, true);
    expect_arrival(3, 0, 200, true);
}

TEST(thousands_of_periods_in_one_step) {
    for (int turns = 1; turns <= 1000000; turns *= 10) {
        expect_arrival(0.3, 1, 2 + 2 * PI * turns, false);
        expect_arrival(0.99, 2, 1 - 2 * PI * turns, false);
    }
}

TEST(a_parabola_follows_barkers_equation) {
    for (int power = -20; power < 20; power++) {
        double d = ldexp(power % 2 ? -1.5 : 1.5, power), x[3] = {1, 0, 0}, v[3] = {0, 2, 0};
        EXPECT_OK(kd_kepler_step(2, x, v, d + d * d * d / 3));
        EXPECT_NEAR(x[0], 1 - d * d, 4e-15 * (1 + d * d));
        EXPECT_NEAR(x[1], 2 * d, 4e-15 * fabs(d));
    }
}

TEST(a_body_dropped_from_rest_and_one_that_feels_nothing) {
    double x[3] = {2, 0, 0}, v[3] = {0};
    EXPECT_OK(kd_kepler_step(1, x, v, PI / 2 + 1));
    EXPECT(apart(x, (double[]){1, 0, 0}) < 2e-15 && apart(v, (double[]){-1, 0, 0}) < 2e-15);
    EXPECT_OK(kd_kepler_step(0, x, v, 11));
    EXPECT_NEAR(x[0], -10, 1e-13);
}

TEST(the_energy_of_many_short_steps_only_wanders) {
    moment body = on_conic(0.2, 1, false);
    for (int i = 0; i < 400000; i++)
        EXPECT_OK(kd_kepler_step(1, body.x, body.v, 0.2718));
    EXPECT_NEAR(2 / length(body.x) - length(body.v) * length(body.v), 1, 5e-13);
}

TEST(a_batch_has_the_bits_of_single_steps_at_every_width) {
    enum {
        COUNT = 203
    };
    double start[2][3 * COUNT], single[2][3 * COUNT], batch[2][3 * COUNT];
    kd_random random = {3};
    for (int i = 0; i < 6 * COUNT; i++)
        start[i % 2][i / 2] = kd_random_between(&random, -1, 1);
    memcpy(single, start, sizeof start);
    for (size_t i = 0; i < COUNT; i++)
        EXPECT_OK(kd_kepler_step(1, single[0] + 3 * i, single[1] + 3 * i, 0.3));
    for (int host = 0; host < TEST_HOST_COUNT; host++) {
        memcpy(batch, start, sizeof start);
        EXPECT_OK(kd_kepler_step_batch(&(kd_kepler_batch){COUNT, batch[0], batch[1], 1, test_host(host).simd},
                                       0.3));
        EXPECT(same_bits(batch, single, sizeof batch));
    }
}

TEST(a_refused_step_changes_nothing) {
    double x[6] = {1, 0, 0, 0, 0, 0}, v[6] = {0, 100, 0, 0, 1, 0};
    EXPECT_FAILURE(kd_kepler_step_batch(&(kd_kepler_batch){2, x, v, 1}, 1), KD_CODE_INVALID, "centre");
    EXPECT_FAILURE(kd_kepler_step(-1, x, v, 1), KD_CODE_INVALID, "mu");
    EXPECT_FAILURE(kd_kepler_step(1, x, v, NAN), KD_CODE_INVALID, "dt");
    EXPECT_FAILURE(kd_kepler_step(1, x, NULL, 1), KD_CODE_INVALID, "NULL");
    EXPECT_FAILURE(kd_kepler_step(1, x, v, 1e308), KD_CODE_NOT_FINITE, "further");
    EXPECT(x[0] == 1 && x[1] == 0 && v[1] == 100);
}

TEST(a_polar_orbit_is_where_its_angles_say) {
    kd_elements polar = {2, 0.5, PI / 2, PI / 2, PI / 2, 0};
    double x[3], v[3];
    EXPECT_OK(kd_elements_to_state(3, &polar, x, v));
    EXPECT(apart(x, (double[]){0, 0, 2}) < 1e-15 && apart(v, (double[]){0, -1.5, 0}) < 1e-15);
}

static void expect_round_trip(kd_elements given) {
    double x[3], v[3], x_again[3], v_again[3];
    kd_elements found;
    EXPECT_OK(kd_elements_to_state(2.5, &given, x, v));
    EXPECT_OK(kd_elements_from_state(2.5, x, v, &found));
    EXPECT_OK(kd_elements_to_state(2.5, &found, x_again, v_again));
    EXPECT(apart(x, x_again) < 2e-14 * length(x) && apart(v, v_again) < 2e-14 * length(v));
    EXPECT_NEAR(found.periapsis, given.periapsis, 2e-14);
    EXPECT_NEAR(found.eccentricity, given.eccentricity, 4e-15 * (1 + given.eccentricity));
    EXPECT_NEAR(found.inclination, given.inclination, 4e-15);
    bool flat = given.inclination == 0 || given.inclination == PI;
    EXPECT_NEAR(found.node, flat ? 0 : given.node, 1e-6);
    if (given.eccentricity == 0)
        EXPECT(found.argument == 0);
    else if (given.eccentricity > 0.1 && !flat)
        EXPECT_NEAR(found.argument, given.argument, 1e-6);
}

TEST(elements_return_from_circular_equatorial_retrograde_and_open_orbits) {
    const double eccentricities[] = {0, 1e-10, 0.3, 1 - 1e-12, 1, 1.5, 20};
    const double inclinations[] = {0, 1e-9, 1, PI / 2, 2.5, PI - 1e-7, PI};
    kd_random random = {5};
    for (int i = 0; i < 4900; i++) {
        kd_elements given = {1.7, eccentricities[i % 7], inclinations[i / 7 % 7]};
        given.node = kd_random_between(&random, 0.01, 6.27);
        given.argument = kd_random_between(&random, 0.01, 6.27);
        given.true_anomaly = kd_random_between(&random, -1.5, 1.5) * (given.eccentricity < 0.5 ? 2 : 1);
        expect_round_trip(given);
    }
}

static void expect_anomalies(double e, double mean, double true_anomaly) {
    double found;
    EXPECT_OK(kd_true_anomaly(e, mean, &found));
    EXPECT_NEAR(found, true_anomaly, 4e-15);
    EXPECT_OK(kd_mean_anomaly(e, true_anomaly, &found));
    EXPECT_NEAR(found, mean, 1e-11 * fabs(mean));
}

TEST(anomalies_obey_keplers_equation) {
    const double eccentricities[] = {0, 0.4, 0.9999, 1.0001, 5};
    for (int i = 0; i < 300; i++) {
        double e = eccentricities[i % 5], u = (i - 150) / 50.0;
        double half = e > 1 ? tanh(u / 2) : tan(u / 2);
        expect_anomalies(e, (double)on_conic(e, u, e > 1).time, 2 * atan(sqrt((1 + e) / fabs(1 - e)) * half));
        expect_anomalies(1, u + u * u * u / 3, 2 * atan(u));
    }
}

TEST(impossible_elements_are_refused) {
    double x[3] = {1, 0, 0}, v[3] = {2, 0, 0};
    kd_elements orbit = {.periapsis = 1, .eccentricity = 2, .true_anomaly = 2.2};
    EXPECT_FAILURE(kd_elements_to_state(1, &orbit, x, v), KD_CODE_INVALID, "asymptotes");
    EXPECT_FAILURE(kd_elements_to_state(1, &(kd_elements){0}, x, v), KD_CODE_INVALID, "periapsis");
    EXPECT_FAILURE(kd_elements_from_state(1, x, v, &orbit), KD_CODE_INVALID, "radial");
    EXPECT_FAILURE(kd_true_anomaly(-1, 0, x), KD_CODE_INVALID, "eccentricity");
}
