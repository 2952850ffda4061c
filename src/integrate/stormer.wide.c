// Position Verlet, for a step that may change:
//     x' = x + (x - x_previous) h / h_previous + a h (h + h_previous) / 2.
// The difference of positions would cancel most of their digits, so it is carried along instead, as the
// last step's mean velocity (Henrici's summed form). The velocity is derived, and feeds only the force.
#include "integrate/sums.h"

static bool stormer_step(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    const double *a = kd_force_at(stepper, from);
    const kd_point start = *from, end = *to;
    size_t count = stepper->count;
    const double *last_mean_v = start.last_h != 0 ? start.carry : start.v;
    double kick = (h + from->last_h) / 2;
    for (size_t i = 0; i < count; i += DOUBLE_LANES) {
        wide_double dv = kick * load_force(a + i) + wd_load(start.v_error + i);
        store_compensated(end.carry + i, end.v_error + i, wd_load(last_mean_v + i), dv);
        wide_double mean_v = wd_load(end.carry + i);
        store_compensated(end.x + i, end.x_error + i, wd_load(start.x + i),
                          h * mean_v + wd_load(start.x_error + i));
    }

    if (!stepper->ignores_velocity)
        add_scaled(count, stepper->v, start.v, h, a);
    kd_evaluate(stepper, end.time, end.x, stepper->v, end.a);
    to->has_force = stepper->ignores_velocity;
    to->last_h = h;

    double_mask finite = wd_finite(wd_zero());
    for (size_t i = 0; i < count; i += DOUBLE_LANES) {
        wide_double v = wd_load(end.carry + i) + (h / 2) * load_force(end.a + i);
        wd_store(end.v + i, v);
        finite &= wd_finite(wd_load(end.x + i)) & wd_finite(v);
    }
    return wd_all(finite);
}

const kd_stormer_kernels KD_WIDE_NAME(kd_stormer) = {stormer_step};
