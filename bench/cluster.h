// What the benchmarks of gravity share.
#pragma once

#include "kickdrift/gravity.h"

#include "bench/harness.h"
#include "bench/problems.h"

// Random bodies in a cube.
cluster cluster_make(size_t count);
void cluster_free(cluster *bodies);

void cluster_exact_pull(const cluster *bodies, size_t i, long double exact[3]);
kd_gravity *cluster_gravity(const cluster *bodies, kd_forces forces, kd_host host);
void cluster_accelerate(void *context);
void cluster_print_memory(size_t count, kd_forces forces);
