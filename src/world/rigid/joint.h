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

// Puts it in its bodies' lists.
void kd_joint_attach(kd_world *world, uint32_t index);

bool kd_joint_has_role(const kd_joint *joint, kd_joint_role role);

static inline uint32_t kd_joint_sides(const kd_joint *joint) {
    return joint->bodies[1] == KD_NONE ? 1 : 2;
}

// How it lies (joint_pose.c), in the world's axes.

typedef struct kd_joint_pose {
    kd_vec2 arms[2]; // from each centre of mass to its anchor; the world's is 0
    kd_vec2 gap;     // from b's anchor to a's
    kd_vec2 axis;
    double angle;
} kd_joint_pose;

typedef enum kd_gauge_type {
    KD_GAUGE_ANGLE,
    KD_GAUGE_FIXED,   // the gap along a direction of the world
    KD_GAUGE_CARRIED, // along one that turns with b
    KD_GAUGE_LENGTH,
} kd_gauge_type;

// The number that a role acts on. It changes at the rate direction . (v0 - v1) + levers . spins.
typedef struct kd_gauge {
    double value;
    kd_gauge_type type;
    kd_vec2 direction;
    float levers[2];
} kd_gauge;

kd_joint_pose kd_joint_pose_of(const kd_world *world, const kd_joint *joint);
kd_joint_pose kd_joint_pose_after(const kd_joint_pose *start, const kd_body_state *a, const kd_body_state *b);
kd_gauge kd_joint_gauge(const kd_joint *joint, const kd_joint_pose *pose, kd_joint_role role);

// How much more than its rate foretells a gauge changes, when a's centre moves by `shift` more than b's and
// they turn by `turns`.
float kd_gauge_curving(const kd_gauge *gauge, const kd_joint_pose *pose, kd_vec2 shift, const float turns[2]);

// Where a side's anchor was, `alpha` of the way through the last step.
kd_vec3 kd_joint_anchor_at(const kd_world *world, const kd_joint *joint, int side, float alpha);
