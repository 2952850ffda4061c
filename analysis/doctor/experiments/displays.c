#include "analysis/doctor/experiments/displays.h"

#include "analysis/doctor/experiments/wording.h"
#include "scene/number.h"

#include <math.h>

#define LONGEST_PLAY 1000 // seconds; every frame costs, even one without a step

const double display_rates[DISPLAY_COUNT] = {144, 60, 30, [PAUSED_DISPLAY] = 4};

static bool keep_hash(simulation *sim, void *hash) {
    if (simulation_get_progress(sim).finished)
        *(uint64_t *)hash = simulation_hash(sim);
    return true;
}

static void report_difference(double rate, double until, diagnosis *result) {
    finding found = {FAULT_FRAME_RATE_DEPENDENT, .subject = "the scene"};
    found.evidence = diagnosis_text(result, "At t = %.4g the state is not the same at %g Hz as at %g Hz.",
                                    until, rate, display_rates[0]);
    found.fix = "No change to the scene can cure this: it is a bug in kickdrift, so please report it.";
    wording_measure(&found, "time", until);
    wording_measure(&found, "frame_rate", rate);
    diagnosis_add(result, &found);
}

bool displays_compare_bits(const patient *subject, double until, const monitor *watch, diagnosis *result,
                           problem *out) {
    until = fmin(until, LONGEST_PLAY);
    char duration[NUMBER_TEXT_SIZE];
    number_format(until, duration);
    uint64_t hashes[DISPLAY_COUNT] = {0};
    for (size_t i = 0; i < DISPLAY_COUNT; i++) {
        experiment plan = {&(scene_change){"duration", duration}, 1, display_rates[i], .observe = keep_hash,
                           .user = &hashes[i]};
        monitor part = monitor_part(watch, i, DISPLAY_COUNT);
        if (!experiment_run(subject, &plan, &part, &(outcome){0}, out))
            return false;
        if (hashes[i] != hashes[0]) {
            report_difference(display_rates[i], until, result);
            return true;
        }
    }
    diagnosis_note(result,
                   diagnosis_text(result,
                                  "Up to t = %.4g the motion is the same to the bit at 30, 60 and 144 Hz, "
                                  "and in the long frames that follow a pause.",
                                  until));
    return true;
}
