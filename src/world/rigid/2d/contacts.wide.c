// Passes over batches of contacts between bodies in the plane.
#include "world/rigid/2d/contact_batch.h"

#include "world/rigid/2d/wide_body.h"

// A vector's worth of contacts, on its way through the phases.
typedef struct contact_lanes {
    wide_body body[2];
    wide_float parted; // how far the centres have moved apart along the normal in this step
} contact_lanes;

#define AT(field) wf_load((field) + lane)

KD_WIDE_INLINE void fetch(contact_lanes *contact, const kd_planar_contact_batch *batch, uint32_t lane,
                          const kd_body_states *states) {
    const uint32_t *a = batch->states[0] + lane, *b = batch->states[1] + lane;
    contact->body[0] = wb_gather(states->velocity, a);
    contact->body[1] = wb_gather(states->velocity, b);
    wide_quads apart =
        wq_transpose(wq_sub(wq_gather_by(states->pose, b, 1), wq_gather_by(states->pose, a, 1)));

    contact->parted = apart.part[0] * AT(batch->normal[0]) + apart.part[1] * AT(batch->normal[1]);
}

KD_WIDE_INLINE wide_float speed_along(const contact_lanes *contact, const kd_contact_row *row, uint32_t lane,
                                      wide_float x, wide_float y) {
    const wide_body *a = &contact->body[0], *b = &contact->body[1];
    return ((b->vx - a->vx) * x + (b->vy - a->vy) * y) +
           (b->spin * AT(row->lever[1]) - a->spin * AT(row->lever[0]));
}

KD_WIDE_INLINE wide_float gap_of(const contact_lanes *contact, const kd_point_row *point, uint32_t lane) {
    wide_float turned =
        contact->body[1].angle * AT(point->row.lever[1]) - contact->body[0].angle * AT(point->row.lever[0]);
    return AT(point->separation) + (contact->parted + turned);
}

KD_WIDE_INLINE void apply_linear(contact_lanes *contact, const kd_planar_contact_batch *batch, uint32_t lane,
                                 wide_float x, wide_float y) {
    contact->body[0].vx -= AT(batch->linear[0][0]) * x;
    contact->body[0].vy -= AT(batch->linear[0][1]) * y;
    contact->body[1].vx += AT(batch->linear[1][0]) * x;
    contact->body[1].vy += AT(batch->linear[1][1]) * y;
}

KD_WIDE_INLINE void turn_by(contact_lanes *contact, const kd_planar_contact_batch *batch,
                            const kd_contact_row *row, uint32_t lane, wide_float impulse) {
    contact->body[0].spin -= impulse * (AT(batch->angular[0]) * AT(row->lever[0]));
    contact->body[1].spin += impulse * (AT(batch->angular[1]) * AT(row->lever[1]));
}

typedef struct pass {
    kd_body_states states;
    kd_planar_contact_batch *batches;
    const kd_contact_traits *traits;
    kd_softness softness;
    float per_h, parting_speed;
    float (*least_speeds)[KD_MOST_POINTS][KD_BATCH];
    bool tallies;
} pass;

// A contact in a pass. Its rows change only the spins and the speed along the normal, and the velocities take
// the sum of the impulses at the end. That is less work than a change of velocity for each row.
typedef struct solving {
    contact_lanes lanes;
    wide_float speed;       // of the centres, along the normal
    wide_float load, given; // the normal impulse of both points, and what this pass has added to it
} solving;

KD_WIDE_INLINE wide_float turning_speed(const solving *contact, const kd_contact_row *row, uint32_t lane) {
    return contact->lanes.body[1].spin * AT(row->lever[1]) - contact->lanes.body[0].spin * AT(row->lever[0]);
}

// Brings a row's impulse to `total`, and returns the change. Only the spins feel it.
KD_WIDE_INLINE wide_float give(solving *contact, const kd_planar_contact_batch *batch, kd_contact_row *row,
                               uint32_t lane, wide_float total) {
    wide_float more = total - AT(row->impulse);
    turn_by(&contact->lanes, batch, row, lane, more);
    wf_store(row->impulse + lane, total);
    return more;
}

