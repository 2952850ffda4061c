#include "analysis/accuracy.h"

#include "kickdrift/math.h"

#include <math.h>
#include <stdlib.h>

typedef struct gauge {
    const course *track;
    const reference_end *truth;
    uint64_t budget; // for one run
    monitor watch;
} gauge;

static bool measure(const gauge *with, entrant who, accuracy_point *result, problem *out) {
    *result = (accuracy_point){.who = who, .error = NAN};
    const course *track = with->track;
    if (!method_is_adaptive(who.method) &&
        track->info.duration / who.setting * course_step_cost(track, who.method) > (double)with->budget)
        return true;
    trial run;
    if (!trial_run(track, who, with->budget, &with->watch, &run, out))
        return false;
    result->steps = run.progress.steps;
    result->evaluations = run.progress.evaluations;
    result->seconds = run.seconds;
    if (run.end != TRIAL_OVER_BUDGET)
        result->error =
            run.end == TRIAL_FAILED ? INFINITY : snapshot_distance(&with->truth->state, run.state.rows);
    snapshot_release(&run.state);
    return true;
}

// To three digits, so that a user who types the number gets the very same run.
static double rounded(double value) {
    double scale = 1;
    if (value >= 1000) {
        while (value / scale >= 1000)
            scale *= 10;
        return round(value / scale) * scale;
    }
    while (value * scale < 100)
        scale *= 10;
    return round(value * scale) / scale;
}

// Settings from coarse to fine; 0 past the last. High orders reach rounding so soon that they need half
// rungs.
static double rung(const course *track, kd_method method, int index) {
    if (method_is_adaptive(method))
        return index <= 13 ? rounded(kd_pow(10, -1 - index)) : 0;
    double doublings = kd_method_describe(method)->order > 4 ? index / 2.0 : index;
    return index < SWEEP_POINTS ? track->info.duration / ceil(kd_pow(2, doublings) + index) : 0;
}

// The slope of log error against log steps, by least squares.
static double fitted_order(const accuracy_point *points, size_t count) {
    double sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        double x = kd_log((double)points[i].steps / (double)points[0].steps), y = kd_log(points[i].error);
        sum_x += x, sum_y += y, sum_xx += x * x, sum_xy += x * y;
    }
    return sum_xx > 0 ? -(n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x * sum_x) : NAN;
}

// An order holds only for short steps, and only above rounding: so it is fitted to the finest runs that are
// well clear of the reference's error and of the curve's own floor.
static double observed_order(const sweep_curve *curve, const reference_end *truth) {
    const accuracy_point *points = curve->points;
    size_t end = curve->count;
    while (end > 0 && points[end - 1].error <= 10 * truth->error)
        end--;
    while (end > 1 && points[end - 1].error < 1e-9 * truth->extent &&
           points[end - 1].error > 0.7 * points[end - 2].error)
        end--;
    size_t most = method_is_adaptive(curve->method) ? 6 : 3, first = end;
    while (first > 0 && end - first < most && points[first - 1].error < 0.1 * truth->extent)
        first--;
    return end - first >= 2 ? fitted_order(points + first, end - first) : NAN;
}

// Finer runs would show only rounding.
static bool has_bottomed_out(const sweep_curve *curve, const reference_end *truth) {
    if (curve->count < 3)
        return false;
    const accuracy_point *last = &curve->points[curve->count - 1];
    return last->error <= truth->error || (last->error < 1e-10 * truth->extent &&
                                           last->steps > last[-2].steps && last->error > last[-2].error / 2);
}

bool accuracy_sweep(const course *track, const reference_end *truth, method_list methods,
                    const monitor *watch, sweep_curve *curves, problem *out) {
    for (size_t i = 0; i < methods.count; i++) {
        gauge with = {track, truth, track->patience, monitor_pause(watch, (double)i / (double)methods.count)};
        sweep_curve *curve = &curves[i];
        *curve = (sweep_curve){.method = methods.items[i]};
        for (int index = 0; !has_bottomed_out(curve, truth); index++) {
            entrant who = {curve->method, rung(track, curve->method, index)};
            accuracy_point run = {.error = NAN};
            if (who.setting > 0 && !measure(&with, who, &run, out))
                return false;
            if (isnan(run.error))
                break;
            if (isfinite(run.error))
                curve->points[curve->count++] = run;
        }
        curve->order = observed_order(curve, truth);
    }
    return true;
}

// Between a setting that is too coarse and the best run so far, to about a hundredth of the cost.
static bool narrow(const gauge *with, double allowed, double coarse, accuracy_point *best, problem *out) {
    double fine = best->who.setting, enough = method_is_adaptive(best->who.method) ? 1.1 : 1.011;
    while (coarse > enough * fine) {
        accuracy_point run;
        if (!measure(with, (entrant){best->who.method, rounded(sqrt(coarse) * sqrt(fine))}, &run, out))
            return false;
        if (run.who.setting <= fine || run.who.setting >= coarse)
            break;
        *(run.error <= allowed ? &fine : &coarse) = run.who.setting;
        if (run.error <= allowed && run.evaluations <= best->evaluations)
            *best = run;
    }
    return true;
}

static bool pursue(const gauge *with, double allowed, target_attempt *attempt, problem *out) {
    kd_method method = attempt->best.who.method;
    double coarse = 0;
    for (int index = 0; rung(with->track, method, index) > 0; index++) {
        accuracy_point run;
        if (!measure(with, (entrant){method, rounded(rung(with->track, method, index))}, &run, out))
            return false;
        if (isnan(run.error))
            break;
        if (run.error < attempt->best.error)
            attempt->best = run;
        attempt->reached = run.error <= allowed;
        if (attempt->reached)
            return narrow(with, allowed, coarse, &attempt->best, out);
        if (run.error <= with->truth->error && allowed <= 0)
            break;
        coarse = run.who.setting;
    }
    return true;
}

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int by_falling_order(const void *left, const void *right) {
    kd_method a = ((const target_attempt *)left)->best.who.method;
    kd_method b = ((const target_attempt *)right)->best.who.method;
    int order = compare(kd_method_describe(b)->order, kd_method_describe(a)->order);
    return order ? order : compare(a, b);
}

static int by_merit(const void *left, const void *right) {
    const target_attempt *a = left, *b = right;
    int order = compare(b->reached, a->reached);
    if (!order && a->reached)
        order = compare((double)a->best.evaluations, (double)b->best.evaluations);
    if (!order)
        order = compare(a->best.error, b->best.error);
    return order ? order : by_falling_order(left, right);
}

// High orders go first: they tend to win, and then a method that needs 100 times the work can be given up.
bool accuracy_target(const course *track, const reference_end *truth, method_list methods, double target,
                     const monitor *watch, target_attempt *attempts, problem *out) {
    for (size_t i = 0; i < methods.count; i++)
        attempts[i] = (target_attempt){.best = {.who.method = methods.items[i], .error = INFINITY}};
    qsort(attempts, methods.count, sizeof *attempts, by_falling_order);
    uint64_t budget = 2 * track->patience;
    for (size_t i = 0; i < methods.count; i++) {
        gauge with = {track, truth, budget, monitor_pause(watch, (double)i / (double)methods.count)};
        if (!pursue(&with, target - truth->error, &attempts[i], out))
            return false;
        if (attempts[i].reached && 100 * attempts[i].best.evaluations < budget)
            budget = 100 * attempts[i].best.evaluations;
    }
    qsort(attempts, methods.count, sizeof *attempts, by_merit);
    return true;
}
