// The outer solar system to a given energy error, each side at the longest step that reaches it.
#include "bench/planets.h"

#include "kickdrift/gravity.h"

#include "base/memory.h"
#include "bench/harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ERROR_LIMIT 1e-9

const double planets_mass[PLANETS_BODIES] = {1.00000597682,     0.000954786104043, 0.000285583733151,
                                             4.37273164546e-05, 5.17759138449e-05, 1 / 1.3e8};

// clang-format off
const planets_state planets_start = {
    .position = {0.0, 0.0, 0.0,
                 -3.5023653, -3.8169847, -1.5507963,
                 9.0755314, -3.0458353, -1.6483708,
                 8.310142, -16.2901086, -7.2521278,
                 11.4707666, -25.7294829, -10.8169456,
                 -15.5387357, -25.2225594, -3.1902382},
    .velocity = {0.0, 0.0, 0.0,
                 0.00565429, -0.0041249, -0.00190589,
                 0.00168318, 0.00483525, 0.00192462,
                 0.00354178, 0.00137102, 0.00055029,
                 0.0028893, 0.00114527, 0.00039677,
                 0.00276725, -0.00170702, -0.00136504},
};
// clang-format on

static kd_gravity *make_gravity(void) {
    kd_gravity_def def = kd_gravity_default();
    def.count = PLANETS_BODIES;
    def.mass = planets_mass;
    def.constant = PLANETS_G;
    kd_gravity *gravity;
    bench_check(kd_gravity_create(&def, &gravity));
    return gravity;
}

static double energy_of(kd_gravity *gravity, const planets_state *at) {
    kd_state state = {0, at->position, at->velocity, KD_COUNT_OF(at->position)};
    double energy;
    bench_check(kd_gravity_energy(gravity, &state, &energy));
    return energy;
}

static double worst_energy_error(void *context) {
    const planets_run *run = context;
    kd_gravity *gravity = make_gravity();
    double first = energy_of(gravity, &planets_start), worst = 0;
    for (int i = 0; i < PLANETS_SAMPLES; i++)
        worst = fmax(worst, fabs(energy_of(gravity, &run->samples[i]) / first - 1));
    kd_gravity_destroy(gravity);
    return worst;
}

static void wisdom_holman(void *context) {
    planets_run *run = context;
    kd_gravity *gravity = make_gravity();
    kd_integrator_def def = kd_gravity_system(gravity);
    def.position = planets_start.position;
    def.velocity = planets_start.velocity;
    def.method = KD_WISDOM_HOLMAN;
    def.dt = planets_dt(run);
    kd_integrator *integrator;
    bench_check(kd_integrator_create(&def, &integrator));
    for (int i = 0; i < PLANETS_SAMPLES; i++) {
        bench_check(kd_integrator_advance(integrator, PLANETS_DAYS / PLANETS_SAMPLES * (i + 1)));
        kd_state state = kd_integrator_state(integrator);
        memcpy(run->samples[i].position, state.position, state.count * sizeof(double));
        memcpy(run->samples[i].velocity, state.velocity, state.count * sizeof(double));
    }
    kd_integrator_destroy(integrator);
    kd_gravity_destroy(gravity);
}

// Tries steps from 174 days down to 81.
static void tune(bench_side *side) {
    planets_run *run = side->context;
    run->steps = 2000;
    do {
        run->steps += 100;
        side->run(run);
    } while (run->steps < 4500 && worst_energy_error(run) > ERROR_LIMIT);
    snprintf(side->note, sizeof side->note, "step %.1f days", planets_dt(run));
}

void bench_planets(void) {
    const bench_work work = {.title = "Outer solar system, 100,000 years to an energy error of 1e-9",
                             .error_meaning = "worst relative energy error of 100 samples",
                             .error_limit = ERROR_LIMIT,
                             .unit = "ns/year",
                             .units = 1e5,
                             .rounds = 7};
    static planets_run runs[2];
    bench_side sides[] = {
        {"kickdrift wisdom-holman", NULL, wisdom_holman, worst_energy_error, &runs[0]},
        {"REBOUND WHFast, corrector 11", NULL, rebound_whfast, worst_energy_error, &runs[1]},
    };
    for (size_t i = 0; i < KD_COUNT_OF(sides); i++)
        if (sides[i].run)
            tune(&sides[i]);
    bench_measure(&work, sides, KD_COUNT_OF(sides));
    bench_compare(&work, &sides[0], &sides[1], 2.5);
}
