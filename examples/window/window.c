#include "window.h"

#define MOST_FIGURES 4096
#define MOST_PARTICLES 4096
#define CAP_CORNERS 12 // on each half circle

static void clear(SDL_Renderer *renderer) {
    SDL_SetRenderDrawColor(renderer, 14, 18, 30, 255);
    SDL_RenderClear(renderer);
}

window window_open(const char *title, float scale) {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) ||
        SDL_CreateWindowAndRenderer(WINDOW_WIDTH, WINDOW_HEIGHT, 0, &frame, &renderer)) {
        SDL_Log("cannot open a window: %s", SDL_GetError());
        exit(1);
    }
    SDL_SetWindowTitle(frame, title);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    clear(renderer);
    return (window){.renderer = renderer, .scale = scale};
}

void check(kd_status status) {
    if (status) {
        SDL_Log("%s", kd_status_message(status));
        exit(1);
    }
}

double seconds_now(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

bool asks_to_quit(const SDL_Event *event) {
    return event->type == SDL_QUIT || (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE);
}

kd_vec3 window_to_world(const window *view, int x, int y) {
    return (kd_vec3){view->center.x + ((float)x - WINDOW_WIDTH * 0.5f) / view->scale,
                     view->center.y - ((float)y - WINDOW_HEIGHT * 0.5f) / view->scale};
}

static SDL_FPoint to_pixels(const window *view, kd_vec3 at) {
    return (SDL_FPoint){WINDOW_WIDTH * 0.5f + (at.x - view->center.x) * view->scale,
                        WINDOW_HEIGHT * 0.5f - (at.y - view->center.y) * view->scale};
}

static void fill(const window *view, SDL_FPoint a, SDL_FPoint b, SDL_FPoint c, SDL_Color color) {
    const SDL_Vertex corners[] = {{a, color}, {b, color}, {c, color}};
    SDL_RenderGeometry(view->renderer, NULL, corners, 3, NULL, 0);
}

// A ball is a capsule whose ends coincide, and a line is one of no radius.
static void draw_capsule(const window *view, kd_vec3 from, kd_vec3 to, float radius, SDL_Color color) {
    SDL_FPoint ends[] = {to_pixels(view, from), to_pixels(view, to)}, rim[2 * CAP_CORNERS];
    float pixels = SDL_max(1, radius * view->scale);
    float along = SDL_atan2f(ends[1].y - ends[0].y, ends[1].x - ends[0].x);
    for (int i = 0; i < 2 * CAP_CORNERS; i++) {
        int end = i / CAP_CORNERS;
        float angle = along + (float)KD_PI * (0.5f + (float)(i - end) / (CAP_CORNERS - 1));
        rim[i] = (SDL_FPoint){ends[end].x + pixels * SDL_cosf(angle), ends[end].y + pixels * SDL_sinf(angle)};
    }
    for (int i = 2; i < 2 * CAP_CORNERS; i++)
        fill(view, rim[0], rim[i - 1], rim[i], color);
}

static void draw_triangle(const window *view, const kd_figure *figure, SDL_Color color) {
    SDL_FPoint at[3];
    for (int i = 0; i < 3; i++)
        at[i] = to_pixels(view, figure->points[i]);
    fill(view, at[0], at[1], at[2], color);
    SDL_SetRenderDrawColor(view->renderer, color.r / 2, color.g / 2, color.b / 2, 255);
    for (int i = 0; i < 3; i++)
        if (!(figure->flags & (KD_FIGURE_INNER_SIDE << i)))
            SDL_RenderDrawLineF(view->renderer, at[i].x, at[i].y, at[(i + 1) % 3].x, at[(i + 1) % 3].y);
}

static SDL_Color color_of(const kd_world *world, kd_id thing) {
    uint64_t rgb;
    check(kd_world_get_user(world, thing, &rgb));
    rgb = rgb ? rgb : 0x8890a0;
    return (SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255};
}

void window_draw_world(const window *view, const kd_world *world, float alpha) {
    static kd_figure figures[MOST_FIGURES];
    int count;
    check(kd_world_draw(world, alpha, figures, MOST_FIGURES, &count));
    for (const kd_figure *one = figures; one < figures + SDL_min(count, MOST_FIGURES); one++) {
        SDL_Color color = color_of(world, one->id);
        if (one->type == KD_FIGURE_BALL)
            draw_capsule(view, one->points[0], one->points[0], one->radius, color);
        else if (one->type == KD_FIGURE_CAPSULE)
            draw_capsule(view, one->points[0], one->points[1], one->radius, color);
        else if (one->type == KD_FIGURE_TRIANGLE)
            draw_triangle(view, one, color);
    }
}

void window_draw_square(const window *view, kd_vec3 center, float size, kd_color color) {
    SDL_FPoint at = to_pixels(view, center);
    float side = size * view->scale;
    SDL_SetRenderDrawColor(view->renderer, (Uint8)(255 * color.r), (Uint8)(255 * color.g),
                           (Uint8)(255 * color.b), (Uint8)(255 * color.a));
    SDL_RenderFillRectF(view->renderer, &(SDL_FRect){at.x - side / 2, at.y - side / 2, side, side});
}

void window_draw_particles(const window *view, const kd_emitter *emitter) {
    static kd_emitter_vertex vertices[MOST_PARTICLES];
    int count;
    check(kd_emitter_get_vertices(emitter, vertices, MOST_PARTICLES, &count));
    for (int i = 0; i < SDL_min(count, MOST_PARTICLES); i++)
        window_draw_square(view, vertices[i].position, vertices[i].size, vertices[i].color);
}

void window_show(const window *view) {
    SDL_RenderPresent(view->renderer);
    clear(view->renderer);
}
