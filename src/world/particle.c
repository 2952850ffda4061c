#include "world/check.h"
#include "world/rigid/anchor.h"

kd_particle_def kd_particle_default(void) {
    return (kd_particle_def){.mass = 1, .material = KD_DEFAULT_MATERIAL, .filter = KD_DEFAULT_FILTER};
}

kd_status kd_world_add_particle(kd_world *world, const kd_particle_def *def, kd_id *particle) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    KD_REQUIRE_VECTOR(world, def->position, "def.position");
    KD_REQUIRE_VECTOR(world, def->velocity, "def.velocity");
    KD_REQUIRE_MASS(def->mass, "def.mass");
    KD_REQUIRE_SIZE(def->radius, "def.radius");
    KD_REQUIRE_SIZE(def->drag, "def.drag");
    KD_REQUIRE_MATERIAL(def->material, "def.material");
    uint32_t index;
    KD_TRY(kd_add(world, KD_KIND_PARTICLE, 0, def->user, &index));
    kd_particle *made = kd_particle_at(world, index);
    *made = (kd_particle){.slot = made->slot,
                          .position = kd_place_of(def->position),
                          .velocity = def->velocity,
                          .mass = def->mass,
                          .radius = def->radius,
                          .drag = def->drag,
                          .material = def->material,
                          .filter = def->filter,
                          .flags = def->pinned ? KD_PINNED : 0,
                          .first_link = KD_NONE};
    world->awake += !def->pinned;
    world->roster.stale = true;
    if (world->building != KD_NONE)
        kd_object_particles(world, world->building)[world->built++] =
            kd_id_of(world, KD_KIND_PARTICLE, index);
    kd_added(world, KD_KIND_PARTICLE, index, particle);
    return KD_OK;
}

static bool has_member(const kd_world *world, kd_kind kind, uint32_t constraint, uint32_t particle) {
    uint32_t count;
    const uint32_t *members = kd_kind_types[kind]->members(world, constraint, &count);
    for (uint32_t i = 0; i < count; i++)
        if (members[i] == particle)
            return true;
    return false;
}

static void removing_particle(kd_world *world, uint32_t index) {
    kd_particle *particle = kd_particle_at(world, index);
    kd_wake(world, index);
    kd_detach(world, index);
    while (particle->first_link != KD_NONE)
        kd_remove(world, KD_KIND_LINK, particle->first_link);
    for (kd_kind kind = 0; kind < KD_KIND_COUNT && particle->constraint_count > 0; kind++)
        KD_FOR_EACH (constraint, &world->contents.tables[kind])
            if (kd_kind_types[kind]->members && has_member(world, kind, constraint, index))
                kd_remove(world, kind, constraint);
    world->awake -= kd_is_awake(particle);
    world->roster.stale = true;
}

static void read_particle(const kd_world *world, uint32_t index, float alpha, kd_motion *motion) {
    const kd_particle *particle = kd_particle_at(world, index);
    motion->position = kd_drawn_at(particle, alpha);
    motion->velocity = particle->velocity;
    motion->mass = kd_own_mass(particle);
    motion->pinned = particle->flags & KD_PINNED;
    motion->asleep = particle->flags & KD_ASLEEP;
}

static void set_pinned(kd_world *world, kd_particle *particle, bool pinned) {
    if (pinned == ((particle->flags & KD_PINNED) != 0))
        return;
    world->awake += pinned ? -1 : 1;
    world->roster.stale = true;
    world->plan.stale |= kd_is_bound(particle);
    particle->flags =
        (particle->flags & (KD_PLACED | KD_CORE | KD_ANCHOR)) | (pinned ? KD_PINNED | KD_STIRRED : 0);
    if (pinned)
        particle->velocity = (kd_vec3){0};
}

// What a pin held may be asleep, in islands that the freed particle now joins.
void kd_particle_set_pinned(kd_world *world, uint32_t index, bool pinned) {
    if (!pinned && kd_particle_at(world, index)->flags & KD_PINNED)
        kd_wake_neighbours(world, index);
    set_pinned(world, kd_particle_at(world, index), pinned);
}

static kd_status change_particle(kd_world *world, uint32_t index, const kd_change *change) {
    kd_particle *particle = kd_particle_at(world, index);
    bool pinned = particle->flags & KD_PINNED;
    if (particle->flags & KD_ANCHOR && change->verb <= KD_SET_MASS && change->verb != KD_APPLY_FORCE)
        return kd_change_anchor(world, index, change);
    KD_REQUIRE(change->verb != KD_MOVE_TO || pinned,
               "only a pinned particle follows a path; pin it, or grab it");
    KD_REQUIRE(change->verb != KD_SET_SPIN, "a particle has no spin");
    kd_wake(world, index);
    switch (change->verb) {
    case KD_TELEPORT:
        particle->position = kd_place_of(change->vector);
        particle->moved = (kd_vec3){0};
        particle->flags = (particle->flags & ~KD_HAS_GOAL) | KD_PLACED;
        break;
    case KD_MOVE_TO:
        particle->goal = change->vector;
        particle->flags |= KD_HAS_GOAL;
        break;
    case KD_SET_VELOCITY:
        particle->velocity = change->vector;
        particle->flags &= ~(KD_HAS_GOAL | KD_ARRIVED);
        break;
    case KD_APPLY_FORCE: particle->force = v3_add(particle->force, change->vector); break;
    case KD_APPLY_IMPULSE:
        particle->velocity =
            v3_add_scaled(particle->velocity, pinned ? 0 : 1 / particle->mass, change->vector);
        break;
    case KD_SET_PINNED: kd_particle_set_pinned(world, index, change->pinned); break;
    case KD_SET_MASS:
        particle->mass = change->mass;
        world->plan.stale |= kd_is_bound(particle);
        break;
    case KD_SET_FILTER: particle->filter = change->filter; break;
    case KD_SET_MATERIAL: particle->material = change->material; break;
    default: break;
    }
    return KD_OK;
}

static bool particle_is_sound(const kd_world *world, uint32_t index) {
    const kd_particle *p = kd_particle_at(world, index);
    bool asleep = p->flags & KD_ASLEEP;
    if (p->flags & KD_ANCHOR && !kd_anchor_is_sound(world, p))
        return false;
    if (p->flags & KD_CORE &&
        !(kd_table_holds(KD_TABLE(world, BODY), p->body) && kd_body_at(world, p->body)->core == index))
        return false;
    return v3_is_finite(kd_place_round(p->position)) && v3_is_finite(p->velocity) && v3_is_finite(p->moved) &&
           v3_is_finite(p->force) && v3_is_finite(p->goal) &&
           kd_is_within(p->mass, KD_LEAST_MASS, KD_LARGEST) && kd_is_size(p->radius) && kd_is_size(p->drag) &&
           kd_is_material(p->material) && p->still_time >= 0 && p->calm_time >= 0 &&
           (!asleep ||
            (!(p->flags & KD_PINNED) && kd_table_holds(KD_TABLE(world, PARTICLE), p->next_sleeper)));
}

const kd_kind_type kd_particle_type = {.record_size = sizeof(kd_particle),
                                       .is_sound = particle_is_sound,
                                       .removing = removing_particle,
                                       .read = read_particle,
                                       .change = change_particle};
