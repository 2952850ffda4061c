// The contacts of bodies: the candidates that the narrow phase confirms, with the forces of the last step.
#include "world/collision/candidates.h"
#include "world/collision/pairs.h"

typedef struct job_output {
    const kd_thing *disturbed;
    uint32_t count;
} job_output;

typedef struct search_jobs {
    kd_collision *found;
    const kd_indices *only;
    uint32_t count;      // of nodes
    job_output *outputs; // by job
} search_jobs;

// A body whose contacts are being made.
typedef struct owner {
    const kd_world *world;
    kd_thing thing;
    const kd_sweep *sweep;
    const kd_pair *old, *old_end; // those of its last step's pairs that are yet to be passed
    kd_contact_run *run;
    float yield; // how far a contact sinks, for each unit of force over mass
    float gravity, squared_effort, most_squared_effort;
} owner;

// NULL if the pair is new.
static inline const kd_pair *find_old_pair(owner *body, const kd_candidate *candidate) {
    const kd_pair wanted = {candidate->other, .parts = {candidate->parts.a, candidate->parts.b}};
    for (; body->old < body->old_end; body->old++) {
        if (body->old->a == wanted.a && body->old->parts[0] == wanted.parts[0] &&
            body->old->parts[1] == wanted.parts[1])
            return kd_was_removed(body->world, wanted.a) ? NULL : body->old++;
        if (!kd_pair_precedes(body->old, &wanted))
            break;
    }
    return NULL;
}

// Only what is round rolls, and it resists by its radius.
static float rolling_arm(const kd_sweep *body, uint32_t index) {

    kd_part part = kd_geometry_part(body->geometry, index);
    return body->rolling_resistance *
           (part.type == KD_PART_CYLINDER ? kd_cylinder_radius(&part) : part.radius);
}

static bool is_faceted(const kd_sweep *body, uint32_t index) {
    kd_part part = kd_geometry_part(body->geometry, index);
    return part.radius == 0 && part.type != KD_PART_CYLINDER;
}

// A real corner touches over a small patch. Without that, a rock that is wedged between two others would
// swing for ever.
static void resist_pivoting(const kd_sweep *a, const kd_sweep *b, kd_body_contact *contact) {
    float thickness = kd_thinner_of(a, b);
    if (v3_largest(v3_sub(a->turn, b->turn)) > KD_LEAST_PIVOTING && is_faceted(a, contact->pair.parts[0]) &&
        is_faceted(b, contact->pair.parts[1]))
        contact->rolling_arm =
            kd_maxf(KD_CORNER_PATCH * thickness * kd_minf(contact->friction, 1), contact->rolling_arm);
}

// A one-way surface stops only what is on its side of it. `normal` points out of it, in the world's axes.
static bool lets_pass(owner *body, const kd_sweep *own, const kd_surface_record *surface, kd_vec3 normal,
                      bool is_deep) {
    if (!kd_is_one_way(surface))
        return false;
    if (is_deep || !kd_stops_at(surface, kd_into_sweep(own, normal)))
        return true;
    body->run->drops_on |= body->sweep->drops_through;
    return body->sweep->drops_through;
}

// For sides whose shapes have surfaces of their own. False if one lets the other pass.
static bool apply_surfaces(owner *body, const kd_sweep *a, kd_touch touch, bool touched, kd_pair *pair,
                           kd_material *material) {
    const kd_world *world = body->world;
    kd_surface_record of_a = kd_surface_of_part(world, kd_body_of(world, pair->a), pair->parts[0]),
                      of_b = kd_surface_of_part(world, kd_body_of(world, pair->b), pair->parts[1]);
    *material = kd_mix_materials(of_a.material, of_b.material);
    pair->belt = v3_sub(kd_belt_velocity(kd_out_of_sweep(a, of_a.velocity), touch.normal),
                        kd_belt_velocity(kd_out_of_sweep(body->sweep, of_b.velocity), touch.normal));
    bool is_deep = !touched && touch.separation < -KD_ONE_WAY_DEPTH_IN_SKINS * kd_skin(world);
    return !lets_pass(body, a, &of_a, touch.normal, is_deep) &&
           !lets_pass(body, body->sweep, &of_b, v3_scale(-1, touch.normal), is_deep);
}

