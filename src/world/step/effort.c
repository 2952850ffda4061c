// How much work each island gets. It follows from that island's state alone, so replays stay exact.
//
// Each node keeps the doublings of the substeps that it last needed, and an island takes the most of those.
#include "world/step/step.h"

// Doubles it until it is at least `factor`.
static void raise_to(uint8_t *doublings, float factor, uint8_t most) {
    while (*doublings < most && factor > (float)(1 << *doublings))
        ++*doublings;
}

float kd_effort_to_tumble(const kd_world *world, const kd_sweep *sweep, float angle) {
    float most = KD_MOST_TUMBLE * (float)world->contents.settings.substeps;
    return angle > most && !sweep->is_planar && !sweep->is_round && v3_largest(sweep->extent->axis) == 0
               ? angle / most
               : 0;
}

static void judge_node(const kd_step *step, uint32_t node) {
    const kd_collision *found = &step->found;
    kd_island *island = &step->islands.list.items[step->islands.island[node]];
    float effort = (float)(1 << found->summaries[node].doublings);
    if (kd_detour_of(found, node))
        effort = kd_maxf(kd_detour_of(found, node)->effort, effort);
    if (node >= found->first_body) {
        const kd_sweep *sweep = &found->sweeps[node - found->first_body];
        const kd_contact_run *run = &found->runs[node - found->first_body];
        float substeps = (float)step->world->contents.settings.substeps;
        float most_turn = KD_JOINT_MOST_TURN * substeps;
        effort = kd_maxf(found->summaries[node].has_joints ? sweep->angle / most_turn : 0,
                         kd_maxf(run->effort, effort));
        effort = kd_maxf(kd_effort_to_tumble(step->world, sweep, sweep->angle), effort);
        if (island->has_contacts_of_bodies && !kd_is_planar(step->world))
            effort = kd_maxf(sweep->whip / (KD_MOST_WHIP * substeps), effort);
        island->may_bounce |= run->may_bounce;
        if (island->cost > KD_COST_OF_A_LONE_IMPACT)
            raise_to(&island->pass_doublings, run->passes, KD_MOST_PASS_DOUBLINGS);
    }
    raise_to(&island->substep_doublings, effort, KD_MOST_SUBSTEP_DOUBLINGS);
}

static float passes_between(const kd_step *step, const kd_particle *particle, const kd_sweep *body) {
    float ratio = particle->mass / body->mass;
    float restitution = kd_maxf(body->material.restitution, particle->material.restitution);
    if (v3_length(v3_add_scaled(body->travel, -step->found.dt, particle->velocity)) <= kd_skin(step->world))
        return ratio / KD_EASY_MASS_RATIO;
    return kd_maxf(KD_BOUNCE_PASSES * restitution * kd_maxf(ratio, 1),
                   ratio > KD_EASY_PARTICLE_MASS_RATIO ? KD_PASSES_A_PARTICLE_MASS_RATIO * ratio : 0);
}

// A particle needs passes to strike a body that is held, as a body does; and a few to rest on a light one.
static void judge_particles_on_bodies(const kd_step *step) {
    const kd_collision *found = &step->found;
    for (const kd_index_pair *pair = found->solids_near_bodies.items;
         pair < KD_END(found->solids_near_bodies); pair++) {
        const kd_sweep *body = &found->sweeps[pair->b - found->first_body];
        const kd_particle *particle = kd_solid_source(step->world, &found->solids.items[pair->a]);
        kd_island *island = &step->islands.list.items[step->islands.island[pair->b]];
        island->may_bounce |= body->material.restitution + particle->material.restitution > 0;
        if ((island->has_contacts_of_bodies || body->has_joints) &&
            !(particle->flags & (KD_PINNED | KD_ANCHOR)))
            raise_to(&island->pass_doublings, passes_between(step, particle, body), KD_MOST_PASS_DOUBLINGS);
    }
}

static void obey_caps(const kd_step *step) {
    const kd_collision *found = &step->found;
    for (uint32_t node = 0; found->detour_of && node < found->first_kinematic; node++) {
        const kd_detour *detour = kd_detour_of(found, node);
        kd_island *island = &step->islands.list.items[step->islands.island[node]];
        while (detour && detour->is_capped && (float)(1 << island->substep_doublings) > detour->effort)
            island->substep_doublings--;
        island->is_capped |= detour && detour->is_capped;
        island->pass_doublings = detour && detour->has_one_pass ? 0 : island->pass_doublings;
    }
}

static bool is_affordable(const kd_island *island, int doublings) {
    return (uint64_t)island->work << doublings <= KD_MOST_ISLAND_WORK;
}

static void keep_within_bounds(kd_island *island) {
    while (island->substep_doublings + island->pass_doublings > 0 &&
           !is_affordable(island, island->substep_doublings + island->pass_doublings))
        --*(island->pass_doublings >= island->substep_doublings ? &island->pass_doublings
                                                                : &island->substep_doublings);
}

void kd_choose_effort(kd_step *step) {
    for (uint32_t node = 0; node < step->found.first_kinematic; node++)
        judge_node(step, node);
    judge_particles_on_bodies(step);
    obey_caps(step);
    for (uint32_t i = 0; i < step->islands.list.count; i++)
        keep_within_bounds(&step->islands.list.items[i]);
}

bool kd_can_take_more(const kd_island *island) {
    return !island->is_capped && island->substep_doublings < KD_MOST_SUBSTEP_DOUBLINGS &&
           is_affordable(island, island->substep_doublings + island->pass_doublings + 1);
}

uint32_t kd_effort_flags_after(const kd_island *island, uint32_t flags, float effort) {
    uint32_t doublings = (flags & KD_DOUBLINGS) >> KD_DOUBLINGS_SHIFT,
             easy_steps = (flags & KD_EASY_STEPS) >> KD_EASY_STEPS_SHIFT;
    uint8_t needed = 0;
    raise_to(&needed, effort, KD_MOST_SUBSTEP_DOUBLINGS);
    if (island->is_capped)
        return (uint32_t)island->substep_doublings << KD_DOUBLINGS_SHIFT;
    if (needed >= doublings || effort >= KD_EFFORT_TO_HALVE * (float)(1 << doublings))
        return (needed > doublings ? needed : doublings) << KD_DOUBLINGS_SHIFT;
    if (easy_steps < KD_STEPS_BEFORE_HALVING)
        easy_steps++;
    else
        doublings--;
    return doublings == 0 ? 0 : doublings << KD_DOUBLINGS_SHIFT | easy_steps << KD_EASY_STEPS_SHIFT;
}
