// Angles: each is between a bone, from one particle to another, and a reference direction.
#pragma once

#include "world/state.h"

#define KD_MOST_ANGLE_POINTS 6

// Points 0 and 1 are the bone. The form says what the others are. One particle may be several points.
typedef enum kd_angle_form {
    KD_ANGLE_PLANAR,   // from the bone 2-3, signed about z
    KD_ANGLE_UNSIGNED, // from the bone 2-3
    KD_ANGLE_HINGED,   // from the bone 2-3, signed about the axis 4-5
    KD_ANGLE_FRAMED,   // from `direction` in the frame of the triangle 2-3-4

    // The same, but `direction` swings with the bone 5-0, by the shortest way from `neutral`. Particles have
    // no orientation, so this is how a knee knows where the front of its thigh is.
    KD_ANGLE_CARRIED,
    KD_ANGLE_FORM_COUNT,
} kd_angle_form;

typedef struct kd_angle_gauge {
    uint32_t form;
    kd_vec3 direction, neutral; // unit vectors, in the frame
} kd_angle_gauge;

typedef struct kd_angle {
    kd_slot slot;
    uint32_t particles[KD_MOST_ANGLE_POINTS];
    kd_angle_gauge gauge;
    float min, max, compliance, damping;
    float slants[2]; // of a hinge: the angles of the bones 0-1 and 2-3 to its axis
    uint32_t unused;
} kd_angle;

_Static_assert(sizeof(kd_angle) == 96, "records have no padding");

static inline uint32_t kd_angle_point_count(uint32_t form) {
    return form <= KD_ANGLE_UNSIGNED ? 4 : form == KD_ANGLE_FRAMED ? 5 : 6;
}

static inline bool kd_angle_is_signed(uint32_t form) {
    return form == KD_ANGLE_PLANAR || form == KD_ANGLE_HINGED;
}

// What holds one of a hinge's two bones at its slant to the axis.
static inline kd_angle kd_hinge_slant(const kd_angle *hinge, size_t arm) {
    const uint32_t *p = hinge->particles;
    return (kd_angle){.particles = {p[2 * arm], p[2 * arm + 1], p[4], p[5]},
                      .gauge.form = KD_ANGLE_UNSIGNED,
                      .min = hinge->slants[arm],
                      .max = hinge->slants[arm]};
}

// Geometry (angle_geometry.c).

// Of a triangle: z is along its first side, and y points from that side to the third corner. For a left hip,
// a right hip and a waist, that makes x forward, y up and z to the right.
typedef struct kd_frame {
    kd_vec3 x, y, z;
} kd_frame;

kd_frame kd_frame_of(kd_vec3 first, kd_vec3 second, kd_vec3 third);

static inline kd_vec3 kd_frame_to_world(kd_frame frame, kd_vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(v.x, frame.x), v.y, frame.y), v.z, frame.z);
}

static inline kd_vec3 kd_frame_to_local(kd_frame frame, kd_vec3 v) {
    return (kd_vec3){v3_dot(v, frame.x), v3_dot(v, frame.y), v3_dot(v, frame.z)};
}

// Turns `v` by the least rotation that takes the unit vector `from` to the unit vector `to`.
kd_vec3 kd_swing(kd_vec3 from, kd_vec3 to, kd_vec3 v);

// The angle, within half a turn of `near` if it is signed, and its gradient by each point. Where the points
// give it no meaning, the gradient is zero.
float kd_gauge_angle(const kd_angle_gauge *gauge, const kd_vec3 *points, float near, kd_vec3 *gradient);

// Angles as things (angle.c).

float kd_present_angle(const kd_world *world, const kd_angle *angle);
kd_status kd_add_angle(kd_world *world, const kd_angle *angle, kd_id *id);
