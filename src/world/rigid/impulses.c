// The stages that solve contacts between bodies: one Gauss-Seidel pass before each drift and one after it,
// colour by colour.
//
// Every substep starts from the impulses of the last. The rows are fixed for the step, so what all those
// impulses do to a body is kept as one sum, and the warm start need not visit the contacts.
#include "world/rigid/impulses.h"

#include "world/check.h"
#include "world/state.h"

// A contact's natural frequency times the substep. Passes cannot carry a stiffer one through a tall stack.
#define RADIANS_A_SUBSTEP 1.4f
#define DAMPING_RATIO 4.0f

#define BATCHES_WORTH_A_THREAD 48
#define BODIES_WORTH_A_THREAD 1024

static kd_status prepare_impulses(kd_world *world, void *self) {
    kd_step *step = &world->step;
    kd_impulse_solver *solver = self;
    if (step->rigid.manifolds.count == 0)
        return KD_OK;
    *solver = (kd_impulse_solver){.rigid = &step->rigid};
    KD_TRY(kd_load_impulses(world, solver));
    KD_TRY(kd_plan_parting(world, solver->batches, solver->colouring.batch_count,
                           RADIANS_A_SUBSTEP * RADIANS_A_SUBSTEP / step->h, &solver->parting));
    step->rigid.impulses = solver;
    return kd_list_bounces(step, &solver->bounces);
}

static const kd_impulse_kernels *kernels_of(const kd_world *world) {
    return KD_WIDE_SELECT(kd_impulses, world->host.simd);
}

static void visit_bodies(const kd_world *world, kd_impulse_solver *solver, kd_range_fn *kernel) {
    kd_share_work(world, (solver->rigid->body_count + KD_BATCH - 1) / KD_BATCH,
                  BODIES_WORTH_A_THREAD / KD_BATCH, kernel, solver);
}

static void start_warm(kd_world *world, void *self) {
    (void)self;
    kd_impulse_solver *solver = world->step.rigid.impulses;
    if (!solver)
        return;
    kd_slide_apart(&world->step, &solver->parting);
    kd_bounce_bodies(world, &solver->bounces);
    visit_bodies(world, solver, kernels_of(world)->warm_up);
}

static void make_pass(const kd_world *world, kd_impulse_solver *solver, kd_range_fn *wide,
                      kd_range_fn *one_by_one) {
    const kd_settings *settings = &world->contents.settings;
    const uint32_t *first = solver->colouring.first_batch;
    float h = world->step.h;
    kd_impulse_run run = {.states = solver->rigid->states,
                          .softness = kd_softness_of(RADIANS_A_SUBSTEP / h, DAMPING_RATIO, h),
                          .per_h = 1 / h,
                          .letting_go_speed = KD_LEAST_BOUNCING_SPEED * settings->units_per_meter,
                          .parting_speed = settings->parting_speed * settings->units_per_meter};
    visit_bodies(world, solver, kernels_of(world)->open_account);
    for (int colour = 0; first[colour] < solver->colouring.batch_count; colour++) {
        uint32_t count = first[colour + 1] - first[colour];
        run.batches = solver->batches + first[colour];
        if (colour == KD_OVERFLOW_COLOUR)
            one_by_one(0, count, &run);
        else
            kd_share_work(world, count, BATCHES_WORTH_A_THREAD, wide, &run);
    }
    visit_bodies(world, solver, kernels_of(world)->close_account);
}

static void push_apart(kd_world *world, void *self) {
    if (world->step.rigid.impulses)
        make_pass(world, self, kernels_of(world)->push, kd_impulses_0.push);
}

static void relax_contacts(kd_world *world, void *self) {
    kd_impulse_solver *solver = self;
    if (!world->step.rigid.impulses)
        return;
    make_pass(world, solver, kernels_of(world)->relax, kd_impulses_0.relax);
    kd_note_motion_before_kick(&world->step, &solver->bounces);
}

static kd_status report_impulses(kd_world *world, void *self) {
    kd_impulse_solver *solver = self;
    if (!world->step.rigid.impulses)
        return KD_OK;
    kd_unload_impulses(world, self);
    kd_arena_give_back(&world->step.memory, solver->batches,
                       solver->colouring.batch_count * sizeof *solver->batches);
    return KD_OK;
}

const kd_stage kd_warm_start_stage = {.solve = start_warm};

const kd_stage kd_impulse_stage = {.size = sizeof(kd_impulse_solver),
                                   .prepare = prepare_impulses,
                                   .solve = push_apart,
                                   .relax = relax_contacts,
                                   .conclude = report_impulses};
