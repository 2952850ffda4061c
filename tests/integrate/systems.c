#include "tests/integrate/systems.h"

#define ECCENTRICITY 0.45

static kd_integrator_def def_of(kd_method method, double dt, size_t count, kd_acceleration_fn *force,
                                const double *position, const double *velocity) {
    kd_integrator_def def = kd_integrator_default();
    def.method = method;
    def.dt = dt;
    def.count = count;
    def.acceleration = force;
    def.ignores_velocity = true;
    def.position = position;
    def.velocity = velocity;
    return def;
}

static void oscillator(const kd_state *state, double *a, void *user) {
    (void)user;
    for (size_t i = 0; i < state->count; i++)
        a[i] = -state->position[i];
}

kd_integrator_def oscillator_def(kd_method method, double dt) {
    static const double one = 1;
    return def_of(method, dt, 1, oscillator, &one, NULL);
}

static void kepler(const kd_state *state, double *a, void *user) {
    (void)user;
    double x = state->position[0], y = state->position[1], squared = x * x + y * y;
    a[0] = -x / (squared * sqrt(squared));
    a[1] = -y / (squared * sqrt(squared));
}

kd_integrator_def kepler_def(kd_method method, double dt) {
    static double position[2] = {1, 0}, velocity[2];
    velocity[1] = sqrt(1 - ECCENTRICITY);
    return def_of(method, dt, 2, kepler, position, velocity);
}

double kepler_error(kd_state state) {
    const long double e = ECCENTRICITY, axis = 1 / (1 + e);
    long double mean = acosl(-1) + state.time / powl(axis, 1.5L), anomaly = mean;
    for (int round = 0; round < 30; round++)
        anomaly -= (anomaly - e * sinl(anomaly) - mean) / (1 - e * cosl(anomaly));
    return (double)hypotl(state.position[0] + axis * (cosl(anomaly) - e),
                          state.position[1] + axis * sqrtl(1 - e * e) * sinl(anomaly));
}

double kepler_energy(kd_state state) {
    return pow(hypot(state.velocity[0], state.velocity[1]), 2) / 2 -
           1 / hypot(state.position[0], state.position[1]);
}

static void coupling(const double x[2], const double v[2], double a[2]) {
    a[0] = -x[0] * x[1] - 0.3 * v[0] * v[0] * v[0] + 0.8 * v[1];
    a[1] = -2 * x[1] - 0.2 * v[1] * (1 + x[0] * x[0]) - 0.8 * v[0];
}

static void dragged(const kd_state *state, double *a, void *user) {
    (void)user;
    double t = state->time, on_path[2];
    coupling((double[]){sin(t), cos(2 * t)}, (double[]){cos(t), -2 * sin(2 * t)}, on_path);
    coupling(state->position, state->velocity, a);
    a[0] += -sin(t) - on_path[0];
    a[1] += -4 * cos(2 * t) - on_path[1];
}

kd_integrator_def dragged_def(kd_method method, double dt) {
    static const double position[] = {0, 1}, velocity[] = {1, 0};
    kd_integrator_def def = def_of(method, dt, 2, dragged, position, velocity);
    def.ignores_velocity = false;
    return def;
}

double dragged_error(kd_state state) {
    return hypot(hypot(state.position[0] - sin(state.time), state.position[1] - cos(2 * state.time)),
                 hypot(state.velocity[0] - cos(state.time), state.velocity[1] + 2 * sin(2 * state.time)));
}

static void fall(const kd_state *state, double *a, void *user) {
    (void)state, (void)user;
    a[0] = -10;
}

kd_integrator_def fall_def(kd_method method, double dt) {
    static const double height = 5;
    return def_of(method, dt, 1, fall, &height, NULL);
}

kd_integrator *start(kd_integrator_def def) {
    kd_integrator *integrator;
    EXPECT_OK(kd_integrator_create(&def, &integrator));
    return integrator;
}
