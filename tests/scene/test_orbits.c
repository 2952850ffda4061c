// Bodies given by `orbit` and `generate`, against Kepler's laws and the closed forms of Plummer's model.
#include "tests/scene/running.h"

#define PI 3.14159265358979323846
#define SUN                                                                                                  \
    "kind: gravity\nG: 2\nmethod: blanes-moan6\ndt: 0.005\nduration: 2*pi\nbodies:\n"                        \
    "- {name: sun, mass: 3, position: [1, 2, 3], velocity: [0.5, 0, 0]}\n"

static double distance(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static frame first_frame(running run) {
    frame sampled;
    problem trouble;
    EXPECT_DONE(simulation_sample(run.sim, 0, &sampled, &trouble), trouble);
    return sampled;
}

// mu = 2 (3 + 1) and a = 2 make the period 2 pi.
TEST(an_orbit_returns_to_its_apocentre_in_one_period) {
    running run =
        start_text(SUN "- {name: p, mass: 1, orbit: {around: sun, a: 2, e: 0.5, i: pi/2, mean_anomaly: pi,"
                       " argument: pi/2}}",
                   NULL);
    frame last = run_to_end(run);
    frame_row sun = row_named(last, "sun"), planet = row_named(last, "p");
    for (int axis = 0; axis < 3; axis++)
        EXPECT_NEAR(planet.position[axis] - sun.position[axis], axis == 2 ? -3 : 0, 1e-9);
    stop_running(run);
}

TEST(a_thick_tilted_disc_keeps_its_radius_under_softening) {
    running run =
        start_text("softening: 1\n" SUN "- {mass: 0, generate: {shape: disc, around: sun, count: 20,"
                   " radius: 2, i: 1, node: 2, thickness: 0.3}}",
                   NULL);
    frame last = run_to_end(run);
    EXPECT(last.count == 21);
    for (size_t i = 1; i < last.count; i++)
        EXPECT_NEAR(distance(last.rows[i].position, last.rows[0].position), 2, 1e-9);
    stop_running(run);
}

TEST(a_plummer_sphere_has_its_half_mass_radius_and_virial_speeds) {
    running run = start_text("kind: gravity\nG: 2\nmethod: position-verlet\ndt: 1\nduration: 1\nbodies:\n"
                             "- {name: s, mass: 3, position: [5, 0], velocity: [0, 1],"
                             " generate: {shape: plummer, count: 4000, scale: 0.5, seed: 9}}",
                             NULL);
    frame stars = first_frame(run);
    double within = 0, square_speed = 0, centre = 0, share = 1.0 / 4000;
    for (size_t i = 0; i < stars.count; i++) {
        within += share * (distance(stars.rows[i].position, (double[]){5, 0, 0}) < 1.305 * 0.5);
        square_speed += share * pow(distance(stars.rows[i].velocity, (double[]){0, 1, 0}), 2);
        centre += share * stars.rows[i].position[0];
    }
    EXPECT_NEAR(within, 0.5, 0.03);
    EXPECT_NEAR(square_speed / (3 * PI / 32 * 2 * 3 / 0.5), 1, 0.04);
    EXPECT_NEAR(centre, 5, 1e-11);
    EXPECT(row_named(stars, "s.3999").dimensions == 3);
    stop_running(run);
}

TEST(orbits_that_make_no_sense_are_refused) {
    expect_refusal(SUN "- {mass: 0, orbit: {around: son, a: 1}}", 8, 29, "no body named 'son'");
    expect_refusal(SUN "- {mass: 0, orbit: {a: 1}}", 8, 20, "'around' is missing");
    expect_refusal(SUN "- {mass: 0, orbit: {around: sun}}", 8, 20, "'a' or 'q'");
    expect_refusal(SUN "- {mass: 0, orbit: {around: sun, a: 1, e: 1}}", 8, 37, "parabola");
    expect_refusal(SUN "- {mass: 0, orbit: {around: sun, a: 1, e: 2}}", 8, 37, "below 0");
    expect_refusal(SUN "- {mass: 0, orbit: {around: sun, q: 1, e: 2, true_anomaly: 3}}", 8, 20, "asymptotes");
    expect_refusal(SUN "- {mass: 0, position: [0, 0], orbit: {around: sun, a: 1}}", 8, 13, "remove one");
    expect_refusal(SUN
                   "- {mass: 0, velocity: [0, 1], generate: {shape: disc, around: sun, count: 1, radius: 1}}",
                   8, 13, "remove 'velocity'");
}
