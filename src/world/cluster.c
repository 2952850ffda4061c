// Clusters as things. solve/clusters.c holds them to their shapes.
#include "world/check.h"
#include "world/group.h"

kd_cluster_def kd_cluster_default(void) {
    return (kd_cluster_def){0};
}

kd_status kd_world_add_cluster(kd_world *world, const kd_cluster_def *def, kd_id *cluster) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    KD_REQUIRE(def->particles && def->particle_count >= 2, "def.particles must hold at least 2 particles");
    KD_REQUIRE_SIZE(def->compliance, "def.compliance");
    KD_REQUIRE_SIZE(def->damping, "def.damping");
    uint32_t index, count = (uint32_t)def->particle_count;
    KD_TRY(kd_add_group(world, KD_KIND_CLUSTER, def->particles, def->particle_count, count * sizeof(kd_vec3),
                        def->user, &index));
    kd_cluster *made = kd_cluster_at(world, index);
    made->particle_count = count;
    made->compliance = def->compliance;
    made->damping = def->damping;
    const uint32_t *particles = kd_group_particles(world, KD_KIND_CLUSTER, index);
    for (uint32_t i = 0; i < count; i++)
        kd_cluster_shape(world, index)[i] = kd_group_arm(world, particles, i);
    kd_added(world, KD_KIND_CLUSTER, index, cluster);
    return KD_OK;
}

static const uint32_t *cluster_members(const kd_world *world, uint32_t index, uint32_t *count) {
    *count = kd_cluster_at(world, index)->particle_count;
    return kd_group_particles(world, KD_KIND_CLUSTER, index);
}

static bool cluster_is_sound(const kd_world *world, uint32_t index) {
    const kd_cluster *cluster = kd_cluster_at(world, index);
    if (cluster->particle_count < 2 || !kd_is_size(cluster->compliance) || !kd_is_size(cluster->damping) ||
        kd_blob_of(world, KD_KIND_CLUSTER, index).size !=
            (uint64_t)cluster->particle_count * (sizeof(uint32_t) + sizeof(kd_vec3)))
        return false;
    for (uint32_t i = 0; i < cluster->particle_count; i++) {
        kd_vec3 arm = kd_cluster_shape(world, index)[i];
        if (!v3_is_finite(arm) || (kd_is_planar(world) && arm.z != 0))
            return false;
    }
    return true;
}

const kd_kind_type kd_cluster_type = {
    .record_size = sizeof(kd_cluster), .is_sound = cluster_is_sound, .members = cluster_members};
