// The modules whose state is a plain value: elementary functions, the clock, springs and ballistics.
#include "hashes.h"

#include <string.h>

#define BATCH 1003 // no multiple of a vector's width

static kd_vec3 any_point(int index) {
    return (kd_vec3){noise(index, 0), noise(index, 1), noise(index, 2)};
}

static kd_quat any_rotation(int index) {
    double half = noise(index, 3);
    return (kd_quat){(float)(0.6 * kd_sin(half)), 0, (float)(0.8 * kd_sin(half)), (float)kd_cos(half)};
}

static float frame_length(int frame) {
    return 0.02f + 0.015f * noise(frame, 4);
}

static void hash_math(void) {
    for (int i = 0; i < 2000; i++) {
        double x = noise(i, 0), y = noise(i, 1), wide = kd_exp(600 * x);
        double results[] = {wide,          kd_log(wide),   kd_sin(wide),         kd_cos(wide),
                            kd_sin(9 * y), kd_atan2(y, x), kd_pow(2 + x, 90 * y)};
        ABSORB(results);
    }
    report("math", "functions");
}

static void hash_clock(const char *name, kd_clock clock) {
    MUST(kd_clock_set_scale(&clock, 0.7));
    MUST(kd_clock_set_display_rate(&clock, 143.9));
    int64_t now = INT64_C(1) << 60;
    for (int frame = 0; frame < 500; frame++) {
        now += (int64_t)(frame % 97 ? 1e9 * frame_length(frame) : 1e9);
        absorb_number(kd_clock_tick(&clock, now));
        double read[] = {kd_clock_dt(&clock), kd_clock_time(&clock), kd_clock_total_dropped(&clock)};
        ABSORB(read);
        kd_pose_pair pair = {{any_point(frame), 9 * noise(frame, 5), any_rotation(frame)},
                             {any_point(-frame), 1, any_rotation(-frame)}};
        kd_pose pose = kd_pose_blend(&pair, kd_clock_alpha(&clock));
        ABSORB(pose);
    }
    report("clock", name);
}

static void hash_springs(const char *name, kd_tuning tuning) {
    kd_spring number = kd_spring_at(1, tuning);
    kd_spring_vec3 point = kd_spring_vec3_at(any_point(0), tuning);
    kd_spring_angle angle = kd_spring_angle_at(3, tuning);
    kd_spring_quat rotation = kd_spring_quat_at(any_rotation(0), tuning);
    for (int frame = 0; frame < 200; frame++) {
        int goal = frame / 20;
        float dt = frame_length(frame), settling;
        MUST((goal % 2 ? kd_spring_jump : kd_spring_follow)(&number, noise(goal, 6), dt));
        MUST(kd_spring_vec3_follow(&point, any_point(goal), dt));
        MUST(kd_spring_angle_follow(&angle, 9 * noise(goal, 7), dt));
        MUST(kd_spring_quat_follow(&rotation, any_rotation(goal), dt));
        MUST(kd_spring_settling_time(&number, &settling));
        float read[] = {number.value, number.velocity, angle.value, angle.velocity, settling};
        ABSORB(read);
        ABSORB(point.value);
        ABSORB(rotation.value);
    }
    report("spring", name);
}

static void hash_spring_batch(bool smooths) {
    static float state[4][BATCH], stiffness[BATCH], damping[BATCH], targets[BATCH];
    memset(state, 0, sizeof state);
    for (int i = 0; i < BATCH; i++) {
        stiffness[i] = 300 + 300 * noise(i, 0);
        damping[i] = 30 + 30 * noise(i, 1);
    }
    kd_spring_batch springs = {BATCH,    state[0],        state[1],         state[2],
                               state[3], .settle = 1e-4f, .simd = host.simd};
    springs.stiffness = smooths ? NULL : stiffness;
    springs.damping = smooths ? NULL : damping;
    springs.rate = smooths ? damping : NULL;
    for (int frame = 0; frame < 60; frame++) {
        for (int i = 0; i < BATCH; i++)
            targets[i] = noise(i, frame < 9 ? frame : 9);
        MUST((frame % 2 ? kd_spring_jump_batch : kd_spring_follow_batch)(&springs, targets,
                                                                         frame_length(frame)));
        absorb(state[frame % 4], sizeof *state);
    }
    report("spring", smooths ? "smoothing-batch" : "batch");
}

static void hash_ballistics(void) {
    static float state[2][BATCH];
    for (int i = 0; i < BATCH; i++)
        state[1][i] = 20 * noise(i, 0);
    kd_ballistic_batch batch = {BATCH, state[0], state[1], -9.81f, 0.3f, host.simd};
    kd_ballistic ball = {.velocity = {3, 9, 1}, .gravity = {0, -9.81f}, .drag = 0.3f};
    kd_pointer pointer = {0};
    for (int frame = 0; frame < 50; frame++) {
        int64_t now = frame * INT64_C(7000001);
        float speed;
        MUST(kd_ballistic_step_batch(&batch, frame_length(frame)));
        MUST(kd_ballistic_step(&ball, frame_length(frame)));
        MUST(kd_pointer_add(&pointer, now, ball.position));
        MUST(kd_jump_speed(2, 9.81f, 0.1f * (float)frame, &speed));
        kd_vec3 flick = kd_pointer_velocity(&pointer, now);
        ABSORB(flick);
        ABSORB(speed);
    }
    ABSORB(state);
    report("spring", "ballistics");
}

void hash_values(void) {
    hash_math();
    hash_clock("fixed", kd_clock_fixed(59.94));
    hash_clock("variable", kd_clock_variable(0.004));
    kd_tuning limited = kd_tuning_duration(0.4f, 0.5f);
    limited.max_speed = 2;
    limited.no_overshoot = true;
    hash_springs("bouncy", kd_tuning_frequency(3, 0.2f));
    hash_springs("critical", kd_tuning_smooth_time(0.1f));
    hash_springs("sluggish", kd_tuning_stiffness(40, 30));
    hash_springs("smoothing", kd_tuning_half_life(0.05f));
    hash_springs("limited", limited);
    hash_spring_batch(false);
    hash_spring_batch(true);
    hash_ballistics();
}
