// The things that collide: how large they are, where they may get to in a step, and whom they wake.
#pragma once

#include "world/check.h"
#include "world/collide/collider.h"

// Nothing is thinner than this, so it is always clear which side of a thin wall a thing is on.
static inline float kd_skin(const kd_world *world) {
    return 0.002f * world->contents.settings.units_per_meter;
}

// An overlap below this is the ordinary sinking of a substep.
static inline float kd_slop(const kd_world *world) {
    return 0.2f * kd_skin(world);
}

// Things that touch go on doing so until they are this far apart.
static inline float kd_touch_range(const kd_world *world) {
    return kd_skin(world);
}

static inline bool kd_is_capsule(const kd_solid *solid) {
    return solid->ends[0] != solid->ends[1];
}

kd_solid kd_solid_of(const kd_world *world, kd_thing thing);

// The particle whose filter and material it has.
static inline const kd_particle *kd_solid_source(const kd_world *world, const kd_solid *solid) {
    return kd_particle_at(world, solid->ends[0]);
}

// By their filters and links; clans are left to the grid.
bool kd_solids_may_meet(const kd_world *world, const kd_solid *a, const kd_solid *b);

// The shifts that a particle is expected to stay within during this step.
kd_box kd_expected_reach(const kd_world *world, uint32_t index);

// Bounds in the world of one of world->nearby.solids, given the reach of each mover.
kd_proxy kd_mover_proxy(const kd_world *world, uint32_t solid, const kd_box *reach);

// The same for any solid, from its expected reach. The id is its thing.
kd_proxy kd_expected_proxy(const kd_world *world, const kd_solid *solid);

// If a mover has left its reach, grows that to hold the rest of the step at this pace, and says so.
static inline bool kd_widen_reach(const kd_world *world, uint32_t mover, kd_box *reach) {
    const kd_step *step = &world->step;
    kd_vec3 shift = step->shift[mover].xyz;
    if (kd_boxes_meet(*reach, (kd_box){shift, shift}) || !v3_is_finite(shift))
        return false;
    kd_vec3 pace = v3_sub(shift, step->before[mover].xyz);
    kd_box ahead =
        kd_box_between(shift, v3_add_scaled(shift, (float)(step->substeps - step->substep - 1), pace));
    *reach = kd_box_union(*reach, kd_box_grown(ahead, v3_largest(pace) + kd_skin(world)));
    return true;
}

// The farthest that a sweep takes any point of a collider that is within `arm` of its origin.
static inline float kd_sweep_travel(const kd_sweep *sweep, float arm, float time) {
    return sweep->moves ? time * (v3_length(sweep->velocity) + v3_length(sweep->spin) * arm) : 0;
}

bool kd_thing_sleeps(const kd_world *world, kd_thing thing);
bool kd_thing_stirs(const kd_world *world, kd_thing thing); // it is awake, or a pin that moves or has changed
void kd_wake_thing(kd_world *world, kd_thing thing);

// Brings the grids of sleepers in world->nearby up to date.
kd_status kd_index_sleepers(kd_world *world);

// Wakes all that this step may disturb, and lists world->nearby.solids.
kd_status kd_survey_solids(kd_world *world);
