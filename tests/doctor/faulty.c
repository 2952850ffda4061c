// Loops with one well-known mistake each.
#include "tests/doctor/loop.h"

// Semi-implicit Euler holds up to a frequency of 2 / dt.
static void stiff_spring(loop *game) {
    start_displaced(game);
    double frequency = game->rate * (2 + spread(game, 0.002, 2)), damping = between(game, 0, 0.05);
    while (next_frame(game))
        step_spring(game, frequency, damping, game->dt);
}

static void overshooting_drag(loop *game) {
    double drag = game->rate * (2 + spread(game, 0.02, 2));
    game->v[0] = game->rate / 10;
    while (next_frame(game)) {
        game->v[0] -= drag * game->v[0] * game->dt;
        drift(game, game->dt);
    }
}

static void spring_of_the_wrong_sign(loop *game) {
    double growth = spread(game, 15, 100) / game->duration;
    game->x[0] = 1;
    while (next_frame(game))
        step_fall(game, -growth * growth * game->x[0], game->dt);
}

// Normalises the way to a target that it has reached.
static void zero_over_zero(loop *game) {
    start_displaced(game);
    double speed = 1 / (game->duration * between(game, 0.1, 0.6));
    while (next_frame(game)) {
        double distance = hypot(game->x[0], hypot(game->x[1], game->x[2]));
        for (int i = 0; i < game->axes; i++) {
            game->v[i] = -speed * game->x[i] / distance;
            game->x[i] *= fmax(0, distance - speed * game->dt) / distance;
        }
    }
}

// Explicit Euler multiplies a swing by exp(frequency² dt t / 2).
static double frequency_to_grow(loop *game, double least, double most) {
    return sqrt(2 * log(spread(game, least, most)) * game->rate / game->duration);
}

static void euler_spring(loop *game) {
    start_displaced(game);
    double frequency = frequency_to_grow(game, 1.4, 50);
    while (next_frame(game))
        for (int i = 0; i < game->axes; i++) {
            double acceleration = -frequency * frequency * game->x[i];
            game->x[i] += game->v[i] * game->dt;
            game->v[i] += acceleration * game->dt;
        }
}

static void euler_pendulum(loop *game) {
    double frequency = frequency_to_grow(game, 1.4, 4);
    game->x[0] = between(game, 0.2, 0.6);
    while (next_frame(game)) {
        double acceleration = -frequency * frequency * sin(game->x[0]);
        drift(game, game->dt);
        game->v[0] += acceleration * game->dt;
    }
}

static void euler_orbit(loop *game) {
    double frequency = frequency_to_grow(game, 1.3, 4);
    game->axes = 2;
    game->x[0] = 1;
    game->v[1] = frequency * between(game, 0.9, 1.1);
    while (next_frame(game)) {
        double before[2] = {game->v[0], game->v[1]};
        kick_orbit(game, frequency * frequency, game->dt);
        for (int i = 0; i < 2; i++)
            game->x[i] += before[i] * game->dt;
    }
}

static void euler_bounces(loop *game) {
    double gravity = gravity_to_fall_in(spread(game, 0.2, 0.8));
    game->x[0] = 1;
    while (next_frame(game)) {
        drift(game, game->dt);
        game->v[0] -= gravity * game->dt;
        if (game->x[0] < 0) {
            game->x[0] = -game->x[0];
            game->v[0] = fabs(game->v[0]);
        }
    }
}

static void lerp_per_frame(loop *game) {
    start_displaced(game);
    double share = spread(game, 0.005, 0.15);
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] = -share * game->x[i] / game->dt;
        drift(game, game->dt);
    }
}

static void friction_per_frame(loop *game) {
    double kept = 1 - spread(game, 0.003, 0.15);
    game->axes = (int)between(game, 1, 4);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = between(game, 0.3, 1) * (1 - kept) * 60;
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] *= kept;
        drift(game, game->dt);
    }
}

static void move_per_frame(loop *game) {
    start_displaced(game);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = between(game, -2, 2);
    while (next_frame(game))
        drift(game, 1.0 / 60);
}

static void gravity_per_frame(loop *game) {
    double pull = spread(game, 0.5, 20) / 60;
    game->v[0] = between(game, 0, 60) * pull;
    while (next_frame(game)) {
        game->v[0] -= pull;
        drift(game, game->dt);
    }
}

static void spring_damped_per_frame(loop *game) {
    start_displaced(game);
    double frequency = swing_frequency(game), kept = 1 - spread(game, 0.002, 0.1);
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] *= kept;
        step_spring(game, frequency, 0, game->dt);
    }
}

