// The contacts of a chain with colliders and bodies, as unknowns of the chain's own solve. A light
// rope under a heavy load presses far harder than its mass would tell a contact that is solved alone.
//
// Contacts come and go chain by chain, so this is for one lane only.
#pragma once

#include "world/geometry/wide_matrix.h"
#include "world/particles/chains.h"
#include "world/particles/targets.h"

#if KD_WIDE_BITS == 0
// A vector at each end of a link.
typedef struct kd_at_ends {
    kd_dvec a, b;
} kd_at_ends;

// One direction in which a contact acts. Its force, like a pull, is a force times h^2.
typedef struct kd_chain_contact_axis {
    kd_dvec direction;
    double free_value; // the distance, or the slide in this substep, if nothing pulled or pushed
    double force, mass;
    kd_at_ends response; // the shifts for each unit of force, with all that comes before it solved
} kd_chain_contact_axis;

typedef struct kd_chain_contact {
    kd_target_contact *on;
    bool forward; // its solid runs the same way as its link
    double along; // its link, from 0 to 1
    double least_distance, give, friction;
    double least_free_value; // of the normal, however the surface curves
    double slide;            // in a substep, as far as is known
    double grip;             // the friction force at that slide
    int axis_count, releases;
    bool active;
    kd_chain_contact_axis axes[3]; // the normal, then the tangents
} kd_chain_contact;

// A link whose own force is solved: how its ends move, and how that force answers a change of its gap.
typedef struct kd_solved_link {
    kd_symmetric mobility_a, mobility_b, force_by_shift;
    kd_at_ends shift;
} kd_solved_link;

// On the way down a chain: solves a link's contacts. Updates its shifts, and the mobility of its far end.
void kd_fold_chain_contacts(const kd_chain_node *node, kd_solved_link *link, kd_symmetric *mobility_ahead);

// On the way back: adds their forces to `forces`, which holds what the rest of the chain does to the far end.
void kd_unfold_chain_contacts(const kd_chain_node *node, kd_at_ends *forces);

// Given the shifts that came of it: takes up or lets go of each, and says whether all were right. When
// `settling` it only lets go, since one that is left pulling would fling the chain.
bool kd_review_chain_contacts(const kd_targets *targets, const kd_chain_node *node, kd_at_ends shift,
                              bool settling);

// Tells the plain contacts what these have borne.
void kd_report_chain_contacts(const kd_targets *targets, const kd_chain_node *node);
#endif
