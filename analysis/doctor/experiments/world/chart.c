#include "analysis/doctor/experiments/world/chart.h"

#include <math.h>
#include <stdio.h>

#define WATCH_SUBSTEPS 12 // what finding contacts and inspecting cost a step
#define LEAST_EFFORT 50   // of a substep in which next to nothing moves

// A gain counts above this share of the most kinetic energy there has been, and above what would lift all
// that is awake by some skins, since contacts and rigid links hide that much.
#define GAIN_SHARE 0.1
#define GAIN_SKINS 10

// It explodes at this many times the energy that it has to draw on, or the speed where that is supplied.
#define BLAST_ENERGY 10
#define BLAST_SPEED 30

// Rest is judged over the last two of these, in seconds and steps.
#define WINDOW_TIME 1.0
#define WINDOW_STEPS 30
#define TREMOR_SKINS 5 // a second

typedef struct watcher {
    chart *chart;
    chart_limits limits;
    bool has_begun, out_of_memory;
    double time, most_kinetic;
    double ceiling, gain; // the energy that it began with or was last given, and how far it is above that
    double reserve;       // the energy that it began with or was given, and can turn into motion
    double supply_speed;

    tremor_watch tremors;
    double window, window_end;

    bool was_disturbed; // within the windows
} watcher;

double chart_work_of_step(const inspection *start, int substeps) {
    return (start->effort + LEAST_EFFORT) * (substeps + WATCH_SUBSTEPS);
}

static bool shows(chart *record, fault which) {
    bool is_new = !(record->faults & FAULT_BIT(which));
    record->faults |= FAULT_BIT(which);
    return is_new;
}

static onset onset_at(const frame *now, double value) {
    onset found = {now->time, value};
    const char *name = "the world";
    for (size_t i = 0; i < now->count; i++) {
        const double *v = now->rows[i].velocity;
        double square = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
        if (!now->rows[i].fixed && square > found.speed) {
            found.speed = square;
            name = now->rows[i].name;
        }
    }
    found.speed = sqrt(found.speed);
    snprintf(found.fastest, sizeof found.fastest, "%s", name);
    return found;
}

static void begin(watcher *self, const simulation_info *info, const inspection *seen) {
    chart *record = self->chart;
    double end = self->limits.until > 0 ? self->limits.until : info->duration;
    record->start = *seen;
    record->speeds.span = record->gains.span = record->strains.span = end;
    self->window = fmax(WINDOW_TIME, WINDOW_STEPS * info->dt);
    self->window_end = info->duration - 2 * self->window;
    self->was_disturbed = self->window_end < self->window / 2; // too short to have settled
    self->has_begun = true;
}

static void watch_energy(watcher *self, const frame *now, const inspection *seen, double energy) {
    chart *record = self->chart;
    double earlier_gain = self->gain;
    if (seen->was_struck || now->time == 0)
        self->reserve = fmax(self->reserve, seen->kinetic_energy + seen->stored_energy);
    self->supply_speed = fmax(self->supply_speed, seen->supply_speed);
    if (seen->is_supplied || now->time == 0)
        self->ceiling = energy;
    else
        record->was_ever_left_alone = true;
    self->gain = energy - self->ceiling;
    envelope_add(&record->gains, now->time, self->gain);
    if (self->gain > record->most_gain) {
        record->most_gain = self->gain;
        record->most_gain_time = now->time;
    }

    double drop = seen->mass * seen->gravity * record->start.size;
    double hidden = seen->awake_mass * GAIN_SKINS * seen->skin * (seen->gravity + GAIN_SKINS * seen->skin);
    self->most_kinetic = fmax(self->most_kinetic, seen->kinetic_energy);
    bool is_rising = self->gain > earlier_gain && seen->awake_mass > 0;
    if (is_rising && self->gain > fmax(GAIN_SHARE * self->most_kinetic, hidden) &&
        shows(record, FAULT_GAINS_ENERGY)) {
        record->gain = onset_at(now, self->gain);
        record->kinetic_before_gain = self->most_kinetic;
    }

    double pushed = 0.5 * seen->mass * self->supply_speed * self->supply_speed;
    double budget = self->reserve + drop + hidden + pushed;
    double fall = seen->gravity * now->time;
    bool is_too_fast = seen->is_supplied && seen->kinetic_energy > BLAST_SPEED * BLAST_SPEED * budget +
                                                                       0.5 * seen->mass * fall * fall;
    if ((self->gain > BLAST_ENERGY * budget || is_too_fast) && budget > 0 && shows(record, FAULT_EXPLODES)) {
        record->blast = onset_at(now, (is_too_fast ? seen->kinetic_energy : self->gain) / budget);
        record->blast_was_supplied = is_too_fast;
    }
}

