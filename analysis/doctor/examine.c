// From the worst cases of each log to findings and notes.
#include "analysis/doctor/rates/compare.h"
#include "analysis/doctor/track.h"

#include <math.h>

// Among more things than this, a few may gain energy from the others, or be shaken by them.
#define CROWD 8

static const struct {
    fault fault;
    const char *title;
    void (*describe)(const symptom *seen, diagnosis *result, finding *found);
} ailments[AILMENT_COUNT] = {
    [AILMENT_EXPLOSION] = {FAULT_EXPLODES, "The motion explodes", describe_explosion},
    [AILMENT_ENERGY_GAIN] = {FAULT_GAINS_ENERGY, "The swing grows", describe_energy_gain},
    [AILMENT_JITTER] = {FAULT_JITTERS, "The motion does not die at rest", describe_jitter},
    [AILMENT_TELEPORT] = {FAULT_TELEPORTS, "A jump after a gap in time", describe_teleport},
};

static const char *subject_of(const motion_log *log, const char *name, size_t coordinate, diagnosis *result) {
    return diagnosis_text(result, "%s%s%s", name, *name ? "." : "", log->coordinates[coordinate].name);
}

// A line across a gap would hide the jump.
static void break_line_at(sketch *drawn, double time) {
    size_t i = drawn->count++;
    for (; i > 0 && drawn->points[i - 1].x > time; i--)
        drawn->points[i] = drawn->points[i - 1];
    drawn->points[i] = (curve_point){NAN, NAN};
}

// Growth over many decades shows only as a size on a logarithmic scale.
static exhibit exhibit_of(const worst_case *worst, const char *subject, diagnosis *result) {
    const symptom *seen = &worst->symptom;
    sketch drawn = worst->sketch;
    curve_point marks[] = {seen->first, seen->last};
    size_t mark_count = 2;
    if (seen->sign == SIGN_NOT_FINITE) {
        mark_count = 0;
        for (size_t i = 0; i < drawn.count && drawn.points[i].x <= seen->first.x; i++, mark_count = 1)
            marks[0] = drawn.points[i];
    }
    if (seen->sign == SIGN_JUMP)
        break_line_at(&drawn, (seen->first.x + seen->last.x) / 2);
    exhibit picture = {.quantity = subject};
    if (seen->sign != SIGN_JUMP && seen->sign != SIGN_JITTER && seen->size > 1000 * seen->usual) {
        picture = (exhibit){.quantity = diagnosis_text(result, "|%s|", subject), .is_logarithmic = true};
        for (size_t i = 0; i < drawn.count; i++)
            drawn.points[i].y = drawn.points[i].y != 0 ? fabs(drawn.points[i].y) : NAN;
        for (size_t i = 0; i < mark_count; i++)
            marks[i].y = fabs(marks[i].y);
    }
    picture.curves[picture.curve_count++] = diagnosis_curve(result, subject, drawn.points, drawn.count);
    picture.marks = diagnosis_curve(result, "evidence", marks, mark_count);
    return picture;
}

static void report(const motion_log *log, ailment which, diagnosis *result) {
    const worst_case *worst = &log->cases[which];
    finding found = {.fault = ailments[which].fault,
                     .source = diagnosis_text(result, "%s", log->source),
                     .subject = subject_of(log, worst->name, worst->coordinate, result)};
    ailments[which].describe(&worst->symptom, result, &found);
    if (worst->things > 1) {
        found.evidence = diagnosis_text(result, "%s It is the worst of %zu things with this fault.",
                                        found.evidence, worst->things);
        add_measurement(&found, "things", (double)worst->things);
    }
    found.exhibit = exhibit_of(worst, found.subject, result);
    found.exhibit.title = ailments[which].title;
    diagnosis_add(result, &found);
}

static bool stands(const motion_log *log, ailment which) {
    const worst_case *worst = &log->cases[which], *explosion = &log->cases[AILMENT_EXPLOSION];
    if (worst->symptom.sign == SIGN_NONE)
        return false;
    // A zigzag is a growing swing too, and a trembling one, but neither's cure would help.
    bool is_all_zigzag = explosion->symptom.sign == SIGN_ZIGZAG && explosion->things >= worst->things;
    if (is_all_zigzag && (which == AILMENT_ENERGY_GAIN || which == AILMENT_JITTER))
        return false;
    if (worst->symptom.sign == SIGN_ZIGZAG || worst->symptom.sign == SIGN_JUMP)
        return true;
    return log->track_count <= CROWD || worst->is_textbook || 3 * worst->things > log->track_count;
}

