// What a run's data says about its method.
#pragma once

#include "analysis/curve.h"

#include <stdint.h>

typedef enum verdict {
    VERDICT_UNDECIDED,
    VERDICT_BLOWS_UP,
    // Where the energy should stay as it is:
    VERDICT_ROUNDING,
    VERDICT_BOUNDED,
    VERDICT_GAINS,
    VERDICT_LOSES,
    VERDICT_WANDERS,
    // Against a reference solution:
    VERDICT_FOLLOWS,
    VERDICT_STRAYS,
} verdict;

// For programs: "gains-energy".
const char *verdict_code(verdict which);

// `reversals` counts how often the liveliest velocity changed sign: two for each cycle of the motion.
verdict verdict_on_energy(const envelope *drift, uint64_t steps, uint64_t reversals);

// `extent` is the size of the true motion.
verdict verdict_on_error(double largest_error, double extent);
