#include "spring/arc.h"

#include "base/wide.h"

// A speed left to decay would end among the subnormal numbers, which are slow, and never reach 0.
#define SLOWEST 1e-30f

typedef struct bodies {
    wide_float position, velocity;
} bodies;

KD_WIDE_INLINE bodies moved(kd_arc arc, const float *position, const float *velocity) {
    wide_float x = wf_load(position), v = wf_load(velocity), next = (v - arc.loss * v) + arc.gain;
    return (bodies){x + (arc.reach * v + arc.drop), wf_keep(~wf_less(wf_abs(next), wf_splat(SLOWEST)), next)};
}

KD_WIDE_INLINE float_mask are_finite(bodies some) {
    return wf_finite(some.position) & wf_finite(some.velocity);
}

static bool fly(kd_arc arc, float *position, float *velocity, size_t count) {
    size_t whole = count - count % FLOAT_LANES;
    float last_position[FLOAT_LANES] = {0}, last_velocity[FLOAT_LANES] = {0};
    for (size_t i = whole; i < count; i++) {
        last_position[i - whole] = position[i];
        last_velocity[i - whole] = velocity[i];
    }
    bodies last = moved(arc, last_position, last_velocity);
    float_mask finite = are_finite(last);
    for (size_t i = 0; i < whole; i += FLOAT_LANES)
        finite &= are_finite(moved(arc, position + i, velocity + i));
    if (!wf_all(finite))
        return false;

    for (size_t i = 0; i < whole; i += FLOAT_LANES) {
        bodies next = moved(arc, position + i, velocity + i);
        wf_store(position + i, next.position);
        wf_store(velocity + i, next.velocity);
    }
    wf_store(last_position, last.position);
    wf_store(last_velocity, last.velocity);
    for (size_t i = whole; i < count; i++) {
        position[i] = last_position[i - whole];
        velocity[i] = last_velocity[i - whole];
    }
    return true;
}

const kd_arc_kernel KD_WIDE_NAME(kd_arc_kernels) = {fly};
