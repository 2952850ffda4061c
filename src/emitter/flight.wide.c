// The passes that touch every particle.
#include "base/wide.h"
#include "emitter/emitter.h"

// More than the relative error of an age that was summed for KD_AGE_REFRESH steps.
#define AGE_DOUBT 4e-6f

// Those who may have died are marked with a bit each, in words of this many.
#define WORD 64

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#define lowest_bit __builtin_ctzll
#else
#define PREFETCH(address) ((void)0)
static int lowest_bit(uint64_t word) {
    int bit = 0;
    while (!(word >> bit & 1))
        bit++;
    return bit;
}
#endif

KD_WIDE_INLINE uint64_t suspect(wide_float age, wide_float life) {
    return wf_lanes_set(wf_at_most((1 - AGE_DOUBT) * life, age));
}

// A close call is decided by the time of birth, so a death never depends on how the age was summed.
static int list_dead(const kd_particle_pool *pool, int first, int count, const uint64_t *suspects, double now,
                     int *dead) {
    int found = 0;
    for (int start = 0; start < count; start += WORD)
        for (uint64_t word = suspects[start / WORD]; word; word &= word - 1) {
            int slot = first + start + lowest_bit(word);
            if (slot >= pool->count)
                break;
            PREFETCH(pool->birth + slot); // for the particle that will take its place
            PREFETCH(pool->id + slot);
            if (pool->age[slot] < (1 + AGE_DOUBT) * pool->life[slot])
                pool->age[slot] = (float)(now - pool->birth[slot]);
            if (pool->age[slot] >= pool->life[slot])
                dead[found++] = slot;
        }
    return found;
}

KD_WIDE_INLINE void fly_axis(float *x, float *v, const kd_flight *flight, int axis) {
    wide_float velocity = wf_load(v);
    wf_store(x, wf_load(x) + (flight->reach * velocity + flight->shift[axis]));
    wf_store(v, flight->decay * velocity + flight->boost[axis]);
}

KD_WIDE_INLINE void fly_lanes(const kd_particle_pool *pool, int i, const kd_flight *flight) {
    fly_axis(pool->position[0] + i, pool->velocity[0] + i, flight, 0);
    fly_axis(pool->position[1] + i, pool->velocity[1] + i, flight, 1);
    fly_axis(pool->position[2] + i, pool->velocity[2] + i, flight, 2);
}

static void fly(const kd_particle_pool *pool, int first, int count, const kd_flight *flight) {
    for (int i = first; i < first + count; i += FLOAT_LANES)
        fly_lanes(pool, i, flight);
}

static int age(const kd_particle_pool *pool, int first, int count, double now, int *dead) {
    float *ages = pool->age + first;
    for (int i = 0; i < count; i++)
        ages[i] = (float)(now - pool->birth[first + i]);
    uint64_t suspects[KD_PARTICLE_BLOCK / WORD] = {0};
    for (int i = 0; i < count; i += FLOAT_LANES)
        suspects[i / WORD] |= suspect(wf_load(ages + i), wf_load(pool->life + first + i)) << i % WORD;
    return list_dead(pool, first, count, suspects, now, dead);
}

static int fly_and_age(const kd_particle_pool *pool, int first, const kd_flight *flight, double now,
                       int *dead) {
    const kd_particle_pool arrays = *pool; // copies, which the stores cannot be thought to change
    const kd_flight steady = *flight;
    uint64_t suspects[KD_PARTICLE_BLOCK / WORD];
    for (int start = 0; start < KD_PARTICLE_BLOCK; start += WORD) {
        uint64_t word = 0;
        for (int bit = 0; bit < WORD; bit += FLOAT_LANES) {
            int i = first + start + bit;
            fly_lanes(&arrays, i, &steady);
            wide_float older = wf_load(arrays.age + i) + steady.dt;
            wf_store(arrays.age + i, older);
            word |= suspect(older, wf_load(arrays.life + i)) << bit;
        }
        suspects[start / WORD] = word;
    }
    return list_dead(pool, first, KD_PARTICLE_BLOCK, suspects, now, dead);
}

const kd_emitter_kernels KD_WIDE_NAME(kd_emitter_kernel_table) = {fly, age, fly_and_age};
