// Sums and products with their rounding errors (Knuth 1969, Dekker 1971), and the bits of a double.
#pragma once

#include <stdint.h>
#include <string.h>

// The number high + low, which carries about twice the digits of a double.
typedef struct kd_twofold {
    double high, low;
} kd_twofold;

static inline uint64_t kd_bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double kd_from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// For exponents from -1022 to 1023.
static inline double kd_power_of_two(int exponent) {
    return kd_from_bits((uint64_t)(exponent + 1023) << 52);
}

// For |x| < 2^51: the sum has no room for a fraction.
static inline double kd_nearest_integer(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

static inline kd_twofold kd_exact_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (kd_twofold){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline kd_twofold kd_halves(double x) {
    double spread = x * (0x1p27 + 1), high = spread - (spread - x);
    return (kd_twofold){high, x - high};
}

// For factors below 2^996 whose product is far from underflow.
static inline kd_twofold kd_exact_product(double a, double b) {
    kd_twofold x = kd_halves(a), y = kd_halves(b);
    double product = a * b;
    return (kd_twofold){product,
                        ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

static inline kd_twofold kd_twofold_product(kd_twofold a, kd_twofold b) {
    kd_twofold product = kd_exact_product(a.high, b.high);
    product.low += a.high * b.low + a.low * b.high;
    return product;
}
