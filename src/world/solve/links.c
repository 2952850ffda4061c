// The stage for all links that no earlier one has claimed: one Gauss-Seidel pass a substep, colour by colour.
#include "world/solve/links.h"

#include "world/solve/compliance.h"
#include "world/state.h"

#include <string.h>

typedef struct link_solver {
    kd_colouring colouring;
    uint32_t *link_in; // by batch * KD_BATCH + lane, or KD_NONE
    kd_link_batch *batches;
    kd_link_traits *traits; // by batch
    uint32_t *degree;       // by mover: how many links it has
    float springs_h;        // the substep that `springs` were worked out for
} link_solver;

static float inverse_mass(const kd_world *world, uint32_t mover) {
    return kd_inverse_mass(kd_particle_at(world, world->roster.particle_of[mover]));
}

void kd_fill_link_lane(const kd_world *world, kd_link_batch *batch, uint32_t lane, kd_bond ends,
                       float min_length, float max_length) {
    batch->a[lane] = KD_QUAD * ends.a;
    batch->b[lane] = KD_QUAD * ends.b;
    batch->min_length[lane] = min_length;
    batch->max_length[lane] = max_length;
    batch->mass[lane] = 1 / (inverse_mass(world, ends.a) + inverse_mass(world, ends.b));
}

static void load_range(uint32_t begin, uint32_t end, void *context) {
    const kd_link_run *run = context;
    const kd_place *origin = run->step->origin;
    for (kd_link_batch *batch = run->batches + begin; batch < run->batches + end; batch++) {
        // Loose particles come and go, and the spare mover follows them.
        for (int lane = KD_BATCH - 1; lane >= 0 && batch->mass[lane] == 0; lane--)
            batch->a[lane] = batch->b[lane] = KD_QUAD * run->spare;
        for (int lane = 0; lane < KD_BATCH; lane++) {
            kd_vec3 gap = kd_place_sub(origin[batch->b[lane] / KD_QUAD], origin[batch->a[lane] / KD_QUAD]);
            batch->gap[0][lane] = gap.x;
            batch->gap[1][lane] = gap.y;
            batch->gap[2][lane] = gap.z;
        }
        memset(batch->pulled, 0, sizeof batch->pulled);
    }
}

void kd_load_link_batches(const kd_world *world, kd_link_batch *batches, uint32_t count) {
    kd_link_run run = {.step = &world->step, .batches = batches, .spare = world->roster.count};
    kd_share_work(world, count, KD_BATCHES_WORTH_A_THREAD, load_range, &run);
}

static kd_bond movers_of(const kd_world *world, const kd_link *link) {
    return (kd_bond){world->roster.mover_of[link->ends[0]], world->roster.mover_of[link->ends[1]]};
}

static float even_share_of(const kd_world *world, const kd_link_batch *batch) {
    float share = inverse_mass(world, batch->a[0] / KD_QUAD);
    for (int lane = 0; lane < KD_BATCH; lane++)
        if (batch->mass[lane] == 0 || inverse_mass(world, batch->a[lane] / KD_QUAD) != share ||
            inverse_mass(world, batch->b[lane] / KD_QUAD) != share)
            return 0;
    return share;
}

static kd_status fill_batches(kd_world *world, link_solver *solver, const uint32_t *links) {
    kd_arena *memory = &world->plan.memory;
    uint32_t count = solver->colouring.batch_count;
    solver->link_in = solver->colouring.pair_in;
    solver->batches = KD_TAKE(memory, kd_link_batch, count);
    solver->traits = KD_TAKE(memory, kd_link_traits, count);
    for (uint32_t i = 0; i < count * KD_BATCH && !memory->failed; i++) {
        if (solver->link_in[i] == KD_NONE)
            continue;
        solver->link_in[i] = links[solver->link_in[i]];
        const kd_link *link = kd_link_at(world, solver->link_in[i]);
        kd_fill_link_lane(world, &solver->batches[i / KD_BATCH], i % KD_BATCH, movers_of(world, link),
                          link->min_length, link->max_length);
        if (link->compliance > 0 && !solver->traits[i / KD_BATCH].springs)
            solver->traits[i / KD_BATCH].springs = KD_TAKE(memory, kd_spring_batch, 1);
    }
    for (uint32_t i = 0; i < count && !memory->failed; i++)
        solver->traits[i].even_share = even_share_of(world, &solver->batches[i]);
    return memory->failed ? kd_out_of_memory() : KD_OK;
}

