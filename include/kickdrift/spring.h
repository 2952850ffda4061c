// Smoothing and springs in closed form, so that the motion is the same at any frame rate.
//
//     kd_spring zoom = kd_spring_at(1, kd_tuning_duration(0.5f, 0.3f));
//     kd_spring_follow(&zoom, wanted, dt); // each frame; then draw with zoom.value
//
// All are plain values, and nothing allocates. A call with dt = 0 changes no bit. A negative dt or tuning,
// or any number that is not finite as a float, is refused, with the state untouched.
#ifndef KICKDRIFT_SPRING_H
#define KICKDRIFT_SPRING_H

#include "base.h"
#include "vector.h"

KD_BEGIN_API

/// How a value chases its target: mass x'' = stiffness (target - x) - damping x'. Start from one of the
/// functions below, and change any field at any time. Each is finite, and 0 or more. Time is in seconds.
typedef struct kd_tuning {
    float stiffness;
    float damping;

    /// Default 1. With 0 there is no inertia, which is exponential smoothing at a rate of stiffness /
    /// damping.
    float mass;

    /// Behind a still target, the value snaps to it and rests once it lacks the energy ever to be further
    /// away than this. Default 1e-4, which is too small to see in metres, pixels or radians. 0 turns it off.
    float settle;

    /// The greatest speed, or 0, the default, for no limit. Exact at any frame rate for motion along a line.
    /// A vector or rotation that curves at the limit is followed in slices of 1 ms, at most 256 a call.
    float max_speed;

    /// Stop on reaching the target, at that very moment within the frame. Each axis stops by itself. A target
    /// that itself runs through the value does not drag it along. Default false.
    bool no_overshoot;
} kd_tuning;

// An argument out of range gives a tuning that every update refuses.
KD_API kd_tuning kd_tuning_stiffness(float stiffness, float damping);
/// The undamped frequency in Hz. A ratio of 1 is critical damping; less bounces.
KD_API kd_tuning kd_tuning_frequency(float hertz, float damping_ratio);
/// As in SwiftUI: a duration above 0, and a bounce above -1 (sluggish) and up to 1 (never stops).
KD_API kd_tuning kd_tuning_duration(float seconds, float bounce);
/// As in Unity's SmoothDamp: critically damped, and this long, above 0, behind a steadily moving target.
KD_API kd_tuning kd_tuning_smooth_time(float seconds);
/// Exponential smoothing: the gap to a still target shrinks as exp(-rate t).
KD_API kd_tuning kd_tuning_rate(float per_second);
/// Exponential smoothing: the gap to a still target halves in this time, above 0.
KD_API kd_tuning kd_tuning_half_life(float seconds);

/// A number that chases a target. Read any field. Write `velocity` to kick it, `value` to move it, `target`
/// to make that jump, or `tuning`.
typedef struct kd_spring {
    float value, velocity;
    float target; ///< Where it was at the end of the last update.
    bool at_rest; ///< On a still target with no velocity, as of the last update.
    kd_tuning tuning;
    double private_[2]; // the digits that floats would lose in short frames
} kd_spring;

/// At rest on `value`.
KD_API kd_spring kd_spring_at(float value, kd_tuning tuning);

/// Advances by dt, during which the target moved steadily from where it was to `target`: a cursor, a player.
KD_API kd_status kd_spring_follow(kd_spring *spring, float target, double dt);

/// Advances by dt, at whose start the target jumped to `target`, or was there already: a click, a new layout.
/// The velocity carries over.
KD_API kd_status kd_spring_jump(kd_spring *spring, float target, double dt);

/// The value `seconds` from now, if the target stays where it is.
KD_API kd_status kd_spring_predict(const kd_spring *spring, double seconds, float *value);

/// How long until it rests, if the target stays where it is. INFINITY if it never will.
KD_API kd_status kd_spring_settling_time(const kd_spring *spring, float *seconds);

