// Numbers that sum up a world.
#include "base/float_mode.h"
#include "base/hash.h"
#include "world/rigid/body.h"
#include "world/solve/compliance.h"

kd_world_stats kd_world_get_stats(const kd_world *world) {
    if (!world)
        return (kd_world_stats){0};
    const kd_settings *settings = &world->contents.settings;
    return (kd_world_stats){
        .time = settings->time,
        .steps = settings->steps,
        .particles = (int)(KD_TABLE(world, PARTICLE)->live - KD_TABLE(world, BODY)->live),
        .links = (int)KD_TABLE(world, LINK)->live,
        .bodies = (int)KD_TABLE(world, BODY)->live,
        .awake = world->awake,
        .contacts = kd_count_touches(world),
        .broken_links = (int)settings->broken_links,
        .joints = (int)KD_TABLE(world, JOINT)->live,
        .broken_joints = (int)settings->broken_joints,
        .growths = world->growths + world->roster.memory.growths + world->plan.memory.growths +
                   world->step.memory.growths + world->nearby.memory.growths +
                   world->nearby.sleeper_memory.growths,
    };
}

// The stretch of a spring too stiff for the substep is mostly the solver's error, and comes back as no more
// than a speed of stretch / h. So the implicit share of mobility h^2 adds to the compliance.
double kd_spring_energy(const kd_world *world, double stretch, double compliance, double mobility) {
    const kd_settings *settings = &world->contents.settings;
    double h = settings->steps > 0 ? settings->time / (double)settings->steps / settings->substeps : 0;
    double give = mobility * h * h;
    if (give > 1e-9 * compliance)
        compliance += give * kd_implicit_share((float)(compliance / give));
    return stretch * stretch / (2 * compliance);
}

static double link_energy(const kd_world *world, const kd_link *link) {
    const kd_particle *a = kd_particle_at(world, link->ends[0]), *b = kd_particle_at(world, link->ends[1]);
    float length = v3_length(kd_place_sub(b->position, a->position));
    return kd_spring_energy(world, length - kd_clampf(length, link->min_length, link->max_length),
                            link->compliance, kd_inverse_mass(a) + kd_inverse_mass(b));
}

double kd_world_energy(const kd_world *world) {
    if (!world)
        return 0;
    kd_float_mode mode = kd_float_mode_suspend();
    kd_vec3 gravity = world->contents.settings.gravity;
    double energy = 0;
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *particle = kd_particle_at(world, index);
        kd_place at = particle->position;
        float square = particle->flags & KD_PINNED ? 0 : v3_dot(particle->velocity, particle->velocity);
        if (!(particle->flags & KD_ANCHOR))
            energy +=
                particle->mass * (square / 2 - (gravity.x * at.x + gravity.y * at.y + gravity.z * at.z));
    }
    KD_FOR_EACH (index, KD_TABLE(world, LINK))
        if (kd_link_at(world, index)->compliance > 0)
            energy += link_energy(world, kd_link_at(world, index));
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++)
        if (kd_kind_types[kind] && kd_kind_types[kind]->energy)
            KD_FOR_EACH (index, &world->contents.tables[kind])
                energy += kd_kind_types[kind]->energy(world, index);
    kd_float_mode_resume(mode);
    return energy;
}

uint64_t kd_world_hash(const kd_world *world) {
    uint64_t hash = KD_HASH_START;
    if (!world)
        return hash;
    kd_float_mode mode = kd_float_mode_suspend();
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *p = kd_particle_at(world, index);
        const double numbers[] = {p->position.x, p->position.y, p->position.z,
                                  p->velocity.x, p->velocity.y, p->velocity.z};
        hash = kd_hash_doubles(hash, numbers, 6);
    }
    KD_FOR_EACH (index, KD_TABLE(world, BODY))
        hash = kd_hash_doubles(
            hash, (double[]){kd_body_at(world, index)->angle, kd_body_at(world, index)->spin}, 2);
    kd_float_mode_resume(mode);
    return hash;
}