// False if there is to be none after all.
KD_ALWAYS_INLINE bool fill_contact(owner *body, const kd_narrow_phase *narrow, const kd_candidate *candidate,
                                   uint32_t pair, kd_body_contact *contact) {
    const kd_sweep *a = candidate->theirs;
    kd_material material = kd_mix_materials(a->material, body->sweep->material);
    const kd_pair *old = find_old_pair(body, candidate);
    if (a->has_surfaces | body->sweep->has_surfaces &&
        !apply_surfaces(body, a, kd_touch_of(narrow, pair), old, &contact->pair, &material))
        return false;
    // Nothing can resist a mover, so with friction its jump would drag a crate up and jam it.
    contact->friction = a->is_mover ? 0 : material.friction;
    contact->restitution = material.restitution;
    contact->rolling_arm = a->rolling_resistance + body->sweep->rolling_resistance == 0
                               ? 0
                               : kd_maxf(rolling_arm(a, contact->pair.parts[0]),
                                         rolling_arm(body->sweep, contact->pair.parts[1]));
    kd_set_manifold(narrow, pair, a, old, contact);
    if (!narrow->planar && old && contact->separation < 0 && body->sweep->angle < KD_MOST_PIVOTING)
        resist_pivoting(a, body->sweep, contact);
    return true;
}

static inline bool are_unlike(const kd_sweep *a, const kd_sweep *b) {
    return kd_maxf(a->mass, b->mass) > KD_EASY_MASS_RATIO * kd_minf(a->mass, b->mass);
}

// Then whatever holds it bounces too, and a blow comes back through it with no need of passes.
static bool returns_blows(const kd_sweep *body, float restitution) {
    return body->material.restitution >= restitution && !body->has_joints && !body->has_surfaces;
}

static bool may_strike(const kd_world *world, const kd_sweep *a, const kd_sweep *b, kd_vec3 normal) {
    return a->is_tracked || b->is_tracked || v3_dot(normal, v3_sub(a->travel, b->travel)) > kd_skin(world);
}

// A blow needs passes in proportion to the masses if those are unlike, or if a bounce must come back through
// whatever holds the lighter.
static void note_impact(owner *body, const kd_sweep *a, const kd_body_contact *contact) {
    const kd_sweep *b = body->sweep;
    if (!may_strike(body->world, a, b, contact->normal))
        return;
    float ratio = kd_maxf(a->mass, b->mass) / kd_minf(a->mass, b->mass), bounce = contact->restitution;
    float share = are_unlike(a, b) ? kd_maxf(1, KD_BOUNCE_PASSES * bounce)
                  : returns_blows(a, bounce) && returns_blows(b, bounce) ? 0
                                                                         : KD_BOUNCE_PASSES * bounce;
    body->run->may_bounce |= bounce > 0;
    body->run->passes = kd_maxf(body->run->passes, ratio * share);
}

// The square of the effort that would keep a contact from sinking too far. It is a spring whose stiffness
// follows the lighter mass, and the square of the substeps.
static float squared_effort_for(const owner *body, const kd_body_contact *contact, float load, float mass,
                                float thickness) {
    bool may_be_column = contact->point_count > 1 && body->gravity > 0 && !body->sweep->has_joints;
    float weights = may_be_column ? kd_minf(load / (mass * body->gravity), KD_TALLEST_COLUMN) : 0;
    return load * body->yield / (mass * thickness) *
           kd_maxf(1 / KD_MOST_SINKING, weights * weights / KD_MOST_COLUMN_SINKING);
}

// A spring that is made much stiffer while it is pressed throws its load. So the effort for a load only
// doubles from step to step.
static inline void note_load(owner *body, const kd_sweep *a, const kd_body_contact *contact, float load) {
    const kd_sweep *b = body->sweep;
    float mass = a->is_pinned ? b->mass : kd_minf(a->mass, b->mass), thickness = kd_thinner_of(a, b);
    if (load * body->yield * (KD_TALLEST_COLUMN * KD_TALLEST_COLUMN) >
        KD_EFFORT_TO_HALVE * KD_EFFORT_TO_HALVE * KD_MOST_COLUMN_SINKING * mass * thickness)
        body->squared_effort =
            kd_maxf(body->squared_effort, kd_minf(squared_effort_for(body, contact, load, mass, thickness),
                                                  body->most_squared_effort));
}

