#include "hashes.h"

#define CAPACITY 1500

static void swirl(const kd_particles *particles, double time, float *ax, float *ay, float *az, void *user) {
    (void)user;
    for (int i = 0; i < particles->count; i++) {
        ax[i] = -particles->z[i];
        ay[i] = (float)time;
        az[i] = particles->x[i];
    }
}

static kd_emitter_def sparks(kd_source source) {
    kd_emitter_def def = kd_emitter_default();
    def.host = host;
    def.capacity = CAPACITY;
    def.seed = UINT64_C(0x123456789abcdef);
    def.source = source;
    def.dimensions = source == KD_SOURCE_POINT ? 2 : 3;
    def.prewarm = 0.3;
    def.rate = 1234.5;
    def.per_distance = 20;
    def.bursts[def.burst_count++] = (kd_burst){0.5, 700};
    def.half_size = (kd_vec3){1, 0.2f, 0.5f};
    def.radius = def.inherit_velocity = def.drag = 0.4f;
    def.life = def.size = def.spin = (kd_range){0.3f, 1.2f};
    def.speed = (kd_range){1, 6};
    def.gravity = (kd_vec3){0, -9.81f};
    def.wind = (kd_vec3){2};
    def.keys[def.key_count++] = (kd_life_key){0.1f, 1, {1, 0.8f, 0.2f, 1}};
    def.keys[def.key_count++] = (kd_life_key){0.9f, 3, {0.3f, 0.1f, 0, 0}};
    return def;
}

static void hash_emitter(const char *name, kd_emitter_def def) {
    static kd_emitter_vertex vertices[CAPACITY];
    kd_emitter *emitter;
    MUST(kd_emitter_create(&def, &emitter));
    for (int frame = 0; frame < 40; frame++) {
        MUST(kd_emitter_move_to(emitter, (kd_vec3){noise(frame, 0), 1}));
        MUST(kd_emitter_step(emitter, 0.02 + 0.01 * noise(frame, 1)));
    }
    int count;
    MUST(kd_emitter_get_vertices(emitter, vertices, CAPACITY, &count));
    insist(count > CAPACITY / 2, "many particles");
    absorb(vertices, (size_t)count * sizeof *vertices);
    kd_emitter_destroy(emitter);
    report("emitter", name);
}

void hash_emitters(void) {
    hash_emitter("point", sparks(KD_SOURCE_POINT));
    hash_emitter("box", sparks(KD_SOURCE_BOX));
    hash_emitter("sphere", sparks(KD_SOURCE_SPHERE));
    kd_emitter_def def = sparks(KD_SOURCE_CONE);
    hash_emitter("cone", def);
    def.attractors[def.attractor_count++] = (kd_attractor){{1, 2, 0}, 5, 0.3f};
    def.planes[def.plane_count++] = (kd_bounce_plane){{0, 0.5f}, {0.2f, 1}, 0.5f, 0.3f};
    def.force = swirl;
    hash_emitter("forces", def);
}
