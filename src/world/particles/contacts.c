// Every test of whether more passes are needed looks at one island alone, so that grouping changes no bit.
#include "world/particles/contacts.h"

#include "world/solver/body_access.h"

// Free bodies.

static void hand_on_chain_pushes(kd_targets *targets) {
    for (uint32_t i = 0; i < targets->body_contact_count; i++) {
        kd_target_contact *on = &targets->contacts.items[i];
        if (v3_largest(on->chain_push) > 0)
            kd_push_body(targets->group, on->contact.body, on->contact.arm, v3_scale(-1, on->chain_push));
        on->chain_push = (kd_vec3){0};
    }
}

// Returns the depth of the push.
static float press_on_body(kd_targets *targets, kd_target_contact *on) {
    kd_penetration hit;
    if (!kd_hit_target(targets, on, &hit))
        return 0;
    kd_target *body = &targets->list.items[on->target];
    kd_press(targets->group, &on->contact, &hit, on->radius);
    kd_follow_body(targets->group, body);
    return hit.depth;
}

static void meet_bodies(kd_particle_contacts *all) {
    kd_targets *targets = &all->targets;
    const kd_group *group = targets->group;
    hand_on_chain_pushes(targets);
    kd_hand_on_shifts(&all->attachments);
    memset(all->rounds, 1, group->task->island_count);
    for (uint8_t round = 0, most = 1; round < most && round < KD_CONTACT_ROUNDS; round++) {
        for (uint32_t i = 0; i < targets->body_contact_count; i++) {
            kd_target_contact *on = &targets->contacts.items[i];
            if (all->rounds[on->contact.island] > round && press_on_body(targets, on) > kd_slop(group->world))
                most = all->rounds[on->contact.island] = round + 2;
        }
    }
}

// What is pinned.

// In a narrow wedge the pushes would go back and forth for long, so there it stops short instead.
static void settle_particle(kd_targets *targets, uint32_t state) {
    kd_group *group = targets->group;
    kd_target_contact *on = NULL;
    kd_penetration hit;
    for (int round = 0, count; (count = kd_first_hit(targets, state, on, &on, &hit)) > 0; round++) {
        if (round == KD_PARTICLE_ROUNDS) {
            if (hit.time < 1) {
                kd_vec3 carried = v3_add_scaled(group->before[state].xyz, group->h, on->contact.carry);
                group->shift[state].xyz = v3_lerp(carried, group->shift[state].xyz, hit.time / 2);
            }
            return;
        }
        kd_press(group, &on->contact, &hit, on->radius);
        if (count == 1 && hit.depth < kd_slop(group->world) / 2 && round == 0)
            return;
    }
}

static void settle_range(uint32_t begin, uint32_t end, void *context) {
    kd_targets *targets = context;
    for (uint32_t state = begin; state < end; state++)
        if (targets->solids.items[state].first_contact != KD_NONE)
            settle_particle(targets, state);
}

// If a particle has left its reach, grows that to hold the rest of the step at this pace, and says so.
static inline bool widen_reach(const kd_group *group, uint32_t state, kd_aabb *reach) {
    kd_vec3 shift = group->shift[state].xyz;
    if (kd_aabbs_overlap(*reach, (kd_aabb){shift, shift}) || !v3_is_finite(shift) ||
        group->shift[state].w == 0)
        return false;
    kd_vec3 pace = v3_sub(shift, group->before[state].xyz);
    kd_aabb ahead =
        kd_aabb_between(shift, v3_add_scaled(shift, (float)(group->substeps - group->substep - 1), pace));
    *reach = kd_aabb_union(*reach, kd_aabb_grown(ahead, v3_largest(pace) + kd_skin(group->world)));
    return true;
}

static inline bool gather_for_stray(kd_particle_contacts *all, uint32_t state) {
    if (!widen_reach(all->targets.group, state, &all->targets.reach[state]))
        return false;
    kd_gather_pinned_contacts(&all->targets, state);
    return all->strayed[state] = all->any_strayed = true;
}

void kd_gather_for_strays(kd_particle_contacts *all) {
    for (uint32_t state = 0; all->has_pinned_targets && state < all->targets.first_link; state++)
        gather_for_stray(all, state);
}

