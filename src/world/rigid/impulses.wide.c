// One pass over batches of contacts between bodies.
#include "world/rigid/impulses.h"

#include "base/wide_quads.h"

// The first record of a kd_body_state.
typedef struct wide_body {
    wide_float vx, vy, spin, angle;
} wide_body;

// A vector's worth of contacts, on its way through the phases.
typedef struct contact_lanes {
    wide_body body[2];
    wide_float parted; // how far the centres have moved apart along the normal in this step
    wide_float load;   // the normal impulse of both points
} contact_lanes;

static const uint32_t in_order[KD_BATCH] = {0, 1, 2, 3, 4, 5, 6, 7};

#define AT(field) wf_load((field) + lane)

KD_WIDE_INLINE void fetch(contact_lanes *contact, const kd_impulse_batch *batch, uint32_t lane,
                          const kd_body_state *states) {
    const uint32_t *a = batch->states[0] + lane, *b = batch->states[1] + lane;
    wide_quads of_a = wq_transpose(wq_gather_by(states, a, 1)),
               of_b = wq_transpose(wq_gather_by(states, b, 1));
    contact->body[0] = (wide_body){of_a.part[0], of_a.part[1], of_a.part[2], of_a.part[3]};
    contact->body[1] = (wide_body){of_b.part[0], of_b.part[1], of_b.part[2], of_b.part[3]};
    const float *shifts = (const float *)states + offsetof(kd_body_state, shift) / sizeof(float);
    wide_quads apart = wq_transpose(wq_sub(wq_gather_by(shifts, b, 1), wq_gather_by(shifts, a, 1)));
    contact->load = wf_zero();
    contact->parted = apart.part[0] * AT(batch->normal[0]) + apart.part[1] * AT(batch->normal[1]);
}

KD_WIDE_INLINE wide_float speed_along(const contact_lanes *contact, const kd_impulse_row *row, uint32_t lane,
                                      wide_float x, wide_float y) {
    const wide_body *a = &contact->body[0], *b = &contact->body[1];
    return ((b->vx - a->vx) * x + (b->vy - a->vy) * y) +
           (b->spin * AT(row->lever[1]) - a->spin * AT(row->lever[0]));
}

// Brings a row's impulse to `total`.
KD_WIDE_INLINE void give(contact_lanes *contact, const kd_impulse_batch *batch, kd_impulse_row *row,
                         uint32_t lane, wide_float x, wide_float y, wide_float total) {
    wide_body *a = &contact->body[0], *b = &contact->body[1];
    wide_float more = total - AT(row->impulse);
    wf_store(row->impulse + lane, total);
    wide_float on_a = more * AT(batch->linear[0]), on_b = more * AT(batch->linear[1]);
    a->vx -= on_a * x;
    a->vy -= on_a * y;
    a->spin -= more * (AT(batch->angular[0]) * AT(row->lever[0]));
    b->vx += on_b * x;
    b->vy += on_b * y;
    b->spin += more * (AT(batch->angular[1]) * AT(row->lever[1]));
}

// Across a gap, bodies may close just fast enough to meet at the end of the substep. That is for the push to
// see to, so that a bounce finds them at full speed.
KD_WIDE_INLINE wide_float press(contact_lanes *contact, const kd_impulse_batch *batch, kd_point_row *point,
                                uint32_t lane, const kd_impulse_run *run, bool pushing) {
    kd_impulse_row *row = &point->row;
    wide_float x = AT(batch->normal[0]), y = AT(batch->normal[1]), mass = AT(row->mass),
               old = AT(row->impulse);
    wide_float turned =
        contact->body[1].angle * AT(row->lever[1]) - contact->body[0].angle * AT(row->lever[0]);
    wide_float gap = AT(point->separation) + (contact->parted + turned);
    wide_float speed = speed_along(contact, row, lane, x, y);
    float_mask apart = wf_less(wf_zero(), gap);
    wide_float total = old - mass * (speed + wf_keep(apart, gap * run->per_h));
    if (pushing) {
        // The cap is on the speed of parting, and not on the bias, so that no load is too great to bear.
        kd_softness soft = run->softness;
        wide_float spring = soft.mass_share * (old - mass * (speed + soft.bias_rate * gap));
        total = wf_select(apart, total, wf_min(spring, total + mass * run->parting_speed));
        wf_store(point->gap + lane, gap);
    } else {
        // A point that opens fast loses half its impulse. Else the spring of a light body that a heavy one
        // has landed on would give back half the speed.
        float_mask opens_fast = wf_less(wf_splat(run->letting_go_speed), (gap - AT(point->gap)) * run->per_h);
        total = wf_select(apart, wf_min(total, old), total);
        total = wf_select(opens_fast, wf_min(total, 0.5f * old), total);
    }
    total = wf_max(total, wf_zero());
    give(contact, batch, row, lane, x, y, total);
    return total;
}

KD_WIDE_INLINE void rub(contact_lanes *contact, kd_impulse_batch *batch, uint32_t lane) {
    kd_impulse_row *row = &batch->tangent;
    wide_float x = -AT(batch->normal[1]), y = AT(batch->normal[0]),
               most = AT(batch->friction) * contact->load;
    wide_float total = AT(row->impulse) - AT(row->mass) * speed_along(contact, row, lane, x, y);
    give(contact, batch, row, lane, x, y, wf_clamp(total, -most, most));
}

