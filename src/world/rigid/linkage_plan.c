// Sorts the joints that are awake into linkages and sections, in an order that keeps envelopes narrow: the
// reverse of a breadth-first walk (Cuthill and McKee, 1969).
#include "world/rigid/linkage.h"

typedef struct planner {
    kd_world *world;
    kd_linkages *all;
    uint32_t *walk, count;
    bool *joint_seen, *body_seen;
    uint32_t *limb_after; // by body: one more than its latest limb
} planner;

static bool body_moves(const kd_world *world, uint32_t body) {
    return body != KD_NONE && kd_is_awake(kd_core_of(world, body));
}

static void walk_linkage(planner *plan, uint32_t first) {
    plan->walk[0] = first;
    plan->joint_seen[first] = true;
    plan->count = 1;
    for (uint32_t at = 0; at < plan->count; at++) {
        for (int side = 0; side < 2; side++) {
            uint32_t body = kd_joint_at(plan->world, plan->walk[at])->bodies[side];
            if (!body_moves(plan->world, body) || plan->body_seen[body])
                continue;
            plan->body_seen[body] = true;
            KD_FOR_EACH_JOINT(joint, plan->world, body) {
                if (!plan->joint_seen[joint])
                    plan->walk[plan->count++] = joint;
                plan->joint_seen[joint] = true;
            }
        }
    }
}

static kd_section *last_section(const kd_linkages *all) {
    return &all->sections.items[all->sections.count - 1];
}

static void begin_section(kd_linkages *all) {
    all->sections.items[all->sections.count++] = (kd_section){
        .joints.begin = all->joints.count, .limbs.begin = all->limbs.count, .rows.begin = all->rows.count};
}

// In the last section. What does not move couples nothing, so each joint has its own copy of that.
static uint32_t find_limb(const planner *plan, uint32_t body) {
    bool found =
        body_moves(plan->world, body) && plan->limb_after[body] > last_section(plan->all)->limbs.begin;
    return found ? plan->limb_after[body] - 1 : KD_NONE;
}

static uint32_t first_coupled_row(const planner *plan, const kd_joint *joint) {
    uint32_t first = plan->all->rows.count;
    for (int side = 0; side < 2; side++) {
        uint32_t limb = find_limb(plan, joint->bodies[side]);
        if (limb != KD_NONE && plan->all->limbs.items[limb].first_row < first)
            first = plan->all->limbs.items[limb].first_row;
    }
    return first;
}

static uint32_t limb_for(planner *plan, uint32_t body) {
    kd_linkages *all = plan->all;
    uint32_t limb = find_limb(plan, body);
    if (limb != KD_NONE)
        return limb;
    bool moves = body_moves(plan->world, body);
    all->limbs.items[all->limbs.count] =
        (kd_limb){.body = body,
                  .moves = moves,
                  .is_end = moves && kd_body_at(plan->world, body)->joint_count == 1,
                  .first_row = all->rows.count};
    if (body != KD_NONE)
        plan->limb_after[body] = all->limbs.count + 1;
    return all->limbs.count++;
}

static void add_to_linkage(planner *plan, uint32_t index) {
    kd_linkages *all = plan->all;
    const kd_joint *joint = kd_joint_at(plan->world, index);
    if (all->rows.count - first_coupled_row(plan, joint) > KD_WIDEST_ENVELOPE)
        begin_section(all);
    kd_row row = {.joint = all->joints.count, .first = first_coupled_row(plan, joint)};
    for (int side = 0; side < 2; side++)
        row.limbs[side] = limb_for(plan, joint->bodies[side]);
    for (row.role = 0; row.role < KD_ROLE_COUNT; row.role++)
        if (kd_joint_has_role(joint, row.role))
            all->rows.items[all->rows.count++] = row;
    all->joints.items[all->joints.count++] =
        (kd_awake_joint){.index = index, .limbs = {row.limbs[0], row.limbs[1]}};
    kd_section *section = last_section(all);
    section->joints.end = all->joints.count;
    section->limbs.end = all->limbs.count;
    section->rows.end = all->rows.count;
}

static void add_linkage(planner *plan, uint32_t first) {
    kd_linkages *all = plan->all;
    kd_span sections = {.begin = all->sections.count};
    walk_linkage(plan, first);
    begin_section(all);
    while (plan->count > 0)
        add_to_linkage(plan, plan->walk[--plan->count]);
    sections.end = all->sections.count;
    KD_FOR_SPAN(i, sections)
    all->sections.items[i].soft = sections.end - sections.begin > 1;
    all->list.items[all->list.count++] = sections;
}

static kd_status take_envelopes(kd_arena *memory, kd_linkages *all) {
    size_t size = 0;
    for (uint32_t i = 0; i < all->rows.count; i++)
        size += i - all->rows.items[i].first;
    double *factors = KD_TAKE(memory, double, size);
    if (!factors)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < all->rows.count; i++) {
        all->rows.items[i].factors = factors;
        factors += i - all->rows.items[i].first;
    }
    return KD_OK;
}

static bool joint_is_awake(const kd_world *world, uint32_t index) {
    const kd_joint *joint = kd_joint_at(world, index);
    return body_moves(world, joint->bodies[0]) || body_moves(world, joint->bodies[1]);
}

kd_status kd_plan_linkages(kd_world *world, void *linkages) {
    const kd_table *table = KD_TABLE(world, JOINT);
    size_t joints = 0, rows = 0;
    KD_FOR_EACH (index, table) {
        if (!joint_is_awake(world, index))
            continue;
        joints++;
        for (kd_joint_role role = 0; role < KD_ROLE_COUNT; role++)
            rows += kd_joint_has_role(kd_joint_at(world, index), role);
    }
    if (joints == 0)
        return KD_OK;

    kd_linkages *all = linkages;
    kd_arena *memory = &world->plan.memory, *scratch = &world->step.memory;
    planner plan = {.world = world,
                    .all = all,
                    .walk = KD_TAKE(scratch, uint32_t, joints),
                    .joint_seen = KD_TAKE(scratch, bool, table->count),
                    .body_seen = KD_TAKE(scratch, bool, KD_TABLE(world, BODY)->count),
                    .limb_after = KD_TAKE(scratch, uint32_t, KD_TABLE(world, BODY)->count)};
    if (scratch->failed || !KD_ROOM(memory, all->list, joints) || !KD_ROOM(memory, all->sections, joints) ||
        !KD_ROOM(memory, all->joints, joints) || !KD_ROOM(memory, all->limbs, 2 * joints) ||
        !KD_ROOM(memory, all->rows, rows))
        return kd_out_of_memory();
    KD_FOR_EACH (index, table)
        if (!plan.joint_seen[index] && joint_is_awake(world, index))
            add_linkage(&plan, index);
    return take_envelopes(memory, all);
}
