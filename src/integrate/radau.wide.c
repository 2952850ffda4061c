// The Gauss-Radau step (radau.h). In the stepper, dw holds each force's noise, and dv how many times that
// noise the force at the last node has yet to settle.
#include "integrate/radau.h"
#include "integrate/sums.h"

#include <float.h>

#define LAST (KD_RADAU_NODES - 1)
#define MOST_SWEEPS 16
#define LONGEST_PREDICTION 20 // in lengths of the step before

// In units of a force's noise.
#define SETTLED 1e-4
#define STALLED 100
#define NOISE_IN_LAST_TERM 1e4 // the sum of the sizes of the weights that make g_7 of the forces

// The most that the rounding of the time may loosen the tolerance to. A step is still good to rounding there.
#define LOOSEST_FOR_TIME 1e-5

#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define UNROLLED
#endif

static double largest_lane(wide_double values) {
    double lanes[DOUBLE_LANES], largest = 0;
    wd_store(lanes, values);
    for (int i = 0; i < DOUBLE_LANES; i++)
        largest = lanes[i] > largest ? lanes[i] : largest;
    return largest;
}

// The sum of weight[k] g_k, from the smallest term. `g` points into the first of the arrays.
KD_WIDE_INLINE wide_double series(const double *weight, const double *g, size_t stride) {
    wide_double sum = weight[LAST] * wd_load(g + LAST * stride);
    UNROLLED
    for (int k = LAST - 1; k >= 0; k--)
        sum += weight[k] * wd_load(g + (size_t)k * stride);
    return sum;
}

static void predict(const kd_stepper *stepper, const kd_point *from, double *g, double h) {
    size_t stride = stepper->stride;
    memcpy(g, from->a, stride * sizeof(double));
    if (fabs(h) >= LONGEST_PREDICTION * fabs(from->last_h)) {
        memset(g + stride, 0, LAST * stride * sizeof(double));
        return;
    }
    double shift[KD_RADAU_NODES][KD_RADAU_NODES];
    kd_radau_shift(h / from->last_h, shift);
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        UNROLLED
        for (size_t k = 1; k <= LAST; k++) {
            wide_double sum = wd_zero();
            UNROLLED
            for (size_t m = LAST; m >= k; m--)
                sum += shift[m][k] * wd_load(from->carry + m * stride + i);
            wd_store(g + k * stride + i, sum);
        }
    }
}

// Evaluates the force at node n, and corrects g_n to fit it. Leaves the last node's correction in dx.
KD_WIDE_INLINE void visit(kd_stepper *stepper, const kd_point *from, double *g, double h, size_t n) {
    const kd_radau_integrals *node = &stepper->radau_tables->to_node[n];
    const double *inverse_gap = stepper->radau_tables->inverse_gap[n];
    const kd_point start = *from;
    size_t count = stepper->count, stride = stepper->stride;
    double *x = stepper->x, *v = stepper->v, *a = stepper->stage_force[n], *correction = stepper->dx;
    double elapsed = node->s * h;
    for (size_t i = 0; i < count; i += DOUBLE_LANES) {
        wide_double bend = h * (h * series(node->twice, g + i, stride));
        wide_double drift = elapsed * wd_load(start.v + i) + wd_load(start.x_error + i);
        wd_store(x + i, wd_load(start.x + i) + (drift + bend));
    }
    for (size_t i = 0; i < count && !stepper->ignores_velocity; i += DOUBLE_LANES) {
        wide_double dv = h * series(node->once, g + i, stride) + wd_load(start.v_error + i);
        wd_store(v + i, wd_load(start.v + i) + dv);
    }
    kd_evaluate(stepper, start.time + elapsed, x, v, a);
    for (size_t i = 0; i < count; i += DOUBLE_LANES) {
        wide_double difference = load_force(a + i);
        UNROLLED
        for (size_t k = 0; k < n; k++)
            difference = (difference - wd_load(g + k * stride + i)) * inverse_gap[k];
        if (n == LAST)
            wd_store(correction + i, difference - wd_load(g + n * stride + i));
        wd_store(g + n * stride + i, difference);
    }
}

KD_WIDE_INLINE wide_double force_size(const kd_stepper *stepper, const double *g, size_t i) {
    return wd_max(wd_abs(wd_load(g + i)), wd_abs(wd_load(stepper->stage_force[LAST] + i)));
}

// A change of force is noise if it is a few roundings of the largest force, from which it may have cancelled,
// or moves its coordinate by less than a rounding. Without this, a body in balance would stall the run.
static void estimate_noise(kd_stepper *stepper, const kd_point *from, const double *g, double h) {
    wide_double forces = wd_zero(), positions = wd_zero();
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        forces = wd_max(forces, force_size(stepper, g, i));
        positions = wd_max(positions, wd_abs(wd_load(from->x + i)));
    }
    double of_force = 10 * DBL_EPSILON * largest_lane(forces) + DBL_MIN;
    double of_all = 1e-3 * largest_lane(positions), rate = 1 / (fabs(h) + DBL_MIN);
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        wide_double reach = wd_abs(wd_load(from->x + i)) + wd_abs(h * wd_load(from->v + i)) + of_all;
        wd_store(stepper->dw + i, 0.1 * DBL_EPSILON * reach * rate * rate + of_force);
    }
}

