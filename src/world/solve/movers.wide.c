// The free motion of a substep. The arrays are read as plain floats: the zeros in w carry the inverse
// mass through unchanged.
#include "world/solve/movers.h"

#include "base/wide.h"

#define FLOATS_A_LINE ((size_t)4 * KD_MOVERS_A_LINE)

static void kick_and_drift(uint32_t begin, uint32_t end, void *context) {
    const kd_step *step = context;
    float *shift = (float *)step->shift, *before = (float *)step->before, *velocity = (float *)step->velocity;
    const float *decay = (float *)step->decay, *kick = (float *)step->kick;
    float h = step->h;
    for (size_t i = begin * FLOATS_A_LINE; i < end * FLOATS_A_LINE; i += FLOAT_LANES) {
        wide_float v = wf_load(decay + i) * wf_load(velocity + i) + wf_load(kick + i), x = wf_load(shift + i);
        wf_store(velocity + i, v);
        wf_store(before + i, x);
        wf_store(shift + i, x + h * v);
    }
}

// Adds only what the stages changed, so a free particle's velocity takes no rounding from its position.
static void derive_velocities(uint32_t begin, uint32_t end, void *context) {
    const kd_step *step = context;
    const float *shift = (float *)step->shift, *before = (float *)step->before;
    float *velocity = (float *)step->velocity;
    float h = step->h, rate = 1 / h;
    for (size_t i = begin * FLOATS_A_LINE; i < end * FLOATS_A_LINE; i += FLOAT_LANES) {
        wide_float v = wf_load(velocity + i);
        wf_store(velocity + i, v + (wf_load(shift + i) - (wf_load(before + i) + h * v)) * rate);
    }
}

const kd_mover_kernels KD_WIDE_NAME(kd_movers) = {kick_and_drift, derive_velocities};
