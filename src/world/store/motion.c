#include "world/store/motion.h"

kd_tensor kd_inertia_of(const kd_body *body) {
    return body->inertia.x > 0
               ? kd_tensor_along(quat_multiply(body->rotation, body->inertia_axes), body->inertia)
               : (kd_tensor){.zz = body->inertia.z};
}

kd_tensor kd_inverse_inertia(const kd_body *body) {
    kd_vec3 moments = body->inertia;
    unsigned free = body->node.flags & KD_PINNED ? 0 : (~body->locked_axes & KD_LOCK_TURNS) / KD_LOCK_TURN_X;
    if (moments.x == 0)
        return (kd_tensor){.zz = kd_planar_inverse_inertia(body)};
    if (free == 7)
        return kd_tensor_along(quat_multiply(body->rotation, body->inertia_axes),
                               (kd_vec3){1 / moments.x, 1 / moments.y, 1 / moments.z});
    kd_tensor inertia = kd_inertia_of(body);
    return kd_tensor_inverse(&inertia, free);
}

kd_frame kd_drawn_frame(const kd_world *world, const kd_body *body, float alpha) {
    if (!kd_is_planar(world))
        return kd_frame_after(kd_body_frame(body), &(kd_twist){body->node.moved, body->turned}, alpha - 1);
    return (kd_frame){kd_place_add(body->node.position, v3_scale(alpha - 1, body->node.moved)),
                      alpha < 1 && body->turned.z != 0
                          ? kd_quat_about_z(body->angle + (alpha - 1) * body->turned.z)
                          : body->rotation};
}

// An anchor goes straight to where its body will have taken it.
static kd_vec3 anchor_velocity(const kd_world *world, const kd_particle *anchor, float dt) {
    const kd_body *body = kd_body_at(world, anchor->anchor_body);
    kd_twist twist = kd_pinned_twist(world, body, dt);
    kd_quat turned = kd_frame_after(kd_body_frame(body), &twist, dt).rotation;
    kd_vec3 swing =
        v3_sub(quat_rotate(turned, anchor->anchor_arm), quat_rotate(body->rotation, anchor->anchor_arm));
    return v3_add_scaled(twist.velocity, 1 / dt, swing);
}

kd_vec3 kd_pin_velocity(const kd_world *world, const kd_node *pin, float dt) {
    if (pin->flags & KD_ANCHOR)
        return anchor_velocity(world, pin, dt);
    if (pin->flags & KD_HAS_GOAL)
        return v3_scale(1 / dt, kd_place_sub(kd_place_of(pin->goal), pin->position));
    return pin->flags & KD_ARRIVED ? (kd_vec3){0} : pin->velocity;
}

static kd_vec3 turn_to_goal(const kd_body *body, bool planar) {
    return planar ? (kd_vec3){0, 0, (float)kd_turn_between(body->angle, body->goal_angle)}
                  : kd_quat_to_turn(quat_multiply(body->goal_rotation, quat_inverse(body->rotation)));
}

kd_twist kd_pinned_twist(const kd_world *world, const kd_body *body, float dt) {
    if (body->node.flags & KD_DISABLED)
        return (kd_twist){0};
    kd_twist twist = {kd_pin_velocity(world, &body->node, dt), body->spin};
    if (body->node.flags & KD_HAS_GOAL_ROTATION)
        twist.spin = v3_scale(1 / dt, turn_to_goal(body, kd_is_planar(world)));
    else if (body->node.flags & KD_ARRIVED_ROTATION)
        twist.spin = (kd_vec3){0};
    return twist;
}

// It stays stirred for a step after it moved, in which `moved` and an arrival's velocity are cleared.
void kd_advance_pin(const kd_world *world, kd_node *pin, float dt) {
    bool had_goal = pin->flags & KD_HAS_GOAL;
    pin->velocity = kd_pin_velocity(world, pin, dt);
    pin->moved = v3_scale(dt, pin->velocity);
    pin->position = had_goal ? kd_place_of(pin->goal) : kd_place_add(pin->position, pin->moved);
    pin->force = (kd_vec3){0};
    pin->flags &= ~(KD_HAS_GOAL | KD_ARRIVED | KD_STIRRED | KD_RECHECK | KD_PLACED);
    pin->flags |= (had_goal ? KD_ARRIVED : 0) | (v3_largest(pin->velocity) > 0 ? KD_STIRRED : 0);
}

void kd_advance_pinned_body(const kd_world *world, kd_body *body, float dt) {
    kd_twist twist = kd_pinned_twist(world, body, dt);
    bool had_goal = body->node.flags & KD_HAS_GOAL_ROTATION, turns = kd_twist_turns(&twist);
    body->spin = twist.spin;
    body->turned = v3_scale(dt, twist.spin);
    body->torque = (kd_vec3){0};
    if (turns && kd_is_planar(world)) {
        body->angle += had_goal ? kd_turn_between(body->angle, body->goal_angle) : body->turned.z;
        body->rotation = kd_quat_about_z(body->angle);
    } else if (turns) {
        body->rotation =
            had_goal ? body->goal_rotation : kd_frame_after(kd_body_frame(body), &twist, dt).rotation;
    }
    kd_advance_pin(world, &body->node, dt);
    body->node.flags &= ~(KD_HAS_GOAL_ROTATION | KD_ARRIVED_ROTATION);
    body->node.flags |= (had_goal ? KD_ARRIVED_ROTATION : 0) | (turns ? KD_STIRRED : 0);
}

void kd_seat_anchor(const kd_world *world, kd_particle *anchor) {
    const kd_body *body = kd_body_at(world, anchor->anchor_body);
    kd_vec3 arm = quat_rotate(body->rotation, anchor->anchor_arm);
    anchor->position = kd_place_add(body->node.position, arm);
    anchor->velocity = v3_add(body->node.velocity, v3_cross(body->spin, arm));
}
