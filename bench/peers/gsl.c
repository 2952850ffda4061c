#include "bench/problems.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

static int orbit_rates(double time, const double state[], double rates[], void *unused) {
    (void)time, (void)unused;
    rates[0] = state[2];
    rates[1] = state[3];
    orbit_acceleration(state, rates + 2);
    return GSL_SUCCESS;
}

void gsl_orbit(void *problem) {
    orbit *path = problem;
    gsl_odeiv2_system system = {.function = orbit_rates, .dimension = 4};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 0.01, path->setting, path->setting);
    double time = 0, state[4] = {1, 0, 0, path->speed};
    int status = gsl_odeiv2_driver_apply(driver, &time, path->duration, state);
    gsl_odeiv2_driver_free(driver);
    path->end[0] = status == GSL_SUCCESS ? state[0] : NAN;
    path->end[1] = state[1];
}
