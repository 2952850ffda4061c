#include "base/dispatch.h"

#if defined(__wasm__)
#define NAME_OF_128 "wasm-simd"
#elif defined(__aarch64__)
#define NAME_OF_128 "neon"
#else
#define NAME_OF_128 "sse2"
#endif

kd_simd kd_simd_resolve(kd_simd cap) {
    if (cap == KD_SIMD_NONE)
        return KD_SIMD_NONE;
#if KD_WIDEST_BITS == 256
    __builtin_cpu_init(); // in case a static constructor got here first
    if (cap != KD_SIMD_128 && __builtin_cpu_supports("avx2"))
        return KD_SIMD_256;
#endif
    return KD_WIDEST_BITS >= 128 ? KD_SIMD_128 : KD_SIMD_NONE;
}

const char *kd_simd_name(kd_simd cap) {
    switch (kd_simd_resolve(cap)) {
    case KD_SIMD_256: return "avx2";
    case KD_SIMD_128: return NAME_OF_128;
    default: return "scalar";
    }
}
