// Click to drop a triangle. Drag one and let go to fling it. Escape quits.
#include "window/window.h"

#define SCALE 60.0f // pixels a metre
#define WIDTH (WINDOW_WIDTH / SCALE)
#define HEIGHT (WINDOW_HEIGHT / SCALE)
#define MOST_TRIANGLES 1000
#define ROPES 3
#define KNOTS 16 // on each

static const kd_vec3 corners[] = {{0, 0.6f}, {-0.52f, -0.3f}, {0.52f, -0.3f}};
static const uint32_t colors[] = {0x508cf0, 0xf08c3c, 0x32be8c, 0xe65a82, 0xe6c846};

typedef struct toy {
    window view;
    kd_world *world;
    int count;
    kd_id grab; // 0 while nothing is held
    kd_vec3 hand;
    kd_pointer pointer;
} toy;

static kd_id drop(toy *game, kd_vec3 position, float angle) {
    kd_body_def def = kd_body_default();
    def.shape = kd_shape_polygon(corners, 3);
    def.position = position;
    def.angle = angle;
    def.material.restitution = 0.2f;
    def.user = colors[(size_t)game->count++ % SDL_arraysize(colors)];
    kd_id triangle;
    check(kd_world_add_body(game->world, &def, &triangle));
    return triangle;
}

// A rope from the ceiling, whose last knot is fixed to a triangle's tip.
static void hang(toy *game, float x, float y) {
    kd_rope_def def = kd_rope_default();
    def.from = (kd_vec3){x, HEIGHT};
    def.to = (kd_vec3){x, y + corners[0].y};
    def.links = KNOTS - 1;
    def.particle_mass = 0.01f;
    def.drag = 1;
    def.pins = (const int[]){0};
    def.pin_count = 1;
    def.user = 0xdcd2be;
    kd_id rope;
    const kd_id *knots;
    check(kd_world_add_rope(game->world, &def, &rope));
    check(kd_world_members(game->world, rope, &knots, NULL));
    check(kd_world_attach(game->world, knots[KNOTS - 1], drop(game, (kd_vec3){x, y}, 0)));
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
    add_wall(game->world, (kd_vec3){0}, (kd_vec3){0, 1});
    add_wall(game->world, (kd_vec3){0}, (kd_vec3){1, 0});
    add_wall(game->world, (kd_vec3){WIDTH}, (kd_vec3){-1, 0});
    for (int i = 0; i < ROPES; i++)
        hang(game, 10 + 1.5f * (float)i, 6 - 0.7f * (float)i);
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
        if (asks_to_quit(&event))
            return false;
        if (event.type == SDL_MOUSEBUTTONDOWN && !game->grab) {
            game->hand = window_to_world(&game->view, event.button.x, event.button.y);
            game->pointer = (kd_pointer){0};
            press(game, event.common.timestamp);
        } else if (event.type == SDL_MOUSEMOTION) {
            game->hand = window_to_world(&game->view, event.motion.x, event.motion.y);
            check(kd_pointer_add(&game->pointer, time_ns, game->hand));
        } else if (event.type == SDL_MOUSEBUTTONUP && game->grab) {
            check(kd_world_release(game->world, game->grab, kd_pointer_velocity(&game->pointer, time_ns)));
            game->grab = 0;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; // SDL asks for this form of main
    toy game = {.view = window_open("kickdrift: click to drop, drag to fling", SCALE)};
    game.view.center = (kd_vec3){WIDTH / 2, HEIGHT / 2};
    set_up(&game);
    kd_clock clock = kd_clock_fixed(60);
    while (handle_events(&game)) {
        for (int steps = kd_clock_tick_seconds(&clock, seconds_now()); steps > 0; steps--) {
            if (game.grab)
                check(kd_world_move_to(game.world, game.grab, game.hand));
            check(kd_world_step(game.world, kd_clock_dt(&clock)));
        }
        window_draw_world(&game.view, game.world, kd_clock_alpha(&clock));
        window_show(&game.view);
    }
    kd_world_destroy(game.world);
    SDL_Quit();
    return 0;
}
