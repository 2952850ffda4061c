#include "analysis/doctor/scene.h"
#include "tests/doctor/examining.h"

#include <stdio.h>
#include <string.h>

#define WORLD(duration, keys, objects) "kind: world\nduration: " duration "\n" keys "objects: [" objects "]\n"
#define FLOOR "colliders: [{type: plane, point: [0, 0], normal: [0, 1]}]\n"
#define WEIGHTLESS "gravity: [0, 0]\n"
#define SOLID "dimensions: 3\n"
#define CLOTH(keys) "{type: cloth, name: c, u: [2, 0, 0], v: [0, 0, 2], " keys "}"
#define SLACK_ROPE "{type: rope, name: r, from: [-2, 0], to: [2, 0], length: 4.2, pin: [0, 20]}"
#define BOB(keys)                                                                                            \
    "{type: particle, name: a, pinned: true}, {type: particle, name: b, position: [1, 0]}, {type: link, "    \
    "between: [a, b], " keys "}"
#define BALLS                                                                                                \
    "{type: particle, name: p, position: [-0.3, 0.2], radius: 0.1, repeat: {grid: [3, 15], spacing: [0.22, " \
    "0.22], jitter: [0.01, 0.01]}}"
#define BIN                                                                                                  \
    "colliders: [{type: plane, normal: [0, 1]}, {type: plane, point: [-0.45, 0], normal: [1, 0]}, {type: "   \
    "plane, point: [0.3, 0], normal: [-1, 0]}]\n"
#define SHOT_AT_CLOTH(keys)                                                                                  \
    WORLD("0.2", SOLID,                                                                                      \
          "{type: particle, name: ball, position: [1.02, 0.5, 1.05], velocity: [0, -60, 0], mass: 5, " keys  \
          "}, " CLOTH("resolution: [16, 16], pin: [0, 15, 240, 255], radius: 0.03, particle_mass: 0.05"))

static void expect_exhibit(const finding *found) {
    EXPECT(found->exhibit.curve_count == 1 + (found->change_count > 0) && found->exhibit.curves[0].count > 1);
    EXPECT(found->exhibit.marks.count == 1 && found->exhibit.marks.points[0].x == measured(found, "time"));
}

#define STRAIGHT(a, b, c) ", {type: angle, between: [r." #a ", r." #b ", r." #c "]}"
#define LOADED_BEAM                                                                                          \
    "{type: rope, name: r, from: [0, 0], to: [3, 0], links: 8, pin: [0, 1], end_mass: 50}" STRAIGHT(0, 1, 2) \
        STRAIGHT(1, 2, 3) STRAIGHT(2, 3, 4) STRAIGHT(3, 4, 5) STRAIGHT(4, 5, 6) STRAIGHT(5, 6, 7)            \
            STRAIGHT(6, 7, 8)
#define ROUGH "solver: {substeps: 2, chain_rounds: 1}\n"

TEST(a_loaded_beam_with_one_round_explodes) {
    const finding *found = expect("explodes", WORLD("2", ROUGH, LOADED_BEAM));
    EXPECT(last.finding_count == 1 && strncmp(found->subject, "r.", 2) == 0 && found->change_count > 0);
    EXPECT(measured(found, "speed") > 3 * sqrt(2 * 9.81 * 3)); // of a fall by its whole length
    expect_exhibit(found);
}

TEST(it_gains_energy_before_it_explodes) {
    const finding *found = expect("gains-energy", WORLD("0.8", ROUGH, LOADED_BEAM));
    EXPECT(found->change_count > 0 &&
           measured(found, "energy_gained") > 0.1 * measured(found, "kinetic_energy"));
    expect_exhibit(found);
}

TEST(springs_too_stiff_for_the_substep_only_seem_to_store_energy) {
    expect("healthy", WORLD("1.5", FLOOR, "{type: blob, position: [0, 3], compliance: 1e-5}"));
}

TEST(a_bounce_that_dies_away_is_no_jitter) {
    for (int tenths = 40; tenths < 70; tenths += 2) { // it ends at sqrt(2 h / g) (1 + e) / (1 - e), or 6.1 s
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 WORLD("%d/10", FLOOR, "{type: particle, position: [0, 0.5], restitution: 0.9}"), tenths);
        expect("healthy", yaml);
    }
}