// Across a gap, bodies may close just fast enough to meet at the end of the substep. That is for the push to
// see to, so that a bounce finds them at full speed.
KD_WIDE_INLINE wide_float press(const solving *contact, const kd_planar_contact_batch *batch,
                                const kd_point_row *point, uint32_t lane, const pass *run, bool pushing) {
    const kd_contact_row *row = &point->row;
    wide_float mass = AT(row->mass), old = AT(row->impulse);
    wide_float gap = gap_of(&contact->lanes, point, lane),
               speed = contact->speed + turning_speed(contact, row, lane);
    float_mask apart = wf_less(wf_zero(), gap);
    wide_float total = old - mass * (speed + wf_max(gap * run->per_h, wf_zero()));
    if (pushing) {
        // The cap is on the speed of parting, and not on the bias, so that no load is too great to bear.
        kd_softness soft = run->softness;
        wide_float spring = soft.mass_share * (old - mass * (speed + soft.bias_rate * gap));
        total = wf_select(apart, total, wf_min(spring, total + mass * run->parting_speed));
    } else {
        total = wf_select(apart, wf_min(total, old), total);
    }
    if (run->least_speeds) {
        wide_float least = AT(run->least_speeds[batch - run->batches][point != &batch->first]);
        total = wf_select(wf_less(wf_zero(), least), wf_max(total, old - mass * (speed - least)), total);
    }
    return wf_max(total, wf_zero());
}

KD_WIDE_INLINE void press_points(solving *contact, kd_planar_contact_batch *batch, uint32_t lane,
                                 const pass *run, bool has_two, bool pushing) {
    const wide_body *a = &contact->lanes.body[0], *b = &contact->lanes.body[1];
    contact->speed = (b->vx - a->vx) * AT(batch->normal[0]) + (b->vy - a->vy) * AT(batch->normal[1]);
    contact->load = press(contact, batch, &batch->first, lane, run, pushing);
    contact->given = give(contact, batch, &batch->first.row, lane, contact->load);
    if (has_two) {
        contact->speed += contact->given * AT(batch->normal_mobility);
        wide_float total = press(contact, batch, &batch->second, lane, run, pushing);
        contact->load += total;
        contact->given += give(contact, batch, &batch->second.row, lane, total);
    }
}

// Returns the change in the impulse of friction.
KD_WIDE_INLINE wide_float rub(solving *contact, kd_planar_contact_batch *batch, uint32_t lane) {
    const wide_body *a = &contact->lanes.body[0], *b = &contact->lanes.body[1];
    kd_contact_row *row = &batch->tangent;
    wide_float sliding =
        ((b->vy - a->vy) * AT(batch->normal[0]) - (b->vx - a->vx) * AT(batch->normal[1]) - AT(batch->belt)) +
        (contact->given * AT(batch->skew_mobility) + turning_speed(contact, row, lane));
    wide_float most = AT(batch->friction) * contact->load;
    return give(contact, batch, row, lane, wf_clamp(AT(row->impulse) - AT(row->mass) * sliding, -most, most));
}

KD_WIDE_INLINE void apply_torque(contact_lanes *contact, const kd_planar_contact_batch *batch, uint32_t lane,
                                 wide_float impulse) {
    contact->body[0].spin -= impulse * AT(batch->angular[0]);
    contact->body[1].spin += impulse * AT(batch->angular[1]);
}

KD_WIDE_INLINE void resist_rolling(solving *contact, kd_planar_contact_batch *batch, uint32_t lane) {
    wide_float old = AT(batch->rolling.impulse), most = AT(batch->rolling.arm) * contact->load;
    wide_float total =
        old - AT(batch->rolling.mass) * (contact->lanes.body[1].spin - contact->lanes.body[0].spin);
    total = wf_clamp(total, -most, most);
    wf_store(batch->rolling.impulse + lane, total);
    apply_torque(&contact->lanes, batch, lane, total - old);
}

// From gather to scatter is one long chain of dependent operations, too long for the processor to overlap
// with the next. So each phase is done for a block of vectors. Scalar code keeps to strict order.
#define BLOCK (FLOAT_LANES > 1 ? 4 : 1)
#define IN_BATCH (KD_BATCH / FLOAT_LANES)

