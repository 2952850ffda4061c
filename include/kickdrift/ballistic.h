// Things that are thrown: exact flight under gravity and linear drag, jumps, flings, and the velocity with
// which a pointer lets go. All are plain values. A call that fails changes nothing.
#ifndef KICKDRIFT_BALLISTIC_H
#define KICKDRIFT_BALLISTIC_H

#include "base.h"
#include "vector.h"

KD_BEGIN_API

/// A body with a = gravity - drag * velocity. Set any field at any time. A fling is one without gravity.
typedef struct kd_ballistic {
    kd_vec3 position, velocity;
    kd_vec3 gravity; ///< For a wind w, add drag * w.
    float drag;      ///< In 1/s, at least 0. Without gravity the speed halves every 0.693 / drag seconds.
} kd_ballistic;

/// Moves it on by `dt` seconds in closed form, so one long step and many short ones agree. To look ahead,
/// step a copy.
KD_API kd_status kd_ballistic_step(kd_ballistic *body, double dt);

/// One axis of many bodies that share their gravity and drag. The two arrays must not overlap.
typedef struct kd_ballistic_batch {
    size_t count;
    float *position, *velocity;
    float gravity, drag;
    kd_simd simd;
} kd_ballistic_batch;

/// Gives each body the bits that kd_ballistic_step would. If one would not be finite, none moves.
KD_API kd_status kd_ballistic_step_batch(const kd_ballistic_batch *batch, double dt);

/// The upward speed that peaks exactly `height` above the start. `gravity` is its size, above 0; `height`
/// and `drag` are at least 0. In a kd_world the peak is lower by half a substep's travel at that speed.
KD_API kd_status kd_jump_speed(float height, float gravity, float drag, float *speed);

/// Where a fling comes to rest: position + velocity / drag. It needs drag above 0 and no gravity.
KD_API kd_status kd_fling_rest(const kd_ballistic *fling, kd_vec3 *rest);

/// Sets the velocity with which the fling comes to rest at `rest`, such as the nearest page or notch.
KD_API kd_status kd_fling_aim(kd_ballistic *fling, kd_vec3 rest);

/// The recent path of a mouse or finger. All zero is an empty one: start each drag with that.
typedef struct kd_pointer {
    struct kd_pointer_private {
        int64_t times[32];
        kd_vec3 positions[32];
        uint32_t newest, count;
    } private_;
} kd_pointer;

/// Records where the pointer was at a time in nanoseconds, at any rate, even or not. Of two reports with
/// one timestamp the later counts. One that is up to 50 ms out of order is passed over; a longer leap either
/// way starts afresh.
KD_API kd_status kd_pointer_add(kd_pointer *pointer, int64_t time_ns, kd_vec3 position);

/// Its velocity at the last report, in units a second, from a least-squares parabola through the 100 ms
/// before. Zero if by `now_ns` it has not moved for over 50 ms, or if its reports span under 2 ms.
KD_API kd_vec3 kd_pointer_velocity(const kd_pointer *pointer, int64_t now_ns);

KD_END_API

#endif
