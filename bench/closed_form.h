// A spring as it is usually written, with libm.
#pragma once

#include "include/kickdrift/spring.h"

#include <tgmath.h>

// The textbook solution, about the steady lag behind a target that moves from `from` to `to`.
#define DEFINE_CLOSED_FORM(name, real)                                                                       \
    static inline void name(real k, real c, real from, real to, real dt, real value[1], real velocity[1]) {  \
        real u = (to - from) / dt, lag = c * u / k, x = *value - from + lag, v = *velocity - u;              \
        real decay = c / 2, excess = decay * decay - k, root = sqrt(fabs(excess)), even, odd;                \
        if (excess > 0) {                                                                                    \
            real slow = exp((root - decay) * dt), fast = exp((-root - decay) * dt);                          \
            even = (slow + fast) / 2;                                                                        \
            odd = (slow - fast) / (2 * root);                                                                \
        } else {                                                                                             \
            real envelope = exp(-decay * dt), sine = sin(root * dt);                                         \
            even = envelope * cos(root * dt);                                                                \
            odd = envelope * (root > 0 ? sine / root : dt);                                                  \
        }                                                                                                    \
        *value = to - lag + even * x + odd * (v + decay * x);                                                \
        *velocity = u + even * v - odd * (k * x + decay * v);                                                \
    }

void libm_follow(const kd_spring_batch *springs, const float *targets, float dt);