// The largest of the last corrections, over its noise. NaN if one is not finite.
static double measure_unrest(kd_stepper *stepper) {
    wide_double worst = wd_zero();
    double_mask finite = wd_finite(worst);
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        wide_double correction = wd_abs(wd_load(stepper->dx + i));
        wide_double unrest = correction / (NOISE_IN_LAST_TERM * wd_load(stepper->dw + i));
        wd_store(stepper->dv + i, unrest);
        finite &= wd_finite(correction);
        worst = wd_max(worst, unrest);
    }
    return wd_all(finite) ? largest_lane(worst) : NAN;
}

// Sweeps over the nodes until the polynomial settles, or stops improving. False if it is not finite.
static bool iterate(kd_stepper *stepper, const kd_point *from, double *g, double h) {
    double before = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        UNROLLED
        for (size_t n = 1; n <= LAST; n++)
            visit(stepper, from, g, h, n);
        if (sweep == 0)
            estimate_noise(stepper, from, g, h);
        double unrest = measure_unrest(stepper);
        if (isnan(unrest))
            return false;
        // The next correction would be about unrest^2 / before.
        if (sweep > 0 && isfinite(before) && unrest * unrest <= SETTLED * before) {
            memset(stepper->dv, 0, stepper->count * sizeof(double));
            break;
        }
        if (sweep > 1 && unrest >= before)
            break;
        before = unrest;
    }
    return true;
}

// Stores from + (h (s v + h x_sum), h v_sum) at index i, and returns what store_compensated does.
KD_WIDE_INLINE wide_double arrive(const kd_point *from, kd_point *to, size_t i, double h, double s,
                                  wide_double x_sum, wide_double v_sum) {
    wide_double v = wd_load(from->v + i), v_error = wd_load(from->v_error + i);
    wide_double dx = (s * h) * v + (h * (h * x_sum + s * v_error) + wd_load(from->x_error + i));
    return store_compensated(to->x + i, to->x_error + i, wd_load(from->x + i), dx) +
           store_compensated(to->v + i, to->v_error + i, v, h * v_sum + v_error);
}

static bool radau_step(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    kd_force_at(stepper, from);
    predict(stepper, from, to->carry, h);
    bool finite = iterate(stepper, from, to->carry, h);
    to->has_force = false;
    to->last_h = h;

    // From the forces themselves, since the rounding of the tables has biased the g_k.
    wide_double lost = wd_zero();
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        wide_double a = wd_load(from->a + i), x_sum = wd_zero(), v_sum = wd_zero();
        UNROLLED
        for (int n = 1; n <= LAST; n++) {
            wide_double change = wd_load(stepper->stage_force[n] + i) - a;
            x_sum += kd_radau_x_weights[n] * change;
            v_sum += kd_radau_v_weights[n] * change;
        }
        lost += arrive(from, to, i, h, 1, 0.5 * a + x_sum, a + v_sum);
    }
    return finite && wd_all(wd_finite(lost));
}

// The last term of each coordinate's force against that force, so that neither units nor a stronger
// neighbour matter. A force that depends on time is also noisy by its slope times the time's rounding.
static double radau_excess(kd_stepper *stepper, const kd_point *to, double tolerance) {
    const double *g = to->carry;
    double blur = NOISE_IN_LAST_TERM * DBL_EPSILON * fabs(to->time / to->last_h);
    wide_double worst = wd_zero();
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES) {
        wide_double size = force_size(stepper, g, i), slope = wd_abs(wd_load(g + stepper->stride + i));
        wide_double allowed = tolerance * size + wd_min(blur * slope, LOOSEST_FOR_TIME * size) +
                              NOISE_IN_LAST_TERM * wd_load(stepper->dw + i);
        wide_double excess = wd_abs(wd_load(g + LAST * stepper->stride + i)) / allowed;
        double_mask unsettled = wd_less(wd_splat(STALLED), wd_load(stepper->dv + i));
        excess += wd_keep(unsettled, wd_splat(2 * KD_RADAU_MOST_EXCESS));
        wd_store(stepper->dx + i, excess);
        worst = wd_max(worst, excess);
    }
    return largest_lane(worst);
}

static bool radau_sample(const kd_stepper *stepper, const kd_point *from, const kd_point *to, double h,
                         double s, kd_point *sample) {
    const kd_radau_integrals integrals = kd_radau_integrals_to(s);
    wide_double lost = wd_zero();
    for (size_t i = 0; i < stepper->count; i += DOUBLE_LANES)
        lost += arrive(from, sample, i, h, s, series(integrals.twice, to->carry + i, stepper->stride),
                       series(integrals.once, to->carry + i, stepper->stride));

    // An event may end the step here. The polynomial then still serves samples, but predicts nothing.
    memcpy(sample->carry, to->carry, stepper->carry_count * sizeof(double));
    sample->last_h = 0;
    sample->has_force = false;
    return wd_all(wd_finite(lost));
}

const kd_radau_kernels KD_WIDE_NAME(kd_radau) = {radau_step, radau_excess, radau_sample};
