// Left and right run, space jumps, and up holds on to the rope. Escape quits.
#include "../window/window.h"
#include "game.h"

// False when it is time to quit.
static bool read_controls(controls *input) {
    bool tapped = false; // a tap may be over within the frame
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (asks_to_quit(&event))
            return false;
        tapped |= event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_SPACE;
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    *input = (controls){.run = (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]),
                        .jump = tapped || keys[SDL_SCANCODE_SPACE],
                        .hold = keys[SDL_SCANCODE_UP]};
    return true;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; // SDL asks for this form of main
    window view = window_open("kickdrift: left and right run, space jumps, up holds the rope", 50);
    game play;
    check(game_begin(&play));
    for (controls input; read_controls(&input);) {
        check(game_frame(&play, input, seconds_now()));
        view.center = (kd_vec3){play.camera.value.x, play.camera.value.y + 2};
        window_draw_world(&view, play.world, kd_clock_alpha(&play.clock));
        window_draw_particles(&view, play.sparks);
        window_show(&view);
    }
    game_end(&play);
    SDL_Quit();
    return 0;
}
