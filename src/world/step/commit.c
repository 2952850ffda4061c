// Writes a step's results into the world. Nothing here can fail.
#include "world/step/step.h"

#include <stdatomic.h>

bool kd_prepare_commit(kd_step *step) {
    kd_arena *memory = &step->world->jobs.results;
    size_t breakables = 0;
    for (uint32_t i = 0; i < step->islands.assemblies.count; i++)
        breakables += KD_PLAN_COUNT(step->islands.assemblies.items[i].plan, KD_PLAN_BREAKABLES);
    step->placements = KD_TAKE_DIRTY(memory, kd_placement, step->found.holders.count);
    return step->placements &&
           KD_ROOM(memory, step->world->events, breakables + kd_most_rest_events(&step->found));
}

typedef struct storing {
    const kd_step *step;
    atomic_bool any_still, any_pins, any_box_grew;
} storing;

static inline void store_motion(const kd_islands *islands, uint32_t index, kd_node *node, float effort) {
    const kd_node_motion *motion = &islands->motions[index];
    uint32_t kept =
        node->flags & KD_DOUBLINGS || effort > 1
            ? kd_effort_flags_after(&islands->list.items[islands->island[index]], node->flags, effort)
            : 0;
    node->force = (kd_vec3){0};
    node->flags = (node->flags & ~(KD_PLACED | KD_HAS_LOAN | KD_DOUBLINGS | KD_EASY_STEPS)) | kept;
    if (node->flags & KD_ANCHOR) // it follows its body
        return;
    node->moved = motion->shift;
    node->position = kd_place_add(node->position, motion->shift);
    node->velocity = motion->velocity;
}

static void store_loan(kd_node *node, const kd_loan *loan) {
    node->flags |= KD_HAS_LOAN;
    node->loan = v3_min(v3_max(loan->linear, (kd_vec3){-KD_LARGEST, -KD_LARGEST, -KD_LARGEST}),
                        (kd_vec3){KD_LARGEST, KD_LARGEST, KD_LARGEST});
}

static void store_particles(uint32_t begin, uint32_t end, void *context) {
    storing *job = context;
    const kd_step *step = job->step;
    bool any_still = false;
    for (uint32_t node = begin; node < end; node++) {
        kd_particle *particle = kd_particle_at(step->world, kd_thing_index(step->found.nodes[node]));
        kd_node_motion *motion = &step->islands.motions[node];
        if (particle->flags & KD_PINNED) {
            kd_advance_pin(step->world, particle, step->found.dt);
            motion->traits = KD_ISLAND_IS_PIN;
            atomic_store_explicit(&job->any_pins, true, memory_order_relaxed);
            continue;
        }
        float onward = v3_dot(motion->shift, particle->moved);
        store_motion(&step->islands, node, particle, motion->effort);
        if (motion->has_loan)
            store_loan(particle, &step->islands.loans[node]);
        any_still |= kd_time_stillness(step, particle, motion, v3_dot(motion->shift, motion->shift), onward);
    }
    if (any_still)
        atomic_store(&job->any_still, true);
}

// Whether the box of its expected path still holds it.
static bool kept_to_path(const kd_sweep *sweep, const kd_node_motion *motion) {
    float spare = sweep->margin - (sweep->is_round ? 0 : sweep->reach * fabsf(motion->turn));
    kd_aabb path = kd_aabb_between((kd_vec3){0}, sweep->travel);
    return spare > 0 &&
           kd_aabb_holds(kd_aabb_grown(path, 0.9f * spare), (kd_aabb){motion->shift, motion->shift});
}

// Returns the product of its turn and its last.
static inline float store_turn(kd_body *body, const kd_node_motion *motion,
                               const kd_spatial_motion *spatial) {
    kd_vec3 turned = spatial ? spatial->angle : (kd_vec3){0, 0, motion->turn};
    float onward = v3_dot(turned, body->turned);
    body->spin = spatial ? spatial->spin : (kd_vec3){0, 0, motion->spin};
    body->turned = turned;
    body->torque = (kd_vec3){0};
    if (motion->turn != 0)
        body->rotation = spatial ? quat_normalised(quat_multiply(spatial->turn, body->rotation))
                                 : kd_quat_about_z(body->angle += motion->turn);
    return onward;
}

