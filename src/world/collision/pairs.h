// The pair cache: what lasts of contacts from step to step, and the events that come of its changes.
//
// Each particle, link and body owns a run of pairs. The runs of what is at rest come first in the store, and
// a step rewrites only those after them.
#pragma once

#include "world/collision/collision.h"

static inline bool kd_pair_precedes(const kd_pair *x, const kd_pair *y) {
    return x->a != y->a                 ? x->a < y->a
           : x->parts[1] != y->parts[1] ? x->parts[1] < y->parts[1]
                                        : x->parts[0] < y->parts[0];
}

static inline float kd_hit_speed(const kd_world *world) {
    return kd_scaled(world, world->contents.settings.hit_speed);
}

// Since the last step. Its slot may hold another thing by now, to which its pairs do not belong.
static inline bool kd_was_removed(const kd_world *world, kd_thing thing) {
    return world->contents.stores[KD_STORE_REMOVALS].count > 0 && kd_cache_of(world, thing)->removal;
}

// Those that a thing owns, as of the last step.
static inline const kd_pair *kd_pairs_of(const kd_world *world, kd_thing owner, const kd_pair **end) {
    const kd_cache *cache = kd_cache_of(world, owner);
    const kd_pair *first =
        (const kd_pair *)world->contents.stores[KD_STORE_PAIRS].records + cache->first_pair;
    *end = first + (cache->removal ? 0 : cache->pair_count);
    return first;
}

// The pair with this part of `a`, or else with another. NULL unless they touched.
const kd_pair *kd_find_touch(const kd_world *world, kd_thing a, uint32_t part, kd_thing owner);

// Before a thing goes, or a link stops colliding: wakes what rested on it, and notes it for the events that
// end its touches. The store of removals has room for every thing.
void kd_withdraw_from_contacts(kd_world *world, kd_thing thing);

// What a solver saw of two things.
typedef struct kd_contact_report {
    kd_pair pair; // KD_PAIR_TOUCHING if they are in touching range
    bool is_firm; // they pressed on each other. Only that begins a touch, so that none flickers.
    float speed;
    kd_vec3 point, normal;
} kd_contact_report;

typedef KD_LIST(kd_contact_report) kd_contact_reports;

// The pairs after a step, ready to be stored.
typedef struct kd_pair_update {
    const kd_collision *found;
    kd_node_motion *motions;    // by node; it notes in them which bodies touch anything
    kd_contact_reports reports; // all but the bodies' contacts, in any order but that of the same pair

    const struct kd_keyed *order; // of the reports
    struct kd_pair_chunk *chunks;
    uint32_t chunk_count;
    uint32_t replaced_resting, replaced_moving, added;
    int touches;
} kd_pair_update;

// Compares what the solvers saw with the last step's pairs, and lists the events. False when out of memory.
bool kd_review_pairs(kd_pair_update *update);
void kd_commit_pairs(const kd_pair_update *update);

// Reports a body's contact, or its passage through a sensor (body_reports.c). False if there is nothing to
// say.
bool kd_report_body_contact(const kd_pair_update *update, uint32_t node, const kd_body_contact *contact,
                            kd_contact_report *report);

// Most bodies touch just what they touched before, and give no event. If this one does, its new pairs are
// written, as many as the old. `pairs` has room for one a contact.
bool kd_renew_pairs(const kd_world *world, const kd_contact_run *run, uint32_t old_count, kd_pair *pairs);

// Finds the runs of a store that was restored, whose pairs ascend by owner.
void kd_index_pairs_of_store(kd_world *world);