KD_WIDE_INLINE void resist_rolling(contact_lanes *contact, const kd_impulse_batch *batch, uint32_t lane) {
    kd_rolling_row *row = batch->rolling;
    wide_body *a = &contact->body[0], *b = &contact->body[1];
    wide_float old = AT(row->impulse), most = AT(row->arm) * contact->load;
    wide_float total = wf_clamp(old - AT(row->mass) * (b->spin - a->spin), -most, most);
    wf_store(row->impulse + lane, total);
    a->spin -= (total - old) * AT(batch->angular[0]);
    b->spin += (total - old) * AT(batch->angular[1]);
}

KD_WIDE_INLINE void put_back(const wide_body *body, const uint32_t *index, unsigned immovable,
                             kd_body_state *states) {
    wide_quads records = wq_transpose((wide_quads){{body->vx, body->vy, body->spin, body->angle}});
    if (!immovable) {
        wq_scatter_by(states, index, 1, records);
        return;
    }
    float lanes[FLOAT_LANES][4];
    wq_scatter(lanes, in_order, records);
    for (int i = 0; i < FLOAT_LANES; i++)
        if (!(immovable >> i & 1))
            memcpy((float *)states + index[i], lanes[i], sizeof lanes[i]);
}

// From fetch to put_back is one long chain of dependent operations, too long for the processor to overlap
// with the next. So each phase is done for a block of vectors. Scalar code keeps to strict order.
#define BLOCK (FLOAT_LANES > 1 ? 4 : 1)
#define IN_BATCH (KD_BATCH / FLOAT_LANES)

KD_WIDE_INLINE void solve_block(const kd_impulse_run *run, uint32_t first, uint32_t count, bool pushing) {
    contact_lanes contacts[BLOCK];
    for (uint32_t i = 0; i < count; i++)
        fetch(&contacts[i], &run->batches[(first + i) / IN_BATCH], (first + i) % IN_BATCH * FLOAT_LANES,
              run->states);
    for (uint32_t i = 0; i < count; i++) {
        kd_impulse_batch *batch = &run->batches[(first + i) / IN_BATCH];
        uint32_t lane = (first + i) % IN_BATCH * FLOAT_LANES;
        contact_lanes contact = contacts[i];
        contact.load += press(&contact, batch, &batch->first, lane, run, pushing);
        if (batch->second)
            contact.load += press(&contact, batch, batch->second, lane, run, pushing);
        if (pushing)
            wf_store(batch->hardest + lane, wf_max(AT(batch->hardest), contact.load));
        contacts[i] = contact;
    }
    for (uint32_t i = 0; i < count; i++) {
        kd_impulse_batch *batch = &run->batches[(first + i) / IN_BATCH];
        uint32_t lane = (first + i) % IN_BATCH * FLOAT_LANES;
        contact_lanes contact = contacts[i];
        if (batch->rolling)
            resist_rolling(&contact, batch, lane);
        rub(&contact, batch, lane);
        put_back(&contact.body[0], batch->states[0] + lane, batch->immovable[0] >> lane, run->states);
        put_back(&contact.body[1], batch->states[1] + lane, batch->immovable[1] >> lane, run->states);
    }
}

KD_WIDE_INLINE void solve_range(kd_impulse_run run, uint32_t begin, uint32_t end, bool pushing) {
    for (uint32_t first = begin * IN_BATCH, last = end * IN_BATCH; first < last; first += BLOCK)
        solve_block(&run, first, last - first < BLOCK ? last - first : BLOCK, pushing);
}

static void push(uint32_t begin, uint32_t end, void *context) {
    solve_range(*(const kd_impulse_run *)context, begin, end, true);
}

static void relax(uint32_t begin, uint32_t end, void *context) {
    solve_range(*(const kd_impulse_run *)context, begin, end, false);
}

// Adds a multiple of each record to another, but for their last floats. The strides are in floats.
KD_WIDE_INLINE void add_twists(void *to, size_t to_stride, float scale, const void *from, size_t from_stride,
                               uint32_t begin, uint32_t end) {
    wide_quads scales = wq_gather_by((const float[]){scale, scale, scale, 0}, in_order, 0);
    for (size_t i = (size_t)begin * KD_BATCH; i < (size_t)end * KD_BATCH; i += FLOAT_LANES) {
        float *sums = (float *)to + i * to_stride;
        wide_quads more =
            wq_mul(scales, wq_gather_by((const float *)from + i * from_stride, in_order, from_stride));
        wq_scatter_by(sums, in_order, to_stride, wq_add(wq_gather_by(sums, in_order, to_stride), more));
    }
}

static void warm_up(uint32_t begin, uint32_t end, void *context) {
    const kd_impulse_solver *solver = context;
    add_twists(solver->rigid->states, KD_STATE_FLOATS, 1, solver->warmth, 4, begin, end);
}

static void open_account(uint32_t begin, uint32_t end, void *context) {
    const kd_impulse_solver *solver = context;
    add_twists(solver->warmth, 4, -1, solver->rigid->states, KD_STATE_FLOATS, begin, end);
}

static void close_account(uint32_t begin, uint32_t end, void *context) {
    const kd_impulse_solver *solver = context;
    add_twists(solver->warmth, 4, 1, solver->rigid->states, KD_STATE_FLOATS, begin, end);
}

const kd_impulse_kernels KD_WIDE_NAME(kd_impulses) = {push, relax, warm_up, open_account, close_account};
