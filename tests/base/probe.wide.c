#include "base/wide.h"
#include "tests/base/wide_probe.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_PROBE(name, w, wide, scalar, lanes)                                                           \
    static void name(const scalar *first, const scalar *second, scalar results[][PROBE_LENGTH]) {            \
        for (int i = 0; i < PROBE_LENGTH; i += lanes) {                                                      \
            wide a = w##_load(first + i), b = w##_load(second + i);                                          \
            const wide all[PROBE_OPERATIONS - 1] = {a * b + a / b,                                           \
                                                    w##_sqrt(a),                                             \
                                                    w##_min(a, b),                                           \
                                                    w##_max(a, b),                                           \
                                                    w##_abs(a),                                              \
                                                    w##_select(w##_less(a, b), a + 1, b),                    \
                                                    w##_keep(w##_at_most(a, b) & w##_finite(b), a),          \
                                                    w##_splat(first[0])};                                    \
            for (int k = 0; k < PROBE_OPERATIONS - 1; k++)                                                   \
                w##_store(results[k] + i, all[k]);                                                           \
            for (int lane = 0; lane < lanes; lane++)                                                         \
                results[PROBE_OPERATIONS - 1][i + lane] = w##_lanes_set(w##_equal(a, b)) >> lane & 1;        \
        }                                                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PROBE(probe_floats, wf, wide_float, float, FLOAT_LANES)
DEFINE_PROBE(probe_doubles, wd, wide_double, double, DOUBLE_LANES)

const wide_probe KD_WIDE_NAME(probe) = {KD_WIDE_BITS, probe_floats, probe_doubles};
