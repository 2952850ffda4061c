// Manifolds into batches for the contact solver, and their impulses back. Manifolds are large, so they are
// visited in their own order, and seldom.
#include "world/rigid/impulses.h"

#include "world/state.h"

#include <string.h>

// What a manifold asks of its batch.
enum {
    A_IS_IMMOVABLE = 1,
    B_IS_IMMOVABLE = 2,
    HAS_TWO_POINTS = 4,
    RESISTS_ROLLING = 8,
    BOUNCES = 16
};

typedef struct reading {
    const kd_rigid_step *rigid;
    kd_bond *pairs;
    uint8_t *traits;
} reading;

static void read_traits(uint32_t begin, uint32_t end, void *context) {
    const kd_rigid_step *rigid = ((const reading *)context)->rigid;
    kd_bond *pairs = ((const reading *)context)->pairs;
    uint8_t *traits = ((const reading *)context)->traits;
    for (uint32_t i = begin; i < end; i++) {
        const kd_manifold *manifold = &rigid->manifolds.items[i];
        uint32_t a = manifold->states[0], b = manifold->states[1];
        bool a_stays = kd_is_immovable(rigid->mobility[a]), b_stays = kd_is_immovable(rigid->mobility[b]);
        pairs[i] = (kd_bond){a_stays ? KD_NONE : a, b_stays ? KD_NONE : b};
        traits[i] =
            (uint8_t)(a_stays * A_IS_IMMOVABLE | b_stays * B_IS_IMMOVABLE |
                      (manifold->point_count == 2) * HAS_TWO_POINTS |
                      (manifold->rolling_arm > 0) * RESISTS_ROLLING | (manifold->restitution > 0) * BOUNCES);
    }
}

static void furnish(kd_impulse_batch *batch, uint32_t lane, unsigned traits, kd_arena *memory) {
    batch->immovable[0] |= (uint8_t)(!!(traits & A_IS_IMMOVABLE) << lane);
    batch->immovable[1] |= (uint8_t)(!!(traits & B_IS_IMMOVABLE) << lane);
    if (traits & HAS_TWO_POINTS && !batch->second)
        batch->second = KD_TAKE(memory, kd_point_row, 1);
    if (traits & RESISTS_ROLLING && !batch->rolling)
        batch->rolling = KD_TAKE(memory, kd_rolling_row, 1);
}

// Filling a lane writes all the rest, and only the last batch has spare lanes.
static void clear_batches(kd_impulse_batch *batches, uint32_t count) {
    const size_t unfilled = offsetof(kd_impulse_batch, hardest);
    for (uint32_t i = 0; i < count; i++)
        memset((char *)&batches[i] + unfilled, 0, sizeof *batches - unfilled);
    if (count > 0)
        batches[count - 1] = (kd_impulse_batch){0};
}

