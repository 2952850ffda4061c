// Sorts the bends that are awake into colours and batches, and removes those across a tear.
#include "world/solve/bends.h"

#include "world/bend.h"
#include "world/mesh.h"

#define BATCHES_WORTH_A_THREAD 64

typedef struct bend_stage {
    kd_bend_batch *batches;
    uint32_t first_batch[KD_COLOURS + 2];
    KD_LIST(uint32_t) torn;
} bend_stage;

static bool is_torn(const kd_world *world, const kd_bend *bend) {
    const uint32_t *at = bend->particles;
    return bend->flags & KD_BEND_TEARS &&
           !(kd_is_laced(world, at[0], at[1], at[2]) && kd_is_laced(world, at[0], at[1], at[3]));
}

static void fill_lane(const kd_world *world, kd_bend_batch *batch, uint32_t lane, const kd_bend *bend) {
    for (int i = 0; i < 4; i++) {
        batch->movers[i][lane] = world->roster.mover_of[bend->particles[i]];
        batch->sharing[lane] =
            kd_maxf(batch->sharing[lane], (float)kd_particle_at(world, bend->particles[i])->constraint_count);
    }
    batch->cosine[lane] = bend->cosine;
    batch->sine[lane] = bend->sine;
    batch->compliance[lane] = bend->compliance;
    batch->damping[lane] = bend->damping;
}

// A bend that found no colour gets a batch of its own.
static kd_status fill_batches(kd_world *world, bend_stage *stage, const kd_colouring *colouring,
                              const uint32_t *bends) {
    uint32_t coloured = colouring->first_batch[KD_OVERFLOW_COLOUR], count = coloured;
    for (uint32_t i = coloured * KD_BATCH; i < colouring->batch_count * KD_BATCH; i++)
        count += colouring->pair_in[i] != KD_NONE;
    stage->batches = KD_TAKE(&world->plan.memory, kd_bend_batch, count);
    if (!stage->batches)
        return kd_out_of_memory();
    for (int colour = 0; colour <= KD_OVERFLOW_COLOUR; colour++)
        stage->first_batch[colour] = colouring->first_batch[colour];
    stage->first_batch[KD_OVERFLOW_COLOUR + 1] = count;

    for (uint32_t i = 0; i < colouring->batch_count * KD_BATCH; i++) {
        if (colouring->pair_in[i] == KD_NONE)
            continue;
        uint32_t place = i < coloured * KD_BATCH ? i : (coloured + i - coloured * KD_BATCH) * KD_BATCH;
        fill_lane(world, &stage->batches[place / KD_BATCH], place % KD_BATCH,
                  kd_bend_at(world, bends[colouring->pair_in[i]]));
    }
    return KD_OK;
}

static kd_status plan_bends(kd_world *world, void *self) {
    bend_stage *stage = self;
    const kd_table *table = KD_TABLE(world, BEND);
    if (table->live == 0)
        return KD_OK;
    kd_arena *scratch = &world->step.memory;
    uint32_t *bends = KD_TAKE(scratch, uint32_t, table->live), count = 0;
    uint32_t *movers = KD_TAKE(scratch, uint32_t, 4 * (size_t)table->live);
    if (scratch->failed)
        return kd_out_of_memory();
    KD_FOR_EACH (index, table) {
        const kd_bend *bend = kd_bend_at(world, index);
        if (!kd_any_awake(world, bend->particles, 4))
            continue;
        if (is_torn(world, bend)) {
            if (!KD_ROOM(&world->plan.memory, stage->torn, 1))
                return kd_out_of_memory();
            stage->torn.items[stage->torn.count++] = index;
            continue;
        }
        for (uint32_t i = 0; i < 4; i++)
            movers[4 * count + i] = world->roster.mover_of[bend->particles[i]];
        bends[count++] = index;
    }
    kd_colouring colouring;
    if (!kd_colour_groups(&colouring, movers, 4, count, world->roster.bound_count, scratch, scratch))
        return kd_out_of_memory();
    return fill_batches(world, stage, &colouring, bends);
}

// A spare lane, which has no sharing, points at the pin that follows the movers.
static kd_status prepare_bends(kd_world *world, void *self) {
    const bend_stage *stage = self;
    for (uint32_t i = 0; i < stage->first_batch[KD_OVERFLOW_COLOUR + 1]; i++) {
        kd_bend_batch *batch = &stage->batches[i];
        for (int lane = 0; lane < KD_BATCH; lane++) {
            for (int k = 0; k < 4 && batch->sharing[lane] == 0; k++)
                batch->movers[k][lane] = world->roster.count;
            for (int k = 0; k < 3; k++) {
                kd_vec3 gap =
                    kd_gap_at_start(&world->step, batch->movers[0][lane], batch->movers[k + 1][lane]);
                batch->gaps[k][0][lane] = gap.x;
                batch->gaps[k][1][lane] = gap.y;
                batch->gaps[k][2][lane] = gap.z;
            }
        }
    }
    return KD_OK;
}

static void solve_bends(kd_world *world, void *self) {
    const bend_stage *stage = self;
    kd_range_fn *solve = KD_WIDE_SELECT(kd_bends, world->host.simd)->solve;
    for (int colour = 0; colour <= KD_OVERFLOW_COLOUR && stage->batches; colour++) {
        kd_bend_run run = {&world->step, stage->batches + stage->first_batch[colour]};
        uint32_t count = stage->first_batch[colour + 1] - stage->first_batch[colour];
        if (colour == KD_OVERFLOW_COLOUR)
            solve(0, count, &run);
        else if (count > 0)
            kd_share_work(world, count, BATCHES_WORTH_A_THREAD, solve, &run);
    }
}

// This has the plan, and so the list, made again.
static void remove_torn(kd_world *world, void *self) {
    const bend_stage *stage = self;
    for (uint32_t i = 0; i < stage->torn.count; i++)
        kd_remove(world, KD_KIND_BEND, stage->torn.items[i]);
}

const kd_stage kd_bend_stage = {.size = sizeof(bend_stage),
                                .plan = plan_bends,
                                .prepare = prepare_bends,
                                .solve = solve_bends,
                                .commit = remove_torn};
