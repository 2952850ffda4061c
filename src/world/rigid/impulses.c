// The stages that solve contacts between bodies: one Gauss-Seidel pass before each drift and one after it,
// colour by colour.
//
// Every substep starts from the impulses of the last. The rows are fixed for the step, so what all those
// impulses do to a body is kept as one sum, and the warm start need not visit the contacts.
#include "world/rigid/impulses.h"

#include "world/state.h"

// A contact's natural frequency times the substep. Passes cannot carry a stiffer one through a tall stack.
#define RADIANS_A_SUBSTEP 1.6f
#define DAMPING_RATIO 10.0f

#define BATCHES_WORTH_A_THREAD 48

typedef struct kd_impulse_solver {
    kd_rigid_step *rigid;
    kd_colouring colouring; // of manifolds
    kd_impulse_batch *batches;
    kd_twist *warmth; // by state: what the contacts' present impulses add to its motion
    kd_bounces bounces;
} kd_impulse_solver;

// Manifolds with two points go first, so that few batches mix the two sorts.
static bool colour_manifolds(kd_impulse_solver *solver, kd_arena *memory) {
    const kd_rigid_step *rigid = solver->rigid;
    uint32_t count = rigid->manifolds.count, next[2] = {0, 0};
    uint32_t *order = KD_TAKE(memory, uint32_t, count);
    kd_bond *pairs = KD_TAKE(memory, kd_bond, count);
    if (!order || !pairs)
        return false;
    for (uint32_t i = 0; i < count; i++)
        next[1] += rigid->manifolds.items[i].point_count == 2;
    for (uint32_t i = 0; i < count; i++) {
        const kd_manifold *manifold = &rigid->manifolds.items[i];
        uint32_t place = next[manifold->point_count != 2]++, a = manifold->states[0], b = manifold->states[1];
        order[place] = i;
        pairs[place] = (kd_bond){kd_is_immovable(rigid->mobility[a]) ? KD_NONE : a,
                                 kd_is_immovable(rigid->mobility[b]) ? KD_NONE : b};
    }
    if (!kd_colour_pairs(&solver->colouring, pairs, count, rigid->state_count, memory, memory))
        return false;
    uint32_t *manifold_in = solver->colouring.pair_in;
    for (uint32_t i = 0; i < solver->colouring.batch_count * KD_BATCH; i++)
        if (manifold_in[i] != KD_NONE)
            manifold_in[i] = order[manifold_in[i]];
    return true;
}

// NULL for a spare lane.
static kd_manifold *manifold_in(const kd_impulse_solver *solver, uint32_t batch, uint32_t lane) {
    uint32_t index = solver->colouring.pair_in[batch * KD_BATCH + lane];
    return index == KD_NONE ? NULL : &solver->rigid->manifolds.items[index];
}

static bool take_batches(kd_impulse_solver *solver, kd_arena *memory) {
    solver->batches = KD_TAKE(memory, kd_impulse_batch, solver->colouring.batch_count);
    for (uint32_t i = 0; i < solver->colouring.batch_count && !memory->failed; i++) {
        kd_impulse_batch *batch = &solver->batches[i];
        for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
            const kd_manifold *manifold = manifold_in(solver, i, lane);
            if (manifold && manifold->point_count == 2 && !batch->second)
                batch->second = KD_TAKE(memory, kd_point_row, 1);
            if (manifold && manifold->rolling_arm > 0 && !batch->rolling)
                batch->rolling = KD_TAKE(memory, kd_rolling_row, 1);
        }
    }
    return !memory->failed;
}

static float inverse_or_zero(float value) {
    return value > 0 ? 1 / value : 0;
}

static inline void fill_row(kd_impulse_row *row, uint32_t lane, const kd_mobility mobility[2],
                            kd_vec2 direction, const kd_manifold_point *point, float impulse) {
    float response = kd_response(mobility, direction, point, point);
    float lever_a = v2_cross(point->arms[0], direction), lever_b = v2_cross(point->arms[1], direction);
    row->lever[0][lane] = lever_a;
    row->lever[1][lane] = lever_b;
    row->mass[lane] = inverse_or_zero(response);
    row->impulse[lane] = impulse;
}

static uint32_t deeper_point(const kd_manifold *manifold) {
    return manifold->point_count == 2 && manifold->points[1].separation < manifold->points[0].separation;
}

