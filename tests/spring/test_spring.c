#include "kickdrift/math.h"
#include "kickdrift/spring.h"
#include "tests/support/test.h"

#include <complex.h>
#include <float.h>
#include <string.h>

static const int rates[] = {2, 30, 60, 144, 1000};
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define AT_EACH_RATE(fps) for (int r_ = 0, fps; r_ < 5 && (fps = rates[r_]); r_++)

// The target jumps to `to` and moves on at `speed`.
static kd_spring play(kd_spring spring, float to, double speed, double seconds, int fps) {
    spring.target = to;
    for (int frame = 1; frame <= lround(seconds * fps); frame++)
        EXPECT_OK(kd_spring_follow(&spring, (float)(to + speed * frame / fps), 1.0f / (float)fps));
    return spring;
}

static kd_spring from_zero(float stiffness, float damping) {
    return kd_spring_at(0, kd_tuning_stiffness(stiffness, damping));
}

TEST(known_values_at_every_frame_rate) {
    AT_EACH_RATE(fps) {
        EXPECT_NEAR(play(from_zero(100, 10), 100, 0, 0.5, fps).value, 107.45906, 2e-5);
        EXPECT_NEAR(play(from_zero(100, 20), 0, 100, 0.5, fps).value, 30.471656, 2e-5);
        EXPECT_NEAR(play(from_zero(170, 2000), 48, 0, 1, fps).value, 3.909696, 2e-6);
        for (int i = -1; i <= 1; i++)
            EXPECT_NEAR(play(from_zero(100, 20 + 2e-6f * (float)i), 100, 0, 0.5, fps).value, 95.95723, 2e-5);
        EXPECT_NEAR(play(from_zero(100, 0), 1, 0, 3, fps).value, 1 - cos(30), 3e-6);
        EXPECT_NEAR(play(kd_spring_at(0, kd_tuning_rate(20)), 0, 200, 3, fps).value, 590, 1e-4);
        EXPECT_NEAR(play(kd_spring_at(0, kd_tuning_half_life(0.5f)), 8, 0, 1, fps).value, 6, 1e-6);
        // Each frame moves this one by far less than a float can hold.
        EXPECT_NEAR(play(kd_spring_at(1000, kd_tuning_stiffness(100, 1e6f)), 1100, 0, 2, fps).value, 1000.02,
                    1e-4);
        kd_spring loose = from_zero(0, 2);
        loose.velocity = 10;
        EXPECT_NEAR(play(loose, 7, 3, 1, fps).value, 5 * (1 - exp(-2)), 1e-6);
    }
}

TEST(converters) {
    EXPECT_NEAR(kd_tuning_duration(0.5f, 0.3f).stiffness, 157.9, 0.05);
    EXPECT_NEAR(kd_tuning_duration(0.5f, 0.3f).damping, 17.6, 0.05);
    EXPECT_NEAR(kd_tuning_duration(1, -0.5f).damping, 8 * KD_PI, 1e-5);
    EXPECT_NEAR(kd_tuning_frequency(2, 0.5f).damping, 4 * KD_PI, 1e-5);
    EXPECT_NEAR(play(kd_spring_at(0, kd_tuning_smooth_time(0.25f)), 0, 4, 4, 60).value, 15, 1e-5);
}

TEST(one_frame_matches_the_complex_exponentials) {
    kd_random random = {3};
    for (int trial = 0; trial < 20000; trial++) {
        float k = (float)pow(10, kd_random_between(&random, 0, 5));
        float c = (float)pow(10, kd_random_between(&random, -3, 6));
        float dt = (float)pow(10, kd_random_between(&random, -3, 2));
        kd_spring spring = from_zero(k, c);
        spring.target = 1;
        spring.velocity = 3;
        EXPECT_OK(kd_spring_follow(&spring, 2, dt));
        long double u = 1.0L / dt, lag = c * u / k, x = lag - 1;
        long double complex fast = -c / 2.0L - csqrtl(c / 4.0L * c - k), slow = k / fast;
        long double complex b = (3 - u - slow * x) / (fast - slow);
        double want = (double)(2 - lag + creall((x - b) * cexpl(slow * dt) + b * cexpl(fast * dt)));
        EXPECT_NEAR(spring.value, want, 2e-7 * (1 + fabs(want)));
    }
}

TEST(extremes_stay_finite) {
    const float sizes[] = {0, 1e-40f, 1e-10f, 1, 1e6f, 1e30f};
    for (int i = 0; i < 6 * 6 * 6 * 8; i++) {
        kd_spring spring = from_zero(sizes[i % 6], sizes[i / 6 % 6]);
        int options = i / 216;
        spring.tuning.no_overshoot = options & 1;
        spring.tuning.max_speed = options & 2 ? 3 : 0;
        spring.velocity = 1;
        EXPECT_OK((options & 4 ? kd_spring_follow : kd_spring_jump)(&spring, 5, sizes[i / 36 % 6]));
        EXPECT(isfinite(spring.value) && isfinite(spring.velocity));
    }
    kd_spring runaway = from_zero(0, 0);
    runaway.velocity = FLT_MAX;
    EXPECT_FAILURE(kd_spring_jump(&runaway, 0, 10), KD_CODE_NOT_FINITE, "too large");
    EXPECT(runaway.value == 0);
}

