// The classic race's scene: a massless probe starts at (1, 0) with velocity (0, sqrt(GM (1 - e))), around a
// fixed mass at the origin.
#pragma once

#include "scene/document.h"

typedef struct classic_orbit {
    double gm;           // positive
    double eccentricity; // below 1; a negative one starts above circular speed
    double duration;
} classic_orbit;

// Eleven turns: enough for Euler to leave, and for the leak of RK4 to show.
#define CLASSIC_ORBIT ((classic_orbit){.gm = 1, .eccentricity = 0.45, .duration = 40})
#define CLASSIC_DT 0.04

// NULL when out of memory.
document *classic_scene(classic_orbit orbit);
