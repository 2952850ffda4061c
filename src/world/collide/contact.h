// One contact, and what it does to its movers: a push that undoes an overlap, with friction; then a change
// of velocity that makes the bounce exact (Mueller and others 2020).
#pragma once

#include "world/collide/approach.h"
#include "world/collide/solids.h"

// A link that is pressed next to its pin is a lever, which would fling its free end.
#define KD_LEAST_LEVERAGE 0.02f

typedef struct kd_contact {
    // Where b touches, less where a does, is the sum of share times position.
    uint32_t count, movers[4];
    float shares[4];
    kd_material material;
    kd_vec3 carry; // the velocity of a, if that is a collider

    // Of this substep.
    kd_vec3 normal;
    float push;    // mass times distance
    float speed;   // of approach, before any push
    float overlap; // that is to be eased apart

    kd_meeting meeting; // firm from the step's first push on
} kd_contact;

// Things that were put down overlapping are moved apart after a substep's velocities are settled, so that
// it gives them none.
typedef struct kd_easing {
    kd_vec3 *shifts; // by mover
    float most;      // in a substep
    bool any;
} kd_easing;

// The movers of b come first. `a` is NULL for a collider, which the caller then fills in.
kd_contact kd_make_contact(const kd_world *world, const kd_solid *a, const kd_solid *b);

static inline kd_material kd_mix_materials(kd_material a, kd_material b) {
    return (kd_material){sqrtf(a.friction * b.friction), kd_maxf(a.restitution, b.restitution)};
}

// Acts on a hit whose normal is in the world's frame. `radius` is that of b.
void kd_press(kd_step *step, kd_contact *contact, const kd_clash *hit, float radius);

// Ends a substep for a contact that was pressed in it.
void kd_relax_contact(kd_world *world, kd_contact *contact, kd_easing *easing);

static inline bool kd_is_pressed(const kd_contact *contact) {
    return contact->push > 0 || contact->overlap > 0;
}

// Lists its meeting in the step. False when out of memory.
bool kd_report_contact(kd_step *step, const kd_contact *contact);
