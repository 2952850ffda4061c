// The command line of `race`, checked and turned into a scene and a list of methods.
#pragma once

#include "analysis/course.h"
#include "cli/flags.h"

extern const flag *const race_flags[];

#define MOST_METHODS 64

typedef struct race_request {
    document *scene;
    char classic_title[128]; // empty with a scene file
    simulation_options options;
    uint64_t steps; // 0 for the scene's duration
    kd_method methods[MOST_METHODS];
    size_t method_count;
    bool all_methods; // so those that do not suit the scene are left out, and no error
    bool equal_cost, sweep, json;
    double target;      // 0 for none
    const char *output; // ends in .svg or .html; NULL for none
} race_request;

// The caller destroys the scene in any case.
bool race_request_read(const arguments *args, race_request *request, problem *out);
