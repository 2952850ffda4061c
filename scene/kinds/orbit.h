// A body's `orbit`: its place and velocity, given as elements about another body.
#pragma once

#include "scene/kinds/bodies.h"

typedef struct orbit_keys {
    const char *around;
    double a, q, e, i, node, argument, true_anomaly, mean_anomaly;
} orbit_keys;

extern const key_table orbit_table;

// The body that the key `around` of this map names, from those so far; NULL with a complaint if there is
// none.
const body *orbit_centre(const body_list *bodies, const char *around, const node *map, problem *out);

// Sets the body's position and velocity. `map` is what `given` was read from.
bool orbit_place(const orbit_keys *given, const node *map, const body_list *earlier, body *placed,
                 problem *out);
