// Explicit Runge-Kutta steps, from any tableau.
#include "integrate/sums.h"

typedef enum destination {
    AS_POSITION, // into the stepper's x alone
    AS_STAGE,    // into its x and v
    AS_CHANGE,   // into its dx and dv
    AS_POINT,    // into `to`, compensated
} destination;

#define MOST_UNROLLED 4
#define NOT_UNROLLED (-1)

// A sum of forces, times a power of the step. A short one is copied here with its weights scaled, where
// no store can touch it, so it stays in registers.
typedef struct scaled_sum {
    const kd_force_sum *sum;
    double *const *stage_force;
    double scale;
    const double *force[MOST_UNROLLED];
    double weight[MOST_UNROLLED];
} scaled_sum;

KD_WIDE_INLINE scaled_sum scale_sum(const kd_stepper *stepper, const kd_force_sum *sum, int unrolled,
                                    double scale) {
    scaled_sum scaled = {sum, stepper->stage_force, scale};
    for (int j = 0; j < unrolled; j++) {
        scaled.force[j] = stepper->stage_force[sum->stage[j]];
        scaled.weight[j] = sum->weight[j] * scale;
    }
    return scaled;
}

KD_WIDE_INLINE wide_double sum_at(const scaled_sum *scaled, int unrolled, size_t i) {
    wide_double total = wd_splat(-0.0); // the one number whose addition compiles to nothing
    for (int j = 0; j < unrolled; j++)
        total += scaled->weight[j] * load_force(scaled->force[j] + i);
    if (unrolled != NOT_UNROLLED)
        return total;
    for (int j = 0; j < scaled->sum->count; j++)
        total += scaled->sum->weight[j] * load_force(scaled->stage_force[scaled->sum->stage[j]] + i);
    return scaled->scale * total;
}

KD_WIDE_INLINE bool apply_sums(kd_stepper *stepper, const kd_point *from, kd_point *to, const kd_blend *blend,
                               double h, destination into, int x_terms, int v_terms) {
    const scaled_sum x_sum = scale_sum(stepper, &blend->x, x_terms, h * h);
    const scaled_sum v_sum = scale_sum(stepper, &blend->v, v_terms, h);
    const kd_point start = *from, end = to ? *to : *from;
    double *out_x = into == AS_CHANGE ? stepper->dx : stepper->x;
    double *out_v = into == AS_CHANGE ? stepper->dv : stepper->v;
    double drift = blend->c * h;
    wide_double lost = wd_zero();
    for (size_t i = 0, count = stepper->count; i < count; i += DOUBLE_LANES) {
        wide_double x = wd_load(start.x + i), v = wd_load(start.v + i);
        wide_double dx = drift * v + sum_at(&x_sum, x_terms, i);
        wide_double dv = into == AS_POSITION ? wd_zero() : sum_at(&v_sum, v_terms, i);
        if (into == AS_POINT) {
            lost += store_compensated(end.x + i, end.x_error + i, x, dx + wd_load(start.x_error + i)) +
                    store_compensated(end.v + i, end.v_error + i, v, dv + wd_load(start.v_error + i));
            continue;
        }
        wd_store(out_x + i, into == AS_CHANGE ? dx : x + dx);
        if (into != AS_POSITION)
            wd_store(out_v + i, into == AS_CHANGE ? dv : v + dv);
    }
    return wd_all(wd_finite(lost));
}

// The shapes that Euler, midpoint and RK4 have are unrolled.
KD_WIDE_INLINE bool apply(kd_stepper *stepper, const kd_point *from, kd_point *to, const kd_blend *blend,
                          double h, destination into) {
    if (blend->x.count == 0 && blend->v.count == 1)
        return apply_sums(stepper, from, to, blend, h, into, 0, 1);
    if (blend->x.count == 1 && blend->v.count == 1)
        return apply_sums(stepper, from, to, blend, h, into, 1, 1);
    if (into == AS_POINT && blend->x.count == 3 && blend->v.count == 4)
        return apply_sums(stepper, from, to, blend, h, into, 3, 4);
    return apply_sums(stepper, from, to, blend, h, into, NOT_UNROLLED, NOT_UNROLLED);
}

static void evaluate_stages(kd_stepper *stepper, const kd_point *from, int first_row, int end_row, double h) {
    for (int row = first_row; row < end_row; row++) {
        const kd_blend *blend = &stepper->rows[row];
        if (stepper->ignores_velocity)
            apply(stepper, from, NULL, blend, h, AS_POSITION);
        else
            apply(stepper, from, NULL, blend, h, AS_STAGE);
        kd_evaluate(stepper, from->time + blend->c * h, stepper->x, stepper->v, stepper->stage_force[row]);
    }
}

static void blend_change(kd_stepper *stepper, const kd_point *from, const kd_blend *blend, double h) {
    apply_sums(stepper, from, NULL, blend, h, AS_CHANGE, NOT_UNROLLED, NOT_UNROLLED);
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
