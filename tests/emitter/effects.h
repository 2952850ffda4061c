// What the emitter's tests share.
#pragma once

#include "kickdrift/emitter.h"
#include "tests/support/test.h"

#define FRAME_RATE_COUNT 6
extern const int frame_rates[FRAME_RATE_COUNT];

kd_emitter *make(const kd_emitter_def *def);
void play(kd_emitter *emitter, int fps, double seconds);

// Made and played.
kd_emitter *played(const kd_emitter_def *def, int fps, double seconds);

// Destroys the emitter.
kd_emitter_stats final_stats(kd_emitter *emitter);

// Where the particle with this id is in the arrays. It must be alive.
int slot_of(kd_particles particles, uint32_t id);

// Uses every kind of birth, with random ranges, gravity, drag and wind.
kd_emitter_def busy_def(void);

void expect_same_bits(const kd_emitter *a, const kd_emitter *b);
