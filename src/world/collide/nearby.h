// What the broad phase keeps from step to step. All of it is worked out from the contents.
#pragma once

#include "world/collide/grid.h"
#include "world/collide/touches.h"

// A particle, or a link that collides, as a sphere or a capsule.
typedef struct kd_solid {
    kd_thing thing;
    uint32_t ends[2]; // particles; a particle is both of its own
    float radius;     // never less than the skin
    uint32_t clan;    // as in kd_proxy
    bool pairs;       // it meets other solids, and not only colliders
} kd_solid;

typedef struct kd_nearby {
    // The solids that are not asleep: one for each mover but the cores, in order, and then the links.
    kd_arena memory;
    uint64_t roster_revision; // for which they were listed
    kd_solid *solids;
    uint32_t solid_count;
    bool any_pairs, mixed; // any solid pairs; two of them may meet

    kd_arena sleeper_memory;
    bool sleepers_stale;
    kd_grid sleepers;        // by kd_thing
    kd_grid sleeping_bodies; // by body

    bool disturbed; // since the last step, something was added, removed or changed
    bool quiet;     // in this step nothing can begin or cease to touch
} kd_nearby;
