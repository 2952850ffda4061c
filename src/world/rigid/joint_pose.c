// The geometry of joints.
#include "base/elementary.h"
#include "world/rigid/joint.h"

#define MOST_TURN 1.0f // in a substep, beyond which the series below is no guide

kd_joint_pose kd_joint_pose_of(const kd_world *world, const kd_joint *joint) {
    kd_joint_pose pose = {.axis = joint->axis, .angle = -joint->built_angle};
    kd_place centres[2] = {{0}, kd_place_of(v3_of(joint->anchors[1]))};
    for (uint32_t side = 0; side < kd_joint_sides(joint); side++) {
        const kd_body *body = kd_body_at(world, joint->bodies[side]);
        centres[side] = kd_particle_at(world, body->core)->position;
        pose.arms[side] = v2_rotate(body->rotation, joint->anchors[side]);
        pose.angle += side ? -body->angle : body->angle;
        if (side)
            pose.axis = v2_rotate(body->rotation, joint->axis);
    }
    pose.gap = v2_add(v2_of(kd_place_sub(centres[0], centres[1])), v2_sub(pose.arms[0], pose.arms[1]));
    return pose;
}

kd_joint_pose kd_joint_pose_after(const kd_joint_pose *start, const kd_body_state *a,
                                  const kd_body_state *b) {
    kd_joint_pose pose = {.arms = {v2_rotate(a->turn, start->arms[0]), v2_rotate(b->turn, start->arms[1])},
                          .axis = v2_rotate(b->turn, start->axis),
                          .angle = start->angle + a->angle - b->angle};
    kd_vec2 swung = v2_sub(v2_sub(pose.arms[0], start->arms[0]), v2_sub(pose.arms[1], start->arms[1]));
    pose.gap = v2_add(start->gap, v2_add(v2_sub(a->shift, b->shift), swung));
    return pose;
}

static kd_gauge gauge_along(kd_gauge_type type, const kd_joint_pose *pose, kd_vec2 direction) {
    kd_vec2 arm_b = type == KD_GAUGE_CARRIED ? v2_add(pose->arms[1], pose->gap) : pose->arms[1];
    return (kd_gauge){.value = v2_dot(pose->gap, direction),
                      .type = type,
                      .direction = direction,
                      .levers = {v2_cross(pose->arms[0], direction), -v2_cross(arm_b, direction)}};
}

kd_gauge kd_joint_gauge(const kd_joint *joint, const kd_joint_pose *pose, kd_joint_role role) {
    if (joint->type == KD_JOINT_DISTANCE) {
        float length = v2_length(pose->gap);
        return gauge_along(KD_GAUGE_LENGTH, pose,
                           length > 1e-15f ? v2_scale(1 / length, pose->gap) : pose->axis);
    }
    if (joint->type == KD_JOINT_SLIDER) {
        if (role != KD_ROLE_SECOND_LOCK)
            return gauge_along(KD_GAUGE_CARRIED, pose,
                               role == KD_ROLE_FIRST_LOCK ? v2_left(pose->axis) : pose->axis);
    } else if (role <= KD_ROLE_SECOND_LOCK) {
        return gauge_along(KD_GAUGE_FIXED, pose,
                           role == KD_ROLE_FIRST_LOCK ? (kd_vec2){1, 0} : (kd_vec2){0, 1});
    }
    return (kd_gauge){.value = pose->angle, .type = KD_GAUGE_ANGLE, .levers = {1, -1}};
}

// How far the tip of an arm strays from its tangent, to seventh order.
static kd_vec2 stray(kd_vec2 arm, float turn) {
    turn = kd_clampf(turn, -MOST_TURN, MOST_TURN);
    float square = turn * turn;
    kd_vec2 beyond_linear = {-square / 2 * (1 - square / 12 * (1 - square / 30)),
                             -turn * square / 6 * (1 - square / 20 * (1 - square / 42))};
    return v2_rotate(beyond_linear, arm);
}

float kd_gauge_curving(const kd_gauge *gauge, const kd_joint_pose *pose, kd_vec2 shift,
                       const float turns[2]) {
    if (gauge->type == KD_GAUGE_ANGLE)
        return 0;
    kd_vec2 strayed = v2_sub(stray(pose->arms[0], turns[0]), stray(pose->arms[1], turns[1]));
    float curving = v2_dot(gauge->direction, strayed);
    if (gauge->type == KD_GAUGE_FIXED)
        return curving;
    kd_vec2 swung = v2_left(v2_sub(v2_scale(turns[0], pose->arms[0]), v2_scale(turns[1], pose->arms[1])));
    float across = v2_cross(gauge->direction, v2_add(v2_add(shift, swung), strayed));
    if (gauge->type == KD_GAUGE_CARRIED)
        return curving + kd_clampf(turns[1], -MOST_TURN, MOST_TURN) * across +
               v2_dot(stray(gauge->direction, turns[1]), pose->gap);
    float length = (float)gauge->value, sum = v2_length((kd_vec2){length, across}) + length;
    return sum > 0 ? curving + across * across / sum : curving;
}

kd_vec3 kd_joint_anchor_at(const kd_world *world, const kd_joint *joint, int side, float alpha) {
    if (joint->bodies[side] == KD_NONE)
        return v3_of(joint->anchors[side]);
    const kd_body *body = kd_body_at(world, joint->bodies[side]);
    double sine, cosine;
    kd_sincos(body->angle + (alpha - 1) * body->turned, &sine, &cosine);
    kd_vec2 arm = v2_rotate((kd_vec2){(float)cosine, (float)sine}, joint->anchors[side]);
    return v3_add(kd_drawn_at(kd_particle_at(world, body->core), alpha), v3_of(arm));
}
