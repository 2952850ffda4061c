// Sine, cosine and arctangent: the argument is reduced in twofold precision, then goes to a Taylor series.
#include "base/elementary.h"
#include "base/exact.h"

#include <math.h>
#include <stdbool.h>

static const kd_twofold half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// angle = quarters pi/2 + rest, modulo 2 pi, with |rest| at most about pi/4.
typedef struct reduced_angle {
    unsigned quarters;
    kd_twofold rest;
} reduced_angle;

// The binary fraction of 2/pi, after 64 zeros.
static const uint32_t two_over_pi[40] = {
    0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};

// Payne and Hanek (1983): of the bits of 2/pi, the early ones add whole turns and the late ones add nothing,
// so a window of 192 is enough for any double from 1/2 up.
static reduced_angle reduce_exactly(double angle) {
    enum {
        WORDS = 6
    };
    uint64_t bits = kd_bits_of(fabs(angle));
    const uint64_t mantissa[2] = {bits & 0xffffffff, (bits >> 32 & 0xfffff) | 0x100000};
    int start = (int)(bits >> 52) - 1075 - 2 + 64;
    uint32_t product[WORDS] = {0}; // least word first, with two bits before the point
    for (int i = 0; i < 2; i++) {
        uint64_t carry = 0;
        for (int j = 0; i + j < WORDS; j++) {
            const uint32_t *pair = &two_over_pi[start / 32 + WORDS - 1 - j];
            uint32_t window = (uint32_t)(((uint64_t)pair[0] << 32 | pair[1]) >> (32 - start % 32));
            carry += mantissa[i] * window + product[i + j];
            product[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    double weight = 0x1p-30, top = product[WORDS - 1] * weight, quarters = floor(top + 0.5);
    kd_twofold fraction = {top - quarters, 0};
    for (int j = WORDS - 2; j >= 0; j--) {
        weight *= 0x1p-32;
        kd_twofold sum = kd_exact_sum(fraction.high, product[j] * weight);
        fraction = (kd_twofold){sum.high, fraction.low + sum.low};
    }
    kd_twofold rest = kd_twofold_product(fraction, half_pi);
    if (angle < 0)
        return (reduced_angle){4 - (unsigned)quarters, {-rest.high, -rest.low}};
    return (reduced_angle){(unsigned)quarters, rest};
}

static inline reduced_angle reduce(double angle) {
    if (fabs(angle) <= KD_PI / 4)
        return (reduced_angle){0, {angle, 0}};
    if (fabs(angle) < 0x1p20) {
        // Cody and Waite: pi/2 in three parts, of which the first two have exact products.
        double quarters = kd_nearest_integer(angle * (2 / KD_PI));
        kd_twofold rest = kd_exact_sum(angle - quarters * 0x1.921fb544p+0, quarters * -0x1.0b4611a6p-34);
        rest.low -= quarters * 0x1.3198a2e037073p-69;
        if (fabs(rest.high) > 0x1p-20)
            return (reduced_angle){(unsigned)(int)quarters, rest};
    }
    return isfinite(angle) ? reduce_exactly(angle) : (reduced_angle){0, {NAN, 0}};
}

static inline double small_sine(kd_twofold angle) {
    double x = angle.high, z = x * x, z2 = z * z;
    if (z < 0x1p-200)
        return x;
    double early = 1. / 120 - z * (1. / 5040) + z2 * (1. / 362880 - z * (1. / 39916800));
    double late = 1. / 6227020800 - z * (1. / 1307674368000) + z2 * (1. / 355687428096000);
    double cube = x * z, slope = 1 - z * (0.5 - z * (1. / 24));
    return x + ((cube * z * (early + z2 * z2 * late) + angle.low * slope) - cube * (1. / 6));
}

static inline double small_cosine(kd_twofold angle) {
    double x = angle.high, z = x * x, z2 = z * z;
    double early = 1. / 24 - z * (1. / 720) + z2 * (1. / 40320 - z * (1. / 3628800));
    double late = 1. / 479001600 - z * (1. / 87178291200) + z2 * (1. / 20922789888000);
    double lead = 1 - 0.5 * z, lost = (1 - lead) - 0.5 * z, slope = x * (1 - z * (1. / 6 - z * (1. / 120)));
    return lead + (lost + (z2 * (early + z2 * z2 * late) - angle.low * slope));
}

static inline double sine_after(unsigned quarters, kd_twofold rest) {
    double value = quarters & 1 ? small_cosine(rest) : small_sine(rest);
    return quarters & 2 ? -value : value;
}

double kd_sin(double radians) {
    reduced_angle angle = reduce(radians);
    return sine_after(angle.quarters, angle.rest);
}

double kd_cos(double radians) {
    reduced_angle angle = reduce(radians);
    return sine_after(angle.quarters + 1, angle.rest);
}

void kd_sincos(double radians, double *sine, double *cosine) {
    reduced_angle angle = reduce(radians);
    *sine = sine_after(angle.quarters, angle.rest);
    *cosine = sine_after(angle.quarters + 1, angle.rest);
}

// atan(j/32), for j from 4 to 32.
static const kd_twofold arctangents[29] = {
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59}, {0x1.3d6eee8c6626cp-3, 0x1.61a3b0ce9281bp-57},
    {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},  {0x1.b90d7529260a2p-3, 0x1.17b10d2e0e5abp-61},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},  {0x1.18bf5a30bf178p-2, 0x1.30ca4748b1bf9p-57},
    {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57}, {0x1.530ad9951cd4ap-2, -0x1.2566480884082p-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56}, {0x1.8b24d394a1b25p-2, 0x1.b6d0ba3748fa8p-56},
    {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56}, {0x1.c0db4c94ec9fp-2, -0x1.cc1ce70934c34p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},  {0x1.f40dd0b541418p-2, -0x1.a3992dc382a23p-57},
    {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},  {0x1.1255d9bfbd2a9p-1, -0x1.2bdaee1c0ee35p-58},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58}, {0x1.2958e59308e31p-1, -0x1.09e73b0c6c087p-56},
    {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},  {0x1.3f13fb89e96f4p-1, 0x1.ecf8b492644fp-56},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},  {0x1.538f57b89061fp-1, -0x1.1bb74abda520cp-55},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},  {0x1.66d663923e087p-1, -0x1.6ea6febe8bbbap-56},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56}, {0x1.78f6bbd5d315ep-1, 0x1.406a08980374p-55},
    {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56}, {0x1.89ff5ff57f1f8p-1, -0x1.55b9a5e177a1bp-55},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

