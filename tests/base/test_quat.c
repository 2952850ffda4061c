#include "base/quat.h"
#include "kickdrift/math.h"
#include "tests/support/test.h"

static kd_vec3 random_vector(kd_random *random, double size) {
    float x = (float)kd_random_between(random, -size, size),
          y = (float)kd_random_between(random, -size, size);
    return (kd_vec3){x, y, (float)kd_random_between(random, -size, size)};
}

TEST(a_quarter_turn_about_z_takes_x_to_y) {
    kd_vec3 turned = quat_rotate(kd_quat_from_turn((kd_vec3){0, 0, (float)KD_PI / 2}), (kd_vec3){1});
    EXPECT_NEAR(v3_length(v3_sub(turned, (kd_vec3){0, 1})), 0, 2e-7);
}

TEST(rotations_compose_and_come_back_the_short_way) {
    kd_random random = {1};
    for (int round = 0; round < 2000; round++) {
        kd_quat a = kd_quat_from_turn(random_vector(&random, 6)),
                b = kd_quat_from_turn(random_vector(&random, 6));
        kd_vec3 v = random_vector(&random, 1), twice = quat_rotate(a, quat_rotate(b, v));
        kd_vec3 turn = kd_quat_to_turn(quat_multiply(a, b));
        EXPECT(v3_length(turn) <= KD_PI + 1e-6);
        EXPECT_NEAR(v3_length(v3_sub(quat_rotate(kd_quat_from_turn(turn), v), twice)), 0, 3e-6);
        EXPECT_NEAR(v3_dot(v3_perpendicular(v3_unit_or(v, v)), v), 0, 1e-6);
    }
    EXPECT_NEAR(kd_wrap_angle(7 * KD_PI / 2), -KD_PI / 2, 1e-15);
}
