// The kernel of ballistic motion, along one axis.
#pragma once

#include "base/dispatch.h"

// x += reach v + drop, and v += gain - loss v. The loss is 1 - decay, which a float keeps under weak drag.
typedef struct kd_flight {
    float reach, drop, loss, gain;
} kd_flight;

typedef struct kd_flight_kernel {
    // False, with nothing written, if a result would not be finite.
    bool (*fly)(kd_flight flight, float *position, float *velocity, size_t count);
} kd_flight_kernel;

KD_WIDE_DECLARE(kd_flight_kernel, kd_flight_kernels);