// Lifted to the floor for nothing, it keeps hopping.
static void bounces_without_a_threshold(loop *game) {
    double gravity = gravity_to_fall_in(spread(game, 0.15, 0.7)), restitution = between(game, 0.5, 0.9);
    game->x[0] = 1;
    while (next_frame(game)) {
        drift(game, game->dt);
        game->v[0] -= gravity * game->dt;
        if (game->x[0] < 0) {
            game->x[0] = 0;
            game->v[0] = restitution * fabs(game->v[0]);
        }
    }
}

static void steps_over_its_target(loop *game) {
    start_displaced(game);
    double speed = 1 / (game->duration * between(game, 0.05, 0.4));
    while (next_frame(game)) {
        for (int i = 0; i < game->axes; i++)
            game->v[i] = -copysign(speed, game->x[i]);
        drift(game, game->dt);
    }
}

// Dry friction that reverses the velocity where it should stop it, against a weak spring.
static void friction_overshoots(loop *game) {
    double frequency = swing_frequency(game), friction = frequency * frequency * between(game, 0.1, 0.4);
    game->x[0] = 1;
    while (next_frame(game)) {
        game->v[0] -= copysign(friction, game->v[0]) * game->dt;
        step_spring(game, frequency, 0, game->dt);
    }
}

static void pushed_out_of_the_floor(loop *game) {
    double gravity = gravity_to_fall_in(spread(game, 0.2, 0.8)), skin = spread(game, 1e-4, 0.02);
    game->x[0] = 1;
    while (next_frame(game)) {
        step_fall(game, gravity, game->dt);
        if (game->x[0] < 0) {
            game->x[0] = skin;
            game->v[0] = 0;
        }
    }
}

static void walks_through_a_pause(loop *game) {
    start_displaced(game);
    for (int i = 0; i < game->axes; i++)
        game->v[i] = between(game, -2, 2);
    while (next_frame(game))
        drift(game, game->dt);
}

static void falls_through_a_pause(loop *game) {
    double gravity = spread(game, 0.1, 20);
    game->v[0] = gravity * between(game, 0, 2);
    while (next_frame(game))
        step_fall(game, gravity, game->dt);
}

static void swings_through_a_pause(loop *game) {
    start_displaced(game);
    double frequency = swing_frequency(game), damping = spread(game, 0.005, 0.1);
    while (next_frame(game))
        step_spring(game, frequency, damping, game->dt);
}

static const family families[] = {
    {"stiff-spring", FAULT_EXPLODES, stiff_spring, 0},
    {"overshooting-drag", FAULT_EXPLODES, overshooting_drag, 0},
    {"spring-of-the-wrong-sign", FAULT_EXPLODES, spring_of_the_wrong_sign, 0},
    {"zero-over-zero", FAULT_EXPLODES, zero_over_zero, 0},
    {"euler-spring", FAULT_GAINS_ENERGY, euler_spring, 0},
    {"euler-pendulum", FAULT_GAINS_ENERGY, euler_pendulum, 0},
    {"euler-orbit", FAULT_GAINS_ENERGY, euler_orbit, 0},
    {"euler-bounces", FAULT_GAINS_ENERGY, euler_bounces, 0},
    {"lerp-per-frame", FAULT_FRAME_RATE_DEPENDENT, lerp_per_frame, PAIRED},
    {"friction-per-frame", FAULT_FRAME_RATE_DEPENDENT, friction_per_frame, PAIRED},
    {"move-per-frame", FAULT_FRAME_RATE_DEPENDENT, move_per_frame, PAIRED},
    {"gravity-per-frame", FAULT_FRAME_RATE_DEPENDENT, gravity_per_frame, PAIRED},
    {"spring-damped-per-frame", FAULT_FRAME_RATE_DEPENDENT, spring_damped_per_frame, PAIRED},
    {"bounces-without-a-threshold", FAULT_JITTERS, bounces_without_a_threshold, 0},
    {"steps-over-its-target", FAULT_JITTERS, steps_over_its_target, 0},
    {"friction-overshoots", FAULT_JITTERS, friction_overshoots, 0},
    {"pushed-out-of-the-floor", FAULT_JITTERS, pushed_out_of_the_floor, 0},
    {"walks-through-a-pause", FAULT_TELEPORTS, walks_through_a_pause, PAUSED},
    {"falls-through-a-pause", FAULT_TELEPORTS, falls_through_a_pause, PAUSED},
    {"swings-through-a-pause", FAULT_TELEPORTS, swings_through_a_pause, PAUSED},
};

const family_list faulty_families = {families, KD_COUNT_OF(families)};
