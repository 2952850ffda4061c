#include "world/rigid/contacts.h"

static const kd_contact_run *run_of(const kd_group *group, uint32_t node) {
    return &group->found->runs[node - group->found->first_body];
}

const kd_contact_loaders *kd_contact_loaders_of(const kd_group *group, kd_simd simd) {
    return group->bodies.spatial ? KD_WIDE_SELECT(kd_spatial_contact_loaders, simd)
                                 : KD_WIDE_SELECT(kd_planar_contact_loaders, simd);
}

static const kd_contact_passes *passes_of(const kd_group *group, kd_simd simd) {
    return group->bodies.spatial ? KD_WIDE_SELECT(kd_spatial_contact_passes, simd)
                                 : KD_WIDE_SELECT(kd_planar_contact_passes, simd);
}

// Colours follow the order of ids, so they do not depend on how the states are laid out. What is pinned
// comes late, so that it has the last word. But a wall that lies ahead has the first colour to itself, so
// that it stops a bullet before that can strike what is behind it.
static void colour_run(kd_contact_solver *solver, uint32_t node, uint32_t *taken) {
    const uint32_t *state_of = solver->group->islands->state;
    const kd_contact_run run = *run_of(solver->group, node);
    bool planar = kd_is_planar(solver->group->world), bounces = false;
    uint32_t b = state_of[node], own = taken[b], tracked = 0;
    kd_contact_entry *next = solver->entries + (solver->first_entry[b] = solver->count);
    for (uint32_t i = 0; i < run.count; i++) {
        const kd_contact_key *key = &run.keys[i];
        uint32_t a = KD_NONE, bit;
        if (key->partner_kind == KD_CONTACT_FREE) {
            a = state_of[key->partner];
            taken[a] |= bit = kd_first_free_bit(own | taken[a] | 1);
        } else if (key->partner_kind != KD_CONTACT_SENSOR) {
            bit = key->partner && !(own & 1) ? 1 : kd_last_free_bit(own | 1);
            solver->kinematic_count += key->partner_kind == KD_CONTACT_KINEMATIC;
        } else {
            continue;
        }
        uint32_t colour = kd_colour_of_bit(bit);
        own |= bit;
        *next++ = (kd_contact_entry){kd_contact_after(run.contacts, i, planar), {a, b}, colour, *key};
        solver->batching.counts[colour]++;
        solver->two_point_counts[colour] += key->has_two_points;
        tracked += key->is_tracked;
        bounces |= key->bounces;
    }
    taken[b] = own;
    solver->count = (uint32_t)(next - solver->entries);
    solver->tracked_count += tracked;
    solver->bounces.any |= bounces;
}

bool kd_colour_contacts(kd_contact_solver *solver, kd_group *group) {
    const kd_selection *bodies = &group->task->bodies;
    uint32_t most = 0;
    for (uint32_t state = 0; state < bodies->count; state++) {
        group->islands->state[bodies->indices[state]] = state;
        most += run_of(group, bodies->indices[state])->count;
        KD_PREFETCH(run_of(group, bodies->indices[state])->keys);
    }
    solver->group = group;
    solver->entries = KD_TAKE_DIRTY(group->memory, kd_contact_entry, most + 1);
    solver->first_entry = KD_TAKE_DIRTY(group->memory, uint32_t, bodies->count);
    uint32_t *taken = KD_TAKE(group->memory, uint32_t, bodies->count);
    if (group->memory->failed)
        return false;
    for (uint32_t i = 0; i < bodies->count; i++)
        colour_run(solver, group->task->sorted_bodies.indices[i], taken);
    solver->entries[solver->count].states[1] = KD_NONE;
    kd_lay_out_batches(&solver->batching);
    return true;
}

static void place_entry(kd_contact_solver *solver, uint32_t index, uint32_t lane) {
    kd_contact_entry *entry = &solver->entries[index];
    solver->entry_in[lane] = index;
    entry->lane = lane;
    if (entry->key.partner_kind == KD_CONTACT_KINEMATIC)
        entry->states[0] = kd_add_kinematic_state(solver->group, entry->contact->pair.a);
    else if (entry->key.partner_kind == KD_CONTACT_FIXED)
        entry->states[0] = solver->group->bodies.first_still + lane / KD_BATCH;
}

// Within a colour, contacts follow the order of the states, so that a thread keeps to one region. A single
// thread takes those with two points first, so that few batches mix the two sorts.
static void place_entries(kd_contact_solver *solver) {
    const kd_batching *batching = &solver->batching;
    uint32_t next[KD_COLOURS + 1][2];
    bool sorts = solver->group->workers->threads == 1;
    for (uint32_t i = 0; i < batching->used_count; i++) {
        uint32_t colour = batching->used[i], first = batching->first_batch[colour] * KD_BATCH;
        next[colour][1] = first;
        next[colour][0] =
            first + (sorts && colour != KD_OVERFLOW_COLOUR ? solver->two_point_counts[colour] : 0);
        for (uint32_t lane = first + batching->counts[colour]; lane % KD_BATCH; lane++)
            solver->entry_in[lane] = KD_NONE;
    }
    for (uint32_t i = 0; batching->counts[KD_OVERFLOW_COLOUR] > 0 && i < solver->count; i++)
        if (solver->entries[i].lane == KD_OVERFLOW_COLOUR)
            solver->entries[i].lane = ~next[KD_OVERFLOW_COLOUR][0]++;
    for (uint32_t state = 0; state < solver->group->bodies.free_count; state++) {
        for (uint32_t i = solver->first_entry[state]; solver->entries[i].states[1] == state; i++) {
            uint32_t colour = solver->entries[i].lane;
            place_entry(solver, i,
                        colour < KD_COLOURS ? next[colour][sorts && solver->entries[i].key.has_two_points]++
                                            : ~colour);
        }
    }
}

