#include "effects.h"

const int frame_rates[FRAME_RATE_COUNT] = {1, 7, 30, 60, 144, 240};

kd_emitter *make(const kd_emitter_def *def) {
    kd_emitter *emitter;
    EXPECT_OK(kd_emitter_create(def, &emitter));
    return emitter;
}

void play(kd_emitter *emitter, int fps, double seconds) {
    for (long frame = lround(seconds * fps); frame > 0; frame--)
        EXPECT_OK(kd_emitter_step(emitter, 1.0 / fps));
}

kd_emitter *played(const kd_emitter_def *def, int fps, double seconds) {
    kd_emitter *emitter = make(def);
    play(emitter, fps, seconds);
    return emitter;
}

kd_emitter_stats final_stats(kd_emitter *emitter) {
    kd_emitter_stats stats = kd_emitter_get_stats(emitter);
    kd_emitter_destroy(emitter);
    return stats;
}

int slot_of(kd_particles particles, uint32_t id) {
    int slot = 0;
    while (slot < particles.count && particles.id[slot] != id)
        slot++;
    EXPECT_THAT(slot < particles.count, "particle %u is not alive", id);
    return slot;
}

kd_emitter_def busy_def(void) {
    kd_emitter_def def = kd_emitter_default();
    def.rate = 700;
    def.per_distance = 13.7;
    def.duration = 0.37;
    def.loop = true;
    def.bursts[def.burst_count++] = (kd_burst){0.1003, 40};
    def.source = KD_SOURCE_SPHERE;
    def.radius = 0.5f;
    def.life = (kd_range){0, 1.3f};
    def.speed = (kd_range){1, 5};
    def.inherit_velocity = 0.5f;
    def.gravity.y = -10;
    def.drag = 1.5f;
    def.wind.x = 2;
    return def;
}

void expect_same_bits(const kd_emitter *a, const kd_emitter *b) {
    kd_particles p = kd_emitter_particles(a), q = kd_emitter_particles(b);
    EXPECT(p.count == q.count && p.count > 0);
    const void *pairs[][2] = {{p.x, q.x},   {p.y, q.y},     {p.z, q.z},       {p.vx, q.vx}, {p.vy, q.vy},
                              {p.vz, q.vz}, {p.age, q.age}, {p.life, q.life}, {p.id, q.id}};
    for (size_t i = 0; i < KD_COUNT_OF(pairs); i++)
        EXPECT(same_bits(pairs[i][0], pairs[i][1], (size_t)p.count * sizeof(float)));
    EXPECT(kd_emitter_get_stats(a).time == kd_emitter_get_stats(b).time);
}