// A constraint, a grab or a bounce may take a particle anywhere. It is then swept again.
static inline void follow_stray(kd_particle_contacts *all, uint32_t state) {
    for (int round = 0; round < KD_PARTICLE_ROUNDS && gather_for_stray(all, state); round++)
        settle_particle(&all->targets, state);
}

static void follow_stray_links(kd_particle_contacts *all) {
    kd_targets *targets = &all->targets;
    for (uint32_t solid = targets->first_link; solid < targets->first_pin; solid++) {
        const uint32_t *states = targets->solids.items[solid].states;
        if (all->strayed[states[0]] || all->strayed[states[1]] || all->strayed[states[2]])
            kd_gather_pinned_contacts(targets, solid);
    }
    memset(all->strayed, 0, targets->first_link * sizeof *all->strayed);
    all->any_strayed = false;
}

// Returns the deepest push.
static float settle_link(kd_particle_contacts *all, uint32_t solid) {
    kd_targets *targets = &all->targets;
    float deepest = 0;
    KD_FOR_EACH_PINNED_CONTACT (at, targets, solid) {
        kd_target_contact *on = &targets->contacts.items[at];
        kd_penetration hit;
        if (!kd_hit_target(targets, on, &hit))
            continue;
        kd_press(targets->group, &on->contact, &hit, on->radius);
        deepest = kd_maxf(deepest, hit.depth);
    }
    for (int end = 0; deepest > 0 && end < targets->solids.items[solid].source->count; end++) {
        uint32_t state = targets->solids.items[solid].states[end];
        if (state >= targets->first_link) // a pin
            continue;
        settle_particle(targets, state);
        follow_stray(all, state);
    }
    return deepest;
}

static void meet_pinned(kd_particle_contacts *all) {
    kd_targets *targets = &all->targets;
    const kd_group *group = targets->group;
    bool worth_threads = targets->contacts.count >= 2 * KD_TARGET_CONTACTS_WORTH_A_THREAD;
    if (targets->contacts.count > 0)
        kd_parallel_for(group->workers, targets->first_link,
                        worth_threads ? KD_TARGET_CONTACTS_WORTH_A_THREAD : UINT32_MAX, settle_range,
                        targets);
    for (uint32_t state = 0; state < targets->first_link; state++)
        follow_stray(all, state);
    memset(all->rounds, 1, group->task->island_count);
    for (uint8_t round = 0, most = 1; round < most && round < KD_CONTACT_ROUNDS; round++) {
        if (all->any_strayed)
            follow_stray_links(all);
        for (uint32_t solid = targets->first_link; solid < targets->first_pin; solid++) {
            uint8_t *rounds = &all->rounds[targets->solids.items[solid].island];
            if (*rounds > round && settle_link(all, solid) > kd_slop(group->world))
                most = *rounds = round + 2;
        }
    }
    if (all->any_strayed)
        follow_stray_links(all);
}

// What goes further than its radius in a substep could reach through a wall, and strike what is behind that.
static void stop_fast_at_walls(kd_targets *targets) {
    const kd_group *group = targets->group;
    for (uint32_t state = 0; state < targets->first_link; state++) {
        const kd_group_solid *solid = &targets->solids.items[state];
        if (solid->first_contact != KD_NONE &&
            v3_largest(v3_sub(group->shift[state].xyz, group->before[state].xyz)) > solid->source->radius)
            settle_particle(targets, state);
    }
}

void kd_solve_particle_contacts(kd_particle_contacts *all) {
    if (all->has_pinned_targets)
        stop_fast_at_walls(&all->targets);
    if (all->targets.body_count > 0)
        meet_bodies(all);
    kd_solve_solid_pairs(&all->solid_pairs, all->rounds);
    if (all->has_pinned_targets)
        meet_pinned(all);
    if (all->targets.body_count > 0)
        kd_hand_on_shifts(&all->attachments);
}

// For a move between substeps, which takes no time and gives no velocity.
static void stop_at_walls(kd_particle_contacts *all, uint32_t state) {
    kd_targets *targets = &all->targets;
    if (!all->has_pinned_targets)
        return;
    settle_particle(targets, state);
    follow_stray(all, state);
    KD_FOR_EACH_PINNED_CONTACT (at, targets, state)
        targets->contacts.items[at].contact.push = targets->contacts.items[at].contact.overlap = 0;
}

