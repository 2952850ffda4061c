// Symplectic steps: kicks and drifts in turn. They add up in dx and dv, apart from the state, so that a
// step rounds the state once however many stages it has.
#include "integrate/sums.h"

// dv += kick a, then dx += drift v. The changes so far come from `dx` and `dv`; `a` is NULL for no kick.
KD_WIDE_INLINE void kick_drift(kd_stepper *stepper, const kd_point *from, const double *dx, const double *dv,
                               double kick, const double *a, double drift) {
    const double *x = from->x, *v = from->v;
    double *new_dx = stepper->dx, *new_dv = stepper->dv, *new_x = stepper->x;
    for (size_t i = 0, count = stepper->count; i < count; i += DOUBLE_LANES) {
        wide_double kicked = wd_load(dv + i);
        // Written so that little waits for the force: a small system is bound by that latency.
        wide_double drifted = wd_load(dx + i) + drift * (wd_load(v + i) + kicked);
        if (a) {
            wide_double force = load_force(a + i);
            kicked += kick * force;
            drifted += (drift * kick) * force;
        }
        wd_store(new_dv + i, kicked);
        wd_store(new_dx + i, drifted);
        wd_store(new_x + i, wd_load(x + i) + drifted);
    }
}

static bool close_step(const kd_stepper *stepper, const kd_point *from, kd_point *to, double kick,
                       const double *a) {
    const kd_point start = *from, end = *to;
    const double *dx = stepper->dx, *dv = stepper->dv;
    wide_double lost = wd_zero();
    for (size_t i = 0, count = stepper->count; i < count; i += DOUBLE_LANES) {
        wide_double kicked = a ? wd_load(dv + i) + kick * load_force(a + i) : wd_load(dv + i);
        lost += store_compensated(end.x + i, end.x_error + i, wd_load(start.x + i), wd_load(dx + i)) +
                store_compensated(end.v + i, end.v_error + i, wd_load(start.v + i), kicked);
    }
    return wd_all(wd_finite(lost));
}

static double stage_time(const kd_point *from, const kd_point *to, double elapsed, bool is_last) {
    return is_last ? to->time : from->time + elapsed;
}

static bool splitting_step(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    const kd_splitting table = *stepper->scheme->splitting;
    const double *a = table.kick[0] != 0 ? kd_force_at(stepper, from) : NULL;
    const double *dx = from->x_error, *dv = from->v_error;
    double drifted = 0;
    for (int k = 0; k < table.drifts; k++) {
        kick_drift(stepper, from, dx, dv, table.kick[k] * h, a, table.drift[k] * h);
        dx = stepper->dx;
        dv = stepper->dv;
        drifted += table.drift[k];
        a = table.kick[k + 1] != 0 ? to->a : NULL;
        if (a)
            kd_evaluate(stepper, stage_time(from, to, drifted * h, k + 1 == table.drifts), stepper->x, NULL,
                        to->a);
    }
    to->has_force = a != NULL;
    return close_step(stepper, from, to, table.kick[table.drifts] * h, a);
}

// The state that the velocity v + dv belongs to: the position is carried `ahead` to that velocity's time.
static void stage_at_velocity(kd_stepper *stepper, const kd_point *from, double ahead) {
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        wide_double v = wd_load(from->v + i) + wd_load(stepper->dv + i);
        wd_store(stepper->v + i, v);
        wd_store(stepper->x + i, wd_load(from->x + i) + (wd_load(stepper->dx + i) + ahead * v));
    }
}

// A kick needs the velocity at the position's time, which is not the one at hand; using that one costs all
// but the first order. So a second velocity w travels with the position (Hellstrom and Mikkola 2010):
//     x' = v,   v' = a(x, w),   w' = a(x, v),   and w = v as each step begins.
// Each of the three is solved exactly while the others stand still, and a table for two parts serves for
// three at the same order (McLachlan 1995) if w is kicked where the drift passes v's time.
static bool splitting_step_with_velocity(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    const kd_scheme *scheme = stepper->scheme;
    const kd_splitting table =
        *(scheme->splitting_with_velocity ? scheme->splitting_with_velocity : scheme->splitting);
    size_t count = stepper->count;
    const double *a = kd_force_at(stepper, from);
    const double *dx = from->x_error, *dv = from->v_error, *dw = from->v_error;
    double kicked = 0, drifted = 0;
    for (int k = 0; k < table.drifts; k++) {
        kick_drift(stepper, from, dx, dv, table.kick[k] * h, a, table.drift[k] * h);
        dx = stepper->dx;
        dv = stepper->dv;
        kicked += table.kick[k];
        drifted += table.drift[k];
        if (table.kick[k + 1] == 0)
            break;

        // At second order w may be a plain prediction from the force at hand.
        if (kicked != 0 && scheme->info.order > 2) {
            stage_at_velocity(stepper, from, (kicked - drifted) * h);
            kd_evaluate(stepper, from->time + kicked * h, stepper->x, stepper->v, to->a);
            add_scaled(count, stepper->x, from->x, 1, dx);
            a = to->a;
        }
        add_scaled(count, stepper->dw, dw, table.drift[k] * h, a);
        dw = stepper->dw;
        add_scaled(count, stepper->v, from->v, 1, dw);
        kd_evaluate(stepper, stage_time(from, to, drifted * h, k + 1 == table.drifts), stepper->x, stepper->v,
                    to->a);
        a = to->a;
    }
    to->has_force = false;
    return close_step(stepper, from, to, table.kick[table.drifts] * h, a);
}

const kd_splitting_kernels KD_WIDE_NAME(kd_splitting_steps) = {splitting_step, splitting_step_with_velocity};
