// How particles look. Size, rotation and spin are drawn again from the birth number, and so take no memory.
#include "base/status.h"
#include "emitter/emitter.h"

static float lerp(float from, float to, float fraction) {
    return from + fraction * (to - from);
}

static kd_life_key look_at(const kd_emitter_def *def, float at) {
    if (def->key_count == 0)
        return (kd_life_key){at, 1, {1, 1, 1, 1}};
    int next = 0;
    while (next < def->key_count && def->keys[next].at <= at)
        next++;
    if (next == 0 || next == def->key_count)
        return def->keys[next ? next - 1 : 0];
    kd_life_key a = def->keys[next - 1], b = def->keys[next];
    float t = (at - a.at) / (b.at - a.at);
    return (kd_life_key){at,
                         lerp(a.size, b.size, t),
                         {lerp(a.color.r, b.color.r, t), lerp(a.color.g, b.color.g, t),
                          lerp(a.color.b, b.color.b, t), lerp(a.color.a, b.color.a, t)}};
}

// This always uses a number, so that changing one range leaves the other draws as they were.
static float draw_look(kd_random *random, kd_range range) {
    return (float)kd_random_between(random, range.min, range.max);
}

kd_status kd_emitter_get_vertices(const kd_emitter *emitter, kd_emitter_vertex *vertices, int room,
                                  int *count) {
    KD_REQUIRE(emitter && count, "emitter and count must not be NULL");
    KD_REQUIRE(room == 0 || (room > 0 && vertices), "vertices must hold room items");
    const kd_particle_pool *pool = &emitter->pool;
    const kd_emitter_def *def = &emitter->def;
    for (int i = 0; i < pool->count && i < room; i++) {
        kd_random random = kd_particle_random(emitter, pool->id[i], KD_DRAWS_LOOKS);
        float size = draw_look(&random, def->size);
        float rotation = draw_look(&random, def->rotation);
        float spin = draw_look(&random, def->spin);
        kd_life_key look = look_at(def, pool->age[i] / pool->life[i]);
        vertices[i] = (kd_emitter_vertex){kd_vector_at(pool->position, i), rotation + spin * pool->age[i],
                                          size * look.size, look.color};
    }
    *count = pool->count;
    return KD_OK;
}
