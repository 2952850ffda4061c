// A thousand eccentric orbits to a given error, each side at the cheapest setting that reaches it.
#include "kickdrift/integrate.h"
#include "kickdrift/math.h"

#include "base/memory.h"
#include "bench/harness.h"
#include "bench/problems.h"

#include <stdio.h>

#define ECCENTRICITY 0.45
#define ORBITS 1000
#define ERROR_LIMIT 1e-9

// Settings to try, from the cheapest.
typedef struct ladder {
    const char *name;
    double first, last;
} ladder;

// After whole periods the body is back at its start.
static double position_error(void *problem) {
    const orbit *path = problem;
    return hypot(path->end[0] - 1, path->end[1]);
}

static void central_force(const kd_state *state, double *acceleration, void *unused) {
    (void)unused;
    orbit_acceleration(state->position, acceleration);
}

static void follow_orbit(orbit *path, kd_method method) {
    const double position[] = {1, 0}, velocity[] = {0, path->speed};
    kd_integrator_def def = kd_integrator_default();
    def.count = 2;
    def.acceleration = central_force;
    def.ignores_velocity = true;
    def.position = position;
    def.velocity = velocity;
    def.method = method;
    if (kd_method_describe(method)->adaptive)
        def.tolerance = path->setting;
    else
        def.dt = path->setting;
    kd_integrator *integrator;
    bench_check(kd_integrator_create(&def, &integrator));
    bench_check(kd_integrator_advance(integrator, path->duration));
    kd_state end = kd_integrator_state(integrator);
    path->end[0] = end.position[0];
    path->end[1] = end.position[1];
    kd_integrator_destroy(integrator);
}

static void sofroniou10_orbit(void *problem) {
    follow_orbit(problem, KD_SOFRONIOU10);
}

static void rkn12_orbit(void *problem) {
    follow_orbit(problem, KD_RKN12);
}

// Settles on the first setting that meets the limit or, failing that, the most accurate.
static void tune(bench_side *side, ladder settings) {
    const int rungs = 64;
    orbit *path = side->context;
    double best = settings.first, least_error = INFINITY;
    for (int rung = 0; rung <= rungs && least_error > ERROR_LIMIT; rung++) {
        path->setting = settings.first * pow(settings.last / settings.first, (double)rung / rungs);
        path->setting = fmax(path->setting, settings.last); // which rounding may have passed
        side->run(path);
        if (position_error(path) < least_error) {
            least_error = position_error(path);
            best = path->setting;
        }
    }
    path->setting = best;
    snprintf(side->note, sizeof side->note, "%s %.3g", settings.name, best);
}

void bench_kepler(void) {
    const bench_work work = {.title = "Kepler orbit, e = 0.45, 1,000 orbits to an error of 1e-9",
                             .error_meaning = "distance of the last position from the closed form",
                             .error_limit = ERROR_LIMIT,
                             .unit = "ns/orbit",
                             .units = ORBITS,
                             .rounds = 15};
    double axis = 1 / (1 + ECCENTRICITY), period = 2 * KD_PI * axis * sqrt(axis);
    orbit start = {.speed = sqrt(1 - ECCENTRICITY), .duration = ORBITS * period};
    orbit paths[] = {start, start, start, start};
    bench_side sides[] = {
        {"kickdrift sofroniou10", NULL, sofroniou10_orbit, position_error, &paths[0]},
        {"kickdrift rkn12", NULL, rkn12_orbit, position_error, &paths[1]},
        {"GSL rk8pd", NULL, gsl_orbit, position_error, &paths[2]},
        {"Boost.odeint Fehlberg 7(8)", NULL, odeint_orbit, position_error, &paths[3]},
    };
    const ladder ladders[] = {{"step", 0.15, 0.03},
                              {"tolerance", 1e-11, 1e-15},
                              {"tolerance", 1e-13, 1e-17},
                              {"tolerance", 1e-13, 1e-17}};
    for (size_t i = 0; i < KD_COUNT_OF(sides); i++)
        if (sides[i].run)
            tune(&sides[i], ladders[i]);
    bench_measure(&work, sides, KD_COUNT_OF(sides));
    bool adaptive_wins = sides[1].reached_error <= ERROR_LIMIT && sides[1].seconds < sides[0].seconds;
    const bench_side *best = &sides[adaptive_wins ? 1 : 0];
    bench_compare(&work, best, &sides[2], 1.5);
    bench_compare(&work, best, &sides[3], 1);
}
