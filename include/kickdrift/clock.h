// The game loop's clock: timestamps in, steps out. And blending, to draw between two steps.
//
//     kd_clock clock = kd_clock_fixed(60);
//     while (running) {
//         for (int n = kd_clock_tick(&clock, now_ns()); n > 0; n--)
//             step(kd_clock_dt(&clock));
//         draw(kd_clock_alpha(&clock));
//     }
#ifndef KICKDRIFT_CLOCK_H
#define KICKDRIFT_CLOCK_H

#include "base.h"
#include "vector.h"

KD_BEGIN_API

/// A plain value: copy it to save it, and never free it. It counts in integers and fractions, so it does not
/// drift, and behaves after a year as it did at the start. A setter that fails changes nothing.
typedef struct kd_clock {
    struct kd_clock_private {
        kd_status failure;
        uint64_t rate[2], scale[2], display[2]; // numerator and denominator
        uint64_t max_frame, max_step;           // ns
        uint64_t phase, scale_carry, display_carry;
        uint64_t elapsed; // fixed steps, or ns of variable ones
        int64_t latest, unsnapped;
        double dt, frame_dt, dropped, total_dropped;
        int max_steps, single_steps;
        bool started, paused;
        uint64_t reserved[4];
    } private_;
} kd_clock;

/// Steps of exactly 1 / rate seconds, for a rate from 1e-6 to 1e6 Hz. The rate is read as the fraction that
/// it stands for, so 59.94 and 1 / 0.3 are exact too. Frames are clamped to 0.25 s, or two steps if longer.
KD_API kd_clock kd_clock_fixed(double rate);

/// Steps that add up to each frame: the fewest equal ones no longer than `max_step` seconds, rounded up to a
/// nanosecond. It is 1e-6 or more; INFINITY gives one step a frame. Frames are clamped to 1/30 s.
KD_API kd_clock kd_clock_variable(double max_step);

/// KD_OK, or why the clock could not be made. Such a clock gives no steps, and its setters fail likewise.
KD_API kd_status kd_clock_status(const kd_clock *clock);

/// Call once a frame with a timestamp from any origin, and take as many steps as it returns. The first call
/// only starts the clock. A timestamp before the latest one counts as no time. A fixed step may come early by
/// 1/8192 of its length, or 2 ns, so that a timestamp's rounding does not put it off for a whole frame.
KD_API int kd_clock_tick(kd_clock *clock, int64_t now_ns);

/// The same in seconds. Returns -1 and changes nothing if `now` is not finite, or is beyond 9.2e9 either way.
KD_API int kd_clock_tick_seconds(kd_clock *clock, double now);

/// The length in seconds of each step of the last tick. For a fixed clock it never changes.
KD_API double kd_clock_dt(const kd_clock *clock);

/// How far the frame lies past the last step, in steps: from 0 to below 1. Draw that far from the previous
/// state to the current one. Always 1 for a variable clock.
KD_API float kd_clock_alpha(const kd_clock *clock);

/// The simulated seconds that the last frame covered, after snapping, clamps, scale and pause. This is the dt
/// for what moves once a frame, such as springs and emitters.
KD_API double kd_clock_frame_dt(const kd_clock *clock);

/// Simulated seconds: the sum of all the steps given so far.
KD_API double kd_clock_time(const kd_clock *clock);

/// The simulated seconds lost to the clamp and the cap: by the last tick, and by all. They are never made up.
KD_API double kd_clock_dropped(const kd_clock *clock);
KD_API double kd_clock_total_dropped(const kd_clock *clock);

/// The clamp: a longer frame counts as this many real seconds. 1e-6 or more; INFINITY for no clamp.
KD_API kd_status kd_clock_set_max_frame(kd_clock *clock, double seconds);

/// The cap on the steps of one tick: 1 or more. By default INT_MAX.
KD_API kd_status kd_clock_set_max_steps(kd_clock *clock, int steps);

/// Simulated seconds a real second: 0 to 1e6, by default 1. Fixed steps keep their length and change in
/// number, so slow motion gives the same results.
KD_API kd_status kd_clock_set_scale(kd_clock *clock, double scale);
KD_API double kd_clock_scale(const kd_clock *clock);

/// Takes the jitter out of timestamps: a frame within a quarter of a refresh of a whole number of refreshes
/// counts as exactly that. The differences are kept, and settled once they come to a whole refresh, so the
/// clock stays true even if the rate is not. 1 to 1e4 Hz, or 0, the default, for no snapping.
KD_API kd_status kd_clock_set_display_rate(kd_clock *clock, double rate);

/// Keep ticking a paused clock: it gives no steps, holds its alpha, and neither saves up nor drops time.
KD_API void kd_clock_set_paused(kd_clock *clock, bool paused);
KD_API bool kd_clock_is_paused(const kd_clock *clock);

/// Pauses, and has the next tick give one step; each further call serves one more tick. A variable clock's
/// single step is 1/60 s, or `max_step` if that is shorter.
KD_API void kd_clock_single_step(kd_clock *clock);

/// Forgets the latest timestamp, so that the next tick counts no time. Call it after loading a level, or when
/// the source of timestamps starts over.
KD_API void kd_clock_resync(kd_clock *clock);

/// Blends that give `from` at an alpha of 0 and `to` at 1. Angles, in radians, and rotations turn the short
/// way round at a steady rate. An angle stays within pi of `to`, so it may differ from `from` by whole turns.
KD_API kd_vec3 kd_blend_position(kd_vec3 from, kd_vec3 to, float alpha);
KD_API float kd_blend_angle(float from, float to, float alpha);
KD_API kd_quat kd_blend_rotation(kd_quat from, kd_quat to, float alpha);

/// A thing's poses after the last two steps. Begin with kd_pose_teleport.
typedef struct kd_pose_pair {
    kd_pose previous, current;
} kd_pose_pair;

/// Call after every step, even one in which the thing stood still.
KD_API void kd_pose_push(kd_pose_pair *pair, kd_pose pose);

/// Puts the thing there at once: no frame shows it on the way.
KD_API void kd_pose_teleport(kd_pose_pair *pair, kd_pose pose);

/// The pose to draw, for the clock's alpha.
KD_API kd_pose kd_pose_blend(const kd_pose_pair *pair, float alpha);

KD_END_API

#endif
