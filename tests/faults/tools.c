#include "tests/faults/tools.h"

#include "cli/input/yaml.h"

const char equation_scene[] =
    "{kind: equation, method: explicit-euler, dt: 0.5, duration: 8, parameters: {k: 1},"
    " potential: k*x^2/2, variables: {x: {position: 1}}}";
const char spring_scene[] = "{kind: spring, duration: 0.2, to: 2*t, smooth_time: 0.25}";
const char emitter_scene[] =
    "{kind: emitter, duration: 0.2, rate: 20, path: [t, 0], bursts: [{time: 0, count: 2}]}";

typedef struct job {
    tool_fn *tool;
    const document *scene;
    uint64_t undisturbed;
} job;

static uint64_t try_job(test_heap *heap, void *context) {
    job *work = context;
    uint64_t hash = KD_HASH_START;
    problem trouble = {.message = "no message"};
    if (work->tool(work->scene, &hash, &trouble))
        return heap->refuse ? hash : (work->undisturbed = hash);
    EXPECT_THAT(heap->refuse && strstr(trouble.message, "memory"), "allocation %ld: %s", heap->refuse,
                trouble.message);
    return work->undisturbed;
}

void starve_tool(tool_fn *tool, const char *yaml) {
    document *scene;
    problem trouble;
    EXPECT_THAT(yaml_read_text("test", yaml, &scene, &trouble), "%s", trouble.message);
    job work = {tool, scene};
    EXPECT(starve(try_job, &work) > 0);
    document_destroy(scene);
}