// A colour takes one contact here and one there.
KD_ALWAYS_INLINE void prefetch_batch(const kd_contact_solver *solver, uint32_t index) {
    for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
        uint32_t entry = solver->entry_in[(size_t)index * KD_BATCH + lane];
        const kd_body_contact *contact = solver->entries[entry == KD_NONE ? 0 : entry].contact;
        if (solver->group->bodies.spatial)
            kd_prefetch_bytes(contact, offsetof(kd_spatial_contact, points[1]));
        else
            kd_prefetch_bytes(contact, sizeof(kd_planar_contact));
    }
}

void kd_list_batch(const kd_contact_solver *solver, uint32_t index, uint32_t end, kd_body_contact *spare,
                   kd_body_contact *contacts[KD_BATCH], uint32_t (*states)[KD_BATCH]) {
    if (index + 2 < end)
        prefetch_batch(solver, index + 2);
    uint32_t still = solver->group->bodies.first_still + index, rates = kd_rates_of_state(solver->group);
    const kd_contact_entry none = {spare, {still, still}};
    kd_contact_traits traits = {1};
    for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
        uint32_t at = solver->entry_in[(size_t)index * KD_BATCH + lane];
        const kd_contact_entry *entry = at == KD_NONE ? &none : &solver->entries[at];
        contacts[lane] = entry->contact;
        if (!states)
            continue;
        states[0][lane] = rates * entry->states[0];
        states[1][lane] = rates * entry->states[1];
        uint8_t points = !solver->group->bodies.spatial ? 1 + entry->key.has_two_points
                         : entry->key.is_tracked        ? KD_USUAL_POINTS
                                                        : (uint8_t)entry->contact->point_count;
        traits.points = points > traits.points ? points : traits.points;
        traits.rolls |= entry->contact->rolling_arm > 0;
        traits.bouncing |= (uint8_t)(entry->key.bounces << lane);
    }
    if (states)
        solver->traits[index] = traits;
}

bool kd_load_contacts(kd_contact_solver *solver, kd_group *group, const kd_body_integrator *integrator) {
    uint32_t batch_count = solver->batching.batch_count;
    if (batch_count == 0)
        return true;
    solver->entry_in = KD_TAKE_DIRTY(group->memory, uint32_t, (size_t)batch_count * KD_BATCH);
    solver->lane_type = group->bodies.spatial ? &kd_spatial_contact_lane : &kd_planar_contact_lane;
    solver->batches = kd_arena_take_dirty(group->memory, batch_count, solver->lane_type->batch_size);
    solver->traits = KD_TAKE_DIRTY(group->memory, kd_contact_traits, batch_count);
    if (group->memory->failed)
        return false;
    solver->warm_start = integrator->warm_start;
    solver->softness = kd_softness_of(KD_CONTACT_RADIANS / group->h, KD_CONTACT_DAMPING_RATIO, group->h);
    // With several passes a contact can be that much stiffer, which a heavy body on a light one needs.
    solver->softness.mass_share = 1 - (1 - solver->softness.mass_share) / (float)group->task->passes;
    solver->parting_speed = kd_scaled(group->world, group->world->contents.settings.parting_speed);
    solver->least_bouncing_speed = kd_scaled(group->world, KD_LEAST_BOUNCING_SPEED);
    place_entries(solver);
    kd_sweep_colours(&solver->batching, group->workers, KD_CONTACT_BATCHES_WORTH_A_THREAD,
                     kd_contact_loaders_of(group, group->world->host.simd)->load,
                     kd_contact_loaders_of(group, KD_SIMD_NONE)->load, solver);
    return kd_plan_depenetration(solver, group) && kd_list_bounces(solver, group);
}

void kd_solve_contacts(kd_contact_solver *solver, const kd_group *group, bool relaxing, bool is_last) {
    solver->tallies = relaxing && is_last;
    const kd_contact_passes *wide = passes_of(group, group->world->host.simd),
                            *scalar = passes_of(group, KD_SIMD_NONE);
    kd_sweep_colours(&solver->batching, group->workers, KD_CONTACT_BATCHES_WORTH_A_THREAD,
                     relaxing ? wide->relax : wide->push, relaxing ? scalar->relax : scalar->push, solver);
}

void kd_unload_contacts(kd_contact_solver *solver, const kd_group *group) {
    const kd_contact_loaders *kernels = kd_contact_loaders_of(group, group->world->host.simd);
    kd_sweep_colours(&solver->batching, group->workers, KD_CONTACT_BATCHES_WORTH_A_THREAD, kernels->unload,
                     kernels->unload, solver);
}
