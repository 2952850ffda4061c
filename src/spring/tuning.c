// The ways to say how stiff and how damped, all reduced to one equation's coefficients.
#include "base/status.h"
#include "kickdrift/math.h"
#include "spring/chase.h"

#include <math.h>

kd_tuning kd_tuning_stiffness(float stiffness, float damping) {
    return (kd_tuning){.stiffness = stiffness, .damping = damping, .mass = 1, .settle = 1e-4f};
}

// k = w^2 and c = 2 z w. Squaring would hide a negative w, so what is out of range becomes NaN.
static kd_tuning oscillator(bool in_range, double omega, double ratio) {
    if (!in_range)
        return kd_tuning_stiffness(NAN, NAN);
    return kd_tuning_stiffness((float)(omega * omega), (float)(2 * ratio * omega));
}

static bool is_duration(float seconds) {
    return seconds > 0 && isfinite(seconds);
}

kd_tuning kd_tuning_frequency(float hertz, float damping_ratio) {
    return oscillator(hertz >= 0 && damping_ratio >= 0, 2 * KD_PI * hertz, damping_ratio);
}

kd_tuning kd_tuning_duration(float seconds, float bounce) {
    double ratio = bounce >= 0 ? 1.0 - bounce : 1 / (1.0 + bounce);
    return oscillator(is_duration(seconds) && bounce > -1 && bounce <= 1, 2 * KD_PI / seconds, ratio);
}

kd_tuning kd_tuning_smooth_time(float seconds) {
    return oscillator(is_duration(seconds), 2.0 / seconds, 1);
}

kd_tuning kd_tuning_rate(float per_second) {
    kd_tuning tuning = kd_tuning_stiffness(per_second, 1);
    tuning.mass = 0;
    return tuning;
}

kd_tuning kd_tuning_half_life(float seconds) {
    return kd_tuning_rate(is_duration(seconds) ? (float)(kd_log(2) / seconds) : NAN);
}

static bool is_amount(float number) {
    return number >= 0 && isfinite(number);
}

kd_status kd_tuning_check(const kd_tuning *tuning) {
    KD_REQUIRE(is_amount(tuning->stiffness),
               "stiffness must be finite and 0 or more, and any rate, frequency, ratio, bounce or time that "
               "it came from must be in range");
    KD_REQUIRE(is_amount(tuning->damping), "damping must be finite and 0 or more");
    KD_REQUIRE(is_amount(tuning->mass), "mass must be finite and 0 or more");
    KD_REQUIRE(tuning->mass > 0 || tuning->damping > 0,
               "mass and damping cannot both be 0: start from one of the kd_tuning_ functions");
    KD_REQUIRE(is_amount(tuning->settle), "settle must be finite and 0 or more");
    KD_REQUIRE(is_amount(tuning->max_speed), "max_speed must be finite and 0 or more, where 0 is no limit");
    return KD_OK;
}
