// A parallel-for over the host's job system or, failing that, a pool of our own.
#pragma once

#include "kickdrift/base.h"

typedef struct kd_workers {
    int threads; // at least 1
    kd_jobs jobs;
    struct kd_pool *pool;
} kd_workers;

kd_status kd_workers_start(kd_workers *workers, const kd_host *host);

// Also takes workers that are all zero, or that failed to start.
void kd_workers_stop(kd_workers *workers);

// Calls task(i, context) for each i below count. The bits stay the same for any thread count only if no
// result depends on how the work was cut into tasks, or the cut does not depend on the thread count.
void kd_workers_run(const kd_workers *workers, kd_task_fn *task, int count, void *context);

// How many parts to cut `count` items into, so that each has `least` or more: from 1 to `most`.
static inline int kd_parts_worth(const kd_workers *workers, uint32_t count, uint32_t least, int most) {
    uint32_t worth = count / least, able = (uint32_t)(workers->threads < most ? workers->threads : most);
    return worth == 0 ? 1 : (int)(worth < able ? worth : able);
}

// Where part `index` of `parts` near-equal parts of `count` items begins; index == parts gives the end.
static inline size_t kd_part_start(size_t count, int parts, int index) {
    return (size_t)((uint64_t)count * (uint64_t)index / (uint64_t)parts);
}
