// Exact rates: fractions, as {numerator, denominator}, and products that carry their remainders.
#pragma once

#include <stdint.h>

// The first convergent of x's continued fraction that equals it to rounding, or else the last whose terms
// are below 2^31. For x from 0 to 1e6.
void kd_fraction_of(double x, uint64_t fraction[2]);

// (count * numerator + *carry) / denominator, with the remainder left in *carry. The product may pass 64
// bits. The quotient must not, and the other three must be below 2^62.
uint64_t kd_scale_exactly(uint64_t count, uint64_t numerator, uint64_t denominator, uint64_t *carry);
