// Joints as things.
#include "world/rigid/joint.h"

#include "world/check.h"

kd_joint_def kd_joint_default(kd_joint_type type) {
    return (kd_joint_def){.type = type,
                          .axis = {1, 0, 0},
                          .min = -INFINITY,
                          .max = INFINITY,
                          .rest = KD_AS_BUILT,
                          .break_force = INFINITY,
                          .break_torque = INFINITY};
}

bool kd_joint_has_role(const kd_joint *joint, kd_joint_role role) {
    bool limited = joint->min > -INFINITY || joint->max<INFINITY, driven = joint->motor.max_force> 0;
    switch (role) {
    case KD_ROLE_LIMIT: return limited;
    case KD_ROLE_MOTOR: return driven;
    case KD_ROLE_SPRING:
        return joint->compliance > 0 || joint->damping > 0 || joint->type == KD_JOINT_WELD ||
               (joint->type == KD_JOINT_DISTANCE && !limited && !driven);
    default: return joint->type != KD_JOINT_DISTANCE;
    }
}

// The place in a body's list that holds this joint, or would.
static uint32_t *place_among_joints(kd_world *world, uint32_t body, uint32_t joint) {
    uint32_t *place = &kd_body_at(world, body)->first_joint;
    *place = kd_first_joint(world, body);
    while (*place != KD_NONE && *place > joint) {
        kd_joint *higher = kd_joint_at(world, *place);
        place = &higher->next[higher->bodies[1] == body];
    }
    return place;
}

void kd_joint_attach(kd_world *world, uint32_t index) {
    kd_joint *joint = kd_joint_at(world, index);
    for (uint32_t side = 0; side < kd_joint_sides(joint); side++) {
        uint32_t *place = place_among_joints(world, joint->bodies[side], index);
        joint->next[side] = *place;
        *place = index;
        kd_body_at(world, joint->bodies[side])->joint_count++;
    }
}

static void removing_joint(kd_world *world, uint32_t index) {
    const kd_joint *joint = kd_joint_at(world, index);
    for (uint32_t side = 0; side < kd_joint_sides(joint); side++) {
        *place_among_joints(world, joint->bodies[side], index) = joint->next[side];
        kd_body *body = kd_body_at(world, joint->bodies[side]);
        if (--body->joint_count == 0)
            body->first_joint = 0;
    }
}

static bool is_signed_size(float value) {
    return kd_is_size(fabsf(value));
}

static kd_status check_joint(const kd_joint *joint) {
    KD_REQUIRE(joint->type <= KD_JOINT_DISTANCE, "def.type is not a type of joint");
    KD_REQUIRE(joint->bodies[0] != joint->bodies[1], "def.a and def.b must be different bodies");
    KD_REQUIRE((is_signed_size(joint->min) || joint->min == -INFINITY) &&
                   (is_signed_size(joint->max) || joint->max == INFINITY) && joint->min <= joint->max,
               "min must not exceed max, and each must be within 1e9, or infinite for no limit");
    KD_REQUIRE(is_signed_size(joint->motor.speed), "motor.speed must be finite and within 1e9");
    KD_REQUIRE_SIZE(joint->motor.max_force, "motor.max_force");
    KD_REQUIRE(joint->type != KD_JOINT_WELD ||
                   !(kd_joint_has_role(joint, KD_ROLE_LIMIT) || kd_joint_has_role(joint, KD_ROLE_MOTOR)),
               "a weld takes no limits or motor; use a hinge");
    KD_REQUIRE(is_signed_size(joint->rest), "def.rest must be finite and within 1e9");
    KD_REQUIRE(joint->type != KD_JOINT_DISTANCE || (joint->rest >= 0 && joint->max >= 0),
               "the rest and max of a distance joint must be 0 or more");
    KD_REQUIRE_SIZE(joint->compliance, "def.compliance");
    KD_REQUIRE_SIZE(joint->damping, "def.damping");
    KD_REQUIRE(joint->break_force > 0, "def.break_force must be above 0; INFINITY never breaks");
    KD_REQUIRE(joint->break_torque > 0, "def.break_torque must be above 0; INFINITY never breaks");
    return KD_OK;
}

