// Runs a world as it is, and then with ever dearer remedies until its faults are gone.
#include "analysis/doctor/experiments/displays.h"
#include "analysis/doctor/experiments/examinations.h"
#include "analysis/doctor/experiments/wording.h"
#include "analysis/doctor/experiments/world/findings.h"

#include <math.h>
#include <stdlib.h>

// In substeps of one particle, of which a core does some 1e8 a second.
#define FIRST_RUN_WORK 3e8
#define ALL_WORK 1.2e9
#define DISPLAY_WORK 1e6

// A tremor is the solver's doing if, with this many times the substeps, so little of it is left.
#define CONTROL_FACTOR 4
#define CONTROL_SHARE 0.25

#define USUAL_RUNS 8 // for the progress

typedef struct ward {
    const patient *subject;
    const monitor *watch;
    double work_left;
    size_t runs;
    chart sick, trial, control;
    treatment treatments[FAULT_COUNT];
} ward;

static bool run(ward *self, remedy chosen, chart_limits limits, chart *made, problem *out) {
    prescription written;
    remedy_write(chosen, self->subject, &self->sick.start, &written);
    monitor part = self->runs < USUAL_RUNS ? monitor_part(self->watch, self->runs, USUAL_RUNS)
                                           : monitor_pause(self->watch, 1);
    self->runs++;
    bool ok = chart_run(self->subject, written.changes, written.count, limits, &part, made, out);
    self->work_left -= made->work;
    return ok;
}

static bool has(const chart *record, fault which) {
    return record->faults & FAULT_BIT(which);
}

// An undamped spring or a taut cloth vibrates by right, and goes on doing so however finely it is stepped.
static bool excuse_vibration(ward *self, remedy chosen, chart *record, problem *out) {
    if (!has(record, FAULT_JITTERS) || !record->start.can_vibrate)
        return true;
    int *finer = record->start.substeps * CONTROL_FACTOR <= MOST_SUBSTEPS ? &chosen.substep_factor
                                                                          : &chosen.dt_divisor;
    *finer = CONTROL_FACTOR * (*finer ? *finer : 1);
    chart_limits limits = {CONTROL_FACTOR * FIRST_RUN_WORK, .followed = record->tremor.name};
    if (!run(self, chosen, limits, &self->control, out))
        return false;
    if (!self->control.was_judged_at_rest ||
        self->control.followed_speed > CONTROL_SHARE * record->tremor.speed)
        record->faults &= ~FAULT_BIT(FAULT_JITTERS);
    return true;
}

static double time_bought_by(const ward *self, double work) {
    return self->subject->info.dt * work / chart_work_of_step(&self->sick.start, self->sick.start.substeps);
}

// How far a remedy must be followed: as far as the scene was, or would have been had it not exploded.
static double judged_until(const ward *self) {
    double time = time_bought_by(self, FIRST_RUN_WORK);
    return time < self->subject->info.duration ? time : 0;
}

// `is_decided` is false if the work ran out first.
static bool try_remedy(ward *self, remedy chosen, fault_set enough, bool *is_decided, problem *out) {
    chart *trial = &self->trial;
    *is_decided = false;
    if (self->work_left <= 0)
        return true;
    if (!run(self, chosen, (chart_limits){self->work_left, judged_until(self), enough}, trial, out))
        return false;
    *is_decided = trial->run.end != RUN_STOPPED || self->work_left >= 0;
    return excuse_vibration(self, chosen, trial, out);
}

static bool cures(const ward *self, fault which) {
    return !has(&self->trial, which) && !has(&self->trial, FAULT_EXPLODES) &&
           self->trial.run.end == RUN_FINISHED;
}

// A remedy for everything replaces any for a part.
static void record_trial(ward *self, remedy chosen) {
    for (fault which = 0; which < FAULT_COUNT; which++) {
        treatment *tried = &self->treatments[which];
        if (!has(&self->sick, which) || (tried->works && self->trial.faults))
            continue;
        tried->was_tried = true;
        tried->remedy = chosen;
        tried->works = cures(self, which);
        tried->after = self->trial;
    }
}

