// A character mover (character controller), in 2D or 3D: an upright capsule that walks, jumps, slides along
// walls, climbs steps, rides what it stands on and pushes bodies. kd_world_step moves it, along the same path
// whatever the step.
//
// A mover is a kinematic body that steers itself, and its position is that of its feet. So it is drawn,
// saved, hit by rays and seen by sensors as a body is, and may carry sensor shapes. The calls of things.h
// read, teleport, push, disable and remove it, and kd_world_drop_through takes it down through a one-way
// platform. Explosions throw it. It cannot be turned, unpinned, locked to an axis or given a path. Its
// velocity leaves out the rise and fall of the ground.
//
// Colliders, bodies and other movers stop it. What is kinematic also shoves it, but never through what is
// fixed. A free body shoves it only while it pushes that and is too weak. It brushes particles aside, and
// pushes a free ball or log rather than step onto it.
//
// Against colliders, kinematic bodies and other movers it has events and contacts as a body does. Their
// impulses count its blows and its weight. For the free body that it stands on or pushes, look at its state.
#ifndef KICKDRIFT_WORLD_MOVER_H
#define KICKDRIFT_WORLD_MOVER_H

#include "core.h"

KD_BEGIN_API

typedef struct kd_mover_def {
    // Read only at creation.
    kd_vec3 position; ///< Of its feet.
    kd_vec3 velocity;
    kd_vec3 up;   ///< Only gravity along this acts on it. Default 0: against the world's gravity, or else +y.
    float radius; ///< At least 0.01 m. Default 0.3.

    float height;      ///< From feet to head: at least twice the radius. Default 1.8.
    float step_height; ///< It walks up and down steps this high, up to `height - radius`. Default 0.4.
    float max_slope;   ///< It stands on slopes up to this, from 0 to 1.5 radians. Default 0.87: 50 degrees.

    float acceleration;       ///< With which it gains and loses speed on the ground, in m/s^2. Default 40.
    float air_acceleration;   ///< The same in the air. With 0 it flies like a stone. Default 10.
    float swing_acceleration; ///< With which it leans while it hangs. Default 2.
    float gravity_scale;      ///< Default 1.

    float mass;       ///< With which it weighs on bodies and ropes, and takes impulses. Default 70.
    float push_force; ///< The most with which it pushes a body, in N. Default 500.

    kd_material material; ///< For what lands on it. Only particles feel its friction.
    kd_filter filter;
    uint64_t user;
} kd_mover_def;

KD_API kd_mover_def kd_mover_default(void);

/// The id is of KD_KIND_BODY.
KD_API kd_status kd_world_add_mover(kd_world *world, const kd_mover_def *def, kd_id *mover);
KD_API bool kd_world_is_mover(const kd_world *world, kd_id id);

/// To crouch, or to change anything else, get its def, edit that and set it. Its feet stay where they are.
/// A greater height is refused, with KD_CODE_INVALID, where there is no room for it.
KD_API kd_status kd_world_get_mover(const kd_world *world, kd_id mover, kd_mover_def *def);
KD_API kd_status kd_world_set_mover(kd_world *world, kd_id mover, const kd_mover_def *def);

/// Sets the velocity that it wants from now on, relative to its ground or to the ground that it last left.
/// The part along `up` is ignored, and a slope does not slow it.
KD_API kd_status kd_world_walk(kd_world *world, kd_id mover, kd_vec3 velocity);

/// Sends it up at `speed`, beyond that of its ground or its rope. For a height h that is sqrt(2 g h). It
/// works in the air too, so look at its state first. A speed of 0 ends a rise, and leaves a fall as it is.
KD_API kd_status kd_world_jump(kd_world *world, kd_id mover, float speed);

/// Hangs it from a particle, or from the nearer end of a link, which then bears its mass. Its hand, at `grip`
/// from its feet, goes there at 3 m/s; to climb, hang it from the next particle. Walking makes it swing, and
/// that rope passes through it. An anchor cannot be held.
KD_API kd_status kd_world_hang(kd_world *world, kd_id mover, kd_id rope, kd_vec3 grip);
/// It keeps its velocity. So it does when it jumps, is teleported, or the particle is removed.
KD_API kd_status kd_world_let_go(kd_world *world, kd_id mover);

typedef struct kd_mover_contact {
    kd_id id; ///< A collider or a body; or 0, and then all else is too.
    uint64_t user;
    int shape; ///< As in shapes.h.
    kd_vec3 point;
    kd_vec3 normal;   ///< Towards the mover. On the edge of a step, or wedged between slopes, it is `up`.
    kd_vec3 velocity; ///< Of the surface there, a conveyor's included. Of another mover it is 0.
    kd_cell cell;     ///< If it is a tile map.
} kd_mover_contact;

typedef struct kd_mover_state {
    /// What it touched as the last step ended, or else earlier in that step.
    kd_mover_contact ground, wall, ceiling;
    float air_time; ///< Seconds since it last stood or hung, for a jump that is forgiven for being late.
    bool crushed;   ///< It overlaps something kinematic or fixed, and has no way out.
    kd_vec3 walk;   ///< As kd_world_walk set it.
    kd_id rope;     ///< The particle that it hangs from, or 0.
    kd_vec3 grip;
} kd_mover_state;

KD_API kd_status kd_world_get_mover_state(const kd_world *world, kd_id mover, kd_mover_state *state);

KD_END_API

#endif
