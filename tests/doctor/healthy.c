// Loops with nothing wrong in them.
#include "tests/doctor/loop.h"

static void at_rest(loop *game) {
    start_displaced(game);
    while (next_frame(game)) {
    }
}

static void steady_motion(loop *game) {
    start_displaced(game);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = between(game, -1, 1) * spread(game, 0.05, 5);
    while (next_frame(game))
        drift(game, game->dt);
}

static void free_fall(loop *game) {
    start_displaced(game);
    double gravity = spread(game, 0.1, 20);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = between(game, 0, gravity);
    while (next_frame(game)) {
        game->v[0] -= gravity * game->dt;
        drift(game, game->dt);
    }
}

static void fall_with_drag(loop *game) {
    double drag = spread(game, 0.2, 4), gravity = spread(game, 0.5, 10);
    while (next_frame(game)) {
        game->v[0] *= exp(-drag * game->dt);
        step_fall(game, gravity, game->dt);
    }
}

// Exact flights and times of impact. Too slow a rebound ends it.
static void bounce(loop *game, double restitution) {
    double gravity = gravity_to_fall_in(spread(game, 0.25, 1)), *x = game->x, *v = game->v;
    x[0] = 1;
    game->axes = (int)between(game, 1, 3);
    v[1] = between(game, -1, 1);
    while (next_frame(game)) {
        x[1] += v[1] * game->dt;
        for (double left = game->dt; left > 0 && (x[0] > 0 || v[0] > 0);) {
            double impact = sqrt(v[0] * v[0] + 2 * gravity * x[0]), flight = (v[0] + impact) / gravity;
            if (flight > left) {
                x[0] += (v[0] - gravity * left / 2) * left;
                v[0] -= gravity * left;
            } else {
                x[0] = 0;
                v[0] = impact > 0.05 ? restitution * impact : 0;
            }
            left -= flight;
        }
    }
}

static void elastic_bounces(loop *game) {
    bounce(game, 1);
}

static void dying_bounces(loop *game) {
    bounce(game, between(game, 0.3, 0.92));
}

static void bounces_with_a_threshold(loop *game) {
    double gravity = gravity_to_fall_in(spread(game, 0.3, 1)), restitution = between(game, 0.2, 0.75);
    double threshold = 4 * gravity / game->rate / (1 - restitution);
    game->x[0] = 1;
    while (next_frame(game)) {
        step_fall(game, gravity, game->dt);
        if (game->x[0] < 0) {
            game->x[0] = 0;
            game->v[0] = -game->v[0] > threshold ? -restitution * game->v[0] : 0;
        }
    }
}

static void undamped_spring(loop *game) {
    start_displaced(game);
    double frequency = swing_frequency(game);
    for (int i = 1; i < game->axes; i++)
        game->v[i] = frequency * between(game, -1, 1);
    while (next_frame(game))
        step_spring(game, frequency, 0, game->dt);
}

static void pendulum(loop *game) {
    double frequency = swing_frequency(game);
    game->x[0] = between(game, 0.3, 2.9);
    while (next_frame(game))
        step_fall(game, frequency * frequency * sin(game->x[0]), game->dt);
}

static void damped_spring(loop *game) {
    start_displaced(game);
    double frequency = swing_frequency(game), damping = spread(game, 0.01, 1);
    while (next_frame(game))
        step_spring(game, frequency, damping, game->dt);
}

static void eccentric_orbit(loop *game) {
    double eccentricity = between(game, 0, 0.85), frequency = swing_frequency(game) / between(game, 1, 6);
    int substeps = 32;
    game->axes = 2;
    game->x[0] = 1 - eccentricity;
    game->v[1] = frequency * sqrt((1 + eccentricity) / (1 - eccentricity));
    while (next_frame(game))
        for (int i = 0; i < substeps; i++) {
            drift(game, game->dt / substeps / 2);
            kick_orbit(game, frequency * frequency, game->dt / substeps);
            drift(game, game->dt / substeps / 2);
        }
}

// The target hops now and then.
static void follower(loop *game) {
    start_displaced(game);
    double sharpness = spread(game, 1, 12), stay = spread(game, 1, 20), target[3] = {0}, hop_at = stay;
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++) {
            game->x[i] += (target[i] - game->x[i]) * (1 - exp(-sharpness * game->dt));
            game->v[i] = (target[i] - game->x[i]) * sharpness;
            if (game->time >= hop_at)
                target[i] = between(game, -1, 1);
        }
        if (game->time >= hop_at)
            hop_at += stay * between(game, 0.5, 1.5);
    }
}

