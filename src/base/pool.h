// The built-in job system. Modules reach it through workers.h.
#pragma once

#include "kickdrift/base.h"

typedef struct kd_pool kd_pool;

// `threads` counts the caller, who works too.
kd_status kd_pool_create(int threads, const kd_allocator *allocator, kd_pool **created);
void kd_pool_destroy(kd_pool *pool);

// A kd_jobs.parallel_for whose user pointer is the pool. One loop at a time.
void kd_pool_run(kd_task_fn *task, int count, void *context, void *user);
