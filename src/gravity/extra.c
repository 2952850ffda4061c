// The user's own forces, on top of gravity.
#include "gravity/gravity.h"

void kd_gravity_add_extra(const kd_gravity *gravity, const kd_state *state, double *acceleration) {
    kd_state seen = *state;
    if (gravity->extra_ignores_velocity)
        seen.velocity = NULL;
    gravity->extra(&seen, acceleration, gravity->extra_user);
    if (!gravity->has_lone_free_star)
        kd_bodies_hold_still(&gravity->anchors, acceleration);
    kd_bodies_hold_still(&gravity->markers, acceleration);
}
