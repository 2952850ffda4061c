// How far what is rigid lies from where it should.
#pragma once

#include "world/rigid/joint.h"

static inline float beyond(float value, float low, float high) {
    return value - kd_clampf(value, low, high);
}

// Of the joint's own position: its angle, travel or length.
static inline float joint_position_excess(const kd_joint *joint, float position) {
    bool is_fixed = kd_joint_has_role(joint, KD_ROLE_SPRING) && joint->compliance == 0 && joint->damping == 0;
    return is_fixed ? position - joint->rest : beyond(position, joint->min, joint->max);
}
