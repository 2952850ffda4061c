// The world, as its own files see it.
//
// `contents` is all of its state. The rest is worked out from that and kept from step to step. How it is laid
// out may depend on history, but no result may: that is why a restored world replays bit for bit.
#pragma once

#include "base/memory.h"
#include "base/prefetch.h"
#include "kickdrift/world/things.h"
#include "world/geometry/tree.h"
#include "world/store/records.h"
#include "world/support/parallel.h"
#include "world/support/tuning.h"

#define KD_KIND_COUNT (KD_KIND_JOINT + 1)

// The table of shapes has no ids, and follows those of the kinds.
#define KD_SHAPES KD_KIND_COUNT
#define KD_TABLE_COUNT (KD_SHAPES + 1)

typedef enum kd_store_name {
    KD_STORE_PAIRS,
    KD_STORE_REMOVALS,
    KD_STORE_TENSIONS, // one for each slot of the links, kept apart so that a step need not visit the records
    KD_STORE_SENSING,  // the bodies that have sensor shapes, ascending
    KD_STORE_OVERLAPS, // what is in those
    KD_STORE_MOVERS,   // store/movers.h
    KD_STORE_COUNT,
} kd_store_name;

typedef struct kd_contents {
    kd_settings settings;
    kd_table tables[KD_TABLE_COUNT];
    kd_store stores[KD_STORE_COUNT];
} kd_contents;

// What is worked out for each slot of a kind. In these, 0 is none.
typedef struct kd_cache {
    uint32_t edge; // of a constraint or an anchor: the first of its own
    uint32_t proxy;
    uint32_t first_pair, pair_count; // those that it owns
    uint32_t removal;                // 1 + its place in KD_STORE_REMOVALS
    uint32_t step_index;             // while it is in a step, its place among the nodes or the solids of that
    uint32_t mark;                   // for a search that is under way
} kd_cache;

typedef struct kd_node_cache {
    kd_cache any;
    uint32_t awake_place;          // 1 + its place in the awake set
    uint32_t plan;                 // of its assembly
    uint32_t edges[2], degrees[2]; // the lists of its links, and of all else that is joined to it
    uint32_t colliding_links;
    float link_radius; // the greatest among those; negative until it is asked for
} kd_node_cache;

// An array that grows through the world's allocator.
#define KD_POOL(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

struct kd_world {
    kd_contents contents;
    kd_host host;
    kd_capacity capacity;
    kd_job_pool jobs;

    int growths; // in steps, apart from those of the arenas

    KD_POOL(uint32_t) shape_buckets; // store/shapes.h

    KD_POOL(struct kd_edge) edges; // graph/graph.h
    uint32_t free_edge, live_edges;

    KD_POOL(kd_thing) awake_set; // graph/awake.h
    bool awake_set_changed;
    int awake; // those of the set that are not pinned
    struct kd_wake_log *wake_log;
    kd_arena wake_memory;

    KD_POOL(uint64_t) plans; // graph/assembly.h

    kd_forest broad_phase; // collision/broad_phase.h

    uint32_t resting_pairs, dead_pairs; // collision/pairs.h
    int touches;

    KD_LIST(kd_world_event) events;

    uint32_t building; // the object that new things become part of, or KD_NONE
    uint32_t built;    // how many particles it has so far
};

// Makes a pool hold `wanted` items. False when out of memory.
#define KD_POOL_RESERVE(world, pool, wanted)                                                                 \
    ((wanted) <= (pool).capacity ||                                                                          \
     kd_grow_array(&(world)->host.allocator, &(pool).items, &(pool).capacity, wanted, sizeof *(pool).items))

#define KD_TABLE(world, KIND) (&(world)->contents.tables[KD_KIND_##KIND])

static inline bool kd_is_planar(const kd_world *world) {
    return world->contents.settings.dimensions == 2;
}

// A length or a speed of tuning.h, in the world's units.
static inline float kd_scaled(const kd_world *world, float metres) {
    return metres * world->contents.settings.units_per_meter;
}

static inline float kd_skin(const kd_world *world) {
    return kd_scaled(world, KD_SKIN);
}

static inline float kd_slop(const kd_world *world) {
    return KD_SLOP_IN_SKINS * kd_skin(world);
}

// Things that touch go on doing so until they are this far apart.
static inline float kd_touch_range(const kd_world *world) {
    return kd_skin(world);
}

// Records.

static inline void *kd_record(const kd_world *world, kd_kind kind, uint32_t index) {
    return kd_table_slot(&world->contents.tables[kind], index);
}

static inline kd_blob kd_blob_of(const kd_world *world, kd_kind kind, uint32_t index) {
    const kd_table *table = &world->contents.tables[kind];
    return table->blobs ? table->blobs[index] : (kd_blob){0};
}

static inline kd_slot *kd_slot_of(const kd_world *world, kd_thing thing) {
    return kd_record(world, kd_thing_kind(thing), kd_thing_index(thing));
}

static inline kd_cache *kd_cache_of(const kd_world *world, kd_thing thing) {
    return kd_table_cache(&world->contents.tables[kd_thing_kind(thing)], kd_thing_index(thing));
}

static inline kd_node *kd_node_of(const kd_world *world, kd_thing node) {
    return (kd_node *)kd_slot_of(world, node);
}

static inline kd_node_cache *kd_node_cache_of(const kd_world *world, kd_thing node) {
    return (kd_node_cache *)kd_cache_of(world, node);
}

