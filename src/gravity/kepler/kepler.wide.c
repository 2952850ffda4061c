#include "gravity/kepler/lanes.h"

// Lanes past the last body repeat it.
KD_WIDE_INLINE wide_double gather(const double *first, size_t bodies) {
    double lanes[DOUBLE_LANES];
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        lanes[lane] = first[3 * (lane < bodies ? lane : bodies - 1)];
    return wd_load(lanes);
}

KD_WIDE_INLINE void scatter(double *first, size_t bodies, wide_double values) {
    double lanes[DOUBLE_LANES];
    wd_store(lanes, values);
    for (size_t lane = 0; lane < bodies; lane++)
        first[3 * lane] = lanes[lane];
}

KD_WIDE_INLINE bool step_vector(double mu, double dt, size_t bodies, double *x, double *v) {
    kepler_lanes from;
    for (int axis = 0; axis < 3; axis++) {
        from.x[axis] = gather(x + axis, bodies);
        from.v[axis] = gather(v + axis, bodies);
    }
    kepler_lanes to = from;
    kepler_drift(wd_splat(mu), wd_splat(dt), &to);
    double_mask finite = wd_finite(to.x[0] + to.x[1] + to.x[2]) & wd_finite(to.v[0] + to.v[1] + to.v[2]);
    for (int axis = 0; axis < 3; axis++) {
        scatter(x + axis, bodies, wd_select(finite, to.x[axis], from.x[axis]));
        scatter(v + axis, bodies, wd_select(finite, to.v[axis], from.v[axis]));
    }
    return wd_all(finite);
}

static bool step(double mu, double dt, size_t count, double *positions, double *velocities) {
    bool finite = true;
    for (size_t i = 0; i < count; i += DOUBLE_LANES) {
        size_t bodies = count - i < DOUBLE_LANES ? count - i : DOUBLE_LANES;
        finite &= step_vector(mu, dt, bodies, positions + 3 * i, velocities + 3 * i);
    }
    return finite;
}

const kd_kepler_kernels KD_WIDE_NAME(kd_kepler_table) = {step};
