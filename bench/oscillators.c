// A million damped oscillators under RK4, through the public callback.
#include "kickdrift/integrate.h"

#include "base/memory.h"
#include "bench/harness.h"
#include "bench/problems.h"

#include <stdlib.h>

#define COUNT 1000000
#define STEPS 20

static double amplitude(size_t i) {
    return 1 + (double)i / COUNT;
}

static void release_from_rest(void *context) {
    const oscillators *system = context;
    for (size_t i = 0; i < system->count; i++) {
        system->state[i] = amplitude(i);
        system->state[system->count + i] = 0;
    }
}

// x = x0 exp(-g t) (cos w t + g / w sin w t), with g = c / 2 and w^2 = k - g^2
static double position_error(void *context) {
    const oscillators *system = context;
    double t = system->steps * system->dt, g = OSCILLATOR_DAMPING / 2, w = sqrt(OSCILLATOR_STIFFNESS - g * g);
    double shape = exp(-g * t) * (cos(w * t) + g / w * sin(w * t)), sum = 0;
    for (size_t i = 0; i < system->count; i++) {
        double miss = system->state[i] - amplitude(i) * shape;
        sum += miss * miss;
    }
    return sqrt(sum / (double)system->count);
}

static void spring_force(const kd_state *state, double *restrict acceleration, void *unused) {
    (void)unused;
    for (size_t i = 0; i < state->count; i++)
        acceleration[i] =
            -OSCILLATOR_STIFFNESS * state->position[i] - OSCILLATOR_DAMPING * state->velocity[i];
}

static void advance_in_calls_of(const oscillators *system, int steps) {
    for (int done = 0; done < system->steps; done += steps)
        bench_check(kd_ensemble_advance(system->solver, system->state, system->state + system->count,
                                        system->count, done * system->dt, system->dt, steps));
}

static void advance_step_by_step(void *system) {
    advance_in_calls_of(system, 1);
}

static void advance_at_once(void *system) {
    advance_in_calls_of(system, STEPS);
}

void bench_oscillators(void) {
    const bench_work work = {.title = "1,000,000 damped oscillators, 20 steps of RK4",
                             .error_meaning = "rms of the positions, against the closed form",
                             .error_limit = 1e-8,
                             .unit = "ns/oscillator step",
                             .units = (double)COUNT * STEPS,
                             .rounds = 7};
    kd_ensemble_def def = kd_ensemble_default();
    def.acceleration = spring_force;
    def.method = KD_RK4;
    kd_ensemble *ensemble;
    bench_check(kd_ensemble_create(&def, &ensemble));
    oscillators ours = {COUNT, STEPS, 0.01, bench_allocate(COUNT, 2 * sizeof(double)), ensemble},
                theirs = ours;
    bench_side sides[] = {
        {"kickdrift, one step a call", release_from_rest, advance_step_by_step, position_error, &ours},
        {"kickdrift, 20 steps a call", release_from_rest, advance_at_once, position_error, &ours},
        {"Boost.odeint", release_from_rest, NULL, position_error, &theirs},
    };
#ifdef BENCH_HAS_ODEINT
    odeint_open(&theirs);
    sides[2].run = odeint_oscillate;
#endif
    bench_measure(&work, sides, KD_COUNT_OF(sides));
    bench_compare(&work, &sides[0], &sides[2], 5);
    bench_compare(&work, &sides[1], &sides[2], 5);

#ifdef BENCH_HAS_ODEINT
    odeint_close(&theirs);
#endif
    kd_ensemble_destroy(ensemble);
    free(ours.state);
}
