// The fastest oscillation and decay that a system's forces allow near its present state, by power iteration
// on their derivatives.
#pragma once

#include "analysis/doctor/experiments/integrated/stability.h"
#include "scene/simulation.h"

// False for want of memory. A force that jumps at this very state, as dry friction at rest, counts as 0.
bool stiffness_measure(const simulation_system *system, bool uses_velocity, stiffness *found);
