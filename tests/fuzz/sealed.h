// Saved state as a fuzzer's input.
#pragma once

#include "tests/fuzz/harness.h"

// Sets the length and the checksum of an envelope, so that a mutation reaches the contents.
void reseal(unsigned char *bytes, size_t size);

// Where the snapshot of a world or an integrator begins within other bytes; their size if there is none.
size_t find_snapshot(kd_reader bytes);

// A mutator that mostly keeps the layout, and makes one number awkward or the same as another.
size_t mutate_numbers(uint8_t *bytes, size_t size, size_t room, unsigned seed);
