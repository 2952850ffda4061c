#include "spring/batch.h"

#include "base/status.h"
#include "base/vec3.h"

static bool all_within(const kd_spring_batch *springs, const float *numbers, float lowest) {
    if (!numbers)
        return false;
    size_t count = springs->count;
    size_t done = KD_WIDE_SELECT(kd_springs_kernel, springs->simd)->skip_valid(numbers, 0, count, lowest);
    done = kd_springs_kernel_0.skip_valid(numbers, done, count, lowest);
    return done == count;
}

#define REQUIRE_SIGNED(array, name)                                                                          \
    KD_REQUIRE(all_within(springs, array, -KD_SPRINGS_LARGEST),                                              \
               name " must be an array of numbers from -1e15 to 1e15")
#define REQUIRE_UNSIGNED(array, name)                                                                        \
    KD_REQUIRE(all_within(springs, array, 0), name " must be an array of numbers from 0 to 1e15")

static kd_status check_arrays(const kd_spring_batch *springs, const float *targets) {
    if (springs->rate) {
        KD_REQUIRE(!springs->stiffness && !springs->damping, "give rate, or stiffness and damping, not both");
        REQUIRE_UNSIGNED(springs->rate, "rate");
    } else {
        REQUIRE_UNSIGNED(springs->stiffness, "stiffness");
        REQUIRE_UNSIGNED(springs->damping, "damping");
    }
    REQUIRE_SIGNED(targets, "targets");
    REQUIRE_SIGNED(springs->target, "target");
    REQUIRE_SIGNED(springs->value, "value");
    REQUIRE_SIGNED(springs->velocity, "velocity");
    REQUIRE_SIGNED(springs->carry, "carry");
    return KD_OK;
}

static kd_status update(const kd_spring_batch *springs, const float *targets, double dt, bool jumped) {
    KD_REQUIRE(springs, "springs must not be NULL");
    KD_REQUIRE(dt >= 0 && dt <= KD_SPRINGS_LARGEST, "dt must be from 0 to 1e15");
    KD_REQUIRE(springs->settle >= 0 && springs->settle <= KD_SPRINGS_LARGEST,
               "settle must be from 0 to 1e15");
    KD_REQUIRE((unsigned)springs->simd <= KD_SIMD_256, "simd must be one of kd_simd");
    if (springs->count == 0)
        return KD_OK;
    KD_TRY(check_arrays(springs, targets));
    if ((float)dt > 0) {
        kd_springs_frame frame = {*springs, targets, (float)dt, jumped};
        frame.springs.settle = kd_maxf(springs->settle, KD_SPRINGS_NEGLIGIBLE);
        size_t done = KD_WIDE_SELECT(kd_springs_kernel, springs->simd)->advance(&frame, 0);
        kd_springs_kernel_0.advance(&frame, done);
    }
    return KD_OK;
}

kd_status kd_spring_follow_batch(const kd_spring_batch *springs, const float *targets, double dt) {
    return update(springs, targets, dt, false);
}

kd_status kd_spring_jump_batch(const kd_spring_batch *springs, const float *targets, double dt) {
    return update(springs, targets, dt, true);
}
