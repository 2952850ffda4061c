#include "bench/problems.h"

#include <rebound.h>

void rebound_open(cluster *bodies) {
    struct reb_simulation *simulation = reb_simulation_create();
    simulation->softening = bodies->softening;
    for (size_t i = 0; i < bodies->count; i++) {
        const double *at = bodies->position + 3 * i;
        reb_simulation_add(simulation,
                           (struct reb_particle){.x = at[0], .y = at[1], .z = at[2], .m = bodies->mass[i]});
    }
    bodies->solver = simulation;
}

void rebound_accelerate(void *bodies) {
    reb_simulation_update_acceleration(((cluster *)bodies)->solver);
}

void rebound_read(cluster *bodies) {
    const struct reb_simulation *simulation = bodies->solver;
    for (size_t i = 0; i < bodies->count; i++) {
        bodies->acceleration[3 * i] = simulation->particles[i].ax;
        bodies->acceleration[3 * i + 1] = simulation->particles[i].ay;
        bodies->acceleration[3 * i + 2] = simulation->particles[i].az;
    }
}

void rebound_close(cluster *bodies) {
    reb_simulation_free(bodies->solver);
}
