#include "bench/closed_form.h"

DEFINE_CLOSED_FORM(step, float)

void libm_follow(const kd_spring_batch *springs, const float *targets, float dt) {
    const kd_spring_batch s = *springs;
    for (size_t i = 0; i < s.count; i++) {
        step(s.stiffness[i], s.damping[i], s.target[i], targets[i], dt, s.value + i, s.velocity + i);
        s.target[i] = targets[i];
    }
}
