// Gauss-Radau at its default tolerance is good to rounding.
#include "tests/integrate/systems.h"

static kd_integrator_def plane_def(kd_acceleration_fn *force, void *user, const double *x, const double *v) {
    kd_integrator_def def = kd_integrator_default();
    def.method = KD_GAUSS_RADAU15;
    def.count = 2;
    def.acceleration = force;
    def.user = user;
    def.position = x;
    def.velocity = v;
    return def;
}

// Runs to `until`, and expects to be near (x, y) within so many steps.
static void expect_arrival(kd_integrator_def def, double until, double x, double y, double error,
                           uint64_t steps) {
    kd_integrator *integrator = start(def);
    for (uint64_t step = 0; step < steps; step++)
        EXPECT_OK(kd_integrator_step(integrator, until));
    kd_state state = kd_integrator_state(integrator);
    EXPECT_NEAR(state.time, until, 0);
    EXPECT_NEAR(hypot(state.position[0] - x, state.position[1] - y), 0, error);
    kd_integrator_destroy(integrator);
}

static void attraction(const kd_state *state, double *a, void *gm) {
    double r = hypot(state->position[0], state->position[1]);
    for (int i = 0; i < 2; i++)
        a[i] = -*(double *)gm / (r * r) * (state->position[i] / r);
}

TEST(a_needle_of_an_orbit_closes_in_any_units) {
    const double e = 0.9999, units[][2] = {{1, 1}, {1.5e11, 5e6}, {1e-20, 1e9}, {1e20, -1e-15}};
    for (int i = 0; i < 4; i++) {
        double length = units[i][0], time = units[i][1], gm = length * length * length / (time * time);
        double x[] = {(1 + e) * length, 0}, v[] = {0, sqrt((1 - e) / (1 + e)) * length / time};
        expect_arrival(plane_def(attraction, &gm, x, v), 20 * KD_PI * time, x[0], 0, 1e-10 * length, 5000);
    }
}

TEST(a_head_on_fall_collapses_at_the_collision) {
    kd_integrator *integrator = start(plane_def(attraction, &(double){1}, (double[]){0, 2}, NULL));
    EXPECT_FAILURE(kd_integrator_advance(integrator, 4), KD_CODE_STEP_COLLAPSED, "collision");
    EXPECT_NEAR(kd_integrator_state(integrator).time, KD_PI, 1e-12);
    EXPECT(kd_integrator_get_stats(integrator).failed_coordinate == 1);
    kd_integrator_destroy(integrator);
}

static void earth_and_moon(const kd_state *state, double *a, void *user) {
    (void)user;
    const double moon = 0.012277471, earth = 1 - moon, x = state->position[0], y = state->position[1];
    double to_earth = earth / pow(hypot(x + moon, y), 3), to_moon = moon / pow(hypot(x - earth, y), 3);
    a[0] = x + 2 * state->velocity[1] - to_earth * (x + moon) - to_moon * (x - earth);
    a[1] = y - 2 * state->velocity[0] - (to_earth + to_moon) * y;
}

TEST(the_arenstorf_orbit_closes) {
    const double x[] = {0.994, 0}, v[] = {0, -2.00158510637908252240537862224};
    expect_arrival(plane_def(earth_and_moon, NULL, x, v), 17.0652165601579625588917206249, x[0], 0, 2e-12,
                   1000);
}

static void fall_through_air(const kd_state *state, double *a, void *user) {
    (void)user;
    a[0] = -state->velocity[0];
    a[1] = 1 - state->velocity[1] * state->velocity[1];
}

TEST(drag_is_followed_to_terminal_speed_where_the_force_is_only_noise) {
    kd_integrator_def def = plane_def(fall_through_air, NULL, NULL, (double[]){1, 0});
    expect_arrival(def, 2, 1 - exp(-2), log(cosh(2)), 1e-15, 100);
    expect_arrival(def, 300, 1, 300 - log(2), 1e-12, 2000);
}

static void uniform(const kd_state *state, double *a, void *pull) {
    (void)state;
    a[0] = 0;
    a[1] = *(double *)pull;
}

TEST(zero_and_constant_forces_take_ever_longer_steps) {
    expect_arrival(plane_def(uniform, &(double){0}, NULL, NULL), 1e9, 0, 0, 0, 30);
    expect_arrival(plane_def(uniform, &(double){-2}, NULL, (double[]){1, 0}), 1e3, 1e3, -1e6, 1e-9, 30);
}

