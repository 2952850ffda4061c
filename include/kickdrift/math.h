// Elementary functions that give the same bits on every platform, which the C library's do not.
// Call them in your own forces to keep a run reproducible. Square roots need no stand-in: IEEE 754 fixes
// their result. Infinities, zeros and NaN are treated as in <math.h>; errno is never set.
// The errors given are the largest found by sampling, rounded up, in units in the last place (ulp);
// a correctly rounded result would have 0.5. They assume the default rounding mode.
#ifndef KICKDRIFT_MATH_H
#define KICKDRIFT_MATH_H

#include "base.h"

KD_BEGIN_API

#define KD_PI 3.14159265358979323846

KD_API double kd_exp(double x);                     // 0.52 ulp; 0.8 if the result is subnormal
KD_API double kd_log(double x);                     // 0.51 ulp
KD_API double kd_sin(double radians);               // 0.9 ulp, however large the angle
KD_API double kd_cos(double radians);               // 0.9 ulp, however large the angle
KD_API double kd_pow(double base, double exponent); // 0.55 ulp; 0.8 if the result is subnormal
KD_API double kd_atan2(double y, double x);         // 0.9 ulp

KD_END_API

#endif
