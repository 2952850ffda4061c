#include "cli/doctor/request.h"

#include "cli/output/file.h"

#include <string.h>
#include <unistd.h>

static const flag time_unit_flag = {"--time-unit", .type = FLAG_TEXT, .value_name = "UNIT",
                                    .help = "of a trace's times: " LOG_TIME_UNITS
                                            " (by default, as its header says)"};
static const flag time_column_flag = {"--time-column", .type = FLAG_TEXT, .value_name = "NAME",
                                      .help = "the column of a trace that holds the time"};
static const flag picture_flag = {"--output", "-o", FLAG_TEXT, "FILE",
                                  "write a plot of the evidence (.svg) or a report (.html)"};

#define SCENE_FLAGS                                                                                          \
    &method_flag, &dt_flag, &duration_flag, &tolerance_flag, &set_flag, &fps_flag, &threads_flag
#define TRACE_FLAGS &time_unit_flag, &time_column_flag

const flag *const doctor_flags[] = {SCENE_FLAGS, TRACE_FLAGS, &picture_flag, &json_flag, NULL};
static const flag *const scene_flags[] = {SCENE_FLAGS, NULL}, *const trace_flags[] = {TRACE_FLAGS, NULL};

static bool is_stdin(const char *path) {
    return strcmp(path, "-") == 0;
}

const char *operand_name(const char *path) {
    return is_stdin(path) ? "standard input" : path;
}

bool operand_stat(const char *path, struct stat *file) {
    return (is_stdin(path) ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0;
}

bool path_names_scene(const char *path) {
    return path_has_ending(path, ".yaml") || path_has_ending(path, ".yml") || path_has_ending(path, ".json");
}

static bool path_names_trace(const char *path) {
    return is_stdin(path) || path_has_ending(path, ".csv") || path_has_ending(path, ".tsv") ||
           path_has_ending(path, ".txt") || path_has_ending(path, ".log");
}

static const char *first_operand(const arguments *args, bool (*suits)(const char *path)) {
    for (size_t i = 0; i < args->operand_count; i++)
        if (suits(args->operands[i]))
            return args->operands[i];
    return NULL;
}

static const flag *first_given(const arguments *args, const flag *const *flags) {
    while (*flags && !flag_given(args, *flags))
        flags++;
    return *flags;
}

// A name with no known ending, such as a pipe's, goes by the company it keeps.
static bool tell_kind(doctor_request *request, problem *out) {
    const arguments *args = request->args;
    const char *scene = first_operand(args, path_names_scene), *trace = first_operand(args, path_names_trace);
    if (scene && trace)
        return complain(out, NOWHERE, "'%s' is a scene and '%s' is a trace; give one scene, or only traces",
                        scene, trace);
    if (scene && args->operand_count > 1)
        return complain(out, NOWHERE, "the doctor takes one scene at a time; give '%s' alone", scene);
    request->is_scene = scene || !(trace || args->operand_count > 1 || first_given(args, trace_flags));

    const flag *stray = first_given(args, request->is_scene ? trace_flags : scene_flags);
    if (stray)
        return complain(out, flag_place(stray), "it applies only to a %s, and '%s' is a %s; leave it out",
                        request->is_scene ? "trace" : "scene", args->operands[0],
                        request->is_scene ? "scene" : "trace");
    return true;
}

static bool check_stdin(const arguments *args, problem *out) {
    size_t uses = 0;
    for (size_t i = 0; i < args->operand_count; i++)
        uses += is_stdin(args->operands[i]);
    return uses <= 1 || complain(out, NOWHERE, "standard input can be read only once; give one '-'");
}

static bool read_trace_flags(const arguments *args, log_file_options *options, problem *out) {
    const char *unit = flag_text(args, &time_unit_flag);
    *options = (log_file_options){unit ? log_time_unit(unit) : 0, flag_text(args, &time_column_flag)};
    return !unit || options->time_unit > 0 ||
           complain(out, flag_place(&time_unit_flag), "unknown unit '%s'; give " LOG_TIME_UNITS, unit);
}

static bool is_operand(const arguments *args, const char *path) {
    struct stat file, input;
    if (stat(path, &file) != 0)
        return false;
    for (size_t i = 0; i < args->operand_count; i++)
        if (operand_stat(args->operands[i], &input) && input.st_dev == file.st_dev &&
            input.st_ino == file.st_ino)
            return true;
    return false;
}

static bool check_output(const doctor_request *request, problem *out) {
    const char *path = request->output;
    if (path && is_operand(request->args, path))
        return complain(out, (place){path}, "the doctor reads this file; choose another name for the output");
    if (path && !path_has_ending(path, ".svg") && !path_has_ending(path, ".html"))
        return complain(out, flag_place(&picture_flag),
                        "the doctor cannot write '%s'; end the name in .svg or .html", path);
    return true;
}

bool doctor_request_read(const arguments *args, doctor_request *request, problem *out) {
    *request = (doctor_request){args, .output = flag_text(args, &picture_flag),
                                .json = flag_given(args, &json_flag)};
    return tell_kind(request, out) && check_stdin(args, out) &&
           read_trace_flags(args, &request->reading, out) && check_output(request, out);
}
