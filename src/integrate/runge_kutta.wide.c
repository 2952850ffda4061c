// Explicit Runge-Kutta steps, from any tableau.
#include "integrate/sums.h"

// A blend, scaled for one step.
typedef struct scaled_blend {
    double drift;
    const double *force[KD_MAX_STAGES];
    double v_weight[KD_MAX_STAGES], x_weight[KD_MAX_STAGES];
} scaled_blend;

KD_WIDE_INLINE void scale_blend(scaled_blend *scaled, const kd_stepper *stepper, const kd_blend *blend,
                                int terms, double h) {
    scaled->drift = blend->c * h;
    for (int j = 0; j < terms; j++) {
        scaled->force[j] = stepper->stage_force[blend->terms[j].stage];
        scaled->v_weight[j] = blend->terms[j].v_weight * h;
        scaled->x_weight[j] = blend->terms[j].x_weight * h * h;
    }
}

typedef enum destination {
    AS_STAGE,  // into the stepper's x and v
    AS_CHANGE, // into its dx and dv
    AS_POINT,  // into `to`, compensated
} destination;

KD_WIDE_INLINE bool apply_terms(kd_stepper *stepper, const kd_point *from, kd_point *to,
                                const kd_blend *blend, int terms, double h, destination into) {
    scaled_blend scaled;
    scale_blend(&scaled, stepper, blend, terms, h);
    const kd_point start = *from, end = to ? *to : *from;
    double *out_x = into == AS_STAGE ? stepper->x : stepper->dx;
    double *out_v = into == AS_STAGE ? stepper->v : stepper->dv;
    wide_double tainted = wd_zero();
    for (size_t i = 0, count = stepper->count; i < count; i += DOUBLE_LANES) {
        wide_double x = wd_load(start.x + i), v = wd_load(start.v + i);
        wide_double a = wd_load(scaled.force[0] + i);
        wide_double dx = scaled.x_weight[0] * a, dv = scaled.v_weight[0] * a;
        for (int j = 1; j < terms; j++) {
            a = wd_load(scaled.force[j] + i);
            dx += scaled.x_weight[j] * a;
            dv += scaled.v_weight[j] * a;
        }
        dx += scaled.drift * v;
        if (into == AS_POINT) {
            x = store_compensated(end.x + i, end.x_error + i, x, dx + wd_load(start.x_error + i));
            v = store_compensated(end.v + i, end.v_error + i, v, dv + wd_load(start.v_error + i));
            tainted = taint(tainted, x, v);
        } else {
            wd_store(out_x + i, into == AS_STAGE ? x + dx : dx);
            wd_store(out_v + i, into == AS_STAGE ? v + dv : dv);
        }
    }
    return is_untainted(tainted);
}

// With a constant count of terms the weights stay in registers. These are the counts of the fixed-step
// methods.
KD_WIDE_INLINE bool apply(kd_stepper *stepper, const kd_point *from, kd_point *to, const kd_blend *blend,
                          double h, destination into) {
    switch (blend->count) {
    case 1: return apply_terms(stepper, from, to, blend, 1, h, into);
    case 2: return apply_terms(stepper, from, to, blend, 2, h, into);
    case 4: return apply_terms(stepper, from, to, blend, 4, h, into);
    default: return blend->count > 0 && apply_terms(stepper, from, to, blend, blend->count, h, into);
    }
}

static void evaluate_stage(kd_stepper *stepper, const kd_point *from, int row, double h) {
    const kd_blend *blend = &stepper->rows[row];
    apply(stepper, from, NULL, blend, h, AS_STAGE);
    kd_evaluate(stepper, from->time + blend->c * h, stepper->x, stepper->v, stepper->stage_force[row]);
}

static void blend_change(kd_stepper *stepper, const kd_point *from, const kd_blend *blend, double h) {
    apply(stepper, from, NULL, blend, h, AS_CHANGE);
}

static bool blend_point(kd_stepper *stepper, const kd_point *from, kd_point *to, const kd_blend *blend,
                        double h) {
    to->has_force = false;
    return apply(stepper, from, to, blend, h, AS_POINT);
}

static bool runge_kutta_step(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    int stages = stepper->scheme->tableau->stages;
    stepper->stage_force[0] = kd_force_at(stepper, from);
    for (int row = 1; row < stages; row++)
        evaluate_stage(stepper, from, row, h);
    return blend_point(stepper, from, to, &stepper->rows[stages], h);
}

const kd_runge_kutta_kernels KD_WIDE_NAME(kd_runge_kutta) = {runge_kutta_step, evaluate_stage, blend_change,
                                                             blend_point};
