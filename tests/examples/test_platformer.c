// Plays examples/platformer from a script of keys, with no window.
#include "examples/platformer/game.h"
#include "tests/support/test.h"

#include <string.h>

static const int rates[] = {30, 60, 144};
#define RATE_COUNT 3
#define BEATS_A_SECOND 6 // a whole number of frames at each rate

typedef struct outcome {
    kd_motion hero; // at the end
    float peak, lowest;
    int fallen_crates;
    bool swung;
    kd_vec3 camera;
    uint64_t sparks, hash;
} outcome;

// One letter a beat: r runs, j jumps, J does both, h runs and holds on, H does all three, and a dot rests.
static controls controls_for(char key) {
    return (controls){strchr("rJhH", key) ? 1 : 0, strchr("jJH", key) != NULL, strchr("hH", key) != NULL};
}

static kd_motion motion_of(const game *play, kd_id id) {
    kd_motion motion;
    EXPECT_OK(kd_world_get_motion(play->world, id, &motion));
    return motion;
}

static outcome played(const char *script, int rate) {
    game play;
    outcome seen = {0};
    float stacked[CRATES];
    EXPECT_OK(game_begin(&play));
    for (int i = 0; i < CRATES; i++)
        stacked[i] = motion_of(&play, play.crates[i]).position.y;
    EXPECT_OK(game_frame(&play, (controls){0}, 0));
    for (int frame = 0; script[frame * BEATS_A_SECOND / rate]; frame++) {
        EXPECT_OK(
            game_frame(&play, controls_for(script[frame * BEATS_A_SECOND / rate]), (frame + 1.0) / rate));
        seen.hero = motion_of(&play, play.hero);
        seen.peak = fmaxf(seen.peak, seen.hero.position.y);
        seen.lowest = fminf(seen.lowest, seen.hero.position.y);
        seen.swung |= play.held != 0;
    }
    for (int i = 0; i < CRATES; i++)
        seen.fallen_crates += motion_of(&play, play.crates[i]).position.y < stacked[i] - 0.5f;
    seen.camera = play.camera.value;
    seen.sparks = kd_emitter_get_stats(play.sparks).born;
    seen.hash = kd_world_hash(play.world);
    game_end(&play);
    return seen;
}

// A substep kicks and then drifts, which costs half a substep's travel at the speed of the launch.
TEST(a_jump_peaks_at_the_height_asked_and_there_is_no_second_in_the_air) {
    double loss = sqrt(2.0 * GRAVITY * JUMP_HEIGHT) / (60 * kd_world_default().solver.substeps) / 2;
    for (int i = 0; i < RATE_COUNT; i++) {
        outcome seen = played(".jjj.....", rates[i]);
        EXPECT_NEAR(seen.peak, JUMP_HEIGHT - loss, 0.003);
        EXPECT_NEAR(seen.hero.position.y, 0, 0.002);
        EXPECT(played(".j.j.....", rates[i]).peak < JUMP_HEIGHT);
    }
}

TEST(letting_go_early_doubles_gravity) {
    double held = 1.0 / BEATS_A_SECOND, launch = sqrt(2.0 * GRAVITY * JUMP_HEIGHT),
           left = launch - GRAVITY * held;
    for (int i = 0; i < RATE_COUNT; i++)
        EXPECT_NEAR(played(".j....", rates[i]).peak, (launch + left) / 2 * held + left * left / (4 * GRAVITY),
                    0.015);
}

TEST(the_pit_is_too_wide_to_jump) {
    outcome seen = played("rrrrrrJJJrrrrrrrr......", 60);
    EXPECT(seen.lowest < -10 && seen.hero.position.x < PIT_FROM && seen.fallen_crates == 0);
}

TEST(the_hero_swings_across_and_topples_the_crates_alike_on_any_display) {
    const char *script = "rrrrrrHHHhhrrrrrrrrrrrr............";
    outcome first = played(script, rates[0]);
    for (int i = 0; i < RATE_COUNT; i++) {
        outcome seen = played(script, rates[i]);
        EXPECT(seen.swung && seen.lowest > -0.02f && seen.hero.position.x > PIT_TO);
        EXPECT(seen.fallen_crates >= CRATES / 2 && seen.sparks > 0);
        EXPECT_NEAR(seen.camera.x, seen.hero.position.x, 0.01);
        EXPECT(seen.hash == first.hash && seen.sparks == first.sparks);
    }
}

// A smooth time is how long a spring lags behind a steady target, and what is drawn is a step late.
TEST(the_camera_trails_a_runner_by_its_smooth_time) {
    for (int i = 0; i < RATE_COUNT; i++) {
        outcome seen = played("rrrrrr", rates[i]);
        EXPECT_NEAR(seen.hero.velocity.x, RUN_SPEED, 1e-3);
        EXPECT_NEAR(seen.hero.position.x - seen.camera.x, RUN_SPEED * (0.3 + 1.0 / 60), 0.04);
    }
}
