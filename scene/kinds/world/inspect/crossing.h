// Whether the middle of one thing went through another in the last step.
//
// Only the ends of a step are known, and a thing that slid round a corner has a chord that cuts it. So a
// crossing counts only if no path that bends as much as this one may have done gets round.
#pragma once

#include "scene/kinds/world/inspect/things.h"

// Where a thing went into a solid that it is still inside of.
typedef struct entry {
    kd_id solid;
    kd_vec3 normal; // in its frame
} entry;

typedef struct encounter {
    const kd_world *world;
    const thing *mover, *obstacle;
    float dt;
} encounter;

typedef enum crossing {
    CROSSING_NONE,
    CROSSING_THROUGH,
    CROSSING_BURIED,
} crossing;

// A link in 2D and a triangle in 3D are sheets: they have two sides and no inside.
bool is_sheet(const kd_world *world, const thing *one);
bool crosses_sheet(const encounter *pair);

// It may take several steps, between which `inside` remembers the way in.
crossing cross_solid(const encounter *pair, entry *inside);

// Of the mover's middle past the obstacle's frame.
kd_vec3 encounter_travel(const encounter *pair);
