// Elementary functions that give the same bits on every platform, which the C library's do not.
// Call them in your own forces to keep a run reproducible. Square roots need no stand-in: IEEE 754 fixes
// their result. Infinities, zeros and NaN are treated as in <math.h>; errno is never set.
#ifndef KICKDRIFT_MATH_H
#define KICKDRIFT_MATH_H

#include "base.h"

KD_BEGIN_API

#define KD_PI 3.14159265358979323846

KD_API double kd_exp(double x);
KD_API double kd_log(double x);
KD_API double kd_sin(double radians);
KD_API double kd_cos(double radians);
KD_API double kd_pow(double base, double exponent);
KD_API double kd_atan2(double y, double x);

KD_END_API

#endif
