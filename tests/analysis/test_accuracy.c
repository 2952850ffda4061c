#include "analysis/accuracy.h"
#include "tests/analysis/courses.h"

#include <string.h>

static course track;
static reference_end truth;

static void set_up_spring(void) {
    track = course_from_text("kind: equation\nvariables: {x: {position: 1, acceleration: -x}}\nduration: 7");
    track.patience = 20000;
    EXPECT_DONE(reference_find_end(&track, &unwatched, &truth, &found));
}

static double true_error(const snapshot *state) {
    return fmax(fabs(state->rows[0].position[0] - cos(7)), fabs(state->rows[0].velocity[0] + sin(7)));
}

TEST(the_reference_is_as_good_as_it_says) {
    set_up_spring();
    EXPECT(true_error(&truth.state) <= truth.error && truth.error < 1e-12);
    snapshot_release(&truth.state);
}

TEST(a_sweep_finds_each_order) {
    set_up_spring();
    method_list methods =
        METHODS(KD_EXPLICIT_EULER, KD_VELOCITY_VERLET, KD_RK4, KD_DOPRI5, KD_BLANES_MOAN6, KD_KAHAN_LI8);
    sweep_curve curves[6];
    EXPECT_DONE(accuracy_sweep(&track, &truth, methods, &unwatched, curves, &found));
    for (size_t i = 0; i < methods.count; i++)
        EXPECT_NEAR(curves[i].order, kd_method_describe(methods.items[i])->order, 0.3);
    snapshot_release(&truth.state);
}

TEST(a_target_is_truly_reached_and_with_little_to_spare) {
    set_up_spring();
    target_attempt attempts[3];
    EXPECT_DONE(accuracy_target(&track, &truth, METHODS(KD_EXPLICIT_EULER, KD_RK4, KD_DOP853), 1e-8,
                                &unwatched, attempts, &found));
    EXPECT(attempts[0].best.who.method == KD_DOP853 && attempts[1].reached && !attempts[2].reached);
    trial again;
    EXPECT_DONE(trial_run(&track, attempts[1].best.who, NO_BUDGET, &unwatched, &again, &found));
    EXPECT_NEAR(true_error(&again.state), 0.95e-8, 0.05e-8);
    snapshot_release(&again.state);
    snapshot_release(&truth.state);
}

TEST(a_scene_that_runs_away_has_no_reference) {
    track = course_from_text("kind: equation\nvariables: {x: {position: 1, acceleration: x^3}}\nduration: 9");
    problem found;
    EXPECT(!reference_find_end(&track, &unwatched, &truth, &found) && strstr(found.message, "--duration"));
    snapshot_release(&truth.state);
}
