// Choosing kernels at run time. A file named *.wide.c is compiled once for each vector width and defines one
// table of functions, `const T KD_WIDE_NAME(table) = {...}`. The module's header declares the tables with
// KD_WIDE_DECLARE(T, table), and the module takes a pointer to one with KD_WIDE_SELECT(table, host.simd).
#pragma once

#include "kickdrift/base.h"

// The most lanes that any width has. Arrays are padded to these, and a sum that must not depend on the
// width keeps this many partial sums.
#define KD_MAX_FLOAT_LANES 8
#define KD_MAX_DOUBLE_LANES 4

// The widest that was built, that this processor has and that the cap allows. Never KD_SIMD_BEST.
kd_simd kd_simd_resolve(kd_simd cap);

#define KD_WIDE_DECLARE(type, table) extern const type table##_0, table##_128, table##_256

#if KD_WIDEST_BITS == 256
#define KD_WIDE_SELECT(table, cap)                                                                           \
    (kd_simd_resolve(cap) == KD_SIMD_256 ? &table##_256 : (cap) != KD_SIMD_NONE ? &table##_128 : &table##_0)
#elif KD_WIDEST_BITS == 128
#define KD_WIDE_SELECT(table, cap) ((cap) != KD_SIMD_NONE ? &table##_128 : &table##_0)
#else
#define KD_WIDE_SELECT(table, cap) ((void)(cap), &table##_0)
#endif