// atan(t) - t, for |t| under 1/8.
static double arctangent_excess(double t) {
    double z = t * t, z2 = z * z;
    double early = 1. / 3 - z * 0.2 + z2 * (1. / 7 - z * (1. / 9));
    double late = 1. / 11 - z * (1. / 13) + z2 * (1. / 15 - z * (1. / 17));
    return -t * z * (early + z2 * z2 * late);
}

// atan(rise / run), for 0 <= rise <= run.
static kd_twofold first_octant(double rise, double run) {
    if (rise == 0)
        return (kd_twofold){0, 0};
    if (rise == run)
        return (kd_twofold){half_pi.high / 2, half_pi.low / 2};
    double slope = rise / run;
    if (slope < 0x1p-60)
        return (kd_twofold){slope, 0};
    double scale = run > 0x1p500 ? 0x1p-600 : run < 0x1p-500 ? 0x1p600 : 1;
    kd_twofold back = kd_exact_product(slope, run * scale);
    double slope_error = ((rise * scale - back.high) - back.low) / (run * scale);
    int index = (int)(slope * 32 + 0.5);
    if (index < 4)
        return (kd_twofold){slope, slope_error + arctangent_excess(slope)};
    // atan(s) = atan(c) + atan((s - c) / (1 + s c))
    double centre = index / 32., t = ((slope - centre) + slope_error) / (1 + slope * centre);
    kd_twofold known = arctangents[index - 4];
    return (kd_twofold){known.high, t + (known.low + arctangent_excess(t))};
}

static kd_twofold quarters_minus(int quarters, kd_twofold angle) {
    kd_twofold rest = kd_exact_sum(quarters * half_pi.high, -angle.high);
    rest.low += quarters * half_pi.low - angle.low;
    return rest;
}

double kd_atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    bool steep = fabs(y) > fabs(x);
    kd_twofold angle =
        steep ? quarters_minus(1, first_octant(fabs(x), fabs(y))) : first_octant(fabs(y), fabs(x));
    if (signbit(x))
        angle = quarters_minus(2, angle);
    return copysign(angle.high + angle.low, y);
}