TEST(a_deep_pile_with_few_substeps_jitters) {
    const finding *found = expect("jitters", WORLD("5", BIN "sleep: false\nsolver: {substeps: 1}\n", BALLS));
    EXPECT(found->change_count > 0 && measured(found, "speed") > 3 * measured(found, "range"));
    expect_exhibit(found);
}

TEST(a_cloth_with_one_substep_stretches_and_gets_the_cheapest_cure) {
    const finding *found = expect("stretches", WORLD("1", SOLID "solver: {substeps: 1}\n",
                                                     CLOTH("resolution: [24, 24], pin: [0, 23]")));
    EXPECT(strcmp(found->subject, "c") == 0 && found->change_count == 1);
    expect_cure(found, "solver.substeps", "2");
    expect_exhibit(found);
}

TEST(tethers_come_before_substeps_and_needless_changes_are_dropped) {
    const finding *found =
        expect("stretches", WORLD("1", SOLID "solver: {substeps: 2, tethers: false, chain_rounds: 8}\n",
                                  CLOTH("resolution: [16, 16], pin: [0, 15]")));
    EXPECT(found->change_count == 1);
    expect_cure(found, "solver.tethers", "true");
}

TEST(a_rope_pulled_to_twice_its_length_has_no_cure) {
    const finding *found = expect(
        "stretches", WORLD("0.1", "",
                           "{type: rope, name: r, from: [0, 0], to: [1, 0], links: 2, pin: [0]}, {type: "
                           "particle, name: hand, path: [2 + 20*t, 0]}, {type: link, between: [r.2, hand]}"));
    EXPECT_NEAR(measured(found, "strain"), 1, 0.01);
    EXPECT(found->change_count == 0 && strstr(found->fix, "No setting"));
}

TEST(a_world_of_three_steps_is_not_judged) {
    expect("unjudged", WORLD("0.05", "", "{type: particle, name: a}"));
}

TEST(a_ball_tunnels_through_a_cloth_whose_holes_are_smaller) {
    const finding *found = expect("tunnels", SHOT_AT_CLOTH("radius: 0.15"));
    EXPECT(strcmp(found->subject, "ball") == 0 && strstr(found->evidence, "through 'c'") &&
           found->change_count > 0);
    expect_exhibit(found);
}

TEST(a_crushed_box_tunnels_whatever_the_step) {
    const finding *found =
        expect("tunnels", WORLD("1.2",
                                "colliders: [{type: plane, normal: [0, 1]}, {type: box, name: press, path: "
                                "[0, 1 - t], size: [30, 0.1]}]\n",
                                "{type: box, name: b, size: [0.5, 0.5], position: [0, 0.25]}"));
    EXPECT(strstr(found->evidence, "'press'") && found->change_count == 0);
}

TEST(what_is_not_meant_to_collide_does_not_tunnel) {
    expect("healthy", SHOT_AT_CLOTH("radius: 0.15, mask: 2"));
    expect("healthy", SHOT_AT_CLOTH("radius: 0.005"));
    expect("healthy", WORLD("1", "", "{type: particle, position: [0.1, 1]}, " SLACK_ROPE));
    expect("healthy", WORLD("1", "colliders: [{type: box, size: [2, 0.1], sensor: true}]\n",
                            "{type: particle, position: [0, 1]}"));
    expect("healthy", WORLD("1", "colliders: [{type: plane, normal: [0, 1], group: 3}]\n",
                            "{type: disc, radius: 0.1, position: [0, 1], group: 3}"));
}

TEST(what_is_stopped_or_slides_round_a_corner_does_not_tunnel) {
    expect("healthy", WORLD("0.5", WEIGHTLESS "colliders: [{type: box, center: [5, 0], size: [0.05, 200]}]\n",
                            "{type: box, size: [0.2, 0.2], velocity: [300, 0], spin: 40}"));
    expect("healthy", WORLD("1.5",
                            "colliders: [{type: polygon, vertices: [[-0.2, 1], [0.2, 1], [0, 3]]}, {type: "
                            "sphere, center: [0.3, 0], radius: 0.03}, {type: chain, vertices: [[-1, 0.7], "
                            "[-0.6, 0.3], [-0.5, 0.9], [0, 0.2]]}]\n",
                            "{type: particle, position: [-1, 5], friction: 0, repeat: {grid: [150, 1], "
                            "spacing: [0.01, 0]}}"));
}