// Of a body or a collider.
static inline kd_body *kd_body_of(const kd_world *world, kd_thing thing) {
    return (kd_body *)kd_slot_of(world, thing);
}

// A step visits bodies in the order of space, which the processor cannot foresee.
KD_ALWAYS_INLINE void kd_prefetch_body(const kd_world *world, kd_thing thing) {
    kd_prefetch_bytes(kd_body_of(world, thing), offsetof(kd_body, inertia_axes));
}

static inline kd_thing kd_particle_thing(uint32_t index) {
    return kd_thing_of(KD_KIND_PARTICLE, index);
}

static inline kd_thing kd_body_thing(uint32_t index) {
    return kd_thing_of(KD_KIND_BODY, index);
}

static inline kd_node_cache *kd_particle_cache(const kd_world *world, uint32_t index) {
    return (kd_node_cache *)KD_TABLE(world, PARTICLE)->caches + index;
}

static inline kd_node_cache *kd_body_cache(const kd_world *world, uint32_t index) {
    return (kd_node_cache *)KD_TABLE(world, BODY)->caches + index;
}

static inline bool kd_has_shape(kd_thing thing) {
    return kd_thing_kind(thing) == KD_KIND_BODY || kd_thing_kind(thing) == KD_KIND_COLLIDER;
}

static inline bool kd_is_disabled(const kd_world *world, kd_thing thing) {
    return kd_has_shape(thing) && kd_node_of(world, thing)->flags & KD_DISABLED;
}

static inline bool kd_is_node(kd_thing thing) {
    return kd_thing_kind(thing) == KD_KIND_PARTICLE || kd_has_shape(thing);
}

static inline uint32_t kd_node_count(const kd_world *world) {
    return KD_TABLE(world, PARTICLE)->live + KD_TABLE(world, BODY)->live + KD_TABLE(world, COLLIDER)->live;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KD_DEFINE_ACCESSOR(type, KIND)                                                                       \
    static inline type *type##_at(const kd_world *world, uint32_t index) {                                   \
        KD_ASSERT(index < KD_TABLE(world, KIND)->count);                                                     \
        return (type *)KD_TABLE(world, KIND)->records + index;                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

KD_DEFINE_ACCESSOR(kd_particle, PARTICLE)
KD_DEFINE_ACCESSOR(kd_link, LINK)
KD_DEFINE_ACCESSOR(kd_angle, ANGLE)
KD_DEFINE_ACCESSOR(kd_bend, BEND)
KD_DEFINE_ACCESSOR(kd_volume, VOLUME)
KD_DEFINE_ACCESSOR(kd_cluster, CLUSTER)
KD_DEFINE_ACCESSOR(kd_object, OBJECT)
KD_DEFINE_ACCESSOR(kd_grab, GRAB)
KD_DEFINE_ACCESSOR(kd_body, BODY)
KD_DEFINE_ACCESSOR(kd_joint, JOINT)

static inline float *kd_tensions(const kd_world *world) {
    return world->contents.stores[KD_STORE_TENSIONS].records;
}

static inline kd_id *kd_object_particles(const kd_world *world, uint32_t index) {
    return kd_blob_of(world, KD_KIND_OBJECT, index).data;
}

static inline uint32_t *kd_object_triangles(const kd_world *world, uint32_t index) {
    return (uint32_t *)(kd_object_particles(world, index) + kd_object_at(world, index)->particle_count);
}

// The particles of a volume or a cluster.
static inline uint32_t *kd_member_indices(const kd_world *world, kd_kind kind, uint32_t index) {
    return kd_blob_of(world, kind, index).data;
}

static inline uint32_t *kd_volume_triangles(const kd_world *world, uint32_t index) {
    return kd_member_indices(world, KD_KIND_VOLUME, index) + kd_volume_at(world, index)->particle_count;
}

static inline kd_vec3 *kd_cluster_shape(const kd_world *world, uint32_t index) {
    return (kd_vec3 *)(kd_member_indices(world, KD_KIND_CLUSTER, index) +
                       kd_cluster_at(world, index)->particle_count);
}

static inline kd_thing kd_held_thing(const kd_grab *grab) {
    return kd_thing_of((kd_kind)grab->held_kind, grab->held);
}

// Ids. From the low bits up, one is an index, a generation and a kind.

#define KD_KIND_SHIFT (KD_INDEX_BITS + KD_GENERATION_BITS)

static inline kd_id kd_id_of(const kd_world *world, kd_kind kind, uint32_t index) {
    const kd_slot *slot = kd_record(world, kind, index);
    return (kd_id)kind << KD_KIND_SHIFT | (kd_id)slot->generation << KD_INDEX_BITS | index;
}

static inline kd_id kd_thing_id(const kd_world *world, kd_thing thing) {
    return kd_id_of(world, kd_thing_kind(thing), kd_thing_index(thing));
}

static inline uint32_t kd_id_index(kd_id id) {
    return (uint32_t)(id % KD_MOST_THINGS);
}

static inline kd_thing kd_id_thing(kd_id id) {
    return kd_thing_of((kd_kind)(id >> KD_KIND_SHIFT), kd_id_index(id));
}

// The index of one of an object's particles, or KD_NONE if it was removed.
static inline uint32_t kd_object_member(const kd_world *world, kd_id id) {
    uint32_t index = kd_id_index(id);
    bool lives =
        kd_table_holds(KD_TABLE(world, PARTICLE), index) && kd_id_of(world, KD_KIND_PARTICLE, index) == id;
    return lives ? index : KD_NONE;
}
