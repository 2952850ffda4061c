// What the words after `kickdrift doctor` ask for.
#pragma once

#include "analysis/doctor/log_file.h"
#include "cli/flags.h"

#include <sys/stat.h>

extern const flag *const doctor_flags[];

typedef struct doctor_request {
    const arguments *args;
    bool is_scene; // otherwise every operand is a trace
    log_file_options reading;
    const char *output; // NULL for no picture
    bool json;
} doctor_request;

// Opens no file.
bool doctor_request_read(const arguments *args, doctor_request *request, problem *out);

// Whether the name alone tells a scene from a trace.
bool path_names_scene(const char *path);

// Both take "-" for standard input.
const char *operand_name(const char *path);
bool operand_stat(const char *path, struct stat *file);
