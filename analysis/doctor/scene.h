// The doctor's experiments on a scene.
#pragma once

#include "analysis/doctor/diagnosis.h"
#include "analysis/monitor.h"
#include "scene/simulation.h"

// A run that fails is a finding. Failure here means a bad scene, a want of memory, or that the monitor
// cancelled. `options` gives the host and the display's rate; the scene is left as it was.
bool doctor_examine_scene(const document *scene, const simulation_options *options, const monitor *watch,
                          diagnosis *result, problem *out);
