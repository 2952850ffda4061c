#include "world/state.h"

#include <string.h>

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
    int parts = kd_parts_worth(&world->workers, count, least, INT32_MAX);
    if (parts > 1)
        kd_workers_run(&world->workers, work_on_part, parts, &(shared_work){work, context, count, parts});
    else if (count > 0)
        work(0, count, context);
}

typedef struct shared_sifting {
    kd_sift_fn *sift;
    void *context;
    kd_sifted result;
} shared_sifting;

static uint32_t start_of(const kd_sifted *sifted, int part) {
    return (uint32_t)kd_part_start(sifted->count, sifted->parts, part);
}

static void sift_part(int part, void *context) {
    shared_sifting *shared = context;
    kd_sifted *result = &shared->result;
    result->kept[part] = shared->sift(start_of(result, part), start_of(result, part + 1), shared->context);
}

kd_sifted kd_sift(const kd_world *world, uint32_t count, uint32_t least, kd_sift_fn *sift, void *context) {
    int parts = kd_parts_worth(&world->workers, count, least, KD_MOST_SIEVES);
    shared_sifting shared = {sift, context, {count, .parts = parts}};
    kd_workers_run(&world->workers, sift_part, shared.result.parts, &shared);
    return shared.result;
}

uint32_t kd_close_gaps(const kd_sifted *sifted, void *items, size_t size) {
    unsigned char *bytes = items;
    uint32_t count = sifted->kept[0];
    for (int part = 1; part < sifted->parts; count += sifted->kept[part++])
        memmove(bytes + count * size, bytes + start_of(sifted, part) * size, sifted->kept[part] * size);
    return count;
}
