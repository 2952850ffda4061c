// Tethers (Kim, Chentanez and Mueller, "Long Range Attachments", 2012). A pass over links carries a pull only
// a few links far, so each particle of a pinned web also gets a string straight to its nearest pin, as long
// as the links could ever reach. What a tether holds is then counted in the tension of the links that it
// relieves.
#include "world/solve/links.h"
#include "world/solve/reach.h"
#include "world/state.h"

// More than the rounding of a reach, so that a tether never fights links that are at their lengths.
#define SLACK 1.0001f

typedef struct tethers {
    kd_reaches reaches;
    kd_link_batch *batches;
    uint32_t nearest_count, batch_count; // those to the nearest pin come first, then the crossings
    float *load;                         // by mover, for `commit`
} tethers;

static kd_status plan_tethers(kd_world *world, void *self) {
    if (!world->contents.settings.tethers || world->roster.pin_count == 0 || world->plan.link_count == 0)
        return KD_OK;
    tethers *all = self;
    KD_TRY(kd_find_reaches(world, &all->reaches));
    uint32_t count = 0;
    for (uint32_t mover = 0; mover < world->roster.bound_count; mover++)
        count += all->reaches.of[mover].in_web;
    all->nearest_count = (count + KD_BATCH - 1) / KD_BATCH;
    all->batch_count = all->nearest_count + (all->reaches.crossings.count + KD_BATCH - 1) / KD_BATCH;
    all->batches = KD_TAKE(&world->plan.memory, kd_link_batch, all->batch_count);
    all->load = KD_TAKE(&world->plan.memory, float, world->roster.bound_count);
    if (world->plan.memory.failed)
        return kd_out_of_memory();
    for (uint32_t mover = 0, lane = 0; lane < count; mover++) {
        const kd_reach *reach = &all->reaches.of[mover];
        if (!reach->in_web)
            continue;
        kd_fill_link_lane(world, &all->batches[lane / KD_BATCH], lane % KD_BATCH,
                          (kd_bond){reach->pin, mover}, 0, SLACK * reach->length);
        lane++;
    }
    for (uint32_t i = 0; i < all->reaches.crossings.count; i++) {
        kd_crossing crossing = all->reaches.crossings.items[i];
        kd_fill_link_lane(world, &all->batches[all->nearest_count + i / KD_BATCH], i % KD_BATCH,
                          (kd_bond){all->reaches.of[crossing.via].pin, crossing.mover}, 0,
                          SLACK * crossing.length);
    }
    return KD_OK;
}

static kd_status prepare_tethers(kd_world *world, void *self) {
    const tethers *all = self;
    kd_load_link_batches(world, all->batches, all->batch_count);
    return KD_OK;
}

static bool pins_rest(const kd_world *world) {
    const kd_roster *roster = &world->roster;
    for (uint32_t i = 0; i < roster->pin_count; i++)
        if (v3_largest(world->step.shift[roster->mover_of[roster->pins[i]]].xyz) != 0)
            return false;
    return true;
}

static void solve_tethers(kd_world *world, void *self) {
    const tethers *all = self;
    kd_range_fn *kernel = KD_WIDE_SELECT(kd_links, world->host.simd)->solve_tethers;
    if (all->batch_count == 0)
        return;
    kd_link_run run = {&world->step, all->batches, .pins_rest = pins_rest(world)};
    kd_share_work(world, all->nearest_count, KD_BATCHES_WORTH_A_THREAD, kernel, &run);
    run.batches += all->nearest_count;
    kd_share_work(world, all->batch_count - all->nearest_count, KD_BATCHES_WORTH_A_THREAD, kernel, &run);
}

static void hand_on(kd_world *world, const tethers *all, uint32_t link, uint32_t via, float load) {
    kd_tensions(world)[link] += load;
    if (all->reaches.of[via].pin != via)
        all->load[via] += load;
}

// From the far edge inward, each mover hands on what it holds along its way to the pin.
static void add_to_tensions(kd_world *world, void *self) {
    const tethers *all = self;
    if (all->batch_count == 0)
        return;
    float force_per_pull = kd_force_per_pull(&world->step);
    for (const kd_link_batch *batch = all->batches; batch < all->batches + all->nearest_count; batch++)
        for (int lane = 0; lane < KD_BATCH && batch->mass[lane] > 0; lane++)
            all->load[batch->b[lane] / KD_QUAD] = force_per_pull * batch->pulled[lane];
    for (uint32_t i = 0; i < all->reaches.crossings.count; i++) {
        kd_crossing crossing = all->reaches.crossings.items[i];
        float pulled = all->batches[all->nearest_count + i / KD_BATCH].pulled[i % KD_BATCH];
        hand_on(world, all, crossing.link, crossing.via, force_per_pull * pulled);
    }
    for (uint32_t i = all->reaches.count; i-- > 0;) {
        uint32_t mover = all->reaches.order[i];
        const kd_reach *reach = &all->reaches.of[mover];
        float load = all->load[mover];
        all->load[mover] = 0;
        if (load > 0) {
            hand_on(world, all, reach->link[0], reach->via[0], load * (1 - reach->share));
            hand_on(world, all, reach->link[1], reach->via[1], load * reach->share);
        }
    }
}

const kd_stage kd_tether_stage = {.size = sizeof(tethers),
                                  .plan = plan_tethers,
                                  .prepare = prepare_tethers,
                                  .solve = solve_tethers,
                                  .commit = add_to_tensions};
