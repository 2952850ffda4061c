#include "world/group.h"

// Borrows a flag of the particles, and gives it back.
static bool are_different(kd_world *world, const kd_id *particles, int count) {
    const uint32_t seen = 1u << 31;
    int marked = 0;
    for (; marked < count; marked++) {
        uint32_t *flags = &kd_particle_at(world, kd_id_index(particles[marked]))->flags;
        if (*flags & seen)
            break;
        *flags |= seen;
    }
    for (int i = 0; i < marked; i++)
        kd_particle_at(world, kd_id_index(particles[i]))->flags &= ~seen;
    return marked == count;
}

kd_status kd_add_group(kd_world *world, kd_kind kind, const kd_id *particles, int count, size_t extra,
                       uint64_t user, uint32_t *index) {
    for (int i = 0; i < count; i++)
        KD_TRY(kd_find(world, particles[i], KD_KIND_PARTICLE, index));
    KD_REQUIRE(are_different(world, particles, count), "def.particles must all be different");
    KD_TRY(kd_add(world, kind, (size_t)count * sizeof(uint32_t) + extra, user, index));
    for (int i = 0; i < count; i++)
        kd_group_particles(world, kind, *index)[i] = kd_id_index(particles[i]);
    return KD_OK;
}

kd_status kd_list_awake_groups(kd_world *world, kd_kind kind, kd_awake_groups *groups) {
    KD_FOR_EACH (index, &world->contents.tables[kind]) {
        uint32_t count;
        const uint32_t *particles = kd_kind_types[kind]->members(world, index, &count);
        if (!kd_any_awake(world, particles, count))
            continue;
        if (!KD_ROOM(&world->plan.memory, groups->indices, 1))
            return kd_out_of_memory();
        groups->indices.items[groups->indices.count++] = index;
        groups->largest = count > groups->largest ? count : groups->largest;
    }
    return KD_OK;
}
