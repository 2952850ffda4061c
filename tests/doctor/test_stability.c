#include "analysis/doctor/experiments/integrated/stiffness.h"
#include "tests/support/test.h"

TEST(limits_on_an_oscillator_are_the_known_ones) {
    const stiffness spring = {50};
    EXPECT_NEAR(stability_limit(KD_SYMPLECTIC_EULER, spring) * 50, 2, 1e-6);
    EXPECT_NEAR(stability_limit(KD_POSITION_VERLET, spring) * 50, 2, 1e-6);
    EXPECT_NEAR(stability_limit(KD_VELOCITY_VERLET, spring) * 50, 2, 1e-6);
    EXPECT_NEAR(stability_limit(KD_RK4, spring) * 50, sqrt(8), 1e-6);
    EXPECT_NEAR(stability_limit(KD_YOSHIDA4, spring) * 50, 1.5734, 1e-4);
    EXPECT(stability_limit(KD_EXPLICIT_EULER, spring) == 0);
    EXPECT(stability_limit(KD_MIDPOINT, spring) == 0);
    EXPECT(isinf(stability_limit(KD_DOP853, spring)));
    EXPECT(isinf(stability_limit(KD_WISDOM_HOLMAN, spring)));
}

TEST(limits_under_damping_are_the_known_ones) {
    EXPECT_NEAR(stability_limit(KD_EXPLICIT_EULER, (stiffness){0, 1}), 2, 1e-6);
    EXPECT_NEAR(stability_limit(KD_RK4, (stiffness){0, 1}), 2.7853, 1e-4);
    EXPECT_NEAR(stability_limit(KD_EXPLICIT_EULER, (stiffness){10, 1}), 0.01, 1e-8); // c / k
    EXPECT_NEAR(stability_limit(KD_SYMPLECTIC_EULER, (stiffness){1, 1}), sqrt(5) - 1, 1e-6);
    EXPECT_NEAR(stability_growth(KD_EXPLICIT_EULER, (stiffness){3}, 0.1), sqrt(1.09), 1e-14);
}

TEST(every_fixed_step_method_can_tell) {
    for (kd_method method = 0; kd_method_describe(method); method++)
        if (!kd_method_describe(method)->adaptive && !kd_method_describe(method)->needs_gravity)
            EXPECT_NEAR(stability_growth(method, (stiffness){1}, 1e-3), 1, 1e-6);
}

// Unit springs between fixed walls, each mass with a drag of 3.
static void chain(const kd_state *state, double *acceleration, void *user) {
    (void)user;
    const double *x = state->position;
    for (size_t i = 0; i < state->count; i++)
        acceleration[i] =
            (i ? x[i - 1] : 0) - 2 * x[i] + (i + 1 < state->count ? x[i + 1] : 0) - 3 * state->velocity[i];
}

TEST(a_chains_highest_mode_is_found) {
    const double rest[20] = {0};
    for (size_t count = 1; count <= 20; count++) {
        stiffness found;
        EXPECT(stiffness_measure(&(simulation_system){{0, rest, rest, count}, chain}, true, &found));
        EXPECT_NEAR(found.frequency, 2 * sin(M_PI / 2 * (double)count / (double)(count + 1)), 0.1);
        EXPECT_NEAR(found.damping, 3, 1e-6);
    }
}

static void sun(const kd_state *state, double *acceleration, void *user) {
    (void)user;
    double cube = pow(hypot(state->position[0], state->position[1]), 3);
    for (int i = 0; i < 2; i++)
        acceleration[i] = -state->position[i] / cube;
}

TEST(gravitys_push_along_the_radius_is_not_taken_for_a_frequency) {
    const double at[] = {3, 4};
    stiffness found;
    EXPECT(stiffness_measure(&(simulation_system){{0, at, at, 2}, sun}, false, &found));
    EXPECT_NEAR(found.frequency, pow(5, -1.5), 1e-5);
}
