// Where two parts of a body and of another body or a collider touch, or may within this step. The floats are
// in records of four, as the solvers gather them. Arms and separations are as the step began.
#pragma once

#include "world/geometry/manifold.h"
#include "world/store/records.h"

#define KD_PAIR_FEATURE_BITS 8

static inline uint32_t kd_pair_byte(const kd_pair *pair, uint32_t place) {
    return pair->flags >> (KD_PAIR_FEATURE_SHIFT + KD_PAIR_FEATURE_BITS * place) & 0xFF;
}

typedef struct kd_body_contact {
    kd_vec3 normal; // from a to b
    float friction;
    float separation;  // the least; negative where they overlap
    float rolling_arm; // the torque that resists rolling is at most this times the normal force
    float restitution, point_count;

    // From the solver.
    float approach;         // how fast they were closing
    float impulse;          // along the normal, in the whole step; above 0 if they pressed at all
    float last_distance;    // as the step ended
    float friction_impulse; // along the tangent

    kd_pair pair; // with the last step's forces, until the solver has finished
} kd_body_contact;

typedef struct kd_planar_contact {
    kd_body_contact any;
    float separations[2];
    kd_vec2 arms[2][2]; // by point and side: from the centres, in the world's axes
} kd_planar_contact;

typedef struct kd_point_quad {
    float u[KD_USUAL_POINTS], v[KD_USUAL_POINTS], separations[KD_USUAL_POINTS];
    float loads[KD_USUAL_POINTS]; // the shares of the pair's force
} kd_point_quad;

// As in kd_manifold.
typedef struct kd_spatial_contact {
    kd_body_contact any;
    kd_vec3 tangent;
    float cross_impulse; // of friction, across that
    kd_vec3 arm_a;
    float share;
    kd_vec3 arm_b;
    float spread;
    kd_point_quad points[KD_MOST_POINTS / KD_USUAL_POINTS]; // the second is set only if it has any
} kd_spatial_contact;

// Its u, v and separation.
static inline kd_vec3 kd_point_of_contact(const kd_spatial_contact *contact, int index) {
    const kd_point_quad *quad = &contact->points[index / KD_USUAL_POINTS];
    int k = index % KD_USUAL_POINTS;
    return (kd_vec3){quad->u[k], quad->v[k], quad->separations[k]};
}

typedef union kd_any_contact {
    kd_body_contact any;
    kd_planar_contact planar;
    kd_spatial_contact spatial;
} kd_any_contact;

static inline size_t kd_contact_size(bool planar) {
    return planar ? sizeof(kd_planar_contact) : sizeof(kd_spatial_contact);
}

static inline kd_body_contact *kd_contact_after(kd_body_contact *contact, uint32_t count, bool planar) {
    return (kd_body_contact *)((unsigned char *)contact + count * kd_contact_size(planar));
}

static inline void kd_find_contact_arms(const kd_body_contact *contact, bool planar, int point,
                                        kd_vec3 arms[2]) {
    const kd_spatial_contact *spatial = (const kd_spatial_contact *)contact;
    kd_vec3 off = {0};
    if (!planar) {
        kd_vec3 place = kd_point_of_contact(spatial, point);
        off = v3_add_scaled(v3_scale(place.x, spatial->tangent), place.y,
                            v3_cross(contact->normal, spatial->tangent));
    }
    for (int side = 0; side < 2; side++)
        arms[side] = planar ? v3_of(((const kd_planar_contact *)contact)->arms[point][side])
                            : v3_add(side ? spatial->arm_b : spatial->arm_a, off);
}

// The force along its normal.
static inline float kd_contact_load(const kd_body_contact *contact, bool planar) {
    return planar ? contact->pair.normal[0] + contact->pair.normal[1]
                  : kd_maxf(v3_dot(contact->pair.force, contact->normal), 0);
}