/// The same for a point in 2D or 3D. `settle` and `max_speed` are lengths of vectors.
typedef struct kd_spring_vec3 {
    kd_vec3 value, velocity, target;
    bool at_rest;
    kd_tuning tuning;
    double private_[6];
} kd_spring_vec3;

KD_API kd_spring_vec3 kd_spring_vec3_at(kd_vec3 value, kd_tuning tuning);
KD_API kd_status kd_spring_vec3_follow(kd_spring_vec3 *spring, kd_vec3 target, double dt);
KD_API kd_status kd_spring_vec3_jump(kd_spring_vec3 *spring, kd_vec3 target, double dt);
KD_API kd_status kd_spring_vec3_predict(const kd_spring_vec3 *spring, double seconds, kd_vec3 *value);
KD_API kd_status kd_spring_vec3_settling_time(const kd_spring_vec3 *spring, float *seconds);

/// The same for an angle in radians, which goes the short way round. Targets may be any angle; `value` and
/// `target` are kept from -pi to pi. The short way is chosen at the start of each update, so the frame rate
/// matters only to a value that falls more than half a turn behind.
typedef struct kd_spring_angle {
    float value, velocity, target;
    bool at_rest;
    kd_tuning tuning;
    double private_[2];
} kd_spring_angle;

KD_API kd_spring_angle kd_spring_angle_at(float value, kd_tuning tuning);
KD_API kd_status kd_spring_angle_follow(kd_spring_angle *spring, float target, double dt);
KD_API kd_status kd_spring_angle_jump(kd_spring_angle *spring, float target, double dt);
KD_API kd_status kd_spring_angle_predict(const kd_spring_angle *spring, double seconds, float *value);
KD_API kd_status kd_spring_angle_settling_time(const kd_spring_angle *spring, float *seconds);

/// The same for a rotation, which goes the short way round as an angle does. Targets are normalised. The
/// spring acts on the turn (axis times angle, in world axes) from the target to the value. `velocity` is that
/// turn's rate plus the target's angular velocity: the value's angular velocity, exactly when all share an
/// axis, and otherwise the more nearly the closer the value is to the target.
typedef struct kd_spring_quat {
    kd_quat value;
    kd_vec3 velocity;
    kd_quat target;
    bool at_rest;
    kd_tuning tuning;
    double private_[6];
} kd_spring_quat;

KD_API kd_spring_quat kd_spring_quat_at(kd_quat value, kd_tuning tuning);
KD_API kd_status kd_spring_quat_follow(kd_spring_quat *spring, kd_quat target, double dt);
KD_API kd_status kd_spring_quat_jump(kd_spring_quat *spring, kd_quat target, double dt);
KD_API kd_status kd_spring_quat_predict(const kd_spring_quat *spring, double seconds, kd_quat *value);
KD_API kd_status kd_spring_quat_settling_time(const kd_spring_quat *spring, float *seconds);

/// Many springs of mass 1 at once, in your own arrays of `count` floats, which must not overlap. An array of
/// n kd_vec3 is 3 n springs. No number may exceed 1e15 in size; if one is refused, no spring moves.
/// There is no speed limit or no-overshoot here. A spring rests when value == target and velocity == 0.
typedef struct kd_spring_batch {
    size_t count;
    float *value, *velocity;
    float *target; ///< Where each was at the end of the last update. Start it equal to `value`.
    float *carry;  ///< What rounding took from `value`, so that none stalls. Start it at 0.

    const float *stiffness, *damping; ///< For springs. Leave both NULL for smoothing.
    const float *rate;                ///< For exponential smoothing. Leave it NULL for springs.

    float settle; ///< As in kd_tuning, where the default is 1e-4.
    kd_simd simd;
} kd_spring_batch;

/// As kd_spring_follow and kd_spring_jump, to float accuracy. `targets` may be `springs->target` itself.
KD_API kd_status kd_spring_follow_batch(const kd_spring_batch *springs, const float *targets, double dt);
KD_API kd_status kd_spring_jump_batch(const kd_spring_batch *springs, const float *targets, double dt);

KD_END_API

#endif