static void store_bodies(uint32_t begin, uint32_t end, void *context) {
    storing *job = context;
    const kd_step *step = job->step;
    bool any_still = false, any_box_grew = false;
    for (uint32_t i = begin; i < end; i++) {
        kd_prefetch_body(
            step->world,
            step->found.nodes[step->found.first_body + kd_min_u32(i + KD_PREFETCH_DISTANCE, end - 1)]);
        kd_thing thing = step->found.nodes[step->found.first_body + i];
        kd_body *body = kd_body_at(step->world, kd_thing_index(thing));
        kd_node_motion *motion = &step->islands.motions[step->found.first_body + i];
        const kd_sweep *sweep = &step->found.sweeps[i];
        float onward =
            v3_dot(motion->shift, body->node.moved) +
            store_turn(body, motion, step->found.spatial_motions ? &step->found.spatial_motions[i] : NULL) *
                sweep->reach * sweep->reach;
        store_motion(&step->islands, step->found.first_body + i, &body->node, step->found.runs[i].effort);
        bool slides_on = step->found.summaries[step->found.first_body + i].was_placed &&
                         motion->is_depenetrating && body->placed_time < KD_MOST_DEPENETRATION_TIME;
        body->node.flags |= slides_on ? KD_PLACED : 0;
        if (!step->found.runs[i].drops_on)
            body->node.flags &= ~KD_DROPS_THROUGH;
        body->placed_time = slides_on ? body->placed_time + step->found.dt : 0;
        if (motion->has_loan) {
            store_loan(&body->node, &step->islands.loans[step->found.first_body + i]);
            body->angular_loan = step->islands.loans[step->found.first_body + i].angular;
        }
        body->borne =
            motion->bears_particles ? step->islands.borne[step->found.first_body + i] : (kd_twist){0};
        float travel =
            motion->is_driven ? INFINITY : v3_length(motion->shift) + fabsf(motion->turn) * sweep->reach;
        any_still |= kd_time_stillness(step, &body->node, motion, travel * travel, onward);
        if (!kept_to_path(sweep, motion)) {
            *kd_proxy_box(step->world, thing) = kd_placement_of(step->world, thing).box;
            any_box_grew = true;
        }
    }
    if (any_still)
        atomic_store(&job->any_still, true);
    if (any_box_grew)
        atomic_store(&job->any_box_grew, true);
}

typedef struct assembly_storing {
    const kd_world *world;
    const kd_assembly *assembly;
} assembly_storing;

static void store_tensions(uint32_t begin, uint32_t end, void *context) {
    const assembly_storing *job = context;
    const uint32_t *links = KD_PLAN_ITEMS(job->assembly->plan, uint32_t, KD_PLAN_LINKS);
    float *tensions = kd_tensions(job->world);
    for (uint32_t i = begin; i < end; i++)
        tensions[links[i]] = job->assembly->tensions[i];
}

static void store_loads(uint32_t begin, uint32_t end, void *context) {
    const assembly_storing *job = context;
    for (uint32_t i = begin; i < end; i++)
        kd_joint_at(job->world, KD_PLAN_ITEMS(job->assembly->plan, uint32_t, KD_PLAN_JOINTS)[i])->loads =
            job->assembly->loads[i];
}

static void store_assembly(const kd_world *world, const kd_assembly *assembly) {
    assembly_storing job = {world, assembly};
    const kd_plan *plan = assembly->plan;
    kd_parallel_for(&world->jobs.workers, KD_PLAN_COUNT(plan, KD_PLAN_LINKS), 16 * KD_ROWS_WORTH_A_THREAD,
                    store_tensions, &job);
    kd_parallel_for(&world->jobs.workers, KD_PLAN_COUNT(plan, KD_PLAN_JOINTS), KD_ROWS_WORTH_A_THREAD,
                    store_loads, &job);
    for (uint32_t i = 0; i < KD_PLAN_COUNT(plan, KD_PLAN_ANCHORS); i++) {
        kd_particle *anchor = kd_node_of(world, KD_PLAN_ITEMS(plan, kd_thing, KD_PLAN_ANCHORS)[i]);
        kd_place was = anchor->position;
        kd_seat_anchor(world, anchor);
        anchor->moved = kd_place_sub(anchor->position, was);
    }
}

