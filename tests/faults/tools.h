// A tool that runs out of memory must say so, leak nothing, and never pass that off as a result.
#pragma once

#include "base/hash.h"
#include "scene/simulation.h"
#include "tests/faults/famine.h"

// Mixes its results into `hash`.
typedef bool tool_fn(const document *scene, uint64_t *hash, problem *out);

void starve_tool(tool_fn *tool, const char *yaml);

// Each is run once an allocation, so they are tiny.
extern const char equation_scene[], spring_scene[], emitter_scene[];
