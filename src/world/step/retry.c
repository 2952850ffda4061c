// Judges an attempt at a step. An island is solved again if one of its nodes left its expected path and ran
// into something, if it needed far more substeps than it had, or if its energy went wrong. Large islands are
// left as they are, so that a pile cannot stall a frame.
#include "world/collision/strays.h"
#include "world/step/step.h"
#include "world/support/sort.h"

typedef struct review {
    kd_step *step;
    kd_collision *found;
    kd_arena *scratch;
    kd_indices neighbours;
    const kd_energy_balance *energies; // once they are needed
} review;

static kd_island *island_of(const review *r, uint32_t node) {
    return &r->step->islands.list.items[r->step->islands.island[node]];
}

static bool is_small(const kd_island *island) {
    return island->work <= KD_MOST_RETRIED_WORK;
}

static void add_detour(const review *r, uint32_t node, kd_detour detour) {
    const kd_detour *last = kd_detour_of(r->found, node);
    detour.node = r->found->nodes[node];
    detour.margin = kd_maxf(detour.margin, last ? last->margin : 0);
    detour.has_one_pass |= last && last->has_one_pass;
    if (last && !detour.is_capped) {
        detour.effort = last->is_capped ? last->effort : kd_maxf(detour.effort, last->effort);
        detour.is_capped = last->is_capped;
    }
    island_of(r, node)->is_retried = true;
    kd_add_detour(r->found, node, detour);
}

// So that it goes no further than its own thickness in a substep.
static float effort_for(const review *r, float travel, float thickness) {
    return travel / (thickness * (float)r->found->world->contents.settings.substeps);
}

// Bodies.

// The awake bodies that one may meet on a detour, ascending. False if any is in a large island.
static bool list_neighbours(review *r, uint32_t node, const kd_detour *detour) {
    const kd_world *world = r->found->world;
    kd_sweep sweep = kd_detoured(kd_sweep_of(world, r->found->nodes[node], r->found->dt), detour);
    r->neighbours.count = 0;
    KD_FOR_EACH_OVERLAP (other, &world->broad_phase, KD_LAYER_BIT(AWAKE), kd_sweep_bounds(&sweep)) {
        if (other == r->found->nodes[node] ||
            !kd_filters_meet(sweep.filter, kd_node_of(world, other)->filter))
            continue;
        if (!is_small(island_of(r, kd_cache_of(world, other)->step_index)))
            return false;
        KD_PUSH(r->scratch, r->neighbours, other);
    }
    return kd_sort_indices(r->scratch, r->neighbours.items, r->neighbours.count);
}

// What a body may strike may go on, a little less far, and strike more. Foreseeing that saves attempts.
static void send_body_on_detour(review *r, uint32_t first, kd_detour detour) {
    const kd_collision *found = r->found;
    struct {
        uint32_t node;
        kd_detour detour;
    } queue[KD_MOST_KNOCK_ONS] = {{first, detour}};
    for (uint32_t i = 0, count = 1; i < count; i++) {
        const kd_detour *own = &queue[i].detour, *last = kd_detour_of(found, queue[i].node);
        const kd_sweep *striker = &found->sweeps[queue[i].node - found->first_body];
        if ((i > 0 && last && last->margin >= own->margin) || !list_neighbours(r, queue[i].node, own))
            continue;
        add_detour(r, queue[i].node, *own);
        for (uint32_t k = 0; k < r->neighbours.count; k++) {
            uint32_t node = kd_cache_of(found->world, r->neighbours.items[k])->step_index;
            const kd_sweep *struck = &found->sweeps[node - found->first_body];
            kd_vec3 apart = kd_place_sub(struck->centre, striker->centre);
            float gap = kd_maxf(v3_length(apart) - striker->reach - struck->reach, 0);
            float way = KD_KNOCK_ON_SHARE * (v3_length(own->travel) + own->margin - gap) *
                        kd_minf(2 * striker->mass / (striker->mass + struck->mass), 1);
            bool is_queued = false;
            for (uint32_t at = 0; at < count; at++)
                is_queued |= queue[at].node == node;
            island_of(r, node)->is_retried = true; // it may own their pair
            if (way <= struck->margin || is_queued || count == KD_MOST_KNOCK_ONS)
                continue;
            queue[count].node = node;
            queue[count++].detour = (kd_detour){
                .travel = struck->travel, .margin = way, .effort = effort_for(r, way, struck->thickness)};
        }
    }
}

