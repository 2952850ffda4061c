#include "tests/cli/program.h"

#include <stdlib.h>
#include <string.h>

static double first_of_list(const char *text, const char *key) {
    EXPECT_HOLDS(text, key);
    return strtod(strchr(strstr(text, key), '[') + 1, NULL);
}

// Computed with Boost.odeint 1.74.
TEST(the_classic_race_agrees_with_odeint) {
    const struct {
        const char *method;
        int steps;
        double x, vx, drift;
    } rows[] = {
        {"explicit-euler", 100, 0.82750730632692948, 0.7418373784233826, 0.7056916614918306},
        {"explicit-euler", 10000, 32.608209274776179, 0.31970493548202294, 1.0810511860719998},
        {"symplectic-euler", 100, 0.91523765317925898, -0.39622783741396517, -0.0055031174788338997},
        {"symplectic-euler", 10000, 0.20464722989544662, 0.72594016876193002, -0.0072700792878674465},
        {"velocity-verlet", 100, 0.9230999668721418, -0.39544612910347005, 7.7799218263077203e-06},
        {"velocity-verlet", 10000, 0.31781248734512618, 0.66318870992217649, 2.5463195151785052e-05},
        {"rk4", 100, 0.91897235262526134, -0.40526934319619484, -2.1550718091753176e-05},
        {"rk4", 10000, 0.15090732709950322, -1.3034634920422721, -0.0023904713652678211},
    };
    for (size_t i = 0; i < KD_COUNT_OF(rows); i++) {
        const char *out =
            program_run("race --json --methods %s --steps %d", rows[i].method, rows[i].steps).out;
        EXPECT(json_field(out, "steps") == rows[i].steps);
        EXPECT_NEAR(first_of_list(out, "\"position\""), rows[i].x, 1e-8);
        EXPECT_NEAR(first_of_list(out, "\"velocity\""), rows[i].vx, 1e-8);
        EXPECT_NEAR(json_field(out, "energy_drift"), rows[i].drift, 1e-8);
    }
}

TEST(a_plain_race_gives_its_verdicts) {
    outcome got = program_run("race");
    EXPECT(got.status == 0 && !got.err[0]);
    EXPECT_HOLDS(got.out, "explicit-euler    gains energy");
    EXPECT_HOLDS(got.out, "velocity-verlet   stays bounded");
    EXPECT_HOLDS(got.out, "rk4               loses energy");
}

TEST(a_circular_orbit_turns_at_the_root_of_gm) {
    const char *out =
        program_run("race --gm 4 --eccentricity 0 --duration 1 --methods dop853 --tolerance 1e-12 --json")
            .out;
    EXPECT_NEAR(first_of_list(out, "\"position\""), cos(2), 1e-10);
}

TEST(a_title_stays_text_in_pictures_and_reports) {
    scratch_write("s.yaml",
                  "title: <b>\nkind: equation\nvariables: {x: {position: 1, acceleration: -x}}\nduration: 5");
    const char *files[] = {"a.svg", "a.html"};
    for (size_t i = 0; i < KD_COUNT_OF(files); i++) {
        EXPECT(program_run("race s.yaml -o %s", files[i]).status == 0);
        EXPECT_HOLDS(scratch_read(files[i]), "&lt;b&gt;");
        EXPECT_HOLDS(scratch_read(files[i]), "</svg>");
    }
}

TEST(a_sweep_shows_the_order) {
    EXPECT_NEAR(json_field(program_run("race --sweep --methods yoshida4 --json").out, "observed_order"), 4,
                0.1);
}

TEST(a_target_is_met_or_the_search_fails) {
    outcome met = program_run("race --target 1e-4 --methods rk4,dop853 --json");
    EXPECT(met.status == 0 && json_field(met.out, "error") <= 1e-4);
    outcome missed = program_run("race --target 1e-20 --methods dop853");
    expect_exit(missed, 1, "no method reached");
    EXPECT_HOLDS(missed.out, "Out of reach");
}

TEST(bad_arguments_are_named) {
    expect_exit(program_run("race --methods rk4,velocity-verlit"), 2, "did you mean 'velocity-verlet'");
    expect_exit(program_run("race --steps 5 --duration 1"), 2, "cannot go with --duration");
    expect_exit(program_run("race --eccentricity 1"), 2, "below 1");
    expect_exit(program_run("race any.yaml --gm 2"), 2, "--set");
    expect_exit(program_run("race -o out.csv"), 2, ".svg or .html");
    EXPECT(scratch_read("out.csv") == NULL);
}
