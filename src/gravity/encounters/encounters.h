// Collisions and escapes: what a kd_gravity keeps for them, if its def asks for either.
#pragma once

#include "gravity/encounters/overlaps.h"
#include "gravity/gravity.h"

typedef struct kd_encounters {
    kd_collisions collisions;
    kd_escapes escapes;
    double escape_distance; // 0 for none
    double constant;

    kd_gravity_body *bodies;
    kd_bodies **home; // the group that each body began in
    bool unsettled;   // the present state may hold an encounter that has yet to be dealt with

    kd_gravity_stats stats;
    kd_encounter *list; // room for each body to escape and to be absorbed
    kd_swept_box *boxes;
    double *position, *velocity; // the state while it is being changed
} kd_encounters;

kd_status kd_encounters_check(const kd_gravity_def *def);
bool kd_encounters_wanted(const kd_gravity_def *def);

// Once the bodies are in their groups. It leaves to kd_encounters_release whatever it took.
kd_status kd_encounters_create(kd_gravity *gravity, const kd_gravity_def *def);
void kd_encounters_release(kd_gravity *gravity);

// Brings the groups and the tallies up to date with the bodies.
void kd_encounters_regroup(kd_gravity *gravity);

static inline bool kd_encounters_is_fixed(const kd_gravity *gravity, size_t body) {
    const kd_bodies *home = gravity->encounters->home[body];
    return home == &gravity->markers || (home == &gravity->anchors && !gravity->has_lone_free_star);
}

// Visits every pair that may touch on the way from one state to another, which may be the same.
void kd_contacts_visit(const kd_gravity *gravity, const kd_state *from, const kd_state *to,
                       const kd_pair_visitor *visitor);

bool kd_contacts_touch(const kd_gravity *gravity, const double *position, size_t a, size_t b);

// These look at the integrator's last step, which began at `from`. The guess takes no samples. It is the
// fraction of the step at which the first contact may come, or infinite.
double kd_contacts_guess(kd_gravity *gravity, kd_integrator *integrator, const kd_state *from);
kd_status kd_contacts_cut(kd_gravity *gravity, kd_integrator *integrator, const kd_state *from);

// Ends the last step at an encounter that was located in it, unless the time is NaN.
kd_status kd_encounters_cut(kd_gravity *gravity, kd_integrator *integrator, double time);