TEST(energy_that_is_supplied_is_no_gain) {
    expect("healthy", WORLD("2", "wind: [30, 20]\n", "{type: particle, drag: 1}"));
    expect("healthy", WORLD("2", "",
                            "{type: box, name: a, size: [2, 0.1]}, {type: hinge, between: [a], motor: "
                            "{speed: 20, max_force: 9}}"));
    expect("healthy",
           WORLD("2", FLOOR "actions: [{type: explode, time: 1, position: [0, 0], speed: 200, radius: 5}]\n",
                 "{type: disc, radius: 0.5, position: [0, 0.5]}"));
    expect("healthy",
           WORLD("2", "", "{type: rope, from: [0, 0], to: [0, -3], pin: [0], path: [sin(6*t), 0]}"));
    expect("healthy", WORLD("1", WEIGHTLESS, "{type: blob, pressure: 200}"));
}

TEST(what_begins_out_of_place_may_move_into_it) {
    expect("healthy",
           WORLD("2", FLOOR, "{type: box, size: [1, 1], repeat: {grid: [1, 5], spacing: [0, 0.4]}}"));
    expect("healthy", WORLD("3", FLOOR, "{type: particle, position: [0, -5]}"));
    expect("healthy", WORLD("2", "", "{type: rope, from: [0, 0], to: [0, -5], length: 3, pin: [0]}"));
    expect("healthy", WORLD("2", "",
                            "{type: box, name: a, size: [1, 1]}, {type: slider, between: [a], axis: [0, 1], "
                            "min: 1, max: 2}"));
}

TEST(springs_may_stretch_and_vibrate_for_ever) {
    expect("healthy", WORLD("4", "sleep: false\n", BOB("compliance: 0.5")));
    expect("healthy", WORLD("4", "sleep: false\ngravity: [50, 0]\n", BOB("compliance: 2e-4")));
}

TEST(metres_and_pixels_get_one_verdict) {
    const finding *found =
        expect("stretches",
               WORLD("1", SOLID "solver: {substeps: 1}\nunits_per_meter: 100\ngravity: [0, -981]\n",
                     "{type: cloth, u: [200, 0, 0], v: [0, 0, 200], resolution: [24, 24], pin: [0, 23]}"));
    expect_cure(found, "solver.substeps", "2");
}

TEST(worlds_with_nothing_to_move_are_healthy) {
    expect("healthy", WORLD("1", "", ""));
    expect("healthy",
           WORLD("4", "actions: [{type: remove, time: 3.5, targets: [p]}]\n", "{type: particle, name: p}"));
}

TEST(the_smaller_worlds_of_the_gallery_are_healthy) {
    const char *names[] = {"bridge", "newtons-cradle", "ragdoll-stairs", "rope-swing", "wrecking-ball"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[512];
        snprintf(path, sizeof path, "%s/scenes/%s.yaml", SOURCE_DIR, names[i]);
        document *scene;
        EXPECT(yaml_read_file(path, &scene, &(problem){0}));
        examine(scene, &last);
        EXPECT_THAT(last.judged && last.finding_count == 0, "%s: %s", names[i], last.findings[0].evidence);
        document_destroy(scene);
    }
}

TEST(inspection_leaves_the_run_as_it_was) {
    document *scene = parsed(WORLD("1", BIN, BALLS));
    uint64_t hashes[2];
    for (int is_watched = 0; is_watched < 2; is_watched++) {
        simulation *sim;
        EXPECT(simulation_create(scene, &(simulation_options){0}, &sim, &(problem){0}));
        while (!simulation_get_progress(sim).finished)
            EXPECT((!is_watched || simulation_inspect(sim, &(inspection){0})) &&
                   simulation_advance(sim, 1, 1, &(problem){0}));
        hashes[is_watched] = simulation_hash(sim);
        simulation_destroy(sim);
    }
    EXPECT(hashes[0] == hashes[1]);
    document_destroy(scene);
}