// The effort for the weight of a heavy body is there before it has sunk in.
static void note_weight(owner *body, const kd_sweep *a, const kd_body_contact *contact) {
    const kd_sweep *b = body->sweep;
    float weight = (a->mass > b->mass ? a->mass : -b->mass) *
                   v3_dot(contact->normal, body->world->contents.settings.gravity);
    body->squared_effort =
        kd_maxf(body->squared_effort,
                squared_effort_for(body, contact, weight, kd_minf(a->mass, b->mass), kd_thinner_of(a, b)));
}

// A sensor is judged after the step, wherever the body then is.
KD_ALWAYS_INLINE bool gives_contact(const kd_narrow_phase *narrow, uint32_t kind, uint32_t pair) {
    return kind >= KD_CONTACT_SENSOR ? kind == KD_CONTACT_SENSOR
                                     : kd_pair_touches(narrow, pair) || kd_pair_is_kept_hidden(narrow, pair);
}

KD_ALWAYS_INLINE void add_contact(owner *body, const kd_narrow_phase *narrow, const kd_candidate *candidate,
                                  uint32_t pair) {
    kd_contact_key key = candidate->key;
    const kd_sweep *theirs = candidate->theirs;
    kd_body_contact *contact = kd_contact_after(body->run->contacts, body->run->count, narrow->planar);
    bool senses = key.partner_kind == KD_CONTACT_SENSOR;
    contact->pair = (kd_pair){
        candidate->other, body->thing, {candidate->parts.a, candidate->parts.b}, senses ? KD_PAIR_SENSED : 0};
    if (!senses) {
        if (!fill_contact(body, narrow, candidate, pair, contact))
            return;
        key.is_tracked = theirs->is_tracked | body->sweep->is_tracked;
        key.has_two_points = (contact->point_count > 1) | key.is_tracked;
        key.bounces = contact->restitution > 0;

        note_load(body, theirs, contact, kd_contact_load(contact, narrow->planar));
        if (key.partner_kind != KD_CONTACT_FREE) {
            key.partner = contact->separation > body->sweep->margin;
        } else if (are_unlike(theirs, body->sweep)) {
            note_weight(body, theirs, contact);
            note_impact(body, theirs, contact);
        } else if (key.bounces) {
            note_impact(body, theirs, contact);
        }
    }
    body->run->keys[body->run->count++] = key;
}

KD_ALWAYS_INLINE void note_wall(kd_contact_run *run, const kd_narrow_phase *narrow, uint32_t kind,
                                uint32_t pair) {
    float overlap = kd_pair_touches(narrow, pair) ? -kd_touch_of(narrow, pair).separation : 0;
    run->wall_overlap = kind == KD_CONTACT_FIXED ? kd_maxf(run->wall_overlap, kd_maxf(overlap, 0)) : INFINITY;
}

// Only what would get a contact wakes a sleeper. That joins their islands, so neighbours cannot keep waking
// each other in turn. Returns how many contacts there are.
KD_ALWAYS_INLINE uint32_t sift(kd_candidates *all, const kd_narrow_phase *narrow) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->list.count; i++) {
        uint32_t kind = all->list.items[i].key.partner_kind;
        count += gives_contact(narrow, kind, i);
        if (kind == KD_CONTACT_SLEEPER && kd_pair_touches(narrow, i))
            KD_PUSH(all->memory, all->disturbed, all->list.items[i].other);
    }
    return count;
}

