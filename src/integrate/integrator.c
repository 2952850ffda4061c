// The life of an integrator, and the public calls that move and read it.
#include "integrate/integrator.h"

#include "base/float_mode.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/status.h"

#include <string.h>

ptrdiff_t kd_first_not_finite(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return (ptrdiff_t)i;
    return -1;
}

kd_integrator_def kd_integrator_default(void) {
    return (kd_integrator_def){.method = KD_VELOCITY_VERLET, .tolerance = 1e-9};
}

static kd_status check_def(const kd_integrator_def *def) {
    KD_TRY(kd_host_check(&def->host));
    const kd_method_info *method = kd_method_describe(def->method);
    KD_REQUIRE(method, "def.method is not a kd_method");
    KD_REQUIRE(def->count > 0, "def.count must be at least 1");
    KD_REQUIRE(def->dt >= 0 && isfinite(def->dt),
               "def.dt must be positive and finite; to go back in time, step toward an earlier one");
    KD_REQUIRE(def->dt > 0 || method->adaptive, "def.dt must be given for a fixed-step method");
    KD_REQUIRE(!method->adaptive || (def->tolerance >= 1e-16 && def->tolerance <= 1),
               "def.tolerance must be from 1e-16 to 1");
    KD_REQUIRE(def->max_dt >= 0, "def.max_dt must be positive, or 0 for no limit");
    KD_REQUIRE(def->events || def->event_count == 0,
               "def.events must not be NULL when def.event_count is not 0");
    for (size_t i = 0; i < def->event_count; i++) {
        KD_REQUIRE(def->events[i].value, "an event's value must not be NULL");
        KD_REQUIRE((unsigned)def->events[i].crossing <= KD_CROSSING_FALLING,
                   "an event's crossing is not a kd_crossing");
    }
    return KD_OK;
}

static kd_status set_up(kd_integrator *integrator, const kd_integrator_def *def) {
    kd_stepper_def stepper = {.method = def->method,
                              .force = def->acceleration,
                              .user = def->user,
                              .ignores_velocity = def->ignores_velocity,
                              .capacity = def->count,
                              .points = integrator->points,
                              .point_count = 3,
                              .host = &def->host,
                              .map = def->private_};
    KD_TRY(kd_stepper_init(&integrator->stepper, &stepper, &integrator->arrays));
    integrator->now = &integrator->points[0];
    integrator->before = &integrator->points[1];
    integrator->aside = &integrator->points[2];
    integrator->stats = (kd_integrator_stats){.dt = def->dt, .stop_event = -1, .failed_coordinate = -1};
    integrator->tolerance = def->tolerance;
    integrator->max_dt = def->max_dt > 0 ? def->max_dt : INFINITY;
    integrator->watch_count = def->event_count;
    for (size_t i = 0; i < def->event_count; i++)
        integrator->watches[i].event = def->events[i];
    return kd_integrator_set_state(integrator, def->time, def->position, def->velocity);
}

kd_status kd_integrator_create(const kd_integrator_def *def, kd_integrator **integrator) {
    KD_REQUIRE(def && integrator, "def and integrator must not be NULL");
    *integrator = NULL;
    KD_TRY(check_def(def));
    kd_integrator *made =
        kd_allocate(&def->host.allocator, 1, sizeof *made + def->event_count * sizeof(kd_watch));
    if (!made)
        return kd_out_of_memory();
    made->allocator = def->host.allocator;
    kd_status status = set_up(made, def);
    if (status)
        kd_integrator_destroy(made);
    else
        *integrator = made;
    return status;
}

void kd_integrator_destroy(kd_integrator *integrator) {
    if (!integrator)
        return;
    kd_release(&integrator->allocator, integrator->arrays);
    kd_release(&integrator->allocator, integrator);
}

kd_status kd_integrator_set_state(kd_integrator *integrator, double time, const double *position,
                                  const double *velocity) {
    KD_REQUIRE(integrator, "integrator must not be NULL");
    size_t count = integrator->stepper.count;
    KD_REQUIRE(isfinite(time), "time must be finite");
    KD_REQUIRE(!position || kd_first_not_finite(position, count) < 0, "every position must be finite");
    KD_REQUIRE(!velocity || kd_first_not_finite(velocity, count) < 0, "every velocity must be finite");

    // Through scratch arrays, since the caller's may be our own.
    kd_point *now = integrator->now;
    if (!position || !velocity)
        kd_point_read(&integrator->stepper, now);
    memcpy(integrator->stepper.x, position ? position : now->x, count * sizeof(double));
    memcpy(integrator->stepper.v, velocity ? velocity : now->v, count * sizeof(double));
    memcpy(now->x, integrator->stepper.x, count * sizeof(double));
    memcpy(now->v, integrator->stepper.v, count * sizeof(double));
    kd_point_restart(&integrator->stepper, now, time);
    integrator->time_error = 0;
    integrator->last_h = 0;
    integrator->is_vetted = false;
    kd_watches_restart(integrator);
    return KD_OK;
}

