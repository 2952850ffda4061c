#include "analysis/doctor/experiments/integrated/stability.h"

#include <math.h>

// Two oscillators, so that one step gives both columns of the method's matrix.
static void oscillate(const kd_state *state, double *acceleration, void *user) {
    const stiffness *of = user;
    for (size_t i = 0; i < state->count; i++)
        acceleration[i] = -of->frequency * of->frequency * state->position[i] -
                          (state->velocity ? of->damping * state->velocity[i] : 0);
}

static double spectral_radius(const double x[2], const double v[2]) {
    double mean = (x[0] + v[1]) / 2, determinant = x[0] * v[1] - x[1] * v[0];
    double discriminant = mean * mean - determinant;
    return discriminant < 0 ? sqrt(determinant) : fabs(mean) + sqrt(discriminant);
}

// The integrator lives on the stack, since a want of memory would pass for "cannot tell".
typedef struct scratch {
    size_t used;
    unsigned char bytes[8192];
} scratch;

static void *take(size_t size, void *user) {
    scratch *room = user;
    if (size > sizeof room->bytes - room->used)
        return NULL;
    room->used += size;
    return room->bytes + room->used - size;
}

static void leave(void *memory, void *user) {
    (void)memory, (void)user;
}

double stability_growth(kd_method method, stiffness of, double dt) {
    stiffness per_step = {of.frequency * dt, of.damping * dt};
    kd_integrator_def def = kd_integrator_default();
    def.count = 2;
    def.acceleration = oscillate;
    def.user = &per_step;
    def.ignores_velocity = of.damping == 0;
    def.position = (const double[]){1, 0};
    def.velocity = (const double[]){0, 1};
    def.method = method;
    def.dt = 1;
    def.host.allocator = (kd_allocator){take, leave, &(scratch){0}};
    kd_integrator *integrator;
    if (kd_method_describe(method)->adaptive || kd_integrator_create(&def, &integrator))
        return NAN;

    bool failed = kd_integrator_step(integrator, 1) != KD_OK;
    kd_state after = kd_integrator_state(integrator);
    double growth = failed ? INFINITY : spectral_radius(after.position, after.velocity);
    kd_integrator_destroy(integrator);
    return growth;
}

static bool grows(kd_method method, stiffness of, double dt) {
    return stability_growth(method, of, dt) > 1 + 1e-12;
}

double stability_limit(kd_method method, stiffness of) {
    double rate = fmax(of.frequency, of.damping);
    if (!(rate > 0))
        return INFINITY;
    const double stride = 1.0 / 16 / rate, longest = 32 / rate;
    double stable = 0, unstable = stride;
    while (!grows(method, of, unstable)) {
        stable = unstable;
        unstable += stride;
        if (unstable > longest)
            return INFINITY;
    }
    if (stable == 0 && of.damping == 0)
        return 0;
    for (int round = 0; round < 24; round++) {
        double middle = (stable + unstable) / 2;
        *(grows(method, of, middle) ? &unstable : &stable) = middle;
    }
    return stable;
}
