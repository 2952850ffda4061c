#include "cli/race/results.h"

#include <math.h>

static void add_run_columns(page *sheet, const char *error_title) {
    page_add_column(sheet, error_title, true);
    page_add_column(sheet, "setting", false);
    page_add_column(sheet, "evaluations", true);
    page_add_column(sheet, "time", true);
}

// `run` may be NULL.
static void add_run_cells(page *sheet, const accuracy_point *run) {
    if (!run || !isfinite(run->error)) {
        for (int i = 0; i < 4; i++)
            page_add_cell(sheet, "-");
        return;
    }
    page_add_cell(sheet, page_text(sheet, "%.2e", run->error));
    page_add_cell(sheet, page_text(sheet, "%s %.3g", entrant_setting_name(run->who), run->who.setting));
    page_add_cell(sheet, page_count(sheet, run->evaluations));
    page_add_cell(sheet, page_seconds(sheet, run->seconds));
}

static void add_error_remark(page *sheet, const reference_end *truth) {
    const char *text = page_text(sheet,
                                 "The error is the largest distance of an end position or velocity from a "
                                 "reference run, which is itself good to about %.0e.",
                                 truth->error);
    page_add_remark(sheet, (remark){.evidence = text});
}

static void add_cost_panel(page *sheet) {
    page_add_panel(sheet, (chart){.title = "Error against cost",
                                  .x = {"force evaluations", SCALE_LOG},
                                  .y = {"error", SCALE_LOG}});
}

static void write_run(json *writer, const accuracy_point *run) {
    json_number(writer, entrant_setting_name(run->who), isfinite(run->error) ? run->who.setting : NAN);
    json_count(writer, "steps", run->steps);
    json_count(writer, "evaluations", run->evaluations);
    json_number(writer, "seconds", run->seconds);
    json_number(writer, "error", run->error);
}

// Runs that lost the motion altogether say nothing, and would squeeze the rest of the chart.
static void add_sweep_series(page *sheet, const sweep_curve *curve, int color, const reference_end *truth) {
    size_t first = curve->count, count = 0;
    while (first > 0 && curve->points[first - 1].error <= 2 * truth->extent)
        first--;
    curve_point points[SWEEP_POINTS];
    for (size_t i = first; i < curve->count; i++)
        points[count++] = (curve_point){(double)curve->points[i].evaluations, curve->points[i].error};
    const char *name = kd_method_describe(curve->method)->name;
    if (!isnan(curve->order))
        name = page_text(sheet, "%s (%.1f)", name, curve->order);
    page_add_series(sheet, (chart_series){name, color, MARKS_LINE_AND_POINTS}, points, count);
}

void sweep_fill_page(const course *track, sweep_results result, page *sheet) {
    sheet->subtitle =
        page_text(sheet, "The error at t = %g over a range of steps, and each method's observed order.",
                  track->info.duration);
    page_add_column(sheet, "method", false);
    page_add_column(sheet, "order", true);
    page_add_column(sheet, "observed", true);
    add_run_columns(sheet, "least error");
    add_cost_panel(sheet);
    for (size_t i = 0; i < result.count; i++) {
        const sweep_curve *curve = &result.curves[i];
        const kd_method_info *method = kd_method_describe(curve->method);
        const accuracy_point *best = NULL;
        for (const accuracy_point *run = curve->points; run < curve->points + curve->count; run++)
            if (!best || run->error < best->error)
                best = run;
        page_add_cell(sheet, method->name);
        page_add_cell(sheet, page_text(sheet, "%d", method->order));
        page_add_cell(sheet, isnan(curve->order) ? "-" : page_text(sheet, "%.2f", curve->order));
        add_run_cells(sheet, best);
        add_sweep_series(sheet, curve, (int)i, result.truth);
        if (isnan(curve->order))
            page_add_remark(sheet,
                            (remark){method->name, STYLE_DIM, "shows no order",
                                     best && best->error <= 1e-6 * result.truth->extent
                                         ? "it is too soon as accurate as the reference"
                                         : "too few runs came near the reference; try a shorter --duration"});
    }
    add_error_remark(sheet, result.truth);
}

void sweep_write_json(sweep_results result, json *writer) {
    json_number(writer, "reference_error", result.truth->error);
    json_begin_list(writer, "results");
    for (const sweep_curve *curve = result.curves; curve < result.curves + result.count; curve++) {
        const kd_method_info *method = kd_method_describe(curve->method);
        json_begin_object(writer, NULL);
        json_text(writer, "method", method->name);
        json_count(writer, "order", (uint64_t)method->order);
        json_number(writer, "observed_order", curve->order);
        json_begin_list(writer, "runs");
        for (size_t i = 0; i < curve->count; i++) {
            json_begin_object(writer, NULL);
            write_run(writer, &curve->points[i]);
            json_end_object(writer);
        }
        json_end_list(writer);
        json_end_object(writer);
    }
    json_end_list(writer);
}

static remark target_remark(target_results result, page *sheet) {
    const accuracy_point *best = &result.attempts[0].best;
    if (result.attempts[0].reached)
        return (remark){NULL, STYLE_GREEN, "Cheapest",
                        page_text(sheet,
                                  "--method %s --%s %.3g, which ran to an error of %.2e in %s evaluations.",
                                  entrant_name(best->who), entrant_setting_name(best->who), best->who.setting,
                                  best->error, page_count(sheet, best->evaluations))};
    return (remark){
        NULL, STYLE_RED, "Out of reach",
        result.target <= result.truth->error
            ? "the target is finer than the reference can confirm. Give a larger one, or a shorter "
              "--duration."
            : "no method got there within the search's limit of work. Give a larger target, a shorter "
              "--duration or methods of higher order."};
}

void target_fill_page(const course *track, target_results result, page *sheet) {
    sheet->subtitle = page_text(sheet, "The fewest force evaluations that give an error of %g at t = %g.",
                                result.target, track->info.duration);
    page_add_column(sheet, "method", false);
    page_add_column(sheet, "reached", false);
    add_run_columns(sheet, "error");
    for (const target_attempt *each = result.attempts; each < result.attempts + result.count; each++) {
        page_add_cell(sheet, entrant_name(each->best.who));
        page_add_cell(sheet, each->reached ? "yes" : "gave up");
        add_run_cells(sheet, &each->best);
    }
    add_error_remark(sheet, result.truth);
    if (result.attempts[0].reached && !result.attempts[result.count - 1].reached)
        page_add_remark(
            sheet,
            (remark){
                .evidence =
                    "The search gives up on a method at 100 times the least cost, or at its limit of work."});
    page_add_remark(sheet, target_remark(result, sheet));
}

static void write_attempt(json *writer, const char *key, const target_attempt *attempt) {
    json_begin_object(writer, key);
    json_text(writer, "method", entrant_name(attempt->best.who));
    json_bool(writer, "reached", attempt->reached);
    write_run(writer, &attempt->best);
    json_end_object(writer);
}

void target_write_json(target_results result, json *writer) {
    json_number(writer, "target", result.target);
    json_number(writer, "reference_error", result.truth->error);
    if (result.attempts[0].reached)
        write_attempt(writer, "cheapest", &result.attempts[0]);
    else
        json_text(writer, "cheapest", NULL);
    json_begin_list(writer, "results");
    for (size_t i = 0; i < result.count; i++)
        write_attempt(writer, NULL, &result.attempts[i]);
    json_end_list(writer);
}
