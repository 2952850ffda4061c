#include "tests/scene/running.h"

#include <stdio.h>

document *parse_text(const char *text) {
    document *scene;
    problem trouble;
    EXPECT_DONE(yaml_read_text("scene.yaml", text, &scene, &trouble), trouble);
    return scene;
}

static running start(document *scene, const simulation_options *options) {
    running run = {scene};
    problem trouble;
    EXPECT_DONE(simulation_create(scene, options, &run.sim, &trouble), trouble);
    return run;
}

running start_text(const char *text, const simulation_options *options) {
    return start(parse_text(text), options);
}

running start_file(const char *name_in_scenes, const simulation_options *options) {
    char path[4096];
    snprintf(path, sizeof path, SOURCE_DIR "/scenes/%s", name_in_scenes);
    document *scene;
    problem trouble;
    EXPECT_DONE(yaml_read_file(path, &scene, &trouble), trouble);
    return start(scene, options);
}

void stop_running(running run) {
    simulation_destroy(run.sim);
    document_destroy(run.scene);
}

frame run_to_end(running run) {
    problem trouble;
    EXPECT_DONE(simulation_advance(run.sim, INFINITY, UINT64_MAX, &trouble), trouble);
    simulation_progress progress = simulation_get_progress(run.sim);
    EXPECT(progress.finished);
    frame last;
    EXPECT_DONE(simulation_sample(run.sim, progress.time, &last, &trouble), trouble);
    return last;
}

void expect_refusal(const char *text, int line, int column, const char *words) {
    document *scene = parse_text(text);
    simulation *sim;
    problem trouble;
    EXPECT_THAT(!simulation_create(scene, NULL, &sim, &trouble) && !sim, "accepted:\n%s", text);
    document_destroy(scene);
    EXPECT_THAT(trouble.line == line && trouble.column == column && strstr(trouble.message, words),
                "wanted %d:%d: %s\ngot %d:%d: %s", line, column, words, trouble.line, trouble.column,
                trouble.message);
}

frame_row row_named(frame sampled, const char *name) {
    for (size_t i = 0; i < sampled.count; i++)
        if (strcmp(sampled.rows[i].name, name) == 0)
            return sampled.rows[i];
    ck_abort_msg("no row is named %s", name);
    return (frame_row){0};
}

frame_row final_row(const char *text, const char *name) {
    running run = start_text(text, NULL);
    frame_row row = row_named(run_to_end(run), name);
    stop_running(run);
    return row;
}

frame sample_at(running run, double time) {
    problem trouble;
    frame sampled;
    EXPECT_DONE(simulation_advance(run.sim, time, UINT64_MAX, &trouble), trouble);
    EXPECT_DONE(simulation_sample(run.sim, time, &sampled, &trouble), trouble);
    return sampled;
}
