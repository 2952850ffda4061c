// Detours. Contacts are found once a step, along the paths that things are expected to take. When one is
// knocked off its path and into something, its island is solved again, with contacts found along its detour.
#pragma once

#include "world/store/world.h"

typedef struct kd_detour {
    kd_thing node;
    kd_vec3 travel;    // in the step
    float margin;      // how far from that straight path it may come
    float effort;      // how many times the usual substeps it needs
    bool is_capped;    // and may have no more than that
    bool has_one_pass; // in each substep, as has all its island
} kd_detour;

// They outlast the step's other memory. A later one for the same node replaces an earlier.
typedef KD_LIST(kd_detour) kd_detours;
