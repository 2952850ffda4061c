#include "tests/gravity/swarm.h"

// Around the limits of the few-body path, of a vector and of a tile, with odd and even numbers of tiles.
static const size_t counts[] = {1, 2, 3, 5, 11, 12, 13, 14, 15, 16, 17, 63, 64, 65, 127, 130, 193, 259, 321};

static swarm bodies;
static double got[3 * SWARM_CAPACITY];

static void expect_textbook_force(size_t every) {
    kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
    for (size_t i = 0; i < bodies.state.count; i++)
        got[i] = NAN;
    for (int call = 0; call < 2; call++) // the second must not add to the first
        EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, got));
    for (size_t i = 0; i < bodies.def.count; i += every) {
        double want[3], scale = swarm_acceleration(&bodies, i, want);
        for (int axis = 0; axis < 3; axis++)
            EXPECT_NEAR(got[3 * i + axis], want[axis], 2e-15 * scale);
    }
    kd_gravity_destroy(gravity);
}

static void expect_textbook_energy(bool per_unit_mass) {
    kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
    double energy, want, scale = swarm_energy(&bodies, per_unit_mass, &want);
    EXPECT_OK(kd_gravity_energy(gravity, &bodies.state, &energy));
    EXPECT_NEAR(energy, want, 2e-15 * scale);
    kd_gravity_destroy(gravity);
}

TEST(accelerations_match_the_textbook_sum) {
    static const double chances[][2] = {{0, 0}, {0.3, 0.2}, {0.9, 0}, {0, 0.9}, {1, 0}, {0, 1}};
    for (size_t c = 0; c < KD_COUNT_OF(counts); c++) {
        for (size_t k = 0; k < KD_COUNT_OF(chances); k++) {
            swarm_fill(&bodies, counts[c], chances[k][0], chances[k][1]);
            expect_textbook_force(1);
        }
    }
}

TEST(larger_tiles_miss_no_pair) {
    swarm_fill(&bodies, 2051, 0, 0);
    expect_textbook_force(41);
    swarm_fill(&bodies, 4099, 0, 0);
    expect_textbook_force(683);
}

TEST(energy_matches_the_textbook_sum) {
    for (size_t c = 0; c < KD_COUNT_OF(counts); c++) {
        swarm_fill(&bodies, counts[c], 0, 0);
        expect_textbook_energy(false);
        if (counts[c] > 10) {
            swarm_fill(&bodies, counts[c], 0.3, 0.2);
            expect_textbook_energy(false);
        }
    }
}

TEST(probes_among_fixed_bodies_have_energy_per_unit_mass) {
    for (size_t c = 0; c < KD_COUNT_OF(counts); c++) {
        swarm_fill(&bodies, counts[c], 0, 0.4);
        for (size_t i = 0; i < counts[c]; i++)
            bodies.mass[i] *= bodies.fixed[i];
        expect_textbook_energy(true);
    }
}

TEST(a_probe_of_a_drifting_star_has_its_energy_in_the_frame_of_the_star) {
    swarm_fill(&bodies, 2, 0, 0);
    bodies.mass[0] = 0, bodies.mass[1] = 10;
    kd_state state = {
        .position = (double[]){3, 1, 1, 1, 1, 1}, .velocity = (double[]){5, 1, 0, 5, 0, 0}, .count = 6};
    kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
    double energy;
    EXPECT_OK(kd_gravity_energy(gravity, &state, &energy));
    EXPECT_NEAR(energy, 0.5 - 7.0 / 2, 1e-15);
    kd_gravity_destroy(gravity);
}

TEST(massless_bodies_may_coincide) {
    for (size_t count = 5; count < 100; count *= 4) {
        swarm_fill(&bodies, count, 0, 0);
        bodies.mass[0] = bodies.mass[1] = 0;
        memcpy(bodies.position, bodies.position + 3, 3 * sizeof(double));
        kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
        EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, got));
        EXPECT(got[0] != 0 && same_bits(got, got + 3, 3 * sizeof(double)));
        kd_gravity_destroy(gravity);
    }
}

TEST(momenta_of_two_bodies) {
    swarm_fill(&bodies, 2, 0, 0);
    bodies.mass[0] = 2, bodies.mass[1] = 3;
    kd_state state = {
        .position = (double[]){1, 2, 3, 0, 1, 0}, .velocity = (double[]){4, 5, 7, 1, 0, 0}, .count = 6};
    kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
    EXPECT_OK(kd_gravity_momentum(gravity, &state, got));
    EXPECT(got[0] == 11 && got[1] == 10 && got[2] == 14);
    EXPECT_OK(kd_gravity_angular_momentum(gravity, &state, got));
    EXPECT(got[0] == -2 && got[1] == 10 && got[2] == -9);
    kd_gravity_destroy(gravity);
}

static void measure(kd_gravity *gravity, kd_state state, double conserved[7]) {
    EXPECT_OK(kd_gravity_momentum(gravity, &state, conserved));
    EXPECT_OK(kd_gravity_angular_momentum(gravity, &state, conserved + 3));
    EXPECT_OK(kd_gravity_energy(gravity, &state, conserved + 6));
}

TEST(a_run_conserves_momentum_angular_momentum_and_energy) {
    for (size_t count = 7; count < 100; count *= 10) {
        swarm_fill(&bodies, count, 0.2, 0);
        bodies.def.softening = 0.5;
        kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
        kd_integrator_def def = kd_gravity_system(gravity);
        def.position = bodies.position;
        def.velocity = bodies.velocity;
        def.method = KD_BLANES_MOAN6;
        def.dt = 0.01;
        kd_integrator *integrator;
        EXPECT_OK(kd_integrator_create(&def, &integrator));
        EXPECT_OK(kd_integrator_advance(integrator, 0.5));

        double before[7], after[7];
        measure(gravity, bodies.state, before);
        measure(gravity, kd_integrator_state(integrator), after);
        for (int i = 0; i < 6; i++)
            EXPECT_NEAR(after[i], before[i], 1e-12);
        EXPECT_NEAR(after[6] / before[6], 1, 1e-10);
        kd_integrator_destroy(integrator);
        kd_gravity_destroy(gravity);
    }
}
