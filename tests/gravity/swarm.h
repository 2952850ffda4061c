// Random bodies for the gravity tests, and the textbook sums over them in long double.
#pragma once

#include "kickdrift/gravity.h"
#include "tests/support/test.h"

#define SWARM_CAPACITY 4200

typedef struct swarm {
    kd_gravity_def def;
    kd_state state;
    double mass[SWARM_CAPACITY];
    bool fixed[SWARM_CAPACITY];
    double position[3 * SWARM_CAPACITY], velocity[3 * SWARM_CAPACITY];
} swarm;

// Each body is massless, and is fixed, with these chances. Fixed bodies are at rest.
void swarm_fill(swarm *bodies, size_t count, double massless, double fixed);

kd_gravity *swarm_gravity(const swarm *bodies, kd_host host);

// Returns the sum of the sizes of the terms, which is the scale of the rounding error.
double swarm_acceleration(const swarm *bodies, size_t body, double acceleration[3]);

// Likewise. Weighs each free body by its mass or, if `per_unit_mass`, each massless one by 1.
double swarm_energy(const swarm *bodies, bool per_unit_mass, double *energy);
