// Rigid bodies, in 2D and 3D. The calls of things.h read, move, push, pin and remove them.
//
// A body's position is the origin of the frame in which its shapes were given, wherever its mass lies. Its
// velocity is that of its centre of mass, where kd_world_apply_force and kd_world_apply_impulse act.
//
// In 3D a body that tumbles freely keeps its angular momentum and its energy, so a brick flips about its
// middle axis.
//
// Collision with colliders and kinematic bodies is continuous: at any speed or load, the middle of each
// convex part stays out of them. Bodies do not pass through each other either, even when knocked within a
// step, unless their island is too large to be solved again (see kd_solver). Flush colliders and the segments
// of a chain have no seams. A ledge under 4 mm, and under 4% of a body's thickness, is slid over.
//
// Contacts are stiff springs, and an island takes more substeps where a load would sink into them. A box
// rests on one a thousandth of its mass, and can be dropped 2 m on one a hundredth; a harder blow squeezes
// the light one out. One that is dropped on a pile of far lighter ones may rebound a little.
// Bodies put down inside each other slide apart at `parting_speed`, and keep none of it.
//
// A blow runs down a row of balls. A ball bounces fully off a body that the ground or a joint holds, if it is
// up to about 80 times as heavy as that.
#ifndef KICKDRIFT_WORLD_BODIES_H
#define KICKDRIFT_WORLD_BODIES_H

#include "shapes.h"

KD_BEGIN_API

/// Axes of the world along which, or about which, nothing accelerates a body. In 2D only KD_LOCK_X, KD_LOCK_Y
/// and KD_LOCK_TURN_Z matter.
enum {
    KD_LOCK_X = 1,
    KD_LOCK_Y = 2,
    KD_LOCK_Z = 4,
    KD_LOCK_TURN_X = 8,
    KD_LOCK_TURN_Y = 16,
    KD_LOCK_TURN_Z = 32,
};

typedef struct kd_body_def {
    /// A sphere or disc, a capsule or a box; in 2D a polygon, which may be concave; in 3D a cylinder, or a
    /// hull with no `radius`. It must have an area or a volume. Equal shapes are stored once.
    kd_shape shape;

    /// Or several, up to 4096, with `shape` left empty. Where they overlap, mass counts twice.
    const kd_shape *shapes;
    int shape_count;

    /// Or, in place of both, shapes that have densities and surfaces of their own, and may be sensors.
    const kd_shape_def *shape_defs;
    int shape_def_count;

    /// Mass for each unit of area or volume. It gives the mass, centre and inertia exactly, unless the
    /// `radius` of a concave polygon is so large that it closes a hollow. Default 1.
    float density;
    float mass;      ///< If not 0, the default, the density is whatever gives this mass.
    bool has_center; ///< If true, its centre of mass is `center`, in its own frame. Default false.
    kd_vec3 center;
    kd_vec3 inertia; ///< Unless 0, the default: its moments about that centre and its own axes. In 2D only z.
    float gravity_scale; ///< It feels this many times the world's gravity, and still sleeps. Default 1.

    kd_vec3 position;
    float angle;      ///< About z. Give this or `rotation`, and leave the other zero.
    kd_quat rotation; ///< Default all zero.
    kd_vec3 velocity;
    kd_vec3 spin; ///< Radians a second, about the world's axes; in 2D about z, anticlockwise.

    /// No force moves it, and it reads as pinned. It keeps `velocity`, and `spin` about its centre of mass,
    /// or follows kd_world_move_to_pose. kd_world_set_pinned changes this later.
    bool kinematic;
    bool fixed_rotation; ///< No torque turns it: short for all three turns in `locked_axes`.

    float drag;      ///< Per second, 0 or more: a = gravity + drag (wind - v). Default 0.
    float spin_drag; ///< Per second, 0 or more: spin fades as exp(-spin_drag t). Default 0.

    /// The torque that resists rolling is at most this, times the radius of the shape, times the force with
    /// which it presses. In 3D it also resists spinning on the spot. About 0.01 for a tyre on a road. Two
    /// combine as the larger. Default 0.
    float rolling_resistance;

    kd_material material;
    kd_filter filter;
    kd_vec3 one_way, surface_velocity; ///< Of all its shapes, as in kd_surface. Default 0.
    uint64_t user;

    /// A mask of KD_LOCK_X and its like. On those axes its centre of mass acts as a kinematic body's does: it
    /// keeps whatever velocity or spin you give it, and no force, impulse, joint or wall changes that.
    /// Default 0.
    uint32_t locked_axes;
} kd_body_def;

KD_API kd_body_def kd_body_default(void);

KD_API kd_status kd_world_add_body(kd_world *world, const kd_body_def *def, kd_id *body);

/// kd_world_set_mass scales the inertia with the mass.
typedef struct kd_mass_properties {
    float mass;
    kd_vec3 center;       ///< In the world.
    kd_vec3 local_center; ///< In the body's frame.
    kd_vec3 inertia[3]; ///< The rows of the tensor about the centre, in that frame. In 2D only [2].z is set.
} kd_mass_properties;

KD_API kd_status kd_world_get_mass_properties(const kd_world *world, kd_id body,
                                              kd_mass_properties *properties);
/// Gives it a mass, a `local_center` and an inertia of your own. NULL goes back to those of its shapes.
KD_API kd_status kd_world_set_mass_properties(kd_world *world, kd_id body,
                                              const kd_mass_properties *properties);

KD_API kd_status kd_world_get_gravity_scale(const kd_world *world, kd_id body, float *scale);
KD_API kd_status kd_world_set_gravity_scale(kd_world *world, kd_id body, float scale);

/// As `locked_axes`, with `fixed_rotation` counted in. Locking an axis does not stop a body that moves along
/// it.
KD_API kd_status kd_world_get_locked_axes(const kd_world *world, kd_id body, uint32_t *axes);
KD_API kd_status kd_world_set_locked_axes(kd_world *world, kd_id body, uint32_t axes);

typedef struct kd_moved_body {
    kd_id id;
    uint64_t user;
    kd_pose pose;
} kd_moved_body;

/// Where to draw each body that is awake, is kinematic and on the move, or fell asleep in the last step: all
/// that a renderer has to update. Writes up to `room`, in the same order on every machine, and sets `count`
/// to how many there are.
KD_API kd_status kd_world_get_moved_bodies(const kd_world *world, float alpha, kd_moved_body *bodies,
                                           int room, int *count);

/// `point` is in the world. A force or a torque acts throughout the next step, and an impulse at once.
KD_API kd_status kd_world_apply_force_at(kd_world *world, kd_id body, kd_vec3 force, kd_vec3 point);
KD_API kd_status kd_world_apply_impulse_at(kd_world *world, kd_id body, kd_vec3 impulse, kd_vec3 point);
KD_API kd_status kd_world_apply_torque(kd_world *world, kd_id body, kd_vec3 torque);
KD_API kd_status kd_world_apply_angular_impulse(kd_world *world, kd_id body, kd_vec3 impulse);

/// From a body's frame to the world, and back.
KD_API kd_status kd_world_point_from_local(const kd_world *world, kd_id body, kd_vec3 local, kd_vec3 *point);
KD_API kd_status kd_world_point_to_local(const kd_world *world, kd_id body, kd_vec3 point, kd_vec3 *local);

/// The velocity of the part of a body that is at `point` in the world.
KD_API kd_status kd_world_get_velocity_at(const kd_world *world, kd_id body, kd_vec3 point,
                                          kd_vec3 *velocity);

KD_END_API

#endif
