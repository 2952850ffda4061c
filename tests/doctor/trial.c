#include "tests/doctor/trial.h"

#include "analysis/doctor/log.h"
#include "tests/support/test.h"

#include <stdlib.h>

static const char *const axis_names[] = {"y", "x", "z"}; // gravity is along the first

static bool chance(loop *dice, double odds) {
    return between(dice, 0, 1) < odds;
}

static double draw_rate(loop *dice) {
    static const double common[] = {20, 30, 50, 60, 60, 75, 90, 120, 144, 165, 240};
    size_t choices = KD_COUNT_OF(common);
    return chance(dice, 0.7) ? common[(int)between(dice, 0, choices)] : spread(dice, 20, 240);
}

static void draw_format(trial *drawn, loop *dice) {
    drawn->scale = spread(dice, 1e-3, 1e4);
    if (chance(dice, 0.5))
        for (int i = 0; i < 3; i++)
            drawn->offset[i] = drawn->scale * between(dice, -1, 1) * spread(dice, 1, 1000);
    if (drawn->scale >= 50 && chance(dice, 0.4))
        drawn->grain = 1; // whole pixels
    else if (chance(dice, 0.6))
        drawn->grain = pow(10, fmin(0, floor(log10(drawn->scale) - between(dice, 2, 6))));
    drawn->is_single_precision = chance(dice, 0.3);
    drawn->has_velocity = chance(dice, 0.4);
    drawn->has_whole_milliseconds = chance(dice, 0.35);
    drawn->time_origin = chance(dice, 0.3) ? spread(dice, 1, 1e5) : 0;
}

static void draw_runs(trial *drawn, loop *dice) {
    unsigned traits = drawn->family->traits;
    loop game = {.constants = {kd_random_bits(&dice->constants)}, .axes = 1};
    game.duration = spread(dice, 2, 60);
    if (!(traits & FIXED_STEP) && chance(dice, 0.6)) {
        game.unevenness = spread(dice, 0.01, 0.3);
        game.hitch_chance = chance(dice, 0.4) ? spread(dice, 0.002, 0.02) : 0;
    }
    if (traits & PAUSED) {
        game.pause_at = game.duration * between(dice, 0.2, 0.8);
        game.pause = spread(dice, 0.5, 10);
    }
    drawn->run_count = traits & PAIRED ? 2 : 1;
    double rates[2];
    do {
        rates[0] = draw_rate(dice);
        rates[1] = draw_rate(dice);
    } while (traits & PAIRED && rates[1] < 1.5 * rates[0]);
    game.slowest_rate = rates[0];

    for (int i = 0; i < drawn->run_count; i++) {
        game.rate = rates[i];
        game.timing.state = kd_random_bits(&dice->constants);
        game.frames = calloc((size_t)(game.duration * game.rate / (1 - game.unevenness)) + 4, sizeof(frame));
        EXPECT(game.frames);
        drawn->runs[i] = game;
        drawn->family->play(&drawn->runs[i]);
    }
}

trial trial_draw(const family *kind, uint64_t seed) {
    loop dice = {.constants = {kd_scramble(seed)}};
    for (const char *letter = kind->name; *letter; letter++)
        dice.constants.state = kd_scramble(dice.constants.state + (uint64_t)*letter);
    for (int attempt = 0;; attempt++) {
        EXPECT_THAT(attempt < 1000, "%s never shows its label", kind->name);
        trial drawn = {.family = kind};
        draw_format(&drawn, &dice);
        draw_runs(&drawn, &dice);
        if (trial_shows_its_label(&drawn))
            return drawn;
        trial_release(&drawn);
    }
}

void trial_release(trial *drawn) {
    for (int i = 0; i < drawn->run_count; i++)
        free(drawn->runs[i].frames);
}

static double rounded(const trial *drawn, double value) {
    if (drawn->is_single_precision)
        value = (float)value;
    double per_unit = round(1 / drawn->grain); // exact, so the result is the double nearest a short decimal
    return drawn->grain > 0 ? round(value * per_unit) / per_unit : value;
}

static frame as_logged(const trial *drawn, frame exact) {
    frame logged = {.time = drawn->time_origin + exact.time};
    if (drawn->has_whole_milliseconds)
        logged.time = round(logged.time * 1000) / 1000;
    for (int i = 0; i < 3; i++) {
        logged.x[i] = rounded(drawn, drawn->offset[i] + drawn->scale * exact.x[i]);
        logged.v[i] = rounded(drawn, drawn->scale * exact.v[i]);
    }
    return logged;
}

static motion_log *log_run(const trial *drawn, int run) {
    const loop *game = &drawn->runs[run];
    log_coordinate coordinates[3];
    for (int i = 0; i < 3; i++)
        coordinates[i] = (log_coordinate){axis_names[i], drawn->has_velocity, 1};
    motion_log *log = motion_log_create(run ? "fast.csv" : "slow.csv", coordinates, (size_t)game->axes);
    EXPECT(log);
    for (size_t i = 0; i < game->count; i++) {
        frame logged = as_logged(drawn, game->frames[i]);
        log_row row = {.time = logged.time, .name = "", .position = logged.x, .velocity = logged.v};
        problem why;
        EXPECT_THAT(motion_log_add(log, &row, &why), "%s: %s", drawn->family->name, why.message);
    }
    return log;
}

unsigned trial_examine(const trial *drawn) {
    motion_log *logs[2];
    for (int i = 0; i < drawn->run_count; i++)
        logs[i] = log_run(drawn, i);
    diagnosis result = {0};
    problem why;
    EXPECT_THAT(doctor_examine_logs(logs, (size_t)drawn->run_count, &result, &why), "%s: %s",
                drawn->family->name, why.message);
    unsigned faults = 0;
    for (size_t i = 0; i < result.finding_count; i++)
        faults |= 1u << result.findings[i].fault;
    diagnosis_release(&result);
    for (int i = 0; i < drawn->run_count; i++)
        motion_log_destroy(logs[i]);
    return faults;
}

void trial_write_csv(const trial *drawn, int run, FILE *file) {
    const loop *game = &drawn->runs[run];
    fputs("t", file);
    for (int i = 0; i < game->axes; i++) {
        fprintf(file, ",%s", axis_names[i]);
        if (drawn->has_velocity)
            fprintf(file, ",v%s", axis_names[i]);
    }
    for (size_t row = 0; row < game->count; row++) {
        frame logged = as_logged(drawn, game->frames[row]);
        fprintf(file, "\n%.17g", logged.time);
        for (int i = 0; i < game->axes; i++) {
            fprintf(file, ",%.17g", logged.x[i]);
            if (drawn->has_velocity)
                fprintf(file, ",%.17g", logged.v[i]);
        }
    }
    fputc('\n', file);
}
