#include "base/memory.h"
#include "bench/harness.h"

#include <stdio.h>
#include <string.h>

typedef struct benchmark {
    const char *name;
    void (*run)(void);
} benchmark;

static const benchmark benchmarks[] = {
    {"gravity", bench_gravity},     {"oscillators", bench_oscillators},
    {"kepler", bench_kepler},       {"springs", bench_springs},
    {"particles", bench_particles}, {"chain", bench_chain},
    {"cloth", bench_cloth},         {"scaling", bench_scaling},
    {"triangles", bench_triangles}, {"discs", bench_discs},
    {"tree", bench_tree},           {"radau", bench_radau},
    {"planets", bench_planets},
};

static const benchmark *find_benchmark(const char *name) {
    for (size_t i = 0; i < KD_COUNT_OF(benchmarks); i++)
        if (strcmp(benchmarks[i].name, name) == 0)
            return &benchmarks[i];
    return NULL;
}

static void print_usage(FILE *to) {
    fprintf(to, "Usage: kickdrift_bench [NAME...]\nRuns the benchmarks named, or all of them:");
    for (size_t i = 0; i < KD_COUNT_OF(benchmarks); i++)
        fprintf(to, " %s", benchmarks[i].name);
    fprintf(to, "\n");
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (!find_benchmark(argv[i])) {
            fprintf(stderr, "kickdrift_bench: there is no benchmark '%s'\n", argv[i]);
            print_usage(stderr);
            return 2;
        }
    }
    printf("kickdrift %s, %s\n", kd_version(), kd_simd_name(KD_SIMD_BEST));
    for (int i = 1; i < argc; i++)
        find_benchmark(argv[i])->run();
    for (size_t i = 0; argc == 1 && i < KD_COUNT_OF(benchmarks); i++)
        benchmarks[i].run();
    return 0;
}
