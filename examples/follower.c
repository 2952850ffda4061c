// A square chases the cursor and carries a fountain. Both move alike on any display.
// A click bursts, space pauses, and Escape quits.
#include "window/window.h"

// In pixels, from the middle of the window.
static kd_emitter_def fountain_at(kd_vec3 position) {
    kd_emitter_def def = kd_emitter_default();
    def.capacity = 4000;
    def.position = position;
    def.dimensions = 2;
    def.source = KD_SOURCE_CONE;
    def.cone_angle = 0.2f;
    def.rate = 900;
    def.life = (kd_range){1.6f, 2.4f};
    def.speed = (kd_range){450, 600};
    def.size = (kd_range){2, 5};
    def.inherit_velocity = 0.3f;
    def.gravity = (kd_vec3){0, -900};
    def.drag = 0.4f;
    def.planes[def.plane_count++] =
        (kd_bounce_plane){{0, -WINDOW_HEIGHT * 0.5f}, {0, 1}, .restitution = 0.4f};
    def.keys[def.key_count++] = (kd_life_key){.at = 0, .size = 1, .color = {0.8f, 0.95f, 1, 1}};
    def.keys[def.key_count++] = (kd_life_key){.at = 1, .size = 0.6f, .color = {0.1f, 0.4f, 1, 0.2f}};
    return def;
}

// False when it is time to quit.
static bool handle_events(const window *view, kd_vec3 *cursor, kd_clock *clock, kd_emitter *fountain) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (asks_to_quit(&event))
            return false;
        if (event.type == SDL_KEYDOWN && !event.key.repeat && event.key.keysym.sym == SDLK_SPACE)
            kd_clock_set_paused(clock, !kd_clock_is_paused(clock));
        if (event.type == SDL_MOUSEMOTION)
            *cursor = window_to_world(view, event.motion.x, event.motion.y);
        if (event.type == SDL_MOUSEBUTTONDOWN)
            check(kd_emitter_burst(fountain, 400));
    }
    return true;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; // SDL asks for this form of main
    window view = window_open("kickdrift: move, click, space", 1);
    kd_vec3 cursor = {0, -120};
    kd_spring_vec3 follower = kd_spring_vec3_at(cursor, kd_tuning_duration(0.5f, 0.3f));
    kd_emitter_def def = fountain_at(cursor);
    kd_emitter *fountain;
    check(kd_emitter_create(&def, &fountain));

    // Springs and emitters are exact over any dt, so one step a frame is enough.
    kd_clock clock = kd_clock_variable(1);
    check(kd_clock_set_max_frame(&clock, 0.25));
    while (handle_events(&view, &cursor, &clock, fountain)) {
        kd_clock_tick_seconds(&clock, seconds_now());
        double dt = kd_clock_frame_dt(&clock);
        check(kd_spring_vec3_follow(&follower, cursor, dt));
        check(kd_emitter_move_to(fountain, follower.value));
        check(kd_emitter_step(fountain, dt));
        window_draw_particles(&view, fountain);
        window_draw_square(&view, follower.value, 22, (kd_color){1, 0.6f, 0.2f, 1});
        window_show(&view);
    }
    kd_emitter_destroy(fountain);
    SDL_Quit();
    return 0;
}
