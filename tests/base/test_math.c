// The elementary functions against the C library's long double ones.
#include "base/elementary.h"
#include "base/exact.h"
#include "tests/support/test.h"

#include <float.h>

enum {
    SAMPLES = 20000
};

// Where long double is no wider than double, the reference has an error of its own.
#define REFERENCE_ULPS (LDBL_MANT_DIG > DBL_MANT_DIG ? 0 : 1)

static bool within_ulps(double got, long double want, double ulps) {
    double rounded = (double)want;
    if (isnan(rounded))
        return isnan(got);
    if (isinf(rounded) || want == 0)
        return same_bits(&got, &rounded, sizeof got);
    long double ulp = fmaxl(ldexpl(1, ilogbl(want) - 52), DBL_TRUE_MIN);
    return fabsl(got - want) <= (ulps + REFERENCE_ULPS) * ulp && !signbit(got) == !signbit(rounded);
}

static const double specials[] = {0,
                                  DBL_TRUE_MIN,
                                  DBL_MIN,
                                  1e-200,
                                  0.5,
                                  1 - 0x1p-53,
                                  1,
                                  1 + 0x1p-52,
                                  2,
                                  2.5,
                                  3,
                                  KD_PI / 2,
                                  KD_PI,
                                  709.78,
                                  709.79,
                                  745.1,
                                  745.2,
                                  1074,
                                  0x1p53 - 1,
                                  1e22,
                                  0x1.6ac5b262ca1ffp+849 /* the nearest to a multiple of pi/2 */,
                                  DBL_MAX,
                                  INFINITY,
                                  NAN};

enum {
    SPECIAL_COUNT = 2 * sizeof specials / sizeof *specials
};

static double special(int index) {
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

static double sample(kd_random *random) {
    double unit = kd_random_between(random, -1, 1);
    switch (kd_random_bits(random) % 6) {
    case 0: return 4 * unit;
    case 1: return 750 * unit;
    case 2: return ldexp(unit, (int)kd_random_between(random, -60, 30));
    case 3: return 1 + ldexp(unit, (int)kd_random_between(random, -50, 0));
    case 4: return floor(1e6 * unit) * (KD_PI / 2);
    default: return kd_from_bits(kd_random_bits(random));
    }
}

TEST(functions_of_one_argument_keep_their_stated_errors) {
    static const struct {
        const char *name;
        double (*ours)(double);
        long double (*reference)(long double);
        double ulps;
    } cases[] = {{"exp", kd_exp, expl, 0.8},     {"log", kd_log, logl, 0.51},
                 {"sin", kd_sin, sinl, 0.9},     {"cos", kd_cos, cosl, 0.9},
                 {"expm1", kd_expm1, expm1l, 1}, {"log1p", kd_log1p, log1pl, 1},
                 {"log2", kd_log2, log2l, 0.51}, {"log10", kd_log10, log10l, 0.51}};
    kd_random random = {1};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
        for (int i = 0; i < SAMPLES; i++) {
            double x = i < SPECIAL_COUNT ? special(i) : sample(&random), got = cases[c].ours(x);
            EXPECT_THAT(within_ulps(got, cases[c].reference(x), cases[c].ulps), "%s(%a) is %a", cases[c].name,
                        x, got);
        }
}

static void expect_pair(double a, double b) {
    EXPECT_THAT(within_ulps(kd_pow(a, b), powl(a, b), 0.8), "pow(%a, %a) is %a", a, b, kd_pow(a, b));
    EXPECT_THAT(within_ulps(kd_atan2(a, b), atan2l(a, b), 0.9), "atan2(%a, %a) is %a", a, b, kd_atan2(a, b));
}

TEST(functions_of_two_arguments_keep_their_stated_errors) {
    for (int i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT; i++)
        expect_pair(special(i / SPECIAL_COUNT), special(i % SPECIAL_COUNT));
    kd_random random = {2};
    for (int i = 0; i < SAMPLES; i++) {
        double a = sample(&random), b = sample(&random);
        expect_pair(a, b);
        expect_pair(a, a * kd_random_between(&random, -12, 12));
        expect_pair(fabs(a), kd_random_between(&random, -745, 710) / log(fabs(a)));
    }
}

TEST(exact_results_are_exact) {
    for (int n = -1074; n < 1024; n++)
        EXPECT(kd_pow(2, n) == ldexp(1, n) && kd_log2(ldexp(1, n)) == n);
    double power = 1;
    for (int n = 0; n <= 22; n++, power *= 10)
        EXPECT(kd_pow(10, n) == power && kd_log10(power) == n);
}

TEST(sincos_has_the_bits_of_sin_and_cos) {
    kd_random random = {3};
    for (int i = 0; i < SAMPLES; i++) {
        double x = sample(&random), sine, cosine;
        kd_sincos(x, &sine, &cosine);
        EXPECT(isnan(x) || (sine == kd_sin(x) && cosine == kd_cos(x)));
    }
}
