#include "tests/doctor/loop.h"

#include <string.h>

static double frame_length(loop *game) {
    double length = (1 + game->unevenness * kd_random_between(&game->timing, -1, 1)) / game->rate;
    if (kd_random_between(&game->timing, 0, 1) < game->hitch_chance)
        length *= kd_random_between(&game->timing, 2, 4);
    return length;
}

bool next_frame(loop *game) {
    frame *now = &game->frames[game->count++];
    now->time = game->time;
    memcpy(now->x, game->x, sizeof now->x);
    memcpy(now->v, game->v, sizeof now->v);

    game->has_just_paused = game->pause > 0 && !game->first_after_pause && game->time >= game->pause_at;
    if (game->has_just_paused)
        game->first_after_pause = game->count;
    game->dt = game->has_just_paused ? game->pause : frame_length(game);
    game->time += game->dt;
    return game->time <= game->duration + game->pause;
}

double between(loop *game, double low, double high) {
    return kd_random_between(&game->constants, low, high);
}

double spread(loop *game, double low, double high) {
    return exp(between(game, log(low), log(high)));
}

void start_displaced(loop *game) {
    game->axes = (int)between(game, 1, 4);
    for (int i = 0; i < game->axes; i++)
        game->x[i] = copysign(1, between(game, -1, 1)) * (i ? between(game, 0.2, 1) : 1);
}

double swing_frequency(loop *game) {
    double highest = TURN * game->slowest_rate / 25;
    return spread(game, fmin(4 * TURN / game->duration, highest), highest);
}

double gravity_to_fall_in(double seconds) {
    return 2 / (seconds * seconds);
}

void drift(loop *game, double dt) {
    for (int i = 0; i < game->axes; i++)
        game->x[i] += game->v[i] * dt;
}

void step_spring(loop *game, double frequency, double damping_ratio, double dt) {
    for (int i = 0; i < game->axes; i++)
        game->v[i] -= frequency * (frequency * game->x[i] + 2 * damping_ratio * game->v[i]) * dt;
    drift(game, dt);
}

void step_fall(loop *game, double gravity, double dt) {
    game->v[0] -= gravity * dt;
    game->x[0] += game->v[0] * dt;
}

void kick_orbit(loop *game, double strength, double dt) {
    double distance = hypot(game->x[0], game->x[1]);
    for (int i = 0; i < 2; i++)
        game->v[i] -= strength * game->x[i] / (distance * distance * distance) * dt;
}
