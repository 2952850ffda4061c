#include "bench/solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void refuse(const char *name, const char *cause) {
    fprintf(stderr, "kickdrift_bench: %s: \"%s\" %s\n", BENCH_SOLVER_FILE, name, cause);
    exit(1);
}

static void set_field(kd_solver *solver, const char *key, const char *value) {
    if (strcmp(key, "substeps") == 0)
        solver->substeps = (int)strtol(value, NULL, 10);
    else if (strcmp(key, "chain_rounds") == 0)
        solver->chain_rounds = (int)strtol(value, NULL, 10);
    else if (strcmp(key, "tethers") == 0)
        solver->tethers = strcmp(value, "true") == 0;
    else
        refuse(key, "is not a setting of the solver");
}

kd_solver bench_solver(const char *name) {
    char text[4096] = {0}, quoted[64], key[32], value[32];
    FILE *file = fopen(BENCH_SOLVER_FILE, "r");
    if (!file || fread(text, 1, sizeof text - 1, file) == 0)
        refuse(name, "cannot be read");
    fclose(file);
    snprintf(quoted, sizeof quoted, "\"%s\"", name);
    const char *block = strstr(text, quoted), *at = block ? strchr(block, '{') : NULL;
    if (!at)
        refuse(name, "is missing");
    kd_solver solver = kd_world_default().solver;
    for (int used; sscanf(at, " %*1[{,] \"%31[^\"]\" : %31[a-z0-9]%n", key, value, &used) == 2; at += used)
        set_field(&solver, key, value);
    return solver;
}
