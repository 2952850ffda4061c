// The direct sum over many bodies: cutting it into tasks for the kernels.
//
// The movers are cut into tiles. Tiles a and b meet in round (a + b) mod tiles, so within a round no two
// meetings share a tile and all can run at once, with no locks and no copies for each thread. A body
// receives its terms in the order of the rounds, whatever the number of threads.
#include "base/memory.h"
#include "gravity/gravity.h"

#include <string.h>

#define SMALLEST_TILE 64
#define TILES_WANTED 16
#define TARGETS_IN_A_TASK 64
#define PAIRS_WORTH_THREADS 8192 // in one parallel loop

typedef struct job {
    const kd_gravity *gravity;
    const kd_bodies *targets;
    size_t tile_size, tiles, round;
} job;

static job cut_into_tiles(const kd_gravity *gravity, const kd_bodies *targets, size_t tile_size) {
    return (job){gravity, targets, tile_size, kd_round_up(targets->count, tile_size) / tile_size};
}

static kd_span tile_span(const job *work, size_t tile) {
    size_t begin = tile * work->tile_size, end = begin + work->tile_size;
    return (kd_span){begin, end < work->targets->count ? end : work->targets->count};
}

static void run_tasks(job *work, kd_task_fn *task, size_t count, uint64_t pairs) {
    static const kd_workers alone = {.threads = 1};
    kd_workers_run(pairs >= PAIRS_WORTH_THREADS ? &work->gravity->workers : &alone, task, (int)count, work);
}

static void gather_positions(const kd_bodies *bodies, const double *position) {
    for (size_t i = 0; i < bodies->count; i++) {
        const double *at = position + bodies->offset[i];
        bodies->x[i] = at[0];
        bodies->y[i] = at[1];
        bodies->z[i] = at[2];
    }
}

static void scatter_accelerations(const kd_bodies *bodies, double *acceleration) {
    for (size_t i = 0; i < bodies->count; i++) {
        double *a = acceleration + bodies->offset[i];
        a[0] = bodies->ax[i];
        a[1] = bodies->ay[i];
        a[2] = bodies->az[i];
    }
}

static void clear_span(double *column, kd_span span) {
    memset(column + span.begin, 0, (span.end - span.begin) * sizeof(double));
}

// Starts the accelerations with the pulls that are not returned.
static void pull_tile(int tile, void *context) {
    const job *work = context;
    const kd_gravity *gravity = work->gravity;
    kd_span span = tile_span(work, (size_t)tile);
    clear_span(work->targets->ax, span);
    clear_span(work->targets->ay, span);
    clear_span(work->targets->az, span);
    if (work->targets == &gravity->probes)
        gravity->kernels->pull(work->targets, span, &gravity->movers, gravity->softening2);
    gravity->kernels->pull(work->targets, span, &gravity->anchors, gravity->softening2);
}

static void pull_all(const kd_gravity *gravity, const kd_bodies *targets, size_t sources) {
    job work = cut_into_tiles(gravity, targets, TARGETS_IN_A_TASK);
    run_tasks(&work, pull_tile, work.tiles, (uint64_t)targets->count * sources);
}

// The meetings of a round are counted outward from its middle.
static void attract_tiles(int meeting, void *context) {
    const job *work = context;
    size_t a = ((work->round + 1) / 2 + (size_t)meeting) % work->tiles;
    size_t b = (work->round / 2 + work->tiles - (size_t)meeting) % work->tiles;
    work->gravity->kernels->attract(work->targets, tile_span(work, a > b ? a : b),
                                    tile_span(work, a > b ? b : a), work->gravity->softening2);
}

static void attract_movers(const kd_gravity *gravity) {
    size_t count = gravity->movers.count, size = SMALLEST_TILE;
    while (size < KD_LARGEST_TILE && 2 * size * TILES_WANTED <= count)
        size *= 2;
    job work = cut_into_tiles(gravity, &gravity->movers, size);
    for (work.round = 0; work.round < work.tiles; work.round++) {
        size_t meetings = (work.tiles - work.round % 2) / 2 + 1;
        run_tasks(&work, attract_tiles, meetings, (uint64_t)count * size / 2);
    }
}

void kd_gravity_direct_force(const kd_state *state, double *acceleration, void *user) {
    const kd_gravity *gravity = user;
    gather_positions(&gravity->anchors, state->position);
    gather_positions(&gravity->movers, state->position);
    gather_positions(&gravity->probes, state->position);

    pull_all(gravity, &gravity->probes, gravity->anchors.count + gravity->movers.count);
    pull_all(gravity, &gravity->movers, gravity->anchors.count);
    attract_movers(gravity);

    scatter_accelerations(&gravity->movers, acceleration);
    scatter_accelerations(&gravity->probes, acceleration);
    kd_bodies_hold_still(&gravity->anchors, acceleration);
    kd_bodies_hold_still(&gravity->markers, acceleration);
}

static void deepen_tile(int tile, void *context) {
    const job *work = context;
    const kd_gravity *gravity = work->gravity;
    kd_span span = tile_span(work, (size_t)tile);
    clear_span(work->targets->depth, span);
    gravity->kernels->deepen(work->targets, span, &gravity->anchors, gravity->softening2);
    gravity->kernels->deepen(work->targets, span, &gravity->movers, gravity->softening2);
}

void kd_gravity_direct_depths(const kd_gravity *gravity, const double *position) {
    const kd_bodies *bodies = kd_gravity_measured(gravity);
    gather_positions(&gravity->anchors, position);
    gather_positions(bodies, position);
    job work = cut_into_tiles(gravity, bodies, TARGETS_IN_A_TASK);
    size_t sources = gravity->anchors.count + gravity->movers.count / 2;
    run_tasks(&work, deepen_tile, work.tiles, (uint64_t)bodies->count * sources);
}