// The second bounce of a step was off a plane that was laid for a path which the first had changed.
static uint8_t *count_bounces(const review *r) {
    const kd_collision *found = r->found;
    uint8_t *counts = KD_TAKE(r->scratch, uint8_t, found->first_kinematic);
    for (uint32_t node = found->first_body; counts && node < found->first_kinematic; node++) {
        const kd_contact_run *run = &found->runs[node - found->first_body];
        for (uint32_t i = 0; run->may_bounce && i < run->count; i++) {
            const kd_body_contact *contact = kd_contact_after(run->contacts, i, kd_is_planar(found->world));
            if (!run->keys[i].bounces || run->keys[i].is_tracked || contact->impulse == 0 ||
                contact->restitution < KD_LIVELY_RESTITUTION ||
                contact->separation < found->sweeps[node - found->first_body].margin)
                continue;
            counts[node] += counts[node] < 2;
            if (run->keys[i].partner_kind == KD_CONTACT_FREE)
                counts[run->keys[i].partner] += counts[run->keys[i].partner] < 2;
        }
    }
    return counts;
}

// For the spin that it ends with.
static float tumbling_effort(const review *r, uint32_t node) {
    return kd_effort_to_tumble(r->found->world, &r->found->sweeps[node - r->found->first_body],
                               r->step->islands.motions[node].spin * r->found->dt);
}

static bool tumbles_too_fast(const review *r, uint32_t node) {
    const kd_island *island = island_of(r, node);
    return r->found->spatial_motions &&
           tumbling_effort(r, node) > KD_EFFORT_SHORTFALL * (float)(1 << island->substep_doublings) &&
           kd_can_take_more(island);
}

static void review_bodies(review *r) {
    const kd_collision *found = r->found;
    const kd_node_motion *motions = r->step->islands.motions;
    const uint8_t *bounces = count_bounces(r);
    kd_indices offenders = {0};
    for (uint32_t node = found->first_body; bounces && node < found->first_kinematic; node++)
        if (island_of(r, node)->is_fresh && is_small(island_of(r, node)) &&
            (bounces[node] > 1 || tumbles_too_fast(r, node) ||
             kd_unforeseen_whip(found, motions, node) > 2 * KD_MOST_UNTRACKED_WHIP ||
             kd_body_ran_into_something(found, motions, node, r->scratch)))
            KD_PUSH(r->scratch, offenders, found->nodes[node]);
    kd_sort_indices(r->scratch, offenders.items, offenders.count);
    for (uint32_t i = 0; i < offenders.count; i++) {
        uint32_t node = kd_cache_of(found->world, offenders.items[i])->step_index;
        const kd_sweep *sweep = &found->sweeps[node - found->first_body];
        kd_detour detour = kd_detour_taken(found, motions, node);
        float fastest = kd_maxf(v3_length(kd_node_of(found->world, offenders.items[i])->velocity),
                                v3_length(motions[node].velocity));
        detour.effort =
            kd_maxf(effort_for(r, fastest * found->dt, sweep->thickness), tumbling_effort(r, node));
        send_body_on_detour(r, node, detour);
    }
}

// Particles.

static bool is_stray(const review *r, uint32_t node) {
    const kd_island *island = island_of(r, node);
    return island->is_fresh && is_small(island) &&
           kd_particle_strayed(r->found, r->step->islands.motions, node);
}

// Once an island is to be solved again, all its strays get their detours.
static void review_particles(review *r) {
    const kd_collision *found = r->found;
    const kd_node_motion *motions = r->step->islands.motions;
    bool may_meet = found->has_thick_particles ||
                    KD_TABLE(found->world, BODY)->live + KD_TABLE(found->world, COLLIDER)->live > 0;
    bool *strays = may_meet ? KD_TAKE_DIRTY(r->scratch, bool, found->first_body) : NULL, any = false;
    for (uint32_t node = 0; strays && node < found->first_body; node++)
        any |= strays[node] = is_stray(r, node);
    for (uint32_t i = 0; any && i < found->moving_solids; i++) {
        kd_island *island = island_of(r, kd_node_of_solid(found, i));
        if (island->is_fresh && !island->is_retried && kd_solid_ran_into_something(found, motions, strays, i))
            island->is_retried = true;
    }
    for (uint32_t node = 0; any && node < found->first_body; node++)
        if (strays[node] && island_of(r, node)->is_retried)
            add_detour(r, node, kd_detour_taken(found, motions, node));
}

// Energy.

// Of a node's island; all zero when out of memory.
static kd_energy_balance balance_of(review *r, uint32_t node) {
    if (!r->energies)
        r->energies = kd_balance_energies(r->step, r->scratch);
    return r->energies ? r->energies[r->step->islands.island[node]] : (kd_energy_balance){0};
}

// A share of its kinetic energy, plus that of a speed.
static float leeway_of(const review *r, kd_energy_balance balance, float share, float speed) {
    speed = kd_scaled(r->found->world, speed);
    return share * balance.kinetic + balance.mass * speed * speed / 2;
}

