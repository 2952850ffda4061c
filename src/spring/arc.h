// The kernel of ballistic motion, along one axis.
#pragma once

#include "base/dispatch.h"

// x += reach v + drop, and v += gain - loss v. The loss is 1 - decay, which a float keeps under weak drag.
typedef struct kd_arc {
    float reach, drop, loss, gain;
} kd_arc;

typedef struct kd_arc_kernel {
    // False, with nothing written, if a result would not be finite.
    bool (*fly)(kd_arc arc, float *position, float *velocity, size_t count);
} kd_arc_kernel;

KD_WIDE_DECLARE(kd_arc_kernel, kd_arc_kernels);
