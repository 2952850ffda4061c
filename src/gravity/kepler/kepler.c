#include "kickdrift/kepler.h"

#include "gravity/kepler/conic.h"
#include "gravity/kepler/kepler.h"

kd_status kd_kepler_step_batch(const kd_kepler_batch *batch, double dt) {
    KD_REQUIRE(batch, "batch must not be NULL");
    double *position = batch->position, *velocity = batch->velocity;
    KD_REQUIRE(batch->mu >= 0 && isfinite(batch->mu), "mu must be finite and at least 0");
    KD_REQUIRE(isfinite(dt), "dt must be finite");
    KD_REQUIRE((unsigned)batch->simd <= KD_SIMD_256, "simd must be one of kd_simd");
    KD_REQUIRE(batch->count == 0 || (position && velocity), "position and velocity must not be NULL");
    for (size_t i = 0; i < batch->count; i++)
        KD_TRY(kd_conic_check_state(position + 3 * i, velocity + 3 * i));
    if (!KD_WIDE_SELECT(kd_kepler_table, batch->simd)->step(batch->mu, dt, batch->count, position, velocity))
        KD_FAIL(KD_CODE_NOT_FINITE, "the step ends at the centre, or further out than a double can hold");
    return KD_OK;
}

kd_status kd_kepler_step(double mu, double position[3], double velocity[3], double dt) {
    return kd_kepler_step_batch(&(kd_kepler_batch){1, position, velocity, mu, KD_SIMD_NONE}, dt);
}
