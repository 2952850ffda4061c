// From the files that a request names to a diagnosis. A failure is bad input, or a want of memory.
#pragma once

#include "analysis/doctor/diagnosis.h"
#include "analysis/monitor.h"
#include "cli/doctor/request.h"
#include "scene/document.h"

bool examine_scene(const doctor_request *request, const document *scene, const monitor *watch,
                   diagnosis *result, problem *out);
bool examine_traces(const doctor_request *request, const monitor *watch, diagnosis *result, problem *out);
