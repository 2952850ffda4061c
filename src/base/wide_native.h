// The part of wide.h that takes an instruction set's own operations. For wf_ (float) and wd_ (double):
//
//   sqrt(a)              correctly rounded
//   min(a, b)            a < b ? a : b, so b if either is NaN; max likewise
//   select(where, a, b)  a where the mask is true, b elsewhere
//   lanes_set(mask)      bit i is lane i
#pragma once

// clang-format off
#if KD_WIDE_BITS == 0

KD_WIDE_INLINE wide_float wf_sqrt(wide_float a) { return sqrtf(a); }
KD_WIDE_INLINE wide_float wf_min(wide_float a, wide_float b) { return a < b ? a : b; }
KD_WIDE_INLINE wide_float wf_max(wide_float a, wide_float b) { return a > b ? a : b; }
KD_WIDE_INLINE wide_float wf_select(float_mask where, wide_float a, wide_float b) { return where ? a : b; }
KD_WIDE_INLINE unsigned wf_lanes_set(float_mask mask) { return mask != 0; }

KD_WIDE_INLINE wide_double wd_sqrt(wide_double a) { return sqrt(a); }
KD_WIDE_INLINE wide_double wd_min(wide_double a, wide_double b) { return a < b ? a : b; }
KD_WIDE_INLINE wide_double wd_max(wide_double a, wide_double b) { return a > b ? a : b; }
KD_WIDE_INLINE wide_double wd_select(double_mask where, wide_double a, wide_double b) { return where ? a : b; }
KD_WIDE_INLINE unsigned wd_lanes_set(double_mask mask) { return mask != 0; }

#elif KD_WIDE_BITS == 256
#include <immintrin.h>

KD_WIDE_INLINE wide_float wf_sqrt(wide_float a) { return _mm256_sqrt_ps(a); }
KD_WIDE_INLINE wide_float wf_min(wide_float a, wide_float b) { return _mm256_min_ps(a, b); }
KD_WIDE_INLINE wide_float wf_max(wide_float a, wide_float b) { return _mm256_max_ps(a, b); }
KD_WIDE_INLINE wide_float wf_select(float_mask where, wide_float a, wide_float b) { return _mm256_blendv_ps(b, a, (__m256)where); }
KD_WIDE_INLINE unsigned wf_lanes_set(float_mask mask) { return (unsigned)_mm256_movemask_ps((__m256)mask); }

KD_WIDE_INLINE wide_double wd_sqrt(wide_double a) { return _mm256_sqrt_pd(a); }
KD_WIDE_INLINE wide_double wd_min(wide_double a, wide_double b) { return _mm256_min_pd(a, b); }
KD_WIDE_INLINE wide_double wd_max(wide_double a, wide_double b) { return _mm256_max_pd(a, b); }
KD_WIDE_INLINE wide_double wd_select(double_mask where, wide_double a, wide_double b) { return _mm256_blendv_pd(b, a, (__m256d)where); }
KD_WIDE_INLINE unsigned wd_lanes_set(double_mask mask) { return (unsigned)_mm256_movemask_pd((__m256d)mask); }

#else

KD_WIDE_INLINE wide_float wf_select(float_mask where, wide_float a, wide_float b) {
    return (wide_float)((where & (float_mask)a) | (~where & (float_mask)b));
}
KD_WIDE_INLINE wide_double wd_select(double_mask where, wide_double a, wide_double b) {
    return (wide_double)((where & (double_mask)a) | (~where & (double_mask)b));
}

#if defined(__SSE2__)
#include <emmintrin.h>

KD_WIDE_INLINE wide_float wf_sqrt(wide_float a) { return _mm_sqrt_ps(a); }
KD_WIDE_INLINE wide_float wf_min(wide_float a, wide_float b) { return _mm_min_ps(a, b); }
KD_WIDE_INLINE wide_float wf_max(wide_float a, wide_float b) { return _mm_max_ps(a, b); }
KD_WIDE_INLINE unsigned wf_lanes_set(float_mask mask) { return (unsigned)_mm_movemask_ps((__m128)mask); }

KD_WIDE_INLINE wide_double wd_sqrt(wide_double a) { return _mm_sqrt_pd(a); }
KD_WIDE_INLINE wide_double wd_min(wide_double a, wide_double b) { return _mm_min_pd(a, b); }
KD_WIDE_INLINE wide_double wd_max(wide_double a, wide_double b) { return _mm_max_pd(a, b); }
KD_WIDE_INLINE unsigned wd_lanes_set(double_mask mask) { return (unsigned)_mm_movemask_pd((__m128d)mask); }

#elif defined(__aarch64__)
#include <arm_neon.h>

// NEON's own min and max treat NaN and -0 in another way.
KD_WIDE_INLINE wide_float wf_sqrt(wide_float a) { return (wide_float)vsqrtq_f32((float32x4_t)a); }
KD_WIDE_INLINE wide_float wf_min(wide_float a, wide_float b) { return wf_select((float_mask)(a < b), a, b); }
KD_WIDE_INLINE wide_float wf_max(wide_float a, wide_float b) { return wf_select((float_mask)(a > b), a, b); }
KD_WIDE_INLINE unsigned wf_lanes_set(float_mask mask) { return vaddvq_u32((uint32x4_t)(mask & (float_mask){1, 2, 4, 8})); }

KD_WIDE_INLINE wide_double wd_sqrt(wide_double a) { return (wide_double)vsqrtq_f64((float64x2_t)a); }
KD_WIDE_INLINE wide_double wd_min(wide_double a, wide_double b) { return wd_select((double_mask)(a < b), a, b); }
KD_WIDE_INLINE wide_double wd_max(wide_double a, wide_double b) { return wd_select((double_mask)(a > b), a, b); }
KD_WIDE_INLINE unsigned wd_lanes_set(double_mask mask) { return (unsigned)((mask[0] & 1) | (mask[1] & 2)); }

#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>

KD_WIDE_INLINE wide_float wf_sqrt(wide_float a) { return (wide_float)wasm_f32x4_sqrt((v128_t)a); }
KD_WIDE_INLINE wide_float wf_min(wide_float a, wide_float b) { return (wide_float)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
KD_WIDE_INLINE wide_float wf_max(wide_float a, wide_float b) { return (wide_float)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }
KD_WIDE_INLINE unsigned wf_lanes_set(float_mask mask) { return wasm_i32x4_bitmask((v128_t)mask); }

KD_WIDE_INLINE wide_double wd_sqrt(wide_double a) { return (wide_double)wasm_f64x2_sqrt((v128_t)a); }
KD_WIDE_INLINE wide_double wd_min(wide_double a, wide_double b) { return (wide_double)wasm_f64x2_pmin((v128_t)b, (v128_t)a); }
KD_WIDE_INLINE wide_double wd_max(wide_double a, wide_double b) { return (wide_double)wasm_f64x2_pmax((v128_t)b, (v128_t)a); }
KD_WIDE_INLINE unsigned wd_lanes_set(double_mask mask) { return wasm_i64x2_bitmask((v128_t)mask); }

#else
#error "no 128-bit vectors on this target"
#endif
#endif
// clang-format on
