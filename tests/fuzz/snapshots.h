// The two halves of the snapshot target. Each restores the bytes into a live object, and then uses it.
#pragma once

#include "tests/fuzz/harness.h"

void restore_world(kd_reader snapshot);
void sow_worlds(void);

void restore_integrator(kd_reader snapshot);
void sow_integrators(void);

// A refusal must leave things as they were. Frees `after`.
static inline void check_unchanged(kd_writer before, kd_writer after) {
    PROMISE(after.size == before.size && memcmp(after.bytes, before.bytes, before.size) == 0);
    free(after.bytes);
}
