#include "cli/command.h"

#include "cli/output/file.h"
#include "cli/output/progress.h"
#include "cli/race/request.h"
#include "cli/race/results.h"

#include <stdlib.h>

typedef struct meeting {
    race_request request;
    course track;
    progress_bar bar;
    monitor watch;
    output_file *file;
    page sheet;
    json writer;
    bool missed_target;
} meeting;

static method_list methods_of(const meeting *meet) {
    return (method_list){meet->request.methods, meet->request.method_count};
}

// Writes the file, and then either prints the page or opens the JSON object, for the caller to fill.
static bool publish(meeting *meet, problem *out) {
    progress_end(&meet->bar);
    page *sheet = &meet->sheet;
    if (meet->file && !sheet->out_of_memory) {
        if (path_has_ending(meet->request.output, ".svg"))
            page_write_svg(sheet, output_file_stream(meet->file));
        else
            page_write_html(sheet, output_file_stream(meet->file));
    }
    if (sheet->out_of_memory)
        return complain(out, NOWHERE, "out of memory");
    if (meet->file && !output_file_flush(meet->file, out))
        return false;
    if (!meet->request.json)
        return page_print(sheet, stdout) || complain(out, NOWHERE, "out of memory");
    json_begin_object(&meet->writer, NULL);
    json_number(&meet->writer, "duration", meet->track.info.duration);
    return true;
}

static bool conclude(meeting *meet, problem *out) {
    if (meet->request.json)
        json_end_object(&meet->writer);
    if (!output_flush_stdout(out))
        return false;
    output_file *file = meet->file;
    meet->file = NULL;
    return !file || output_file_commit(file, out);
}

static bool hold_race(meeting *meet, problem *out) {
    race result;
    bool ok = race_run(&meet->track, methods_of(meet), meet->request.equal_cost, &meet->watch, &result, out);
    if (ok)
        race_fill_page(&meet->track, &result, &meet->sheet);
    ok = ok && publish(meet, out);
    if (ok && meet->request.json)
        race_write_json(&result, &meet->writer);
    race_release(&result);
    return ok;
}

static bool hold_sweep(meeting *meet, const reference_end *truth, problem *out) {
    sweep_curve *curves = calloc(meet->request.method_count, sizeof *curves);
    if (!curves)
        return complain(out, NOWHERE, "out of memory");
    sweep_results result = {truth, curves, meet->request.method_count};
    bool ok = accuracy_sweep(&meet->track, truth, methods_of(meet), &meet->watch, curves, out);
    if (ok)
        sweep_fill_page(&meet->track, result, &meet->sheet);
    ok = ok && publish(meet, out);
    if (ok && meet->request.json)
        sweep_write_json(result, &meet->writer);
    free(curves);
    return ok;
}

static bool seek_target(meeting *meet, const reference_end *truth, problem *out) {
    target_attempt attempts[MOST_METHODS];
    target_results result = {truth, meet->request.target, attempts, meet->request.method_count};
    if (!accuracy_target(&meet->track, truth, methods_of(meet), result.target, &meet->watch, attempts, out))
        return false;
    meet->missed_target = !attempts[0].reached;
    target_fill_page(&meet->track, result, &meet->sheet);
    if (!publish(meet, out))
        return false;
    if (meet->request.json)
        target_write_json(result, &meet->writer);
    return true;
}

static bool hold(meeting *meet, problem *out) {
    if (!meet->request.sweep && meet->request.target == 0)
        return hold_race(meet, out);
    reference_end truth;
    monitor preparing = monitor_pause(&meet->watch, 0);
    bool ok = reference_find_end(&meet->track, &preparing, &truth, out) &&
              (meet->request.sweep ? hold_sweep(meet, &truth, out) : seek_target(meet, &truth, out));
    snapshot_release(&truth.state);
    return ok;
}

static const char *title_of(const race_request *request) {
    const node *title = node_find(document_root(request->scene), "title");
    if (title)
        return title->text;
    return request->classic_title[0] ? request->classic_title : document_source(request->scene);
}

static void drop_unsuited_methods(race_request *request, const course *track) {
    size_t kept = 0;
    for (size_t i = 0; i < request->method_count; i++)
        if (course_admits(track, request->methods[i]))
            request->methods[kept++] = request->methods[i];
    request->method_count = kept;
}

// Starts each method once, so that a scene which one of them refuses is bad input, and found before the work.
static bool prepare(meeting *meet, const arguments *args, problem *out) {
    race_request *request = &meet->request;
    if (!race_request_read(args, request, out) ||
        !course_prepare(request->scene, &request->options, request->steps, &meet->watch, &meet->track, out))
        return false;
    if (request->all_methods)
        drop_unsuited_methods(request, &meet->track);
    for (size_t i = 0; i < request->method_count; i++) {
        simulation *sim;
        if (!course_start(&meet->track, course_entrant(&meet->track, request->methods[i]), &sim, out))
            return false;
        simulation_destroy(sim);
    }
    meet->sheet = page_create(request->method_count);
    meet->sheet.title = title_of(request);
    return !request->output || output_file_open(request->output, &meet->file, out);
}

static exit_status run_race(const arguments *args) {
    meeting meet = {.bar = progress_start("racing"), .writer = {stdout}};
    meet.watch = progress_monitor(&meet.bar);
    problem found;
    exit_status status = STATUS_BAD_INPUT;
    if (prepare(&meet, args, &found))
        status = hold(&meet, &found) && conclude(&meet, &found) ? STATUS_DONE : STATUS_FAILED;
    progress_end(&meet.bar);
    if (status == STATUS_DONE && meet.missed_target) {
        complain(&found, NOWHERE, "no method reached an error of %g", meet.request.target);
        status = STATUS_FAILED;
    }
    output_file_discard(meet.file);
    page_release(&meet.sheet);
    document_destroy(meet.request.scene);
    fflush(stdout);
    return status == STATUS_DONE ? status : report(status, &found);
}

const command race_command = {
    .name = "race",
    .operands = "[SCENE]",
    .most_operands = 1,
    .summary = "run several methods from one start, side by side",
    .description =
        "Runs each method on a scene and says whether it gains energy, loses it or stays bounded. A scene "
        "that does not conserve an energy is judged against a tight reference run. Without a scene, one "
        "body orbits a fixed mass for 1,000 steps of 0.04.",
    .flags = race_flags,
    .examples =
        (const example[]){
            {"race", "the classic race"},
            {"race --steps 100000 -o race.html", "a long one, with a report"},
            {"race scenes/pendulum.yaml --equal-cost", "your own scene, with the same work for each"},
            {"race --sweep --methods all -o sweep.svg", "error against cost, and observed orders"},
            {"race scenes/arenstorf.yaml --target 1e-6", "the cheapest way to an error of 1e-6"},
            {0},
        },
    .run = run_race,
};
