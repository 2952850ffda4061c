// A checkpoint's file, resumed as `run --resume` does. It finds its scene by the fingerprint.
#include "cli/run/checkpoint.h"
#include "tests/fuzz/scenes.h"
#include "tests/fuzz/sealed.h"

#include <math.h>

#define MOST_SCENES 64
#define MOST_STATE_BYTES 6000
#define STEPS_IN_ALL 8
#define FINGERPRINT_AT sizeof(kd_snapshot_header)

typedef struct known_run {
    document *scene;
    simulation_options options;
    uint64_t fingerprint;
} known_run;

static known_run runs[MOST_SCENES];
static size_t run_count;

static bool open_file(checkpoint *opened, kd_reader contents, const known_run *run, simulation *sim,
                      problem *out) {
    given_flag flags[] = {{&checkpoint_flag, scratch_file(contents)}, {&resume_flag}};
    return checkpoint_open(opened, &(arguments){flags, contents.left ? 2 : 1}, run->scene, sim, out);
}

// Runs are cut short, since some kinds resume by playing again.
static void learn_runs(void) {
    for (size_t i = 0; i < seed_scene_count() && run_count < MOST_SCENES; i++) {
        known_run run = {read_seed_scene(i), {.fps = i % 4 == 3 ? 50 : 0}};
        simulation *sim = start_small(run.scene, &run.options);
        kd_writer counter = {0};
        if (sim)
            simulation_save(sim, &counter);
        if (!sim || counter.size > MOST_STATE_BYTES) {
            simulation_destroy(sim);
            document_destroy(run.scene);
            continue;
        }
        checkpoint fresh;
        PROMISE(open_file(&fresh, (kd_reader){(const unsigned char *)""}, &run, sim, &(problem){0}));
        run.fingerprint = fresh.fingerprint;
        run.options.duration = STEPS_IN_ALL * simulation_describe(sim)->dt;
        runs[run_count++] = run;
        simulation_destroy(sim);
    }
}

static const known_run *run_of(kd_reader input) {
    if (run_count == 0)
        learn_runs();
    for (size_t i = 0; i < run_count && input.left >= FINGERPRINT_AT + sizeof(uint64_t); i++)
        if (memcmp(input.bytes + FINGERPRINT_AT, &runs[i].fingerprint, sizeof(uint64_t)) == 0)
            return &runs[i];
    return runs;
}

// The snapshot's envelope, and the checkpoint's around it.
static void reseal_both(unsigned char *bytes, size_t size) {
    if (size < KD_ENVELOPE_SIZE)
        return;
    size_t end = size - sizeof(uint64_t), inner = find_snapshot((kd_reader){bytes, end});
    reseal(bytes + inner, end - inner);
    reseal(bytes, size);
}

static kd_writer read_back(const char *path) {
    FILE *file = fopen(path, "rb");
    PROMISE(file);
    kd_writer all = {0};
    char part[4096];
    for (size_t count; (count = fread(part, 1, sizeof part, file)) > 0;)
        append(&all, part, count);
    fclose(file);
    return all;
}

void fuzz_one(kd_reader input) {
    if (input.left == 0)
        return;
    const known_run *run = run_of(input);
    unsigned char *bytes = copy_bytes(input);
    reseal_both(bytes, input.left);
    simulation *sim = start_small(run->scene, &run->options);
    checkpoint opened;
    problem trouble = {0};
    if (open_file(&opened, (kd_reader){bytes, input.left}, run, sim, &trouble))
        exercise(sim);
    else
        check_problem(&trouble);
    kd_writer after = read_back(opened.path);
    PROMISE(after.size == input.left && memcmp(after.bytes, bytes, after.size) == 0);
    free(after.bytes);
    free(bytes);
    simulation_destroy(sim);
}

void fuzz_sow(void) {
    learn_runs();
    for (const known_run *run = runs; run < runs + run_count; run++) {
        simulation *sim = start_small(run->scene, &run->options);
        checkpoint kept = {scratch_file((kd_reader){(const unsigned char *)""}),
                           .fingerprint = run->fingerprint};
        problem trouble;
        PROMISE(simulation_advance(sim, INFINITY, 2, &trouble) && checkpoint_write(&kept, sim, &trouble));
        kd_writer saved = read_back(kept.path);
        add_seed(saved.bytes, saved.size);
        free(saved.bytes);
        simulation_destroy(sim);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return mutate_numbers(bytes, size, room, seed);
}
