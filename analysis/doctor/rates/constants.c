#include "analysis/doctor/rates/cause.h"
#include "analysis/doctor/rates/law.h"

#include <math.h>

#define WORST_MISFIT 0.02
#define CLOSE_MISFIT 0.001
// A simpler form is taken if its misfit is within this factor of the best.
#define SIMPLICITY 3
#define WINDOW_SHRINK 0.7
// How far from a whole number a power may be, beside what doubt and step error allow.
#define POWER_SLACK 0.15
// A term that moves the motion by less than this share of its range is not blamed.
#define LEAST_EFFECT 0.05

typedef struct law_pair {
    law coarse, fine;
    law_form form;
    double duration, range;
} law_pair;

static double step_gap(const law_pair *laws) {
    return laws->coarse.step - laws->fine.step;
}

// Blames a quantity that goes as a whole power of the rate. `step_error` is the share of it by which sound
// methods may differ.
static cause blame(const law_pair *laws, culprit suspect, estimate coarse, estimate fine, double step_error) {
    double rates = log(laws->coarse.step / laws->fine.step), change = log(fine.value / coarse.value);
    double doubt = coarse.doubt / fabs(coarse.value) + fine.doubt / fabs(fine.value),
           power = round(change / rates);
    bool is_clear = fabs(change) > doubt + step_error && doubt < 0.7;
    bool is_whole = fabs(change - power * rates) < POWER_SLACK * rates + (doubt + step_error) / 2;
    if (!is_clear || !is_whole || power == 0 || fabs(power) > 2)
        return (cause){0};
    return (cause){suspect, (int)power, coarse.value, fine.value};
}

// The relative step error of the forces: first order in the damping, and second in the frequency.
static double force_error(const law_pair *laws) {
    const law *coarse = &laws->coarse;
    return (fabs(coarse->damping.value) + fabs(coarse->stiffness.value) * coarse->step) * step_gap(laws);
}

static bool matters(double coarse, double fine, double whole) {
    return fmax(fabs(coarse), fabs(fine)) > LEAST_EFFECT * whole;
}

static cause blame_stiffness(const law_pair *laws) {
    estimate coarse = laws->coarse.stiffness, fine = laws->fine.stiffness;
    if (fmin(coarse.value, fine.value) * laws->duration * laws->duration < 1)
        return (cause){0};
    return blame(laws, CULPRIT_STIFFNESS, coarse, fine, force_error(laws));
}

// A log may begin a frame early or late, by when the acceleration and the speed have changed.
static estimate first_push(const law *fit) {
    return (estimate){fit->push.value,
                      fit->push.doubt + fabs(fit->stiffness.value * fit->speed.value) * fit->step};
}

static estimate first_speed(const law *fit) {
    double acceleration = fit->push.value - fit->damping.value * fit->speed.value;
    return (estimate){fit->speed.value, fit->speed.doubt + fabs(acceleration) * fit->step};
}

static cause blame_push(const law_pair *laws) {
    estimate coarse = first_push(&laws->coarse), fine = first_push(&laws->fine);
    if (!matters(coarse.value, fine.value, 2 * laws->range / (laws->duration * laws->duration)))
        return (cause){0};
    return blame(laws, CULPRIT_PUSH, coarse, fine, force_error(laws));
}

static cause blame_speed(const law_pair *laws) {
    estimate coarse = first_speed(&laws->coarse), fine = first_speed(&laws->fine);
    if (!matters(coarse.value, fine.value, laws->range / laws->duration))
        return (cause){0};
    return blame(laws, laws->form == LAW_STEADY ? CULPRIT_SPEED : CULPRIT_LAUNCH, coarse, fine,
                 force_error(laws));
}

// A lerp ends at the same place at any rate, whereas drag sets off at the same speed.
static bool is_lerp(const law_pair *laws) {
    double speeds = laws->fine.speed.value / laws->coarse.speed.value;
    double dampings = laws->fine.damping.value / laws->coarse.damping.value;
    return laws->form == LAW_DECAY && fabs(log(speeds / dampings)) < fabs(log(speeds));
}

