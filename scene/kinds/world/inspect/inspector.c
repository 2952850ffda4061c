#include "scene/kinds/world/inspect/inspector.h"

#include "world/collide/solids.h"
#include "world/rigid/joint.h"

#include <stdio.h>
#include <stdlib.h>

// What a substep of each costs, with its contacts, beside that of a bare particle or link.
#define SOLID_EFFORT 10
#define BODY_EFFORT 12

// What the scene names is the body, and not its core or the anchors that hold links to it.
static kd_id named_whole(const inspector *eye, kd_id id) {
    if (kd_id_kind(id) != KD_KIND_PARTICLE || eye->name_of(eye->names, id))
        return id;
    const kd_particle *particle = kd_particle_at(eye->world, kd_id_index(id));
    return particle->flags & (KD_CORE | KD_ANCHOR) ? kd_id_of(eye->world, KD_KIND_BODY, particle->body) : id;
}

void inspect_label(const inspector *eye, kd_id id, char label[LABEL_SIZE]) {
    const char *name = eye->name_of(eye->names, named_whole(eye, id));
    if (!name && kd_id_kind(id) == KD_KIND_COLLIDER)
        snprintf(label, LABEL_SIZE, "colliders.%u", (unsigned)kd_id_index(id));
    else
        snprintf(label, LABEL_SIZE, "%s", name ? name : "an unnamed link");
}

static double spin_energy(const kd_world *world, const kd_particle *particle) {
    if (!(particle->flags & KD_CORE))
        return 0;
    const kd_body *body = kd_body_at(world, particle->body);
    return 0.5 * body->inertia * body->spin * body->spin;
}

static void weigh(const kd_world *world, inspection *seen) {
    kd_vec3 gravity = world->contents.settings.gravity;
    kd_box bounds = {KD_EVERYWHERE.high, KD_EVERYWHERE.low};
    seen->stored_energy = kd_world_energy(world);
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *particle = kd_particle_at(world, index);
        if (particle->flags & KD_ANCHOR)
            continue;
        kd_place at = particle->position;
        kd_vec3 point = kd_place_round(at);
        bounds = kd_box_union(bounds, kd_box_grown((kd_box){point, point}, particle->radius));
        seen->stored_energy += particle->mass * (gravity.x * at.x + gravity.y * at.y + gravity.z * at.z);
        if (particle->flags & KD_PINNED)
            continue;
        seen->mass += particle->mass;
        seen->awake_mass += kd_is_awake(particle) ? particle->mass : 0;
        seen->kinetic_energy += 0.5 * particle->mass * v3_dot(particle->velocity, particle->velocity) +
                                spin_energy(world, particle);
    }
    seen->stored_energy = fmax(0, seen->stored_energy - seen->kinetic_energy);
    seen->size = seen->mass > 0 ? v3_length(v3_sub(bounds.high, bounds.low)) : 0;
}

static double effort_of(const kd_world *world) {
    double effort = BODY_EFFORT * ((double)KD_TABLE(world, BODY)->live + KD_TABLE(world, JOINT)->live);
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *particle = kd_particle_at(world, index);
        effort += particle->radius > 0 && !(particle->flags & KD_CORE) ? SOLID_EFFORT : 1;
    }
    KD_FOR_EACH (index, KD_TABLE(world, LINK))
        effort += kd_link_at(world, index)->flags & KD_LINK_COLLIDES ? SOLID_EFFORT : 1;
    return effort;
}

bool inspector_look(inspector *eye, double dt, bool has_acted, inspection *seen) {
    const kd_world *world = eye->world;
    const kd_settings *settings = &world->contents.settings;
    kd_world_stats stats = kd_world_get_stats(world);
    *seen = (inspection){.substeps = (int)settings->substeps,
                         .chain_rounds = (int)settings->chain_rounds,
                         .tethers = settings->tethers,
                         .sleep = settings->sleep,
                         .can_vibrate = stats.links + stats.joints > 0 || KD_TABLE(world, CLUSTER)->live > 0,
                         .gravity = v3_length(settings->gravity),
                         .skin = kd_skin(world),
                         .effort = effort_of(world)};
    weigh(world, seen);

    if (!eye->scratch.allocator && !kd_arena_init(&eye->scratch, &world->host.allocator, 0))
        return false;
    kd_arena_rewind(&eye->scratch);
    bool is_slack = false, overlaps = false;
    if (!inspect_stretch(eye, &seen->stretch, &is_slack) ||
        !inspect_passages(eye, (float)dt, seen, &overlaps))
        return false;

    seen->supply_speed = inspect_supply_speed(world, (float)seen->size);
    seen->was_struck = has_acted || !eye->has_parted || inspect_has_pressure(world);
    seen->is_supplied = seen->was_struck || seen->supply_speed > 0;
    if (!eye->has_parted)
        eye->has_parted = !overlaps && !is_slack && !inspect_limits_are_amiss(world, kd_skin(world));
    return true;
}

void inspector_release(inspector *eye) {
    if (eye->scratch.allocator)
        kd_arena_release(&eye->scratch);
    free(eye->entries);
}
