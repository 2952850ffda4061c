// What the parts of the bodies' contact solver share.
//
// A contact's directions and arms are held as they were when the step began. So each of its rows is a fixed
// linear form of the two bodies' motion: direction . (v_b - v_a) + lever_b spin_b - lever_a spin_a.
#pragma once

#include "world/rigid/softness.h"
#include "world/solve/colouring.h"

#define KD_STATE_FLOATS (sizeof(kd_body_state) / sizeof(float))

typedef struct kd_impulse_row {
    float lever[2][KD_BATCH];
    float mass[KD_BATCH];    // 0 in a lane that has no such row
    float impulse[KD_BATCH]; // in one substep
} kd_impulse_row;

typedef struct kd_point_row {
    kd_impulse_row row;
    float separation[KD_BATCH]; // as the step began
    float gap[KD_BATCH];        // as the substep began
} kd_point_row;

// The rows that a batch may do without.
typedef struct kd_rolling_row {
    float arm[KD_BATCH], mass[KD_BATCH], impulse[KD_BATCH];
} kd_rolling_row;

// A spare lane joins the still state to itself. Both points of a manifold lie on one tangent, so they share
// one row of friction.
typedef struct kd_impulse_batch {
    _Alignas(32) uint32_t states[2][KD_BATCH]; // times KD_STATE_FLOATS
    float linear[2][KD_BATCH], angular[2][KD_BATCH];
    float normal[2][KD_BATCH];
    kd_point_row first;
    kd_impulse_row tangent;
    float friction[KD_BATCH];

    // From here on, all starts as zero.
    float hardest[KD_BATCH]; // the largest normal impulse of any substep
    kd_point_row *second;    // NULL unless a lane has two points
    kd_rolling_row *rolling; // NULL unless a lane resists rolling
    uint8_t immovable[2];    // bit i: the state in lane i must not be written to
} kd_impulse_batch;

typedef struct kd_impulse_run {
    kd_body_state *states;
    kd_impulse_batch *batches;
    kd_softness softness;
    float per_h, parting_speed, letting_go_speed;
} kd_impulse_run;

typedef struct kd_impulse_kernels {
    // These take a kd_impulse_run, and count in batches.
    kd_range_fn *push;  // before the drift: holds bodies apart, and removes overlap
    kd_range_fn *relax; // after it: takes back the speed that this gave them

    // These take the kd_impulse_solver, and count in groups of KD_BATCH states. Taking the motion out of the
    // warmth before a pass, and adding it after, leaves in what the pass did.
    kd_range_fn *warm_up, *open_account, *close_account;
} kd_impulse_kernels;

KD_WIDE_DECLARE(kd_impulse_kernels, kd_impulses);

// A body's velocity and spin, or a change in them.
typedef struct kd_twist {
    kd_vec2 velocity;
    float spin;
} kd_twist;

static inline kd_twist kd_twist_of(const kd_body_state *state) {
    return (kd_twist){state->velocity, state->spin};
}

// The velocity of b against a, at a point.
static inline kd_vec2 kd_velocity_at(const kd_manifold_point *point, kd_twist a, kd_twist b) {
    return v2_sub(v2_add_scaled(b.velocity, b.spin, v2_left(point->arms[1])),
                  v2_add_scaled(a.velocity, a.spin, v2_left(point->arms[0])));
}

// How fast point p moves along `direction` after a unit impulse that way at point q.
static inline float kd_response(const kd_mobility mobility[2], kd_vec2 direction, const kd_manifold_point *p,
                                const kd_manifold_point *q) {
    float sum = mobility[0].linear + mobility[1].linear;
    for (int side = 0; side < 2; side++)
        sum +=
            mobility[side].angular * v2_cross(p->arms[side], direction) * v2_cross(q->arms[side], direction);
    return sum;
}

static inline bool kd_is_immovable(kd_mobility mobility) {
    return mobility.linear == 0 && mobility.angular == 0;
}

// Restitution, in bounce.c.
typedef struct kd_bounces {
    uint32_t count;
    uint32_t *manifolds; // those with restitution
    kd_twist *kick;      // by state: its motion before this substep's kick; then what the kick added
    uint32_t *struck_in; // by state: the last round that changed it
} kd_bounces;

kd_status kd_list_bounces(kd_step *step, kd_bounces *bounces); // given their count
void kd_note_motion_before_kick(const kd_step *step, kd_bounces *bounces);
void kd_bounce_bodies(kd_world *world, kd_bounces *bounces);

// Deep overlap, in parting.c.
typedef struct kd_offset {
    float *separation, parted; // by the slides, which the spring must not feel
} kd_offset;

typedef struct kd_parting {
    kd_vec2 *slides; // by state, over the whole step; NULL if there are none
    KD_LIST(kd_offset) offsets;
} kd_parting;

// `stiffness` is h omega^2.
kd_status kd_plan_parting(kd_world *world, kd_impulse_batch *batches, uint32_t count, float stiffness,
                          kd_parting *parting);
void kd_slide_apart(const kd_step *step, const kd_parting *parting);

// What the contacts' present impulses add to a body's motion, laid out as the first record of its state.
typedef struct kd_warmth {
    _Alignas(16) kd_vec2 velocity;
    float spin, unused;
} kd_warmth;

typedef struct kd_impulse_solver {
    kd_rigid_step *rigid;
    kd_colouring colouring;
    uint32_t *place_of; // by manifold: batch * KD_BATCH + lane
    kd_impulse_batch *batches;
    kd_warmth *warmth; // by state, and to the end of a group
    kd_bounces bounces;
    kd_parting parting;
} kd_impulse_solver;

// From the manifolds to batches and warmth, and back; in batches.c.
kd_status kd_load_impulses(kd_world *world, kd_impulse_solver *solver);
void kd_unload_impulses(const kd_world *world, kd_impulse_solver *solver);
