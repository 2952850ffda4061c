// Click to drop a triangle. Drag one and let go to fling it. Escape quits.
#include <SDL.h>
#include <kickdrift/kickdrift.h>

#define WIDTH 960
#define HEIGHT 600
#define SCALE 60.0f // pixels a metre
#define MOST_TRIANGLES 1000
#define ROPES 3
#define KNOTS 16 // on each

static const kd_vec3 corners[] = {{0, 0.6f}, {-0.52f, -0.3f}, {0.52f, -0.3f}};

typedef struct toy {
    kd_world *world;
    kd_id triangles[MOST_TRIANGLES], ropes[ROPES];
    int count;
    kd_id grab; // 0 while nothing is held
    kd_vec3 hand;
    kd_pointer pointer;
} toy;

static void check(kd_status status) {
    if (status) {
        SDL_Log("%s", kd_status_message(status));
        exit(1);
    }
}

// The world is in metres, with y upwards and the origin at the bottom left of the window.
static kd_vec3 to_world(int x, int y) {
    return (kd_vec3){(float)x / SCALE, (float)(HEIGHT - y) / SCALE};
}

static SDL_FPoint to_window(kd_vec3 at) {
    return (SDL_FPoint){at.x * SCALE, HEIGHT - at.y * SCALE};
}

static kd_id drop(toy *game, kd_vec3 position, float angle) {
    kd_body_def def = kd_body_default();
    def.shape = kd_shape_polygon(corners, 3);
    def.position = position;
    def.angle = angle;
    def.material.restitution = 0.2f;
    check(kd_world_add_body(game->world, &def, &game->triangles[game->count]));
    return game->triangles[game->count++];
}

// A rope from the ceiling, whose last knot is fixed to a triangle's tip.
static kd_id hang(toy *game, float x, float y) {
    kd_rope_def def = kd_rope_default();
    def.from = (kd_vec3){x, HEIGHT / SCALE};
    def.to = (kd_vec3){x, y + corners[0].y};
    def.links = KNOTS - 1;
    def.particle_mass = 0.01f;
    def.drag = 1;
    def.pins = (const int[]){0};
    def.pin_count = 1;
    kd_id rope;
    const kd_id *knots;
    check(kd_world_add_rope(game->world, &def, &rope));
    check(kd_world_members(game->world, rope, &knots, NULL));
    check(kd_world_attach(game->world, knots[KNOTS - 1], drop(game, (kd_vec3){x, y}, 0)));
    return rope;
}

static void add_wall(kd_world *world, kd_vec3 position, kd_vec3 normal) {
    kd_collider_def def = kd_collider_default();
    def.shape = kd_shape_plane(normal);
    def.position = position;
    check(kd_world_add_collider(world, &def, NULL));
}

static void set_up(toy *game) {
    kd_world_def def = kd_world_default();
    def.dimensions = 2;
    check(kd_world_create(&def, &game->world));
    add_wall(game->world, to_world(0, HEIGHT), (kd_vec3){0, 1});
    add_wall(game->world, to_world(0, HEIGHT), (kd_vec3){1, 0});
    add_wall(game->world, to_world(WIDTH, HEIGHT), (kd_vec3){-1, 0});
    for (int i = 0; i < ROPES; i++)
        game->ropes[i] = hang(game, 10 + 1.5f * (float)i, 6 - 0.7f * (float)i);
}

// Takes hold of the triangle under the hand, or of a new one. So a click drops it.
static void press(toy *game, Uint32 milliseconds) {
    kd_query query = kd_query_default();
    query.kinds = KD_KIND_BIT(KD_KIND_BODY);
    kd_hit hit;
    check(kd_world_nearest(game->world, game->hand, 4 / SCALE, &query, &hit));
    if (!hit.id && game->count == MOST_TRIANGLES)
        return;
    kd_grab_def def = kd_grab_default();
    def.thing = hit.id ? hit.id : drop(game, game->hand, (float)(milliseconds % 360));
    def.point = game->hand;
    def.strength = 500;
    check(kd_world_grab(game->world, &def, &game->grab));
}

