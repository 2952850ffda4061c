// Plays a simulation frame by frame, as a game would on a display of a given rate.
#pragma once

#include "kickdrift/clock.h"
#include "scene/kind.h"

typedef struct playback {
    const kind *kind;
    void *state;
    double fps, duration;
    double dt;       // of the steps that come from the clock; 0 where the method finds its own
    kd_clock clock;  // see TICKS_A_STEP
    int64_t now;     // the clock's latest timestamp
    uint64_t frames; // begun so far
    uint64_t owed;   // steps that the clock has given, and the kind has yet to take
} playback;

// Refuses a rate that is not one, or that makes more frames than could be played.
bool playback_check_rate(double fps, double duration, problem *out);

playback playback_start(const kind *played, void *state, const simulation_info *info);

// Sets the display to where the kind has got without it.
void playback_catch_up(playback *play);

// As simulation_advance, and with the same steps.
bool playback_advance(playback *play, double time, uint64_t max_steps, problem *out);
