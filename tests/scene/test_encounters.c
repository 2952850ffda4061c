// Collisions and escapes as a scene asks for them.
#include "tests/scene/running.h"

#include <string.h>

#define PAIR                                                                                                 \
    "kind: gravity\nduration: 2\ntolerance: 1e-13\nbodies:\n"                                                \
    "- {name: light, mass: 1, radius: 0.1, position: [0, 0]}\n"                                              \
    "- {name: heavy, mass: 3, radius: 0.15, position: [1, 0]}\n"

static const double fall = 0.5233333537; // (sqrt(3) / 4 + pi / 3) / sqrt(8)

TEST(a_stop_names_its_bodies) {
    running run = start_text(PAIR "collisions: stop\n", NULL);
    EXPECT_NEAR(run_to_end(run).time, fall, 1e-6);
    simulation_progress end = simulation_get_progress(run.sim);
    ck_assert_str_eq(end.stopped_by, "collision");
    ck_assert_str_eq(end.stopped_rows[0], "heavy");
    ck_assert_str_eq(end.stopped_rows[1], "light");
    stop_running(run);
}

TEST(a_merged_body_leaves_the_frames_and_sampling_changes_nothing) {
    running watched = start_text(PAIR "collisions: merge\n", NULL),
            left = start_text(PAIR "collisions: merge\n", NULL);
    problem trouble;
    frame sampled;
    for (int i = 0; i <= 2000; i++) {
        double time = i / 1000.0;
        EXPECT_DONE(simulation_advance(watched.sim, time, UINT64_MAX, &trouble), trouble);
        EXPECT_DONE(simulation_sample(watched.sim, time, &sampled, &trouble), trouble);
        EXPECT(sampled.count == (time < fall ? 2u : 1u));
    }
    EXPECT_NEAR(row_named(run_to_end(left), "heavy").position[0], 0.75, 1e-12);
    EXPECT(simulation_hash(watched.sim) == simulation_hash(left.sim));
    EXPECT(simulation_get_progress(left.sim).tallies[0] == 1);
    stop_running(watched);
    stop_running(left);
}

TEST(an_escaped_body_is_removed) {
    running run = start_text(PAIR "- {mass: 0, position: [0, 3], velocity: [0, 9]}\n"
                                  "collisions: merge\nescape: {distance: 10, action: remove}\n",
                             NULL);
    EXPECT(run_to_end(run).count == 1 && simulation_get_progress(run.sim).tallies[1] == 1);
    stop_running(run);
}

TEST(collisions_need_a_radius_and_an_escape_a_distance) {
    expect_refusal(PAIR "escape: {action: stop}", 7, 9, "no 'distance'");
    expect_refusal("kind: gravity\nduration: 1\ncollisions: merge\nbodies: [{mass: 1, position: [0, 0]}]", 3,
                   13, "no body has a 'radius'");
}
