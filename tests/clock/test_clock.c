// Timestamps to steps.
#include "kickdrift/clock.h"

#include "clock/fraction.h"
#include "tests/support/test.h"

#define MS INT64_C(1000000)
#define SECOND (1000 * MS)

static kd_clock started(kd_clock clock) {
    EXPECT_OK(kd_clock_status(&clock));
    EXPECT(kd_clock_tick(&clock, 0) == 0);
    return clock;
}

static kd_clock unclamped(kd_clock clock) {
    EXPECT_OK(kd_clock_set_max_frame(&clock, INFINITY));
    return clock;
}

// The steps of the frames from one whole second to another.
static int play(kd_clock *clock, int64_t hz, int from, int to) {
    int steps = 0;
    for (int64_t frame = from * hz + 1; frame <= to * hz; frame++)
        steps += kd_clock_tick(clock, frame * SECOND / hz);
    return steps;
}

TEST(ten_seconds_are_600_steps_on_any_display_however_timestamps_are_rounded) {
    const int rates[] = {30, 60, 120, 144, 240};
    for (size_t i = 0; i < KD_COUNT_OF(rates); i++) {
        int hz = rates[i];
        kd_clock cut = started(kd_clock_fixed(60)), rounded = cut, seconds = cut;
        for (int frame = 1; frame <= 10 * hz; frame++) {
            int due = 60 * frame / hz - 60 * (frame - 1) / hz;
            EXPECT(kd_clock_tick(&cut, frame * SECOND / hz) == due);
            EXPECT(kd_clock_tick(&rounded, (frame * SECOND + hz / 2) / hz) == due);
            EXPECT(kd_clock_tick_seconds(&seconds, (double)frame / hz) == due);
            EXPECT_NEAR(kd_clock_alpha(&cut), (double)(60 * frame % hz) / hz, 2e-7);
        }
        EXPECT(kd_clock_time(&cut) == 10 && kd_clock_dt(&cut) == 1.0 / 60);
        EXPECT(kd_clock_total_dropped(&cut) == 0);
    }
}

TEST(a_long_frame_is_clamped_and_leaves_no_backlog) {
    kd_clock clock = started(kd_clock_fixed(60));
    EXPECT(kd_clock_tick(&clock, 60 * SECOND) == 15);
    EXPECT(kd_clock_dropped(&clock) == 59.75 && kd_clock_frame_dt(&clock) == 0.25);
    EXPECT(play(&clock, 60, 60, 61) == 60);
    EXPECT(kd_clock_dropped(&clock) == 0 && kd_clock_total_dropped(&clock) == 59.75);
}

TEST(the_cap_drops_whole_steps) {
    kd_clock clock = started(kd_clock_fixed(100));
    EXPECT_OK(kd_clock_set_max_steps(&clock, 4));
    EXPECT(kd_clock_tick(&clock, 105 * MS) == 4 && kd_clock_alpha(&clock) == 0.5f);
    EXPECT_NEAR(kd_clock_dropped(&clock), 0.06, 1e-15);
    EXPECT(kd_clock_tick(&clock, 110 * MS) == 1);

    clock = started(kd_clock_variable(0.004));
    EXPECT_OK(kd_clock_set_max_steps(&clock, 2));
    EXPECT(kd_clock_tick(&clock, 30 * MS) == 2 && kd_clock_dt(&clock) == 0.004);
    EXPECT(kd_clock_dropped(&clock) == 0.022);
}

TEST(a_timestamp_that_goes_back_counts_as_no_time) {
    kd_clock clock = kd_clock_variable(INFINITY);
    EXPECT(kd_clock_tick(&clock, 1000 * MS) == 0);
    EXPECT(kd_clock_tick(&clock, 1016 * MS) == 1 && kd_clock_dt(&clock) == 0.016);
    EXPECT(kd_clock_tick(&clock, 1012 * MS) == 0 && kd_clock_dt(&clock) == 0);
    EXPECT(kd_clock_tick(&clock, 1032 * MS) == 1 && kd_clock_dt(&clock) == 0.016);
    kd_clock_resync(&clock);
    EXPECT(kd_clock_tick(&clock, 0) == 0);
    EXPECT(kd_clock_tick(&clock, 16 * MS) == 1 && kd_clock_time(&clock) == 0.048);
}

TEST(variable_steps_are_equal_and_within_the_limit) {
    kd_clock clock = started(kd_clock_variable(0.01));
    EXPECT(kd_clock_tick(&clock, 25 * MS) == 3 && kd_clock_alpha(&clock) == 1);
    EXPECT_NEAR(kd_clock_dt(&clock), 0.025 / 3, 1e-17);
    EXPECT(kd_clock_tick(&clock, 1025 * MS) == 4);
    EXPECT_NEAR(kd_clock_dropped(&clock), 1 - 1.0 / 30, 1e-9);

    clock = started(kd_clock_variable(1.0 / 60));
    EXPECT(play(&clock, 30, 0, 10) == 600 && kd_clock_time(&clock) == 10);
}

