// The motion of colliders through a step, and their bounds.
#include "world/collide/collider.h"

// A smaller turn towards a goal is the rounding of whole turns, and must not keep things awake.
#define LEAST_TURN 1e-9

// Half the size of the bounds of a turned box.
static kd_vec3 turned_extent(kd_quat rotation, kd_box box) {
    kd_vec3 half = v3_scale(0.5f, v3_sub(box.high, box.low));
    return v3_add(v3_add(v3_abs(quat_rotate(rotation, (kd_vec3){half.x, 0, 0})),
                         v3_abs(quat_rotate(rotation, (kd_vec3){0, half.y, 0}))),
                  v3_abs(quat_rotate(rotation, (kd_vec3){0, 0, half.z})));
}

static kd_box box_about(kd_vec3 centre, kd_vec3 half, kd_box source) {
    float largest = v3_largest(centre) + v3_largest(source.low) + v3_largest(source.high);
    return kd_box_grown((kd_box){v3_sub(centre, half), v3_add(centre, half)}, KD_ROUNDING * largest);
}

kd_box kd_box_into_frame(kd_frame frame, kd_box box) {
    return box_about(kd_into_frame(frame, kd_place_of(kd_box_centre(box))),
                     turned_extent(quat_inverse(frame.rotation), box), box);
}

kd_box kd_box_out_of_frame(kd_frame frame, kd_box box) {
    return box_about(kd_place_round(kd_out_of_frame(frame, kd_box_centre(box))),
                     turned_extent(frame.rotation, box), box);
}

double kd_turn_between(double angle, double goal) {
    double turn = kd_wrap_angle(goal - angle);
    return fabs(turn) > LEAST_TURN ? turn : 0;
}

static double planar_turn_to_goal(const kd_collider *collider) {
    return kd_turn_between(collider->angle, collider->goal_angle);
}

static kd_vec3 turn_to_goal(const kd_collider *collider, bool planar) {
    return planar ? (kd_vec3){0, 0, (float)planar_turn_to_goal(collider)}
                  : kd_quat_to_turn(
                        quat_multiply(collider->goal_rotation, quat_inverse(collider->frame.rotation)));
}

kd_sweep kd_collider_sweep(const kd_world *world, uint32_t index) {
    const kd_collider *collider = kd_collider_at(world, index);
    kd_sweep sweep = {collider->velocity, collider->spin};
    if (collider->flags & KD_HAS_GOAL)
        sweep.velocity =
            v3_scale(1 / world->step.dt, kd_place_sub(kd_place_of(collider->goal), collider->frame.origin));
    else if (collider->flags & KD_ARRIVED)
        sweep.velocity = (kd_vec3){0};
    if (collider->flags & KD_HAS_GOAL_ROTATION)
        sweep.spin = v3_scale(1 / world->step.dt, turn_to_goal(collider, kd_is_planar(world)));
    else if (collider->flags & KD_ARRIVED_ROTATION)
        sweep.spin = (kd_vec3){0};
    sweep.turns = v3_largest(sweep.spin) > 0;
    sweep.moves = sweep.turns || v3_largest(sweep.velocity) > 0;
    return sweep;
}

kd_frame kd_collider_frame_at(const kd_collider *collider, const kd_sweep *sweep, float time) {
    kd_frame frame = collider->frame;
    frame.origin = kd_place_add(frame.origin, v3_scale(time, sweep->velocity));
    if (sweep->turns)
        frame.rotation =
            quat_normalised(quat_multiply(kd_quat_from_turn(v3_scale(time, sweep->spin)), frame.rotation));
    return frame;
}

kd_box kd_collider_bounds(const kd_world *world, uint32_t index, const kd_sweep *sweep, float time) {
    const kd_geometry *geometry = kd_collider_geometry(world, index);
    if (geometry->type == KD_SHAPE_PLANE)
        return KD_EVERYWHERE;
    kd_box own = kd_geometry_bounds(geometry);
    kd_box box = kd_box_out_of_frame(kd_collider_at(world, index)->frame, own);
    if (sweep->turns) {
        // No point goes further than its arc, nor than across its circle.
        float reach = v3_length(v3_max(v3_abs(own.low), v3_abs(own.high)));
        box = kd_box_grown(box, reach * kd_minf(time * v3_length(sweep->spin), 2));
    }
    kd_vec3 travel = v3_scale(time, sweep->velocity);
    return kd_box_union(box, (kd_box){v3_add(box.low, travel), v3_add(box.high, travel)});
}

static void commit_turn(const kd_world *world, kd_collider *collider, kd_quat rotation) {
    bool had_goal = collider->flags & KD_HAS_GOAL_ROTATION;
    if (kd_is_planar(world)) {
        collider->angle += had_goal ? planar_turn_to_goal(collider) : collider->turned.z;
        rotation = kd_quat_from_turn((kd_vec3){0, 0, (float)kd_wrap_angle(collider->angle)});
    }
    collider->frame.rotation = had_goal ? collider->goal_rotation : rotation;
}

static void commit_sweep(const kd_world *world, uint32_t index) {
    kd_collider *collider = kd_collider_at(world, index);
    kd_sweep sweep = kd_collider_sweep(world, index);
    kd_frame end = kd_collider_frame_at(collider, &sweep, world->step.dt);
    uint32_t flags = collider->flags;
    collider->velocity = sweep.velocity;
    collider->spin = sweep.spin;
    collider->moved = v3_scale(world->step.dt, sweep.velocity);
    collider->turned = v3_scale(world->step.dt, sweep.spin);
    collider->frame.origin = flags & KD_HAS_GOAL ? kd_place_of(collider->goal) : end.origin;
    if (sweep.turns)
        commit_turn(world, collider, end.rotation);
    collider->flags = (flags & KD_COLLIDER_SENSOR) | (sweep.moves ? KD_STIRRED : 0) |
                      (flags & KD_HAS_GOAL ? KD_ARRIVED : 0) |
                      (flags & KD_HAS_GOAL_ROTATION ? KD_ARRIVED_ROTATION : 0);
}

static void commit_sweeps(kd_world *world, void *self) {
    (void)self;
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER))
        if (!kd_collider_rests(kd_collider_at(world, index)))
            commit_sweep(world, index);
}

const kd_stage kd_collider_stage = {.commit = commit_sweeps};
