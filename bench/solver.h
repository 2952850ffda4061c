#pragma once

#include "kickdrift/world.h"

// The default settings, changed by the block of this name in bench/solver.json. Ends the program if the file
// cannot be read, or the block is missing or has a key that is not a field of kd_solver.
kd_solver bench_solver(const char *name);
