// The speed limit and no-overshoot on one axis. A frame is cut at each moment when the motion reaches the
// limit, leaves it or meets the target, and each piece is solved exactly, so the cuts between frames are
// moot.
#include "base/elementary.h"
#include "spring/axis.h"

#include <math.h>

#define MOST_PIECES 32
#define BISECTIONS 60

// Keeps rounding from bringing a motion that has just left the limit straight back to it.
#define SPEED_SLACK (1 + 1e-9)

// What ends a piece: side * offset < 0, or a speed above max_speed.
typedef struct barrier {
    double side, max_speed;
} barrier;

static double sign_of(double number) {
    return (number > 0) - (number < 0);
}

static double clamp_size(double number, double most) {
    return number > most ? most : number < -most ? -most : number;
}

static double force_on(kd_law law, kd_axis axis) {
    return -law.k * axis.offset - law.c * axis.velocity;
}

static bool is_past(barrier limit, kd_axis axis) {
    return limit.side * axis.offset < 0 || fabs(axis.velocity) > limit.max_speed * SPEED_SLACK;
}

// The first two times at which a solution of y'' + c y' + k y = 0 is zero, or infinity for each it lacks.
static void find_zeros(kd_law law, double y, double slope, double times[2]) {
    times[0] = times[1] = INFINITY;
    if (!law.inertia)
        return;
    double decay = law.c / 2, excess = decay * decay - law.k, root = sqrt(fabs(excess));
    if (excess < 0) {
        double phase = kd_atan2(fabs(y) * root, -sign_of(y) * (slope + decay * y));
        times[0] = (y == 0 ? KD_PI : phase) / root;
        times[1] = times[0] + KD_PI / root;
        return;
    }
    double critical_time = -y / (slope + (decay + root) * y);
    if (critical_time > 0)
        times[0] = root > 0 ? kd_log1p(2 * root * critical_time) / (2 * root) : critical_time;
}

// When the barrier is first passed, or `time` if it is not. `turns` are the first two extremes of the
// quantity that it watches, which is monotonic between them and never again goes as far.
static double time_to_pass(kd_law law, kd_axis axis, barrier limit, const double turns[2], double time) {
    double before = 0;
    for (int i = 0; i < 3 && before < time; i++) {
        double after = i < 2 && turns[i] < time ? turns[i] : time;
        if (is_past(limit, kd_axis_after(law, axis, after))) {
            for (int round = 0; round < BISECTIONS; round++) {
                double middle = (before + after) / 2;
                *(is_past(limit, kd_axis_after(law, axis, middle)) ? &after : &before) = middle;
            }
            return after;
        }
        before = after;
    }
    return time;
}

// Holds the speed at the limit for as long as the spring pulls onwards. Returns the time that it took.
static double cruise(kd_law law, kd_axis *axis, double max_speed, double time) {
    axis->velocity = clamp_size(law.inertia ? axis->velocity : -law.k * axis->offset, max_speed);
    double heading = sign_of(axis->velocity), pull = heading * force_on(law, *axis);
    if (fabs(axis->velocity) < max_speed || pull < 0)
        return 0;
    double closing = axis->velocity - axis->target_velocity, easing = law.k * heading * closing;
    double taken = easing * time > pull ? pull / easing : time;
    axis->offset += closing * taken;
    return taken;
}

// The side of the target that the value is on, or is about to be on.
static double side_of(kd_axis axis) {
    double closing = axis.velocity - axis.target_velocity;
    return sign_of(axis.offset != 0 ? axis.offset : closing != 0 ? closing : -axis.velocity);
}

// Arriving from `side`, the value loses whatever speed of its own would take it through the target.
static void meet_target(kd_axis *axis, double side) {
    axis->offset = 0;
    if (side * axis->velocity < 0)
        axis->velocity = side * axis->target_velocity < 0 ? axis->target_velocity : 0;
}

// Moves freely up to the first barrier. Returns the time that it took.
static double swing(kd_law law, kd_axis *axis, barrier limit, double time) {
    double closing = axis->velocity - axis->target_velocity, force = force_on(law, *axis), turns[2];
    if (isfinite(limit.max_speed)) {
        find_zeros(law, force, -law.k * closing - law.c * force, turns);
        time = time_to_pass(law, *axis, (barrier){0, limit.max_speed}, turns, time);
    }
    if (limit.side != 0) {
        find_zeros(law, closing, force, turns);
        time = time_to_pass(law, *axis, (barrier){limit.side, INFINITY}, turns, time);
    }
    *axis = kd_axis_after(law, *axis, time);
    if (limit.side * axis->offset < 0)
        meet_target(axis, limit.side);
    return time;
}

kd_axis kd_axis_after_limited(kd_law law, kd_axis axis, double time, double max_speed, bool no_overshoot) {
    for (int piece = 0; piece < MOST_PIECES && time > 0; piece++) {
        time -= cruise(law, &axis, max_speed, time);
        double side = no_overshoot && law.inertia ? side_of(axis) : 0;
        if (time > 0)
            time -= swing(law, &axis, (barrier){side, max_speed}, time);
    }
    if (time > 0) // only a motion that grazes a barrier on every swing gets here
        axis = kd_axis_after(law, axis, time);
    axis.velocity = clamp_size(axis.velocity, max_speed);
    return axis;
}
