// A star and two planets for ten thousand years. The energy error does not grow.
#include <kickdrift/gravity.h>
#include <kickdrift/math.h>

#include <stdio.h>
#include <stdlib.h>

static void must(kd_status status) {
    if (status != KD_OK) {
        fprintf(stderr, "%s\n", kd_status_message(status));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    kd_gravity_def bodies = kd_gravity_default();
    bodies.count = 3;
    bodies.mass = (double[]){1, 1e-3, 3e-4};
    bodies.constant = 4 * KD_PI * KD_PI; // astronomical units, years and solar masses
    kd_gravity *gravity;
    must(kd_gravity_create(&bodies, &gravity));

    kd_integrator_def def = kd_gravity_system(gravity);
    def.position = (double[]){0, 0, 0, 5.2, 0, 0, -9.6, 0, 0};
    def.velocity = (double[]){0, 0, 0, 0, 2.75, 0, 0, -2.03, 0};
    def.method = KD_BLANES_MOAN6;
    def.dt = 0.5;
    kd_integrator *system;
    must(kd_integrator_create(&def, &system));

    double first_energy = 0, energy;
    for (int year = 0; year <= 10000; year += 2000) {
        must(kd_integrator_advance(system, year));
        kd_state state = kd_integrator_state(system);
        must(kd_gravity_energy(gravity, &state, &energy));
        if (year == 0)
            first_energy = energy;
        printf("year %5d: energy error %8.1e\n", year, energy / first_energy - 1);
    }
    kd_integrator_destroy(system);
    kd_gravity_destroy(gravity);
}
