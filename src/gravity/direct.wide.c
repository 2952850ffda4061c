// The kernels of the direct sum: a_i = sum over j of G m_j d / (|d|^2 + softening^2)^(3/2), d = x_j - x_i.
#include "base/wide.h"
#include "gravity/gravity.h"

// A row's sum is kept as this many partial sums, in however many vectors that takes.
#define GROUP KD_MAX_DOUBLE_LANES
#define VECTORS_IN_GROUP (GROUP / DOUBLE_LANES)

typedef struct wide_vec3 {
    wide_double x, y, z;
} wide_vec3;

KD_WIDE_INLINE wide_vec3 positions_from(const kd_bodies *bodies, size_t first) {
    return (wide_vec3){wd_load(bodies->x + first), wd_load(bodies->y + first), wd_load(bodies->z + first)};
}

KD_WIDE_INLINE wide_vec3 position_of(const kd_bodies *bodies, size_t i) {
    return (wide_vec3){wd_splat(bodies->x[i]), wd_splat(bodies->y[i]), wd_splat(bodies->z[i])};
}

KD_WIDE_INLINE wide_vec3 minus(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

KD_WIDE_INLINE wide_vec3 plus_scaled(wide_vec3 sum, wide_double factor, wide_vec3 d) {
    return (wide_vec3){sum.x + factor * d.x, sum.y + factor * d.y, sum.z + factor * d.z};
}

KD_WIDE_INLINE wide_double softened_length2(wide_vec3 d, double softening2) {
    return (d.x * d.x + d.y * d.y) + (d.z * d.z + softening2);
}

KD_WIDE_INLINE void accelerate(const kd_bodies *bodies, size_t first, wide_double factor, wide_vec3 d) {
    wd_store(bodies->ax + first, wd_load(bodies->ax + first) + factor * d.x);
    wd_store(bodies->ay + first, wd_load(bodies->ay + first) + factor * d.y);
    wd_store(bodies->az + first, wd_load(bodies->az + first) + factor * d.z);
}

KD_WIDE_INLINE double add_up(const double *parts) {
    _Static_assert(GROUP == 4, "the sum below has four terms");
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

// Body i against whole groups of others.
KD_WIDE_INLINE void attract_row(const kd_bodies *bodies, size_t i, kd_span columns, double softening2) {
    wide_vec3 at = position_of(bodies, i), sums[VECTORS_IN_GROUP] = {0};
    double recoil = -bodies->gm[i];

    // A root and then a division take so long that one loop would fill the processor's queues with work that
    // waits for them. With a loop for each, the divider stays busy and the rest hides behind it.
    double cubes[KD_LARGEST_TILE];
    for (size_t j = columns.begin; j < columns.end; j += DOUBLE_LANES) {
        wide_double length2 = softened_length2(minus(positions_from(bodies, j), at), softening2);
        wd_store(cubes + (j - columns.begin), length2 * wd_sqrt(length2));
    }
    for (size_t group = columns.begin; group < columns.end; group += GROUP) {
        for (size_t k = 0; k < VECTORS_IN_GROUP; k++) {
            size_t j = group + k * DOUBLE_LANES;
            wide_vec3 d = minus(positions_from(bodies, j), at);
            wide_double weight = 1 / wd_load(cubes + (j - columns.begin));
            sums[k] = plus_scaled(sums[k], wd_load(bodies->gm + j) * weight, d);
            accelerate(bodies, j, recoil * weight, d);
        }
    }

    double x[GROUP], y[GROUP], z[GROUP];
    for (size_t k = 0; k < VECTORS_IN_GROUP; k++) {
        wd_store(x + k * DOUBLE_LANES, sums[k].x);
        wd_store(y + k * DOUBLE_LANES, sums[k].y);
        wd_store(z + k * DOUBLE_LANES, sums[k].z);
    }
    bodies->ax[i] += add_up(x);
    bodies->ay[i] += add_up(y);
    bodies->az[i] += add_up(z);
}

static void attract_pair(const kd_bodies *bodies, size_t i, size_t j, double softening2) {
    double x = bodies->x[j] - bodies->x[i], y = bodies->y[j] - bodies->y[i], z = bodies->z[j] - bodies->z[i];
    double length2 = (x * x + y * y) + (z * z + softening2), weight = 1 / (length2 * sqrt(length2));
    double on_i = bodies->gm[j] * weight, on_j = bodies->gm[i] * weight;
    bodies->ax[i] += on_i * x, bodies->ay[i] += on_i * y, bodies->az[i] += on_i * z;
    bodies->ax[j] -= on_j * x, bodies->ay[j] -= on_j * y, bodies->az[j] -= on_j * z;
}

static void attract(const kd_bodies *shared, kd_span rows, kd_span columns, double softening2) {
    const kd_bodies bodies = *shared; // a copy that no store can alias stays in registers
    bool diagonal = rows.begin == columns.begin;
    for (size_t i = rows.begin; i < rows.end; i++) {
        if (diagonal) {
            columns.end = i - i % GROUP;
            for (size_t j = columns.end; j < i; j++)
                attract_pair(shared, i, j, softening2);
        }
        attract_row(&bodies, i, columns, softening2);
    }
}

// Here and below a lane is a target, which takes its sources in order. Lanes past the end hold nothing of
// use.
static void pull(const kd_bodies *targets, kd_span span, const kd_bodies *sources, double softening2) {
    if (sources->count == 0)
        return;
    for (size_t i = span.begin; i < span.end; i += DOUBLE_LANES) {
        wide_vec3 at = positions_from(targets, i), sum = {0};
        for (size_t j = 0; j < sources->count; j++) {
            wide_vec3 d = minus(position_of(sources, j), at);
            wide_double length2 = softened_length2(d, softening2);
            sum = plus_scaled(sum, sources->gm[j] / (length2 * wd_sqrt(length2)), d);
        }
        accelerate(targets, i, wd_splat(1), sum);
    }
}

static void deepen(const kd_bodies *targets, kd_span span, const kd_bodies *sources, double softening2) {
    static const double lane_numbers[GROUP] = {0, 1, 2, 3};
    bool triangle = targets == sources;
    for (size_t i = span.begin; i < span.end; i += DOUBLE_LANES) {
        wide_vec3 at = positions_from(targets, i);
        wide_double rounded = wd_load(targets->depth + i), lost = wd_zero();
        size_t end = triangle && i + DOUBLE_LANES < sources->count ? i + DOUBLE_LANES : sources->count;
        for (size_t j = 0; j < end; j++) {
            wide_double length2 = softened_length2(minus(position_of(sources, j), at), softening2);
            wide_double term = sources->gm[j] / wd_sqrt(length2);
            if (triangle && j >= i)
                term = wd_keep(wd_less(wd_splat((double)(j - i)), wd_load(lane_numbers)), term);
            wide_double next = rounded + term, taken = next - rounded; // as in kd_tally
            lost += (rounded - (next - taken)) + (term - taken);
            rounded = next;
        }
        wd_store(targets->depth + i, rounded + lost);
    }
}

const kd_gravity_kernels KD_WIDE_NAME(kd_gravity_kernels) = {attract, pull, deepen};
