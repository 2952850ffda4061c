#include "base/workers.h"
#include "base/float_mode.h"

#include "base/pool.h"
#include "base/status.h"
#include "base/thread.h"

kd_status kd_workers_start(kd_workers *workers, const kd_host *host) {
    *workers = (kd_workers){.threads = 1, .jobs = host->jobs};
    if (host->threads <= 1)
        return KD_OK;
    if (host->jobs.parallel_for) {
        workers->threads = host->threads;
        return KD_OK;
    }
#if KD_HAS_THREADS
    KD_TRY(kd_pool_create(host->threads, &host->allocator, &workers->pool));
    workers->threads = host->threads;
    workers->jobs = (kd_jobs){kd_pool_run, workers->pool};
#endif
    return KD_OK;
}

void kd_workers_stop(kd_workers *workers) {
#if KD_HAS_THREADS
    kd_pool_destroy(workers->pool);
#endif
    *workers = (kd_workers){0};
}

typedef struct parallel_loop {
    kd_task_fn *task;
    void *context;
} parallel_loop;

// Each thread has a mode of its own, and those of a host's job system may have any.
static void run_in_default_mode(int index, void *context) {
    const parallel_loop *loop = context;
    kd_float_mode mode = kd_float_mode_suspend();
    loop->task(index, loop->context);
    kd_float_mode_resume(mode);
}

void kd_workers_run(const kd_workers *workers, kd_task_fn *task, int count, void *context) {
    parallel_loop loop = {task, context};
    if (workers->threads > 1 && count > 1) {
        workers->jobs.parallel_for(run_in_default_mode, count, &loop, workers->jobs.user);
        return;
    }
    for (int i = 0; i < count; i++)
        run_in_default_mode(i, &loop);
}
