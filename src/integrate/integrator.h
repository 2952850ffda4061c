// The integrator, as its own files see it.
#pragma once

#include "integrate/map.h"

#include <float.h>
#include <math.h>

typedef struct kd_watch {
    kd_event event;
    double value;    // at the present point; 0 where its sign is not to be trusted
    double crossing; // the time of one that has yet to be reported, or NaN
} kd_watch;

struct kd_integrator {
    kd_stepper stepper;
    kd_point points[3];
    kd_point *now, *before, *aside; // `aside` holds samples
    double time_error;              // what rounding took from the sum of fixed steps
    double last_h;                  // of the step from `before`; 0 if there is none to sample
    kd_integrator_stats stats;
    uint64_t sample_evaluations; // a tally of the calls of the force that samples made
    bool is_vetted; // kd_gravity_step has looked for encounters up to the present; any other move clears it

    // Adaptive methods.
    double tolerance, max_dt;
    bool has_dense_stages;

    kd_allocator allocator;
    void *arrays;
    size_t watch_count;
    kd_watch watches[];
};

// A span that is a few roundings of the time, and so too short to mean anything.
static inline double kd_time_grain(double time) {
    return 8 * DBL_EPSILON * fabs(time) + DBL_MIN;
}

// The state at one of the integrator's points, which a map may first have to work out.
static inline kd_state kd_read_state(kd_integrator *integrator, kd_point *point) {
    kd_point_read(&integrator->stepper, point);
    return kd_point_state(point, integrator->stepper.count);
}

// The index of the first number that is not finite, or -1.
ptrdiff_t kd_first_not_finite(const double *values, size_t count);

// Both write the step from `now` to `before`, and its length to `last_h`; the caller swaps the two.
kd_status kd_fixed_step(kd_integrator *integrator, double until);
kd_status kd_adaptive_step(kd_integrator *integrator, double until);

// Copies a map's first close approach to the report, where it outlasts a restart.
void kd_note_close_approach(kd_integrator *integrator);

// Takes a failed step again, watching for the first coordinate to go wrong before it spoils the rest.
ptrdiff_t kd_blame_step(kd_integrator *integrator, double h);

// Fills `aside` for a time within the last step. False if the result is not finite.
bool kd_interpolate(kd_integrator *integrator, double time);
bool kd_dense_output(kd_integrator *integrator, double time);

typedef struct kd_reading {
    double time, value;
} kd_reading;

// An event's value at a time within the last step; NaN if the state there is not finite.
kd_reading kd_read_at(kd_integrator *integrator, const kd_event *event, double time);

// The time, between two readings of opposite sign, at which the value has just crossed zero.
double kd_locate(kd_integrator *integrator, const kd_event *event, kd_reading early, kd_reading late);

// Where a model of the step puts a crossing.
typedef struct kd_guess {
    double time, slope;
    double grain; // how much of the event's value may be rounding
} kd_guess;

// As kd_locate, in three or four samples if the guess is good, and up to 1e-12 of the step past the crossing.
double kd_locate_near(kd_integrator *integrator, const kd_event *event, kd_reading early, kd_reading late,
                      kd_guess guess);

// As kd_integrator_sample, for a time that was located in this step. The last sample is reused if it fits.
kd_status kd_sample_located(kd_integrator *integrator, double time, kd_state *state);

// Ends the last step at a time located in it. What is left of the step can still be sampled.
kd_status kd_cut_step(kd_integrator *integrator, double time);

// Reads the events' values at a new start.
void kd_watches_restart(kd_integrator *integrator);

// Reports the crossings of the last step, and cuts it short at one that stops the run.
void kd_watches_follow_step(kd_integrator *integrator);
