#include "base/float_mode.h"

#include <float.h>

// 16 is as 0 for float and double.
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD > 0 && FLT_EVAL_METHOD != 16
#error "kickdrift needs floats without excess precision: on 32-bit x86, compile with -msse2 -mfpmath=sse"
#endif

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>

#define FLOAT_MODE_BITS 0xe040u // of MXCSR: flush to zero, rounding, denormals are zero

static uint64_t read_float_control(void) {
    return _mm_getcsr();
}

static void write_float_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}

#elif defined(__aarch64__)

#define FLOAT_MODE_BITS 0x1c00003u // of FPCR: flush to zero, rounding, alternate handling, flush inputs

static uint64_t read_float_control(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

static void write_float_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}

#else // WebAssembly has one mode. Any other processor keeps the caller's.

#define FLOAT_MODE_BITS 0u

static uint64_t read_float_control(void) {
    return 0;
}

static void write_float_control(uint64_t control) {
    (void)control;
}

#endif

kd_float_mode kd_float_mode_suspend(void) {
    uint64_t control = read_float_control();
    kd_float_mode mode = (kd_float_mode)(control & FLOAT_MODE_BITS);
    if (mode)
        write_float_control(control ^ mode);
    return mode;
}

void kd_float_mode_resume(kd_float_mode mode) {
    if (mode)
        write_float_control(read_float_control() | mode);
}