// While a pinned body moves, the box of its path holds it.
static void store_pinned(kd_step *step, bool any_pins) {
    kd_world *world = step->world;
    const kd_collision *found = &step->found;
    for (uint32_t node = found->first_kinematic; node < found->node_count; node++) {
        kd_body *body = kd_body_of(world, found->nodes[node]);
        kd_advance_pinned_body(world, body, found->dt);
        kd_update_awake_set(world, found->nodes[node]);
        if (!kd_is_active(&body->node))
            kd_update_proxy(world, found->nodes[node]);
    }
    for (uint32_t node = 0; any_pins && node < found->first_body; node++) {
        if (step->islands.motions[node].traits != KD_ISLAND_IS_PIN)
            continue;
        kd_particle *pin = kd_node_of(world, found->nodes[node]);
        if (pin->flags & KD_ANCHOR)
            kd_seat_anchor(world, pin);
        kd_update_awake_set(world, found->nodes[node]);
    }
}

static void find_placements(uint32_t begin, uint32_t end, void *context) {
    const kd_step *step = context;
    for (uint32_t i = begin; i < end; i++)
        step->placements[i] = kd_placement_of(step->world, step->found.holders.items[i]);
}

static void move_holders(kd_step *step) {
    const kd_indices *holders = &step->found.holders;
    uint32_t least =
        1 + (uint32_t)((uint64_t)KD_PARTICLES_WORTH_A_THREAD * holders->count / (step->found.first_body + 1));
    kd_parallel_for(&step->world->jobs.workers, holders->count, least, find_placements, step);
    for (uint32_t i = 0; i < holders->count; i++)
        kd_place_proxy_before_refit(step->world, holders->items[i], step->placements[i]);
    if (holders->count > 0)
        kd_forest_refit(&step->world->broad_phase, KD_LAYER_MOVING_SOLIDS);
}

static void move_hands(kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, GRAB)) {
        kd_grab *grab = kd_grab_at(world, index);
        grab->moved = v3_sub(grab->goal, grab->hand);
        grab->hand = grab->goal;
    }
}

static void count_effort(kd_step *step) {
    for (const kd_island *island = step->islands.list.items; island < KD_END(step->islands.list); island++) {
        int substeps = (int)step->world->contents.settings.substeps << island->substep_doublings;
        step->counts.hard_islands += island->substep_doublings + island->pass_doublings > 0;
        step->counts.most_substeps =
            substeps > step->counts.most_substeps ? substeps : step->counts.most_substeps;
    }
    step->world->contents.settings.last_step = step->counts;
}

void kd_commit(kd_step *step) {
    kd_world *world = step->world;
    const kd_collision *found = &step->found;
    storing job = {step};
    kd_commit_pairs(&step->pairs);
    kd_report_waking(step);
    kd_parallel_for(&world->jobs.workers, found->first_body, KD_PARTICLES_WORTH_A_THREAD, store_particles,
                    &job);
    kd_parallel_for(&world->jobs.workers, found->first_kinematic - found->first_body,
                    KD_BODIES_WORTH_A_THREAD, store_bodies, &job);
    for (uint32_t i = 0; i < step->islands.assemblies.count; i++)
        store_assembly(world, &step->islands.assemblies.items[i]);
    if (atomic_load(&job.any_box_grew))
        kd_forest_refit(&world->broad_phase, KD_LAYER_AWAKE);
    if (atomic_load(&job.any_still))
        kd_put_islands_to_sleep(step);
    store_pinned(step, atomic_load(&job.any_pins));
    move_holders(step);
    move_hands(world);
    count_effort(step);
    kd_break_constraints(step);
    kd_finish_movers(world, found->dt, &step->mover_paths);
    kd_update_sensors(world);
    world->contents.settings.time += step->dt;
    world->contents.settings.steps++;
}
