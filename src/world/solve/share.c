#include "world/state.h"

typedef struct shared_work {
    kd_range_fn *work;
    void *context;
    uint32_t count;
    int parts;
} shared_work;

static void work_on_part(int part, void *context) {
    const shared_work *shared = context;
    shared->work((uint32_t)kd_part_start(shared->count, shared->parts, part),
                 (uint32_t)kd_part_start(shared->count, shared->parts, part + 1), shared->context);
}

void kd_share_work(const kd_world *world, uint32_t count, uint32_t least, kd_range_fn *work, void *context) {
    uint32_t threads = (uint32_t)world->workers.threads,
             parts = count / least < threads ? count / least : threads;
    if (parts > 1)
        kd_workers_run(&world->workers, work_on_part, (int)parts,
                       &(shared_work){work, context, count, (int)parts});
    else if (count > 0)
        work(0, count, context);
}
