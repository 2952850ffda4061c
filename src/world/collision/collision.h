// The first phase of a step: finding what may touch. It wakes whatever sleeps in the way.
//
// Everything here is in the step's memory, and follows from the world's contents alone, but for the order of
// the bodies. That is the order of their tree, which keeps neighbours together in memory and on one thread.
#pragma once

#include "world/collision/body_contact.h"
#include "world/collision/broad_phase.h"

// What islands and colours need to know of a contact, kept apart so that they read little memory.
typedef struct kd_contact_key {
    uint32_t partner; // the node of `a`, if that is KD_CONTACT_FREE; else 1 if it is still some way ahead
    uint8_t partner_kind;
    bool has_two_points, bounces;
    bool is_tracked; // one of the two is on a detour
} kd_contact_key;

enum {
    KD_CONTACT_FREE,
    KD_CONTACT_FIXED,
    KD_CONTACT_KINEMATIC,
    KD_CONTACT_SENSOR,  // it has no points, and is judged after the step
    KD_CONTACT_SLEEPER, // only a candidate: if they touch, it wakes
};

// The contacts that one body owns, in the order of its pairs.
typedef struct kd_contact_run {
    kd_body_contact *contacts; // see kd_contact_after
    kd_contact_key *keys;
    uint32_t count;

    // For continuous collision: how deep it is in walls; negative if none is near, infinite if one moves.
    float wall_overlap;

    bool drops_on;        // it has yet to sink into the one-way surfaces that it drops through
    float passes, effort; // that its impacts need, and its loads: how many times the usual substeps
    bool may_bounce;      // off another free body
} kd_contact_run;

// What a step does to a node.
typedef struct kd_node_motion {
    kd_vec3 shift, velocity;
    float turn, spin; // in 3D only their sizes
    float effort;     // how many times the usual substeps it needed
    bool touches, is_depenetrating, is_driven, has_loan, bears_particles;
    uint8_t traits; // what it adds to those of its island
} kd_node_motion;

// Which lanes share a vector may turn 0 into -0, and nothing more. So results pass through this.
static inline kd_vec3 kd_without_negative_zeros(kd_vec3 v) {
    return v3_add(v, (kd_vec3){0});
}

// The rest of that, for a body in 3D.
typedef struct kd_spatial_motion {
    kd_quat turn;
    kd_vec3 angle; // the integral of its spin
    kd_vec3 spin;
} kd_spatial_motion;

// The events that a node may give in this step.
enum {
    KD_HAS_WOKEN = 1,
    KD_MAY_SLEEP = 2,
};

// What several phases ask of every node, kept apart so that they read little memory.
typedef struct kd_node_summary {
    uint8_t doublings; // as its flags have them
    uint8_t rest;      // KD_HAS_WOKEN and KD_MAY_SLEEP
    bool has_joints;   // and is a body
    bool was_placed;
} kd_node_summary;

typedef struct kd_collision {
    kd_world *world;
    float dt;

    // The awake set: its particles, ascending; its free bodies; its kinematic bodies; its colliders.
    kd_thing *nodes;
    uint32_t first_body, first_kinematic, first_collider, node_count;
    bool has_unplanned, has_thick_particles;
    uint32_t particle_holders;  // the first of the holders; the rest are links
    kd_node_summary *summaries; // by node
    kd_detours *detours;
    float farthest_detour;         // of a particle, which the boxes of the holders allow for
    uint32_t *detour_of;           // by node: 1 + its place in those, or 0. NULL while there are none.
    kd_indices holders;            // of the solids that move
    KD_LIST(kd_aabb) holder_boxes; // beside those: around all that they are expected to reach

    // By node, less `first_body`, up to the colliders.
    kd_sweep *sweeps;
    kd_contact_run *runs;
    kd_spatial_motion *spatial_motions; // which the solver writes; NULL in 2D

    // The particles among the nodes, their links that collide, their triangles that are near anything, and
    // then what rests nearby. There are none if no solid can meet anything.
    KD_LIST(kd_solid) solids;
    uint32_t first_triangle, moving_solids;
    kd_aabb *reaches;                  // by particle among the nodes
    kd_index_pairs solid_pairs;        // `b` is not pinned
    kd_index_pairs solids_near_bodies; // a solid, and the node of a free body

    kd_indices resting_holders; // of solids, which something that moves comes near
    bool woke;                  // so all this must be found again
} kd_collision;

// False when out of memory.
bool kd_find_contacts(kd_world *world, float dt, kd_detours *detours, kd_collision *found);

// After detours were added: finds the contacts of these bodies again, and those of all solids. If that wakes
// anything, the rest of `found` is of no use.
bool kd_find_contacts_again(kd_collision *found, const kd_indices *bodies);

static inline const kd_detour *kd_detour_of(const kd_collision *found, uint32_t node) {
    return found->detour_of && found->detour_of[node] ? &found->detours->items[found->detour_of[node] - 1]
                                                      : NULL;
}

// Running out of memory shows in the world's arenas.
void kd_add_detour(kd_collision *found, uint32_t node, kd_detour detour);

// How an attempt at the step has turned a free body.
static inline kd_quat kd_turn_of_node(const kd_collision *found, const kd_node_motion *motions,
                                      uint32_t node) {
    return found->spatial_motions ? found->spatial_motions[node - found->first_body].turn
                                  : kd_quat_about_z(motions[node].turn);
}

// Their parts. The first is for the nodes in `only`, or for all bodies and colliders if that is NULL.
bool kd_find_body_contacts(kd_collision *found, const kd_indices *only);
bool kd_find_solid_contacts(kd_collision *found);

// Whether a collider or a kinematic body wakes what it comes near. A collider has to move for that.
static inline bool kd_pinned_body_stirs(const kd_world *world, kd_thing thing, float dt) {
    const kd_body *body = kd_body_of(world, thing);
    if (!(body->node.flags & KD_STIRRED) || kd_thing_kind(thing) == KD_KIND_BODY)
        return body->node.flags & KD_STIRRED;
    kd_twist twist = kd_pinned_twist(world, body, dt);
    return kd_twist_moves(&twist);
}

// The node of a moving solid's end: a free one, if it has any.
static inline uint32_t kd_node_of_solid(const kd_collision *found, uint32_t solid) {
    if (solid < found->first_body)
        return solid;
    const uint32_t *ends = found->solids.items[solid].ends;
    int end = 0;
    while (end < 2 && !kd_is_awake(kd_particle_at(found->world, ends[end])))
        end++;
    return kd_particle_cache(found->world, ends[end])->any.step_index;
}

// The shifts that a particle is expected to stay within, and the bounds of a solid that follow from those.
kd_aabb kd_step_reach(const kd_collision *found, uint32_t index);
kd_aabb kd_step_bounds(const kd_collision *found, const kd_solid *solid);

// Wakes a node that sleeps, or has one that is pinned looked at again.
void kd_rouse(kd_collision *found, kd_thing node);
