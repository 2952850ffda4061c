#include "scene/playback.h"

#include "scene/limits.h"

#include <math.h>

// A scene's dt may be a femtosecond or a century, so the clock runs in a unit of time that makes a step one
// millisecond. The longest run, of 1e12 steps, then fits its timestamps.
#define TICKS_A_STEP 1e6
#define LONGEST_TICK 1e15 // gives fewer steps than an int holds

bool playback_check_rate(double fps, double duration, problem *out) {
    if (!(fps > 0 && isfinite(fps) && isfinite(1 / fps)))
        return complain(out, NOWHERE, "the frame rate must be a finite number above 0, not %g", fps);
    return duration * fps <= MAX_FRAMES ||
           complain(out, NOWHERE,
                    "a duration of %g at %g frames a second is over the limit of %g frames; lower --fps or "
                    "shorten the duration",
                    duration, fps, MAX_FRAMES);
}

static void start_clock(playback *play) {
    play->clock = kd_clock_fixed(1e9 / TICKS_A_STEP);
    kd_clock_set_max_frame(&play->clock, INFINITY); // no one is waiting, so no time need be dropped
    kd_clock_tick(&play->clock, play->now);
}

playback playback_start(const kind *played, void *state, const simulation_info *info) {
    bool adaptive = info->has_method && kd_method_describe(info->method)->adaptive;
    playback play = {.kind = played,
                     .state = state,
                     .fps = info->fps,
                     .duration = info->duration,
                     .dt = adaptive ? 0 : info->dt};
    start_clock(&play);
    return play;
}

// The frame, counted from 1, that ends at or after a time.
static uint64_t frame_holding(const playback *play, double time) {
    double frames = ceil(time * play->fps * (1 - 1e-14));
    return time > 0 && frames < 1 ? 1 : (uint64_t)frames;
}

void playback_catch_up(playback *play) {
    simulation_progress reached = play->kind->progress(play->state);
    play->frames = frame_holding(play, reached.time);
    play->now = play->dt > 0 ? (int64_t)(reached.time / play->dt * TICKS_A_STEP) : 0;
    start_clock(play);
}

static double frame_end(const playback *play) {
    return fmin((double)play->frames / play->fps, play->duration);
}

static int64_t frame_end_timestamp(const playback *play) {
    return (int64_t)(frame_end(play) / play->dt * TICKS_A_STEP);
}

// Plays frames until one has a step to take.
static void await_steps(playback *play) {
    while (play->owed == 0) {
        int64_t left = frame_end_timestamp(play) - play->now;
        if (left > 0) {
            play->now += (int64_t)fmin((double)left, LONGEST_TICK);
            play->owed = (uint64_t)kd_clock_tick(&play->clock, play->now);
        } else if (frame_end(play) < play->duration) {
            play->frames++;
        } else {
            play->owed = 1; // the last step, cut short to end at the duration
        }
    }
}

// An adaptive step may span many frames, which then have nothing to do.
static void await_frame_after(playback *play, double time) {
    if (frame_end(play) <= time)
        play->frames = frame_holding(play, time);
    while (frame_end(play) <= time && frame_end(play) < play->duration)
        play->frames++;
}

bool playback_advance(playback *play, double time, uint64_t max_steps, problem *out) {
    simulation_progress now = play->kind->progress(play->state);
    while (max_steps > 0 && now.time < time && !now.finished) {
        double until = time;
        uint64_t allowed = max_steps, steps_before = now.steps;
        if (play->dt > 0) {
            await_steps(play);
            allowed = play->owed < max_steps ? play->owed : max_steps;
        } else {
            await_frame_after(play, now.time);
            until = fmin(time, frame_end(play));
        }
        if (!play->kind->advance(play->state, until, allowed, out))
            return false;
        now = play->kind->progress(play->state);

        // A call that met an event at once may count no step, and must still use up its share.
        uint64_t taken = now.steps > steps_before ? now.steps - steps_before : 1;
        max_steps -= taken < max_steps ? taken : max_steps;
        play->owed -= taken < play->owed ? taken : play->owed;
    }
    if (now.finished)
        play->frames = frame_holding(play, now.time);
    return true;
}
