#include "analysis/accuracy.h"
#include "analysis/race.h"
#include "tests/faults/tools.h"

static const char damped[] = "{kind: equation, dt: 0.25, duration: 1,"
                             " variables: {x: {position: 1, acceleration: -x - vx}}}";

static const monitor unwatched = {0};
static const method_list rivals = {(const kd_method[]){KD_RK4}, 1};

static bool hold_a_race(const document *scene, uint64_t *hash, problem *out) {
    course track;
    race result = {0};
    bool ok = course_prepare(scene, &(simulation_options){0}, 0, &unwatched, &track, out) &&
              race_run(&track, rivals, true, &unwatched, &result, out);
    for (const lane *it = result.lanes; ok && it < result.lanes + result.count; it++)
        *hash = kd_hash_doubles(*hash, (double[]){it->outcome, it->max_error, it->max_energy_drift}, 3);
    race_release(&result);
    return ok;
}

static bool aim_at_a_target(const document *scene, uint64_t *hash, problem *out) {
    course track;
    reference_end truth = {0};
    target_attempt attempt = {0};
    bool ok = course_prepare(scene, &(simulation_options){0}, 0, &unwatched, &track, out) &&
              reference_find_end(&track, &unwatched, &truth, out) &&
              accuracy_target(&track, &truth, rivals, 1e-3, &unwatched, &attempt, out);
    *hash = kd_hash_doubles(*hash, &attempt.best.error, 1);
    snapshot_release(&truth.state);
    return ok;
}

TEST(a_race) {
    starve_tool(hold_a_race, equation_scene);
    starve_tool(hold_a_race, damped);
    starve_tool(aim_at_a_target, damped);
}
