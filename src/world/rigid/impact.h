// One bounce of two bodies.
#pragma once

#include "world/rigid/contacts.h"

#define KD_MOST_BOUNCE_POINTS 32

typedef struct kd_bounce_point {
    const kd_contact_entry *entry;
    int index;
    kd_vec3 arms[2];

    float came, leaving; // the speeds before and after
    float earned;        // the share of that which is due if the lighter is held
    float wanted;        // the change in speed
    float blow;
} kd_bounce_point;

typedef struct kd_bounce {
    uint32_t count;
    kd_bounce_point points[KD_MOST_BOUNCE_POINTS];
} kd_bounce;

// All that is fixed counts as one side.
bool kd_have_same_sides(const kd_contact_entry *a, const kd_contact_entry *b);

// Bounces the two, if they meet hard enough in this substep, and lists where. They leave at a share of their
// speed before the kick, so with a restitution of 1 the path up is the path down. All their contacts that
// face this way take the blow together, as do all with what is fixed, so a box bounces off tiles as off one
// slab.
bool kd_strike(const kd_contact_solver *solver, const kd_contact_entry *entry, const float *kicks,
               kd_bounce *impact);
