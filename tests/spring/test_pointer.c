#include "kickdrift/ballistic.h"
#include "tests/support/test.h"

#define MS INT64_C(1000000)
#define UPTIME (MS * 1000 * 3600 * 30)

// Speeds up along x from 200 a second, by 3000 each second; y falls steadily.
static void report(kd_pointer *pointer, int64_t elapsed) {
    float t = (float)elapsed * 1e-9f;
    EXPECT_OK(kd_pointer_add(pointer, UPTIME + elapsed, (kd_vec3){t * (200 + 1500 * t), -50 * t}));
}

static kd_pointer swipe_of_300_ms(int rate) {
    kd_pointer pointer = {0};
    for (int i = 0; i <= rate * 3 / 10; i++)
        report(&pointer, MS * 1000 * i / rate);
    return pointer;
}

static void expect_final_velocity(const kd_pointer *pointer) {
    kd_vec3 velocity = kd_pointer_velocity(pointer, UPTIME + 305 * MS);
    EXPECT_NEAR(velocity.x, 1100, 0.05);
    EXPECT_NEAR(velocity.y, -50, 0.05);
}

TEST(the_rate_of_reports_does_not_matter) {
    static const int rates[] = {30, 60, 120, 1000, 8000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        kd_pointer pointer = swipe_of_300_ms(rates[i]);
        expect_final_velocity(&pointer);
    }
}

TEST(uneven_repeated_and_backward_timestamps_do_no_harm) {
    for (uint64_t seed = 1; seed <= 200; seed++) {
        kd_pointer pointer = {0};
        for (int64_t at = 0; at < 300 * MS;
             at += 1 + (int64_t)(kd_scramble(seed + (uint64_t)at) % (25 * MS))) {
            EXPECT_OK(kd_pointer_add(&pointer, UPTIME + at, (kd_vec3){-7}));
            report(&pointer, at);
            report(&pointer, at - 3 * MS);
        }
        report(&pointer, 300 * MS);
        expect_final_velocity(&pointer);
    }
}

TEST(a_pause_before_release_gives_no_velocity) {
    kd_pointer pointer = swipe_of_300_ms(60);
    EXPECT(kd_pointer_velocity(&pointer, UPTIME + 351 * MS).x == 0);
    for (int64_t ms = 300; ms < 500; ms++) {
        EXPECT_OK(kd_pointer_add(&pointer, UPTIME + ms * MS, (kd_vec3){195, -15}));
        EXPECT(ms <= 351 || kd_pointer_velocity(&pointer, UPTIME + ms * MS).x == 0);
    }
}

TEST(a_sudden_stop_never_flings_backwards) {
    kd_pointer pointer = {0};
    for (int ms = 0; ms < 300; ms += 8) {
        EXPECT_OK(kd_pointer_add(&pointer, ms * MS, (kd_vec3){fminf((float)ms, 100 + (float)ms / 100)}));
        EXPECT(kd_pointer_velocity(&pointer, ms * MS).x >= 0);
    }
}

TEST(whole_pixels_give_nearly_the_true_speed) {
    kd_pointer pointer = {0};
    for (int ms = 0; ms <= 200; ms++)
        EXPECT_OK(kd_pointer_add(&pointer, ms * MS, (kd_vec3){roundf(0.437f * (float)ms)}));
    EXPECT_NEAR(kd_pointer_velocity(&pointer, 200 * MS).x, 437, 15);
}

TEST(bad_reports_are_survived) {
    kd_pointer pointer = swipe_of_300_ms(60);
    EXPECT_FAILURE(kd_pointer_add(&pointer, 0, (kd_vec3){NAN}), KD_CODE_INVALID, "position");
    expect_final_velocity(&pointer);
    EXPECT_OK(kd_pointer_add(&pointer, INT64_MIN, (kd_vec3){1}));
    EXPECT(kd_pointer_velocity(&pointer, INT64_MAX).x == 0);
    EXPECT(kd_pointer_velocity(&(kd_pointer){0}, 0).x == 0);
}
