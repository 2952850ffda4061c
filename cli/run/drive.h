// Takes a simulation to its end, and gives each sink its frames.
#pragma once

#include "cli/run/sink.h"

// `seconds` receives the time spent in stepping alone.
bool drive(simulation *sim, sink *sinks, size_t sink_count, double *seconds, problem *out);
