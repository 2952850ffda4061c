// Loops that only the held-out trials play. Tuning a detector on these would spoil the measurement.
#include "tests/doctor/loop.h"

static void ball_in_a_box(loop *game) {
    start_displaced(game);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = spread(game, 0.3, 5);
    while (next_frame(game)) {
        drift(game, game->dt);
        for (int i = 0; i < game->axes; i++)
            if (fabs(game->x[i]) > 1) {
                game->x[i] = copysign(2, game->x[i]) - game->x[i];
                game->v[i] = -game->v[i];
            }
    }
}

static void bobbing_on_two_waves(loop *game) {
    double fast = swing_frequency(game), slow = fast * between(game, 0.2, 0.7), share = between(game, 0.1, 1);
    do {
        game->x[0] = sin(slow * game->time) + share * sin(fast * game->time);
        game->v[0] = slow * cos(slow * game->time) + share * fast * cos(fast * game->time);
    } while (next_frame(game));
}

static void steered_car(loop *game) {
    double thrust = spread(game, 0.3, 5), drag = spread(game, 0.2, 2), heading = 0, turn = 0, steer_at = 0;
    game->axes = 2;
    while (next_frame(game)) {
        if (game->time >= steer_at) {
            turn = between(game, -1.5, 1.5);
            steer_at += between(game, 0.5, 3);
        }
        heading += turn * game->dt;
        game->v[0] += (thrust * cos(heading) - drag * game->v[0]) * game->dt;
        game->v[1] += (thrust * sin(heading) - drag * game->v[1]) * game->dt;
        drift(game, game->dt);
    }
}

static void eased_tween(loop *game) {
    double lasts = game->duration * between(game, 0.1, 0.7), delay = game->duration * between(game, 0, 0.25);
    while (next_frame(game)) {
        double done = fmin(fmax((game->time - delay) / lasts, 0), 1);
        game->x[0] = done * done * (3 - 2 * done);
        game->v[0] = 6 * done * (1 - done) / lasts;
    }
}

// Fixed steps, drawn without blending. The time of a pause is dropped.
static void accumulator(loop *game) {
    start_displaced(game);
    double step = 1.0 / 120, frequency = swing_frequency(game), damping = spread(game, 0.005, 0.3), owed = 0;
    while (next_frame(game)) {
        owed += game->has_just_paused ? 0 : game->dt;
        for (int steps = (int)(owed / step); steps > 0; steps--) {
            step_spring(game, frequency, damping, step);
            owed -= step;
        }
    }
}

static void overshooting_lerp(loop *game) {
    start_displaced(game);
    double sharpness = game->rate * (2 + spread(game, 0.02, 1));
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] = -sharpness * game->x[i];
        drift(game, game->dt);
    }
}

// Stable until its anchor has been dragged far enough to stiffen it.
static void hardening_spring(loop *game) {
    double frequency = game->rate * between(game, 0.2, 0.6), load = spread(game, 300, 3000) / game->duration;
    while (next_frame(game)) {
        double x = game->x[0];
        step_fall(game, frequency * frequency * (x + x * x * x - load * game->time), game->dt);
    }
}

static void force_a_frame_late(loop *game) {
    double frequency = swing_frequency(game), seen = game->x[0] = 1;
    while (next_frame(game)) {
        double acceleration = frequency * frequency * seen;
        seen = game->x[0];
        step_fall(game, acceleration, game->dt);
    }
}

// x += v dt + a dt² / 2, with the old acceleration for the velocity too.
static void half_of_verlet(loop *game) {
    start_displaced(game);
    double frequency = swing_frequency(game);
    while (next_frame(game))
        for (int i = 0; i < game->axes; i++) {
            double kick = -frequency * frequency * game->x[i] * game->dt;
            game->x[i] += (game->v[i] + kick / 2) * game->dt;
            game->v[i] += kick;
        }
}

static void jump_scaled_by_dt(loop *game) {
    double rise = between(game, 0.3, 0.8), gravity = gravity_to_fall_in(rise), impulse = 60 * gravity * rise;
    game->v[0] = impulse / game->rate;
    while (next_frame(game)) {
        step_fall(game, gravity, game->dt);
        if (game->x[0] < 0)
            game->x[0] = game->v[0] = 0;
    }
}

static void top_speed_per_frame(loop *game) {
    double thrust = spread(game, 0.5, 10), kept = 1 - spread(game, 0.01, 0.2);
    while (next_frame(game)) {
        game->v[0] = (game->v[0] + thrust * game->dt) * kept;
        drift(game, game->dt);
    }
}

static void bang_bang_hover(loop *game) {
    double thrust = spread(game, 2, 40), lead = between(game, 0.1, 0.5);
    game->x[0] = 1;
    while (next_frame(game))
        step_fall(game, copysign(thrust, game->x[0] + lead * game->v[0]), game->dt);
}

static void noisy_contact(loop *game) {
    start_displaced(game);
    double frequency = game->rate * between(game, 0.1, 0.4), noise = spread(game, 1e-4, 5e-3) * game->rate;
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] += noise * between(game, -1, 1);
        step_spring(game, frequency, 0.7, game->dt);
    }
}

static void camera_through_a_pause(loop *game) {
    double speed = spread(game, 0.2, 3), sharpness = spread(game, 1, 8);
    while (next_frame(game)) {
        game->v[0] = (speed * game->time - game->x[0]) * sharpness;
        drift(game, game->dt);
    }
}

static void orbit_through_a_pause(loop *game) {
    double frequency = swing_frequency(game) / 2;
    game->axes = 2;
    game->x[0] = 1;
    game->v[1] = frequency;
    while (next_frame(game)) {
        kick_orbit(game, frequency * frequency, game->dt);
        drift(game, game->dt);
    }
}

static const family families[] = {
    {"ball-in-a-box", HEALTHY, ball_in_a_box, 0},
    {"bobbing-on-two-waves", HEALTHY, bobbing_on_two_waves, 0},
    {"steered-car", HEALTHY, steered_car, 0},
    {"eased-tween", HEALTHY, eased_tween, 0},
    {"accumulator", HEALTHY, accumulator, 0},
    {"paused-accumulator", HEALTHY, accumulator, PAUSED},
    {"paired-accumulator", HEALTHY, accumulator, PAIRED},
    {"paired-ball-in-a-box", HEALTHY, ball_in_a_box, PAIRED},
    {"paired-car", HEALTHY, steered_car, PAIRED},
    {"overshooting-lerp", FAULT_EXPLODES, overshooting_lerp, 0},
    {"hardening-spring", FAULT_EXPLODES, hardening_spring, FIXED_STEP},
    {"force-a-frame-late", FAULT_GAINS_ENERGY, force_a_frame_late, 0},
    {"half-of-verlet", FAULT_GAINS_ENERGY, half_of_verlet, 0},
    {"jump-scaled-by-dt", FAULT_FRAME_RATE_DEPENDENT, jump_scaled_by_dt, PAIRED},
    {"top-speed-per-frame", FAULT_FRAME_RATE_DEPENDENT, top_speed_per_frame, PAIRED},
    {"bang-bang-hover", FAULT_JITTERS, bang_bang_hover, 0},
    {"noisy-contact", FAULT_JITTERS, noisy_contact, 0},
    {"camera-through-a-pause", FAULT_TELEPORTS, camera_through_a_pause, PAUSED},
    {"orbit-through-a-pause", FAULT_TELEPORTS, orbit_through_a_pause, PAUSED},
};

const family_list held_out_families = {families, KD_COUNT_OF(families)};
