// What is in the game. A thing's `user` is its colour.
#include "game.h"

static kd_status add_block(kd_world *world, float from, float to, float bottom, float top) {
    kd_collider_def def = kd_collider_default();
    def.shape = kd_shape_box((kd_vec3){to - from, top - bottom});
    def.position = (kd_vec3){(from + to) / 2, (bottom + top) / 2};
    def.filter.category = SOLID;
    def.user = 0x35506b;
    return kd_world_add_collider(world, &def, NULL);
}

static kd_status add_rope(kd_world *world) {
    kd_rope_def def = kd_rope_default();
    def.from = (kd_vec3){PIT_FROM + 3, 7.5f};
    def.to = (kd_vec3){def.from.x, 1};
    def.pins = (const int[]){0};
    def.pin_count = 1;
    def.radius = 0.04f;
    def.drag = 1;
    def.filter.category = ROPE;
    def.filter.mask = SOLID; // the hero passes through it
    def.user = 0xdcd2be;
    return kd_world_add_rope(world, &def, NULL);
}

// Two columns side by side, from the ground up.
static kd_status add_crates(game *play) {
    const float side = 0.7f;
    kd_body_def def = kd_body_default();
    def.shape = kd_shape_box((kd_vec3){side, side});
    def.mass = 4;
    def.filter.category = SOLID;
    def.user = 0xd9964a;
    for (int i = 0; i < CRATES; i++) {
        int column = i % 2, row = i / 2;
        def.position = (kd_vec3){PIT_TO + 2.5f + 1.2f * (float)column, side * ((float)row + 0.5f)};
        TRY(kd_world_add_body(play->world, &def, &play->crates[i]));
    }
    return KD_OK;
}

static kd_status add_hero(game *play) {
    kd_body_def def = kd_body_default();
    def.shape =
        kd_shape_capsule((kd_vec3){0, HERO_RADIUS}, (kd_vec3){0, HERO_HEIGHT - HERO_RADIUS}, HERO_RADIUS);
    def.mass = HERO_MASS;
    def.fixed_rotation = true;
    def.material.friction = 0; // or it would cling to any wall that it runs at
    def.filter.category = HERO;
    def.user = 0x32be8c;
    return kd_world_add_body(play->world, &def, &play->hero);
}

static kd_status make_sparks(kd_emitter **sparks) {
    kd_emitter_def def = kd_emitter_default();
    def.dimensions = 2;
    def.rate = 0; // bursts only
    def.life = (kd_range){0.3f, 0.7f};
    def.speed = (kd_range){1, 6};
    def.size = (kd_range){0.05f, 0.1f};
    def.gravity = (kd_vec3){0, -GRAVITY / 2};
    def.drag = 2;
    def.keys[def.key_count++] = (kd_life_key){.at = 0, .size = 1, .color = {1, 1, 0.7f, 1}};
    def.keys[def.key_count++] = (kd_life_key){.at = 1, .size = 0.5f, .color = {1, 0.3f, 0.1f, 0.3f}};
    return kd_emitter_create(&def, sparks);
}

kd_status game_begin(game *play) {
    *play = (game){.clock = kd_clock_fixed(60),
                   .camera = kd_spring_vec3_at((kd_vec3){0}, kd_tuning_smooth_time(0.3f))};
    kd_world_def def = kd_world_default();
    def.dimensions = 2;
    def.gravity = (kd_vec3){0, -GRAVITY};
    TRY(kd_world_create(&def, &play->world));
    TRY(add_block(play->world, -20, -4, -30, 10));
    TRY(add_block(play->world, -4, PIT_FROM, -30, 0));
    TRY(add_block(play->world, PIT_TO, 28, -30, 0));
    TRY(add_block(play->world, 28, 44, -30, 10));
    TRY(add_block(play->world, PIT_FROM, PIT_TO, 7.55f, 8));
    TRY(add_rope(play->world));
    TRY(add_crates(play));
    TRY(add_hero(play));
    return make_sparks(&play->sparks);
}

void game_end(game *play) {
    kd_emitter_destroy(play->sparks);
    kd_world_destroy(play->world);
}
