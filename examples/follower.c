// A square chases the cursor and carries a fountain. Both move alike on any display.
// A click bursts, space pauses, and Escape quits.
#include <SDL.h>
#include <kickdrift/kickdrift.h>

#define WIDTH 960
#define HEIGHT 600
#define CAPACITY 4000

// In pixels, with y downwards.
static kd_emitter_def fountain_at(kd_vec3 position) {
    kd_emitter_def def = kd_emitter_default();
    def.capacity = CAPACITY;
    def.position = position;
    def.dimensions = 2;
    def.source = KD_SOURCE_CONE;
    def.direction = (kd_vec3){0, -1};
    def.cone_angle = 0.2f;
    def.rate = 900;
    def.life = (kd_range){1.6f, 2.4f};
    def.speed = (kd_range){450, 600};
    def.size = (kd_range){2, 5};
    def.inherit_velocity = 0.3f;
    def.gravity = (kd_vec3){0, 900};
    def.drag = 0.4f;
    def.planes[def.plane_count++] = (kd_bounce_plane){{0, HEIGHT}, {0, -1}, .restitution = 0.4f};
    def.keys[def.key_count++] = (kd_life_key){.at = 0, .size = 1, .color = {0.8f, 0.95f, 1, 1}};
    def.keys[def.key_count++] = (kd_life_key){.at = 1, .size = 0.6f, .color = {0.1f, 0.4f, 1, 0.2f}};
    return def;
}

static void draw_square(SDL_Renderer *renderer, kd_vec3 at, float size, kd_color color) {
    SDL_SetRenderDrawColor(renderer, (Uint8)(255 * color.r), (Uint8)(255 * color.g), (Uint8)(255 * color.b),
                           (Uint8)(255 * color.a));
    SDL_RenderFillRectF(renderer, &(SDL_FRect){at.x - size / 2, at.y - size / 2, size, size});
}

static void draw(SDL_Renderer *renderer, const kd_emitter *fountain, kd_vec3 follower) {
    static kd_emitter_vertex drops[CAPACITY];
    SDL_SetRenderDrawColor(renderer, 14, 18, 30, 255);
    SDL_RenderClear(renderer);
    int count = 0;
    kd_emitter_get_vertices(fountain, drops, CAPACITY, &count);
    for (int i = 0; i < count; i++)
        draw_square(renderer, drops[i].position, drops[i].size, drops[i].color);
    draw_square(renderer, follower, 22, (kd_color){1, 0.6f, 0.2f, 1});
    SDL_RenderPresent(renderer);
}

// False when it is time to quit.
static bool handle_events(kd_vec3 *cursor, kd_clock *clock, kd_emitter *fountain) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key =
            event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE)
            return false;
        if (key == SDLK_SPACE)
            kd_clock_set_paused(clock, !kd_clock_is_paused(clock));
        if (event.type == SDL_MOUSEMOTION)
            *cursor = (kd_vec3){(float)event.motion.x, (float)event.motion.y};
        if (event.type == SDL_MOUSEBUTTONDOWN)
            kd_emitter_burst(fountain, 400);
    }
    return true;
}

static kd_status play(SDL_Renderer *renderer) {
    kd_vec3 cursor = {WIDTH * 0.5f, HEIGHT * 0.7f};
    kd_spring_vec3 follower = kd_spring_vec3_at(cursor, kd_tuning_duration(0.5f, 0.3f));
    kd_emitter_def def = fountain_at(cursor);
    kd_emitter *fountain;
    kd_status status = kd_emitter_create(&def, &fountain);

    // Springs and emitters are exact over any dt, so one step a frame is enough.
    kd_clock clock = kd_clock_variable(1);
    kd_clock_set_max_frame(&clock, 0.25);
    while (!status && handle_events(&cursor, &clock, fountain)) {
        kd_clock_tick_seconds(&clock,
                              (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency());
        double dt = kd_clock_frame_dt(&clock);
        kd_spring_vec3_follow(&follower, cursor, dt);
        kd_emitter_move_to(fountain, follower.value);
        status = kd_emitter_step(fountain, dt);
        draw(renderer, fountain, follower.value);
    }
    kd_emitter_destroy(fountain);
    return status;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; // SDL asks for this form of main
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        SDL_Log("cannot open a window: %s", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "kickdrift: move, click, space");
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    kd_status status = play(renderer);
    if (status)
        SDL_Log("%s", kd_status_message(status));
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return status ? 1 : 0;
}
