// The scenes that seeds are made from, and what is done to any scene that starts.
#pragma once

#include "scene/simulation.h"
#include "scene/table/byte_source.h"
#include "tests/fuzz/harness.h"

// Those of scenes/, and the small ones beside this file, which between them hold a thing of every type.
size_t seed_scene_count(void);
const char *seed_scene_path(size_t index);
document *read_seed_scene(size_t index);

// NULL if it is too large to fuzz.
simulation *start_small(const document *scene, const simulation_options *options);

// Takes a few steps, and samples, draws, inspects and saves on the way.
void exercise(simulation *sim);

// Free its bytes.
kd_writer save_simulation(const simulation *sim);

// Every table that a scene names is read from these bytes, or until then from a small one, and never
// from a file.
void set_table(kd_reader bytes);
byte_source source_of(kd_reader *bytes);

// A refusal must say something.
void check_problem(const problem *trouble);
