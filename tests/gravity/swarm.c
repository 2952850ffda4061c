#include "tests/gravity/swarm.h"

void swarm_fill(swarm *bodies, size_t count, double massless, double fixed) {
    kd_random random = {count};
    for (size_t i = 0; i < count; i++) {
        bodies->mass[i] =
            kd_random_between(&random, 0, 1) < massless ? 0 : kd_random_between(&random, 0.1, 3);
        bodies->fixed[i] = kd_random_between(&random, 0, 1) < fixed;
        for (size_t k = 3 * i; k < 3 * i + 3; k++) {
            bodies->position[k] = kd_random_between(&random, -2, 2);
            bodies->velocity[k] = bodies->fixed[i] ? 0 : kd_random_between(&random, -1, 1);
        }
    }
    bodies->def = (kd_gravity_def){.count = count,
                                   .mass = bodies->mass,
                                   .fixed = bodies->fixed,
                                   .constant = 0.7,
                                   .softening = count % 3 ? 0 : 0.05};
    bodies->state =
        (kd_state){.position = bodies->position, .velocity = bodies->velocity, .count = 3 * count};
}

kd_gravity *swarm_gravity(const swarm *bodies, kd_host host) {
    kd_gravity_def def = bodies->def;
    def.host = host;
    kd_gravity *gravity;
    EXPECT_OK(kd_gravity_create(&def, &gravity));
    return gravity;
}

static long double apart(const swarm *bodies, size_t from, size_t to, int axis) {
    return (long double)bodies->position[3 * to + axis] - bodies->position[3 * from + axis];
}

static long double distance(const swarm *bodies, size_t from, size_t to) {
    long double sum = (long double)bodies->def.softening * bodies->def.softening;
    for (int axis = 0; axis < 3; axis++)
        sum += apart(bodies, from, to, axis) * apart(bodies, from, to, axis);
    return sqrtl(sum);
}

double swarm_acceleration(const swarm *bodies, size_t body, double acceleration[3]) {
    long double sum[3] = {0}, scale = 0;
    for (size_t j = 0; j < bodies->def.count && !bodies->fixed[body]; j++) {
        if (j == body)
            continue;
        long double r = distance(bodies, body, j), size = bodies->def.constant / (r * r) * bodies->mass[j];
        scale += size;
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += size * apart(bodies, body, j, axis) / r;
    }
    for (int axis = 0; axis < 3; axis++)
        acceleration[axis] = (double)sum[axis];
    return (double)scale;
}

double swarm_energy(const swarm *bodies, bool per_unit_mass, double *energy) {
    long double kinetic = 0, binding = 0;
    for (size_t i = 0; i < bodies->def.count; i++) {
        if (bodies->fixed[i])
            continue;
        long double weight = per_unit_mass ? bodies->mass[i] == 0 : bodies->mass[i];
        for (size_t k = 3 * i; k < 3 * i + 3; k++)
            kinetic += weight * bodies->velocity[k] * bodies->velocity[k] / 2;
        for (size_t j = 0; j < bodies->def.count; j++)
            if (j < i || bodies->fixed[j])
                binding += weight * bodies->def.constant * bodies->mass[j] / distance(bodies, i, j);
    }
    *energy = (double)(kinetic - binding);
    return (double)(kinetic + binding);
}