// Along the path that it had.
static kd_detour same_way(const review *r, uint32_t node) {
    const kd_detour *last = kd_detour_of(r->found, node);
    kd_vec3 travel = v3_scale(r->found->dt, kd_node_of(r->found->world, r->found->nodes[node])->velocity);
    return last ? *last : (kd_detour){.travel = travel, .margin = KD_SPARE_TRAVEL * v3_largest(travel)};
}

static void review_substep_energy(review *r) {
    for (uint32_t node = 0; node < r->found->first_body; node++) {
        const kd_island *island = island_of(r, node);
        if (!island->is_fresh || island->is_retried || island->substep_doublings == 0)
            continue;
        kd_energy_balance balance = balance_of(r, node);
        if (balance.gain <= leeway_of(r, balance, KD_MOST_GAIN_SHARE, KD_MOST_GAIN_SPEED))
            continue;
        kd_detour detour = same_way(r, node);
        detour.effort = kd_maxf((float)(1 << island->substep_doublings) / 4, 1);
        detour.is_capped = true;
        add_detour(r, node, detour);
        island_of(r, node)->is_fresh = false; // its strays mean nothing
    }
}

// Passes keep what has bounced parting at given speeds, which in a wedge or through a lever may take any
// energy. With one pass there are only collisions of two things alone, which give none.
static void review_bounce_energy(review *r) {
    const kd_world *world = r->found->world;
    bool any = false;
    for (const kd_island *island = r->step->islands.list.items; island < KD_END(r->step->islands.list);
         island++)
        any |= island->is_fresh && island->may_bounce && island->pass_doublings > 0;
    for (uint32_t i = 0; any && i < world->awake_set.count; i++) {
        uint32_t node = kd_cache_of(world, world->awake_set.items[i])->step_index;
        kd_island *island =
            node >= r->found->first_body && node < r->found->first_kinematic ? island_of(r, node) : NULL;
        if (!island || !island->is_fresh || !island->may_bounce || island->pass_doublings == 0 ||
            !is_small(island))
            continue;
        kd_energy_balance balance = balance_of(r, node);
        if (balance.is_driven ||
            balance.gain <= leeway_of(r, balance, KD_MOST_BOUNCE_GAIN_SHARE, KD_MOST_BOUNCE_GAIN_SPEED))
            continue;
        kd_detour detour = same_way(r, node);
        detour.has_one_pass = true;
        add_detour(r, node, detour);
        island->is_fresh = false;
    }
}

// A light body that heavy ones snap taut swings too fast for its substeps, and energy jumps either way. A
// spring or a damper may be the cause instead, so more are tried only once.
static void review_linkage_energy(review *r) {
    const kd_islands *islands = &r->step->islands;
    for (const kd_assembly *assembly = islands->assemblies.items; assembly < KD_END(islands->assemblies);
         assembly++) {
        kd_island *island = &islands->list.items[assembly->island];
        if (!assembly->is_direct || !island->is_fresh || !is_small(island) || !kd_can_take_more(island))
            continue;
        kd_thing body =
            KD_PLAN_ITEMS(assembly->plan, kd_thing, KD_PLAN_NODES)[assembly->plan->free_particles];
        uint32_t node = kd_cache_of(r->found->world, body)->step_index;
        kd_detour detour = same_way(r, node);
        kd_energy_balance balance = balance_of(r, node);
        float error = island->has_contacts_of_bodies ? balance.gain : fabsf(balance.gain);
        if (balance.is_driven || detour.effort >= KD_EFFORT_FOR_A_SNAP ||
            error <= leeway_of(r, balance, KD_MOST_GAIN_SHARE, KD_MOST_LINKAGE_GAIN_SPEED))
            continue;
        detour.effort = KD_EFFORT_FOR_A_SNAP * (float)(1 << island->substep_doublings);
        add_detour(r, node, detour);
    }
}

static void review_effort(review *r) {
    const kd_collision *found = r->found;
    for (uint32_t node = 0; node < found->first_body; node++) {
        const kd_island *island = island_of(r, node);
        float effort = r->step->islands.motions[node].effort;
        if (!island->is_fresh || effort <= KD_EFFORT_SHORTFALL * (float)(1 << island->substep_doublings) ||
            !kd_can_take_more(island))
            continue;
        kd_detour detour = kd_detour_taken(found, r->step->islands.motions, node);
        detour.effort = effort;
        add_detour(r, node, detour);
    }
}

bool kd_review_attempt(kd_step *step) {
    review r = {step, &step->found, kd_job_pool_scratch(&step->world->jobs)};
    uint32_t before = step->detours.count;
    review_substep_energy(&r);
    review_bounce_energy(&r);
    review_linkage_energy(&r);
    review_effort(&r);
    review_bodies(&r);
    review_particles(&r);
    step->world->jobs.results.failed |= r.scratch->failed;
    return step->detours.count > before;
}
