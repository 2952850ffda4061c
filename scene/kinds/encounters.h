// Collisions and escapes in a gravity scene: their keys, and what the tools are told of them.
#pragma once

#include "kickdrift/gravity.h"

#include "scene/kinds/bodies.h"

typedef struct escape_keys {
    double distance;
    int action;
} escape_keys;

extern const key_table escape_table;

const char *collisions_name(int index);

// Checks a def whose collisions and escapes are set, and fills in its radii.
bool encounters_complete_def(kd_gravity_def *def, const kind_setup *setup, const body_list *bodies,
                             problem *out);

void encounters_name_tallies(simulation_info *info);

// Adds the tallies, and what stopped the run. `rows` has one for each body.
void encounters_tell(const kd_gravity *gravity, const frame_row *rows, simulation_progress *progress);

// Leaves out the bodies that are gone. `room` can hold all of the rows.
void encounters_drop_gone(const kd_gravity *gravity, frame_row *room, frame *sampled);
