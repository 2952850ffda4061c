// SplitMix64 (Steele, Lea and Flood 2014): the whole state is one number, and any seed is a good one.
#pragma once

#include <stdint.h>

typedef struct kd_random {
    uint64_t state;
} kd_random;

// A bijection in which every bit of the input sways every bit of the output.
static inline uint64_t kd_scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

static inline uint64_t kd_random_bits(kd_random *random) {
    return kd_scramble(random->state += 0x9e3779b97f4a7c15u);
}

// Uniform from low up to high.
static inline double kd_random_between(kd_random *random, double low, double high) {
    return low + (high - low) * ((double)(kd_random_bits(random) >> 11) * 0x1p-53);
}
