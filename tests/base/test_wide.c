#include "tests/base/wide_probe.h"
#include "tests/support/test.h"

static double awkward_number(kd_random *random) {
    const double special[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, 1e-40, 1e-310, 3e38};
    uint64_t choice = kd_random_bits(random) % (2 * KD_COUNT_OF(special));
    return choice < KD_COUNT_OF(special) ? special[choice] : kd_random_between(random, -9, 9);
}

static void expect_same(double got, double want, int operation) {
    EXPECT_THAT((isnan(got) && isnan(want)) || same_bits(&got, &want, sizeof got),
                "operation %d gives %a, not %a", operation, got, want);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPECT_AS_PLAIN_C(run, scalar, root, random)                                                         \
    do {                                                                                                     \
        scalar first[PROBE_LENGTH], second[PROBE_LENGTH], results[PROBE_OPERATIONS][PROBE_LENGTH];           \
        for (int i = 0; i < PROBE_LENGTH; i++) {                                                             \
            first[i] = (scalar)awkward_number(random);                                                       \
            second[i] = (scalar)awkward_number(random);                                                      \
        }                                                                                                    \
        run(first, second, results);                                                                         \
        for (int i = 0; i < PROBE_LENGTH; i++) {                                                             \
            scalar a = first[i], b = second[i];                                                              \
            const scalar want[PROBE_OPERATIONS] = {a * b + a / b,                                            \
                                                   root(a),                                                  \
                                                   a < b ? a : b,                                            \
                                                   a > b ? a : b,                                            \
                                                   signbit(a) ? -a : a,                                      \
                                                   a < b ? a + 1 : b,                                        \
                                                   a <= b && isfinite(b) ? a : 0,                            \
                                                   first[0],                                                 \
                                                   a == b};                                                  \
            for (int k = 0; k < PROBE_OPERATIONS; k++)                                                       \
                expect_same(results[k][i], want[k], k);                                                      \
        }                                                                                                    \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

TEST(every_width_agrees_with_plain_c) {
    kd_random random = {1};
    for (kd_simd cap = KD_SIMD_BEST; cap <= KD_SIMD_256; cap++) {
        const wide_probe *kernels = KD_WIDE_SELECT(probe, cap);
        for (int round = 0; round < 2000; round++) {
            EXPECT_AS_PLAIN_C(kernels->floats, float, sqrtf, &random);
            EXPECT_AS_PLAIN_C(kernels->doubles, double, sqrt, &random);
        }
    }
}

TEST(a_cap_forces_its_path) {
    EXPECT(KD_WIDE_SELECT(probe, KD_SIMD_NONE)->bits == 0);
    ck_assert_str_eq(kd_simd_name(KD_SIMD_NONE), "scalar");
#ifdef __x86_64__
    EXPECT(KD_WIDE_SELECT(probe, KD_SIMD_128)->bits == 128);
    ck_assert_str_eq(kd_simd_name(KD_SIMD_128), "sse2");
    EXPECT(KD_WIDE_SELECT(probe, KD_SIMD_BEST)->bits == (__builtin_cpu_supports("avx2") ? 256 : 128));
#endif
}
