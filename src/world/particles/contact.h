// The one contact of a solid: with another solid, with something pinned or with a free body. A push undoes
// the overlap, with friction; then the speed that this gave them is taken back (Mueller and others 2020).
//
// Both act at a particle's centre or on the axis of a link or the plane of a triangle, since none has a spin
// to take up angular momentum.
#pragma once

#include "world/geometry/time_of_impact.h"
#include "world/particles/load_damping.h"
#include "world/solver/group.h"

// A solid in a group.
typedef struct kd_group_solid {
    const kd_solid *source; // NULL for the copy of a pin, which meets nothing
    uint32_t states[3];     // as its ends
    uint32_t island;
    uint32_t first_contact; // with a target, or KD_NONE
} kd_group_solid;

// Side b is a solid. Where it touches, less where a does if that is one too, is the sum of share times
// position.
typedef struct kd_contact {
    uint32_t count, of_b, states[6]; // those of b come first
    float shares[6];
    uint32_t island;
    kd_material material;
    float radius; // of b
    bool is_hard; // a lasting load on it must be borne in short substeps

    // If a is a target.
    uint32_t body; // its state, if it is free; or KD_NONE
    kd_vec3 arm;   // from the centre of that to where it is pressed
    kd_vec3 carry; // the mean velocity of that point in the substep, with `belt`
    kd_vec3 belt;  // the velocity of its surface there, if it is a conveyor

    // Of this substep.
    kd_vec3 normal;
    float push;       // mass times distance
    float spare_grip; // the push that friction has yet to use, on a free body
    float leaving;    // the speed at which it has bounced off one
    float body_speed; // along the normal, before that bounce
    float overlap;    // that they were put down with

    kd_vec3
        slip;   // how far later pushes have made it slide while it stuck, which friction is yet to take back
    float load; // the push of the last substep in which it pressed
    int loaded_until; // the substep after that

    kd_contact_report report; // firm from the step's first push on
} kd_contact;

// Things that were put down overlapping are moved apart after a substep's velocities are settled, so that
// it gives them none.
typedef struct kd_overlap_shifts {
    kd_vec3 *shifts;  // by state
    bool *is_shifted; // the same
    float most;       // in a substep
    bool any;
} kd_overlap_shifts;

// `a` is NULL for a target, which the caller then fills in.
kd_contact kd_make_contact(const kd_world *world, const kd_group_solid *a, const kd_group_solid *b);

// Acts on a hit whose normal is in the world's frame. `radius` is that of b.
void kd_press(kd_group *group, kd_contact *contact, const kd_penetration *hit, float radius);

// Before the substep's constraints: bounces them, if the hit is hard enough. Returns the speed at which they
// then part, or 0.
float kd_bounce_contact(kd_group *group, kd_contact *contact, const kd_penetration *hit, float radius);

// The ground or a joint may have stopped the body that it bounced off. This keeps them parting.
void kd_keep_leaving(kd_group *group, kd_contact *contact);

// The same for friction. Without it, a heavy solid would sway for ever on a light body.
void kd_keep_sticking(kd_group *group, kd_contact *contact);

static inline bool kd_are_uneven(float mass, float other) {
    return kd_maxf(mass, other) > KD_EASY_SOLID_MASS_RATIO * kd_minf(mass, other);
}

static inline void kd_count_impulse(kd_contact *contact, float scale, kd_vec3 impulse) {
    contact->report.pair.impulse = v3_add_scaled(contact->report.pair.impulse, scale, impulse);
}

// Notes a push for the friction of chains.
static inline void kd_note_grip(kd_group *group, const kd_contact *contact, float push) {
    for (uint32_t i = 0; i < contact->count; i++)
        group->grips[contact->states[i]] +=
            fabsf(contact->shares[i]) * contact->material.friction * push * contact->radius;
}

static inline bool kd_is_pressed(const kd_contact *contact) {
    return contact->push > 0 || contact->overlap > 0;
}

// Ends a substep for a contact that was pressed in it.
void kd_relax_contact(kd_group *group, kd_contact *contact, kd_overlap_shifts *parting,
                      kd_load_damper *damper);

void kd_report_contact(kd_group *group, const kd_contact *contact);
