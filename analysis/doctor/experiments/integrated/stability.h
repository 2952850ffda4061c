// What a fixed-step method does to x'' = -frequency^2 x - damping x', found by letting it take a step.
#pragma once

#include "kickdrift/integrate.h"

typedef struct stiffness {
    double frequency; // in radians a unit of time
    double damping;   // a rate
} stiffness;

// The factor by which a step multiplies the amplitude in the long run. NaN if the method cannot tell, as
// one that is adaptive or needs gravity.
double stability_growth(kd_method method, stiffness of, double dt);

// The step beyond which the amplitude grows: 0 if it does at any step, as with explicit Euler and no
// damping. INFINITY if there is none, or the method cannot tell.
double stability_limit(kd_method method, stiffness of);
