// The world, as its own files see it.
//
// `contents` is all of its state. Everything else is worked out from that, and must come out the same
// whether it was kept from the last step or made anew: that is why a restored world replays bit for bit.
#pragma once

#include "base/status.h"
#include "base/vec3.h"
#include "base/workers.h"
#include "kickdrift/world/particles.h"
#include "world/collide/nearby.h"
#include "world/kinds.h"
#include "world/records.h"
#include "world/solve/stage.h"

typedef struct kd_contents {
    kd_settings settings;
    kd_table tables[KD_KIND_COUNT];
    kd_store stores[KD_STORE_COUNT];
} kd_contents;

struct kd_world {
    kd_contents contents;
    kd_host host;
    kd_capacity capacity;
    kd_workers workers;

    kd_roster roster;
    kd_plan plan;
    kd_step step;
    kd_nearby nearby;

    uint32_t building; // the object that new things become part of, or KD_NONE
    uint32_t built;    // how many particles it has so far
    int awake;         // particles
    int growths;       // in steps, apart from those of the arenas
};

void kd_contents_release(kd_contents *contents, const kd_allocator *allocator);
bool kd_settings_are_sound(const kd_settings *settings);

// After `contents` was replaced by sound ones, or a step failed: works out the rest again. It cannot fail.
void kd_world_reindex(kd_world *world);

#define KD_TABLE(world, KIND) (&(world)->contents.tables[KD_KIND_##KIND])

static inline void *kd_record(const kd_world *world, kd_kind kind, uint32_t index) {
    return kd_table_slot(&world->contents.tables[kind], index);
}

static inline kd_blob kd_blob_of(const kd_world *world, kd_kind kind, uint32_t index) {
    const kd_table *table = &world->contents.tables[kind];
    return table->blobs ? table->blobs[index] : (kd_blob){0};
}

static inline kd_particle *kd_particle_at(const kd_world *world, uint32_t index) {
    return (kd_particle *)KD_TABLE(world, PARTICLE)->records + index;
}

// Where it was, `alpha` of the way through the last step.
static inline kd_vec3 kd_drawn_at(const kd_particle *particle, float alpha) {
    return kd_place_round(kd_place_add(particle->position, v3_scale(alpha - 1, particle->moved)));
}

// The mass that its user gave it.
static inline float kd_own_mass(const kd_particle *particle) {
    return particle->flags & KD_ANCHOR ? particle->anchor.own_mass : particle->mass;
}

static inline float kd_inverse_mass(const kd_particle *particle) {
    return particle->flags & KD_PINNED ? 0 : 1 / particle->mass;
}

void kd_particle_set_pinned(kd_world *world, uint32_t index, bool pinned);

static inline kd_link *kd_link_at(const kd_world *world, uint32_t index) {
    return (kd_link *)KD_TABLE(world, LINK)->records + index;
}

// One for each slot of the links' table. They are kept apart, so that a step need not visit the records.
static inline float *kd_tensions(const kd_world *world) {
    return world->contents.stores[KD_STORE_TENSIONS].records;
}

static inline void kd_recount_tensions(kd_world *world) {
    world->contents.stores[KD_STORE_TENSIONS].count = KD_TABLE(world, LINK)->count;
}

static inline bool kd_is_planar(const kd_world *world) {
    return world->contents.settings.dimensions == 2;
}

// What a spring can give back of the work that stretched it (measure.c). `mobility` is how fast a unit force
// would accelerate the stretch; an estimate will do.
double kd_spring_energy(const kd_world *world, double stretch, double compliance, double mobility);

// Ids, adding and removing (ids.c).

kd_id kd_id_of(const kd_world *world, kd_kind kind, uint32_t index);

static inline uint32_t kd_id_index(kd_id id) {
    return (uint32_t)(id % KD_MOST_THINGS);
}

// Fails if `world` is NULL, the id stale, or its kind not `kind`. KD_KIND_NONE takes any.
kd_status kd_find(const kd_world *world, kd_id id, kd_kind kind, uint32_t *index);

// A zeroed record, which is part of the object being built. Check all arguments first; fill the record in;
// then call kd_added, which gives out the id and tells the record's `members`.
kd_status kd_add(kd_world *world, kd_kind kind, size_t blob_size, uint64_t user, uint32_t *index);
void kd_added(kd_world *world, kd_kind kind, uint32_t index, kd_id *id);
void kd_remove(kd_world *world, kd_kind kind, uint32_t index);

// For a call that fails halfway: removes a thing that it added, and leaves no trace in the table.
void kd_retract(kd_world *world, kd_kind kind, uint32_t index);

// Links (link.c).

static inline uint32_t kd_next_link(const kd_world *world, uint32_t link, uint32_t particle) {
    const kd_link *record = kd_link_at(world, link);
    return record->next[record->ends[1] == particle];
}

static inline uint32_t kd_other_end(const kd_link *link, uint32_t particle) {
    return link->ends[link->ends[0] == particle];
}

#define KD_FOR_EACH_LINK(link, world, particle)                                                              \
    for (uint32_t link = kd_particle_at(world, particle)->first_link; (link) != KD_NONE;                     \
         (link) = kd_next_link(world, link, particle))

uint32_t kd_link_between(const kd_world *world, uint32_t a, uint32_t b); // or KD_NONE
void kd_link_attach(kd_world *world, uint32_t link);

// Sleep (sleep.c).

static inline bool kd_is_awake(const kd_particle *particle) {
    return !(particle->flags & (KD_PINNED | KD_ASLEEP));
}

static inline bool kd_is_bound(const kd_particle *particle) {
    return particle->first_link != KD_NONE || particle->constraint_count > 0;
}

// Wakes a particle's island and restarts its wait for sleep. Of a pin, the next step wakes the neighbours.
void kd_wake(kd_world *world, uint32_t particle);

// Wakes at once all that is joined to a pin.
void kd_wake_neighbours(kd_world *world, uint32_t pin);

// Wakes it, and has the plan made again: call it when a constraint on it, or its mass or pin, changes.
void kd_unsettle(kd_world *world, uint32_t particle);

// Lists a particle and all that links and constraints join to it, short of pins, and returns how many.
// `joined` has room for two numbers a slot of the table. It `hangs` if a pin holds any of them.
uint32_t kd_list_joined(kd_world *world, uint32_t particle, uint32_t *joined, bool *hangs);

// Objects (object.c). Between these two calls, all that is added becomes part of a new object, which must get
// exactly `particles` particles. `kd_object_end` returns `status`, and on failure retracts it all.
kd_status kd_object_begin(kd_world *world, uint32_t particles, uint32_t triangles, uint64_t user);
kd_status kd_object_end(kd_world *world, kd_status status, kd_id *id);

static inline kd_object *kd_object_at(const kd_world *world, uint32_t index) {
    return kd_record(world, KD_KIND_OBJECT, index);
}

static inline kd_id *kd_object_particles(const kd_world *world, uint32_t index) {
    return kd_blob_of(world, KD_KIND_OBJECT, index).data;
}

static inline uint32_t *kd_object_triangles(const kd_world *world, uint32_t index) {
    return (uint32_t *)(kd_object_particles(world, index) + kd_object_at(world, index)->particle_count);
}
