// Stepping through collisions and escapes.
//
// A step is cut just past the moment of an encounter, so the state alone shows what is due. Settling it is a
// separate act, which leaves the step there to be sampled, and nothing pending for a checkpoint to save.
#include "gravity/encounters.h"

#include "base/status.h"
#include "integrate/integrator.h"
#include "kickdrift/math.h"

#include <string.h>

static void note(kd_encounters *all, kd_encounter_type type, double time, size_t body, size_t other) {
    all->list[all->report.encounter_count++] = (kd_encounter){type, time, body, other};
}

// The origin if nothing has mass.
static void find_center(const kd_gravity *gravity, const double *position, double center[3]) {
    double total = 0, moment[3] = {0};
    for (size_t i = 0; i < gravity->count; i++) {
        const kd_gravity_body *body = &gravity->encounters->bodies[i];
        double mass = body->gone ? 0 : body->mass;
        total += mass;
        for (size_t axis = 0; axis < 3; axis++)
            moment[axis] += mass * position[3 * i + axis];
    }
    for (int axis = 0; axis < 3; axis++)
        center[axis] = total > 0 ? moment[axis] / total : 0;
}

// How far a body is past the escape distance. Negative for one that cannot escape, or has already.
static double excess(const kd_gravity *gravity, const double *position, const double center[3],
                     size_t index) {
    const kd_encounters *all = gravity->encounters;
    if (all->bodies[index].gone || all->bodies[index].escaped || kd_encounters_is_fixed(gravity, index))
        return -all->escape_distance;
    const double *at = position + 3 * index;
    double x = at[0] - center[0], y = at[1] - center[1], z = at[2] - center[2];
    return sqrt(x * x + y * y + z * z) - all->escape_distance;
}

static double greatest_excess(const kd_state *state, void *user) {
    const kd_gravity *gravity = user;
    double center[3], greatest = -INFINITY;
    find_center(gravity, state->position, center);
    for (size_t i = 0; i < gravity->count; i++) {
        double past = excess(gravity, state->position, center, i);
        greatest = past > greatest ? past : greatest;
    }
    return greatest;
}

// Deals with every body that is past the distance. True if any was removed.
static bool settle_escapes(kd_gravity *gravity, const kd_state *state) {
    kd_encounters *all = gravity->encounters;
    double center[3];
    find_center(gravity, state->position, center);
    bool removed = false;
    for (size_t i = 0; i < gravity->count; i++) {
        if (excess(gravity, state->position, center, i) < 0)
            continue;
        note(all, KD_ENCOUNTER_ESCAPE, state->time, i, i);
        all->report.escaped++;
        all->report.stopped |= all->escapes == KD_ESCAPES_STOP;
        all->bodies[i].escaped = true;
        removed = all->bodies[i].gone = all->escapes == KD_ESCAPES_REMOVE;
    }
    return removed;
}

// The time of the first escape between `from` and the present; NaN if there is none.
static double first_escape(kd_gravity *gravity, kd_integrator *integrator, const kd_state *from) {
    kd_state to = kd_integrator_state(integrator);
    kd_reading late = {to.time, greatest_excess(&to, gravity)};
    if (!(late.value >= 0))
        return NAN;
    kd_reading early = {from->time, greatest_excess(from, gravity)};
    kd_event leaving = {.value = greatest_excess, .user = gravity};
    return early.value >= 0 ? early.time : kd_locate(integrator, &leaving, early, late);
}

// A fixed body before a free one, then the heavier, then the earlier.
static bool outranks(const kd_gravity *gravity, size_t a, size_t b) {
    const kd_gravity_body *bodies = gravity->encounters->bodies;
    if (kd_encounters_is_fixed(gravity, a) != kd_encounters_is_fixed(gravity, b))
        return kd_encounters_is_fixed(gravity, a);
    return bodies[a].mass != bodies[b].mass ? bodies[a].mass > bodies[b].mass : a < b;
}

static double radius_of_both(double a, double b) {
    double larger = a > b ? a : b, ratio = (a > b ? b : a) / larger;
    return larger * kd_pow(1 + ratio * ratio * ratio, 1.0 / 3);
}

