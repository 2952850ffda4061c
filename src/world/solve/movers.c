// Particles into a step's arrays, through their free motion, and back.
#include "world/solve/movers.h"

#include "base/drag.h"
#include "base/memory.h"
#include "world/state.h"

#define MOVERS_WORTH_A_THREAD 2048

kd_vec3 kd_pin_velocity(const kd_particle *pin, float dt) {
    if (pin->flags & KD_HAS_GOAL)
        return v3_scale(1 / dt, kd_place_sub(kd_place_of(pin->goal), pin->position));
    return pin->flags & KD_ARRIVED ? (kd_vec3){0} : pin->velocity;
}

typedef struct mover_start {
    kd_place origin;
    float inverse_mass, decay;
    kd_vec3 velocity, kick;
} mover_start;

static inline void load_mover(const kd_step *step, uint32_t mover, mover_start start) {
    step->origin[mover] = start.origin;
    step->shift[mover] = (kd_vec4){.w = start.inverse_mass};
    step->before[mover] = (kd_vec4){0};
    step->velocity[mover] = (kd_vec4){start.velocity};
    step->decay[mover] = (kd_vec4){{start.decay, start.decay, start.decay}};
    step->kick[mover] = (kd_vec4){start.kick};
}

static void load_range(uint32_t begin, uint32_t end, void *context) {
    kd_world *world = context;
    const kd_settings *settings = &world->contents.settings;
    kd_step *step = &world->step;
    float drag = 0;
    kd_drag over_substep = kd_drag_over(drag, step->h);
    for (uint32_t mover = begin; mover < end; mover++) {
        const kd_particle *particle = kd_particle_at(world, world->roster.particle_of[mover]);
        if (particle->flags & KD_PINNED) {
            kd_vec3 velocity = kd_pin_velocity(particle, step->dt);
            load_mover(step, mover,
                       (mover_start){particle->position, .velocity = velocity, .kick = velocity});
            continue;
        }
        if (particle->drag != drag) {
            drag = particle->drag;
            over_substep = kd_drag_over(drag, step->h);
        }
        float inverse_mass = 1 / particle->mass, decay = (float)over_substep.decay;
        kd_vec3 pull = v3_add_scaled(v3_add_scaled(settings->gravity, inverse_mass, particle->force), drag,
                                     settings->wind);
        load_mover(step, mover,
                   (mover_start){particle->position, inverse_mass, decay, particle->velocity,
                                 v3_scale((float)over_substep.reach, pull)});
    }
}

kd_status kd_load_movers(kd_world *world) {
    kd_step *step = &world->step;
    uint32_t count = world->roster.count, room = (uint32_t)kd_round_up(count + 1, KD_MOVERS_A_LINE);
    step->origin = KD_TAKE_DIRTY(&step->memory, kd_place, room);
    step->shift = KD_TAKE_DIRTY(&step->memory, kd_vec4, room);
    step->before = KD_TAKE_DIRTY(&step->memory, kd_vec4, room);
    step->velocity = KD_TAKE_DIRTY(&step->memory, kd_vec4, room);
    step->decay = KD_TAKE_DIRTY(&step->memory, kd_vec4, room);
    step->kick = KD_TAKE_DIRTY(&step->memory, kd_vec4, room);
    step->touching = KD_TAKE(&step->memory, bool, count + 1);
    if (step->memory.failed)
        return kd_out_of_memory();
    kd_share_work(world, count, MOVERS_WORTH_A_THREAD, load_range, world);
    for (uint32_t spare = count; spare < room; spare++)
        load_mover(step, spare, (mover_start){0});
    return KD_OK;
}

static void run_on_lines(kd_world *world, kd_range_fn *kernel) {
    uint32_t lines = (world->roster.first_core + KD_MOVERS_A_LINE - 1) / KD_MOVERS_A_LINE;
    kd_share_work(world, lines, MOVERS_WORTH_A_THREAD / KD_MOVERS_A_LINE, kernel, &world->step);
}

// Unless a stage relaxes them, the velocities can wait for the next substep's kick, which saves a sweep.
void kd_kick_and_drift(kd_world *world) {
    const kd_mover_kernels *kernels = KD_WIDE_SELECT(kd_movers, world->host.simd);
    bool waiting = world->step.substep > 0 && !world->step.relaxes_movers;
    run_on_lines(world, waiting ? kernels->derive_kick_and_drift : kernels->kick_and_drift);
}

void kd_derive_velocities(kd_world *world) {
    if (world->step.relaxes_movers || world->step.substep + 1 == world->step.substeps)
        run_on_lines(world, KD_WIDE_SELECT(kd_movers, world->host.simd)->derive_velocities);
}

kd_status kd_check_movers(kd_world *world) {
    const kd_step *step = &world->step;
    bool finite = kd_return_to_cores(world);
    for (uint32_t mover = 0; mover < world->roster.count; mover++)
        finite &= isfinite(v3_dot(step->shift[mover].xyz, step->velocity[mover].xyz)) != 0;
    if (!finite)
        KD_FAIL(KD_CODE_NOT_FINITE, "the motion would no longer be finite, so the step was not taken; "
                                    "look for a huge force or speed");
    return KD_OK;
}

static void store_pin(kd_particle *pin, float dt) {
    bool had_goal = pin->flags & KD_HAS_GOAL;
    pin->velocity = kd_pin_velocity(pin, dt);
    pin->moved = v3_scale(dt, pin->velocity);
    pin->position = had_goal ? kd_place_of(pin->goal) : kd_place_add(pin->position, pin->moved);
    pin->flags = (pin->flags & ~(KD_HAS_GOAL | KD_ARRIVED | KD_STIRRED)) | (had_goal ? KD_ARRIVED : 0);
}

static void store_range(uint32_t begin, uint32_t end, void *context) {
    kd_world *world = context;
    const kd_step *step = &world->step;
    for (uint32_t mover = begin; mover < end; mover++) {
        kd_particle *particle = kd_particle_at(world, world->roster.particle_of[mover]);
        particle->force = (kd_vec3){0};
        particle->flags &= ~KD_PLACED;
        if (particle->flags & KD_PINNED) {
            store_pin(particle, step->dt);
            continue;
        }
        particle->moved = step->shift[mover].xyz;
        particle->position = kd_place_add(particle->position, particle->moved);
        particle->velocity = step->velocity[mover].xyz;
    }
}

void kd_store_movers(kd_world *world) {
    kd_share_work(world, world->roster.count, MOVERS_WORTH_A_THREAD, store_range, world);
}