static kd_status plan_links(kd_world *world, void *self) {
    link_solver *solver = self;
    kd_plan *plan = &world->plan;
    kd_arena *scratch = &world->step.memory;
    uint32_t *links = KD_TAKE(scratch, uint32_t, plan->link_count), count = 0;
    kd_bond *pairs = KD_TAKE(scratch, kd_bond, plan->link_count);
    solver->degree = KD_TAKE(&plan->memory, uint32_t, world->roster.bound_count);
    if (!links || !pairs || !solver->degree)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < plan->link_count; i++) {
        kd_bond ends = movers_of(world, kd_link_at(world, plan->links[i]));
        solver->degree[ends.a]++;
        solver->degree[ends.b]++;
        if (!plan->link_claimed[plan->links[i]]) {
            links[count] = plan->links[i];
            pairs[count++] = ends;
        }
    }
    if (!kd_colour_pairs(&solver->colouring, pairs, count, world->roster.bound_count, &plan->memory, scratch))
        return kd_out_of_memory();
    return fill_batches(world, solver, links);
}

// Solves the force of compliance.h for the shortening s = force h^2 / mass, given C1 = (stretch now) - s.
static void tune_springs(const kd_world *world, const link_solver *solver, uint32_t index) {
    const kd_link_batch *batch = &solver->batches[index];
    const kd_vec4 *shift = world->step.shift;
    float h = world->step.h;
    for (uint32_t lane = 0; lane < KD_BATCH && batch->mass[lane] > 0; lane++) {
        const kd_link *link = kd_link_at(world, solver->link_in[index * KD_BATCH + lane]);
        uint32_t a = batch->a[lane] / KD_QUAD, b = batch->b[lane] / KD_QUAD;
        float mobility = shift[a].w * (float)solver->degree[a] + shift[b].w * (float)solver->degree[b];
        float lead = kd_link_lead(link->compliance, link->damping, mobility, h);
        float resistance = lead + link->compliance * batch->mass[lane] / (h * h);
        solver->traits[index].springs->of_old[lane] = (1 - lead) / resistance;
        solver->traits[index].springs->of_new[lane] = lead / resistance;
    }
}

static kd_status prepare_links(kd_world *world, void *self) {
    link_solver *solver = self;
    kd_load_link_batches(world, solver->batches, solver->colouring.batch_count);
    for (uint32_t i = 0; i < solver->colouring.batch_count && solver->springs_h != world->step.h; i++)
        if (solver->traits[i].springs)
            tune_springs(world, solver, i);
    solver->springs_h = world->step.h;
    return KD_OK;
}

static void solve_colours(kd_world *world, void *self) {
    const link_solver *solver = self;
    const uint32_t *first = solver->colouring.first_batch;
    kd_range_fn *kernel = KD_WIDE_SELECT(kd_links, world->host.simd)->solve_links;
    for (int colour = 0; first[colour] < solver->colouring.batch_count; colour++) {
        kd_link_run run = {&world->step, solver->batches + first[colour], solver->traits + first[colour]};
        uint32_t count = first[colour + 1] - first[colour];
        if (colour == KD_OVERFLOW_COLOUR)
            kd_links_0.solve_links(0, count, &run); // one lane after another
        else
            kd_share_work(world, count, KD_BATCHES_WORTH_A_THREAD, kernel, &run);
    }
}

typedef struct tension_job {
    kd_world *world;
    const link_solver *solver;
} tension_job;

static void write_range(uint32_t begin, uint32_t end, void *context) {
    const tension_job *job = context;
    float force_per_pull = kd_force_per_pull(&job->world->step);
    float *tensions = kd_tensions(job->world);
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t *links = job->solver->link_in + (size_t)i * KD_BATCH;
        const float *pulled = job->solver->batches[i].pulled;
        for (int lane = 0; lane < KD_BATCH; lane++)
            if (links[lane] != KD_NONE)
                tensions[links[lane]] = force_per_pull * pulled[lane];
    }
}

static void write_tensions(kd_world *world, void *self) {
    const link_solver *solver = self;
    kd_share_work(world, solver->colouring.batch_count, KD_BATCHES_WORTH_A_THREAD, write_range,
                  &(tension_job){world, solver});
}

const kd_stage kd_link_stage = {.size = sizeof(link_solver),
                                .plan = plan_links,
                                .prepare = prepare_links,
                                .solve = solve_colours,
                                .commit = write_tensions};