void kd_stop_mended_at_walls(kd_particle_contacts *all) {
    for (uint32_t state = 0; state < all->targets.first_link; state++)
        if (v3_largest(all->targets.group->shift[state].xyz) > 0)
            stop_at_walls(all, state);
}

static void part_overlapping(kd_particle_contacts *all) {
    kd_group *group = all->targets.group;
    kd_overlap_shifts *parting = &all->parting;
    kd_note_overlaps(&all->solid_pairs, parting);
    kd_time_targets(&all->targets, group->substep + 1, group->substep + 1);
    for (uint32_t state = 0; state < all->targets.first_link; state++) {
        float length = v3_length(parting->shifts[state]);
        if (!parting->is_shifted[state])
            continue;
        group->before[state] = group->shift[state];
        group->shift[state].xyz =
            v3_add_scaled(group->shift[state].xyz, length > parting->most ? parting->most / length : 1,
                          parting->shifts[state]);
        parting->shifts[state] = (kd_vec3){0};
    }
    kd_mend_chains(all->chains, parting->is_shifted);
    for (uint32_t state = 0; state < all->targets.first_link; state++)
        if (parting->is_shifted[state] && group->shift[state].w > 0)
            stop_at_walls(all, state);
    kd_update_allowances(&all->solid_pairs, parting);
    memset(parting->is_shifted, 0, group->particles.count * sizeof *parting->is_shifted);
    parting->any = false;
}

static void relax_target_contacts(kd_particle_contacts *all, uint32_t begin, uint32_t end) {
    kd_targets *targets = &all->targets;
    for (uint32_t i = begin; i < end; i++) {
        kd_target_contact *on = &targets->contacts.items[i];
        kd_penetration hit;
        on->contact.report.pair.allowance = on->was_put_down ? on->contact.overlap : 0;
        if (kd_is_pressed(&on->contact)) {
            if (on->contact.body != KD_NONE)
                kd_update_carry(targets, on);
            kd_relax_contact(targets->group, &on->contact, &all->parting, &all->damper);
        } else if (kd_is_sensed(on) && !on->contact.report.is_firm && kd_hit_target(targets, on, &hit)) {
            kd_press(targets->group, &on->contact, &hit, on->radius);
        }
    }
}

// Between the relaxing passes of the bodies, which may undo what a contact has done.
static void hold_on_bodies(kd_targets *targets, bool is_last_pass) {
    for (uint32_t i = 0; i < targets->body_contact_count; i++) {
        kd_target_contact *on = &targets->contacts.items[i];
        if ((on->contact.leaving > 0 || on->contact.push > 0) && targets->group->task->passes > 1)
            kd_keep_leaving(targets->group, &on->contact);
        if (on->contact.spare_grip > 0)
            kd_keep_sticking(targets->group, &on->contact);
        on->contact.leaving = is_last_pass ? 0 : on->contact.leaving;
    }
}

void kd_relax_particle_contacts(kd_particle_contacts *all, bool is_last_pass) {
    kd_targets *targets = &all->targets;
    hold_on_bodies(targets, is_last_pass);
    if (!is_last_pass)
        return;
    kd_mark_anchors(&all->attachments, targets->group->velocity);
    relax_target_contacts(all, 0, targets->body_contact_count);
    kd_relax_solid_pairs(&all->solid_pairs, &all->parting, &all->damper);
    relax_target_contacts(all, targets->body_contact_count, targets->contacts.count);
    kd_damp_loads(&all->damper);
    if (all->parting.any)
        part_overlapping(all);
    kd_hand_on_velocities(&all->attachments);
    for (uint32_t i = 0; i < targets->body_count; i++) {
        targets->list.items[i].shares = 0;
        targets->list.items[i].shift[0] = targets->list.items[i].shift[1];
        targets->list.items[i].rotation[0] = targets->list.items[i].rotation[1];
    }
}

void kd_unload_particle_contacts(kd_particle_contacts *all) {
    kd_targets *targets = &all->targets;
    kd_group *group = targets->group;
    for (uint32_t i = 0; i < targets->contacts.count; i++) {
        const kd_target_contact *on = &targets->contacts.items[i];
        if (on->contact.report.is_firm || kd_is_beside_target(targets, on))
            kd_report_contact(group, &on->contact);
    }
    kd_report_solid_pairs(&all->solid_pairs);
}
