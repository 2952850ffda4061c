// Restitution between bodies. Each impact is a collision of two bodies alone, in the substep in which they
// would meet, and one may set off the next. So momentum is kept, energy never grows, and a blow runs down a
// row of balls to the last. These impulses take no part in warm starting.
#include "world/rigid/impact.h"

#define WORD_BITS 32

// The entries of a body that have restitution; none for what is pinned.
#define FOR_EACH_BOUNCING(at, solver, state)                                                                 \
    for (uint32_t at = (state) < (solver)->group->bodies.free_count ? (solver)->bounces.first[state]         \
                                                                    : KD_NONE;                               \
         (at) != KD_NONE; (at) = (solver)->entries[at].states[0] == (state) ? (solver)->bounces.next[at].a   \
                                                                            : (solver)->bounces.next[at].b)

bool kd_list_bounces(kd_contact_solver *solver, kd_group *group) {
    kd_bounces *bounces = &solver->bounces;
    if (!bounces->any)
        return true;
    bounces->first = KD_TAKE_DIRTY(group->memory, uint32_t, group->bodies.count);
    bounces->next = KD_TAKE_DIRTY(group->memory, kd_index_pair, solver->count);
    bounces->due = KD_TAKE(group->memory, uint32_t, solver->count / WORD_BITS + 1);
    if (group->task->passes > 1) {
        bounces->least_speeds =
            kd_arena_take_dirty(group->memory, solver->batching.batch_count, sizeof *bounces->least_speeds);
        bounces->earned = KD_TAKE_DIRTY(group->memory, float, solver->count);
    }
    if (group->memory->failed)
        return false;
    memset(bounces->first, 0xFF, group->bodies.count * sizeof *bounces->first);
    for (uint32_t i = 0; i < solver->count; i++) {
        const uint32_t *states = solver->entries[i].states;
        if (!solver->entries[i].key.bounces)
            continue;
        bounces->next[i] = (kd_index_pair){bounces->first[states[0]], bounces->first[states[1]]};
        bounces->first[states[0]] = bounces->first[states[1]] = i;
    }
    return true;
}

static float *least_speed(const kd_contact_solver *solver, const kd_contact_entry *entry, int point) {
    return &solver->bounces.least_speeds[entry->lane / KD_BATCH][point][entry->lane % KD_BATCH];
}

static bool is_leaving(const kd_contact_solver *solver, const kd_contact_entry *entry) {
    bool any = false;
    for (int i = 0; i < (int)entry->contact->point_count; i++)
        any |= *least_speed(solver, entry, i) > 0;
    return any;
}

static void scale_least_speeds(const kd_contact_solver *solver, const kd_contact_entry *entry, float scale) {
    for (int i = 0; i < (int)entry->contact->point_count; i++)
        *least_speed(solver, entry, i) *= scale;
}

static bool is_with_pinned(const kd_contact_solver *solver, const kd_contact_entry *entry) {
    return entry->states[0] >= solver->group->bodies.free_count;
}

// Whether the other side of its entry is pinned, or heavier.
static bool is_outweighed(const kd_contact_solver *solver, const kd_contact_entry *entry, uint32_t state) {
    const kd_group *group = solver->group;
    return is_with_pinned(solver, entry) ||
           kd_sweep_of_state(group, entry->states[entry->states[0] == state])->mass >
               kd_sweep_of_state(group, state)->mass;
}

// A body that bounces off two things that outweigh it only rattles between them, so theirs is one collision.
// Returns the entry that stands for it, which is the first with a free body; or NULL if there is no rattle.
static const kd_contact_entry *find_rattle(const kd_contact_solver *solver, const kd_contact_entry *entry) {
    uint32_t state = entry->states[is_outweighed(solver, entry, entry->states[1])];
    FOR_EACH_BOUNCING (at, solver, state) {
        const kd_contact_entry *earlier = &solver->entries[at],
                               *first = is_with_pinned(solver, earlier) ? entry : earlier;
        if (!kd_have_same_sides(entry, earlier) && !is_with_pinned(solver, first) &&
            is_leaving(solver, earlier) && is_outweighed(solver, earlier, state) &&
            is_outweighed(solver, entry, state))
            return first;
    }
    return NULL;
}

