#include "analysis/doctor/experiments/world/findings.h"

#include "analysis/doctor/experiments/wording.h"

#include <math.h>

static void add_curve(exhibit *shown, const char *name, const envelope *values, diagnosis *result) {
    shown->curves[shown->curve_count++] = wording_envelope(result, name, values);
}

static void mark(finding *found, const char *name, double time, double value, diagnosis *result) {
    wording_measure(found, "time", time);
    found->exhibit.marks = diagnosis_curve(result, name, &(curve_point){time, value}, 1);
}

// The greatest that an envelope holds about this time.
static double height_near(const envelope *values, double time) {
    for (int bin = (int)fmin(time / values->span * ENVELOPE_BINS, ENVELOPE_BINS - 1); bin >= 0; bin--)
        if (values->bins[bin].used)
            return values->bins[bin].high.y;
    return 0;
}

static void tell_explosion(const chart *sick, finding *found, diagnosis *result) {
    const onset *blast = &sick->blast;
    if (sick->run.end == RUN_FAILED) {
        double time = sick->run.progress.time;
        found->subject = "the world";
        found->evidence =
            diagnosis_text(result, "The run fails after t = %.3g s: %s.", time, sick->run.failure.message);
        mark(found, "the last good step", time, height_near(&sick->speeds, time), result);
        return;
    }
    found->subject = diagnosis_text(result, "%s", blast->fastest);
    found->evidence =
        diagnosis_text(result,
                       "At t = %.3g s, '%s' flies at %.3g units a second. The world has gained %.3g times "
                       "the energy that its start, a fall and whatever drives it could give.",
                       blast->time, blast->fastest, blast->speed, blast->value);
    mark(found, "it flies apart", blast->time, blast->speed, result);
    wording_measure(found, "speed", blast->speed);
    wording_measure(found, "energy_ratio", blast->value);
}

static void tell_gain(const chart *sick, finding *found, diagnosis *result) {
    const onset *gain = &sick->gain;
    found->subject = diagnosis_text(result, "%s", gain->fastest);
    found->evidence = diagnosis_text(
        result,
        "By t = %.3g s the world has gained %.3g of energy that nothing supplied, beside at most %.3g in "
        "motion; '%s' then moves fastest. The gain is greatest at t = %.3g s: %.3g.",
        gain->time, gain->value, sick->kinetic_before_gain, gain->fastest, sick->most_gain_time,
        sick->most_gain);
    mark(found, "the gain shows", gain->time, gain->value, result);
    wording_measure(found, "energy_gained", sick->most_gain);
    wording_measure(found, "kinetic_energy", sick->kinetic_before_gain);
}

static void tell_tremor(const chart *sick, finding *found, diagnosis *result) {
    const tremor *shaking = &sick->tremor;
    found->subject = diagnosis_text(result, "%s", shaking->name);
    found->evidence = diagnosis_text(
        result,
        "'%s' never comes to rest, though nothing drives it. From t = %.3g s to the end it moves at %.3g "
        "units a second and turns back %.0f times a second, all within %.2g units.",
        shaking->name, sick->tremor_began, shaking->speed, shaking->turns_per_second, shaking->range);
    mark(found, "it should be still", sick->tremor_began, height_near(&sick->speeds, sick->tremor_began),
         result);
    wording_measure(found, "speed", shaking->speed);
    wording_measure(found, "range", shaking->range);
    wording_measure(found, "reversals_per_second", shaking->turns_per_second);
}

static void tell_passage(const chart *sick, finding *found, diagnosis *result) {
    const passage_through *first = &sick->passage;
    found->subject = diagnosis_text(result, "%s", first->mover);
    found->evidence = diagnosis_text(result,
                                     "At t = %.3g s, '%s' %s '%s', which it should hit. In that step they "
                                     "moved %.3g units past each other, at %.3g a second.",
                                     sick->passage_time, first->mover,
                                     first->is_buried ? "has sunk wholly into" : "has passed through",
                                     first->obstacle, first->travel, sick->passage_speed);
    mark(found, "it goes through", sick->passage_time, height_near(&sick->speeds, sick->passage_time),
         result);
    wording_measure(found, "travel_in_a_step", first->travel);
    wording_measure(found, "speed", sick->passage_speed);
}

