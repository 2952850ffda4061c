#include "emitter/copy.h"

#include "emitter/emitter.h"

#include <string.h>

void kd_emitter_copy(kd_emitter *to, const kd_emitter *from) {
    kd_particle_pool pool = to->pool;
    pool.count = from->pool.count;
    size_t count = (size_t)pool.count;
    for (int axis = 0; axis < 3; axis++) {
        memcpy(pool.position[axis], from->pool.position[axis], count * sizeof(float));
        memcpy(pool.velocity[axis], from->pool.velocity[axis], count * sizeof(float));
    }
    memcpy(pool.birth, from->pool.birth, count * sizeof *pool.birth);
    memcpy(pool.age, from->pool.age, count * sizeof *pool.age);
    memcpy(pool.life, from->pool.life, count * sizeof *pool.life);
    memcpy(pool.id, from->pool.id, count * sizeof *pool.id);
    *to = *from;
    to->pool = pool;
}
