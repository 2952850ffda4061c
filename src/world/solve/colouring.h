// Sorts constraints between pairs into colours, within which no two share a member, so that a colour can be
// solved in any order: in vector lanes and on threads. It knows nothing of what the members are.
#pragma once

#include "base/dispatch.h"
#include "world/solve/stage.h"

#define KD_BATCH KD_MAX_FLOAT_LANES

// Pairs that find no free colour, which happens around a hub, go in one more. That one must be solved in
// order.
#define KD_COLOURS 32
#define KD_OVERFLOW_COLOUR KD_COLOURS

typedef struct kd_colouring {
    uint32_t first_batch[KD_COLOURS + 2]; // by colour; each ends where the next begins
    uint32_t batch_count;
    uint32_t *pair_in; // by batch * KD_BATCH + lane; KD_NONE in the spare lanes of a colour's last batch
} kd_colouring;

// Each pair in turn takes the first colour free at both ends. Any colour may be empty.
// An end that is KD_NONE, for something that is never written to, conflicts with nothing.
// False when out of memory.
bool kd_colour_pairs(kd_colouring *colouring, const kd_bond *pairs, uint32_t count, uint32_t member_count,
                     kd_arena *memory, kd_arena *scratch);

// The same for constraints on `size` members each.
bool kd_colour_groups(kd_colouring *colouring, const uint32_t *members, uint32_t size, uint32_t count,
                      uint32_t member_count, kd_arena *memory, kd_arena *scratch);