KD_WIDE_INLINE void solve_block(const pass *run, size_t first, size_t count, bool pushing) {
    solving contacts[BLOCK];
    for (size_t i = 0; i < count; i++)
        fetch(&contacts[i].lanes, &run->batches[(first + i) / IN_BATCH], (first + i) % IN_BATCH * FLOAT_LANES,
              &run->states);
    for (size_t i = 0; i < count; i++) {
        kd_planar_contact_batch *batch = &run->batches[(first + i) / IN_BATCH];
        uint32_t lane = (first + i) % IN_BATCH * FLOAT_LANES;
        solving contact = contacts[i];
        press_points(&contact, batch, lane, run, run->traits[(first + i) / IN_BATCH].points > 1, pushing);
        if (pushing)
            wf_store(batch->hardest + lane, wf_max(AT(batch->hardest), contact.load));
        contacts[i].load = contact.load;
        contacts[i].given = contact.given;
        for (int side = 0; side < 2; side++)
            contacts[i].lanes.body[side].spin = contact.lanes.body[side].spin;
    }
    for (size_t i = 0; i < count; i++) {
        kd_planar_contact_batch *batch = &run->batches[(first + i) / IN_BATCH];
        uint32_t lane = (first + i) % IN_BATCH * FLOAT_LANES;
        solving contact = contacts[i];
        if (run->traits[(first + i) / IN_BATCH].rolls)
            resist_rolling(&contact, batch, lane);
        wide_float friction = rub(&contact, batch, lane), x = AT(batch->normal[0]), y = AT(batch->normal[1]);
        apply_linear(&contact.lanes, batch, lane, contact.given * x - friction * y,
                     contact.given * y + friction * x);
        if (!pushing && run->tallies) {
            wf_store(batch->sums[0] + lane, AT(batch->sums[0]) + contact.load);
            wf_store(batch->sums[1] + lane, AT(batch->sums[1]) + AT(batch->tangent.impulse));
        }
        for (int side = 0; side < 2; side++)
            wb_scatter(run->states.velocity, batch->states[side] + lane, contact.lanes.body[side]);
    }
}

KD_WIDE_INLINE void solve_range(const kd_contact_solver *solver, uint32_t begin, uint32_t end, bool pushing) {
    const pass run = {solver->group->bodies,
                      solver->batches,
                      solver->traits,
                      solver->softness,
                      1 / solver->group->h,
                      solver->parting_speed,
                      solver->bounces.least_speeds,
                      solver->tallies};
    for (uint32_t first = begin * IN_BATCH, last = end * IN_BATCH; first < last; first += BLOCK)
        solve_block(&run, first, last - first < BLOCK ? last - first : BLOCK, pushing);
}

static void push(uint32_t begin, uint32_t end, void *context) {
    solve_range(context, begin, end, true);
}

static void relax(uint32_t begin, uint32_t end, void *context) {
    solve_range(context, begin, end, false);
}

KD_WIDE_INLINE wide_float inverse_or_zero(wide_float value) {
    return wf_keep(wf_less(wf_zero(), value), 1.0f / value);
}

// As kd_mobility_along, but for the least.
KD_WIDE_INLINE wide_float mobility_along(const kd_planar_contact_batch *batch, int side, uint32_t lane,
                                         wide_float x, wide_float y) {
    wide_float along_x = AT(batch->linear[side][0]), along_y = AT(batch->linear[side][1]);
    return wf_select(wf_equal(along_x, along_y), along_x, along_x * x * x + along_y * y * y);
}

// `arms` are those of a and then of b. A row drops out if it gives neither side its `least` response.
KD_WIDE_INLINE void load_row(const kd_planar_contact_batch *batch, kd_contact_row *row, uint32_t lane,
                             wide_quads arms, wide_float x, wide_float y, wide_float impulse,
                             float_mask present, const wide_float least[2]) {
    wide_float a = arms.part[0] * y - arms.part[1] * x, b = arms.part[2] * y - arms.part[3] * x;
    const wide_float linear[2] = {mobility_along(batch, 0, lane, x, y), mobility_along(batch, 1, lane, x, y)};
    const wide_float angular[2] = {AT(batch->angular[0]) * a * a, AT(batch->angular[1]) * b * b};
    wide_float response = linear[0] + linear[1] + angular[0] + angular[1];
    present &= wf_less(least[0], linear[0] + angular[0]) | wf_less(least[1], linear[1] + angular[1]);
    wf_store(row->lever[0] + lane, a);
    wf_store(row->lever[1] + lane, b);
    wf_store(row->mass + lane, wf_keep(present, inverse_or_zero(response)));
    wf_store(row->impulse + lane, wf_keep(present, impulse));
}

