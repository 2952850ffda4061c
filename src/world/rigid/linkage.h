// The joint solver.
//
// Each role of a joint is a row: an impulse, between bounds, that brings a gauge's rate to a target. The
// joints that share moving bodies form a linkage, whose rows are solved at once, by factoring J M^-1 J^T
// within its envelope. A linkage too dense for that is cut into sections, which are solved in turn, and
// softly.
//
// Before the drift, the targets allow for the curve of each path, so the bodies land on the joints; after it,
// their velocities are brought onto them. That is RATTLE (Andersen, 1983), which keeps energy.
#pragma once

#include "world/rigid/joint.h"

#define KD_WIDEST_ENVELOPE 48 // rows

// A section's own copy of a body, or of the world.
typedef struct kd_limb {
    uint32_t body;
    bool moves;
    bool is_end; // it moves, and has one joint
    uint32_t first_row;
    kd_body_state *state;
    kd_mobility mobility;
    double x, y, spin, spin_mobility, tautness;
} kd_limb;

typedef struct kd_row {
    kd_joint_role role;
    uint32_t joint; // among the stage's
    uint32_t limbs[2];
    uint32_t first;  // the earliest row that it shares a body with
    double *factors; // of L, from `first` up to itself

    kd_gauge gauge;
    double impulse, low, high;
    double target, curving; // rates

    // The rate falls short of the target by `softness` times the impulse. `caution` only shortens each
    // change.
    double softness, caution;
    bool curves;
    bool held; // its impulse is not solved for
    double inverse_pivot, change;
} kd_row;

typedef struct kd_awake_joint {
    uint32_t index;
    uint32_t limbs[2];
    kd_joint_pose start, pose;
    kd_vec2 impulse; // these three in the whole step
    float angular_impulse, motor_impulse;
} kd_awake_joint;

typedef struct kd_span {
    uint32_t begin, end;
} kd_span;

typedef struct kd_section {
    kd_span joints, limbs, rows;
    bool soft;
} kd_section;

typedef struct kd_linkages {
    KD_LIST(kd_span) list; // of sections
    KD_LIST(kd_section) sections;
    KD_LIST(kd_awake_joint) joints;
    KD_LIST(kd_limb) limbs;
    KD_LIST(kd_row) rows;
} kd_linkages;

#define KD_FOR_SPAN(i, span) for (uint32_t i = (span).begin; (i) < (span).end; (i)++)

kd_status kd_plan_linkages(kd_world *world, void *linkages);

// Given a row's gauge, sets its bounds, target and softness, for before the drift or, if `relaxing`, after
// it.
void kd_aim_row(const kd_world *world, const kd_linkages *all, kd_row *row, bool soft, bool relaxing);

// Applies the last impulses again. Soft sections all need it before any is solved; the rest do their own.
void kd_warm_section(const kd_world *world, const kd_linkages *all, const kd_section *section);
void kd_solve_section(const kd_world *world, const kd_linkages *all, const kd_section *section,
                      bool relaxing);

// The change in one row's rate for a unit impulse in another.
static inline double kd_row_coupling(const kd_limb *limbs, const kd_row *a, const kd_row *b) {
    double sum = 0, along = (double)a->gauge.direction.x * b->gauge.direction.x +
                            (double)a->gauge.direction.y * b->gauge.direction.y;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (a->limbs[i] == b->limbs[j])
                sum += limbs[a->limbs[i]].mobility.linear * (i == j ? along : -along) +
                       limbs[a->limbs[i]].spin_mobility * a->gauge.levers[i] * b->gauge.levers[j];
    return sum;
}
