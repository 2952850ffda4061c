// The solver for the bodies of a group.
//
// Bodies are solved on velocities, by soft impulses with warm starting (Catto, "Solver2D", 2024). In each
// substep they are kicked; contacts and joints act, with a bias that removes errors; they drift; particles
// are solved, and pull or push on them; then contacts and joints act again without the bias.
#pragma once

#include "world/rigid/contacts.h"
#include "world/rigid/continuous.h"
#include "world/rigid/expected_loads.h"
#include "world/rigid/joints.h"
#include "world/rigid/tracking.h"

typedef struct kd_rigid_solver {
    kd_body_integrator integrator;
    kd_contact_solver contacts;
    kd_joint_solver joints;
    kd_continuous continuous;
    kd_indices grabs;
    kd_tracker tracker;
    kd_expected_loads loads;
    float *lost_loads; // for kd_forget_last_blows; NULL with one pass
} kd_rigid_solver;

// False when out of memory.
bool kd_load_rigid(kd_rigid_solver *solver, kd_group *group);

// The two halves of a substep. Either may leave updates of the states pending: call kd_flush_bodies before
// anything else reads them.
void kd_solve_rigid(kd_rigid_solver *solver, kd_group *group);
void kd_relax_rigid(kd_rigid_solver *solver, kd_group *group, int pass);

// Writes the results, but for those of the contacts. False if any is not finite.
bool kd_finish_rigid(kd_rigid_solver *solver, kd_group *group);

// Writes the forces into the contacts, which are also what the job starts from. So it comes only once the job
// cannot be run again.
void kd_keep_contact_forces(kd_rigid_solver *solver, const kd_group *group);
