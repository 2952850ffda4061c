// A scene made ready for many runs by different methods, and one such run.
#pragma once

#include "analysis/monitor.h"
#include "scene/simulation.h"

typedef struct course {
    const document *scene;
    simulation_options options;
    simulation_info info; // with a dt even if the scene has none, and without its strings
    size_t row_count;
    uint64_t patience; // force evaluations that take a fraction of a second; searches go no further
} course;

// With `steps`, the duration is that many times dt. A failure is bad input, unless the work was cancelled.
bool course_prepare(const document *scene, const simulation_options *options, uint64_t steps,
                    const monitor *watch, course *track, problem *out);

typedef struct method_list {
    const kd_method *items;
    size_t count;
} method_list;

// A method with its step, or its tolerance if it is adaptive.
typedef struct entrant {
    kd_method method;
    double setting;
} entrant;

bool method_is_adaptive(kd_method method);

// With the course's own step or tolerance.
entrant course_entrant(const course *track, kd_method method);

// The force evaluations of one step.
int course_step_cost(const course *track, kd_method method);

// Whether the method can advance this scene at all.
bool course_admits(const course *track, kd_method method);

bool course_start(const course *track, entrant who, simulation **sim, problem *out);

// How many steps to take between reports of progress.
uint64_t course_stride(const course *track);

// A copy of a frame's rows, without their names. All zero is empty.
typedef struct snapshot {
    frame_row *rows;
    size_t count;
} snapshot;

bool snapshot_copy(const frame *sampled, snapshot *copy, problem *out);
void snapshot_release(snapshot *copy);

// The largest distance between a row's positions, or its velocities, in the scene's own units.
double snapshot_distance(const snapshot *copy, const frame_row *rows);

typedef enum trial_end {
    TRIAL_FINISHED,
    TRIAL_FAILED,
    TRIAL_OVER_BUDGET,
} trial_end;

typedef struct trial {
    trial_end end;
    simulation_progress progress;
    double seconds; // of stepping alone
    snapshot state; // the last good one; the caller releases it
    problem failure;
} trial;

#define NO_BUDGET UINT64_MAX

// Runs to the end, or a little past `budget` evaluations. A method that fails is a result and no failure.
bool trial_run(const course *track, entrant who, uint64_t budget, const monitor *watch, trial *result,
               problem *out);
