#include "world/rigid/rigid.h"

#include "world/rigid/last_blows.h"
#include "world/solver/grab.h"

bool kd_load_rigid(kd_rigid_solver *solver, kd_group *group) {
    *solver = (kd_rigid_solver){.grabs = kd_list_grabs(group, KD_KIND_BODY)};
    if (group->task->passes > 1 && group->substeps > 1)
        solver->lost_loads = KD_TAKE(group->memory, float, group->task->bodies.count);
    if (!kd_colour_contacts(&solver->contacts, group))
        return false;
    kd_choose_joint_solvers(&solver->joints, group);
    uint32_t still = solver->contacts.batching.batch_count + solver->joints.batching.batch_count;
    return kd_load_bodies(&solver->integrator, group, still,
                          solver->contacts.kinematic_count + solver->joints.most_kinematic) &&
           kd_load_contacts(&solver->contacts, group, &solver->integrator) &&
           kd_load_joints(&solver->joints, group,
                          group->bodies.first_still + solver->contacts.batching.batch_count) &&
           kd_load_expected(&solver->loads, group) && kd_load_tracker(&solver->tracker, &solver->contacts) &&
           kd_load_continuous(&solver->continuous, group, &solver->integrator);
}

// An impulse that moves the centre by d moves the point by K d. A locked axis only makes the move fall short.
static void pull_body(kd_group *group, const kd_grab *grab) {
    uint32_t state = kd_state_of(group, kd_held_thing(grab));
    kd_mobility mobility = kd_body_mobility(group, state);
    kd_vec3 arm = kd_turned_arm(group, state,
                                quat_rotate(kd_body_at(group->world, grab->held)->rotation, grab->offset));
    kd_grab_pull hold = kd_pull_of_grab(group, grab, v3_add(kd_body_shift(group, state), arm),
                                        v3_scale(group->h, kd_body_velocity_at(group, state, arm)));
    kd_vec3 k[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++)
        k[i] = v3_add_scaled(k[i], 1 / mobility.unlocked,
                             v3_cross(kd_tensor_times(&mobility.angular, v3_cross(arm, k[i])), arm));
    kd_tensor inverse = kd_tensor_inverse(&(kd_tensor){k[0].x, k[1].y, k[2].z, k[1].z, k[0].z, k[0].y}, 7);
    kd_vec3 move = kd_no_longer_than(kd_tensor_times(&inverse, hold.pull), hold.most);
    kd_apply_body_impulse(group, state, arm, v3_scale(1 / (group->h * mobility.unlocked), move));
}

static void solve_joints(kd_rigid_solver *solver, kd_group *group, kd_joint_pass pass) {
    if (!kd_has_joints(&solver->joints))
        return;
    kd_flush_bodies(&solver->integrator);
    kd_solve_joints(&solver->joints, group, pass);
}

// Joints have the last word: where something must give, an overlap shows less than a joint that opens.
static void make_pass(kd_rigid_solver *solver, kd_group *group, bool relaxing, int pass) {
    if (solver->contacts.count > 0) {
        // After the drift the marks are fresh, unless particles have acted since.
        if (!relaxing || pass > 0 || group->particles.count > 0)
            solver->integrator.pending |= KD_MARK_VELOCITY;
        kd_flush_bodies(&solver->integrator);
        kd_solve_contacts(&solver->contacts, group, relaxing, pass + 1 == group->task->passes);
        solver->integrator.pending = KD_ADD_TO_WARM_START;
    }
    solve_joints(solver, group,
                 !relaxing                        ? KD_PASS_PUSH
                 : pass + 1 < group->task->passes ? KD_PASS_RELAX
                                                  : KD_PASS_LAST_RELAX);
}

void kd_solve_rigid(kd_rigid_solver *solver, kd_group *group) {
    kd_body_integrator *integrator = &solver->integrator;
    integrator->pending |= KD_KICK;
    integrator->turns_mobility =
        kd_has_joints(&solver->joints) || solver->contacts.bounces.any ||
        group->particles.count + solver->grabs.count + solver->tracker.contacts.count > 0;
    if (solver->grabs.count > 0 || solver->contacts.bounces.any || solver->tracker.contacts.count > 0)
        kd_flush_bodies(integrator);
    for (uint32_t i = 0; i < solver->grabs.count; i++)
        pull_body(group, kd_grab_at(group->world, solver->grabs.items[i]));
    kd_slide_apart(&solver->contacts, group);
    if (solver->tracker.contacts.count > 0)
        kd_track_contacts(&solver->tracker, &solver->contacts);
    kd_bounce_bodies(&solver->contacts, group, integrator);
    integrator->pending |= KD_WARM_START;
    solve_joints(solver, group, KD_PASS_WARM_START);
    if (solver->loads.given) {
        kd_flush_bodies(integrator);
        kd_add_expected(&solver->loads, group);
    }
    for (int pass = 0; pass < group->task->passes; pass++)
        make_pass(solver, group, false, pass);
    if (solver->loads.given) {
        kd_flush_bodies(integrator);
        kd_remove_expected(&solver->loads, group);
    }
    integrator->pending |= KD_DRIFT | KD_WATCH | KD_MARK_VELOCITY;
    kd_flush_bodies(integrator);
    kd_stop_at_walls(&solver->continuous, group, integrator);
}

void kd_relax_rigid(kd_rigid_solver *solver, kd_group *group, int pass) {
    if (pass == 0 && solver->loads.given)
        kd_interrupt_bounces(&solver->contacts, solver->loads.given);
    make_pass(solver, group, true, pass);
    if (group->substep + 1 < group->substeps || pass + 1 < group->task->passes)
        return;
    // Particles, and depenetration, move bodies after their last drift.
    solver->integrator.pending |= KD_WATCH;
    kd_flush_bodies(&solver->integrator);
    kd_stop_at_walls(&solver->continuous, group, &solver->integrator);
}

bool kd_finish_rigid(kd_rigid_solver *solver, kd_group *group) {
    kd_flush_bodies(&solver->integrator);
    bool finite = kd_unload_bodies(group);
    kd_unload_joints(&solver->joints, group);
    kd_unload_expected(&solver->loads, group);
    return finite;
}

void kd_keep_contact_forces(kd_rigid_solver *solver, const kd_group *group) {
    kd_unload_contacts(&solver->contacts, group);
    if (solver->lost_loads)
        kd_forget_last_blows(&solver->contacts, group, solver->lost_loads);
    kd_unload_tracker(&solver->tracker);
}