// The ground or a joint may hold what was struck, so for the rest of the substep the solver keeps the two
// parting at the speeds of their first bounce. But not once either has bounced off something else.
static void keep_leaving(const kd_contact_solver *solver, const kd_contact_entry *entry,
                         const kd_bounce *impact) {
    for (const kd_bounce_point *point = impact->points; point < impact->points + impact->count; point++) {
        if (*least_speed(solver, point->entry, point->index) > 0)
            continue;
        *least_speed(solver, point->entry, point->index) = point->leaving;
        solver->bounces.earned[point->entry - solver->entries] = point->earned;
    }
    const kd_contact_entry *rattle = find_rattle(solver, entry);
    for (int side = 0; side < 2; side++) {
        FOR_EACH_BOUNCING (at, solver, entry->states[side]) {
            if (!kd_have_same_sides(rattle ? rattle : entry, &solver->entries[at])) {
                scale_least_speeds(solver, &solver->entries[at], 0);
            } else if (rattle && is_leaving(solver, &solver->entries[at])) {
                scale_least_speeds(solver, &solver->entries[at], solver->bounces.earned[at]);
                solver->bounces.earned[at] = 1;
            }
        }
    }
}

void kd_interrupt_bounces(const kd_contact_solver *solver, const kd_twist *blows) {
    for (uint32_t state = 0; solver->bounces.least_speeds && state < solver->group->bodies.free_count;
         state++)
        FOR_EACH_BOUNCING (at, solver, state)
            for (int i = 0; i < (int)solver->entries[at].contact->point_count; i++)
                if (v3_length(blows[state].velocity) >
                    KD_INTERRUPTING_SHARE * *least_speed(solver, &solver->entries[at], i))
                    *least_speed(solver, &solver->entries[at], i) = 0;
}

static bool bounce(const kd_contact_solver *solver, const kd_contact_entry *entry, const float *kicks) {
    kd_bounce impact;
    bool bounced = kd_strike(solver, entry, kicks, &impact);
    if (bounced && solver->bounces.least_speeds)
        keep_leaving(solver, entry, &impact);
    return bounced;
}

static void make_due(kd_bounces *bounces, uint32_t entry) {
    bounces->due[entry / WORD_BITS] |= 1u << entry % WORD_BITS;
}

static void alert_contacts_of(kd_contact_solver *solver, uint32_t state) {
    FOR_EACH_BOUNCING (at, solver, state)
        make_due(&solver->bounces, at);
}

// Takes the contacts that are due in one direction, with those that fall due ahead. False if none bounced.
static bool sweep(kd_contact_solver *solver, const float *kicks, int round) {
    bool forward = round % 2 == 0;
    uint32_t *due = solver->bounces.due, words = solver->count / WORD_BITS + 1;
    bool any = false;
    for (uint32_t i = 0; i < words; i++) {
        uint32_t word = forward ? i : words - 1 - i;
        for (uint32_t ahead = UINT32_MAX; due[word] & ahead;) {
            uint32_t bit = forward ? kd_lowest_bit(due[word] & ahead) : kd_highest_bit(due[word] & ahead);
            const kd_contact_entry *entry = &solver->entries[word * WORD_BITS + bit];
            ahead = forward ? ~1u << bit : (1u << bit) - 1;
            due[word] &= ~(1u << bit);
            if (!bounce(solver, entry, kicks))
                continue;
            if (entry->contact->restitution * entry->contact->restitution * KD_BOUNCE_ROUNDS <
                (float)round + 1)
                continue;
            alert_contacts_of(solver, entry->states[0]);
            alert_contacts_of(solver, entry->states[1]);
            any = true;
        }
    }
    return any;
}

void kd_bounce_bodies(kd_contact_solver *solver, kd_group *group, const kd_body_integrator *integrator) {
    if (!solver->bounces.any)
        return;
    if (solver->bounces.least_speeds)
        memset(solver->bounces.least_speeds, 0,
               solver->batching.batch_count * sizeof *solver->bounces.least_speeds);
    kd_range_fn *find = kd_contact_loaders_of(group, group->world->host.simd)->find_strikes;
    kd_sweep_colours(&solver->batching, group->workers, KD_CONTACT_BATCHES_WORTH_A_THREAD, find, find,
                     solver);
    memset(solver->bounces.due, 0, (solver->count / WORD_BITS + 1) * sizeof *solver->bounces.due);
    for (uint32_t batch = 0; batch < solver->batching.batch_count; batch++)
        for (unsigned lanes = solver->traits[batch].striking; lanes; lanes &= lanes - 1)
            make_due(&solver->bounces, solver->entry_in[batch * KD_BATCH + kd_lowest_bit(lanes)]);
    for (int round = 0; round < KD_BOUNCE_ROUNDS; round++) // to and fro, to follow a blow in either direction
        if (!sweep(solver, integrator->kick, round))
            break;
}
