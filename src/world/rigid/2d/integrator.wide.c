#include "world/rigid/integrator.h"

#include "base/wide_quads.h"

#define MOST_TURN 100.0f // in a substep; it only keeps the powers below finite

static const uint32_t in_order[KD_STATE_BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7};

// A turn by x is (1 - t^2, 2 t) / (1 + t^2) with t = tan(x / 2). However rough t is, that has unit length.
KD_WIDE_INLINE void drift_lanes(const kd_body_states *states, size_t first, float h) {
    wide_quads rates = wq_transpose(wq_gather(states->velocity + first, in_order));
    wide_quads pose = wq_transpose(wq_gather(states->pose + first, in_order));
    wide_float turn = h * rates.part[2], x = wf_clamp(turn, wf_splat(-MOST_TURN), wf_splat(MOST_TURN));
    wide_float t = x * (0.5f + x * x * (1.0f / 24 + x * x * (1.0f / 240))), scale = 1.0f / (1.0f + t * t);
    wide_float cosine = (1.0f - t * t) * scale, sine = (t + t) * scale;
    rates.part[3] += turn;
    pose = (wide_quads){{pose.part[0] + h * rates.part[0], pose.part[1] + h * rates.part[1],
                         cosine * pose.part[2] - sine * pose.part[3],
                         sine * pose.part[2] + cosine * pose.part[3]}};
    wq_scatter(states->velocity + first, in_order, wq_transpose(rates));
    wq_scatter(states->pose + first, in_order, wq_transpose(pose));
}

KD_WIDE_INLINE unsigned unsafe_lanes(const kd_body_states *states, size_t first, const kd_watch_block *watch,
                                     int lane) {
    wide_float angle = wq_transpose(wq_gather(states->velocity + first, in_order)).part[3];
    wide_quads pose = wq_transpose(wq_gather(states->pose + first, in_order));
    wide_float outside =
        wf_max(wf_abs(pose.part[0] - wf_load(watch->centre[0] + lane)) - wf_load(watch->half[0] + lane),
               wf_abs(pose.part[1] - wf_load(watch->centre[1] + lane)) - wf_load(watch->half[1] + lane));
    return wf_lanes_set(wf_less(wf_zero(), outside + wf_load(watch->offset + lane) * wf_abs(angle)));
}

// These read a block's records as plain floats.
KD_WIDE_INLINE void update_velocities(const kd_body_integrator *all, size_t first, unsigned pending) {
    static const float without_angle[2 * KD_QUAD] = {1, 1, 1, 0, 1, 1, 1, 0};
    float *velocity = (float *)(all->group->bodies.velocity + first),
          *warm_start = all->warm_start + KD_QUAD * first;
    const float *mark = all->mark + KD_QUAD * first, *decay = all->decay + KD_QUAD * first,
                *kick = all->kick + KD_QUAD * first;
    for (int i = 0; i < KD_QUAD * KD_STATE_BLOCK; i += FLOAT_LANES) {
        wide_float v = wf_load(velocity + i), warmth = wf_load(warm_start + i);
        if (pending & KD_ADD_TO_WARM_START)
            wf_store(warm_start + i,
                     warmth += (v - wf_load(mark + i)) * wf_load(without_angle + i % KD_QUAD));
        if (pending & KD_KICK)
            v = wf_load(decay + i) * v + wf_load(kick + i);
        if (pending & KD_WARM_START)
            v += warmth;
        wf_store(velocity + i, v);
    }
}

static void update(uint32_t begin, uint32_t end, void *context) {
    const kd_body_integrator all = *(const kd_body_integrator *)context;
    const kd_body_states states = all.group->bodies;
    for (size_t block = begin; block < end; block++) {
        size_t first = block * KD_STATE_BLOCK;
        if (all.pending & (KD_ADD_TO_WARM_START | KD_KICK | KD_WARM_START))
            update_velocities(&all, first, all.pending);
        for (int lane = 0; all.pending & KD_DRIFT && lane < KD_STATE_BLOCK; lane += FLOAT_LANES)
            drift_lanes(&states, first + lane, all.group->h);
        if (all.pending & KD_WATCH && all.watches) {
            unsigned unsafe = 0;
            for (int lane = 0; lane < KD_STATE_BLOCK; lane += FLOAT_LANES)
                unsafe |= unsafe_lanes(&states, first + lane, &all.watches[block], lane) << lane;
            all.unsafe[block] = (uint8_t)unsafe;
        }
        for (int i = 0; all.pending & KD_MARK_VELOCITY && i < KD_QUAD * KD_STATE_BLOCK; i += FLOAT_LANES)
            wf_store(all.mark + KD_QUAD * first + i, wf_load((const float *)(states.velocity + first) + i));
    }
}

static void drift(uint32_t begin, uint32_t end, void *context) {
    const kd_group *group = ((const kd_body_integrator *)context)->group;
    for (size_t first = (size_t)begin * KD_STATE_BLOCK; first < (size_t)end * KD_STATE_BLOCK;
         first += FLOAT_LANES)
        drift_lanes(&group->bodies, first, group->h);
}

const kd_integrator_kernels KD_WIDE_NAME(kd_planar_updates) = {update, drift};
