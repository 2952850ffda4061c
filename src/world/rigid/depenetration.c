// Overlap that bodies were put down with. A contact's spring would store it as energy, and throw them apart.
// So it is hidden from the springs, and the bodies are slid out of each other without gaining speed. One that
// slides still counts as just put down in the next step, for a while.
#include "world/rigid/contacts.h"

// A point of contact whose bodies are to slide apart by at least `wanted` in this step.
typedef struct demand {
    uint32_t states[2];
    kd_vec3 normal;
    float wanted;
} demand;

typedef struct planner {
    const kd_contact_solver *solver;
    const kd_group *group;
    kd_mobility *freedom; // by state; 0 if it does not slide
    KD_LIST(demand) demands;
} planner;

static bool was_placed(const kd_group *group, uint32_t state) {
    return state < group->bodies.free_count && kd_summary_of_body(group, state).was_placed;
}

static demand demand_of(const kd_contact_entry *entry, float wanted) {
    return (demand){{entry->states[0], entry->states[1]}, entry->contact->normal, wanted};
}

static float parted_by(const kd_vec3 *slides, demand point) {
    return v3_dot(point.normal, v3_sub(slides[point.states[1]], slides[point.states[0]]));
}

// A lone point in 2D is given twice.
static int point_count(const kd_contact_solver *solver, const kd_contact_entry *entry) {
    return solver->group->bodies.spatial ? solver->traits[entry->lane / KD_BATCH].points : 2;
}

// Takes out of the separations what no load explains, and lists it. At rest, impulse = stiffness mass
// overlap.
static void hide_excess(planner *plan, const kd_contact_entry *entry) {
    float stiffness = KD_CONTACT_RADIANS * KD_CONTACT_RADIANS / plan->group->h;
    float tolerance = kd_scaled(plan->group->world, KD_OVERLAP_LEFT_TO_SPRINGS);
    kd_point_view first = plan->solver->lane_type->point(plan->solver, entry, 0);
    for (int i = 0; i < point_count(plan->solver, entry); i++) {
        kd_point_view point = plan->solver->lane_type->point(plan->solver, entry, i);
        float spring = stiffness * point.mass;
        if ((float)i >= entry->contact->point_count) {
            *point.separation = *point.gap = *first.separation;
        } else if (spring * (*point.separation + tolerance) + point.impulse < 0) {
            float explained = point.impulse / spring;
            KD_PUSH(plan->group->memory, plan->demands, demand_of(entry, -*point.separation - explained));
            *point.separation = *point.gap = -explained;
        }
    }
}

static bool can_slide(const planner *plan, const kd_contact_entry *entry, int side) {
    return kd_mobility_along(&plan->freedom[entry->states[side]], entry->contact->normal) > 0;
}

// Nothing may slide further into what does not slide.
static void list_wall(planner *plan, const kd_contact_entry *entry) {
    float room = INFINITY;
    for (int i = 0; i < point_count(plan->solver, entry); i++)
        room = kd_minf(*plan->solver->lane_type->point(plan->solver, entry, i).separation, room);
    if (can_slide(plan, entry, 0) != can_slide(plan, entry, 1))
        KD_PUSH(plan->group->memory, plan->demands, demand_of(entry, -kd_maxf(room, 0)));
}

static void meet_demand(const kd_mobility *freedom, demand point, float farthest, kd_vec3 *slides) {
    float missing = kd_minf(point.wanted, farthest) - parted_by(slides, point);
    float both = kd_mobility_along(&freedom[point.states[0]], point.normal) +
                 kd_mobility_along(&freedom[point.states[1]], point.normal);
    for (int side = 0; side < 2 && missing > 0; side++) {
        kd_vec3 *slide = &slides[point.states[side]];
        *slide = v3_add_scaled(*slide, (side == 0 ? -missing : missing) / both,
                               v3_multiply(freedom[point.states[side]].linear, point.normal));
        if (v3_dot(*slide, *slide) > farthest * farthest)
            *slide = v3_scale(farthest / v3_length(*slide), *slide);
    }
}

static void list_offsets(kd_contact_solver *solver, const kd_contact_entry *entry) {
    kd_depenetration *all = &solver->depenetration;
    float parted = parted_by(all->slides, demand_of(entry, 0));
    for (int i = 0; parted != 0 && i < point_count(solver, entry); i++)
        KD_PUSH(solver->group->memory, all->offsets,
                (kd_slide_offset){solver->lane_type->point(solver, entry, i).separation, parted});
}

// A body with joints would slide out of them, so it is left to the springs.
static bool find_freedoms(planner *plan) {
    const kd_group *group = plan->group;
    bool any = false;
    for (uint32_t state = 0; state < group->bodies.free_count && !any; state++)
        any = was_placed(group, state);
    plan->freedom = any ? KD_TAKE(group->memory, kd_mobility, group->bodies.count) : NULL;
    for (uint32_t state = 0; plan->freedom && state < group->bodies.free_count; state++)
        plan->freedom[state] =
            kd_summary_of_body(group, state).has_joints ? (kd_mobility){0} : kd_body_mobility(group, state);
    return plan->freedom != NULL;
}

bool kd_plan_depenetration(kd_contact_solver *solver, kd_group *group) {
    planner plan = {solver, group};
    const kd_contact_entry *end = solver->entries + solver->count;
    for (const kd_contact_entry *entry = find_freedoms(&plan) ? solver->entries : end; entry < end; entry++)
        if ((was_placed(group, entry->states[0]) || was_placed(group, entry->states[1])) &&
            (can_slide(&plan, entry, 0) || can_slide(&plan, entry, 1)))
            hide_excess(&plan, entry);
    if (plan.demands.count == 0)
        return !group->memory->failed;
    for (const kd_contact_entry *entry = solver->entries; entry < end; entry++)
        list_wall(&plan, entry);
    kd_vec3 *slides = solver->depenetration.slides = KD_TAKE(group->memory, kd_vec3, group->bodies.count);
    if (!slides)
        return false;
    for (int sweep = 0; sweep < KD_DEPENETRATION_SWEEPS; sweep++)
        for (uint32_t i = 0; i < plan.demands.count; i++)
            meet_demand(plan.freedom, plan.demands.items[i], solver->parting_speed * group->dt, slides);
    for (const kd_contact_entry *entry = solver->entries; entry < end; entry++)
        list_offsets(solver, entry);
    for (uint32_t state = 0; state < group->bodies.free_count; state++)
        kd_motion_of_body(group, state)->is_depenetrating = v3_largest(slides[state]) > 0;
    return !group->memory->failed;
}

void kd_slide_apart(const kd_contact_solver *solver, kd_group *group) {
    const kd_depenetration *all = &solver->depenetration;
    float share = 1 / (float)group->substeps;
    for (uint32_t i = 0; all->slides && i < group->bodies.free_count; i++)
        kd_shift_body(group, i, v3_scale(share, all->slides[i]));
    for (uint32_t i = 0; i < all->offsets.count; i++)
        *all->offsets.items[i].separation -= share * all->offsets.items[i].parted;
}
