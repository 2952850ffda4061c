// A game's main loop, for the doctor's trials. A family of loops is a function that draws its constants, sets
// the start, and updates x and v `while (next_frame(game))`. It moves about one unit; the log scales that.
#pragma once

#include "analysis/doctor/diagnosis.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>

#define TURN (2 * M_PI)
#define HEALTHY FAULT_COUNT

typedef struct frame {
    double time, x[3], v[3];
} frame;

typedef struct loop {
    kd_random constants, timing; // the two logs of a pair share the first
    double rate, slowest_rate;   // of this log, and of the pair
    double duration;             // without the pause
    double unevenness, hitch_chance;
    double pause_at, pause;
    int axes;

    double time, dt, x[3], v[3];
    bool has_just_paused;

    frame *frames;
    size_t count, first_after_pause;
} loop;

typedef enum trait {
    FIXED_STEP = 1, // frames are all of one length
    PAIRED = 2,     // played at two rates
    PAUSED = 4,     // one frame lasts from half a second to ten
    SWINGS = 8,     // undamped, so a healthy one is kept only if its swing stays within 5%
} trait;

typedef struct family {
    const char *name;
    fault fault;
    void (*play)(loop *game);
    unsigned traits;
} family;

typedef struct family_list {
    const family *families;
    size_t count;
} family_list;

extern const family_list healthy_families, faulty_families, held_out_families;

// Records the state, and moves time on by dt. False when the run is over.
bool next_frame(loop *game);

double between(loop *game, double low, double high);
// Uniform in the logarithm.
double spread(loop *game, double low, double high);
// From 1 to 3 axes, each at rest about a unit from the origin.
void start_displaced(loop *game);
// In radians a second: four swings or more if the rate allows, and 25 frames or more to a swing.
double swing_frequency(loop *game);
// From rest at a height of 1, reaches the floor in this time.
double gravity_to_fall_in(double seconds);
// Semi-implicit Euler on every axis, for a spring to the origin.
void step_spring(loop *game, double frequency, double damping_ratio, double dt);
// Semi-implicit Euler on the first axis.
void step_fall(loop *game, double gravity, double dt);
// A kick by a unit mass at the origin, in the plane.
void kick_orbit(loop *game, double strength, double dt);
void drift(loop *game, double dt);