#define FIELD(contacts, member)                                                                              \
    wq_transpose(wq_gather_at((const void *const *)(contacts), offsetof(kd_planar_contact, member)))

KD_WIDE_INLINE void load_rows(kd_planar_contact_batch *batch, uint32_t lane, kd_body_contact *const *contacts,
                              float h, const wide_float least[2]) {
    wide_quads surface = FIELD(contacts, any.normal), form = FIELD(contacts, any.separation),
               first = FIELD(contacts, arms[0]), second = FIELD(contacts, arms[1]);
    wide_quads depths = FIELD(contacts, separations), forces = FIELD(contacts, any.pair.normal), deeper;
    wide_float x = surface.part[0], y = surface.part[1];
    float_mask has_one = wf_less(wf_zero(), form.part[3]), has_two = wf_less(wf_splat(1), form.part[3]);
    for (int k = 0; k < 4; k++)
        deeper.part[k] = wf_select(wf_less(depths.part[1], depths.part[0]), second.part[k], first.part[k]);
    wf_store(batch->normal[0] + lane, x);
    wf_store(batch->normal[1] + lane, y);
    wide_float along_x = AT(batch->linear[0][0]) + AT(batch->linear[1][0]),
               along_y = AT(batch->linear[0][1]) + AT(batch->linear[1][1]);
    wf_store(batch->normal_mobility + lane, along_x * x * x + along_y * y * y);
    wf_store(batch->skew_mobility + lane, (along_y - along_x) * x * y);
    wf_store(batch->friction + lane, surface.part[3]);
    wide_quads belt = FIELD(contacts, any.pair.flags); // it follows them
    wf_store(batch->belt + lane, belt.part[2] * x - belt.part[1] * y);
    wf_store(batch->first.separation + lane, depths.part[0]);
    wf_store(batch->second.separation + lane, depths.part[1]);
    load_row(batch, &batch->first.row, lane, first, x, y, h * forces.part[0], has_one, least);
    load_row(batch, &batch->second.row, lane, second, x, y, h * forces.part[1], has_two, least);
    load_row(batch, &batch->tangent, lane, deeper, -y, x, h * forces.part[2], has_one, least);
    wf_store(batch->rolling.arm + lane, form.part[1]);
    wf_store(batch->rolling.mass + lane, inverse_or_zero(AT(batch->angular[0]) + AT(batch->angular[1])));
    wf_store(batch->rolling.impulse + lane, wf_keep(wf_less(wf_zero(), form.part[1]), h * forces.part[3]));
}

// Adds what the inherited impulses do to each body.
KD_WIDE_INLINE void add_warm_start(const kd_planar_contact_batch *batch, uint32_t lane, float *warm_start) {
    kd_planar_velocity *sums = (kd_planar_velocity *)warm_start;
    wide_float x = AT(batch->normal[0]), y = AT(batch->normal[1]);
    contact_lanes contact = {
        {wb_gather(sums, batch->states[0] + lane), wb_gather(sums, batch->states[1] + lane)}};
    wide_float load = AT(batch->first.row.impulse) + AT(batch->second.row.impulse),
               friction = AT(batch->tangent.impulse);
    apply_linear(&contact, batch, lane, load * x - friction * y, load * y + friction * x);
    turn_by(&contact, batch, &batch->first.row, lane, AT(batch->first.row.impulse));
    turn_by(&contact, batch, &batch->second.row, lane, AT(batch->second.row.impulse));
    turn_by(&contact, batch, &batch->tangent, lane, friction);
    apply_torque(&contact, batch, lane, AT(batch->rolling.impulse));
    for (int side = 0; side < 2; side++)
        wb_scatter(sums, batch->states[side] + lane, contact.body[side]);
}