static void tell_stretch(const chart *sick, finding *found, diagnosis *result) {
    const web_stretch *worst = &sick->stretch;
    found->subject = diagnosis_text(result, "%s", worst->web);
    found->evidence = diagnosis_text(result,
                                     "At t = %.3g s the rigid links that hold '%s' are %.1f%% too long in "
                                     "all, and the one from %s is %.0f%% too long.",
                                     sick->stretch_time, worst->web, 100 * worst->strain, worst->worst_link,
                                     100 * worst->worst_strain);
    mark(found, "at its worst", sick->stretch_time, 100 * worst->strain, result);
    wording_measure(found, "strain", worst->strain);
    wording_measure(found, "worst_link_strain", worst->worst_strain);
}

static const envelope *speeds_of(const chart *record) {
    return &record->speeds;
}

static const envelope *gains_of(const chart *record) {
    return &record->gains;
}

static const envelope *strains_of(const chart *record) {
    return &record->strains;
}

#define SPEED "speed of the fastest"

static const struct {
    void (*tell)(const chart *sick, finding *found, diagnosis *result);
    const envelope *(*curve)(const chart *record);
    const char *title, *quantity;
    const char *otherwise; // what to try where no setting helps
} tellers[FAULT_COUNT] = {
    [FAULT_EXPLODES] =
        {tell_explosion, speeds_of, "The world explodes", SPEED,
         "Look for constraints that contradict each other, and give the stiffest some compliance."},
    [FAULT_GAINS_ENERGY] = {tell_gain, gains_of, "Energy from nowhere", "energy gained",
                            "Look for constraints that contradict each other, or add damping."},
    [FAULT_JITTERS] = {tell_tremor, speeds_of, "It never comes to rest", SPEED,
                       "Bring the masses that rest on each other closer together, or lower the restitution."},
    [FAULT_TUNNELS] =
        {tell_passage, speeds_of, "One thing goes through another", SPEED,
         "Make the two thicker or slower, and see that nothing is crushed between things that cannot yield."},
    [FAULT_STRETCHES] =
        {tell_stretch, strains_of, "Rigid links stretch", "stretch, in percent",
         "See that no pin or collider pulls the links further than they reach, or lighten their load."},
};

static const char *outcome_in_words(fault which, const chart *after, diagnosis *result) {
    switch (which) {
    case FAULT_STRETCHES:
        return diagnosis_text(result, "they stretch by %.1f%% in all, and one by %.0f%%",
                              100 * after->stretch.strain, 100 * after->stretch.worst_strain);
    case FAULT_TUNNELS: return "nothing passes through anything";
    case FAULT_JITTERS: return "the shaking is gone";
    default:
        return after->most_gain > 0
                   ? diagnosis_text(result, "the energy gained is at most %.2g", after->most_gain)
                   : "no energy is gained";
    }
}

static void prescribe(const prescription *written, const treatment *tried, finding *found,
                      diagnosis *result) {
    for (size_t i = 0; i < written->count; i++)
        found->changes[found->change_count++] =
            (scene_change){written->changes[i].key, diagnosis_text(result, "%s", written->changes[i].value)};
    int cost = remedy_cost(tried->remedy);
    found->fix = diagnosis_text(
        result, "Set %s. In a run with that change, %s%s.%s",
        wording_changes(result, written->changes, written->count),

        outcome_in_words(found->fault, &tried->after, result),
        tried->after.faults ? ", though another fault remains" : "",
        cost > 1 ? diagnosis_text(result, " That takes %d times as many substeps a second.", cost) : "");
    wording_measure(found, "cost_factor", cost);
    add_curve(&found->exhibit, "with the fix", tellers[found->fault].curve(&tried->after), result);
}

void findings_add(const patient *subject, const chart *sick, fault which, const treatment *tried,
                  diagnosis *result) {
    finding found = {which,
                     .exhibit = {tellers[which].title, tellers[which].quantity, which == FAULT_EXPLODES}};
    add_curve(&found.exhibit, "as it is", tellers[which].curve(sick), result);
    tellers[which].tell(sick, &found, result);
    prescription written;
    remedy_write(tried->remedy, subject, &sick->start, &written);
    if (tried->works)
        prescribe(&written, tried, &found, result);
    else if (tried->was_tried)
        found.fix =
            diagnosis_text(result, "No setting that was tried cures it; the last set %s. %s",
                           wording_changes(result, written.changes, written.count), tellers[which].otherwise);
    else
        found.fix = diagnosis_text(result,
                                   "The scene is too large to try a cure on: shorten its duration, or raise "
                                   "solver.substeps and examine it again. %s",
                                   tellers[which].otherwise);
    diagnosis_add(result, &found);
}

exhibit findings_overview(const chart *record, diagnosis *result) {
    exhibit shown = {"The motion of the world", SPEED};
    add_curve(&shown, "as it is", &record->speeds, result);
    return shown;
}
