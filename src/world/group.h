// Volumes and clusters: constraints on any number of particles, whose indices begin their blobs.
#pragma once

#include "kickdrift/world/soft.h"
#include "world/state.h"

// In 3D its blob goes on with three uint32_t for each triangle, which count among its particles.
typedef struct kd_volume {
    kd_slot slot;
    uint32_t particle_count, triangle_count;
    float winding; // 1 if it runs anticlockwise seen from outside, or else -1
    float rest, pressure, compliance, damping;
    uint32_t unused;
} kd_volume;

// Its blob goes on with a kd_vec3 for each particle: where it lay from the first, at rest.
typedef struct kd_cluster {
    kd_slot slot;
    uint32_t particle_count;
    float compliance, damping;
    uint32_t unused;
} kd_cluster;

_Static_assert(sizeof(kd_volume) == 48 && sizeof(kd_cluster) == 32, "records have no padding");

static inline uint32_t *kd_group_particles(const kd_world *world, kd_kind kind, uint32_t index) {
    return kd_blob_of(world, kind, index).data;
}

static inline kd_volume *kd_volume_at(const kd_world *world, uint32_t index) {
    return kd_record(world, KD_KIND_VOLUME, index);
}

static inline uint32_t *kd_volume_triangles(const kd_world *world, uint32_t index) {
    return kd_group_particles(world, KD_KIND_VOLUME, index) + kd_volume_at(world, index)->particle_count;
}

static inline kd_cluster *kd_cluster_at(const kd_world *world, uint32_t index) {
    return kd_record(world, KD_KIND_CLUSTER, index);
}

static inline kd_vec3 *kd_cluster_shape(const kd_world *world, uint32_t index) {
    return (kd_vec3 *)(kd_group_particles(world, KD_KIND_CLUSTER, index) +
                       kd_cluster_at(world, index)->particle_count);
}

// In the fit of a cluster of this mass. A pin all but decides it.
static inline double kd_cluster_weight(const kd_particle *particle, double mass) {
    return particle->flags & KD_PINNED ? 1e6 * mass : particle->mass;
}

// Where a member is, from the first.
static inline kd_vec3 kd_group_arm(const kd_world *world, const uint32_t *particles, uint32_t member) {
    return kd_place_sub(kd_particle_at(world, particles[member])->position,
                        kd_particle_at(world, particles[0])->position);
}

// Checks the ids, then adds a record whose blob holds their indices and has `extra` more bytes.
kd_status kd_add_group(kd_world *world, kd_kind kind, const kd_id *particles, int count, size_t extra,
                       uint64_t user, uint32_t *index);

// The plan of a stage that solves such a kind: those that are awake.
typedef struct kd_awake_groups {
    KD_LIST(uint32_t) indices;
    uint32_t largest; // count of particles
} kd_awake_groups;

kd_status kd_list_awake_groups(kd_world *world, kd_kind kind, kd_awake_groups *groups);
