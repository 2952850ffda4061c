#include "world/rigid/flight.h"

#include "base/wide_quads.h"

#define MOST_TURN 100.0f // in a substep; it only keeps the powers below finite

// A turn by x is (1 - t^2, 2 t) / (1 + t^2) with t = tan(x / 2). However rough t is, that has unit length.
static void drift(uint32_t begin, uint32_t end, void *context) {
    static const uint32_t offsets[KD_STATES_A_GROUP] = {0, 8, 16, 24, 32, 40, 48, 56};
    const kd_step *step = context;
    kd_body_state *states = step->rigid.states;
    float h = step->h;
    for (size_t i = (size_t)begin * KD_STATES_A_GROUP; i < (size_t)end * KD_STATES_A_GROUP;
         i += FLOAT_LANES) {
        wide_quads rates = wq_transpose(wq_gather_by(&states[i], offsets, 1));
        wide_quads pose = wq_transpose(wq_gather_by(&states[i].shift, offsets, 1));
        wide_float turn = h * rates.part[2], x = wf_clamp(turn, wf_splat(-MOST_TURN), wf_splat(MOST_TURN));
        wide_float t = x * (0.5f + x * x * (1.0f / 24 + x * x * (1.0f / 240))), scale = 1.0f / (1.0f + t * t);
        wide_float cosine = (1.0f - t * t) * scale, sine = (t + t) * scale;
        rates.part[3] += turn;
        pose = (wide_quads){{pose.part[0] + h * rates.part[0], pose.part[1] + h * rates.part[1],
                             cosine * pose.part[2] - sine * pose.part[3],
                             sine * pose.part[2] + cosine * pose.part[3]}};
        wq_scatter_by(&states[i], offsets, 1, wq_transpose(rates));
        wq_scatter_by(&states[i].shift, offsets, 1, wq_transpose(pose));
    }
}

const kd_flight_kernels KD_WIDE_NAME(kd_flight) = {drift};
