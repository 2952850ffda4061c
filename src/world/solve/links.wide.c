// One pass over batches of links.
//
// A link that pulls along its direction after the drift, as in Jakobsen's method, acts like a drag on its own
// turning, and a pendulum soon stops. Along its direction before the drift (SHAKE: Ryckaert, Ciccotti and
// Berendsen, 1977) it keeps energy and angular momentum, but sideways waves grow once tension h^2 / (m
// length) nears 1. That number is about the strain that a pass finds, so the direction goes from old to new
// with it.
#include "world/solve/links.h"

#include "base/wide_vec3.h"

#define STRAIN_FOR_NEW_DIRECTION 0.125f
#define SHORTEST_WITH_DIRECTION 1e-9f

KD_WIDE_INLINE wide_vec3 vectors_of(wide_quads records) {
    return wv_of_columns(wq_transpose(records));
}

KD_WIDE_INLINE wide_vec3 load_vectors(const float from[3][KD_BATCH], uint32_t lane) {
    return (wide_vec3){wf_load(from[0] + lane), wf_load(from[1] + lane), wf_load(from[2] + lane)};
}

// A vector's worth of links, on its way through the phases.
typedef struct link_lanes {
    wide_quads a, b;       // the shifts of its ends
    wide_vec3 gap, change; // from a to b now, and how much of that came in this substep
    wide_float length;
    wide_vec3 along;  // the pull on a is along this,
    wide_float scale; // times this
} link_lanes;

KD_WIDE_INLINE void measure(link_lanes *link, const kd_link_batch *batch, uint32_t lane, const kd_vec4 *shift,
                            const kd_vec4 *before) {
    const uint32_t *a = batch->a + lane, *b = batch->b + lane;
    link->a = wq_gather_by(shift, a, 1);
    link->b = wq_gather_by(shift, b, 1);
    wide_quads apart = wq_sub(link->b, link->a);
    link->change = vectors_of(wq_sub(apart, wq_sub(wq_gather_by(before, b, 1), wq_gather_by(before, a, 1))));
    wide_vec3 gap = wv_add(load_vectors(batch->gap, lane), vectors_of(apart));
    link->gap = gap;
    link->length = wf_sqrt(wv_dot(gap, gap));
}

// Negative if it is too short.
KD_WIDE_INLINE wide_float stretch_at(const kd_link_batch *batch, uint32_t lane, wide_float length) {
    return length - wf_clamp(length, wf_load(batch->min_length + lane), wf_load(batch->max_length + lane));
}

KD_WIDE_INLINE wide_float spring_shortening(const link_lanes *link, const kd_link_batch *batch,
                                            const kd_spring_batch *springs, uint32_t lane,
                                            wide_float stretch) {
    wide_vec3 old = wv_sub(link->gap, link->change);
    wide_float old_stretch = stretch_at(batch, lane, wf_sqrt(wv_dot(old, old)));
    wide_float shortening =
        wf_load(springs->of_old + lane) * old_stretch + wf_load(springs->of_new + lane) * stretch;

    // Damping must not make a string push, or a strut pull.
    float_mask has_play = wf_less(wf_load(batch->min_length + lane), wf_load(batch->max_length + lane));
    float_mask contrary = wf_less(shortening * (old_stretch + stretch), wf_zero());
    return wf_keep(~(has_play & contrary), shortening);
}

// A soft spring that pushes keeps its old direction however far it has turned. Along the new one, it would
// gain energy each time that it passed through zero length.
KD_WIDE_INLINE void aim_soft_pushes(link_lanes *link, const kd_spring_batch *springs, uint32_t lane,
                                    wide_float size, float_mask turned_far) {
    float_mask pushes = turned_far & wf_less(size, wf_zero());
    if (!wf_any(pushes))
        return;
    wide_vec3 old = wv_sub(link->gap, link->change), along = link->along;
    wide_float old_length = wf_sqrt(wv_dot(old, old));
    pushes &= wf_less(wf_load(springs->of_new + lane), wf_load(springs->of_old + lane)) &
              wf_less(wf_splat(SHORTEST_WITH_DIRECTION), old_length);
    link->along = (wide_vec3){wf_select(pushes, old.x, along.x), wf_select(pushes, old.y, along.y),
                              wf_select(pushes, old.z, along.z)};
    link->scale = wf_select(pushes, size / old_length, link->scale);
}