KD_WIDE_INLINE void load_lanes(const kd_contact_solver *solver, kd_planar_contact_batch *batch, uint32_t lane,
                               kd_body_contact *const *contacts) {
    const kd_body_states *states = &solver->group->bodies;
    contact_lanes contact;
    wide_float least[2];
    for (int side = 0; side < 2; side++) {
        wide_quads mobility = wq_transpose(wq_gather_by(states->mobility, batch->states[side] + lane, 1));
        wf_store(batch->linear[side][0] + lane, mobility.part[0]);
        wf_store(batch->linear[side][1] + lane, mobility.part[1]);
        wf_store(batch->angular[side] + lane, mobility.part[2]);
        least[side] = KD_LEAST_MOBILITY_SHARE * mobility.part[3];
        contact.body[side] = wb_gather(states->velocity, batch->states[side] + lane);
    }
    load_rows(batch, lane, contacts, solver->group->h, least);
    wide_float x = AT(batch->normal[0]), y = AT(batch->normal[1]);
    wf_store(batch->approach[0] + lane,
             wf_max(-speed_along(&contact, &batch->first.row, lane, x, y), wf_zero()));
    wf_store(batch->approach[1] + lane,
             wf_max(-speed_along(&contact, &batch->second.row, lane, x, y), wf_zero()));
    add_warm_start(batch, lane, solver->warm_start);
}

static kd_planar_contact_batch *batch_at(const kd_contact_solver *solver, uint32_t index) {
    return (kd_planar_contact_batch *)solver->batches + index;
}

static void load(uint32_t begin, uint32_t end, void *context) {
    const kd_contact_solver *solver = context;
    kd_planar_contact nothing = {0};
    kd_body_contact *contacts[KD_BATCH];
    for (uint32_t index = begin; index < end; index++) {
        kd_planar_contact_batch *batch = batch_at(solver, index);
        kd_list_batch(solver, index, end, &nothing.any, contacts, batch->states);
        memset(batch->hardest, 0, sizeof batch->hardest);
        memset(batch->sums, 0, sizeof batch->sums);
        for (uint32_t lane = 0; lane < KD_BATCH; lane += FLOAT_LANES)
            load_lanes(solver, batch, lane, contacts + lane);
    }
}

KD_WIDE_INLINE float_mask is_striking(const contact_lanes *contact, const kd_planar_contact_batch *batch,
                                      const kd_point_row *point, uint32_t lane,
                                      const kd_contact_solver *solver) {
    wide_float closing = -speed_along(contact, &point->row, lane, AT(batch->normal[0]), AT(batch->normal[1]));
    wide_float load = AT(batch->first.row.impulse) + AT(batch->second.row.impulse);
    return wf_less(wf_splat(solver->least_bouncing_speed), closing) &
           wf_at_most(gap_of(contact, point, lane), closing * solver->group->h) &
           wf_less(KD_LEAST_BLOW_OVER_LOAD * load, closing * AT(point->row.mass));
}

static void find_strikes(uint32_t begin, uint32_t end, void *context) {
    const kd_contact_solver *solver = context;
    for (uint32_t index = begin; index < end; index++) {
        const kd_planar_contact_batch *batch = batch_at(solver, index);
        kd_contact_traits *traits = &solver->traits[index];
        unsigned striking = 0;
        for (uint32_t lane = 0; traits->bouncing && lane < KD_BATCH; lane += FLOAT_LANES) {
            contact_lanes contact;
            fetch(&contact, batch, lane, &solver->group->bodies);
            float_mask strikes = is_striking(&contact, batch, &batch->first, lane, solver);
            if (traits->points > 1)
                strikes |= is_striking(&contact, batch, &batch->second, lane, solver);
            striking |= wf_lanes_set(strikes) << lane;
        }
        traits->striking = (uint8_t)(striking & traits->bouncing);
    }
}

// Impulses are kept as forces, so that the substep may change.
KD_WIDE_INLINE void unload_lanes(const kd_contact_solver *solver, const kd_planar_contact_batch *batch,
                                 uint32_t lane, kd_body_contact *const *contacts) {
    float rate = 1 / solver->group->h;
    contact_lanes contact;
    fetch(&contact, batch, lane, &solver->group->bodies);
    wide_float first = gap_of(&contact, &batch->first, lane), second = gap_of(&contact, &batch->second, lane),
               distance = wf_min(first, second), landed = distance + kd_touch_range(solver->group->world);
    // A point that is still in the air has not struck, however fast it comes.
    wide_float approach = wf_max(wf_keep(wf_at_most(first, landed), AT(batch->approach[0])),
                                 wf_keep(wf_at_most(second, landed), AT(batch->approach[1])));
    wide_float impulse = wf_max(AT(batch->sums[0]), wf_min(AT(batch->hardest), wf_splat(1e-30f)));
    wide_quads outcome = {{approach + 0.0f, impulse + 0.0f, distance, AT(batch->sums[1]) + 0.0f}};
    wide_quads forces = {
        {rate * AT(batch->first.row.impulse) + 0.0f, rate * AT(batch->second.row.impulse) + 0.0f,
         rate * AT(batch->tangent.impulse) + 0.0f, rate * AT(batch->rolling.impulse) + 0.0f}};
    wq_scatter_at((void *const *)contacts, offsetof(kd_body_contact, approach), wq_transpose(outcome));
    wq_scatter_at((void *const *)contacts, offsetof(kd_body_contact, pair.normal), wq_transpose(forces));
}

