// Time warp: Halley's comet gets to the same place in one step of 1000 years as in a step for every day.
#include <kickdrift/kepler.h>

#include <stdio.h>

#define SUN 2.959122e-4 // G M, in astronomical units and days
#define DAYS 365250

static kd_status fly(int steps) {
    kd_elements comet = {.periapsis = 0.586, .eccentricity = 0.967, .inclination = 2.83};
    double position[3], velocity[3];
    kd_status status = kd_elements_to_state(SUN, &comet, position, velocity);
    for (int i = 0; i < steps && status == KD_OK; i++)
        status = kd_kepler_step(SUN, position, velocity, (double)DAYS / steps);
    if (status == KD_OK)
        printf("%6d steps: at %.7f, %.7f, %.7f\n", steps, position[0], position[1], position[2]);
    return status;
}

int main(void) {
    kd_status status = fly(1);
    if (status == KD_OK)
        status = fly(DAYS);
    if (status != KD_OK)
        fprintf(stderr, "%s\n", kd_status_message(status));
    return status != KD_OK;
}