static void strong_and_quick(const kd_state *state, double *a, void *user) {
    (void)user;
    a[0] = -state->position[0];
    a[1] = -1e4 * state->position[1];
}

TEST(a_faint_quick_motion_is_resolved_beside_a_strong_slow_one) {
    kd_integrator *integrator = start(plane_def(strong_and_quick, NULL, (double[]){1, 1e-10}, NULL));
    EXPECT_OK(kd_integrator_advance(integrator, 1));
    EXPECT_NEAR(kd_integrator_state(integrator).position[1], 1e-10 * cos(100), 1e-20);
    kd_integrator_destroy(integrator);
}

TEST(the_rounding_of_a_late_time_does_not_stall_a_driven_system) {
    kd_integrator_def def = dragged_def(KD_GAUSS_RADAU15, 0);
    double t = def.time = 1e6;
    def.position = (double[]){sin(t), cos(2 * t)};
    def.velocity = (double[]){cos(t), -2 * sin(2 * t)};
    expect_arrival(def, t + 3, sin(t + 3), cos(2 * t + 6), 1e-9, 200);
}

TEST(samples_are_good_to_rounding) {
    kd_integrator *integrator = start(kepler_def(KD_GAUSS_RADAU15, 0));
    for (double before = 0; before < 4; before = kd_integrator_state(integrator).time) {
        EXPECT_OK(kd_integrator_step(integrator, 4));
        kd_state state = kd_integrator_state(integrator);
        EXPECT_OK(kd_integrator_sample(integrator, 0.6 * before + 0.4 * state.time, &state));
        EXPECT_NEAR(kepler_error(state), 0, 2e-14);
    }
    kd_integrator_destroy(integrator);
}

static double error_of_one_step(double dt) {
    kd_integrator_def def = oscillator_def(KD_GAUSS_RADAU15, dt);
    def.tolerance = 1;
    kd_integrator *integrator = start(def);
    EXPECT_OK(kd_integrator_step(integrator, dt));
    kd_state state = kd_integrator_state(integrator);
    double error = hypot(state.position[0] - cos(dt), state.velocity[0] + sin(dt));
    kd_integrator_destroy(integrator);
    return error;
}

TEST(the_error_of_a_step_falls_as_its_sixteenth_power) {
    EXPECT_NEAR(log(error_of_one_step(2.5) / error_of_one_step(2)) / log(1.25), 16, 1);
}

static double first_position(const kd_state *state, void *user) {
    (void)user;
    return state->position[0];
}

TEST(an_event_stops_the_run_and_leaves_the_step_to_sample) {
    kd_integrator_def def = oscillator_def(KD_GAUSS_RADAU15, 0);
    def.events = &(kd_event){.value = first_position};
    def.event_count = 1;
    kd_integrator *integrator = start(def);
    for (int crossing = 0; crossing < 3; crossing++) {
        EXPECT_OK(kd_integrator_advance(integrator, INFINITY));
        kd_state state = kd_integrator_state(integrator);
        EXPECT_NEAR(state.time, (crossing + 0.5) * KD_PI, 2e-14);
        EXPECT_OK(kd_integrator_sample(integrator, state.time - 1e-6, &state));
        EXPECT_NEAR(state.position[0], cos(state.time), 2e-15);
    }
    kd_integrator_destroy(integrator);
}

static double mean_cost(kd_integrator_def def) {
    kd_integrator *integrator = start(def);
    EXPECT_OK(kd_integrator_advance(integrator, 5));
    kd_integrator_stats stats = kd_integrator_get_stats(integrator);
    kd_integrator_destroy(integrator);
    return (double)stats.evaluations / (double)stats.steps;
}

TEST(a_step_costs_about_what_is_stated) {
    const kd_method_info *info = kd_method_describe(KD_GAUSS_RADAU15);
    EXPECT_NEAR(mean_cost(kepler_def(KD_GAUSS_RADAU15, 0)), info->evaluations, 4);
    EXPECT_NEAR(mean_cost(dragged_def(KD_GAUSS_RADAU15, 0)), info->evaluations_with_velocity, 8);
}
