// The joints' part in a step. Linkages share no moving body, so threads take whole ones.
#include "world/rigid/linkage.h"

#define LEAST_JOINTS_A_THREAD 64

static kd_status prepare_joints(kd_world *world, void *self) {
    const kd_linkages *all = self;
    const kd_rigid_step *rigid = &world->step.rigid;
    for (uint32_t i = 0; i < all->limbs.count; i++) {
        kd_limb *limb = &all->limbs.items[i];
        uint32_t state = limb->body == KD_NONE ? rigid->body_count : kd_state_of(world, limb->body);
        limb->state = &rigid->states[state];
        limb->mobility = rigid->mobility[state];
    }
    for (uint32_t i = 0; i < all->joints.count; i++) {
        kd_awake_joint *joint = &all->joints.items[i];
        joint->start = kd_joint_pose_of(world, kd_joint_at(world, joint->index));
        joint->impulse = (kd_vec2){0};
        joint->angular_impulse = joint->motor_impulse = 0;
    }
    for (uint32_t i = 0; i < all->rows.count; i++) {
        kd_row *row = &all->rows.items[i];
        row->impulse =
            (double)kd_joint_at(world, all->joints.items[row->joint].index)->loads[row->role] * world->step.h;
    }
    return KD_OK;
}

typedef struct pass {
    const kd_world *world;
    const kd_linkages *all;
    bool relaxing;
} pass;

static void solve_linkages(uint32_t begin, uint32_t end, void *context) {
    const pass *over = context;
    const kd_section *sections = over->all->sections.items;
    for (uint32_t linkage = begin; linkage < end; linkage++) {
        kd_span span = over->all->list.items[linkage];
        if (!over->relaxing && sections[span.begin].soft)
            KD_FOR_SPAN(i, span)
        kd_warm_section(over->world, over->all, &sections[i]);
        KD_FOR_SPAN(i, span)
        kd_solve_section(over->world, over->all, &sections[i], over->relaxing);
    }
}

static void take_pass(kd_world *world, const kd_linkages *all, bool relaxing) {
    if (all->list.count == 0)
        return;
    uint32_t least = 1 + LEAST_JOINTS_A_THREAD * all->list.count / all->joints.count;
    kd_share_work(world, all->list.count, least, solve_linkages, &(pass){world, all, relaxing});
}

static void solve_joints(kd_world *world, void *self) {
    take_pass(world, self, false);
}

static void relax_joints(kd_world *world, void *self) {
    take_pass(world, self, true);
}

static void store_loads(kd_world *world, void *self) {
    const kd_linkages *all = self;
    for (uint32_t i = 0; i < all->rows.count; i++) {
        const kd_row *row = &all->rows.items[i];
        kd_joint_at(world, all->joints.items[row->joint].index)->loads[row->role] =
            (float)(row->impulse / world->step.h);
    }
    for (uint32_t i = 0; i < all->joints.count; i++) {
        const kd_awake_joint *awake = &all->joints.items[i];
        kd_joint *joint = kd_joint_at(world, awake->index);
        joint->force = v2_scale(1 / world->step.dt, awake->impulse);
        joint->torque = awake->angular_impulse / world->step.dt;
        joint->motor_force = awake->motor_impulse / world->step.dt;
        if (joint->motor.max_force > 0 && joint->motor.speed != 0)
            for (uint32_t side = 0; side < kd_joint_sides(joint); side++)
                if (kd_is_awake(kd_particle_at(world, joint->cores[side])))
                    kd_wake(world, joint->cores[side]);
    }
}

const kd_stage kd_joint_stage = {.size = sizeof(kd_linkages),
                                 .plan = kd_plan_linkages,
                                 .prepare = prepare_joints,
                                 .solve = solve_joints,
                                 .relax = relax_joints,
                                 .commit = store_loads};