static void note_limits(const motion_log *log, diagnosis *result) {
    if (log->unfollowed_rows > 0)
        diagnosis_note(result,
                       diagnosis_text(result,
                                      "Of %s, the first %zu things were judged. The %zu rows of the others "
                                      "were only searched for values that are not finite.",
                                      log->source, log->track_count, log->unfollowed_rows));
    if (log->restarts > 0)
        diagnosis_note(result,
                       diagnosis_text(result,
                                      "Time runs backward at %zu of the rows of %s. Each was taken as a "
                                      "restart, and each run judged by itself.",
                                      log->restarts, log->source));
    if (3 * log->repeated_rows > log->row_count)
        diagnosis_note(
            result,
            diagnosis_text(
                result,
                "Many rows of %s repeat the time before. If they are of different things, give each a name.",
                log->source));
    if (log->backward_rows > 0)
        diagnosis_note(
            result, diagnosis_text(
                        result, "Time slips back a little at %zu of the rows of %s, which were passed over.",
                        log->backward_rows, log->source));
}

// Of the first thing that moves, the coordinates that do.
static void draw_overview(const motion_log *log, diagnosis *result) {
    exhibit *overview = &result->overview;
    for (size_t i = 0; i < log->track_count * log->coordinate_count && overview->curve_count < MAX_CURVES;
         i++) {
        const track *thing = &log->tracks[i / log->coordinate_count];
        size_t coordinate = i % log->coordinate_count;
        const sample_list *rows = series_whole(&thing->series[coordinate]);
        bool is_last_chance = i + 1 == log->track_count * log->coordinate_count && overview->curve_count == 0;
        if (coordinate == 0 && overview->curve_count > 0)
            return;
        if (rows->count == 0 || (samples_range(rows) == 0 && !is_last_chance))
            continue;
        sketch drawn;
        sketch_between(rows, rows->items[0].time, rows->items[rows->count - 1].time, &drawn);
        overview->title = diagnosis_text(result, "%s", log->source);
        overview->quantity = "position";
        overview->curves[overview->curve_count++] = diagnosis_curve(
            result, subject_of(log, thing->name, coordinate, result), drawn.points, drawn.count);
    }
}

static void examine(motion_log *log, diagnosis *result) {
    for (size_t i = 0; i < log->track_count && !log->is_concluded; i++)
        conclude_run(log, &log->tracks[i]);
    log->is_concluded = true;
    bool judged = log->longest_run >= FEWEST_JUDGED;
    for (ailment which = 0; which < AILMENT_COUNT; which++) {
        if (stands(log, which)) {
            report(log, which, result);
            judged = true;
        }
    }
    if (!judged)
        diagnosis_note(result,
                       diagnosis_text(result,
                                      "%s is too short to judge: that takes %d rows of one thing in order "
                                      "of time, and it has %zu.",
                                      log->source, FEWEST_JUDGED, log->longest_run));
    note_limits(log, result);
    if (result->overview.curve_count == 0)
        draw_overview(log, result);
    result->judged |= judged;
}

// Health means little without what was looked for, and where.
static void note_search(motion_log *const *logs, size_t count, diagnosis *result) {
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += logs[i]->row_count;
    const char *columns = logs[0]->coordinates[0].name;
    for (size_t i = 1; i < logs[0]->coordinate_count; i++)
        columns = diagnosis_text(result, "%s, %s", columns, logs[0]->coordinates[i].name);
    const char *where = count == 1 ? columns : diagnosis_text(result, "%zu traces", count);
    diagnosis_note(result,
                   diagnosis_text(result,
                                  "%zu rows of %s were searched for an explosion, a growing swing, jitter "
                                  "at rest and a jump after a gap in time.",
                                  rows, where));
    if (count == 1)
        diagnosis_note(result, "To see whether the motion depends on the frame rate, log it at a second "
                               "rate and give both traces.");
}

bool doctor_examine_logs(motion_log *const *logs, size_t count, diagnosis *result, problem *out) {
    for (size_t i = 0; i < count; i++)
        examine(logs[i], result);
    compare_rates(logs, count, result);
    if (result->judged && result->finding_count == 0)
        note_search(logs, count, result);
    return !result->out_of_memory || complain(out, NOWHERE, "out of memory");
}
