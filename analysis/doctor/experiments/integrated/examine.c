#include "analysis/doctor/experiments/displays.h"
#include "analysis/doctor/experiments/examinations.h"
#include "analysis/doctor/experiments/integrated/report.h"

#include <math.h>

static bool name_row(const patient *subject, size_t row, diagnosis *result, const char **name, problem *out) {
    simulation *sim;
    frame start;
    bool ok = simulation_create(subject->scene, &subject->options, &sim, out) &&
              simulation_sample(sim, 0, &start, out);
    if (ok)
        *name = diagnosis_text(result, "%s", row < start.count ? start.rows[row].name : "the system");
    simulation_destroy(sim);
    return ok;
}

static bool treat(const patient *subject, const checkup *sick, const monitor *watch, diagnosis *result,
                  problem *out) {
    cure remedy = {0};
    const char *name;
    bool ok = name_row(subject, sick->found.row, result, &name, out) &&
              cure_find(subject, sick, watch, result, &remedy, out);
    if (ok)
        report_finding(subject, sick, &remedy, name, result);
    checkup_destroy(remedy.proof);
    return ok;
}

// Four more runs may together cost about a quarter of the budget.
static double time_on_displays(const patient *subject, const simulation_progress *own) {
    return own->time * fmin(1, (double)checkup_budget(subject) / 16 / (double)(own->evaluations + 1));
}

bool examine_integrated(const patient *subject, const monitor *watch, diagnosis *result, problem *out) {
    monitor first = monitor_part(watch, 0, 2), second = monitor_part(watch, 1, 2);
    checkup *done = checkup_run(subject, &first, out);
    if (!done)
        return false;
    const outcome *own = &done->own.ending;
    bool is_sick = done->found.sign != SIGN_NONE, ok = true;
    bool is_long_enough = own->progress.steps >= FEWEST_STEPS ||
                          (own->progress.finished && simulation_is_adaptive(&subject->info));
    result->judged |= is_sick || is_long_enough;
    if (is_sick || is_long_enough)
        report_experiments(subject, done, result);
    if (is_sick)
        ok = treat(subject, done, &second, result, out);
    else if (!is_long_enough)
        diagnosis_note(result, TOO_FEW_STEPS);
    else if (simulation_is_adaptive(&subject->info))
        diagnosis_note(result, "An adaptive method chooses its steps without regard to the display.");
    else
        ok = displays_compare_bits(subject, time_on_displays(subject, &own->progress), &second, result, out);
    checkup_destroy(done);
    return ok;
}
