// Drawing between two steps.
#include "kickdrift/clock.h"

#include "base/quat.h"

kd_vec3 kd_blend_position(kd_vec3 from, kd_vec3 to, float alpha) {
    // From the nearer end, so that both ends are exact and a thing at rest does not shimmer.
    return alpha < 0.5f ? v3_lerp(from, to, alpha) : v3_lerp(to, from, 1 - alpha);
}

float kd_blend_angle(float from, float to, float alpha) {
    return (float)(to - (1.0 - alpha) * kd_wrap_angle((double)to - from));
}

kd_quat kd_blend_rotation(kd_quat from, kd_quat to, float alpha) {
    if (alpha == 1 || !quat_is_rotation(from) || !quat_is_rotation(to))
        return to;
    kd_vec3 turn = kd_quat_to_turn(quat_multiply(to, quat_inverse(from)));
    return quat_multiply(kd_quat_from_turn(v3_scale(alpha, turn)), from);
}

void kd_pose_push(kd_pose_pair *pair, kd_pose pose) {
    if (pair)
        *pair = (kd_pose_pair){pair->current, pose};
}

void kd_pose_teleport(kd_pose_pair *pair, kd_pose pose) {
    if (pair)
        *pair = (kd_pose_pair){pose, pose};
}

kd_pose kd_pose_blend(const kd_pose_pair *pair, float alpha) {
    if (!pair)
        return (kd_pose){0};
    const kd_pose *from = &pair->previous, *to = &pair->current;
    return (kd_pose){kd_blend_position(from->position, to->position, alpha),
                     kd_blend_angle(from->angle, to->angle, alpha),
                     kd_blend_rotation(from->rotation, to->rotation, alpha)};
}
