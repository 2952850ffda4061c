// Joints as records. Side 0 is the def's `a`, and side 1 its `b`.
#pragma once

#include "kickdrift/world/joints.h"
#include "world/rigid/body.h"

// Each thing that a joint may hold to. The last three act on its position.
typedef enum kd_joint_role {
    KD_ROLE_FIRST_LOCK,
    KD_ROLE_SECOND_LOCK,
    KD_ROLE_SPRING, // rigid in a rod or a weld
    KD_ROLE_MOTOR,
    KD_ROLE_LIMIT,
    KD_ROLE_COUNT,
} kd_joint_role;

enum {
    KD_JOINT_COLLIDES = 1
};

typedef struct kd_joint {
    kd_slot slot;
    double built_angle; // of a less that of b
    uint32_t type, flags;
    uint32_t bodies[2], cores[2]; // the second is KD_NONE for the world
    uint32_t next[2];             // the next joint of each body; worked out afresh after a restore
    kd_vec2 anchors[2];           // in each body's axes, from its centre of mass
    kd_vec2 axis;                 // in b's axes
    float min, max;
    kd_motor motor;
    float rest, compliance, damping;
    float break_force, break_torque;

    float loads[KD_ROLE_COUNT]; // the last substep's impulses over its length, to start the next from
    kd_vec2 force;
    float torque, motor_force;
} kd_joint;

_Static_assert(sizeof(kd_joint) == 152, "records have no padding");

static inline kd_joint *kd_joint_at(const kd_world *world, uint32_t index) {
    return (kd_joint *)KD_TABLE(world, JOINT)->records + index;
}

static inline uint32_t kd_first_joint(const kd_world *world, uint32_t body) {
    return kd_body_at(world, body)->joint_count ? kd_body_at(world, body)->first_joint : KD_NONE;
}

static inline uint32_t kd_next_joint(const kd_world *world, uint32_t joint, uint32_t body) {
    const kd_joint *record = kd_joint_at(world, joint);
    return record->next[record->bodies[1] == body];
}

// From the highest index down.
#define KD_FOR_EACH_JOINT(joint, world, body)                                                                \
    for (uint32_t joint = kd_first_joint(world, body); (joint) != KD_NONE;                                   \
         (joint) = kd_next_joint(world, joint, body))

// Whether a joint between two bodies, given by index, forbids them to collide.
static inline bool kd_bodies_are_joined(const kd_world *world, uint32_t a, uint32_t b) {
    uint32_t fewer = kd_body_at(world, a)->joint_count <= kd_body_at(world, b)->joint_count ? a : b;
    KD_FOR_EACH_JOINT(index, world, fewer) {
        const kd_joint *joint = kd_joint_at(world, index);
        if (joint->bodies[joint->bodies[0] == fewer] == (fewer == a ? b : a) &&
            !(joint->flags & KD_JOINT_COLLIDES))
            return true;
    }
    return false;
}
