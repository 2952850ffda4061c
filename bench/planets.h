// The Sun and the five outer planets over 100,000 years, as every side follows them.
#pragma once

#define PLANETS_BODIES 6
#define PLANETS_G 2.95912208286e-4
#define PLANETS_DAYS 36525000.0
#define PLANETS_SAMPLES 100

typedef struct planets_state {
    double position[3 * PLANETS_BODIES], velocity[3 * PLANETS_BODIES];
} planets_state;

// In AU, days and solar masses, from Hairer, Lubich and Wanner, Geometric Numerical Integration, I.2.4.
extern const double planets_mass[PLANETS_BODIES];
extern const planets_state planets_start;

typedef struct planets_run {
    int steps; // from one sample to the next
    planets_state samples[PLANETS_SAMPLES];
} planets_run;

static inline double planets_dt(const planets_run *run) {
    return PLANETS_DAYS / PLANETS_SAMPLES / run->steps;
}

#ifdef BENCH_HAS_REBOUND
void rebound_whfast(void *run);
#else
#define rebound_whfast NULL
#endif
