// Explicit Runge-Kutta steps, from any tableau.
#include "integrate/sums.h"

typedef enum destination {
    AS_POSITION, // into the stepper's x alone
    AS_STAGE,    // into its x and v
    AS_CHANGE,   // into its dx and dv
    AS_POINT,    // into `to`, compensated
} destination;

#define MOST_UNROLLED 4

KD_WIDE_INLINE bool apply_terms(kd_stepper *stepper, const kd_point *from, kd_point *to,
                                const kd_blend *blend, int terms, double h, destination into, bool unrolled) {
    // A local copy cannot be overwritten by the stores below, so it stays in registers.
    kd_blend_term copy[MOST_UNROLLED];
    const double *force_copy[MOST_UNROLLED];
    for (int j = 0; unrolled && j < terms; j++) {
        copy[j] = blend->terms[j];
        force_copy[j] = stepper->stage_force[copy[j].stage];
    }
    const kd_point start = *from, end = to ? *to : *from;
    double *out_x = into == AS_CHANGE ? stepper->dx : stepper->x;
    double *out_v = into == AS_CHANGE ? stepper->dv : stepper->v;
    double drift = blend->c * h;
    wide_double tainted = wd_zero();
    for (size_t i = 0, count = stepper->count; i < count; i += DOUBLE_LANES) {
        wide_double x = wd_load(start.x + i), v = wd_load(start.v + i);
        wide_double dx = wd_splat(-0.0),
                    dv = dx; // -0 is the sum of nothing, and adding it compiles to nothing
        for (int j = 0; j < terms; j++) {
            const kd_blend_term *term = unrolled ? &copy[j] : &blend->terms[j];
            wide_double a = load_force((unrolled ? force_copy[j] : stepper->stage_force[term->stage]) + i);
            dx += term->x_weight * a;
            dv += term->v_weight * a;
        }
        dx = drift * v + (h * h) * dx;
        dv = h * dv;
        if (into == AS_POINT) {
            x = store_compensated(end.x + i, end.x_error + i, x, dx + wd_load(start.x_error + i));
            v = store_compensated(end.v + i, end.v_error + i, v, dv + wd_load(start.v_error + i));
            tainted = taint(tainted, x, v);
            continue;
        }
        wd_store(out_x + i, into == AS_CHANGE ? dx : x + dx);
        if (into != AS_POSITION)
            wd_store(out_v + i, into == AS_CHANGE ? dv : v + dv);
    }
    return is_untainted(tainted);
}

// The counts that the fixed-step methods have are unrolled.
KD_WIDE_INLINE bool apply(kd_stepper *stepper, const kd_point *from, kd_point *to, const kd_blend *blend,
                          double h, destination into) {
    int terms = into == AS_POSITION ? blend->position_count : blend->count;
    switch (terms) {
    case 1: return apply_terms(stepper, from, to, blend, 1, h, into, true);
    case 2: return apply_terms(stepper, from, to, blend, 2, h, into, true);
    case 4: return apply_terms(stepper, from, to, blend, 4, h, into, true);
    default: return apply_terms(stepper, from, to, blend, terms, h, into, false);
    }
}

static void evaluate_stages(kd_stepper *stepper, const kd_point *from, int first_row, int end_row, double h) {
    for (int row = first_row; row < end_row; row++) {
        const kd_blend *blend = &stepper->rows[row];
        // A position does not need the force just before, so the processor overlaps two evaluations.
        if (stepper->ignores_velocity)
            apply(stepper, from, NULL, blend, h, AS_POSITION);
        else
            apply(stepper, from, NULL, blend, h, AS_STAGE);
        kd_evaluate(stepper, from->time + blend->c * h, stepper->x, stepper->v, stepper->stage_force[row]);
    }
}

static void blend_change(kd_stepper *stepper, const kd_point *from, const kd_blend *blend, double h) {
    apply_terms(stepper, from, NULL, blend, blend->count, h, AS_CHANGE, false);
}

static bool blend_point(kd_stepper *stepper, const kd_point *from, kd_point *to, const kd_blend *blend,
                        double h) {
    to->has_force = false;
    return apply(stepper, from, to, blend, h, AS_POINT);
}

static bool runge_kutta_step(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    int stages = stepper->scheme->tableau->stages;
    stepper->stage_force[0] = kd_force_at(stepper, from);
    evaluate_stages(stepper, from, 1, stages, h);
    return blend_point(stepper, from, to, &stepper->rows[stages], h);
}

const kd_runge_kutta_kernels KD_WIDE_NAME(kd_runge_kutta) = {runge_kutta_step, evaluate_stages, blend_change,
                                                             blend_point};