// Finds the pull that, shared by inverse mass, takes the stretch off each link.
KD_WIDE_INLINE void aim(link_lanes *link, kd_link_batch *batch, const kd_spring_batch *springs,
                        uint32_t lane) {
    wide_vec3 gap = link->gap, change = link->change;
    wide_float length = link->length, shortening = stretch_at(batch, lane, length);
    if (springs)
        shortening = spring_shortening(link, batch, springs, lane, shortening);
    wide_float size = shortening * wf_load(batch->mass + lane);
    wf_store(batch->pulled + lane, wf_load(batch->pulled + lane) + size);

    float_mask turned_little = wf_less(4 * wv_dot(change, change), length * length);
    wide_float old = wf_clamp(length - shortening * (1 / STRAIN_FOR_NEW_DIRECTION), wf_zero(), length);
    old = wf_keep(turned_little, old);

    float_mask coincide = wf_less(length, wf_splat(SHORTEST_WITH_DIRECTION));
    if (wf_any(coincide)) { // they part along x
        gap.x = wf_select(coincide, wf_splat(1), gap.x);
        length = wf_select(coincide, wf_splat(1), length);
    }
    wide_vec3 along = wv_sub(wv_scale(length, gap), wv_scale(old, change));
    link->along = along;
    link->scale = size * (length / wv_dot(gap, along));
    if (springs)
        aim_soft_pushes(link, springs, lane, size, ~turned_little);
}

KD_WIDE_INLINE void pull(const link_lanes *link, const kd_link_batch *batch, uint32_t lane, kd_vec4 *shift,
                         bool moves_a) {
    wide_float scale = link->scale;
    wide_quads on_a = wq_transpose(
        (wide_quads){{scale * link->along.x, scale * link->along.y, scale * link->along.z, wf_zero()}});
    if (moves_a)
        wq_scatter_by(shift, batch->a + lane, 1, wq_add(link->a, wq_mul(wq_spread_last(link->a), on_a)));
    wq_scatter_by(shift, batch->b + lane, 1, wq_sub(link->b, wq_mul(wq_spread_last(link->b), on_a)));
}

// From gather to scatter is one long chain of dependent operations, too long for the processor to overlap
// with the next. So each phase is done for a block of vectors. Scalar code keeps to strict order.
#define BLOCK (FLOAT_LANES > 1 ? 4 : 1)

KD_WIDE_INLINE void solve_range(const kd_link_run *run, uint32_t begin, uint32_t end, bool tethers) {
    kd_vec4 *shift = run->step->shift;
    const kd_vec4 *before = run->step->before;
    kd_link_batch *batches = run->batches;
    const uint32_t in_batch = KD_BATCH / FLOAT_LANES, last = end * in_batch;
    link_lanes links[BLOCK];
    for (uint32_t first = begin * in_batch; first < last; first += BLOCK) {
        uint32_t stop = first + BLOCK < last ? first + BLOCK : last;
        for (uint32_t i = first; i < stop; i++)
            measure(&links[i - first], &batches[i / in_batch], i % in_batch * FLOAT_LANES, shift, before);
        for (uint32_t i = first; i < stop; i++)
            aim(&links[i - first], &batches[i / in_batch], tethers ? NULL : run->springs[i / in_batch],
                i % in_batch * FLOAT_LANES);
        for (uint32_t i = first; i < stop; i++)
            pull(&links[i - first], &batches[i / in_batch], i % in_batch * FLOAT_LANES, shift, !tethers);
    }
}

static void solve_links(uint32_t begin, uint32_t end, void *context) {
    solve_range(context, begin, end, false);
}

static void solve_tethers(uint32_t begin, uint32_t end, void *context) {
    solve_range(context, begin, end, true);
}

const kd_link_kernels KD_WIDE_NAME(kd_links) = {solve_links, solve_tethers};
