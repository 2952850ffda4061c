// A program may have its threads flush subnormal numbers to zero, as linking with -ffast-math does, or round
// in another way. Steps put that aside while they run, so that their bits do not depend on it.
#pragma once

#include <stdint.h>

// How a thread's arithmetic departs from IEEE 754's default: 0 if it does not.
typedef uint32_t kd_float_mode;

// Gives this thread the default, and returns what it had.
kd_float_mode kd_float_mode_suspend(void);
void kd_float_mode_resume(kd_float_mode mode);
