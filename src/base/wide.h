// The wide types, for *.wide.c files only. A kernel is written once with + - * / over `wide_float` or
// `wide_double`, where a scalar operand stands for all lanes, and is compiled for each width (dispatch.h).
//
// Every operation here is exact or correctly rounded in each lane, so a kernel gives the same bits at any
// width so long as no lane's result depends on which others share its vector.
#pragma once

#include "base/dispatch.h"

#include <math.h>
#include <string.h>

#ifndef KD_WIDE_BITS
#error "wide.h belongs in a *.wide.c file"
#endif

#define KD_WIDE_JOIN(table, bits) table##_##bits
#define KD_WIDE_EXPAND(table, bits) KD_WIDE_JOIN(table, bits)
#define KD_WIDE_NAME(table) KD_WIDE_EXPAND(table, KD_WIDE_BITS)

#ifdef _MSC_VER
#define KD_WIDE_INLINE static __forceinline
#else
#define KD_WIDE_INLINE static inline __attribute__((always_inline, unused))
#endif

// Before a short loop of known length that is worth straight code.
#if defined(__GNUC__) && KD_WIDE_BITS > 0
#define KD_UNROLLED _Pragma("GCC unroll 35")
#else
#define KD_UNROLLED
#endif

// A mask is all ones in a lane that is true and zero in one that is false; & | ^ ~ combine masks. The same
// types hold the lanes' bit patterns.
#if KD_WIDE_BITS == 0
#define FLOAT_LANES 1
#define DOUBLE_LANES 1
typedef float wide_float;
typedef double wide_double;
typedef int32_t float_mask;
typedef int64_t double_mask;
#define MASK_OF(type, comparison) (-(type)(comparison))
#else
#define FLOAT_LANES (KD_WIDE_BITS / 32)
#define DOUBLE_LANES (KD_WIDE_BITS / 64)
typedef float wide_float __attribute__((vector_size(KD_WIDE_BITS / 8)));
typedef double wide_double __attribute__((vector_size(KD_WIDE_BITS / 8)));
typedef int32_t float_mask __attribute__((vector_size(KD_WIDE_BITS / 8)));
typedef int64_t double_mask __attribute__((vector_size(KD_WIDE_BITS / 8)));
#define MASK_OF(type, comparison) ((type)(comparison))
#endif

#include "base/wide_native.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_WIDE_OPERATIONS(w, wide, scalar, mask)                                                       \
    KD_WIDE_INLINE wide w##_splat(scalar value) { return value - (wide){0}; }                               \
    KD_WIDE_INLINE wide w##_zero(void) { return (wide){0}; }                                                \
    KD_WIDE_INLINE wide w##_load(const scalar *from) { wide a; memcpy(&a, from, sizeof a); return a; }      \
    KD_WIDE_INLINE void w##_store(scalar *to, wide a) { memcpy(to, &a, sizeof a); }                         \
    KD_WIDE_INLINE mask w##_bits(wide a) { mask bits; memcpy(&bits, &a, sizeof a); return bits; }           \
    KD_WIDE_INLINE wide w##_from_bits(mask bits) { wide a; memcpy(&a, &bits, sizeof a); return a; }         \
    KD_WIDE_INLINE mask w##_less(wide a, wide b) { return MASK_OF(mask, a < b); }                           \
    KD_WIDE_INLINE mask w##_at_most(wide a, wide b) { return MASK_OF(mask, a <= b); }                       \
    KD_WIDE_INLINE mask w##_equal(wide a, wide b) { return MASK_OF(mask, a == b); }                         \
    KD_WIDE_INLINE wide w##_keep(mask where, wide a) { return w##_from_bits(where & w##_bits(a)); }         \
    KD_WIDE_INLINE wide w##_abs(wide a) { return w##_keep(~w##_bits(w##_splat((scalar)-0.0)), a); }         \
    KD_WIDE_INLINE wide w##_clamp(wide a, wide low, wide high) { return w##_min(w##_max(a, low), high); }   \
    KD_WIDE_INLINE mask w##_finite(wide a) { return w##_less(w##_abs(a), w##_splat((scalar)INFINITY)); }    \
    KD_WIDE_INLINE bool w##_any(mask where) { return w##_lanes_set(where) != 0; }                           \
    KD_WIDE_INLINE bool w##_all(mask where) { return !w##_any(~where); }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

DEFINE_WIDE_OPERATIONS(wf, wide_float, float, float_mask)
DEFINE_WIDE_OPERATIONS(wd, wide_double, double, double_mask)
