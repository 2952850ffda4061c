#include "kickdrift/kepler.h"

#include "gravity/kepler/conic.h"
#include "gravity/kepler/kepler.h"

kd_status kd_kepler_step_batch(double mu, double dt, size_t count, double *positions, double *velocities,
                               kd_simd simd) {
    KD_REQUIRE(mu >= 0 && isfinite(mu), "mu must be finite and at least 0");
    KD_REQUIRE(isfinite(dt), "dt must be finite");
    KD_REQUIRE((unsigned)simd <= KD_SIMD_256, "simd must be one of kd_simd");
    KD_REQUIRE(count == 0 || (positions && velocities), "positions and velocities must not be NULL");
    for (size_t i = 0; i < count; i++)
        KD_TRY(kd_conic_check_state(positions + 3 * i, velocities + 3 * i));
    if (!KD_WIDE_SELECT(kd_kepler_table, simd)->step(mu, dt, count, positions, velocities))
        KD_FAIL(KD_CODE_NOT_FINITE, "the step ends at the centre, or further out than a double can hold");
    return KD_OK;
}

kd_status kd_kepler_step(double mu, double dt, double position[3], double velocity[3]) {
    return kd_kepler_step_batch(mu, dt, 1, position, velocity, KD_SIMD_NONE);
}