static void fill_lane(const kd_rigid_step *rigid, kd_impulse_batch *batch, uint32_t lane,
                      kd_manifold *manifold) {
    kd_mobility mobility[2];
    kd_twist motion[2];
    for (int side = 0; side < 2; side++) {
        uint32_t state = manifold->states[side];
        mobility[side] = rigid->mobility[state];
        motion[side] = kd_twist_of(&rigid->states[state]);
        batch->states[side][lane] = state * KD_STATE_FLOATS;
        batch->linear[side][lane] = mobility[side].linear;
        batch->angular[side][lane] = mobility[side].angular;
        batch->immovable[side] |= (uint8_t)(kd_is_immovable(mobility[side]) << lane);
    }
    kd_vec2 normal = manifold->normal;
    batch->normal[0][lane] = normal.x;
    batch->normal[1][lane] = normal.y;
    batch->friction[lane] = manifold->friction;

    float sideways = 0, approach = 0;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        const kd_manifold_point *point = &manifold->points[i];
        kd_point_row *row = i == 0 ? &batch->first : batch->second;
        fill_row(&row->row, lane, mobility, normal, point, point->normal_impulse);
        row->separation[lane] = point->separation;
        sideways += point->tangent_impulse;
        float closing = -v2_dot(normal, kd_velocity_at(point, motion[0], motion[1]));
        approach = closing > approach ? closing : approach;
    }
    manifold->approach = -approach; // until it pushes or bounces
    fill_row(&batch->tangent, lane, mobility, v2_left(normal), &manifold->points[deeper_point(manifold)],
             sideways);
    if (manifold->rolling_arm > 0) {
        batch->rolling->arm[lane] = manifold->rolling_arm;
        batch->rolling->mass[lane] = inverse_or_zero(mobility[0].angular + mobility[1].angular);
        batch->rolling->impulse[lane] = manifold->rolling_impulse;
    }
}

static void fill_batches(uint32_t begin, uint32_t end, void *context) {
    const kd_impulse_solver *solver = context;
    for (uint32_t i = begin; i < end; i++) {
        kd_impulse_batch *batch = &solver->batches[i];
        for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
            kd_manifold *manifold = manifold_in(solver, i, lane);
            if (manifold)
                fill_lane(solver->rigid, batch, lane, manifold);
            for (int side = 0; side < 2 && !manifold; side++) {
                batch->states[side][lane] = solver->rigid->body_count * KD_STATE_FLOATS;
                batch->immovable[side] |= (uint8_t)(1 << lane);
            }
        }
    }
}

// Adds what the impulses that a batch inherited do to its bodies.
static void add_warmth(const kd_impulse_batch *batch, kd_twist *warmth) {
    for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
        float first = batch->first.row.impulse[lane], sideways = batch->tangent.impulse[lane];
        float second = batch->second ? batch->second->row.impulse[lane] : 0;
        kd_vec2 impulse = v2_rotate((kd_vec2){batch->normal[0][lane], batch->normal[1][lane]},
                                    (kd_vec2){first + second, sideways});
        for (int side = 0; side < 2; side++) {
            float moment =
                first * batch->first.row.lever[side][lane] + sideways * batch->tangent.lever[side][lane];
            if (batch->second)
                moment += second * batch->second->row.lever[side][lane];
            if (batch->rolling)
                moment += batch->rolling->impulse[lane];
            kd_twist *sum = &warmth[batch->states[side][lane] / KD_STATE_FLOATS];
            float sign = side == 0 ? -1 : 1;
            sum->velocity = v2_add_scaled(sum->velocity, sign * batch->linear[side][lane], impulse);
            sum->spin += sign * batch->angular[side][lane] * moment;
        }
    }
}

static kd_status prepare_impulses(kd_world *world, void *self) {
    kd_step *step = &world->step;
    kd_impulse_solver *solver = self;
    if (step->rigid.manifolds.count == 0)
        return KD_OK;
    *solver = (kd_impulse_solver){.rigid = &step->rigid,
                                  .warmth = KD_TAKE(&step->memory, kd_twist, step->rigid.state_count)};
    if (!colour_manifolds(solver, &step->memory) || !take_batches(solver, &step->memory))
        return kd_out_of_memory();
    kd_share_work(world, solver->colouring.batch_count, BATCHES_WORTH_A_THREAD, fill_batches, solver);
    for (uint32_t i = 0; i < solver->colouring.batch_count; i++)
        add_warmth(&solver->batches[i], solver->warmth);
    step->rigid.impulses = solver;
    return kd_list_bounces(step, &solver->bounces);
}

