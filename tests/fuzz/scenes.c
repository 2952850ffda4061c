#include "tests/fuzz/scenes.h"

#include "cli/input/csv.h"
#include "cli/input/yaml.h"
#include "scene/table/records.h"
#include "scene/trace.h"

#include <glob.h>
#include <math.h>

#define MEMORY_TO_START (3 << 20) // half of it is for the reader of tables
#define MEMORY_TO_RUN (16 << 20)
#define MOST_ROWS 200
#define STEPS 3

// The linker sends every call of kd_world_default here. A reserve is slow to clear, and would hide overruns.
kd_world_def __real_kd_world_default(void), __wrap_kd_world_default(void);

kd_world_def __wrap_kd_world_default(void) {
    kd_world_def def = __real_kd_world_default();
    def.capacity = (kd_capacity){0};
    return def;
}

static const glob_t *seed_scenes(void) {
    static glob_t found;
    if (found.gl_pathc == 0) {
        PROMISE(glob(SOURCE_DIR "/tests/fuzz/scenes/*.yaml", 0, NULL, &found) == 0);
        PROMISE(glob(SOURCE_DIR "/scenes/*.yaml", GLOB_APPEND, NULL, &found) == 0);
    }
    return &found;
}

size_t seed_scene_count(void) {
    return seed_scenes()->gl_pathc;
}

const char *seed_scene_path(size_t index) {
    return seed_scenes()->gl_pathv[index];
}

document *read_seed_scene(size_t index) {
    document *scene;
    limit_memory(SIZE_MAX);
    PROMISE(yaml_read_file(seed_scene_path(index), &scene, &(problem){0}));
    return scene;
}

void check_problem(const problem *trouble) {
    PROMISE(*trouble->message && trouble->line >= 0 && trouble->column >= 0);
}

simulation *start_small(const document *scene, const simulation_options *options) {
    simulation *sim;
    problem trouble = {0};
    frame first;
    limit_memory(MEMORY_TO_START);
    bool started = simulation_create(scene, options, &sim, &trouble);
    limit_memory(MEMORY_TO_RUN);
    if (!started || !simulation_sample(sim, 0, &first, &trouble))
        check_problem(&trouble);
    else if (first.count <= MOST_ROWS)
        return sim;
    simulation_destroy(sim);
    return NULL;
}

static void discard(const char *text, size_t length, void *user) {
    (void)user;
    PROMISE(!memchr(text, 0, length));
}

static bool look(simulation *sim, double time, problem *out) {
    frame sampled;
    if (!simulation_sample(sim, time, &sampled, out))
        return false;
    for (size_t i = 0; i < sampled.count; i++)
        for (int axis = 0; axis < 3; axis++)
            PROMISE(isfinite(sampled.rows[i].position[axis]) && isfinite(sampled.rows[i].velocity[axis]));
    sampled.count = sampled.count < 2 ? sampled.count : 2;
    trace_write_frame((trace_output){discard}, simulation_describe(sim), &sampled);
    simulation_draw(sim, &(figure_list){0});
    return true;
}

static bool step_and_look(simulation *sim, problem *out) {
    double before = simulation_get_progress(sim).time, after = before;
    simulation_inspect(sim, &(inspection){0});
    if (!look(sim, before, out))
        return false;
    for (int i = 0; i < STEPS && !simulation_get_progress(sim).finished; i++) {
        if (!simulation_advance(sim, INFINITY, 1, out))
            return false;
        before = after;
        after = simulation_get_progress(sim).time;
        simulation_inspect(sim, &(inspection){0});
    }
    return look(sim, before + (after - before) / 2, out);
}

void exercise(simulation *sim) {
    problem trouble = {0};
    if (!step_and_look(sim, &trouble))
        check_problem(&trouble);
    simulation_energy_drift(sim);
    free(save_simulation(sim).bytes);
}

kd_writer save_simulation(const simulation *sim) {
    limit_memory(SIZE_MAX);
    kd_writer counter = {0};
    simulation_save(sim, &counter);
    kd_writer saved = {malloc(counter.size)};
    simulation_save(sim, &saved);
    PROMISE(saved.size == counter.size);
    return saved;
}

static ptrdiff_t read_some(void *context, void *bytes, size_t capacity) {
    kd_reader *from = context;
    size_t count = from->left < capacity ? from->left : capacity;
    kd_get(from, bytes, count);
    return (ptrdiff_t)count;
}

byte_source source_of(kd_reader *bytes) {
    return (byte_source){read_some, bytes};
}

static const unsigned char small_table[] = "name,mass,x,vy\nsun,1,0,0\nearth,0,1,1\n";
static kd_reader table = {small_table, sizeof small_table - 1};

void set_table(kd_reader bytes) {
    table = bytes;
}

// Stands in for the program's own.
bool csv_read_table(const table_request *request, problem *out) {
    kd_reader bytes = table;
    return records_read(source_of(&bytes), request->file->text, request, out);
}
