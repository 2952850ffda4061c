#include "tests/world/ragdolls.h"

#include "base/quat.h"

#define DEGREES (180 / KD_PI)

void read_joints(const kd_world *world, kd_id ragdoll, kd_vec3 at[JOINTS]) {
    const kd_id *ids;
    EXPECT_OK(kd_world_members(world, ragdoll, &ids, NULL));
    EXPECT_OK(kd_world_get_positions(world, ids, JOINTS, 1, at));
}

static kd_vec3 unit(kd_vec3 v) {
    return v3_scale(1 / v3_length(v), v);
}

static kd_vec3 way(const kd_vec3 *at, int from, int to) {
    return unit(v3_sub(at[to], at[from]));
}

static double past(double degrees, double min, double max) {
    return fmax(min - degrees, degrees - max);
}

static double between(kd_vec3 a, kd_vec3 b) {
    return DEGREES * atan2f(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

static double past_in_plane(kd_vec3 from, kd_vec3 to, int facing, double min, double max) {
    double middle = (min + max) / 2, turn = facing * DEGREES * atan2f(v3_cross(from, to).z, v3_dot(from, to));
    return past(middle + remainder(turn - middle, 360), min, max);
}

static double overshoot_in_plane(const kd_vec3 *at, int facing) {
    kd_vec3 belly = way(at, KD_RAGDOLL_PELVIS, KD_RAGDOLL_WAIST),
            chest = way(at, KD_RAGDOLL_WAIST, KD_RAGDOLL_NECK);
    double worst = fmax(past_in_plane(belly, chest, facing, -50, 20),
                        past_in_plane(chest, way(at, KD_RAGDOLL_NECK, KD_RAGDOLL_HEAD), facing, -50, 35));
    for (int root = KD_RAGDOLL_LEFT_SHOULDER; root < JOINTS; root += 3) {
        bool arm = root < KD_RAGDOLL_LEFT_HIP;
        kd_vec3 upper = way(at, root, root + 1), down = v3_scale(-1, arm ? chest : belly);
        worst = fmax(worst, past_in_plane(down, upper, facing, arm ? -55 : -25, arm ? 170 : 115));
        worst =
            fmax(worst, past_in_plane(upper, way(at, root + 1, root + 2), arm ? facing : -facing, 0, 140));
    }
    return worst;
}

// A direction as the chest or the pelvis sees it: forward, up, right.
static kd_vec3 seen_from(const kd_vec3 *at, bool chest, int from, int to) {
    int left = chest ? KD_RAGDOLL_LEFT_SHOULDER : KD_RAGDOLL_LEFT_HIP;
    kd_vec3 right = way(at, left, left + 3), v = way(at, from, to);
    kd_vec3 rising = chest ? way(at, KD_RAGDOLL_WAIST, left) : way(at, left, KD_RAGDOLL_WAIST);
    kd_vec3 forward = unit(v3_cross(rising, right));
    return (kd_vec3){v3_dot(v, forward), v3_dot(v, v3_cross(right, forward)), v3_dot(v, right)};
}

static kd_quat shortest_turn(kd_vec3 from, kd_vec3 to) {
    kd_vec3 axis = v3_cross(from, to);
    return quat_normalised((kd_quat){axis.x, axis.y, axis.z, 1 + v3_dot(from, to)});
}

static double overshoot_of_limb(const kd_vec3 *at, int root) {
    bool arm = root < KD_RAGDOLL_LEFT_HIP;
    float side = root == KD_RAGDOLL_RIGHT_SHOULDER || root == KD_RAGDOLL_RIGHT_HIP ? 1 : -1;
    kd_vec3 upper = seen_from(at, arm, root, root + 1), lower = seen_from(at, arm, root + 1, root + 2);
    kd_vec3 middle = unit(arm ? (kd_vec3){0.6f, -0.35f, 0.7f * side} : (kd_vec3){1, -1.1f, 0.2f * side});
    double worst = fmax(past(between(upper, middle), 0, arm ? 95 : 68),
                        past(between(upper, (kd_vec3){0, 0, side}), arm ? 0 : 45, arm ? 110 : 105));

    // Bring the limb back to hanging. An elbow must then bend forwards, and a knee backwards.
    kd_vec3 hanging = quat_rotate(shortest_turn(middle, (kd_vec3){0, -1, 0}),
                                  quat_rotate(shortest_turn(upper, middle), lower));
    double bend = between(upper, lower), twist = DEGREES * atan2f(hanging.z, arm ? hanging.x : -hanging.x);
    double overtwist = fmin(fabs(twist) - (arm ? 60 : 35), 90);
    return fmax(fmax(worst, bend - 140), DEGREES * asin(sin(overtwist / DEGREES) * sin(bend / DEGREES)));
}

double worst_overshoot(const kd_vec3 at[JOINTS], int facing) {
    if (facing)
        return overshoot_in_plane(at, facing);
    kd_vec3 right = {0, 0, 1}, spine = seen_from(at, false, KD_RAGDOLL_WAIST, KD_RAGDOLL_NECK);
    kd_vec3 neck = seen_from(at, true, KD_RAGDOLL_NECK, KD_RAGDOLL_HEAD);
    kd_vec3 shoulders = seen_from(at, false, KD_RAGDOLL_LEFT_SHOULDER, KD_RAGDOLL_RIGHT_SHOULDER);
    double worst = between(shoulders, right) - 35;
    worst = fmax(worst, fmax(between(spine, (kd_vec3){0.27f, 1}) - 35, past(between(spine, right), 65, 115)));
    worst = fmax(worst, fmax(between(neck, (kd_vec3){0.14f, 1}) - 42, past(between(neck, right), 55, 125)));
    for (int root = KD_RAGDOLL_LEFT_SHOULDER; root < JOINTS; root += 3)
        worst = fmax(worst, overshoot_of_limb(at, root));
    return worst;
}
