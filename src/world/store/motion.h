// How nodes have moved, and how those that are pinned are about to.
#pragma once

#include "world/geometry/matrix.h"
#include "world/store/world.h"

static inline bool kd_is_awake(const kd_node *node) {
    return !(node->flags & (KD_PINNED | KD_ASLEEP));
}

// Whether the next step has to look at it.
static inline bool kd_is_active(const kd_node *node) {
    return kd_is_awake(node) || node->flags & (KD_STIRRED | KD_RECHECK);
}

static inline float kd_inverse_mass(const kd_node *node) {
    return node->flags & KD_PINNED ? 0 : 1 / node->mass;
}

// In the world's axes.
kd_tensor kd_inertia_of(const kd_body *body);

// Its inverse, which is 0 about the axes that no torque turns it about.
kd_tensor kd_inverse_inertia(const kd_body *body);

// The change in its spin for an angular impulse.
static inline kd_vec3 kd_spin_for(const kd_body *body, kd_vec3 impulse) {
    kd_tensor inverse = kd_inverse_inertia(body);
    return kd_tensor_times(&inverse, impulse);
}

// A bound on how fast a point of it moves by turning, after a unit impulse there. The arm is in its own axes.
static inline float kd_most_swing_at(const kd_body *body, kd_vec3 arm) {
    kd_tensor inverse = kd_inverse_inertia(body);
    return kd_most_swing(&inverse, body->inertia.x > 0 ? quat_rotate(body->rotation, arm) : arm);
}

// A vector without its parts along the body's locked axes.
static inline kd_vec3 kd_unlocked_part(const kd_body *body, kd_vec3 v) {
    uint32_t locks = body->locked_axes;
    return (kd_vec3){locks & KD_LOCK_X ? 0 : v.x, locks & KD_LOCK_Y ? 0 : v.y, locks & KD_LOCK_Z ? 0 : v.z};
}

static inline float kd_planar_inverse_inertia(const kd_body *body) {
    return body->node.flags & KD_PINNED || body->locked_axes & KD_LOCK_TURN_Z ? 0 : 1 / body->inertia.z;
}

static inline kd_vec3 kd_gravity_on(const kd_world *world, kd_thing node) {
    return v3_scale(kd_has_shape(node) ? kd_body_of(world, node)->gravity_scale : 1,
                    world->contents.settings.gravity);
}

// The mass that its user gave it.
static inline float kd_own_mass(const kd_particle *particle) {
    return particle->flags & KD_ANCHOR ? particle->own_mass : particle->mass;
}

// In the fit of a cluster of this mass. A pin all but decides it.
static inline double kd_cluster_weight(const kd_particle *particle, double mass) {
    return particle->flags & KD_PINNED ? 1e6 * mass : particle->mass;
}

// Where it was, `alpha` of the way through the last step.
static inline kd_vec3 kd_drawn_at(const kd_node *node, float alpha) {
    return kd_place_round(kd_place_add(node->position, v3_scale(alpha - 1, node->moved)));
}

// The frame of its geometry.
static inline kd_frame kd_body_frame(const kd_body *body) {
    return (kd_frame){body->node.position, body->rotation};
}

kd_frame kd_drawn_frame(const kd_world *world, const kd_body *body, float alpha);

// In the step to come.
kd_vec3 kd_pin_velocity(const kd_world *world, const kd_node *pin, float dt);
kd_twist kd_pinned_twist(const kd_world *world, const kd_body *body, float dt);

// Takes what is pinned to the end of a step: an anchor before its body.
void kd_advance_pin(const kd_world *world, kd_node *pin, float dt);
void kd_advance_pinned_body(const kd_world *world, kd_body *body, float dt);

// Gives an anchor the position and velocity of its point of the body.
void kd_seat_anchor(const kd_world *world, kd_particle *anchor);