static kd_gauge position_of(const kd_world *world, const kd_joint *joint) {
    kd_joint_pose pose = kd_joint_pose_of(world, joint);
    return kd_joint_gauge(joint, &pose, KD_ROLE_LIMIT);
}

static float or_present(const kd_world *world, const kd_joint *joint, float position) {
    return position == KD_AS_BUILT ? (float)position_of(world, joint).value : position;
}

// Fixes the anchors and the axis in the bodies.
static kd_status place_joint(const kd_world *world, const kd_joint_def *def, kd_joint *joint) {
    kd_vec3 anchors[2] = {def->anchor, def->type == KD_JOINT_DISTANCE ? def->anchor_b : def->anchor};
    KD_REQUIRE_VECTOR(world, anchors[0], "def.anchor");
    KD_REQUIRE_VECTOR(world, anchors[1], "def.anchor_b");
    joint->anchors[1] = v2_of(anchors[1]);
    joint->axis = (kd_vec2){1, 0};
    if (def->type == KD_JOINT_SLIDER) {
        KD_REQUIRE_VECTOR(world, def->axis, "def.axis");
        KD_REQUIRE(v3_length(def->axis) > 1e-15f, "def.axis must not be 0");
        joint->axis = v2_scale(1 / v3_length(def->axis), v2_of(def->axis));
    }
    for (uint32_t side = 0; side < kd_joint_sides(joint); side++) {
        const kd_body *body = kd_body_at(world, joint->bodies[side]);
        kd_vec3 arm = kd_place_sub(kd_place_of(anchors[side]), kd_particle_at(world, body->core)->position);
        joint->cores[side] = body->core;
        joint->anchors[side] = v2_unrotate(body->rotation, v2_of(arm));
        joint->built_angle += side ? -body->angle : body->angle;
        if (side)
            joint->axis = v2_unrotate(body->rotation, joint->axis);
    }
    return KD_OK;
}

kd_status kd_world_add_joint(kd_world *world, const kd_joint_def *def, kd_id *joint) {
    KD_REQUIRE(def, "def must not be NULL");
    kd_joint made = {.type = (uint32_t)def->type,
                     .flags = def->collides ? KD_JOINT_COLLIDES : 0,
                     .bodies = {KD_NONE, KD_NONE},
                     .cores = {KD_NONE, KD_NONE},
                     .motor = def->motor,
                     .compliance = def->compliance,
                     .damping = def->damping,
                     .break_force = def->break_force,
                     .break_torque = def->break_torque};
    KD_TRY(kd_find(world, def->a, KD_KIND_BODY, &made.bodies[0]));
    if (def->b)
        KD_TRY(kd_find(world, def->b, KD_KIND_BODY, &made.bodies[1]));
    KD_TRY(place_joint(world, def, &made));
    made.min = or_present(world, &made, def->min);
    made.max = or_present(world, &made, def->max);
    made.rest = or_present(world, &made, def->rest);
    KD_TRY(check_joint(&made));

    uint32_t index;
    KD_TRY(kd_add(world, KD_KIND_JOINT, 0, def->user, &index));
    made.slot = kd_joint_at(world, index)->slot;
    *kd_joint_at(world, index) = made;
    kd_joint_attach(world, index);
    kd_added(world, KD_KIND_JOINT, index, joint);
    return KD_OK;
}

