#include "bench/cluster.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

cluster cluster_make(size_t count) {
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

void cluster_free(cluster *bodies) {
    free(bodies->mass);
    free(bodies->position);
    free(bodies->acceleration);
}

void cluster_exact_pull(const cluster *bodies, size_t i, long double exact[3]) {
    exact[0] = exact[1] = exact[2] = 0;
    for (size_t j = 0; j < bodies->count; j++) {
        long double d[3], r2 = (long double)bodies->softening * bodies->softening;
        for (int k = 0; k < 3; k++) {
            d[k] = (long double)bodies->position[3 * j + k] - bodies->position[3 * i + k];
            r2 += d[k] * d[k];
        }
        for (int k = 0; k < 3; k++)
            exact[k] += bodies->mass[j] * d[k] / (r2 * sqrtl(r2));
    }
}

kd_gravity *cluster_gravity(const cluster *bodies, kd_forces forces, kd_host host) {
    kd_gravity_def def = kd_gravity_default();
    def.count = bodies->count;
    def.mass = bodies->mass;
    def.softening = bodies->softening;
    def.forces = forces;
    def.host = host;
    kd_gravity *gravity;
    bench_check(kd_gravity_create(&def, &gravity));
    return gravity;
}

void cluster_accelerate(void *context) {
    cluster *bodies = context;
    bench_check(kd_gravity_accelerations(bodies->solver, bodies->position, bodies->acceleration));
}

void cluster_print_memory(size_t count, kd_forces forces) {
    size_t bytes = 0;
    cluster bodies = cluster_make(count);
    bodies.solver = cluster_gravity(&bodies, forces,
                                    (kd_host){.allocator = bench_counting_allocator(&bytes), .threads = 2});
    printf("  Memory for %zu bodies: %.1f bytes a body\n", count, (double)bytes / (double)count);
    kd_gravity_destroy(bodies.solver);
    cluster_free(&bodies);
}
