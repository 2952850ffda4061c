// Step control, and dense output for embedded Runge-Kutta pairs, after Hairer, Norsett and Wanner,
// Solving Ordinary Differential Equations I, sections II.4, II.6 and II.10.
#include "base/status.h"
#include "integrate/integrator.h"
#include "integrate/radau.h"
#include "kickdrift/math.h"

#define SAFETY 0.9
#define RADAU_SAFETY 0.65 // KD_RADAU_MOST_EXCESS^(-1/7)
#define MOST_SHRINK 0.2
#define MOST_GROWTH 6.0

static bool is_radau(const kd_integrator *integrator) {
    return integrator->stepper.scheme->family == KD_FAMILY_RADAU;
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double smaller(double a, double b) {
    return a < b ? a : b;
}

// The next step waits on this, and square roots are much quicker than a power.
static double root(double value, int degree) {
    for (; degree % 2 == 0; degree /= 2)
        value = sqrt(value);
    return degree > 1 ? kd_pow(value, 1.0 / degree) : value;
}

static double scaled_square(double value, double before, double after) {
    double scaled = value / (1 + larger(fabs(before), fabs(after)));
    return scaled * scaled;
}

// A hundredth of the time in which the state would change by its own size. Control corrects it quickly.
static double first_dt(kd_integrator *integrator) {
    kd_point *now = integrator->now;
    const double *a = kd_force_at(&integrator->stepper, now);
    double size = 0, rate = 0;
    for (size_t i = 0; i < integrator->stepper.count; i++) {
        double x = now->x[i], v = now->v[i];
        size += scaled_square(x, x, x) + scaled_square(v, v, v);
        rate += scaled_square(v, x, x) + scaled_square(a[i], v, v);
    }
    double dt = 0.01 * sqrt(size / rate);
    return dt > 0 && isfinite(dt) ? dt : 1e-6;
}

// The error that the last blend left in dx and dv, squared.
static double coordinate_error(const kd_integrator *integrator, size_t i) {
    const kd_point *from = integrator->now, *to = integrator->before;
    return scaled_square(integrator->stepper.dx[i], from->x[i], to->x[i]) +
           scaled_square(integrator->stepper.dv[i], from->v[i], to->v[i]);
}

static double mean_square_error(kd_integrator *integrator, int row, double h) {
    kd_stepper *stepper = &integrator->stepper;
    stepper->runge_kutta->change(stepper, integrator->now, &stepper->errors[row], h);
    double sum = 0;
    for (size_t i = 0; i < stepper->count; i++)
        sum += coordinate_error(integrator, i);
    return sum / (2 * (double)stepper->count);
}

// Tries a step, and returns its error over the tolerance; NaN if anything on the way was not finite.
static double try_step(kd_integrator *integrator, double h) {
    kd_stepper *stepper = &integrator->stepper;
    const kd_tableau *tableau = stepper->scheme->tableau;
    kd_point *to = integrator->before;
    if (!stepper->step(stepper, integrator->now, to, h))
        return NAN;
    if (kd_first_not_finite(kd_force_at(stepper, to), stepper->count) >= 0)
        return NAN;
    if (is_radau(integrator))
        return stepper->radau->excess(stepper, to, integrator->tolerance) / KD_RADAU_MOST_EXCESS;
    stepper->stage_force[tableau->stages] = to->a;

    // With two estimates, of orders 5 and 3, this quotient falls as the 8th power of the step.
    double rough = tableau->error_rows > 1 ? mean_square_error(integrator, 1, h) : 0;
    double fine = mean_square_error(integrator, 0, h);
    if (isinf(fine + rough))
        return INFINITY;
    return fine == 0 ? 0 : fine / sqrt(fine + 0.01 * rough) / integrator->tolerance;
}

static double share_of_error(const kd_integrator *integrator, size_t i) {
    return is_radau(integrator) ? integrator->stepper.dx[i] : coordinate_error(integrator, i);
}

static kd_status give_up(kd_integrator *integrator, double h, double error) {
    if (isnan(error)) {
        integrator->stats.failed_coordinate = kd_blame_step(integrator, h);
        KD_FAIL(KD_CODE_NOT_FINITE,
                "the step collapsed: however short it is, the force or the state is not finite");
    }
    size_t worst = 0;
    for (size_t i = 1; i < integrator->stepper.count; i++)
        if (share_of_error(integrator, i) > share_of_error(integrator, worst))
            worst = i;
    integrator->stats.failed_coordinate = (ptrdiff_t)worst;
    KD_FAIL(KD_CODE_STEP_COLLAPSED,
            "the step collapsed: none is short enough for the tolerance, as at a collision or a blow-up");
}

kd_status kd_adaptive_step(kd_integrator *integrator, double until) {
    double start = integrator->now->time, shortest = kd_time_grain(start);
    int order = is_radau(integrator) ? KD_RADAU_NODES - 1 : integrator->stepper.scheme->info.order;
    double safety = is_radau(integrator) ? RADAU_SAFETY : SAFETY;
    double dt = integrator->stats.dt > 0 ? integrator->stats.dt : first_dt(integrator);
    for (double most_growth = MOST_GROWTH;; most_growth = 1) {
        dt = larger(smaller(dt, integrator->max_dt), shortest);
        bool arrives = fabs(until - start) <= dt;
        double end = arrives ? until : until > start ? start + dt : start - dt;
        if (!isfinite(end))
            KD_FAIL(KD_CODE_NOT_FINITE, "the time is no longer finite, and no event has stopped the run");
        double h = end - start; // so that the steps add up to the time exactly
        integrator->before->time = end;

        double error = try_step(integrator, h);
        double factor = error == 0 ? most_growth : larger(safety / root(error, order), MOST_SHRINK);
        double next_dt = fabs(h) * smaller(factor, most_growth);
        if (error <= 1) {
            // A step that was cut short says little against the longer one.
            integrator->stats.dt = smaller(arrives ? larger(dt, next_dt) : next_dt, integrator->max_dt);
            integrator->last_h = h;
            integrator->has_dense_stages = false;
            return KD_OK;
        }
        integrator->stats.rejected_steps++;
        if (smaller(dt, fabs(h)) <= shortest)
            return give_up(integrator, h, error);
        dt = smaller(next_dt, SAFETY * dt);
    }
}

// The weight of one stage at a fraction s of the step:
//     s (F0 + (1 - s) (F1 + s (F2 + (1 - s) (F3 + ...)))),
// where F0 to F2 make the cubic through the values and slopes at both ends, and the tableau has the rest.
static double dense_weight(const kd_tableau *tableau, int stage, double s) {
    double whole = tableau->a[tableau->stages][stage];
    double opening = stage == 0, closing = stage == tableau->stages;
    const double hermite[] = {whole, opening - whole, 2 * whole - opening - closing};
    double weight = 0;
    for (int k = tableau->dense_rows + 2; k >= 0; k--)
        weight = (weight + (k < 3 ? hermite[k] : tableau->dense[k - 3][stage])) * (k % 2 ? 1 - s : s);
    return weight;
}

bool kd_dense_output(kd_integrator *integrator, double time) {
    kd_stepper *stepper = &integrator->stepper;
    const kd_tableau *tableau = stepper->scheme->tableau;
    const kd_point *from = integrator->before;
    double h = integrator->last_h, s = (time - from->time) / h;
    if (is_radau(integrator))
        return stepper->radau->sample(stepper, from, integrator->now, h, s, integrator->aside);
    if (!integrator->has_dense_stages)
        stepper->runge_kutta->stages(stepper, from, tableau->stages + 1, tableau->rows, h);
    integrator->has_dense_stages = true;

    double weights[KD_MAX_STAGES] = {0};
    for (int stage = 0; stage < tableau->rows; stage++)
        weights[stage] = dense_weight(tableau, stage, s);
    kd_blend blend = kd_blend_of(tableau, weights, s);
    return stepper->runge_kutta->finish(stepper, from, integrator->aside, &blend, h);
}