TEST(after_30_hours_steps_and_alphas_are_as_at_the_start) {
    kd_clock young = started(kd_clock_fixed(60)), old = young;
    EXPECT(play(&old, 7, 0, 30 * 3600) == 30 * 3600 * 60);
    for (int frame = 1; frame <= 1440; frame++) {
        int64_t now = frame * SECOND / 144;
        EXPECT(kd_clock_tick(&old, SECOND * 30 * 3600 + now) == kd_clock_tick(&young, now));
        EXPECT(kd_clock_alpha(&old) == kd_clock_alpha(&young));
    }
}

TEST(fractional_rates_do_not_drift) {
    const struct {
        double rate;
        int steps_in_300_days;
    } cases[] = {{59.94, 1553644800}, {1 / 0.3, 86400000}, {1 / 0.02, 1296000000}, {1 / 86400.0, 300}};
    for (size_t i = 0; i < KD_COUNT_OF(cases); i++) {
        kd_clock clock = started(unclamped(kd_clock_fixed(cases[i].rate)));
        EXPECT(kd_clock_tick(&clock, SECOND * 86400 * 300) == cases[i].steps_in_300_days);
        EXPECT(kd_clock_alpha(&clock) == 0 && kd_clock_time(&clock) == 86400 * 300);
    }
}

TEST(any_rate_is_kept_closely) {
    kd_random random = {1};
    for (int i = 0; i < 20000; i++) {
        double rate = pow(10, kd_random_between(&random, -6, 6));
        kd_clock clock = kd_clock_fixed(rate);
        EXPECT_NEAR(kd_clock_dt(&clock) * rate, 1, 5e-10);
    }
}

TEST(snapping_gives_one_step_to_each_jittering_frame) {
    kd_random random = {2};
    kd_clock plain = started(kd_clock_fixed(60)), snapped = plain;
    int uneven = 0;
    for (int frame = 1; frame <= 100000; frame++) {
        int64_t now = frame * SECOND / 60 + (int64_t)kd_random_between(&random, -5e5, 5e5);
        EXPECT_OK(kd_clock_set_display_rate(&snapped, 60));
        EXPECT(kd_clock_tick(&snapped, now) == 1 && kd_clock_alpha(&snapped) < 1e-6);
        uneven += kd_clock_tick(&plain, now) != 1;
    }
    EXPECT(uneven > 10000);
}

TEST(snapping_to_the_wrong_rate_keeps_time) {
    for (int hz = 20; hz <= 150; hz++) {
        kd_clock clock = started(kd_clock_fixed(60));
        EXPECT_OK(kd_clock_set_display_rate(&clock, 60));
        EXPECT_NEAR(play(&clock, hz, 0, 20), 1200, 1);
    }
}

TEST(a_pause_holds_everything_but_single_steps) {
    kd_clock clock = started(kd_clock_fixed(100));
    EXPECT(kd_clock_tick(&clock, 15 * MS) == 1);
    kd_clock_set_paused(&clock, true);
    EXPECT(kd_clock_tick(&clock, 9 * SECOND) == 0 && kd_clock_frame_dt(&clock) == 0);
    kd_clock_single_step(&clock);
    EXPECT(kd_clock_tick(&clock, 10 * SECOND) == 1 && kd_clock_frame_dt(&clock) == 0.01);
    EXPECT(kd_clock_tick(&clock, 11 * SECOND) == 0 && kd_clock_alpha(&clock) == 0.5f);
    kd_clock_set_paused(&clock, false);
    EXPECT(kd_clock_tick(&clock, 11 * SECOND + 5 * MS) == 1);
    EXPECT(kd_clock_time(&clock) == 0.03 && kd_clock_total_dropped(&clock) == 0);

    clock = started(kd_clock_variable(0.01));
    kd_clock_single_step(&clock);
    EXPECT(kd_clock_is_paused(&clock) && kd_clock_tick(&clock, SECOND) == 1 && kd_clock_dt(&clock) == 0.01);
}

TEST(the_scale_changes_the_number_of_steps_and_not_their_length) {
    const double scales[] = {0, 0.1, 1.0 / 3, 1, 2.5, 1000};
    for (size_t i = 0; i < KD_COUNT_OF(scales); i++) {
        kd_clock clock = started(kd_clock_fixed(60));
        EXPECT_OK(kd_clock_set_scale(&clock, scales[i]));
        EXPECT(play(&clock, 144, 0, 10) == lround(600 * scales[i]) && kd_clock_alpha(&clock) == 0);
        EXPECT(kd_clock_dt(&clock) == 1.0 / 60 && kd_clock_scale(&clock) == scales[i]);
    }
}

