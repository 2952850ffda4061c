// The displays on which a scene is tried.
#pragma once

#include "analysis/doctor/experiments/patient.h"

#define DISPLAY_COUNT 4
#define PAUSED_DISPLAY 3 // its frames are the longest that the clock hands over after a pause

extern const double display_rates[DISPLAY_COUNT]; // the fastest first

// For a scene that takes its steps through the clock, which must give the same bits on each. Plays it until
// `until`, and adds a note or a finding. Fails as experiment_run does.
bool displays_compare_bits(const patient *subject, double until, const monitor *watch, diagnosis *result,
                           problem *out);
