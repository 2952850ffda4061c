// A 64-bit fingerprint of a state, to tell whether two runs gave the same bits. Not cryptographic.
#pragma once

#include "base/random.h"

#include <string.h>

#define KD_HASH_START 0x6b69636b64726966u

static inline uint64_t kd_hash_word(uint64_t hash, uint64_t word) {
    return kd_scramble(hash + KD_HASH_START) ^ word;
}

static inline uint64_t kd_hash_text(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++)
        hash = kd_hash_word(hash, (unsigned char)*text);
    return kd_scramble(hash);
}

static inline uint64_t kd_hash_doubles(uint64_t hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = kd_hash_word(hash, bits);
    }
    return kd_hash_word(hash, count);
}
