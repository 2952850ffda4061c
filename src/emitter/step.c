// One step of the pool: flight, deaths, and births into the slots that the dead leave.
#include "emitter/emitter.h"

#include <limits.h>

typedef struct step {
    kd_emitter *emitter;
    double end, dt;
    kd_flight flight;
} step;

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static kd_flight plan_flight(const kd_emitter *emitter, double dt) {
    kd_drag drag = kd_drag_over(emitter->def.drag, dt);
    kd_particle from_rest = kd_particle_fly((kd_particle){0}, emitter->pull, drag);
    kd_vec3 shift = from_rest.position, boost = from_rest.velocity;
    return (kd_flight){
        (float)drag.reach, (float)drag.decay, {shift.x, shift.y, shift.z}, {boost.x, boost.y, boost.z}};
}

static void move_block(const step *s, int first, int count) {
    if (kd_emitter_has_forces(s->emitter))
        kd_emitter_push(s->emitter, first, count, s->end, s->dt);
    else
        s->emitter->kernels->fly(&s->emitter->pool, first, count, &s->flight);
}

// Puts the next birth number in a slot and advances it to `end`. Returns whether it lives that long.
static bool give_birth(kd_emitter *emitter, int slot, double time, double end) {
    kd_particle_pool *pool = &emitter->pool;
    uint64_t number = emitter->born++ + emitter->dropped;
    kd_particle particle = kd_emitter_conceive(emitter, number, time);
    double age = end > time ? end - time : 0;
    bool forced = kd_emitter_has_forces(emitter);
    if (!forced)
        particle = kd_particle_fly(particle, emitter->pull, kd_drag_over(emitter->def.drag, age));
    kd_particle_put(pool, slot, particle);
    pool->birth[slot] = end > time ? time : end;
    pool->id[slot] = (uint32_t)number;
    if (forced && (float)age < particle.life)
        kd_emitter_push(emitter, slot, 1, end, age);
    return (float)age < pool->life[slot];
}

// Gives birth in one slot until a particle outlives the step, or returns false when no more are due.
static bool refill(const step *s, int slot) {
    kd_particle_pool *pool = &s->emitter->pool;
    for (double time; kd_schedule_take(&s->emitter->schedule, &time);)
        if (give_birth(s->emitter, slot, time, s->end)) {
            pool->age[slot] = (float)(s->end - pool->birth[slot]);
            return true;
        }
    return false;
}

// Fills the slots of the dead, from `first` on, with the last of the living.
static void close_gaps(kd_particle_pool *pool, int first, double now) {
    for (int slot = first; slot < pool->count; slot++) {
        pool->age[slot] = (float)(now - pool->birth[slot]);
        while (pool->age[slot] >= pool->life[slot] && slot < --pool->count) {
            int last = pool->count;
            kd_particle_put(pool, slot, kd_particle_at(pool, last));
            pool->birth[slot] = pool->birth[last];
            pool->id[slot] = pool->id[last];
            pool->age[slot] = (float)(now - pool->birth[slot]);
        }
    }
}

// With room for every birth the order of events does not matter, so the dead are replaced while their block
// is still in the cache.
static void step_with_room(const step *s) {
    kd_emitter *emitter = s->emitter;
    kd_particle_pool *pool = &emitter->pool;
    int first_gap = INT_MAX, dead[KD_PARTICLE_BLOCK];
    for (int first = 0; first < pool->count; first += KD_PARTICLE_BLOCK) {
        int count = smaller(KD_PARTICLE_BLOCK, pool->count - first);
        move_block(s, first, count);
        int deaths = emitter->kernels->age(pool, first, count, s->end, dead);
        for (int i = 0; i < deaths && first_gap == INT_MAX; i++)
            if (!refill(s, dead[i]))
                first_gap = dead[i];
    }
    while (refill(s, pool->count))
        pool->count++;
    close_gaps(pool, first_gap, s->end);
}