TEST(rests_when_it_said_it_would_and_not_in_passing) {
    kd_spring spring = from_zero(170, 10);
    spring.target = 100;
    float seconds, value;
    EXPECT_OK(kd_spring_settling_time(&spring, &seconds));
    EXPECT_NEAR(seconds, log(1e6) / 5, 0.1);
    EXPECT_OK(kd_spring_predict(&spring, 0.5f, &value));
    EXPECT_NEAR(value, play(spring, 100, 0, 0.5, 60).value, 1e-5);
    for (int frame = 1; frame < 4000; frame++) {
        EXPECT_OK(kd_spring_jump(&spring, 100, 1e-3f));
        EXPECT(spring.at_rest == (frame * 1e-3 >= seconds));
    }
    EXPECT(spring.value == 100 && spring.velocity == 0);

    EXPECT(!play(from_zero(100, 20), 0, 1e-6, 1, 60).at_rest);
    spring = from_zero(100, 0);
    spring.velocity = 1;
    EXPECT_OK(kd_spring_settling_time(&spring, &seconds));
    EXPECT(isinf(seconds));

    spring = kd_spring_at(1, kd_tuning_smooth_time(0.1f));
    spring.tuning.settle = 0;
    EXPECT(play(spring, 0, 0, 5, 60).value == 0);
}

TEST(a_jump_keeps_the_velocity) {
    kd_spring spring = play(from_zero(100, 10), 100, 0, 0.1, 60), before = spring;
    EXPECT_OK(kd_spring_jump(&spring, -50, 1e-9f));
    EXPECT_NEAR(spring.velocity, before.velocity, 1e-4);
    EXPECT_NEAR(spring.value, before.value, 1e-5);
}

// Tiny steps of the plain rules, as an independent reference.
static double limited_by_brute_force(kd_spring start, double to, double speed) {
    const kd_tuning t = start.tuning;
    const double dt = 1e-5, most = t.max_speed > 0 ? t.max_speed : INFINITY;
    double x = -to, v = start.velocity;
    for (int i = 0; i < 100000; i++) {
        v = t.mass > 0 ? v - (t.stiffness * x + t.damping * v) * dt : -t.stiffness * x;
        v = fmax(-most, fmin(most, v));
        double next = x + (v - speed) * dt;
        if (t.no_overshoot && next * x < 0 && v * x < 0) {
            next = 0;
            v = speed * x < 0 ? speed : 0;
        }
        x = next;
    }
    return x + to + speed;
}

TEST(limits_hold_at_every_frame_rate) {
    kd_random random = {5};
    for (int trial = 0; trial < 120; trial++) {
        float hertz = (float)kd_random_between(&random, 0.3, 3),
              ratio = (float)kd_random_between(&random, 0, 1.5);
        kd_spring spring =
            kd_spring_at(0, trial % 5 ? kd_tuning_frequency(hertz, ratio) : kd_tuning_rate(4 * hertz));
        spring.tuning.max_speed = trial % 3 ? (float)kd_random_between(&random, 5, 40) : 0;
        spring.tuning.no_overshoot = trial % 3 != 1;
        spring.velocity = (float)kd_random_between(&random, -60, 60);
        double speed = trial % 2 ? kd_random_between(&random, -20, 20) : 0;
        float whole = play(spring, 10, speed, 1, 1).value;
        EXPECT_NEAR(whole, limited_by_brute_force(spring, 10, speed), 3e-3);
        AT_EACH_RATE(fps) EXPECT_NEAR(play(spring, 10, speed, 1, fps).value, whole, 1e-4);
    }
}

static kd_spring_vec3 play_vector(kd_vec3 velocity, int fps) {
    kd_spring_vec3 spring = kd_spring_vec3_at((kd_vec3){0}, kd_tuning_stiffness(100, 10));
    spring.tuning.max_speed = 5;
    spring.velocity = velocity;
    for (int frame = 0; frame < fps / 2; frame++) {
        EXPECT_OK(kd_spring_vec3_jump(&spring, (kd_vec3){3, 0, 4}, 1.0f / (float)fps));
        EXPECT(hypotf(hypotf(spring.velocity.x, spring.velocity.y), spring.velocity.z) < 5.00001f);
    }
    return spring;
}

TEST(a_vector_is_limited_by_its_length) {
    kd_spring line = from_zero(100, 10);
    line.tuning.max_speed = 5;
    kd_vec3 sideways = {0, 5, 0};
    AT_EACH_RATE(fps) {
        EXPECT_NEAR(play_vector((kd_vec3){0}, fps).value.z, 0.8 * play(line, 5, 0, 0.5, 2).value, 1e-5);
        EXPECT_NEAR(play_vector(sideways, fps).value.y, play_vector(sideways, 20000).value.y, 3e-3);
    }
}