kd_status kd_world_get_joint_state(const kd_world *world, kd_id joint, kd_joint_state *state) {
    uint32_t index;
    KD_TRY(kd_find(world, joint, KD_KIND_JOINT, &index));
    KD_REQUIRE(state, "state must not be NULL");
    const kd_joint *record = kd_joint_at(world, index);
    kd_gauge gauge = position_of(world, record);
    *state = (kd_joint_state){.position = (float)gauge.value,
                              .force = v3_of(record->force),
                              .torque = {0, 0, record->torque},
                              .motor_force = record->motor_force};
    for (uint32_t side = 0; side < kd_joint_sides(record); side++) {
        float along = v2_dot(gauge.direction, v2_of(kd_core_of(world, record->bodies[side])->velocity));
        state->speed +=
            (side ? -along : along) + gauge.levers[side] * kd_body_at(world, record->bodies[side])->spin;
    }
    return KD_OK;
}

// A game may set a motor in every frame, so this disturbs no more than it must.
static kd_status change_joint(kd_world *world, kd_joint *joint, float min, float max, kd_motor motor) {
    if (min == joint->min && max == joint->max && motor.speed == joint->motor.speed &&
        motor.max_force == joint->motor.max_force)
        return KD_OK;
    kd_joint changed = *joint;
    changed.min = min;
    changed.max = max;
    changed.motor = motor;
    KD_TRY(check_joint(&changed));
    for (kd_joint_role role = 0; role < KD_ROLE_COUNT; role++) {
        if (kd_joint_has_role(joint, role) == kd_joint_has_role(&changed, role))
            continue;
        changed.loads[role] = 0;
        world->plan.stale = true;
    }
    *joint = changed;
    for (uint32_t side = 0; side < kd_joint_sides(joint); side++)
        kd_wake(world, joint->cores[side]);
    return KD_OK;
}

kd_status kd_world_set_joint_limits(kd_world *world, kd_id joint, float min, float max) {
    uint32_t index;
    KD_TRY(kd_find(world, joint, KD_KIND_JOINT, &index));
    kd_joint *record = kd_joint_at(world, index);
    return change_joint(world, record, or_present(world, record, min), or_present(world, record, max),
                        record->motor);
}

kd_status kd_world_set_joint_motor(kd_world *world, kd_id joint, kd_motor motor) {
    uint32_t index;
    KD_TRY(kd_find(world, joint, KD_KIND_JOINT, &index));
    kd_joint *record = kd_joint_at(world, index);
    return change_joint(world, record, record->min, record->max, motor);
}

static const uint32_t *joined_cores(const kd_world *world, uint32_t index, uint32_t *count) {
    *count = kd_joint_sides(kd_joint_at(world, index));
    return kd_joint_at(world, index)->cores;
}

static double spring_energy(const kd_world *world, uint32_t index) {
    const kd_joint *joint = kd_joint_at(world, index);
    if (joint->compliance == 0)
        return 0;
    double stretch = position_of(world, joint).value - joint->rest;
    return stretch * stretch / (2 * joint->compliance);
}

static bool joint_is_sound(const kd_world *world, uint32_t index) {
    const kd_joint *joint = kd_joint_at(world, index);
    for (uint32_t side = 0; side < kd_joint_sides(joint); side++)
        if (!kd_table_holds(KD_TABLE(world, BODY), joint->bodies[side]) ||
            kd_body_at(world, joint->bodies[side])->core != joint->cores[side])
            return false;
    double sum = joint->built_angle + joint->anchors[0].x + joint->anchors[0].y + joint->anchors[1].x +
                 joint->anchors[1].y + joint->force.x + joint->force.y + joint->torque + joint->motor_force;
    for (int role = 0; role < KD_ROLE_COUNT; role++)
        sum += joint->loads[role];
    return !check_joint(joint) && isfinite(sum) && fabsf(v2_length(joint->axis) - 1) < 1e-3f;
}

const kd_kind_type kd_joint_kind = {.record_size = sizeof(kd_joint),
                                    .is_sound = joint_is_sound,
                                    .members = joined_cores,
                                    .energy = spring_energy,
                                    .removing = removing_joint};