static void unload(uint32_t begin, uint32_t end, void *context) {
    const kd_contact_solver *solver = context;
    kd_body_contact nothing, *contacts[KD_BATCH];
    for (uint32_t index = begin; index < end; index++) {
        const kd_planar_contact_batch *batch = batch_at(solver, index);
        kd_list_batch(solver, index, end, &nothing, contacts, NULL);
        for (uint32_t lane = 0; lane < KD_BATCH; lane += FLOAT_LANES)
            unload_lanes(solver, batch, lane, contacts + lane);
    }
}

#if KD_WIDE_BITS == 0
static void unload_lane(const kd_contact_solver *solver, const kd_contact_entry *entry) {
    unload_lanes(solver, batch_at(solver, entry->lane / KD_BATCH), entry->lane % KD_BATCH, &entry->contact);
}

static void reload_lane(const kd_contact_solver *solver, const kd_contact_entry *entry) {
    kd_planar_contact_batch *batch = batch_at(solver, entry->lane / KD_BATCH);
    uint32_t lane = entry->lane % KD_BATCH;
    const float approach[] = {batch->approach[0][lane], batch->approach[1][lane]};
    float *impulses[] = {batch->first.row.impulse, batch->second.row.impulse, batch->tangent.impulse,
                         batch->rolling.impulse};
    for (size_t i = 0; i < KD_COUNT_OF(impulses); i++)
        impulses[i][lane] = -impulses[i][lane];
    add_warm_start(batch, lane, solver->warm_start);
    load_lanes(solver, batch, lane, &entry->contact);
    const float *separations = ((const kd_planar_contact *)entry->contact)->separations;
    contact_lanes contact;
    fetch(&contact, batch, lane, &solver->group->bodies);
    batch->first.separation[lane] += separations[0] - gap_of(&contact, &batch->first, lane);
    batch->second.separation[lane] += separations[1] - gap_of(&contact, &batch->second, lane);
    for (int i = 0; i < 2 && batch->hardest[lane] > 0; i++)
        batch->approach[i][lane] = approach[i];
}

static kd_point_view point_of(const kd_contact_solver *solver, const kd_contact_entry *entry, int index) {
    kd_planar_contact_batch *batch = batch_at(solver, entry->lane / KD_BATCH);
    kd_point_row *point = index == 0 ? &batch->first : &batch->second;
    uint32_t lane = entry->lane % KD_BATCH;
    return (kd_point_view){point->separation + lane, point->separation + lane, point->row.mass[lane],
                           point->row.impulse[lane]};
}

static void tally(const kd_contact_solver *solver, const kd_contact_entry *entry, float blow,
                  kd_vec3 friction, float speed) {
    kd_planar_contact_batch *batch = batch_at(solver, entry->lane / KD_BATCH);
    uint32_t lane = entry->lane % KD_BATCH;
    batch->sums[0][lane] += blow;
    batch->sums[1][lane] += v2_dot(v2_of(friction), v2_left(v2_of(entry->contact->normal)));
    batch->hardest[lane] = kd_maxf(blow, batch->hardest[lane]);
    for (int i = 0; i < 2; i++)
        batch->approach[i][lane] = kd_maxf(speed, batch->approach[i][lane]);
}

const kd_contact_lane_type kd_planar_contact_lane = {sizeof(kd_planar_contact_batch), unload_lane,
                                                     reload_lane, point_of, tally};
#endif

const kd_contact_passes KD_WIDE_NAME(kd_planar_contact_passes) = {push, relax};
const kd_contact_loaders KD_WIDE_NAME(kd_planar_contact_loaders) = {load, find_strikes, unload};
