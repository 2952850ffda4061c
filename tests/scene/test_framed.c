// The kinds `spring` and `emitter`.
#include "kickdrift/math.h"
#include "tests/scene/running.h"

#include <stdio.h>

#define SPRING "kind: spring\nduration: 0.5\n"
#define EMITTER "kind: emitter\nduration: 1\n"

// At 7 Hz the last frame is cut short.
static void expect_value_at_every_rate(const char *text, double wanted) {
    static const double rates[] = {0, 7, 30, 59.94, 144};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        running run = start_text(text, &(simulation_options){.fps = rates[i]});
        frame last = run_to_end(run);
        EXPECT(last.time == 0.5 && last.count == 1 && strcmp(last.rows->name, "value") == 0);
        EXPECT((double)simulation_get_progress(run.sim).steps == ceil((rates[i] ? rates[i] : 60) / 2));
        EXPECT_NEAR(last.rows->position[0], wanted, 1e-4);
        stop_running(run);
    }
}

TEST(every_tuning_follows_its_closed_form) {
    double critical = 100 * (1 - 6 * exp(-5));
    expect_value_at_every_rate(SPRING "to: 100\nstiffness: 200\ndamping: 40\nmass: 2", critical);
    expect_value_at_every_rate(SPRING "to: 100\nfrequency: 5/pi\nratio: 1", critical);
    expect_value_at_every_rate(SPRING "to: 100\nperiod: pi/5", critical);
    expect_value_at_every_rate(SPRING "to: 100\nsmooth_time: 0.2\njumps: true", critical);
    expect_value_at_every_rate(SPRING "velocity: 3\nperiod: 2\nbounce: 1", 3 / KD_PI);
    expect_value_at_every_rate(SPRING "from: 100\nhalf_life: 0.25", 25);
    expect_value_at_every_rate(SPRING "to: 200*t\nrate: 20", 100 - 10 * (1 - exp(-10)));
    expect_value_at_every_rate(SPRING "to: 100\nrate: 50\nmax_speed: 10", 5);
    expect_value_at_every_rate(SPRING "to: 100\nstiffness: 100\nno_overshoot: true", 100);
}

TEST(a_spring_is_exact_between_frames) {
    running run = start_text(SPRING "to: 100*t\nstiffness: 100\ndt: 0.2", NULL);
    for (int i = 0; i <= 50; i++) {
        double t = i / 100.0;
        const frame_row *row = sample_at(run, t).rows;
        EXPECT_NEAR(row->position[0], 100 * t - 10 * sin(10 * t), 1e-4);
        EXPECT_NEAR(row->target, 100 * t, 1e-4);
    }
    stop_running(run);
}

TEST(particles_keep_their_names_and_are_exact_between_frames) {
    running run =
        start_text(EMITTER "rate: 10\nlife: 0.33\npath: [5*t, 1]\ngravity: [0, -2]\ndt: 0.25", NULL);
    for (int i = 0; i < 20; i++) {
        double t = 0.01 + 0.05 * i, oldest = fmax(0, ceil(10 * (t - 0.33)));
        frame now = sample_at(run, t);
        EXPECT((double)now.count == ceil(10 * t) - oldest);
        for (size_t k = 0; k < now.count; k++) {
            double number = oldest + (double)k, age = t - number / 10;
            char name[32];
            snprintf(name, sizeof name, "p.%g", number);
            EXPECT(strcmp(now.rows[k].name, name) == 0);
            EXPECT_NEAR(now.rows[k].extra[0], age, 1e-6);
            EXPECT_NEAR(now.rows[k].position[0], number / 2, 1e-5);
            EXPECT_NEAR(now.rows[k].position[1], 1 - age * age, 1e-5);
        }
    }
    stop_running(run);
}

TEST(sampling_never_changes_the_result) {
    static const char *const files[] = {"bouncy-spring.yaml", "follower.yaml", "fountain.yaml"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        simulation_options options = {.duration = 2.01};
        running plain = start_file(files[i], &options), watched = start_file(files[i], &options);
        for (int k = 0; k < 27; k++)
            sample_at(watched, 0.073 * k);
        EXPECT(run_to_end(plain).count == run_to_end(watched).count);
        EXPECT(simulation_hash(plain.sim) == simulation_hash(watched.sim));
        stop_running(plain);
        stop_running(watched);
    }
}

TEST(bursts_loop_and_a_full_pool_is_counted) {
    running run = start_text(
        EMITTER "bursts: [{time: 0.1, count: 30}]\nemit_for: 0.25\nloop: true\nlife: 9\ncapacity: 100", NULL);
    EXPECT(run_to_end(run).count == 100 && simulation_get_progress(run.sim).tallies[2] == 20);
    stop_running(run);
}

TEST(mistakes_are_named) {
    expect_refusal(SPRING "to: 1", 1, 1, "no tuning");
    expect_refusal(SPRING "stiffness: 1\nrate: 2", 4, 1, "'rate' and 'stiffness'");
    expect_refusal(SPRING "bounce: 0.3", 3, 1, "'bounce' needs 'period'");
    expect_refusal(SPRING "rate: 1\nto: 1/t", 4, 5, "not finite");
    expect_refusal(SPRING "rate: 1\nvelocity: 2", 4, 11, "no inertia");
    expect_refusal(SPRING "period: 1\nbounce: -1", 4, 9, "above");
    expect_refusal(EMITTER "life: 0", 3, 7, "life must");
    expect_refusal(EMITTER "life: [2, 1]", 3, 7, "backwards");
    expect_refusal(EMITTER "path: [t]", 3, 7, "2 or 3");
    expect_refusal(EMITTER "cone_angle: 1", 3, 1, "source: cone");
    expect_refusal(EMITTER "loop: true", 3, 1, "emit_for");
}
