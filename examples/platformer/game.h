// A small platformer: run, jump to a rope, swing over a pit and knock down the crates. It knows nothing of
// windows or keys, so a test can play it. Lengths are in metres, and the ground is at y = 0.
#pragma once

#include <kickdrift/kickdrift.h>

#define GRAVITY 20.0f // twice the real one, which feels floaty
#define RUN_SPEED 6.0f
#define JUMP_HEIGHT 1.5f
#define HERO_MASS 60.0f
#define HERO_RADIUS 0.3f
#define HERO_HEIGHT 1.4f
#define PIT_FROM 6.0f
#define PIT_TO 12.5f
#define CRATES 10

// The ground and the crates can be stood on, and the rope held.
enum {
    SOLID = 1,
    ROPE = 2,
    HERO = 4
};

// What is held down now.
typedef struct controls {
    float run; // from -1 to 1
    bool jump, hold;
} controls;

typedef struct game {
    kd_world *world;
    kd_id hero; // its position is that of its feet
    kd_id crates[CRATES];
    kd_id held; // a knot of the rope, or 0
    kd_emitter *sparks;
    kd_spring_vec3 camera;
    kd_clock clock;
    controls input;
    double jump_wish; // the seconds for which the last press of jump still counts
} game;

// Call game_end afterwards, even if this fails.
kd_status game_begin(game *play);
void game_end(game *play);

// Plays on to `now`, in seconds. Call it once a frame, at any rate.
kd_status game_frame(game *play, controls input, double now);

// Leaves the function at the first failure.
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        kd_status failure = (call);                                                                          \
        if (failure)                                                                                         \
            return failure;                                                                                  \
    } while (0)