// Manifolds with two points go first, so that only one batch of a colour mixes the two sorts.
static void place_colour(kd_impulse_solver *solver, int colour, const uint8_t *traits, kd_arena *memory) {
    const uint32_t *manifold_in = solver->colouring.pair_in, *first = solver->colouring.first_batch;
    uint32_t begin = first[colour] * KD_BATCH, end = first[colour + 1] * KD_BATCH, next[2] = {begin, begin};
    clear_batches(solver->batches + first[colour], first[colour + 1] - first[colour]);
    for (; end > begin && manifold_in[end - 1] == KD_NONE; end--) {
        kd_impulse_batch *batch = &solver->batches[(end - 1) / KD_BATCH];
        uint32_t lane = (end - 1) % KD_BATCH;
        batch->states[0][lane] = batch->states[1][lane] = solver->rigid->body_count * KD_STATE_FLOATS;
        furnish(batch, lane, A_IS_IMMOVABLE | B_IS_IMMOVABLE, memory);
    }
    for (uint32_t i = begin; i < end; i++)
        next[1] += !!(traits[manifold_in[i]] & HAS_TWO_POINTS);
    for (uint32_t i = begin; i < end; i++) {
        unsigned own = traits[manifold_in[i]];
        uint32_t place = solver->place_of[manifold_in[i]] = next[!(own & HAS_TWO_POINTS)]++;
        solver->bounces.count += !!(own & BOUNCES);
        if (own)
            furnish(&solver->batches[place / KD_BATCH], place % KD_BATCH, own, memory);
    }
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

static inline void fill_lane(const kd_rigid_step *rigid, kd_impulse_batch *batch, uint32_t lane,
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
    for (uint32_t i = begin; i < end; i++)
        fill_lane(solver->rigid, &solver->batches[solver->place_of[i] / KD_BATCH],
                  solver->place_of[i] % KD_BATCH, &solver->rigid->manifolds.items[i]);
}

// Adds what the impulses that a batch inherited do to one side of it.
static void add_warmth(const kd_impulse_batch *batch, int side, kd_warmth *warmth) {
    static const kd_point_row no_point;
    static const kd_rolling_row no_rolling;
    const kd_impulse_row *first = &batch->first.row, *tangent = &batch->tangent;
    const kd_impulse_row *second = batch->second ? &batch->second->row : &no_point.row;
    const float *rolling = batch->rolling ? batch->rolling->impulse : no_rolling.impulse;
    float sign = side == 0 ? -1 : 1, x[KD_BATCH], y[KD_BATCH], spin[KD_BATCH];
    for (int i = 0; i < KD_BATCH; i++) {
        float along = first->impulse[i] + second->impulse[i], across = tangent->impulse[i];
        float moment = first->impulse[i] * first->lever[side][i] +
                       second->impulse[i] * second->lever[side][i] + across * tangent->lever[side][i] +
                       rolling[i];
        x[i] = sign * batch->linear[side][i] * (along * batch->normal[0][i] - across * batch->normal[1][i]);
        y[i] = sign * batch->linear[side][i] * (along * batch->normal[1][i] + across * batch->normal[0][i]);
        spin[i] = sign * batch->angular[side][i] * moment;
    }
    for (int i = 0; i < KD_BATCH; i++) {
        if (batch->immovable[side] >> i & 1)
            continue;
        kd_warmth *sum = &warmth[batch->states[side][i] / KD_STATE_FLOATS];
        sum->velocity = v2_add(sum->velocity, (kd_vec2){x[i], y[i]});
        sum->spin += spin[i];
    }
}

typedef struct warming {
    const kd_impulse_batch *batches;
    kd_warmth *warmth;
} warming;

static void warm_range(uint32_t begin, uint32_t end, void *context) {
    const warming *job = context;
    for (uint32_t i = 2 * begin; i < 2 * end; i++)
        add_warmth(&job->batches[i / 2], (int)(i % 2), job->warmth);
}

static void warm_colour(const kd_world *world, const kd_impulse_solver *solver, int colour) {
    const uint32_t *first = solver->colouring.first_batch;
    uint32_t least = colour == KD_OVERFLOW_COLOUR ? UINT32_MAX : KD_MANIFOLDS_WORTH_A_THREAD / KD_BATCH;
    kd_share_work(world, first[colour + 1] - first[colour], least, warm_range,
                  &(warming){solver->batches + first[colour], solver->warmth});
}

kd_status kd_load_impulses(kd_world *world, kd_impulse_solver *solver) {
    kd_arena *memory = &world->step.memory;
    uint32_t count = solver->rigid->manifolds.count;
    kd_bond *pairs = KD_TAKE_DIRTY(memory, kd_bond, count);
    uint8_t *traits = KD_TAKE(memory, uint8_t, count);
    solver->warmth = KD_TAKE(memory, kd_warmth, solver->rigid->state_count + KD_BATCH);
    if (memory->failed)
        return kd_out_of_memory();
    kd_share_work(world, count, KD_MANIFOLDS_WORTH_A_THREAD, read_traits,
                  &(reading){solver->rigid, pairs, traits});
    if (!kd_colour_pairs(&solver->colouring, pairs, count, solver->rigid->state_count, memory, memory))
        return kd_out_of_memory();
    solver->place_of = (uint32_t *)pairs; // which have served
    solver->batches = KD_TAKE_DIRTY(memory, kd_impulse_batch, solver->colouring.batch_count);
    for (int colour = 0; colour <= KD_OVERFLOW_COLOUR && !memory->failed; colour++)
        place_colour(solver, colour, traits, memory);
    if (memory->failed)
        return kd_out_of_memory();
    kd_share_work(world, count, KD_MANIFOLDS_WORTH_A_THREAD, fill_batches, solver);
    for (int colour = 0; colour <= KD_OVERFLOW_COLOUR; colour++)
        warm_colour(world, solver, colour);
    return KD_OK;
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
        empty_lane(&solver->batches[solver->place_of[i] / KD_BATCH], solver->place_of[i] % KD_BATCH,
                   &solver->rigid->manifolds.items[i]);
}

void kd_unload_impulses(const kd_world *world, kd_impulse_solver *solver) {
    kd_share_work(world, solver->rigid->manifolds.count, KD_MANIFOLDS_WORTH_A_THREAD, empty_batches, solver);
}