// `planar` is a constant, so that each copy leaves out the other's work.
KD_ALWAYS_INLINE void make_contacts(kd_job *job, kd_candidates *all, const uint32_t *nodes, uint32_t count,
                                    bool planar) {
    const kd_collision *found = all->found;
    const kd_settings *settings = &found->world->contents.settings;
    kd_narrow_phase narrow = all->narrow;
    narrow.planar = planar;
    uint32_t total = sift(all, &narrow);
    kd_contact_run next = {kd_job_take_result(job, total, kd_contact_size(planar)),
                           kd_job_take_result(job, total, sizeof *next.keys), .wall_overlap = -1};
    if (job->scratch->failed)
        return;
    float radians = KD_CONTACT_RADIANS * (float)settings->substeps / found->dt;
    owner body = {found->world, .yield = 2 / (radians * radians), .gravity = v3_length(settings->gravity)};
    for (uint32_t i = 0, at = 0; i < count && nodes[i] < found->first_collider; i++) {
        body.thing = found->nodes[nodes[i]];
        body.sweep = &found->sweeps[nodes[i] - found->first_body];
        body.old = kd_pairs_of(body.world, body.thing, &body.old_end);
        body.squared_effort = 0;
        body.most_squared_effort = (float)(4 << 2 * found->summaries[nodes[i]].doublings);
        *(body.run = &found->runs[nodes[i] - found->first_body]) = next;
        for (; at < all->ends[i]; at++) {
            const kd_candidate *candidate = &all->list.items[at];
            if (candidate->theirs->is_wall)
                note_wall(body.run, &narrow, candidate->key.partner_kind, at);
            if (gives_contact(&narrow, candidate->key.partner_kind, at))
                add_contact(&body, &narrow, candidate, at);
        }
        body.run->effort = sqrtf(body.squared_effort);
        next.contacts = kd_contact_after(next.contacts, body.run->count, planar);
        next.keys += body.run->count;
    }
}

static void search_job(kd_job *job, uint32_t index, void *context) {
    search_jobs *jobs = context;
    const kd_collision *found = jobs->found;
    uint32_t begin = index * KD_BODIES_A_JOB, node_count = kd_min_u32(jobs->count - begin, KD_BODIES_A_JOB),
             nodes[KD_BODIES_A_JOB];
    for (uint32_t i = 0; i < node_count; i++)
        nodes[i] = jobs->only ? jobs->only->items[begin + i] : found->first_body + begin + i;
    kd_candidates all = {found, job->scratch, .narrow = kd_narrow_phase_of(found->world)};
    kd_find_candidates(&all, nodes, node_count);
    if (!kd_take_manifolds(&all.narrow, job->scratch, all.narrow.count))
        return;
    kd_collide_pairs(&all.narrow);
    for (uint32_t i = 0; i < all.on_seams.count; i++) {
        uint32_t own = all.on_seams.items[i], first = own > 0 ? all.ends[own - 1] : 0;
        kd_mend_seams(&all.narrow, first, all.ends[own] - first);
    }
    if (all.narrow.planar)
        make_contacts(job, &all, nodes, node_count, true);
    else
        make_contacts(job, &all, nodes, node_count, false);
    jobs->outputs[index] = (job_output){
        kd_job_keep(job, all.disturbed.items, all.disturbed.count, sizeof(kd_thing)), all.disturbed.count};
}

bool kd_find_body_contacts(kd_collision *found, const kd_indices *only) {
    kd_world *world = found->world;
    kd_arena *memory = &world->jobs.results;
    uint32_t count = only ? only->count : found->node_count - found->first_body,
             job_count = (count + KD_BODIES_A_JOB - 1) / KD_BODIES_A_JOB;
    search_jobs jobs = {found, only, count, KD_TAKE_DIRTY(memory, job_output, job_count)};
    if (!only)
        found->runs = KD_TAKE_DIRTY(memory, kd_contact_run, found->first_collider - found->first_body);
    if (memory->failed || !kd_run_jobs(&world->jobs, 0, job_count, search_job, &jobs))
        return false;
    for (const job_output *output = jobs.outputs; output < jobs.outputs + job_count; output++) {
        for (const kd_thing *thing = output->disturbed; thing < output->disturbed + output->count; thing++) {
            if (kd_has_shape(*thing))
                kd_rouse(found, *thing);
            else
                KD_PUSH(memory, found->resting_holders, *thing);
        }
    }
    return !memory->failed;
}
