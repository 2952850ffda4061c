// What the stepping kernels share. Arrays are padded, so a loop may finish its last vector.
#pragma once

#include "base/wide.h"
#include "integrate/stepper.h"

// A vector load stalls on numbers that the callback has just stored one by one. Two lanes are cheap to load
// apart, and `volatile` keeps the compiler from joining the loads again.
KD_WIDE_INLINE wide_double load_force(const double *a) {
#if DOUBLE_LANES == 2
    const volatile double *lanes = a;
    return (wide_double){lanes[0], lanes[1]};
#else
    return wd_load(a);
#endif
}

// Stores start + change, and what the rounding of that sum lost. The change includes the loss before it.
// Returns the loss, which is finite exactly if the sum is; so a total of losses tells whether all were.
KD_WIDE_INLINE wide_double store_compensated(double *sum, double *error, wide_double start,
                                             wide_double change) {
    wide_double rounded = start + change, lost = (start - rounded) + change;
    wd_store(sum, rounded);
    wd_store(error, lost);
    return lost;
}

// out = base + scale * rate
KD_WIDE_INLINE void add_scaled(size_t count, double *out, const double *base, double scale,
                               const double *rate) {
    for (size_t i = 0; i < count; i += DOUBLE_LANES)
        wd_store(out + i, wd_load(base + i) + scale * wd_load(rate + i));
}
