// Drawing between two steps.
#include "kickdrift/clock.h"

#include "kickdrift/math.h"
#include "tests/support/test.h"

TEST(steady_motion_is_drawn_steadily_one_step_late) {
    kd_clock clock = kd_clock_fixed(50);
    kd_pose_pair pair = {0};
    float x = 0;
    for (int frame = 0; frame <= 144; frame++) {
        for (int n = kd_clock_tick_seconds(&clock, frame / 144.0); n > 0; n--) {
            x += 1;
            kd_pose_push(&pair, (kd_pose){.position = {x}});
        }
        kd_pose drawn = kd_pose_blend(&pair, kd_clock_alpha(&clock));
        EXPECT_NEAR(drawn.position.x, fmax(0, 50 * frame / 144.0 - 1), 1e-5);
        EXPECT(drawn.rotation.w == 0);
    }
}

TEST(a_position_is_exact_at_both_ends) {
    kd_vec3 far = {1e8f, 3, -2}, near = {0.1f, 5, 2};
    EXPECT(kd_blend_position(far, near, 1).x == near.x && kd_blend_position(near, far, 0).x == near.x);
    EXPECT(kd_blend_position(far, near, 0.25f).y == 3.5f && kd_blend_position(far, near, 0.75f).z == 1);
}

TEST(angles_turn_the_short_way) {
    EXPECT_NEAR(kd_blend_angle(3, -3, 0.5f), -KD_PI, 1e-6);
    EXPECT_NEAR(kd_blend_angle((float)(20 * KD_PI - 0.1), 0.3f, 0.25f), 0, 1e-5);
    EXPECT(kd_blend_angle(3, -3, 1) == -3 && kd_blend_angle(1, 2, 0) == 1);
}

static kd_quat about_y(double angle) {
    return (kd_quat){0, (float)sin(angle / 2), 0, (float)cos(angle / 2)};
}

TEST(rotations_turn_the_short_way_at_a_steady_rate) {
    for (int turns = 0; turns < 2; turns++) // a whole turn negates the quaternion
        for (int tenth = 0; tenth <= 10; tenth++) {
            kd_quat got = kd_blend_rotation(about_y(0.5), about_y(3 + 2 * KD_PI * turns), (float)tenth / 10);
            kd_quat want = about_y(0.5 + 0.25 * tenth);
            EXPECT_NEAR(got.y * want.w - got.w * want.y, 0, 1e-6);
            EXPECT_NEAR(got.y * got.y + got.w * got.w, 1, 1e-6);
        }
}

TEST(a_teleport_draws_no_streak) {
    kd_pose_pair pair = {0};
    kd_pose_push(&pair, (kd_pose){.position = {1}});
    kd_pose_teleport(&pair, (kd_pose){{500.1f, 7}, 2, about_y(1)});
    for (int tenth = 0; tenth <= 10; tenth++) {
        kd_pose drawn = kd_pose_blend(&pair, (float)tenth / 10);
        EXPECT(drawn.position.x == 500.1f && drawn.position.y == 7 && drawn.angle == 2);
        EXPECT_NEAR(drawn.rotation.y, sin(0.5), 1e-7);
    }
}

TEST(no_pair_is_drawn_at_the_origin) {
    kd_pose_teleport(NULL, (kd_pose){{1}});
    kd_pose_push(NULL, (kd_pose){{2}});
    EXPECT(kd_pose_blend(NULL, 0.5f).position.x == 0);
}
