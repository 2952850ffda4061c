// One pass over batches of links.
//
// A link that pulls along its direction after the drift, as in Jakobsen's method, acts like a drag on its own
// turning, and a pendulum soon stops. Along its direction before the drift (SHAKE: Ryckaert, Ciccotti and
// Berendsen, 1977) it keeps energy and angular momentum, but sideways waves grow once tension h^2 / (m
// length) nears 1. That number is about the strain that a pass finds, so the direction goes from old to new
// with it.
#include "world/solve/links.h"

#include "base/wide_quads.h"

#ifndef KK
#define KK 8
#endif
#define STRAIN_FOR_NEW_DIRECTION (1.0f / KK)
#define SHORTEST_WITH_DIRECTION 1e-9f

typedef struct wide_vec3 {
    wide_float x, y, z;
} wide_vec3;

KD_WIDE_INLINE wide_float dot(wide_vec3 a, wide_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KD_WIDE_INLINE wide_vec3 vectors_of(wide_quads records) {
    wide_quads columns = wq_transpose(records);
    return (wide_vec3){columns.part[0], columns.part[1], columns.part[2]};
}

typedef struct link_lanes {
    wide_vec3 gap, change; // from a to b now, and how much of that came in this substep
    wide_float length;
} link_lanes;

KD_WIDE_INLINE link_lanes measure(const kd_link_batch *batch, int lane, wide_quads apart,
                                  const kd_vec4 *before) {
    wide_quads apart_before = wq_sub(wq_gather(before, batch->b + lane), wq_gather(before, batch->a + lane));
    wide_vec3 since = vectors_of(apart);
    wide_vec3 gap = {wf_load(batch->gap[0] + lane) + since.x, wf_load(batch->gap[1] + lane) + since.y,
                     wf_load(batch->gap[2] + lane) + since.z};
    return (link_lanes){gap, vectors_of(wq_sub(apart, apart_before)), wf_sqrt(dot(gap, gap))};
}

// Negative if it is too short.
KD_WIDE_INLINE wide_float stretch_at(const kd_link_batch *batch, int lane, wide_float length) {
    return length - wf_clamp(length, wf_load(batch->min_length + lane), wf_load(batch->max_length + lane));
}

KD_WIDE_INLINE wide_float spring_shortening(const kd_link_batch *batch, const kd_spring_batch *springs,
                                            int lane, link_lanes link, wide_float stretch) {
    wide_vec3 old = {link.gap.x - link.change.x, link.gap.y - link.change.y, link.gap.z - link.change.z};
    wide_float old_stretch = stretch_at(batch, lane, wf_sqrt(dot(old, old)));
    wide_float shortening =
        wf_load(springs->of_old + lane) * old_stretch + wf_load(springs->of_new + lane) * stretch;

    // Damping must not make a string push, or a strut pull.
    float_mask has_play = wf_less(wf_load(batch->min_length + lane), wf_load(batch->max_length + lane));
    float_mask contrary = wf_less(shortening * (old_stretch + stretch), wf_zero());
    return wf_keep(~(has_play & contrary), shortening);
}

// The pull on `a`, as records, that takes `shortening` off each link when shared by inverse mass.
KD_WIDE_INLINE wide_quads pull(kd_link_batch *batch, int lane, link_lanes link, wide_float shortening) {
    wide_float size = shortening * wf_load(batch->mass + lane);
    wf_store(batch->pulled + lane, wf_load(batch->pulled + lane) + size);

    wide_vec3 gap = link.gap, change = link.change;
    wide_float length = link.length;
    float_mask turned_little = wf_less(4 * dot(change, change), length * length);
    wide_float old = wf_clamp(length - shortening * (1 / STRAIN_FOR_NEW_DIRECTION), wf_zero(), length);
    old = wf_keep(turned_little, old);

    float_mask coincide = wf_less(length, wf_splat(SHORTEST_WITH_DIRECTION));
    if (wf_any(coincide)) { // they part along x
        gap.x = wf_select(coincide, wf_splat(1), gap.x);
        length = wf_select(coincide, wf_splat(1), length);
    }
    wide_vec3 along = {length * gap.x - old * change.x, length * gap.y - old * change.y,
                       length * gap.z - old * change.z};
    wide_float scale = size * (length / dot(gap, along));
    return wq_transpose((wide_quads){{scale * along.x, scale * along.y, scale * along.z, wf_zero()}});
}

KD_WIDE_INLINE void solve_batch(kd_link_batch *batch, const kd_spring_batch *springs, kd_vec4 *shift,
                                const kd_vec4 *before) {
    for (int lane = 0; lane < KD_BATCH; lane += FLOAT_LANES) {
        wide_quads a = wq_gather(shift, batch->a + lane), b = wq_gather(shift, batch->b + lane);
        link_lanes link = measure(batch, lane, wq_sub(b, a), before);
        wide_float shortening = stretch_at(batch, lane, link.length);
        if (springs)
            shortening = spring_shortening(batch, springs, lane, link, shortening);
        wide_quads on_a = pull(batch, lane, link, shortening);
        wq_scatter(shift, batch->a + lane, wq_add(a, wq_mul(wq_spread_last(a), on_a)));
        wq_scatter(shift, batch->b + lane, wq_sub(b, wq_mul(wq_spread_last(b), on_a)));
    }
}

static void solve_links(uint32_t begin, uint32_t end, void *context) {
    const kd_link_run run = *(const kd_link_run *)context;
    kd_vec4 *shift = run.step->shift;
    const kd_vec4 *before = run.step->before;
    for (uint32_t i = begin; i < end; i++) {
        if (run.springs[i])
            solve_batch(&run.batches[i], run.springs[i], shift, before);
        else
            solve_batch(&run.batches[i], NULL, shift, before);
    }
}

static void solve_tethers(uint32_t begin, uint32_t end, void *context) {
    const kd_link_run run = *(const kd_link_run *)context;
    kd_vec4 *shift = run.step->shift;
    const kd_vec4 *before = run.step->before;
    for (kd_link_batch *batch = run.batches + begin; batch < run.batches + end; batch++) {
        for (int lane = 0; lane < KD_BATCH; lane += FLOAT_LANES) {
            wide_quads b = wq_gather(shift, batch->b + lane);
            link_lanes link = measure(batch, lane, wq_sub(b, wq_gather(shift, batch->a + lane)), before);
            wide_quads on_a = pull(batch, lane, link, stretch_at(batch, lane, link.length));
            wq_scatter(shift, batch->b + lane, wq_sub(b, wq_mul(wq_spread_last(b), on_a)));
        }
    }
}

const kd_link_kernels KD_WIDE_NAME(kd_links) = {solve_links, solve_tethers};