TEST(every_second_is_stepped_pending_or_dropped_at_any_timestamps) {
    kd_random random = {3};
    for (int trial = 0; trial < 4000; trial++) {
        double rate = pow(10, kd_random_between(&random, -6, 6));
        kd_clock clock = trial % 2 ? kd_clock_fixed(rate) : kd_clock_variable(1 / rate);
        if (trial % 3)
            clock = unclamped(clock);
        EXPECT_OK(kd_clock_set_display_rate(&clock, trial % 5 ? 0 : 59.94));
        EXPECT_OK(kd_clock_set_scale(&clock, pow(10, kd_random_between(&random, -6, trial % 2 ? 6 : 0))));
        kd_clock_tick(&clock, INT64_MIN);
        for (int i = 0; i < 8; i++) {
            EXPECT(kd_clock_tick(&clock, i < 7 ? (int64_t)kd_random_bits(&random) : INT64_MAX) >= 0);
            EXPECT(kd_clock_alpha(&clock) >= 0 && (kd_clock_alpha(&clock) < 1 || trial % 2 == 0));
        }
        double all = 0x1p64 / 1e9 * kd_clock_scale(&clock);
        EXPECT_NEAR(kd_clock_time(&clock) + kd_clock_total_dropped(&clock), all,
                    1e-12 * all + (trial % 2 ? 1 / rate : 1e-8));
    }
}

TEST(wide_products_match_128_bit_arithmetic) {
    __extension__ typedef unsigned __int128 wide;
    kd_random random = {4};
    for (int i = 0; i < 20000; i++) {
        uint64_t count = kd_random_bits(&random) >> (i % 61), bottom = (kd_random_bits(&random) >> 2) | 1;
        uint64_t top = (kd_random_bits(&random) % bottom) >> (i % 59), carry = bottom - 1;
        wide whole = (wide)count * top + carry;
        EXPECT(kd_scale_exactly(count, top, bottom, &carry) == whole / bottom && carry == whole % bottom);
    }
}

TEST(bad_values_are_refused_and_change_nothing) {
    kd_clock clock = started(kd_clock_fixed(60)), before;
    memcpy(&before, &clock, sizeof clock);
    const double bad[] = {NAN, -1, -INFINITY};
    for (size_t i = 0; i < KD_COUNT_OF(bad); i++) {
        EXPECT_FAILURE(kd_clock_set_max_frame(&clock, bad[i]), KD_CODE_INVALID, "max_frame");
        EXPECT_FAILURE(kd_clock_set_scale(&clock, bad[i]), KD_CODE_INVALID, "scale");
        EXPECT_FAILURE(kd_clock_set_display_rate(&clock, bad[i]), KD_CODE_INVALID, "display rate");
    }
    EXPECT_FAILURE(kd_clock_set_max_steps(&clock, 0), KD_CODE_INVALID, "max_steps");
    EXPECT(kd_clock_tick_seconds(&clock, NAN) == -1 && kd_clock_tick_seconds(&clock, 1e10) == -1);
    EXPECT(kd_clock_tick(&clock, 0) == 0 && same_bits(&clock, &before, sizeof clock));
}

TEST(a_clock_that_could_not_be_made_says_why_and_gives_no_steps) {
    struct {
        kd_clock clock;
        const char *cause;
    } cases[] = {{kd_clock_fixed(0), "rate"},          {kd_clock_fixed(NAN), "rate"},
                 {kd_clock_fixed(INFINITY), "rate"},   {kd_clock_variable(-1), "max_step"},
                 {kd_clock_variable(NAN), "max_step"}, {.cause = "kd_clock_fixed"}};
    for (size_t i = 0; i < KD_COUNT_OF(cases); i++) {
        kd_clock *clock = &cases[i].clock;
        EXPECT_FAILURE(kd_clock_status(clock), KD_CODE_INVALID, cases[i].cause);
        EXPECT_FAILURE(kd_clock_set_scale(clock, 1), KD_CODE_INVALID, cases[i].cause);
        kd_clock_single_step(clock);
        EXPECT(play(clock, 60, 0, 1) == 0 && kd_clock_dt(clock) == 0 && kd_clock_time(clock) == 0);
    }
}

TEST(no_clock_reads_as_empty_and_takes_no_orders) {
    kd_clock_set_paused(NULL, true);
    kd_clock_single_step(NULL);
    kd_clock_resync(NULL);
    EXPECT(kd_clock_dt(NULL) == 0 && kd_clock_frame_dt(NULL) == 0 && kd_clock_time(NULL) == 0);
    EXPECT(kd_clock_dropped(NULL) == 0 && kd_clock_total_dropped(NULL) == 0 && kd_clock_scale(NULL) == 0);
    EXPECT(kd_clock_alpha(NULL) == 1 && !kd_clock_is_paused(NULL));
}