static void merge(kd_gravity *gravity, size_t keeper, size_t lost) {
    kd_encounters *all = gravity->encounters;
    kd_gravity_body *kept = &all->bodies[keeper], *absorbed = &all->bodies[lost];
    kept->mass += absorbed->mass;
    kept->radius = radius_of_both(kept->radius, absorbed->radius);
    absorbed->gone = absorbed->absorbed = true;
    if (kd_encounters_is_fixed(gravity, keeper))
        return;
    double share = kept->mass > 0 ? absorbed->mass / kept->mass : 0.5;
    for (size_t to = 3 * keeper, from = 3 * lost; to < 3 * keeper + 3; to++, from++) {
        all->position[to] += share * (all->position[from] - all->position[to]);
        all->velocity[to] += share * (all->velocity[from] - all->velocity[to]);
    }
}

typedef struct settlement {
    kd_gravity *gravity;
    kd_state state;
    bool changed;
} settlement;

static void settle_pair(size_t a, size_t b, void *context) {
    settlement *now = context;
    kd_encounters *all = now->gravity->encounters;
    if (all->report.stopped || !kd_contacts_touch(now->gravity, all->position, a, b))
        return;
    size_t keeper = outranks(now->gravity, a, b) ? a : b, lost = a + b - keeper;
    note(all, KD_ENCOUNTER_COLLISION, now->state.time, keeper, lost);
    if (all->collisions == KD_COLLISIONS_STOP) {
        all->report.stopped = true;
        return;
    }
    merge(now->gravity, keeper, lost);
    now->changed = true;
}

// Deals with all that the present state holds. A merged body is larger and a removal moves the centre of
// mass, so one encounter may bring on another.
static kd_status settle(kd_gravity *gravity, kd_integrator *integrator) {
    kd_encounters *all = gravity->encounters;
    settlement now = {gravity, kd_integrator_state(integrator)};
    now.state.position = memcpy(all->position, now.state.position, now.state.count * sizeof(double));
    now.state.velocity = memcpy(all->velocity, now.state.velocity, now.state.count * sizeof(double));
    bool changed = false;
    do {
        now.changed = false;
        if (all->collisions != KD_COLLISIONS_NONE)
            kd_contacts_visit(gravity, &now.state, &now.state, &(kd_pair_visitor){settle_pair, &now});
        if (all->escape_distance > 0 && !now.changed)
            now.changed = settle_escapes(gravity, &now.state);
        changed |= now.changed;
    } while (now.changed);
    all->unsettled = all->report.stopped;
    if (!changed)
        return KD_OK;

    for (size_t i = 0; i < now.state.count; i++)
        if (all->bodies[i / 3].gone)
            all->velocity[i] = 0;
    kd_encounters_regroup(gravity);
    return kd_integrator_set_state(integrator, now.state.time, all->position, all->velocity);
}

static kd_status cut_at(kd_encounters *all, kd_integrator *integrator, double time) {
    if (isnan(time))
        return KD_OK;
    all->unsettled = true;
    return kd_cut_step(integrator, time);
}

static kd_status follow_step(kd_gravity *gravity, kd_integrator *integrator, double began) {
    kd_encounters *all = gravity->encounters;
    kd_state from, at;
    KD_TRY(kd_integrator_sample(integrator, began, &from));
    if (all->collisions != KD_COLLISIONS_NONE)
        KD_TRY(cut_at(all, integrator, kd_contacts_first(gravity, integrator, &from)));
    if (all->escape_distance == 0 || kd_integrator_state(integrator).time == began)
        return KD_OK;
    if (all->escapes != KD_ESCAPES_REPORT)
        return cut_at(all, integrator, first_escape(gravity, integrator, &from));

    // An escape that is only reported leaves the step whole. Each round settles at least one body.
    for (size_t round = 0; round < gravity->count; round++) {
        double time = first_escape(gravity, integrator, &from);
        if (isnan(time))
            break;
        KD_TRY(kd_integrator_sample(integrator, time, &at));
        settle_escapes(gravity, &at);
    }
    return KD_OK;
}

kd_status kd_gravity_step(kd_gravity *gravity, kd_integrator *integrator, double until) {
    KD_REQUIRE(gravity && integrator, "gravity and integrator must not be NULL");
    KD_REQUIRE(integrator->stepper.count == 3 * gravity->count,
               "the integrator must have 3 coordinates for each body");
    kd_encounters *all = gravity->encounters;
    if (!all)
        return kd_integrator_step(integrator, until);
    KD_REQUIRE(!isnan(until), "until must be a number");
    all->report.encounter_count = 0;
    all->report.stopped = false;
    if (all->unsettled)
        KD_TRY(settle(gravity, integrator));
    double began = kd_integrator_state(integrator).time;
    if (all->report.encounter_count > 0 || began == until)
        return KD_OK;
    KD_TRY(kd_integrator_step(integrator, until));
    return follow_step(gravity, integrator, began);
}
