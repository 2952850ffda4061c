// All of the library's memory passes through here, and on to the host's allocator.
#pragma once

#include "kickdrift/base.h"

#define KD_CACHE_LINE 64

#define KD_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed, aligned to a cache line and a whole number of lines long, so a kernel may run over the end of
// an array to finish its last vector. NULL if the size overflows or the allocator refuses.
void *kd_allocate(const kd_allocator *allocator, size_t count, size_t size);

// Takes NULL. The allocator may itself lie in the memory that is released.
void kd_release(const kd_allocator *allocator, void *memory);

static inline size_t kd_round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}
