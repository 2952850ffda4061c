// Springs, each with its own tuning, behind targets that move, in frames of changing length.
#include "base/memory.h"
#include "base/random.h"
#include "bench/closed_form.h"
#include "bench/harness.h"

#include <stdlib.h>
#include <string.h>

#define COUNT 100000
#define FRAMES 30
#define SAMPLE_STRIDE 97

typedef struct crowd {
    kd_spring_batch springs;
    float *targets[2]; // for even and odd frames
    float dt[FRAMES];
} crowd;

DEFINE_CLOSED_FORM(step_precisely, long double)

static void start_at_zero(void *context) {
    const kd_spring_batch *s = &((crowd *)context)->springs;
    float *arrays[] = {s->value, s->velocity, s->target, s->carry};
    for (size_t i = 0; i < KD_COUNT_OF(arrays); i++)
        memset(arrays[i], 0, COUNT * sizeof(float));
}

static void run_batch(void *context) {
    crowd *all = context;
    for (int frame = 0; frame < FRAMES; frame++)
        bench_check(kd_spring_follow_batch(&all->springs, all->targets[frame % 2], all->dt[frame]));
}

static void run_libm(void *context) {
    crowd *all = context;
    for (int frame = 0; frame < FRAMES; frame++)
        libm_follow(&all->springs, all->targets[frame % 2], all->dt[frame]);
}

static double worst_error(void *context) {
    const crowd *all = context;
    double worst = 0;
    for (size_t i = 0; i < COUNT; i += SAMPLE_STRIDE) {
        long double value = 0, velocity = 0, from = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            long double to = all->targets[frame % 2][i];
            step_precisely(all->springs.stiffness[i], all->springs.damping[i], from, to, all->dt[frame],
                           &value, &velocity);
            from = to;
        }
        double miss = (double)fabs(value - all->springs.value[i]);
        worst = miss <= worst ? worst : miss;
    }
    return worst;
}

void bench_springs(void) {
    const bench_work work = {.title = "100,000 springs behind moving targets, 30 uneven frames",
                             .error_meaning = "largest of the values, which are about 1, against long double",
                             .error_limit = 1e-4,
                             .unit = "ns/spring frame",
                             .units = (double)COUNT * FRAMES,
                             .rounds = 15};
    float(*arrays)[COUNT] = bench_allocate(8, sizeof *arrays), *stiffness = arrays[4], *damping = arrays[5];
    crowd all = {
        .springs = {COUNT, arrays[0], arrays[1], arrays[2], arrays[3], stiffness, damping, .settle = 1e-4f},
        .targets = {arrays[6], arrays[7]}};
    kd_random random = {1};
    for (size_t i = 0; i < COUNT; i++) {
        float hertz = (float)kd_random_between(&random, 0.5, 5);
        kd_tuning tuning = kd_tuning_frequency(hertz, (float)kd_random_between(&random, 0.1, 1.5));
        stiffness[i] = tuning.stiffness;
        damping[i] = tuning.damping;
        all.targets[0][i] = (float)kd_random_between(&random, -1, 1);
        all.targets[1][i] = all.targets[0][i] + (float)kd_random_between(&random, -0.1, 0.1);
    }
    for (int frame = 0; frame < FRAMES; frame++)
        all.dt[frame] = (float)kd_random_between(&random, 1 / 144.0, 1 / 30.0);

    bench_side sides[] = {{"kickdrift", start_at_zero, run_batch, worst_error, &all},
                          {"closed form with libm", start_at_zero, run_libm, worst_error, &all}};
    bench_measure(&work, sides, KD_COUNT_OF(sides));
    bench_compare(&work, &sides[0], &sides[1], 6);
    free(arrays);
}
