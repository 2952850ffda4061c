// The private companions of kickdrift/math.h, with the same bits everywhere and errors under 1 ulp.
#pragma once

#include "kickdrift/math.h"

double kd_expm1(double x); // exp(x) - 1
double kd_log1p(double x); // log(1 + x)
double kd_log2(double x);
double kd_log10(double x);

// The bits of kd_sin and kd_cos, for one reduction of the angle.
void kd_sincos(double radians, double *sine, double *cosine);
