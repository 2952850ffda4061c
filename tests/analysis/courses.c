#include "tests/analysis/courses.h"

#include "analysis/classic.h"
#include "cli/input/yaml.h"

const monitor unwatched = {0};

static document *scene;

__attribute__((destructor)) static void release_scene(void) {
    document_destroy(scene);
}

static course prepared(double dt, uint64_t steps) {
    course track;
    EXPECT_DONE(course_prepare(scene, &(simulation_options){.dt = dt}, steps, &unwatched, &track, &found));
    return track;
}

course course_from_text(const char *yaml) {
    release_scene();
    EXPECT_DONE(yaml_read_text("test", yaml, &scene, &found));
    return prepared(0, 0);
}

course classic_course(double eccentricity, double dt, uint64_t steps) {
    release_scene();
    scene = classic_scene((classic_orbit){.gm = 1, .eccentricity = eccentricity, .duration = 1});
    return prepared(dt, steps);
}
