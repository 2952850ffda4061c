// Exponentials, logarithms and powers: a table brings the argument near 0 or 1, and a Taylor series ends the
// job (after Tang 1989 and 1990).
#include "base/elementary.h"
#include "base/exponential_tables.h"

#include <math.h>
#include <stdbool.h>

// The high part has 35 bits, so that its products with exponents are exact.
#define LN2_HIGH 0x1.62e42fefcp-1
#define LN2_LOW (-0x1.c610ca86c3899p-37)

// exp(x + tail) is the result times 2^exponent.
static inline kd_twofold exp_unscaled(double x, double tail, int *exponent) {
    double steps = kd_nearest_integer(x * (64 / (LN2_HIGH + LN2_LOW)));
    double r = (x - steps * (LN2_HIGH / 64)) + (tail - steps * (LN2_LOW / 64)), r2 = r * r;
    double growth = r + r2 * (0.5 + r * (1. / 6)) + r2 * r2 * (1. / 24 + r * (1. / 120) + r2 * (1. / 720));
    int index = (int)((unsigned)(int)steps & 63);
    *exponent = ((int)steps - index) / 64;
    kd_twofold root = roots_of_two[index];
    return (kd_twofold){root.high, root.low + root.high * growth};
}

static inline double exp_of_sum(double x, double tail) {
    if (!(fabs(x) < 750))
        return x > 0 ? INFINITY : x < 0 ? 0 : x;
    int exponent;
    kd_twofold parts = exp_unscaled(x, tail, &exponent);
    double unscaled = parts.high + parts.low;
    if (fabs(x) < 700)
        return unscaled * kd_power_of_two(exponent);
    return unscaled * kd_power_of_two(exponent / 2) * kd_power_of_two(exponent - exponent / 2);
}

double kd_exp(double x) {
    return exp_of_sum(x, 0);
}

double kd_expm1(double x) {
    if (x == 0)
        return x;
    if (fabs(x) < 0.25) {
        double x2 = x * x, x4 = x2 * x2;
        double first = 1. / 6 + x * (1. / 24) + x2 * (1. / 120 + x * (1. / 720));
        double second = 1. / 5040 + x * (1. / 40320) + x2 * (1. / 362880 + x * (1. / 3628800));
        double third = 1. / 39916800 + x * (1. / 479001600) + x2 * (1. / 6227020800);
        return x + x2 * (0.5 + x * (first + x4 * (second + x4 * third)));
    }
    if (!(fabs(x) < 50))
        return kd_exp(x) - 1;
    int exponent;
    kd_twofold parts = exp_unscaled(x, 0, &exponent);
    double scale = kd_power_of_two(exponent);
    kd_twofold lead = kd_exact_sum(parts.high * scale, -1);
    return lead.high + (lead.low + parts.low * scale);
}

static bool has_finite_log(double x) {
    return x > 0 && x < INFINITY;
}

static double nonfinite_log(double x) {
    return x == 0 ? -INFINITY : x > 0 ? x : NAN;
}

// Good to about 2^-68, as a power multiplies its error by up to 745. The parts may overlap.
static inline kd_twofold log_twofold(double x) {
    int exponent = 0;
    if (x < 0x1p-1022) {
        x *= 0x1p54;
        exponent = -54;
    }
    // x = m 2^exponent, with m from 0.75 up to 1.5.
    uint64_t bits = kd_bits_of(x);
    int shift = (int)((bits + (1ull << 51)) >> 52) - 1023;
    exponent += shift;
    double m = kd_from_bits(bits - ((uint64_t)shift << 52));
    const struct log_point *point = &log_points[(int)(m * 128 - 95.5)];

    // r = m inverse - 1 in two exact parts, the first so short that its square and `lead` are exact too.
    double m_high = (m + 0x1p32) - 0x1p32;
    double r_high = m_high * point->inverse - 1, r_low = (m - m_high) * point->inverse;
    double lead = exponent * LN2_HIGH + point->high + r_high;
    kd_twofold linear = kd_exact_sum(lead, r_low);
    kd_twofold quadratic = kd_exact_sum(linear.high, -0.5 * r_high * r_high);

    double r = r_high + r_low, r2 = r * r;
    double series =
        1. / 3 - r * 0.25 + r2 * (0.2 - r * (1. / 6)) + r2 * r2 * (1. / 7 - r * 0.125 + r2 * (1. / 9));
    double small = (exponent * LN2_LOW + point->low) - 0.5 * r_low * (r_high + r) + r * r2 * series;
    return (kd_twofold){quadratic.high, (linear.low + quadratic.low) + small};
}

double kd_log(double x) {
    if (!has_finite_log(x))
        return nonfinite_log(x);
    kd_twofold parts = log_twofold(x);
    return parts.high + parts.low;
}

double kd_log1p(double x) {
    if (fabs(x) < 0x1p-20)
        return x - x * x * (0.5 - x * (1. / 3));
    if (!has_finite_log(1 + x))
        return nonfinite_log(1 + x);
    kd_twofold sum = kd_exact_sum(1, x), parts = log_twofold(sum.high);
    return parts.high + (parts.low + sum.low / sum.high);
}

static inline kd_twofold log_times(double x, kd_twofold factor) {
    kd_twofold parts = log_twofold(x);
    return kd_twofold_product(kd_exact_sum(parts.high, parts.low), factor);
}

static double log_to_base(double x, kd_twofold log_of_e) {
    if (!has_finite_log(x))
        return nonfinite_log(x);
    kd_twofold parts = log_times(x, log_of_e);
    return parts.high + parts.low;
}

double kd_log2(double x) {
    return log_to_base(x, (kd_twofold){0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56});
}

double kd_log10(double x) {
    return log_to_base(x, (kd_twofold){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57});
}

static double power_of_size(double size, double exponent) {
    if (size == 1)
        return 1;
    if (!has_finite_log(size) || fabs(exponent) > 0x1p64)
        return (size > 1) == (exponent > 0) ? INFINITY : 0;
    kd_twofold parts = log_times(size, (kd_twofold){exponent, 0});
    return exp_of_sum(parts.high, parts.low);
}

double kd_pow(double base, double exponent) {
    if (exponent == 0 || base == 1)
        return 1;
    if (isnan(base) || isnan(exponent))
        return NAN;
    double size = power_of_size(fabs(base), exponent);
    if (!signbit(base))
        return size;
    if (floor(exponent) != exponent)
        return has_finite_log(-base) ? NAN : size;
    return floor(exponent / 2) == exponent / 2 ? size : -size;
}
