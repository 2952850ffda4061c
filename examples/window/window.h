// An SDL window that draws 2D worlds and emitters, for the examples to share.
#pragma once

#include <SDL.h>
#include <kickdrift/kickdrift.h>

#define WINDOW_WIDTH 960
#define WINDOW_HEIGHT 600

typedef struct window {
    SDL_Renderer *renderer;
    kd_vec3 center; // the point of the world in the middle of the window; y is upwards
    float scale;    // pixels to a unit of length
} window;

// These two end the program if there is a failure.
window window_open(const char *title, float scale);
void check(kd_status status);

double seconds_now(void);
bool asks_to_quit(const SDL_Event *event);
kd_vec3 window_to_world(const window *view, int x, int y);

// Each thing is painted in its `user`, read as 0xRRGGBB, or in grey if that is 0. Planes are left out.
void window_draw_world(const window *view, const kd_world *world, float alpha);
void window_draw_particles(const window *view, const kd_emitter *emitter);
void window_draw_square(const window *view, kd_vec3 center, float size, kd_color color);

// Shows what was drawn, and begins the next frame.
void window_show(const window *view);
