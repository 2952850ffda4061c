// A scene's file, built and run for a few steps: as it stands, or on a display if its length is odd.
#include "cli/input/yaml.h"
#include "cli/input/yaml_text.h"
#include "tests/fuzz/scenes.h"

#include <ctype.h>

void fuzz_one(kd_reader input) {
    document *scene;
    problem trouble = {0};
    if (!yaml_read_file(scratch_file(input), &scene, &trouble)) {
        check_problem(&trouble);
        return;
    }
    simulation *sim = start_small(scene, &(simulation_options){.fps = input.left % 2 ? 50 : 0});
    if (sim)
        exercise(sim);
    simulation_destroy(sim);
    document_destroy(scene);
}

void fuzz_sow(void) {
    for (size_t i = 0; i < seed_scene_count(); i++) {
        char *text = yaml_load_text(seed_scene_path(i), &(problem){0});
        PROMISE(text);
        add_seed(text, strlen(text));
        free(text);
    }
}

static bool is_in_number(uint8_t letter) {
    return isdigit(letter) || letter == '.';
}

// Half of the time it changes only a number, which leaves a scene that still reads.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const char *const awkward[] = {"0",    "1",    "2",     "3",     "-1",     "0.5",       "17",
                                          "1000", "1e-9", "1e-4",  "1e9",   "-1e9",   "1e-30",     "1e-44",
                                          "1e19", "3e38", "1e300", "1e150", "1e-300", "2147483647"};
    kd_random random = {seed};
    size_t from = kd_random_bits(&random) % (size + 1);
    while (from < size && !is_in_number(bytes[from]))
        from++;
    size_t to = from;
    while (from > 0 && is_in_number(bytes[from - 1]))
        from--;
    while (to < size && is_in_number(bytes[to]))
        to++;
    const char *number = awkward[kd_random_bits(&random) % KD_COUNT_OF(awkward)];
    size_t length = strlen(number), changed = size - (to - from) + length;
    if (kd_random_bits(&random) % 2 || changed > room)
        return LLVMFuzzerMutate(bytes, size, room);
    memmove(bytes + from + length, bytes + to, size - to);
    kd_put(&(kd_writer){bytes, from}, number, length);
    return changed;
}