// A little early, since a life of 0.1f is a little over a tenth of a second.
static double vacated_at(const kd_particle_pool *pool, uint32_t slot) {
    return pool->birth[slot] + pool->life[slot] * (1 - 1e-7);
}

// The slots that fall vacant within a step, as a binary heap with the earliest on top.
typedef struct vacancies {
    const kd_particle_pool *pool;
    uint32_t *slots;
    int count;
} vacancies;

static void offer(vacancies *heap, uint32_t slot, double end) {
    double time = vacated_at(heap->pool, slot);
    if (time >= end)
        return;
    int at = heap->count++;
    for (; at > 0 && time < vacated_at(heap->pool, heap->slots[(at - 1) / 2]); at = (at - 1) / 2)
        heap->slots[at] = heap->slots[(at - 1) / 2];
    heap->slots[at] = slot;
}

static uint32_t take_earliest(vacancies *heap) {
    uint32_t *slots = heap->slots, earliest = slots[0], last = slots[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count &&
            vacated_at(heap->pool, slots[child + 1]) < vacated_at(heap->pool, slots[child]))
            child++;
        if (vacated_at(heap->pool, last) <= vacated_at(heap->pool, slots[child]))
            break;
        slots[at] = slots[child];
    }
    slots[at] = last;
    return earliest;
}

// Births and deaths are played in order of time, so the same births are dropped at any frame rate.
static void step_crowded(const step *s, uint64_t budget) {
    kd_emitter *emitter = s->emitter;
    kd_particle_pool *pool = &emitter->pool;
    vacancies heap = {pool, (uint32_t *)pool->age}; // close_gaps writes the ages anew
    for (int first = 0; first < pool->count; first += KD_PARTICLE_BLOCK)
        move_block(s, first, smaller(KD_PARTICLE_BLOCK, pool->count - first));
    for (int slot = 0; slot < pool->count; slot++)
        offer(&heap, (uint32_t)slot, s->end);

    for (double time; budget > 0 && kd_schedule_take(&emitter->schedule, &time); budget--) {
        double next_vacancy = heap.count ? vacated_at(pool, heap.slots[0]) : s->end;
        bool reuse = heap.count && next_vacancy <= time;
        if (reuse || pool->count < emitter->def.capacity) {
            uint32_t slot = reuse ? take_earliest(&heap) : (uint32_t)pool->count++;
            give_birth(emitter, (int)slot, time, s->end);
            offer(&heap, slot, s->end);
        } else {
            emitter->dropped += 1 + kd_schedule_skip(&emitter->schedule, next_vacancy);
        }
    }
    emitter->dropped += kd_schedule_skip(&emitter->schedule, s->end);
    close_gaps(pool, 0, s->end);
}

void kd_emitter_step(kd_emitter *emitter, double end, double dt) {
    step s = {emitter, end, dt, plan_flight(emitter, dt)};
    uint64_t due = kd_schedule_open(&emitter->schedule, end);
    if (due <= (uint64_t)(emitter->def.capacity - emitter->pool.count)) {
        step_with_room(&s);
        return;
    }
    // Lives average at least half the longest, so eight of the longest see about 17 poolfuls placed. In a
    // longer step, those born before the last two leave no trace but the phase of the drops.
    uint64_t ample = 16 * (uint64_t)emitter->def.capacity + 65536;
    if (due > ample && dt > 8.0 * emitter->def.life.max)
        emitter->born += kd_schedule_skip(&emitter->schedule, end - 2.0 * emitter->def.life.max);
    step_crowded(&s, 4 * ample);
}

void kd_emitter_add_now(kd_emitter *emitter, int count) {
    kd_particle_pool *pool = &emitter->pool;
    int room = smaller(count, emitter->def.capacity - pool->count);
    for (int i = 0; i < room; i++)
        if (give_birth(emitter, pool->count, emitter->time.high, emitter->time.high))
            pool->age[pool->count++] = 0;
    emitter->dropped += (uint64_t)(count - room);
}
