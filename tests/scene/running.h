// Scenes for tests: each call fails the test if it fails.
#pragma once

#include "cli/input/yaml.h"
#include "scene/simulation.h"
#include "tests/support/test.h"

#define EXPECT_DONE(call, trouble) EXPECT_THAT(call, "%s failed: %s", #call, (trouble).message)

typedef struct running {
    document *scene;
    simulation *sim;
} running;

document *parse_text(const char *text);

// `options` may be NULL.
running start_text(const char *text, const simulation_options *options);
running start_file(const char *name_in_scenes, const simulation_options *options);
void stop_running(running run);

// Runs to the end, and gives the last state.
frame run_to_end(running run);

frame_row row_named(frame sampled, const char *name);

// Runs a scene to its end. The row's own name does not outlast the call.
frame_row final_row(const char *text, const char *name);

// The scene is refused at this line and column, with these words in the message.
void expect_refusal(const char *text, int line, int column, const char *words);
frame sample_at(running run, double time);