// Drag once a frame beside a sound damper: the damping rises with the rate, but by no whole power.
static bool has_extra_drag(const law_pair *laws, double excess) {
    const law *coarse = &laws->coarse, *fine = &laws->fine;
    double stiffness = coarse->stiffness.value, h = coarse->step;
    double doubt = 3 * (coarse->damping.doubt + fine->damping.doubt);
    double step_error = coarse->damping.value * force_error(laws) + stiffness * stiffness * h * h * h / 2;
    return laws->form == LAW_SPRING && fmax(coarse->misfit, fine->misfit) < CLOSE_MISFIT &&
           stiffness * laws->duration * laws->duration > 10 && excess > doubt + step_error &&
           excess * laws->duration > 2 * LEAST_EFFECT &&
           fabs(fine->stiffness.value / stiffness - 1) < POWER_SLACK * step_gap(laws) / h + force_error(laws);
}

static cause blame_damping(const law_pair *laws) {
    estimate coarse = laws->coarse.damping, fine = laws->fine.damping;
    if (fmin(coarse.value, fine.value) <= 0 || !matters(coarse.value, fine.value, 1 / laws->duration))
        return (cause){0};
    // Explicit Euler takes stiffness * step from a spring's damping, and implicit Euler adds as much.
    double excess = fine.value - coarse.value, eulers = fabs(laws->coarse.stiffness.value) * step_gap(laws);
    double margin = 0.15 * eulers + coarse.value * coarse.value * step_gap(laws) + coarse.doubt + fine.doubt;
    if (laws->form == LAW_SPRING && (excess > 0 ? fabs(excess - eulers) : -excess - eulers) < margin)
        return (cause){0};
    cause found =
        blame(laws, is_lerp(laws) ? CULPRIT_LERP : CULPRIT_DRAG, coarse, fine, coarse.value * step_gap(laws));
    if (!found.culprit && has_extra_drag(laws, excess))
        return (cause){CULPRIT_DRAG, 1, coarse.value, fine.value};
    return found;
}

// A wrong dt upsets several constants at once, so the one that tells most is asked first.
static cause blame_any(const law_pair *laws) {
    cause stiffness = blame_stiffness(laws), push = blame_push(laws), damping = blame_damping(laws);
    if (stiffness.culprit)
        return stiffness;
    if (push.culprit && (push.power != 1 || !damping.culprit))
        return push;
    return damping.culprit ? damping : blame_speed(laws);
}

static cause cause_within(const opening *coarse, const opening *fine) {
    law_pair fits[LAW_FORM_COUNT];
    double misfits[LAW_FORM_COUNT], best = INFINITY;
    for (law_form form = 0; form < LAW_FORM_COUNT; form++) {
        fits[form] = (law_pair){law_fit(coarse, form), law_fit(fine, form), form, coarse->duration,
                                fmax(coarse->range, fine->range)};
        misfits[form] = fmax(fits[form].coarse.misfit, fits[form].fine.misfit);
        best = fmin(best, misfits[form]);
    }
    cause found = {0};
    for (law_form form = 0; form < LAW_FORM_COUNT && !found.culprit; form++)
        if (misfits[form] < fmin(SIMPLICITY * best, WORST_MISFIT))
            found = blame_any(&fits[form]);
    return found;
}

// The law may hold only up to a bounce or a change of target, so ever shorter stretches are tried.
cause cause_in_constants(const opening_pair *pair) {
    double duration = fmin(pair->coarse.duration, pair->fine.duration);
    for (;;) {
        opening coarse = opening_until(&pair->coarse, duration), fine = opening_until(&pair->fine, duration);
        if (opening_changes(&coarse) < FEWEST_FRAMES || opening_changes(&fine) < FEWEST_FRAMES ||
            !(fine.step > 0))
            return (cause){0};
        cause found = coarse.step > 1.02 * fine.step ? cause_within(&coarse, &fine) : (cause){0};
        if (found.culprit)
            return found;
        duration *= WINDOW_SHRINK;
    }
}
