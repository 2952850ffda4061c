#include "clock/fraction.h"

#include <float.h>
#include <math.h>

#define TERM_LIMIT 0x1p31

void kd_fraction_of(double x, uint64_t fraction[2]) {
    double top = floor(x), bottom = 1, last_top = 1, last_bottom = 0;
    double rest = x - top;
    while (rest > 1 / TERM_LIMIT && fabs(top / bottom - x) > 2 * DBL_EPSILON * x) {
        double whole = floor(1 / rest);
        double next_top = whole * top + last_top, next_bottom = whole * bottom + last_bottom;
        if (next_top >= TERM_LIMIT || next_bottom >= TERM_LIMIT)
            break;
        rest = 1 / rest - whole;
        last_top = top;
        last_bottom = bottom;
        top = next_top;
        bottom = next_bottom;
    }
    fraction[0] = (uint64_t)top;
    fraction[1] = (uint64_t)bottom;
}

uint64_t kd_scale_exactly(uint64_t count, uint64_t numerator, uint64_t denominator, uint64_t *carry) {
    uint64_t quotient = 0, rest = 0;
    if ((double)count * (double)numerator < 0x1p63) {
        rest = count * numerator;
    } else {
        // Long multiplication, reduced after each bit: C17 has no wider integer.
        for (int bit = 63; bit >= 0; bit--) {
            rest = 2 * rest + ((count >> bit) & 1) * numerator;
            quotient = 2 * quotient + rest / denominator;
            rest %= denominator;
        }
    }
    rest += *carry;
    *carry = rest % denominator;
    return quotient + rest / denominator;
}
