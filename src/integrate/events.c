// Locating the moments at which the user's functions cross zero.
#include "base/status.h"
#include "integrate/integrator.h"

// How far into a step to look for the sign of a function that starts it at zero.
#define PROBE_FRACTION 0x1p-26

// How far past a crossing a polished guess may end, as a fraction of the step.
#define OVERSHOOT 1e-12
#define POLISHING_ROUNDS 8

static double value_at_point(kd_integrator *integrator, const kd_event *event, kd_point *point) {
    kd_state state = kd_read_state(integrator, point);
    return event->value(&state, event->user);
}

kd_reading kd_read_at(kd_integrator *integrator, const kd_event *event, double time) {
    return (kd_reading){
        time, kd_interpolate(integrator, time) ? value_at_point(integrator, event, integrator->aside) : NAN};
}

static bool has_crossed(double before, double after) {
    return (before < 0 && after >= 0) || (before > 0 && after <= 0);
}

static bool is_between(double time, double a, double b) {
    return (a < time && time < b) || (b < time && time < a);
}

// False position, with the Illinois rule and every fourth round a bisection. It returns the far end of the
// last bracket, where the crossing has happened, so a run that goes on from there does not meet it again.
double kd_locate(kd_integrator *integrator, const kd_event *event, kd_reading early, kd_reading late) {
    const double sign = early.value;
    const double enough = DBL_EPSILON * fabs(integrator->last_h);
    const kd_reading *moved_last = NULL;
    for (int round = 1; late.value != 0 && fabs(late.time - early.time) > enough; round++) {
        double time = early.time + (late.time - early.time) * (early.value / (early.value - late.value));
        if (round % 4 == 0 || !is_between(time, early.time, late.time))
            time = early.time + (late.time - early.time) / 2;
        if (!is_between(time, early.time, late.time))
            break;
        kd_reading middle = kd_read_at(integrator, event, time);
        kd_reading *moved = has_crossed(sign, middle.value) ? &late : &early;
        *moved = middle;
        if (moved == moved_last)
            (moved == &late ? &early : &late)->value /= 2;
        moved_last = moved;
    }
    return late.time;
}

// The secant method, from the guess's own slope. It aims at the middle of the span that will do, so that it
// need not close the bracket from both sides.
double kd_locate_near(kd_integrator *integrator, const kd_event *event, kd_reading early, kd_reading late,
                      kd_guess guess) {
    const double span = OVERSHOOT * fabs(integrator->last_h) + kd_time_grain(late.time);
    kd_reading last = {NAN, NAN};
    for (int round = 0; round < POLISHING_ROUNDS && isfinite(1 / guess.slope); round++) {
        double enough = span + guess.grain / fabs(guess.slope);
        if (fabs(late.value / guess.slope) <= enough && fabs(late.time - guess.time) <= 2 * enough)
            return late.time;
        double time = guess.time + copysign(enough / 2, integrator->last_h);
        if (!is_between(time, early.time, late.time))
            break;
        kd_reading here = kd_read_at(integrator, event, time);
        if (isnan(here.value))
            break;
        *(has_crossed(early.value, here.value) ? &late : &early) = here;
        if (fabs(here.value - last.value) > 16 * guess.grain)
            guess.slope = (here.value - last.value) / (here.time - last.time);
        guess.time = here.time - here.value / guess.slope;
        last = here;
    }
    return kd_locate(integrator, event, early, late);
}

static double find_crossing(kd_integrator *integrator, kd_watch *watch) {
    kd_reading early = {integrator->before->time, watch->value};
    kd_reading late = {integrator->now->time, value_at_point(integrator, &watch->event, integrator->now)};
    watch->value = late.value;

    // A ball that leaves the floor may be back within the step.
    if (early.value == 0) {
        double lead = fabs(integrator->last_h) * PROBE_FRACTION + 4 * kd_time_grain(early.time);
        double time = early.time + copysign(lead, integrator->last_h);
        if (is_between(time, early.time, late.time))
            early = kd_read_at(integrator, &watch->event, time);
    }
    kd_crossing unwanted = early.value < 0 ? KD_CROSSING_FALLING : KD_CROSSING_RISING;
    if (!has_crossed(early.value, late.value) || watch->event.crossing == unwanted)
        return NAN;
    return kd_locate(integrator, &watch->event, early, late);
}

static kd_watch *earliest_crossing(kd_integrator *integrator) {
    kd_watch *earliest = NULL;
    for (kd_watch *watch = integrator->watches; watch < integrator->watches + integrator->watch_count;
         watch++)
        if (!isnan(watch->crossing) &&
            (!earliest || is_between(watch->crossing, integrator->before->time, earliest->crossing)))
            earliest = watch;
    return earliest;
}

void kd_watches_restart(kd_integrator *integrator) {
    for (size_t i = 0; i < integrator->watch_count; i++) {
        kd_watch *watch = &integrator->watches[i];
        // The event that stopped the run is at zero but for rounding, whose sign means nothing.
        bool at_zero = (ptrdiff_t)i == integrator->stats.stop_event;
        watch->value = at_zero ? 0 : value_at_point(integrator, &watch->event, integrator->now);
    }
}

static void end_step_aside(kd_integrator *integrator) {
    kd_point *end = integrator->aside;
    integrator->aside = integrator->now;
    integrator->now = end;
    integrator->time_error = 0;
}

kd_status kd_sample_located(kd_integrator *integrator, double time, kd_state *state) {
    if (time != integrator->aside->time || !is_between(time, integrator->before->time, integrator->now->time))
        return kd_integrator_sample(integrator, time, state);
    *state = kd_read_state(integrator, integrator->aside);
    return KD_OK;
}

kd_status kd_cut_step(kd_integrator *integrator, double time) {
    if (time == integrator->now->time)
        return KD_OK;
    kd_state state;
    KD_TRY(kd_sample_located(integrator, time, &state));
    integrator->stats.stop_event = -1;
    if (time == integrator->before->time)
        return kd_integrator_set_state(integrator, time, state.position, state.velocity);
    end_step_aside(integrator);
    kd_watches_restart(integrator);
    return KD_OK;
}

void kd_watches_follow_step(kd_integrator *integrator) {
    for (size_t i = 0; i < integrator->watch_count; i++)
        integrator->watches[i].crossing = find_crossing(integrator, &integrator->watches[i]);

    // Crossings at the very moment of a stop are still reported, for the run will not see them again.
    kd_point *point = NULL;
    ptrdiff_t *stop_event = &integrator->stats.stop_event;
    for (kd_watch *watch; (watch = earliest_crossing(integrator)); watch->crossing = NAN) {
        if (*stop_event >= 0 && watch->crossing != point->time)
            break;
        bool inside = watch->crossing != integrator->now->time && kd_interpolate(integrator, watch->crossing);
        point = inside ? integrator->aside : integrator->now;
        kd_state state = kd_read_state(integrator, point);
        bool stops = !watch->event.reached || watch->event.reached(&state, watch->event.user);
        if (stops && *stop_event < 0)
            *stop_event = watch - integrator->watches;
    }
    if (*stop_event < 0)
        return;
    if (point == integrator->aside)
        end_step_aside(integrator);
    kd_watches_restart(integrator);
}
