// One direct sum over 4,096 bodies.
#include "kickdrift/gravity.h"

#include "base/memory.h"
#include "base/random.h"
#include "bench/harness.h"
#include "bench/problems.h"

#include <stdio.h>
#include <stdlib.h>

#define BODIES 4096
#define CHECK_EVERY 31

static cluster make_cluster(size_t count) {
    cluster bodies = {.count = count,
                      .softening = 0.01,
                      .mass = bench_allocate(count, sizeof(double)),
                      .position = bench_allocate(3 * count, sizeof(double)),
                      .acceleration = bench_allocate(3 * count, sizeof(double))};
    kd_random random = {1};
    for (size_t i = 0; i < count; i++)
        bodies.mass[i] = kd_random_between(&random, 0.5, 1.5) / (double)count;
    for (size_t i = 0; i < 3 * count; i++)
        bodies.position[i] = kd_random_between(&random, -1, 1);
    return bodies;
}

static void free_cluster(cluster *bodies) {
    free(bodies->mass);
    free(bodies->position);
    free(bodies->acceleration);
}

static double force_error(void *context) {
    const cluster *bodies = context;
    long double error2 = 0, size2 = 0;
    for (size_t i = 0; i < bodies->count; i += CHECK_EVERY) {
        long double exact[3] = {0};
        for (size_t j = 0; j < bodies->count; j++) {
            long double d[3], r2 = (long double)bodies->softening * bodies->softening;
            for (int k = 0; k < 3; k++) {
                d[k] = (long double)bodies->position[3 * j + k] - bodies->position[3 * i + k];
                r2 += d[k] * d[k];
            }
            for (int k = 0; k < 3; k++)
                exact[k] += bodies->mass[j] * d[k] / (r2 * sqrtl(r2));
        }
        for (int k = 0; k < 3; k++) {
            long double miss = bodies->acceleration[3 * i + k] - exact[k];
            error2 += miss * miss;
            size2 += exact[k] * exact[k];
        }
    }
    return (double)sqrtl(error2 / size2);
}

static kd_gravity *make_gravity(const cluster *bodies, kd_host host) {
    kd_gravity_def def = kd_gravity_default();
    def.count = bodies->count;
    def.mass = bodies->mass;
    def.softening = bodies->softening;
    def.host = host;
    kd_gravity *gravity;
    bench_check(kd_gravity_create(&def, &gravity));
    return gravity;
}

static void accelerate(void *context) {
    cluster *bodies = context;
    bench_check(kd_gravity_accelerations(bodies->solver, bodies->position, bodies->acceleration));
}

#ifdef BENCH_HAS_REBOUND
static double rebound_error(void *bodies) {
    rebound_read(bodies);
    return force_error(bodies);
}
#endif

static void *allocate_and_count(size_t size, void *total) {
    *(size_t *)total += size;
    return malloc(size);
}

static void release(void *memory, void *total) {
    (void)total;
    free(memory);
}

static void print_memory(size_t count) {
    size_t bytes = 0;
    cluster bodies = make_cluster(count);
    bodies.solver =
        make_gravity(&bodies, (kd_host){.allocator = {allocate_and_count, release, &bytes}, .threads = 2});
    accelerate(&bodies);
    printf("  Memory for %zu bodies: %.1f bytes a body\n", count, (double)bytes / (double)count);
    kd_gravity_destroy(bodies.solver);
    free_cluster(&bodies);
}

void bench_gravity(void) {
    const bench_work work = {.title = "Direct gravity, 4,096 bodies",
                             .error_meaning = "relative rms of the accelerations, against long double",
                             .error_limit = 1e-14,
                             .unit = "ns/ordered pair",
                             .units = BODIES * (BODIES - 1.0),
                             .rounds = 20};
    cluster one = make_cluster(BODIES), two = make_cluster(BODIES);
    one.solver = make_gravity(&one, (kd_host){.threads = 1});
    two.solver = make_gravity(&two, (kd_host){.threads = 2});
    bench_side sides[] = {
        {.name = "kickdrift", .run = accelerate, .error = force_error, .context = &one},
        {.name = "kickdrift, two threads", .run = accelerate, .error = force_error, .context = &two},
        {.name = "REBOUND"},
    };
#ifdef BENCH_HAS_REBOUND
    cluster theirs = make_cluster(BODIES);
    rebound_open(&theirs);
    sides[2].run = rebound_accelerate;
    sides[2].error = rebound_error;
    sides[2].context = &theirs;
#endif
    bench_measure(&work, sides, KD_COUNT_OF(sides));
    bench_compare(&work, &sides[0], &sides[2], 4.5);
    bench_compare(&work, &sides[1], &sides[0], 1.7);
    print_memory(BODIES);
    print_memory(8 * (size_t)BODIES);

#ifdef BENCH_HAS_REBOUND
    rebound_close(&theirs);
    free_cluster(&theirs);
#endif
    kd_gravity_destroy(one.solver);
    kd_gravity_destroy(two.solver);
    free_cluster(&one);
    free_cluster(&two);
}
