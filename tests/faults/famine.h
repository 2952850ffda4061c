// The programs of this folder are linked so that they can be refused what has no allocator to pass: malloc
// and its kin, a piece of a scene's arena, and a thread.
#pragma once

#include "tests/support/faults.h"

// As refuse_each_allocation, with all of these counted against the trial's heap.
long starve(heap_trial *trial, void *context);
