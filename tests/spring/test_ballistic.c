#include "base/drag.h"
#include "kickdrift/ballistic.h"
#include "tests/support/test.h"

TEST(the_coefficients_hold_at_any_drag) {
    kd_drag none = kd_drag_over(0, 3), faint = kd_drag_over(1e-12, 1), huge = kd_drag_over(1e300, 1e300);
    EXPECT(none.decay == 1 && none.reach == 3 && none.fall == 4.5);
    EXPECT_NEAR(faint.reach, 1 - 1e-12 / 2, 2e-16);
    EXPECT_NEAR(faint.fall, 0.5 - 1e-12 / 6, 1e-16);
    EXPECT(huge.decay == 0 && huge.reach == 1 / 1e300 && huge.fall == 1);
    for (int i = 1; i < 400; i++) {
        double drag = i / 100.0, reach = -expm1(-drag) / drag;
        kd_drag over = kd_drag_over(drag, 1);
        EXPECT_NEAR(over.decay, exp(-drag), 3e-16);
        EXPECT_NEAR(over.reach, reach, 5e-16);
        EXPECT_NEAR(over.fall, (1 - reach) / drag, 1e-15 / drag);
    }
}

TEST(a_throw_is_the_same_at_every_frame_rate) {
    static const int rates[] = {1, 30, 60, 144, 240};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        kd_ballistic ball = {.velocity = {10, 5}, .gravity = {0, -10}}, feather = ball;
        feather.drag = 2;
        for (int frame = 0; frame < rates[i]; frame++) {
            EXPECT_OK(kd_ballistic_step(&ball, 1 / (float)rates[i]));
            EXPECT_OK(kd_ballistic_step(&feather, 1 / (float)rates[i]));
        }
        EXPECT_NEAR(ball.position.x, 10, 1e-4);
        EXPECT_NEAR(ball.position.y, 0, 1e-4);
        EXPECT_NEAR(feather.position.x, 5 * (1 - exp(-2)), 2e-5);
        EXPECT_NEAR(feather.position.y, 5 * (1 - exp(-2)) - 5, 2e-5);
        EXPECT_NEAR(feather.velocity.y, 10 * exp(-2) - 5, 2e-5);
    }
}

TEST(a_batch_has_the_bits_of_single_bodies_at_every_width) {
    enum {
        MOST = 27
    };
    for (int host = 0; host < TEST_HOST_COUNT; host++)
        for (size_t count = 0; count < MOST; count++) {
            float x[MOST], v[MOST];
            kd_ballistic single[MOST];
            for (size_t i = 0; i < MOST; i++) {
                x[i] = sinf((float)i);
                v[i] = 9 * cosf((float)i);
                single[i] = (kd_ballistic){{x[i]}, {v[i]}, {-9.81f}, 0.7f};
                EXPECT_OK(kd_ballistic_step(&single[i], i < count ? 0.02f : 0));
            }
            kd_ballistic_batch batch = {count, x, v, -9.81f, 0.7f, test_host(host).simd};
            EXPECT_OK(kd_ballistic_step_batch(&batch, 0.02f));
            for (size_t i = 0; i < MOST; i++)
                EXPECT(same_bits(&x[i], &single[i].position.x, sizeof *x) &&
                       same_bits(&v[i], &single[i].velocity.x, sizeof *v));
        }
}

TEST(a_jump_peaks_at_its_height) {
    float speed;
    EXPECT_OK(kd_jump_speed(5, 10, 0, &speed));
    EXPECT(speed == 10);
    for (int i = -40; i <= 60; i++) {
        double drag = (float)pow(10, i / 10.0);
        EXPECT_OK(kd_jump_speed(2, 10, (float)drag, &speed));
        double u = drag * (double)speed / 10;
        EXPECT_NEAR((u - log1p(u)) * 10 / (drag * drag), 2, 5e-7);
    }
}

TEST(a_fling_stops_where_it_was_aimed) {
    kd_ballistic fling = {.position = {100}, .velocity = {800, -40}, .drag = 4};
    kd_vec3 rest;
    EXPECT_OK(kd_fling_rest(&fling, &rest));
    EXPECT(rest.x == 300 && rest.y == -10);
    EXPECT_OK(kd_fling_aim(&fling, (kd_vec3){320}));
    for (int frame = 0; frame < 1500; frame++)
        EXPECT_OK(kd_ballistic_step(&fling, 1 / 60.0f));
    EXPECT_NEAR(fling.position.x, 320, 1e-3);
    EXPECT(fling.velocity.x == 0);
}

TEST(no_time_and_bad_arguments_change_nothing) {
    const kd_ballistic start = {{-0.0f, 1}, {1e-35f, 3e38f}, {0, -1}, 0};
    kd_ballistic body = start;
    EXPECT_OK(kd_ballistic_step(&body, 0));
    EXPECT_FAILURE(kd_ballistic_step(&body, -1), KD_CODE_INVALID, "dt");
    EXPECT_FAILURE(kd_ballistic_step(&body, NAN), KD_CODE_INVALID, "dt");
    EXPECT_FAILURE(kd_ballistic_step(&body, 2), KD_CODE_NOT_FINITE, "finite");
    EXPECT_FAILURE(kd_fling_aim(&body, (kd_vec3){0}), KD_CODE_INVALID, "drag");
    EXPECT(same_bits(&body, &start, sizeof body));
    EXPECT_FAILURE(kd_ballistic_step(&(kd_ballistic){.drag = -1}, 1), KD_CODE_INVALID, "drag");
    EXPECT_FAILURE(kd_jump_speed(1, -9.81f, 0, &body.drag), KD_CODE_INVALID, "gravity");

    float x[20] = {0}, v[20] = {1, [12] = NAN};
    EXPECT_FAILURE(kd_ballistic_step_batch(&(kd_ballistic_batch){20, x, v}, 1), KD_CODE_NOT_FINITE, "finite");
    EXPECT(x[0] == 0);
}