static kd_quat about_diagonal(double angle) {
    return (kd_quat){(float)(0.6 * sin(angle / 2)), 0, (float)(0.8 * sin(angle / 2)), (float)cos(angle / 2)};
}

TEST(angles_and_rotations_go_the_short_way) {
    const kd_tuning tuning = kd_tuning_stiffness(100, 20);
    AT_EACH_RATE(fps) {
        kd_spring_angle angle = kd_spring_angle_at(3, tuning), jumper = angle;
        kd_spring_quat rotation = kd_spring_quat_at(about_diagonal(3), tuning);
        for (int frame = 1; frame <= fps / 2; frame++) {
            double target = 3 + 4.0 * frame / fps - (frame % 2) * 2 * KD_PI;
            float dt = 1.0f / (float)fps;
            EXPECT_OK(kd_spring_angle_follow(&angle, (float)target, dt));
            EXPECT_OK(kd_spring_quat_follow(&rotation, about_diagonal(target), dt));
            EXPECT_OK(kd_spring_angle_jump(&jumper, -3, dt));
        }
        double want = 3 + 0.04 * 30.471656;
        EXPECT_NEAR(angle.value, want - 2 * KD_PI, 2e-5);
        EXPECT_NEAR(fabsf(rotation.value.z), about_diagonal(want).z, 2e-5);
        EXPECT_NEAR(rotation.velocity.z, 0.8 * angle.velocity, 2e-4);
        EXPECT_NEAR(jumper.value, -3 - (2 * KD_PI - 6) * (1 - 0.9595723), 1e-6);
    }
}

TEST(a_tumbling_rotation_is_the_same_at_every_frame_rate) {
    kd_spring_quat start = kd_spring_quat_at((kd_quat){0, 2, 0, 2}, kd_tuning_stiffness(100, 6));
    start.velocity = (kd_vec3){4, 0, -3};
    start.target = about_diagonal(1);
    kd_quat want;
    EXPECT_OK(kd_spring_quat_predict(&start, 0.5f, &want));
    AT_EACH_RATE(fps) {
        kd_spring_quat spring = start;
        for (int frame = 0; frame < fps / 2; frame++)
            EXPECT_OK(kd_spring_quat_jump(&spring, start.target, 1.0f / (float)fps));
        EXPECT_NEAR(spring.value.x, want.x, 1e-6);
        EXPECT_NEAR(spring.value.y, want.y, 1e-6);
        EXPECT_OK(kd_spring_quat_jump(&spring, start.target, 10));
        EXPECT(spring.at_rest && spring.value.w == start.target.w);
    }
}

TEST(no_time_and_bad_input_change_no_bit) {
    kd_spring spring = play(from_zero(100, 10), 100, 0, 0.1, 60), before;
    memcpy(&before, &spring, sizeof spring);
    EXPECT_OK(kd_spring_follow(&spring, 5, 0));
    EXPECT_OK(kd_spring_jump(&spring, 5, 0));
    const float bad[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        EXPECT_FAILURE(kd_spring_follow(&spring, 5, bad[i]), KD_CODE_INVALID, "dt");
        const kd_tuning tunings[] = {kd_tuning_stiffness(bad[i], 1),
                                     kd_tuning_stiffness(1, bad[i]),
                                     kd_tuning_frequency(bad[i], 1),
                                     kd_tuning_frequency(0, bad[i]),
                                     kd_tuning_duration(bad[i], 0),
                                     kd_tuning_duration(1, bad[i]),
                                     kd_tuning_smooth_time(bad[i]),
                                     kd_tuning_rate(bad[i]),
                                     kd_tuning_half_life(bad[i]),
                                     {1, 1, bad[i]},
                                     {1, 1, 1, bad[i]},
                                     {1, 1, 1, 0, bad[i]},
                                     {0}};
        for (size_t j = 0; j < KD_COUNT_OF(tunings); j++) {
            kd_spring wrong = kd_spring_at(0, tunings[j]);
            EXPECT(kd_status_code(kd_spring_jump(&wrong, 1, 1)) == KD_CODE_INVALID && wrong.value == 0);
        }
    }
    EXPECT_FAILURE(kd_spring_jump(&spring, NAN, 1), KD_CODE_INVALID, "target");
    EXPECT(same_bits(&spring, &before, sizeof spring));
    kd_spring_quat rotation = kd_spring_quat_at(about_diagonal(1), spring.tuning);
    EXPECT_FAILURE(kd_spring_quat_follow(&rotation, (kd_quat){0}, 1), KD_CODE_INVALID, "zero");
}

TEST(a_dt_that_no_float_holds_is_no_time_or_is_refused) {
    kd_spring spring = kd_spring_at(1, kd_tuning_stiffness(100, 20));
    EXPECT_OK(kd_spring_follow(&spring, 1e30f, 1e-300));
    EXPECT_FAILURE(kd_spring_follow(&spring, 2, 1e300), KD_CODE_INVALID, "dt");
    EXPECT(spring.value == 1 && spring.target == 1 && spring.velocity == 0);
}
