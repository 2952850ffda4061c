#include "base/drag.h"

#include "base/elementary.h"

// Below this drag t, t - reach cancels, and the series is as short as 15 terms.
#define SERIES_LIMIT 0.5

// (exp(-z) - 1 + z) / z^2 = 1/2! - z/3! + z^2/4! - ...
static double fall_series(double z) {
    static const double inverse_factorials[] = {
        1 / 20922789888000.0,
        1 / 1307674368000.0,
        1 / 87178291200.0,
        1 / 6227020800.0,
        1 / 479001600.0,
        1 / 39916800.0,
        1 / 3628800.0,
        1 / 362880.0,
        1 / 40320.0,
        1 / 5040.0,
        1 / 720.0,
        1 / 120.0,
        1 / 24.0,
        1 / 6.0,
        1 / 2.0,
    };
    double sum = 0;
    for (size_t i = 0; i < sizeof inverse_factorials / sizeof *inverse_factorials; i++)
        sum = inverse_factorials[i] - z * sum;
    return sum;
}

kd_drag kd_drag_over(double drag, double time) {
    double z = drag * time;
    if (z < SERIES_LIMIT) {
        double fall = fall_series(z), reach = 1 - z * fall;
        return (kd_drag){.decay = 1 - z * reach, .reach = time * reach, .fall = time * time * fall};
    }
    double decay = kd_exp(-z), reach = (1 - decay) / drag;
    return (kd_drag){.decay = decay, .reach = reach, .fall = (time - reach) / drag};
}
