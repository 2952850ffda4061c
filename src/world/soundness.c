// Whether the contents of a snapshot, which may be anything, keep the rules that the rest of the world
// trusts.
#include "base/memory.h"
#include "world/snapshot.h"

static bool slot_is_sound(const kd_world *world, const kd_table *table, uint32_t index) {
    const kd_slot *slot = kd_table_slot(table, index);
    if (slot->generation > KD_RETIRED)
        return false;
    if (kd_table_holds(table, index))
        return slot->owner == KD_NONE || kd_table_holds(KD_TABLE(world, OBJECT), slot->owner);
    return slot->user == 0 && slot->owner == 0 &&
           kd_is_all_zero((const unsigned char *)(slot + 1), table->record_size - sizeof *slot);
}

// The particles that a thing keeps in one island.
static const uint32_t *particles_of(const kd_world *world, kd_kind kind, uint32_t index, uint32_t *count) {
    *count = kind == KD_KIND_LINK ? 2 : 0;
    if (kind == KD_KIND_LINK)
        return kd_link_at(world, index)->ends;
    return kd_kind_types[kind]->members ? kd_kind_types[kind]->members(world, index, count) : NULL;
}

// They exist, are cores only for the kinds that take bodies, and apart from pins are all awake or all in the
// same sleeping island.
static bool members_are_sound(const kd_world *world, kd_kind kind, uint32_t index, const uint32_t *islands) {
    uint32_t count, shared = KD_NONE;
    const uint32_t *members = particles_of(world, kind, index, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!kd_table_holds(KD_TABLE(world, PARTICLE), members[i]))
            return false;
        if (kd_particle_at(world, members[i])->flags & KD_CORE && kind < KD_KIND_GRAB)
            return false;
        if (kd_particle_at(world, members[i])->flags & KD_PINNED)
            continue;
        if (shared != KD_NONE && islands[members[i]] != shared)
            return false;
        shared = islands[members[i]];
    }
    return true;
}

// Numbers the sleeping islands from 1. False unless each is a closed ring of sleepers.
static bool number_islands(const kd_world *world, uint32_t *islands) {
    const kd_table *particles = KD_TABLE(world, PARTICLE);
    KD_FOR_EACH (first, particles) {
        if (islands[first] || !(kd_particle_at(world, first)->flags & KD_ASLEEP))
            continue;
        uint32_t at = first;
        do {
            if (!kd_table_holds(particles, at) || islands[at] ||
                !(kd_particle_at(world, at)->flags & KD_ASLEEP))
                return false;
            islands[at] = first + 1;
            at = kd_particle_at(world, at)->next_sleeper;
        } while (at != first);
    }
    return true;
}

static bool contents_are_sound(const kd_world *world, uint32_t *islands) {
    const kd_table *tables = world->contents.tables;
    if (!kd_settings_are_sound(&world->contents.settings) || !number_islands(world, islands))
        return false;
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++) {
        for (uint32_t index = 0; index < tables[kind].count; index++)
            if (!slot_is_sound(world, &tables[kind], index))
                return false;
        KD_FOR_EACH (index, &tables[kind])
            if (!kd_kind_types[kind]->is_sound(world, index) ||
                !members_are_sound(world, kind, index, islands))
                return false;
    }
    for (int name = 0; name < KD_STORE_COUNT; name++)
        if (kd_store_types[name] && !kd_store_types[name]->is_sound(world))
            return false;
    return true;
}

kd_status kd_check_contents(const kd_world *world) {
    uint32_t *islands =
        kd_allocate(&world->host.allocator, KD_TABLE(world, PARTICLE)->count, sizeof *islands);
    if (!islands)
        return kd_out_of_memory();
    bool sound = contents_are_sound(world, islands);
    kd_release(&world->host.allocator, islands);
    if (!sound)
        KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: it holds something that no world can");
    return KD_OK;
}