// False when it is time to quit.
static bool handle_events(toy *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        int64_t time_ns = event.common.timestamp * INT64_C(1000000);
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return false;
        if (event.type == SDL_MOUSEBUTTONDOWN && !game->grab) {
            game->hand = to_world(event.button.x, event.button.y);
            game->pointer = (kd_pointer){0};
            press(game, event.common.timestamp);
        } else if (event.type == SDL_MOUSEMOTION) {
            game->hand = to_world(event.motion.x, event.motion.y);
            check(kd_pointer_add(&game->pointer, time_ns, game->hand));
        } else if (event.type == SDL_MOUSEBUTTONUP && game->grab) {
            check(kd_world_release(game->world, game->grab, kd_pointer_velocity(&game->pointer, time_ns)));
            game->grab = 0;
        }
    }
    return true;
}

static void draw_triangle(SDL_Renderer *renderer, kd_pose pose, SDL_Color colour) {
    // The rotation is a quaternion about z: w and z are the cosine and sine of half the angle.
    float c = 1 - 2 * pose.rotation.z * pose.rotation.z, s = 2 * pose.rotation.w * pose.rotation.z;
    SDL_Vertex vertices[3];
    for (int i = 0; i < 3; i++) {
        kd_vec3 at = {pose.position.x + c * corners[i].x - s * corners[i].y,
                      pose.position.y + s * corners[i].x + c * corners[i].y};
        vertices[i] = (SDL_Vertex){to_window(at), colour};
    }
    SDL_RenderGeometry(renderer, NULL, vertices, 3, NULL, 0);
}

static void draw_rope(SDL_Renderer *renderer, const kd_world *world, kd_id rope, float alpha) {
    const kd_id *knots;
    kd_vec3 at[KNOTS];
    SDL_FPoint line[KNOTS];
    check(kd_world_members(world, rope, &knots, NULL));
    check(kd_world_get_positions(world, knots, KNOTS, alpha, at));
    for (int i = 0; i < KNOTS; i++)
        line[i] = to_window(at[i]);
    SDL_SetRenderDrawColor(renderer, 220, 210, 190, 255);
    SDL_RenderDrawLinesF(renderer, line, KNOTS);
}

// Everything is drawn `alpha` of the way through the last step, so it is smooth on any display.
static void draw(SDL_Renderer *renderer, const toy *game, float alpha) {
    static const SDL_Color colours[] = {{80, 140, 240, 255},
                                        {240, 140, 60, 255},
                                        {50, 190, 140, 255},
                                        {230, 90, 130, 255},
                                        {230, 200, 70, 255}};
    SDL_SetRenderDrawColor(renderer, 14, 18, 30, 255);
    SDL_RenderClear(renderer);
    for (int i = 0; i < ROPES; i++)
        draw_rope(renderer, game->world, game->ropes[i], alpha);
    for (int i = 0; i < game->count; i++) {
        kd_pose pose;
        check(kd_world_get_pose(game->world, game->triangles[i], alpha, &pose));
        draw_triangle(renderer, pose, colours[i % SDL_arraysize(colours)]);
    }
    SDL_RenderPresent(renderer);
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; // SDL asks for this form of main
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer)) {
        SDL_Log("cannot open a window: %s", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "kickdrift: click to drop, drag to fling");

    toy game = {0};
    set_up(&game);
    kd_clock clock = kd_clock_fixed(60);
    while (handle_events(&game)) {
        double now = (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
        for (int steps = kd_clock_tick_seconds(&clock, now); steps > 0; steps--) {
            if (game.grab)
                check(kd_world_move_to(game.world, game.grab, game.hand));
            check(kd_world_step(game.world, kd_clock_dt(&clock)));
        }
        draw(renderer, &game, kd_clock_alpha(&clock));
    }
    kd_world_destroy(game.world);
    SDL_Quit();
    return 0;
}