kd_status kd_integrator_set_dt(kd_integrator *integrator, double dt) {
    KD_REQUIRE(integrator, "integrator must not be NULL");
    KD_REQUIRE(dt > 0 && isfinite(dt), "dt must be positive and finite");
    integrator->stats.dt = dt;
    return KD_OK;
}

void kd_note_close_approach(kd_integrator *integrator) {
    const double *carry = integrator->now->carry;
    if (carry[KD_MAP_APPROACHED] != 0 && !integrator->stats.close_approach.happened)
        integrator->stats.close_approach =
            (kd_close_approach){true,
                                carry[KD_MAP_APPROACH_TIME],
                                {(size_t)carry[KD_MAP_APPROACH_BODY], (size_t)carry[KD_MAP_APPROACH_OTHER]}};
}

static kd_status step_toward(kd_integrator *integrator, double until) {
    KD_REQUIRE(!isnan(until), "until must be a number");
    if (until == integrator->now->time)
        return KD_OK;
    integrator->stats.stop_event = integrator->stats.failed_coordinate = -1;
    integrator->last_h = 0;
    integrator->is_vetted = false;
    bool adaptive = integrator->stepper.scheme->info.adaptive;
    KD_TRY(adaptive ? kd_adaptive_step(integrator, until) : kd_fixed_step(integrator, until));

    kd_point *arrived = integrator->before;
    integrator->before = integrator->now;
    integrator->now = arrived;
    integrator->stats.steps++;
    if (integrator->watch_count > 0)
        kd_watches_follow_step(integrator);
    if (integrator->stepper.map)
        kd_note_close_approach(integrator);
    return KD_OK;
}

kd_status kd_integrator_step(kd_integrator *integrator, double until) {
    KD_REQUIRE(integrator, "integrator must not be NULL");
    kd_float_mode mode = kd_float_mode_suspend();
    kd_status status = step_toward(integrator, until);
    kd_float_mode_resume(mode);
    return status;
}

kd_status kd_integrator_advance(kd_integrator *integrator, double until) {
    KD_REQUIRE(integrator, "integrator must not be NULL");
    KD_REQUIRE(!isinf(until) || integrator->watch_count > 0,
               "until must be finite, unless an event can stop the run");
    kd_float_mode mode = kd_float_mode_suspend();
    kd_status status;
    do
        status = step_toward(integrator, until);
    while (!status && integrator->now->time != until && integrator->stats.stop_event < 0);
    kd_float_mode_resume(mode);
    return status;
}

kd_state kd_integrator_state(const kd_integrator *integrator) {
    // Reading fills in a cache, and changes nothing that the run depends on.
    return integrator ? kd_read_state((kd_integrator *)integrator, integrator->now) : (kd_state){0};
}

double kd_integrator_time(const kd_integrator *integrator) {
    return integrator ? integrator->now->time : 0;
}

// Without dense output a sample is a shorter step from the same start, which is as accurate as the real one.
bool kd_interpolate(kd_integrator *integrator, double time) {
    kd_stepper *stepper = &integrator->stepper;
    uint64_t evaluations = stepper->evaluations;
    integrator->aside->time = time;
    const kd_tableau *tableau = stepper->scheme->tableau;
    bool finite =
        stepper->scheme->family == KD_FAMILY_RADAU || (tableau && tableau->dense_rows > 0)
            ? kd_dense_output(integrator, time)
            : stepper->step(stepper, integrator->before, integrator->aside, time - integrator->before->time);
    integrator->sample_evaluations += stepper->evaluations - evaluations;
    stepper->evaluations = evaluations;
    return finite;
}

kd_status kd_integrator_sample(kd_integrator *integrator, double time, kd_state *state) {
    KD_REQUIRE(integrator && state, "integrator and state must not be NULL");
    kd_point *point = integrator->now;
    double begin = integrator->last_h != 0 ? integrator->before->time : point->time, end = point->time;
    KD_REQUIRE((time >= begin && time <= end) || (time <= begin && time >= end),
               "time must lie within the last step");
    if (time != end)
        point = time == begin ? integrator->before : integrator->aside;
    if ((point == integrator->aside && !kd_interpolate(integrator, time)) ||
        !kd_point_read(&integrator->stepper, point))
        KD_FAIL(KD_CODE_NOT_FINITE, "the force is not finite on the way to the sample");
    *state = kd_point_state(point, integrator->stepper.count);
    return KD_OK;
}

kd_integrator_stats kd_integrator_get_stats(const kd_integrator *integrator) {
    if (!integrator)
        return (kd_integrator_stats){.stop_event = -1, .failed_coordinate = -1};
    kd_integrator_stats stats = integrator->stats;
    stats.evaluations = integrator->stepper.evaluations;
    return stats;
}
