#include "analysis/reference.h"

#include <float.h>
#include <math.h>

static const entrant tight = {KD_DOP853, 1e-15}, second_opinion = {KD_DOP853, 1e-14};

static uint64_t reference_budget(const course *track) {
    return 20 * track->patience;
}

// The largest drift up to `*until`, which is brought forward if the run fails or uses up its budget.
static bool largest_drift(const course *track, double tolerance, const monitor *watch, double *until,
                          double *largest, problem *out) {
    simulation *sim;
    if (!course_start(track, (entrant){KD_DOP853, tolerance}, &sim, out))
        return false;
    uint64_t stride = course_stride(track);
    simulation_progress now = {0};
    problem ignored;
    bool ok = true;
    *largest = 0;
    while (ok && now.time < *until && !now.finished && now.steps < 2 * stride &&
           simulation_advance(sim, *until, 1, &ignored)) {
        now = simulation_get_progress(sim);
        *largest = fmax(*largest, fabs(simulation_energy_drift(sim)));
        ok = now.steps % stride != 0 || monitor_report(watch, 0, out);
    }
    *until = now.time;
    simulation_destroy(sim);
    return ok;
}

// A change that belongs to the physics is the same at any tolerance; one that is an error shrinks with it.
bool reference_conserves_energy(const course *track, const monitor *watch, bool *conserves, problem *out) {
    *conserves = track->info.has_energy;
    if (!*conserves)
        return true;
    double until = track->info.duration, fine, coarse;
    if (!largest_drift(track, 1e-13, watch, &until, &fine, out))
        return false;
    if (fine < 1e-10)
        return true;
    if (!largest_drift(track, 1e-10, watch, &until, &coarse, out))
        return false;
    *conserves = coarse > 2 * fine || coarse < fine / 2;
    return true;
}

// Steps until `time` lies within the last step, or the run is over. `stopped` says why it got no further.
static bool reach(const course *track, simulation *sim, double time, problem *stopped) {
    for (;;) {
        simulation_progress now = simulation_get_progress(sim);
        if (now.finished || now.time >= time)
            return true;
        if (now.evaluations > reference_budget(track))
            return complain(stopped, NOWHERE, "it would take too long to get past t = %g", now.time);
        if (!simulation_advance(sim, time, course_stride(track), stopped))
            return false;
    }
}

// `stopped` gets a message if the path ends before the run does.
static bool follow(const course *track, const monitor *watch, bool ends_only, reference_path *path,
                   problem *stopped, problem *out) {
    simulation *sim;
    if (!course_start(track, tight, &sim, out))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i <= REFERENCE_SAMPLES; i++) {
        double fraction = (double)i / REFERENCE_SAMPLES, wanted = track->info.duration * fraction;
        if (!reach(track, sim, wanted, stopped))
            break;
        frame sampled;
        path->times[i] = fmin(wanted, simulation_get_progress(sim).time);
        ok = simulation_sample(sim, path->times[i], &sampled, out) &&
             snapshot_copy(&sampled, &path->states[i], out);
        if (!ok)
            break;
        path->count++;
        if (ends_only && i >= 2)
            snapshot_release(&path->states[i - 1]);
        path->extent = fmax(path->extent, snapshot_distance(&path->states[0], sampled.rows));
        ok = monitor_report(watch, fraction, out);
        if (path->times[i] < wanted)
            break;
    }
    simulation_destroy(sim);
    return ok;
}

bool reference_follow(const course *track, const monitor *watch, reference_path *path, problem *out) {
    problem ignored;
    *path = (reference_path){0};
    return follow(track, watch, false, path, &ignored, out);
}

void reference_path_release(reference_path *path) {
    while (path->count > 0)
        snapshot_release(&path->states[--path->count]);
}

static bool estimate_error(const course *track, const monitor *watch, reference_end *end, problem *out) {
    trial other;
    if (!trial_run(track, second_opinion, reference_budget(track), watch, &other, out))
        return false;
    double gap = other.end == TRIAL_FINISHED ? snapshot_distance(&end->state, other.state.rows) : INFINITY;
    snapshot_release(&other.state);
    end->error = fmax(gap, 8 * DBL_EPSILON * end->extent);
    if (end->error > 1e-3 * end->extent)
        return complain(
            out, NOWHERE,
            "the end state cannot be known: two very tight runs end %.2g apart, as in chaotic motion; "
            "give a shorter --duration",
            gap);
    return true;
}

bool reference_find_end(const course *track, const monitor *watch, reference_end *end, problem *out) {
    *end = (reference_end){0};
    reference_path path = {0};
    problem stopped = {0};
    monitor first = monitor_part(watch, 0, 2), second = monitor_part(watch, 1, 2);
    bool ok = follow(track, &first, true, &path, &stopped, out);
    if (ok && stopped.message[0])
        ok = complain(out, NOWHERE, "the reference run did not reach the end (%s); give a shorter --duration",
                      stopped.message);
    if (ok) {
        end->state = path.states[--path.count];
        end->extent = path.extent;
    }
    reference_path_release(&path);
    return ok && estimate_error(track, &second, end, out);
}
