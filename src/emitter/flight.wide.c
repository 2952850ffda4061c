// The passes that touch every particle.
#include "base/wide.h"
#include "emitter/emitter.h"

static void fly(const kd_particle_pool *pool, int first, int count, const kd_flight *flight) {
    float reach = flight->reach, decay = flight->decay;
    float *x = pool->position[0], *y = pool->position[1], *z = pool->position[2];
    float *vx = pool->velocity[0], *vy = pool->velocity[1], *vz = pool->velocity[2];
    kd_flight steady = *flight;
    for (int i = first; i < first + count; i += FLOAT_LANES) {
        wide_float u = wf_load(vx + i), v = wf_load(vy + i), w = wf_load(vz + i);
        wf_store(x + i, wf_load(x + i) + (reach * u + steady.shift[0]));
        wf_store(y + i, wf_load(y + i) + (reach * v + steady.shift[1]));
        wf_store(z + i, wf_load(z + i) + (reach * w + steady.shift[2]));
        wf_store(vx + i, decay * u + steady.boost[0]);
        wf_store(vy + i, decay * v + steady.boost[1]);
        wf_store(vz + i, decay * w + steady.boost[2]);
    }
}

static int age(const kd_particle_pool *pool, int first, int count, double now, int *dead) {
    float *restrict ages = pool->age + first;
    const float *lives = pool->life + first;
    const double *births = pool->birth + first;
    for (int i = 0; i < count; i++)
        ages[i] = (float)(now - births[i]);

    int found = 0;
    for (int i = 0; i < count; i += FLOAT_LANES) {
        unsigned lanes = wf_lanes_set(wf_at_most(wf_load(lives + i), wf_load(ages + i)));
        for (int slot = i; lanes && slot < count; slot++, lanes >>= 1)
            if (lanes & 1)
                dead[found++] = first + slot;
    }
    return found;
}

const kd_emitter_kernels KD_WIDE_NAME(kd_emitter_kernel_table) = {fly, age};
