// A world with some of everything, and snapshots to compare worlds by.
#pragma once

#include "tests/world/worlds.h"

typedef struct saved {
    unsigned char *bytes;
    size_t size;
} saved;

// Free its bytes.
saved save(const kd_world *world);
bool is_as_saved(const kd_world *world, saved before);
uint64_t fingerprint(const kd_world *world); // the checksum of its snapshot

bool is_flat(const kd_world *world);
kd_id add_grab(kd_world *world, kd_id thing, kd_vec3 point);
kd_id add_ground(kd_world *world);

// Adds one of many sorts of thing, each smaller than two metres.
#define TOY_COUNT 14
#define FIRST_BODY_TOY 11
kd_status add_toy(kd_world *world, int toy, kd_vec3 at);

// The ground and one of each toy.
kd_world *make_playground(kd_world_def def);