static void start_warm(kd_world *world, void *self) {
    (void)self;
    const kd_rigid_step *rigid = &world->step.rigid;
    kd_impulse_solver *solver = rigid->impulses;
    if (!solver)
        return;
    kd_bounce_bodies(world, &solver->bounces);
    for (uint32_t i = 0; i < rigid->body_count; i++) {
        rigid->states[i].velocity = v2_add(rigid->states[i].velocity, solver->warmth[i].velocity);
        rigid->states[i].spin += solver->warmth[i].spin;
    }
}

// Taking the motion out before a pass, and adding it after, leaves in what the pass did.
static void count_motion_as_warmth(const kd_impulse_solver *solver, float sign) {
    const kd_rigid_step *rigid = solver->rigid;
    for (uint32_t i = 0; i < rigid->body_count; i++) {
        kd_twist *warmth = &solver->warmth[i];
        warmth->velocity = v2_add_scaled(warmth->velocity, sign, rigid->states[i].velocity);
        warmth->spin += sign * rigid->states[i].spin;
    }
}

static void make_pass(const kd_world *world, const kd_impulse_solver *solver, kd_range_fn *wide,
                      kd_range_fn *one_by_one) {
    const kd_settings *settings = &world->contents.settings;
    const uint32_t *first = solver->colouring.first_batch;
    float h = world->step.h;
    kd_impulse_run run = {.states = solver->rigid->states,
                          .softness = kd_softness_of(RADIANS_A_SUBSTEP / h, DAMPING_RATIO, h),
                          .per_h = 1 / h,
                          .parting_speed = settings->parting_speed * settings->units_per_metre};
    count_motion_as_warmth(solver, -1);
    for (int colour = 0; first[colour] < solver->colouring.batch_count; colour++) {
        uint32_t count = first[colour + 1] - first[colour];
        run.batches = solver->batches + first[colour];
        if (colour == KD_OVERFLOW_COLOUR)
            one_by_one(0, count, &run);
        else
            kd_share_work(world, count, BATCHES_WORTH_A_THREAD, wide, &run);
    }
    count_motion_as_warmth(solver, 1);
}

static void push_apart(kd_world *world, void *self) {
    if (world->step.rigid.impulses)
        make_pass(world, self, KD_WIDE_SELECT(kd_impulses, world->host.simd)->push, kd_impulses_0.push);
}

static void relax_contacts(kd_world *world, void *self) {
    kd_impulse_solver *solver = self;
    if (!world->step.rigid.impulses)
        return;
    make_pass(world, solver, KD_WIDE_SELECT(kd_impulses, world->host.simd)->relax, kd_impulses_0.relax);
    kd_note_motion_before_kick(&world->step, &solver->bounces);
}

static void empty_lane(const kd_impulse_batch *batch, uint32_t lane, kd_manifold *manifold) {
    float share = manifold->point_count == 2 ? 0.5f : 1;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        manifold->points[i].normal_impulse = (i == 0 ? &batch->first : batch->second)->row.impulse[lane];
        manifold->points[i].tangent_impulse = share * batch->tangent.impulse[lane];
    }
    manifold->rolling_impulse = batch->rolling ? batch->rolling->impulse[lane] : 0;
    bool bounced = manifold->approach > 0;
    manifold->approach = bounced || batch->hardest[lane] > 0 ? fabsf(manifold->approach) : -1;
}

static void empty_batches(uint32_t begin, uint32_t end, void *context) {
    const kd_impulse_solver *solver = context;
    for (uint32_t i = begin; i < end; i++)
        for (uint32_t lane = 0; lane < KD_BATCH && manifold_in(solver, i, lane); lane++)
            empty_lane(&solver->batches[i], lane, manifold_in(solver, i, lane));
}

static kd_status report_impulses(kd_world *world, void *self) {
    kd_impulse_solver *solver = self;
    if (world->step.rigid.impulses)
        kd_share_work(world, solver->colouring.batch_count, BATCHES_WORTH_A_THREAD, empty_batches, solver);
    return KD_OK;
}

const kd_stage kd_warm_start_stage = {.solve = start_warm};

const kd_stage kd_impulse_stage = {.size = sizeof(kd_impulse_solver),
                                   .prepare = prepare_impulses,
                                   .solve = push_apart,
                                   .relax = relax_contacts,
                                   .conclude = report_impulses};