// Driven away from resonance, so it beats at first and then keeps time with the drive.
static void driven_spring(loop *game) {
    double frequency = swing_frequency(game), damping = between(game, 0.05, 0.5);
    double drive = frequency * between(game, 0.2, 0.7);
    while (next_frame(game)) {
        game->v[0] += frequency * frequency * sin(drive * game->time) * game->dt;
        step_spring(game, frequency, damping, game->dt);
    }
}

static void platformer(loop *game) {
    double rise = between(game, 0.25, 0.5), gravity = gravity_to_fall_in(rise), run = between(game, 1, 4);
    double jump_at = between(game, 0, 1), turn_at = 0;
    game->axes = 2;
    while (next_frame(game)) {
        if (game->time >= turn_at) {
            game->v[1] = run * floor(between(game, -1, 2));
            turn_at += between(game, 0.3, 3);
        }
        if (game->time >= jump_at && game->x[0] == 0) {
            game->v[0] = gravity * rise * between(game, 0.6, 1);
            jump_at = game->time + between(game, 0.5, 4);
        }
        game->v[0] -= gravity * game->dt;
        drift(game, game->dt);
        if (game->x[0] < 0)
            game->x[0] = game->v[0] = 0;
    }
}

static void slide_to_a_stop(loop *game) {
    double lasts = game->duration * between(game, 0.1, 0.9);
    game->v[0] = 2 / lasts;
    while (next_frame(game)) {
        game->v[0] = fmax(0, game->v[0] - 2 / (lasts * lasts) * game->dt);
        drift(game, game->dt);
    }
}

static double longest_step(loop *game) {
    return fmax(between(game, 1.0 / 30, 0.1), 1.5 / game->rate);
}

static void clamped_pause(loop *game) {
    start_displaced(game);
    double limit = longest_step(game), gravity = between(game, 0, 1) < 0.5 ? 0 : spread(game, 0.1, 10);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = between(game, -2, 2);
    while (next_frame(game)) {
        game->v[0] -= gravity * fmin(game->dt, limit);
        drift(game, fmin(game->dt, limit));
    }
}

static void clamped_pause_of_a_spring(loop *game) {
    start_displaced(game);
    double limit = longest_step(game), frequency = fmin(swing_frequency(game), 0.5 / limit);
    double damping = spread(game, 0.01, 0.2);
    while (next_frame(game))
        step_spring(game, frequency, damping, fmin(game->dt, limit));
}

static void lerp_by_dt(loop *game) {
    start_displaced(game);
    double sharpness = spread(game, 0.5, game->slowest_rate / 6);
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] = -sharpness * game->x[i];
        drift(game, game->dt);
    }
}

static const family families[] = {
    {"at-rest", HEALTHY, at_rest, 0},
    {"steady-motion", HEALTHY, steady_motion, 0},
    {"free-fall", HEALTHY, free_fall, 0},
    {"fall-with-drag", HEALTHY, fall_with_drag, 0},
    {"elastic-bounces", HEALTHY, elastic_bounces, 0},
    {"dying-bounces", HEALTHY, dying_bounces, 0},
    {"bounces-with-a-threshold", HEALTHY, bounces_with_a_threshold, 0},
    {"undamped-spring", HEALTHY, undamped_spring, SWINGS},
    {"pendulum", HEALTHY, pendulum, SWINGS},
    {"damped-spring", HEALTHY, damped_spring, 0},
    {"eccentric-orbit", HEALTHY, eccentric_orbit, 0},
    {"follower", HEALTHY, follower, 0},
    {"driven-spring", HEALTHY, driven_spring, 0},
    {"platformer", HEALTHY, platformer, 0},
    {"slide-to-a-stop", HEALTHY, slide_to_a_stop, 0},
    {"clamped-pause", HEALTHY, clamped_pause, PAUSED},
    {"clamped-pause-of-a-spring", HEALTHY, clamped_pause_of_a_spring, PAUSED},
    {"paired-free-fall", HEALTHY, free_fall, PAIRED},
    {"paired-drag", HEALTHY, fall_with_drag, PAIRED},
    {"paired-lerp-by-dt", HEALTHY, lerp_by_dt, PAIRED},
    {"paired-damped-spring", HEALTHY, damped_spring, PAIRED},
    {"paired-undamped-spring", HEALTHY, undamped_spring, PAIRED | SWINGS},
    {"paired-bounces", HEALTHY, dying_bounces, PAIRED},
};

const family_list healthy_families = {families, KD_COUNT_OF(families)};
