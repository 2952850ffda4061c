// Targets: the colliders and bodies that a group's solids may meet. All are alike to a solid, but that one
// which is pinned does not yield. targets.c finds them, and target_contacts.c measures how solids lie to
// them.
#pragma once

#include "world/geometry/gjk.h"
#include "world/particles/contact.h"

typedef struct kd_target {
    kd_thing thing;
    uint32_t body; // its state, if it is free; or KD_NONE
    const kd_body *record;
    const kd_geometry *geometry;
    kd_twist twist; // as the step began
    float detour;   // how far a free body may go on one
    bool moves;
    bool upright; // its axes are the world's throughout

    // As the substep begins, and as it ends.
    kd_vec3 shift[2]; // since the step began
    kd_quat rotation[2];

    float shares; // of the chains' contacts on a free body, in this substep
} kd_target;

// A solid, and one part of a target.
typedef struct kd_target_contact {
    uint32_t next; // of the same solid, or KD_NONE
    uint32_t target, part;
    bool was_put_down;        // in a free body
    float radius;             // of the solid
    kd_vec3 surface_velocity; // of the part
    kd_vec3 arms[3];          // from the target's origin to the solid's ends, as the step began
    kd_vec3 origin; // of the part. If the target is upright this is 0, and the arms start there instead.

    // In the part's frame: ends with dot(clear_normal, end) >= clear_level do not touch the part.
    kd_vec3 clear_normal;
    float clear_level;
    kd_vec3 point; // where the solid began the substep, if it has a `carry`

    // What a chain's own solve did here in this substep: its push on the solid, and that along the normal.
    kd_vec3 chain_push;
    float chain_load;

    kd_contact contact;
} kd_target_contact;

// Free bodies, and the contacts on them, come first in their lists.
typedef struct kd_targets {
    kd_group *group;
    KD_LIST(kd_group_solid)
    solids; // one for each state of an assembly or a loose particle; then links and triangles; then pins
    uint32_t first_link, first_pin;
    kd_aabb *reach; // by state: the shifts for which its contacts with what is pinned are complete

    KD_LIST(kd_target) list;
    KD_LIST(kd_target_contact) contacts;
    uint32_t body_count, body_contact_count;
    bool any_bounce; // any of the contacts has restitution
    int from, to;    // the substeps that the pinned ones run between

    uint32_t *slots, slot_count; // a hash table of 1 + each target, by its thing
    kd_indices found;            // scratch
} kd_targets;

// Those of a solid that are with something pinned.
#define KD_FOR_EACH_PINNED_CONTACT(at, targets, solid)                                                       \
    for (uint32_t at = (targets)->solids.items[solid].first_contact;                                         \
         (at) != KD_NONE && (at) >= (targets)->body_contact_count;                                           \
         (at) = (targets)->contacts.items[at].next)

// Finds it, or adds it. KD_NONE when out of memory.
uint32_t kd_target_of(kd_targets *targets, kd_thing thing);

// Adds a solid's contacts with a free body.
void kd_gather_body_contacts(kd_targets *targets, uint32_t solid, kd_thing body);

// Adds those with pinned things that its reach now takes in.
void kd_gather_pinned_contacts(kd_targets *targets, uint32_t index);

// Has the pinned targets run between these times, in substeps.
void kd_time_targets(kd_targets *targets, int from, int to);

// After a free body has moved.
void kd_follow_body(const kd_group *group, kd_target *target);

// Measuring (target_contacts.c).

static inline kd_distance kd_distance_to(const kd_world *world, const kd_part *part, uint32_t count,
                                         const kd_vec3 ends[3]) {
    return count == 1   ? kd_point_distance(part, ends[0])
           : count == 2 ? kd_segment_distance(part, ends[0], ends[1])
                        : kd_triangle_distance_to(part, ends, KD_MOST_PIERCING_IN_SKINS * kd_skin(world),
                                                  kd_is_planar(world));
}

// A convex part lies wholly behind the plane through its nearest point, and that stays true.
static inline void kd_keep_clear_plane(kd_target_contact *contact, kd_distance gap) {
    contact->clear_normal = gap.normal;
    contact->clear_level = gap.distance > 0 ? v3_dot(gap.normal, gap.point) + contact->radius : INFINITY;
}

static inline bool kd_is_sensed(const kd_target_contact *contact) {
    return contact->contact.report.pair.flags & KD_PAIR_SENSED;
}

static inline bool kd_is_at_end(float along) {
    return along < 1e-3f || along > 1 - 1e-3f;
}

// From `before` to `shift`. False if there is none; its normal is in the world's frame.
bool kd_hit_target(const kd_targets *targets, kd_target_contact *contact, kd_penetration *hit);

// Once pushes have moved a free body. Else the way that it gave would count as slip.
void kd_update_carry(const kd_targets *targets, kd_target_contact *contact);

// The earliest hit of a particle on what is pinned, or of those at one time the deepest, and how many there
// are.
int kd_first_hit(kd_targets *targets, uint32_t state, const kd_target_contact *except,
                 kd_target_contact **first, kd_penetration *hit);

// Whether any particle of a contact would hit something pinned before this share of the substep.
bool kd_is_behind_wall(kd_targets *targets, const kd_contact *contact, float time);

// Whether a solid begins the substep within `range` of a part that can bear it, give or take the target's own
// travel. If so, sets `at` and the contact's arm and carry.
bool kd_target_is_near(const kd_targets *targets, kd_target_contact *contact, float range, kd_separation *at);

// As the substep ends, if the solid's ends are shifted this much further. If `along` is at an end of a link,
// only that end is measured.
kd_separation kd_target_separation(const kd_targets *targets, const kd_target_contact *contact,
                                   const kd_vec3 further[2], float along);

// Whether the solid ends within touching range of it.
bool kd_is_beside_target(const kd_targets *targets, const kd_target_contact *contact);
