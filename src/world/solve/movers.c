// Particles into a step's arrays, through their free motion, and back.
#include "world/solve/movers.h"

#include "base/drag.h"
#include "world/state.h"

#define MOVERS_WORTH_A_THREAD 2048

kd_vec3 kd_pin_velocity(const kd_particle *pin, float dt) {
    if (pin->flags & KD_HAS_GOAL)
        return v3_scale(1 / dt, kd_place_sub(kd_place_of(pin->goal), pin->position));
    return pin->flags & KD_ARRIVED ? (kd_vec3){0} : pin->velocity;
}

static void load_range(uint32_t begin, uint32_t end, void *context) {
    kd_world *world = context;
    const kd_settings *settings = &world->contents.settings;
    kd_step *step = &world->step;
    float drag = 0;
    kd_drag over_substep = kd_drag_over(drag, step->h);
    for (uint32_t mover = begin; mover < end; mover++) {
        const kd_particle *particle = kd_particle_at(world, world->roster.particle_of[mover]);
        step->origin[mover] = particle->position;
        if (particle->flags & KD_PINNED) {
            step->kick[mover].xyz = step->velocity[mover].xyz = kd_pin_velocity(particle, step->dt);
            continue;
        }
        if (particle->drag != drag) {
            drag = particle->drag;
            over_substep = kd_drag_over(drag, step->h);
        }
        float inverse_mass = 1 / particle->mass, decay = (float)over_substep.decay;
        kd_vec3 pull = v3_add_scaled(v3_add_scaled(settings->gravity, inverse_mass, particle->force), drag,
                                     settings->wind);
        step->shift[mover].w = inverse_mass;
        step->velocity[mover].xyz = particle->velocity;
        step->decay[mover].xyz = (kd_vec3){decay, decay, decay};
        step->kick[mover].xyz = v3_scale((float)over_substep.reach, pull);
    }
}

kd_status kd_load_movers(kd_world *world) {
    kd_step *step = &world->step;
    uint32_t count = world->roster.count;
    step->origin = KD_TAKE(&step->memory, kd_place, count + 1);
    step->shift = KD_TAKE(&step->memory, kd_vec4, count + 1);
    step->before = KD_TAKE(&step->memory, kd_vec4, count + 1);
    step->velocity = KD_TAKE(&step->memory, kd_vec4, count + 1);
    step->decay = KD_TAKE(&step->memory, kd_vec4, count + 1);
    step->kick = KD_TAKE(&step->memory, kd_vec4, count + 1);
    step->touching = KD_TAKE(&step->memory, bool, count + 1);
    if (step->memory.failed)
        return kd_out_of_memory();
    kd_share_work(world, count, MOVERS_WORTH_A_THREAD, load_range, world);
    return KD_OK;
}

static void run_on_lines(kd_world *world, kd_range_fn *kernel) {
    uint32_t lines = (world->roster.first_core + KD_MOVERS_A_LINE - 1) / KD_MOVERS_A_LINE;
    kd_share_work(world, lines, MOVERS_WORTH_A_THREAD / KD_MOVERS_A_LINE, kernel, &world->step);
}

void kd_kick_and_drift(kd_world *world) {
    run_on_lines(world, KD_WIDE_SELECT(kd_movers, world->host.simd)->kick_and_drift);
}

void kd_derive_velocities(kd_world *world) {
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