// Drops each of the changes that the cure does not need.
static bool simplify(ward *self, remedy chosen, problem *out) {
    bool *parts[] = {&chosen.sleep, &chosen.chain_rounds, &chosen.tethers};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        bool is_decided;
        if (!*parts[i] ||
            chosen.sleep + chosen.chain_rounds + chosen.tethers + (remedy_cost(chosen) > 1) == 1)
            continue;
        *parts[i] = false;
        if (!try_remedy(self, chosen, self->sick.faults, &is_decided, out))
            return false;
        if (is_decided && !self->trial.faults)
            record_trial(self, chosen);
        else
            *parts[i] = true;
    }
    return true;
}

static fault_set uncured(const ward *self) {
    fault_set left = self->sick.faults;
    for (fault which = 0; which < FAULT_COUNT; which++)
        if (self->treatments[which].works)
            left &= ~FAULT_BIT(which);
    return left;
}

static bool treat(ward *self, problem *out) {
    remedy remedies[MAX_REMEDIES];
    size_t count = remedies_list(self->subject, &self->sick, remedies);
    for (size_t i = 0; i < count; i++) {
        bool is_decided;
        if (!try_remedy(self, remedies[i], uncured(self) ? uncured(self) : self->sick.faults, &is_decided,
                        out))
            return false;
        if (!is_decided)
            break;
        record_trial(self, remedies[i]);
        if (!self->trial.faults)
            return simplify(self, remedies[i], out);
    }
    return true;
}

static void note_limits(const ward *self, diagnosis *result) {
    const chart *sick = &self->sick;
    if (has(sick, FAULT_EXPLODES))
        return;
    if (!sick->run.progress.finished)
        diagnosis_note(result,
                       wording_opening(result, sick->run.progress.time, self->subject->info.duration));
    else if (!sick->was_judged_at_rest)
        diagnosis_note(
            result, "Jitter was not judged: the world is driven near its end, or ends too soon to settle.");
    if (!sick->was_ever_left_alone)
        diagnosis_note(
            result, "A gain of energy was not judged: wind, a motor, pressure, an overlap or something that "
                    "the scene moves may supply it throughout.");
}

static bool examine(ward *self, diagnosis *result, problem *out) {
    chart *sick = &self->sick;
    if (!run(self, (remedy){0}, (chart_limits){FIRST_RUN_WORK}, sick, out) ||
        !excuse_vibration(self, (remedy){0}, sick, out))
        return false;
    if (!sick->faults && sick->run.progress.finished && sick->run.progress.steps < FEWEST_STEPS) {
        diagnosis_note(result, TOO_FEW_STEPS);
        return true;
    }
    if (has(sick, FAULT_EXPLODES))
        sick->faults = FAULT_BIT(FAULT_EXPLODES); // the rest are its symptoms
    if (sick->faults && !treat(self, out))
        return false;
    if (sick->blast_was_supplied && !self->treatments[FAULT_EXPLODES].works) {
        diagnosis_note(result,
                       diagnosis_text(result,
                                      "By t = %.3g s, '%s' moves far faster than what drives it, however "
                                      "finely the world is stepped. Nothing later was examined.",
                                      sick->blast.time, sick->blast.fastest));
        sick->faults = 0;
    } else {
        if (!sick->faults)
            diagnosis_note(result,
                           "The world was watched for an explosion, a gain of energy, jitter at rest, "
                           "tunnelling and stretched links.");
        note_limits(self, result);
    }
    for (fault which = 0; which < FAULT_COUNT; which++)
        if (has(sick, which))
            findings_add(self->subject, sick, which, &self->treatments[which], result);
    result->overview = findings_overview(sick, result);
    result->judged = true;
    monitor rest = monitor_pause(self->watch, 1);
    return sick->faults ||
           displays_compare_bits(self->subject,
                                 fmin(sick->run.progress.time, time_bought_by(self, DISPLAY_WORK)), &rest,
                                 result, out);
}

bool examine_world(const patient *subject, const monitor *watch, diagnosis *result, problem *out) {
    ward *self = calloc(1, sizeof *self);
    if (!self)
        return complain(out, NOWHERE, "out of memory");
    self->subject = subject;
    self->watch = watch;
    self->work_left = ALL_WORK;
    bool ok = examine(self, result, out);
    free(self);
    return ok;
}
