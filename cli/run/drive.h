// Takes a simulation to its end, and gives each sink its frames.
#pragma once

#include "cli/run/checkpoint.h"
#include "cli/run/sink.h"

// `seconds` receives the time spent in stepping alone. With a checkpoint, which may be NULL, a signal stops
// the run short of its end, once every frame up to there has been given.
bool drive(simulation *sim, sink *sinks, size_t sink_count, checkpoint *keeper, double *seconds,
           problem *out);
