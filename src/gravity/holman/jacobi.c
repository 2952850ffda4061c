// Choosing the chain of Jacobi coordinates.
#include "gravity/holman/jacobi.h"

#include <kickdrift/math.h>

#include <float.h>
#include <string.h>

#define HEAD_SIZE kd_round_up(sizeof(kd_jacobi) / sizeof(double) + 1, KD_MAX_DOUBLE_LANES)
#define COLUMNS 14

size_t kd_jacobi_size(size_t bodies) {
    return HEAD_SIZE + COLUMNS * kd_jacobi_stride(bodies);
}

// What is known of each body, by its index. It lives in the frame's scratch.
typedef struct census {
    double *gm, *is_free, *key;
} census;

static census take_census(kd_jacobi *frame, const kd_gravity *gravity) {
    size_t stride = frame->stride = kd_jacobi_stride(gravity->count);
    frame->mu = (double *)frame + HEAD_SIZE;
    frame->share = frame->mu + stride;
    frame->hill = frame->share + stride;
    frame->order = frame->hill + stride;
    frame->pull = frame->order + stride;
    frame->scratch = frame->pull + 3 * stride;
    frame->offset = (size_t *)(frame->scratch + 6 * stride);

    census all = {frame->scratch, frame->scratch + stride, frame->scratch + 2 * stride};
    const kd_bodies *groups[] = {&gravity->movers, &gravity->probes, &gravity->anchors, &gravity->markers};
    for (size_t group = 0; group < KD_COUNT_OF(groups); group++) {
        for (size_t i = 0; i < groups[group]->count; i++) {
            all.gm[groups[group]->offset[i] / 3] = groups[group]->gm[i];
            all.is_free[groups[group]->offset[i] / 3] = group < 2;
        }
    }
    return all;
}

// Shell's sort, since qsort may allocate.
static void sort_by_key(double *order, size_t count, const double *key) {
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < count; i++) {
            double body = order[i];
            size_t j = i;
            for (; j >= gap && key[(size_t)order[j - gap]] > key[(size_t)body]; j -= gap)
                order[j] = order[j - gap];
            order[j] = body;
        }
    }
}

void kd_jacobi_sort(kd_jacobi *frame, const kd_gravity *gravity, const double *position, double *order) {
    census all = take_census(frame, gravity);
    size_t centre = 0;
    for (size_t i = 1; i < gravity->count; i++)
        if (all.gm[i] > all.gm[centre])
            centre = i;
    for (size_t i = 0; i < gravity->count; i++) {
        const double *at = position + 3 * i, *from = position + 3 * centre;
        double x = at[0] - from[0], y = at[1] - from[1], z = at[2] - from[2];
        all.key[i] = all.is_free[i] != 0 ? -1 / (x * x + y * y + z * z + DBL_MIN) : 1;
        order[i] = (double)i;
    }
    all.key[centre] = -INFINITY;
    sort_by_key(order, gravity->count, all.key);
}

void kd_jacobi_arrange(kd_jacobi *frame, const kd_gravity *gravity, const double *order) {
    census all = take_census(frame, gravity);
    memcpy(frame->order, order, gravity->count * sizeof(double));
    memset(frame->pull, 0, 3 * frame->stride * sizeof(double));
    size_t centre = (size_t)order[0], slot = 0, next = 1;
    double inside = all.gm[centre];
    for (; next < gravity->count && all.is_free[(size_t)order[next]] != 0; next++, slot++) {
        size_t body = (size_t)order[next];
        double recoil = all.is_free[centre] * all.gm[body], hill_cubed = all.gm[body] / (3 * all.gm[centre]);
        inside += recoil;
        frame->offset[slot] = 3 * body;
        frame->mu[slot] = inside;
        frame->share[slot] = recoil / inside;
        frame->hill[slot] = kd_pow(hill_cubed, 1.0 / 3);
    }
    frame->planets = slot;
    for (; slot % KD_MAX_DOUBLE_LANES != 0; slot++)
        frame->mu[slot] = inside;
    frame->barycentre = slot;
    frame->offset[slot++] = 3 * centre;
    for (; next < gravity->count; next++)
        frame->offset[slot++] = 3 * (size_t)order[next];
    frame->slots = slot;

    size_t massive = gravity->movers.count + gravity->anchors.count;
    bool is_pair = massive == 2 && frame->planets == 1 && frame->hill[0] > 0;
    frame->unperturbed = (massive == 1 || is_pair) && gravity->softening2 == 0 && !gravity->extra;
}