// Links that began too long, or that an action has just pulled, are given the step to close.
static void watch_links(chart *record, double time, const inspection *seen) {
    envelope_add(&record->strains, time, 100 * seen->stretch.strain);
    if (time == 0 || seen->stretch.severity <= fmax(record->stretch.severity, record->start.stretch.severity))
        return;
    record->stretch = seen->stretch;
    record->stretch_time = time;
    if (seen->stretch.severity > 1)
        shows(record, FAULT_STRETCHES);
}

static bool watch_rest(watcher *self, const frame *now, const inspection *seen, bool is_last) {
    chart *record = self->chart;
    if (now->time < self->window_end && !self->tremors.rows)
        return true;
    bool is_first = !self->tremors.rows;
    self->was_disturbed |= seen->is_supplied;
    if (!tremor_watch_add(&self->tremors, now))
        return false;
    if (is_first) {
        self->window_end += self->window;
    } else if (is_last && !self->was_disturbed) {
        record->was_judged_at_rest = true;
        if (self->limits.followed)
            record->followed_speed = tremor_watch_speed_of(&self->tremors, now, self->limits.followed);
        record->tremor = tremor_watch_worst(&self->tremors, now);
        if (record->tremor.speed > TREMOR_SKINS * seen->skin)
            shows(record, FAULT_JITTERS);
    } else if (now->time >= self->window_end) {
        tremor_watch_turn_over(&self->tremors, now);
        record->tremor_began = now->time;
        self->window_end = INFINITY;
    }
    return true;
}

static bool observe(simulation *sim, void *user) {
    watcher *self = user;
    chart *record = self->chart;
    simulation_progress progress = simulation_get_progress(sim);
    inspection seen;
    frame now;
    problem ignored; // the present can fail to be sampled only for want of memory
    self->out_of_memory =
        !simulation_inspect(sim, &seen) || !simulation_sample(sim, progress.time, &now, &ignored);
    if (self->out_of_memory)
        return false;
    if (!self->has_begun)
        begin(self, simulation_describe(sim), &seen);

    envelope_add(&record->speeds, now.time, onset_at(&now, 0).speed);
    watch_energy(self, &now, &seen, simulation_energy(sim));
    watch_links(record, now.time, &seen);
    if (seen.passage_count > 0 && shows(record, FAULT_TUNNELS)) {
        record->passage = seen.passage;
        record->passage_time = now.time;
        record->passage_speed = seen.passage.travel / (now.time - self->time);
    }
    self->out_of_memory = !watch_rest(self, &now, &seen, progress.finished);
    self->time = now.time;

    record->work += chart_work_of_step(&record->start, seen.substeps);
    fault_set enough = self->limits.enough;
    return progress.finished || !(self->out_of_memory || record->faults & FAULT_BIT(FAULT_EXPLODES) ||
                                  (enough && (record->faults & enough) == enough) ||
                                  (self->limits.work > 0 && record->work > self->limits.work));
}

bool chart_run(const patient *subject, const scene_change *changes, size_t change_count, chart_limits limits,
               const monitor *watch, chart *made, problem *out) {
    *made = (chart){0};
    watcher self = {made, limits};
    experiment plan = {changes, change_count, .until = limits.until, .observe = observe, .user = &self};
    bool ok = experiment_run(subject, &plan, watch, &made->run, out);
    tremor_watch_release(&self.tremors);
    if (made->run.end == RUN_FAILED)
        shows(made, FAULT_EXPLODES);
    return ok && (!self.out_of_memory || complain(out, NOWHERE, "out of memory"));
}
