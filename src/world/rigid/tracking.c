#include "world/rigid/tracking.h"

typedef struct kd_tracked_contact {
    kd_contact_entry *entry;
    kd_body_contact *original; // a job may be run again, so it works on a copy
    kd_any_contact own;
    kd_any_contact first; // as it was when it first pressed
    kd_sweep theirs;
    bool has_pressed;
} tracked_contact;

// What was put down overlapping keeps the manifold whose overlap is hidden from its spring.
static bool is_followed(const kd_group *group, const kd_contact_entry *entry) {
    const kd_body_contact *contact = entry->contact;
    bool was_placed = kd_summary_of_body(group, entry->states[1]).was_placed ||
                      (entry->key.partner_kind == KD_CONTACT_FREE &&
                       kd_summary_of_body(group, entry->states[0]).was_placed);
    return entry->key.is_tracked &&
           !(was_placed && contact->separation < -kd_scaled(group->world, KD_OVERLAP_LEFT_TO_SPRINGS));
}

bool kd_load_tracker(kd_tracker *tracker, kd_contact_solver *solver) {
    const kd_group *group = solver->group;
    *tracker = (kd_tracker){0};
    if (solver->tracked_count == 0)
        return true;
    tracker->narrow = kd_narrow_phase_of(group->world);
    if (!kd_make_room_for_pairs(&tracker->narrow, group->memory, solver->tracked_count) ||
        !kd_take_manifolds(&tracker->narrow, group->memory, solver->tracked_count) ||
        !KD_ROOM(group->memory, tracker->contacts, solver->tracked_count))
        return false;
    for (kd_contact_entry *entry = solver->entries; entry < solver->entries + solver->count; entry++) {
        if (!is_followed(group, entry))
            continue;
        tracked_contact *made = &tracker->contacts.items[tracker->contacts.count++];
        *made =
            (tracked_contact){entry, entry->contact,
                              .theirs = entry->key.partner_kind == KD_CONTACT_FREE
                                            ? *kd_sweep_of_state(group, entry->states[0])
                                            : kd_sweep_of(group->world, entry->contact->pair.a, group->dt)};
        memcpy(&made->own, entry->contact, kd_contact_size(tracker->narrow.planar));
        entry->contact = &made->own.any;
    }
    return true;
}

// A body as this substep begins. Its margin is for what may strike it within that.
static kd_sweep sweep_now(const kd_group *group, kd_sweep sweep, uint32_t state) {
    kd_twist twist = kd_body_twist(group, state);
    float margin =
        kd_skin(group->world) + 2 * (sweep.margin + v3_length(sweep.travel)) / (float)group->substeps;
    kd_displace_sweep(&sweep, kd_body_shift(group, state), kd_body_turn(group, state));
    sweep.travel = v3_scale(group->h, twist.velocity);
    sweep.turn = v3_scale(group->h, twist.spin);
    sweep.angle = v3_length(sweep.turn);
    sweep.margin = margin + kd_swing_of(&sweep, sweep.turn, sweep.angle);
    return sweep;
}

static void find_manifolds(kd_tracker *tracker, const kd_group *group) {
    const tracked_contact *contacts = tracker->contacts.items;
    tracker->narrow.count = 0;
    kd_sweep b;
    for (uint32_t i = 0; i < tracker->contacts.count; i++) {
        const uint32_t *states = contacts[i].entry->states, *parts = contacts[i].own.any.pair.parts;
        kd_sweep a = sweep_now(group, contacts[i].theirs, states[0]);
        if (i == 0 || states[1] != contacts[i - 1].entry->states[1])
            b = sweep_now(group, *kd_sweep_of_state(group, states[1]), states[1]);
        kd_relative_sweep seen = kd_relate_sweeps(&a, &b);
        const kd_body_contact *last = &contacts[i].own.any;
        kd_add_pair(&tracker->narrow, &seen, (kd_index_pair){parts[0], parts[1]},
                    last->point_count > 0 && last->separation < kd_skin(group->world) ? &last->pair : NULL);
    }
    kd_collide_pairs(&tracker->narrow);
    for (uint32_t first = 0, end = 0; first < tracker->contacts.count; first = end) {
        while (end < tracker->contacts.count &&
               contacts[end].entry->states[1] == contacts[first].entry->states[1])
            end++;
        kd_mend_seams(&tracker->narrow, first, end - first);
    }
}

void kd_track_contacts(kd_tracker *tracker, kd_contact_solver *solver) {
    find_manifolds(tracker, solver->group);
    for (uint32_t i = 0; i < tracker->contacts.count; i++) {
        tracked_contact *contact = &tracker->contacts.items[i];
        kd_body_contact *own = &contact->own.any;
        bool touches = kd_pair_touches(&tracker->narrow, i);
        if (!touches && own->point_count == 0)
            continue;
        solver->lane_type->unload(solver, contact->entry);
        if (!contact->has_pressed && own->impulse > 0) {
            contact->has_pressed = true;
            contact->first = contact->own;
        }
        kd_pair old = own->pair;
        bool carries_on = touches && v3_dot(kd_touch_of(&tracker->narrow, i).normal, own->normal) >
                                         KD_LEAST_NORMAL_AGREEMENT;
        own->pair = (kd_pair){
            old.a, old.b, {old.parts[0], old.parts[1]}, old.flags & KD_PAIR_TOUCHING, .belt = old.belt};
        kd_set_manifold(&tracker->narrow, i, &contact->theirs, carries_on ? &old : NULL, own);
        solver->lane_type->reload(solver, contact->entry);
    }
}

// Its normal and points are those of the first blow, and its forces the last.
void kd_unload_tracker(const kd_tracker *tracker) {
    for (const tracked_contact *contact = tracker->contacts.items; contact < KD_END(tracker->contacts);
         contact++) {
        kd_any_contact result = contact->has_pressed ? contact->first : contact->own;
        kd_vec3 normal = result.any.normal;
        result.any = contact->own.any;
        result.any.normal = normal;
        if (!tracker->narrow.planar)
            result.spatial.cross_impulse = contact->own.spatial.cross_impulse;
        memcpy(contact->original, &result, kd_contact_size(tracker->narrow.planar));
    }
}
