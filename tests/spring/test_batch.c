#include "kickdrift/spring.h"
#include "tests/support/test.h"

#include <string.h>

#define COUNT 301

typedef struct crowd {
    float value[COUNT], velocity[COUNT], target[COUNT], carry[COUNT];
    float stiffness[COUNT], damping[COUNT], targets[COUNT];
} crowd;

static kd_spring_batch view_of(crowd *all, bool smoothing, kd_simd simd) {
    kd_spring_batch springs = {COUNT,      all->value,      all->velocity, all->target,
                               all->carry, .settle = 1e-4f, .simd = simd};
    if (smoothing) {
        springs.rate = all->damping;
    } else {
        springs.stiffness = all->stiffness;
        springs.damping = all->damping;
    }
    return springs;
}

// The first are gentle, so that whole vectors take the quick path. The rest are of every regime.
static crowd random_crowd(kd_random *random) {
    crowd all = {0};
    for (int i = 0; i < COUNT; i++) {
        all.stiffness[i] = i % 17 ? (float)pow(10, kd_random_between(random, -1, i < 100 ? 3 : 6)) : 0;
        all.damping[i] = i % 13 ? (float)pow(10, kd_random_between(random, -1, i < 100 ? 2 : 6)) : 0;
        all.value[i] = (float)kd_random_between(random, -1, 1);
        all.velocity[i] = (float)kd_random_between(random, -1, 1);
        all.targets[i] = (float)kd_random_between(random, -1, 1);
    }
    return all;
}

static void expect_as_single_springs(const crowd *before, const crowd *after, bool smoothing, bool jump,
                                     float dt) {
    for (int i = 0; i < COUNT; i++) {
        float k = before->stiffness[i], c = before->damping[i];
        kd_spring one = kd_spring_at(0, smoothing ? kd_tuning_rate(c) : kd_tuning_stiffness(k, c));
        one.value = before->value[i];
        one.velocity = before->velocity[i];
        EXPECT_OK((jump ? kd_spring_jump : kd_spring_follow)(&one, before->targets[i], dt));
        EXPECT_NEAR(after->value[i], one.value, 2e-5 * (1 + fabsf(one.value)));
        EXPECT_NEAR(after->velocity[i], one.velocity, 2e-5 * (1 + (smoothing ? c : sqrtf(k))));
    }
}

TEST(matches_single_springs_with_the_same_bits_at_every_width) {
    kd_random random = {7};
    const float steps[] = {1e-30f, 1e-6f, 1e-3f, 1 / 60.0f, 0.04f, 0.25f, 3, 1e9f};
    for (int trial = 0; trial < 320; trial++) {
        bool smoothing = trial & 8, jump = trial & 16;
        float dt = steps[trial % 8];
        crowd before = random_crowd(&random), results[3];
        for (int width = 0; width < 3; width++) {
            results[width] = before;
            kd_spring_batch springs = view_of(&results[width], smoothing, (kd_simd)(KD_SIMD_NONE + width));
            EXPECT_OK((jump ? kd_spring_jump_batch : kd_spring_follow_batch)(&springs, before.targets, dt));
            EXPECT(same_bits(&results[width], &results[0], sizeof before));
        }
        expect_as_single_springs(&before, &results[0], smoothing, jump, dt);
    }
}

TEST(neither_stalls_nor_drifts_at_1000_hz) {
    crowd all = {0};
    for (int i = 0; i < COUNT; i++) {
        all.value[i] = all.target[i] = 1000;
        all.targets[i] = 1100;
        all.stiffness[i] = 100;
        all.damping[i] = i % 2 ? 1e6f : 10;
    }
    kd_spring_batch springs = view_of(&all, false, KD_SIMD_BEST);
    for (int frame = 1; frame <= 4000; frame++) {
        EXPECT_OK(kd_spring_jump_batch(&springs, all.targets, 1e-3f));
        if (frame == 500)
            EXPECT_NEAR(all.value[0], 1107.45906, 2e-4);
    }
    EXPECT(all.value[0] == 1100 && all.velocity[0] == 0);
    EXPECT_NEAR(all.value[1], 1100 - 100 * exp(-4e-4), 1e-4);
}

TEST(one_bad_number_anywhere_moves_no_spring) {
    kd_random random = {9};
    crowd all = random_crowd(&random), before = all;
    kd_spring_batch springs = view_of(&all, false, KD_SIMD_BEST);
    float *arrays[] = {all.value,     all.velocity, all.target, all.carry,
                       all.stiffness, all.damping,  all.targets};
    const char *names[] = {"value", "velocity", "target", "carry", "stiffness", "damping", "targets"};
    for (int a = 0; a < 7; a++)
        for (int i = 0; i < COUNT; i++) {
            float good = arrays[a][i];
            arrays[a][i] = i % 3 == 0 ? NAN : i % 3 == 1 ? INFINITY : a == 4 || a == 5 ? -1 : -1e16f;
            EXPECT_FAILURE(kd_spring_follow_batch(&springs, all.targets, 0.01f), KD_CODE_INVALID, names[a]);
            arrays[a][i] = good;
        }
    EXPECT_FAILURE(kd_spring_jump_batch(&springs, all.targets, -1), KD_CODE_INVALID, "dt");
    EXPECT_FAILURE(kd_spring_jump_batch(&springs, NULL, 1), KD_CODE_INVALID, "targets");
    EXPECT_OK(kd_spring_follow_batch(&springs, all.targets, 0));
    EXPECT(same_bits(&all, &before, sizeof all));
}
