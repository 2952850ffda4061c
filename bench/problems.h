// The problems, as both we and the peers see them, and the functions of the peers that were found.
#pragma once

#include <math.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Bodies under their own gravity, with G = 1. Vectors are x, y, z for each body.
typedef struct cluster {
    size_t count;
    double softening;
    double *mass, *position, *acceleration;
    void *solver;
} cluster;

// x'' = -STIFFNESS x - DAMPING x'
#define OSCILLATOR_STIFFNESS 4.0
#define OSCILLATOR_DAMPING 0.1

typedef struct oscillators {
    size_t count;
    int steps;
    double dt;
    double *state; // all positions, then all velocities
    void *solver;
} oscillators;

// A plane orbit around GM = 1, which starts at (1, 0) with velocity (0, speed).
typedef struct orbit {
    double speed, duration;
    double setting; // the step or the tolerance
    double end[2];
} orbit;

static inline void orbit_acceleration(const double *position, double *acceleration) {
    double x = position[0], y = position[1], r2 = x * x + y * y;
    double factor = -1 / (r2 * sqrt(r2));
    acceleration[0] = factor * x;
    acceleration[1] = factor * y;
}

// A square cloth in the plane y = 0, which hangs by the two ends of its first row. Each particle weighs 1 kg.
#define CLOTH_SIZE 2.0
#define CLOTH_DT (1.0 / 60)

typedef struct cloth_edge {
    int a, b;
    double length;
} cloth_edge;

typedef struct hanging_cloth {
    int side, edge_count;
    cloth_edge *edges; // along the grid and both diagonals
    float *position;   // x, y, z for each particle
    int substeps;
    void *solver;
} hanging_cloth;

#ifdef BENCH_HAS_BULLET
void bullet_open(hanging_cloth *cloth); // from `position`
void bullet_step(hanging_cloth *cloth);
void bullet_read(hanging_cloth *cloth); // fills in `position`
void bullet_close(hanging_cloth *cloth);
#endif

#ifdef BENCH_HAS_REBOUND
void rebound_open(cluster *bodies);
void rebound_use_tree(cluster *bodies); // for bodies within 50 of the origin
void rebound_accelerate(void *bodies);
void rebound_read(cluster *bodies); // fills in `acceleration`
void rebound_close(cluster *bodies);
#endif

#ifdef BENCH_HAS_ODEINT
void odeint_open(oscillators *system); // provides `state`
void odeint_oscillate(void *system);
void odeint_close(oscillators *system);
void odeint_orbit(void *problem);
#else
#define odeint_orbit NULL
#endif

#ifdef BENCH_HAS_GSL
void gsl_orbit(void *problem);
#else
#define gsl_orbit NULL
#endif

#ifdef __cplusplus
}
#endif
