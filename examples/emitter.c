// A fountain that runs for two seconds and then drains. It holds the same drops at any frame rate.
#include <kickdrift/emitter.h>

#include <stdio.h>

#define CAPACITY 1000

static kd_status play(int fps) {
    kd_emitter_def def = kd_emitter_default();
    def.capacity = CAPACITY;
    def.rate = 300;
    def.duration = 2;
    def.source = KD_SOURCE_CONE;
    def.speed = (kd_range){4, 6};
    def.life = (kd_range){1, 2};
    def.gravity = (kd_vec3){0, -9.81f, 0};
    def.planes[def.plane_count++] = (kd_bounce_plane){.normal = {0, 1, 0}, .restitution = 0.4f};
    def.keys[def.key_count++] = (kd_life_key){.at = 0, .size = 0.05f, .color = {1, 1, 1, 1}};
    def.keys[def.key_count++] = (kd_life_key){.at = 1, .size = 0.2f, .color = {0.2f, 0.5f, 1, 0}};

    kd_emitter *fountain;
    kd_status status = kd_emitter_create(&def, &fountain);
    for (int frame = 1; status == KD_OK && !kd_emitter_get_stats(fountain).finished; frame++) {
        status = kd_emitter_step(fountain, 1.0 / fps);

        static kd_emitter_vertex vertices[CAPACITY]; // a game would draw these
        int count = 0;
        kd_emitter_get_vertices(fountain, vertices, CAPACITY, &count);
        if (frame % fps == 0) {
            double height = 0;
            for (int i = 0; i < count; i++)
                height += vertices[i].position.y / count;
            printf("%3d Hz, %d s: %3d drops at a mean height of %.3f m\n", fps, frame / fps, count, height);
        }
    }
    kd_emitter_destroy(fountain);
    return status;
}

int main(void) {
    kd_status status = play(30);
    if (status == KD_OK)
        status = play(144);
    if (status != KD_OK)
        fprintf(stderr, "%s\n", kd_status_message(status));
    return status != KD_OK;
}
