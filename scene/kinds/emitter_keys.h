// The keys of the scene kind `emitter`, and the def that they describe.
#pragma once

#include "kickdrift/emitter.h"
#include "scene/kind.h"

typedef struct emitter_keys {
    common_keys common;
    double rate, per_distance, emit_for, prewarm;
    bool loop;
    key_list bursts, path, attractors, planes;
    int capacity, seed, dimensions, source;
    key_vector half_size, direction, velocity, gravity, wind;
    double radius, cone_angle, inherit_velocity, drag, max_substep;
    key_span life, speed;
} emitter_keys;

extern const key emitter_key_list[];

// Fills in all but the position.
bool emitter_keys_read(const kind_setup *setup, kd_emitter_def *def, problem *out);
