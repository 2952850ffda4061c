#include "tests/fuzz/sealed.h"

#include <float.h>
#include <math.h>

void reseal(unsigned char *bytes, size_t size) {
    if (size < KD_ENVELOPE_SIZE)
        return;
    memcpy(bytes + offsetof(kd_snapshot_header, size), &(uint64_t){size}, sizeof(uint64_t));
    kd_put_checksum(&(kd_writer){bytes, size - sizeof(uint64_t)});
}

size_t find_snapshot(kd_reader bytes) {
    for (size_t at = 0; at + KD_ENVELOPE_SIZE <= bytes.left; at += sizeof(uint64_t))
        if (memcmp(bytes.bytes + at, "kdworld", 8) == 0 || memcmp(bytes.bytes + at, "kdinteg", 8) == 0)
            return at;
    return bytes.left;
}

size_t mutate_numbers(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const double awkward[] = {0,    1,     -1,     2,       1e-9,     1e9,     -1e9,     1e-44,
                                     1e19, 1e-30, 1e-320, FLT_MAX, -FLT_MAX, DBL_MAX, INFINITY, NAN};
    static const uint32_t counts[] = {0, 1, 2, 3, 1000, 1 << 24, INT32_MAX, UINT32_MAX};
    kd_random random = {seed};
    uint64_t how = kd_random_bits(&random) % 8, dice = kd_random_bits(&random);
    if (how == 0 || size < sizeof(double))
        return LLVMFuzzerMutate(bytes, size, room);
    size_t at = kd_random_bits(&random) % (size / 8 * 2) * 4;
    uint32_t word;
    memcpy(&word, bytes + at, sizeof word);
    double number = awkward[dice % KD_COUNT_OF(awkward)];
    switch (how) {
    case 1: memcpy(bytes + at / 8 * 8, &number, sizeof number); return size;
    case 2:
    case 3: memcpy(&word, &(float){(float)number}, sizeof word); break;
    case 4: word = counts[dice % KD_COUNT_OF(counts)]; break;
    case 5: word ^= 1u << dice % 32; break;
    case 6: word += dice % 5 - 2; break;
    default: memcpy(&word, bytes + dice % (size / 4) * 4, sizeof word);
    }
    memcpy(bytes + at, &word, sizeof word);
    return size;
}
