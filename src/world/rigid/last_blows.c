#include "world/rigid/last_blows.h"

// It keeps little more than its mean load before the last substep. Returns the share that it has lost.
static float trim_contact(const kd_group *group, kd_body_contact *contact, float last) {
    float most = KD_MOST_KEPT_LOAD * kd_maxf(contact->impulse - last, 0) / (float)(group->substeps - 1);
    if (last <= most)
        return 0;
    // In 2D these two hold the four forces.
    contact->pair.force = v3_add_scaled((kd_vec3){0}, most / last, contact->pair.force);
    contact->pair.torque = v3_add_scaled((kd_vec3){0}, most / last, contact->pair.torque);
    return 1 - most / last;
}

// A blow on one of its bodies may have gone through all of its joints. `lost` is by state.
static void trim_joints(const kd_group *group, const kd_assembly *assembly, const float *lost) {
    const kd_thing *nodes = KD_PLAN_ITEMS(assembly->plan, kd_thing, KD_PLAN_NODES);
    float most = 0;
    for (uint32_t i = assembly->plan->free_particles; i < KD_PLAN_COUNT(assembly->plan, KD_PLAN_NODES); i++)
        most = kd_maxf(lost[kd_state_of(group, nodes[i])], most);
    for (uint32_t i = 0; most > 0 && i < KD_PLAN_COUNT(assembly->plan, KD_PLAN_JOINTS); i++)
        for (int role = 0; role < KD_ROLE_COUNT; role++)
            assembly->loads[i].rows[role] = (1 - most) * assembly->loads[i].rows[role] + 0.0f;
}

void kd_forget_last_blows(const kd_contact_solver *solver, const kd_group *group, float *lost) {
    uint32_t count = group->bodies.free_count;
    for (const kd_contact_entry *entry = solver->entries; entry < solver->entries + solver->count; entry++) {
        float last = group->h * kd_contact_load(entry->contact, !group->bodies.spatial);
        float share = trim_contact(group, entry->contact, last);
        for (const uint32_t *state = entry->states; state < entry->states + 2; state++)
            if (*state < count &&
                share * last * group->h > kd_skin(group->world) * kd_sweep_of_state(group, *state)->mass)
                lost[*state] = kd_maxf(share, lost[*state]);
    }
    KD_FOR_EACH_ASSEMBLY (assembly, group)
        trim_joints(group, assembly, lost);
}
