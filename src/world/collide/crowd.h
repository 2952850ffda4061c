// Contacts of solids with one another.
#pragma once

#include "world/collide/contact.h"

typedef struct kd_crowd {
    struct kd_neighbours *neighbours;
    uint32_t count;
    KD_LIST(kd_contact) contacts; // of the neighbours that have come to touch
} kd_crowd;

// `reach` is by mover. Running out of memory in a substep shows in the step's arena.
kd_status kd_crowd_prepare(kd_world *world, kd_crowd *crowd, const kd_box *reach);
void kd_crowd_solve(kd_world *world, kd_crowd *crowd);
void kd_crowd_relax(kd_world *world, kd_crowd *crowd, kd_easing *easing);

// Around an easing, so that what it does to an overlap is forgiven too, and gives no speed.
void kd_crowd_before_easing(const kd_world *world, kd_crowd *crowd);
void kd_crowd_after_easing(const kd_world *world, kd_crowd *crowd);

kd_status kd_crowd_report(kd_world *world, kd_crowd *crowd);
