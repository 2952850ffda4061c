#include "kickdrift/ballistic.h"

#include "base/drag.h"
#include "base/elementary.h"
#include "base/status.h"
#include "base/vec3.h"
#include "spring/arc.h"

static kd_status check_drag(float drag) {
    KD_REQUIRE(isfinite(drag) && drag >= 0, "drag must be finite and at least 0");
    return KD_OK;
}

static kd_status check_dt(double dt) {
    KD_REQUIRE(isfinite(dt) && dt >= 0, "dt must be finite and at least 0");
    return KD_OK;
}

static kd_status check_body(const kd_ballistic *body) {
    KD_REQUIRE(body, "the body is NULL");
    KD_REQUIRE(v3_is_finite(body->position), "position must be finite");
    KD_REQUIRE(v3_is_finite(body->velocity), "velocity must be finite");
    KD_REQUIRE(v3_is_finite(body->gravity), "gravity must be finite");
    return check_drag(body->drag);
}

static kd_status overflow(void) {
    KD_FAIL(KD_CODE_NOT_FINITE, "a position or velocity would not be finite; nothing changed");
}

static kd_arc arc_of(kd_drag over, double drag, double gravity) {
    return (kd_arc){.reach = (float)over.reach,
                    .drop = (float)(over.fall * gravity),
                    .loss = (float)(over.reach * drag),
                    .gain = (float)(over.reach * gravity)};
}

kd_status kd_ballistic_step(kd_ballistic *body, double dt) {
    KD_TRY(check_body(body));
    KD_TRY(check_dt(dt));
    if (dt == 0)
        return KD_OK;
    kd_drag over = kd_drag_over(body->drag, dt);
    kd_vec3 x = body->position, v = body->velocity;
    if (!kd_arc_kernels_0.fly(arc_of(over, body->drag, body->gravity.x), &x.x, &v.x, 1) ||
        !kd_arc_kernels_0.fly(arc_of(over, body->drag, body->gravity.y), &x.y, &v.y, 1) ||
        !kd_arc_kernels_0.fly(arc_of(over, body->drag, body->gravity.z), &x.z, &v.z, 1))
        return overflow();
    body->position = x;
    body->velocity = v;
    return KD_OK;
}

kd_status kd_ballistic_step_batch(const kd_ballistic_batch *batch, double dt) {
    KD_REQUIRE(batch, "the batch is NULL");
    KD_REQUIRE(batch->count == 0 || (batch->position && batch->velocity), "position or velocity is NULL");
    KD_REQUIRE(isfinite(batch->gravity), "gravity must be finite");
    KD_REQUIRE((unsigned)batch->simd <= KD_SIMD_256, "simd is not a kd_simd");
    KD_TRY(check_drag(batch->drag));
    KD_TRY(check_dt(dt));
    if (dt == 0 || batch->count == 0)
        return KD_OK;
    kd_arc arc = arc_of(kd_drag_over(batch->drag, dt), batch->drag, batch->gravity);
    const kd_arc_kernel *kernel = KD_WIDE_SELECT(kd_arc_kernels, batch->simd);
    return kernel->fly(arc, batch->position, batch->velocity, batch->count) ? KD_OK : overflow();
}

// How many times faster a jump must start under drag. With u = drag speed / gravity, and s the u of the
// same jump without drag, the peak is where u - log(1 + u) = s^2 / 2. The result is u / s.
static double jump_boost(double s) {
    if (s < 0.01)
        return 1 + s * (1.0 / 3 + s / 36);
    // Newton's method comes down from this bound, which is never a fifth too high.
    double peak = s * s / 2, u = s + peak;
    for (int i = 0; i < 5; i++)
        u -= (u - kd_log1p(u) - peak) * (1 + 1 / u);
    return u / s;
}

kd_status kd_jump_speed(float height, float gravity, float drag, float *speed) {
    KD_REQUIRE(speed, "speed is NULL");
    KD_REQUIRE(isfinite(height) && height >= 0, "height must be finite and at least 0");
    KD_REQUIRE(isfinite(gravity) && gravity > 0, "gravity is a size here: it must be finite and above 0");
    KD_TRY(check_drag(drag));
    double in_vacuum = sqrt(2 * (double)gravity * (double)height);
    float needed = (float)(in_vacuum * jump_boost((double)drag * in_vacuum / (double)gravity));
    if (!isfinite(needed))
        return overflow();
    *speed = needed;
    return KD_OK;
}

static kd_status check_fling(const kd_ballistic *fling) {
    KD_TRY(check_body(fling));
    KD_REQUIRE(fling->drag > 0, "drag must be above 0 for a fling to come to rest");
    KD_REQUIRE(fling->gravity.x == 0 && fling->gravity.y == 0 && fling->gravity.z == 0,
               "gravity must be 0 for a fling to come to rest");
    return KD_OK;
}

static kd_status give_if_finite(kd_vec3 result, kd_vec3 *to) {
    if (!v3_is_finite(result))
        return overflow();
    *to = result;
    return KD_OK;
}

kd_status kd_fling_rest(const kd_ballistic *fling, kd_vec3 *rest) {
    KD_TRY(check_fling(fling));
    KD_REQUIRE(rest, "rest is NULL");
    return give_if_finite(v3_add_scaled(fling->position, 1 / fling->drag, fling->velocity), rest);
}

kd_status kd_fling_aim(kd_ballistic *fling, kd_vec3 rest) {
    KD_TRY(check_fling(fling));
    KD_REQUIRE(v3_is_finite(rest), "rest must be finite");
    return give_if_finite(v3_scale(fling->drag, v3_sub(rest, fling->position)), &fling->velocity);
}
