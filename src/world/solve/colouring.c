#include "world/solve/colouring.h"

#include <string.h>

// KD_OVERFLOW_COLOUR if all are taken. It counts the ones below the lowest zero, in pairs, nibbles and bytes:
// a loop would be mispredicted for nearly every contact.
static uint8_t lowest_free(uint32_t taken) {
    uint32_t ones = taken & ~(taken + 1);
    ones -= ones >> 1 & 0x55555555;
    ones = (ones & 0x33333333) + (ones >> 2 & 0x33333333);
    return (uint8_t)(((ones + (ones >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

static uint32_t reverse_bits(uint32_t value, int bits) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < bits; bit++)
        reversed |= (value >> bit & 1) << (bits - 1 - bit);
    return reversed;
}

// Spokes are mostly built in order round their hub. Solved in that order they walk the hub round with them,
// and the error grows from substep to substep. Bit-reversed order jumps from side to side.
static void scramble(uint32_t *items, uint32_t count) {
    int bits = 0;
    while ((uint64_t)1 << bits < count)
        bits++;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = reverse_bits(i, bits), item = items[i];
        if (other > i && other < count) {
            items[i] = items[other];
            items[other] = item;
        }
    }
}

static uint8_t take_colour(uint32_t *taken, const uint32_t *group, uint32_t size) {
    uint32_t any = 0;
    for (uint32_t i = 0; i < size; i++)
        any |= group[i] == KD_NONE ? 0 : taken[group[i]];
    uint32_t lowest_clear_bit = ~any & (any + 1);
    for (uint32_t i = 0; i < size; i++)
        if (group[i] != KD_NONE)
            taken[group[i]] |= lowest_clear_bit;
    return lowest_free(any);
}

bool kd_colour_groups(kd_colouring *colouring, const uint32_t *members, uint32_t size, uint32_t count,
                      uint32_t member_count, kd_arena *memory, kd_arena *scratch) {
    uint32_t *taken = KD_TAKE(scratch, uint32_t, member_count);
    uint8_t *colour_of = KD_TAKE(scratch, uint8_t, count);
    if (!taken || !colour_of)
        return false;
    uint32_t place_of[KD_COLOURS + 1] = {[KD_OVERFLOW_COLOUR] = KD_OVERFLOW_COLOUR};
    for (uint32_t colour = 0; colour < KD_COLOURS; colour++)
        place_of[colour] = colour;
    scramble(place_of, KD_COLOURS);
    uint32_t sizes[KD_COLOURS + 1] = {0}, next_lane[KD_COLOURS + 1];
    for (uint32_t i = 0; i < count; i++) {
        colour_of[i] = (uint8_t)place_of[take_colour(taken, members + (size_t)i * size, size)];
        sizes[colour_of[i]]++;
    }

    *colouring = (kd_colouring){0};
    for (int colour = 0; colour <= KD_OVERFLOW_COLOUR; colour++) {
        next_lane[colour] = colouring->batch_count * KD_BATCH;
        colouring->batch_count += (sizes[colour] + KD_BATCH - 1) / KD_BATCH;
        colouring->first_batch[colour + 1] = colouring->batch_count;
    }
    size_t lanes = (size_t)colouring->batch_count * KD_BATCH;
    colouring->pair_in = KD_TAKE(memory, uint32_t, lanes);
    if (!colouring->pair_in)
        return false;
    memset(colouring->pair_in, 0xff, lanes * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        colouring->pair_in[next_lane[colour_of[i]]++] = i;
    scramble(colouring->pair_in + (size_t)colouring->first_batch[KD_OVERFLOW_COLOUR] * KD_BATCH,
             sizes[KD_OVERFLOW_COLOUR]);
    return true;
}

bool kd_colour_pairs(kd_colouring *colouring, const kd_bond *pairs, uint32_t count, uint32_t member_count,
                     kd_arena *memory, kd_arena *scratch) {
    return kd_colour_groups(colouring, (const uint32_t *)pairs, 2, count, member_count, memory, scratch);
}
