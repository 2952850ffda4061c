// One step of the world, from start to end.
#include "base/float_mode.h"
#include "base/memory.h"
#include "world/collide/collider.h"
#include "world/state.h"

// In the order in which they act. What comes later has the last word, so contacts follow all constraints.
static const kd_stage *const stages[] = {
    // Bodies: their kick; manifolds; joints, then contacts; their drift; anchors follow.
    &kd_body_stage,
    &kd_manifold_stage,
    &kd_body_grab_stage,
    &kd_warm_start_stage, // of contacts, which joints must see
    &kd_joint_stage,
    &kd_impulse_stage, // its `conclude` writes the impulses to the manifolds
    &kd_drift_stage,
    &kd_guard_stage,
    &kd_boarding_stage,

    // Forces and grabs.
    &kd_wind_stage,
    &kd_grab_stage,

    // Chains, the links that are left, then tethers.
    &kd_chain_stage,
    &kd_link_stage,
    &kd_tether_stage,

    // Angles, bends, volumes and clusters.
    &kd_angle_stage,
    &kd_bend_stage,
    &kd_volume_stage,
    &kd_cluster_stage,

    // Contacts, and the events that come of them.
    &kd_brush_stage,
    &kd_contact_stage,
    &kd_body_meeting_stage,
    &kd_alighting_stage,
    &kd_touch_stage,

    // Colliders reach their new places once all else has seen the old.
    &kd_collider_stage,

    // What may remove things.
    &kd_break_stage,
};

#define FOR_EACH_STAGE(i, hook)                                                                              \
    for (size_t i = 0; (i) < KD_COUNT_OF(stages); (i)++)                                                     \
        if (stages[i]->hook)

_Static_assert(KD_COUNT_OF(stages) <= KD_MOST_STAGES, "the plan has a place for each stage");

static kd_status refresh_plan(kd_world *world) {
    kd_plan *plan = &world->plan;
    if (!plan->stale)
        return KD_OK;
    kd_arena_rewind(&plan->memory);
    KD_TRY(kd_list_awake_links(world));
    for (size_t i = 0; i < KD_COUNT_OF(stages); i++) {
        plan->stages[i] = kd_arena_take(&plan->memory, 1, stages[i]->size);
        if (!plan->stages[i])
            return kd_out_of_memory();
        if (stages[i]->plan)
            KD_TRY(stages[i]->plan(world, plan->stages[i]));
    }
    plan->stale = false;
    return KD_OK;
}

static kd_status wake_the_disturbed(kd_world *world) {
    kd_step *step = &world->step;
    if (!KD_DIRTY_ROOM(&step->memory, step->woken, KD_TABLE(world, PARTICLE)->live))
        return kd_out_of_memory();
    KD_TRY(kd_refresh_roster(world));
    kd_wake_around_pins(world);
    for (int awake = -1; awake != world->awake;) { // what wakes may wake more
        awake = world->awake;
        FOR_EACH_STAGE (i, wake)
            KD_TRY(stages[i]->wake(world));
    }
    KD_TRIM(&step->memory, step->woken, step->woken.count);
    return KD_OK;
}

static kd_status prepare_step(kd_world *world, double dt) {
    int substeps = (int)world->contents.settings.substeps;
    kd_arena_rewind(&world->step.memory);
    world->step = (kd_step){
        .memory = world->step.memory, .dt = (float)dt, .h = (float)(dt / substeps), .substeps = substeps};
    KD_TRY(wake_the_disturbed(world));
    KD_TRY(kd_refresh_roster(world));
    KD_TRY(refresh_plan(world));
    KD_TRY(kd_load_movers(world));
    FOR_EACH_STAGE (i, prepare)
        KD_TRY(stages[i]->prepare(world, world->plan.stages[i]));
    return KD_OK;
}

static void take_substep(kd_world *world) {
    kd_kick_and_drift(world);
    FOR_EACH_STAGE (i, solve)
        stages[i]->solve(world, world->plan.stages[i]);
    kd_derive_velocities(world);
    FOR_EACH_STAGE (i, relax)
        stages[i]->relax(world, world->plan.stages[i]);
}

static kd_status finish_step(kd_world *world, double dt) {
    KD_TRY(kd_check_movers(world));
    FOR_EACH_STAGE (i, conclude)
        KD_TRY(stages[i]->conclude(world, world->plan.stages[i]));
    uint32_t *islands = KD_TAKE(&world->step.memory, uint32_t, 2 * (size_t)world->roster.count);
    if (!islands)
        return kd_out_of_memory();

    // Nothing can fail from here on.
    kd_store_movers(world);
    FOR_EACH_STAGE (i, commit)
        stages[i]->commit(world, world->plan.stages[i]);
    kd_put_islands_to_sleep(world, islands);
    world->contents.settings.time += dt;
    world->contents.settings.steps++;
    return KD_OK;
}

static kd_status take_step(kd_world *world, double dt) {
    KD_TRY(prepare_step(world, dt));
    for (kd_step *step = &world->step; step->substep < step->substeps; step->substep++)
        take_substep(world);
    return finish_step(world, dt);
}

kd_status kd_world_step(kd_world *world, double dt) {
    KD_REQUIRE(world, "world must not be NULL");
    KD_REQUIRE(dt == 0 || (dt >= 1e-9 && dt <= 1000), "dt must be 0, or from 1e-9 to 1000");
    world->step.events.count = 0;
    kd_float_mode mode = kd_float_mode_suspend();
    kd_status status = dt > 0 ? take_step(world, dt) : KD_OK;
    if (status) {
        kd_undo_waking(world);
        kd_world_reindex(world);
    }
    kd_float_mode_resume(mode);
    return status;
}

const kd_world_event *kd_world_events(const kd_world *world, int *count) {
    if (count)
        *count = world ? (int)world->step.events.count : 0;
    return world ? world->step.events.items : NULL;
}
