// The results of a race, a sweep and a search for a target: each on a page, and as JSON.
#pragma once

#include "analysis/accuracy.h"
#include "analysis/race.h"
#include "cli/output/json.h"
#include "cli/race/page.h"

// The JSON functions add fields to an open object.
void race_fill_page(const course *track, const race *result, page *sheet);
void race_write_json(const race *result, json *writer);

typedef struct sweep_results {
    const reference_end *truth;
    const sweep_curve *curves;
    size_t count;
} sweep_results;

void sweep_fill_page(const course *track, sweep_results result, page *sheet);
void sweep_write_json(sweep_results result, json *writer);

typedef struct target_results {
    const reference_end *truth;
    double target;
    const target_attempt *attempts;
    size_t count;
} target_results;

void target_fill_page(const course *track, target_results result, page *sheet);
void target_write_json(target_results result, json *writer);

static inline const char *entrant_name(entrant who) {
    return kd_method_describe(who.method)->name;
}

// As a scene's key, a flag and a JSON field.
static inline const char *entrant_setting_name(entrant who) {
    return method_is_adaptive(who.method) ? "tolerance" : "dt";
}
