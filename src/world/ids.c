// Ids, and the coming and going of things of any kind.
#include "world/rigid/joint.h"

#define KIND_SHIFT (KD_INDEX_BITS + KD_GENERATION_BITS)

kd_kind kd_id_kind(kd_id id) {
    return id >> KIND_SHIFT < KD_KIND_COUNT ? (kd_kind)(id >> KIND_SHIFT) : KD_KIND_NONE;
}

kd_id kd_id_of(const kd_world *world, kd_kind kind, uint32_t index) {
    const kd_slot *slot = kd_record(world, kind, index);
    return (kd_id)kind << KIND_SHIFT | (kd_id)slot->generation << KD_INDEX_BITS | index;
}

static bool is_hidden(const kd_world *world, kd_kind kind, uint32_t index) {
    return kind == KD_KIND_PARTICLE && kd_particle_at(world, index)->flags & KD_CORE;
}

bool kd_world_has(const kd_world *world, kd_id id) {
    kd_kind kind = kd_id_kind(id);
    return world && kd_table_holds(&world->contents.tables[kind], kd_id_index(id)) &&
           kd_id_of(world, kind, kd_id_index(id)) == id && !is_hidden(world, kind, kd_id_index(id));
}

kd_status kd_find(const kd_world *world, kd_id id, kd_kind kind, uint32_t *index) {
    KD_REQUIRE(world, "world must not be NULL");
    if (!kd_world_has(world, id))
        KD_FAIL(KD_CODE_STALE_ID, "the id is stale: it is 0, or its thing was removed");
    KD_REQUIRE(kind == KD_KIND_NONE || kd_id_kind(id) == kind,
               "the id is of another kind than this call takes");
    *index = kd_id_index(id);
    return KD_OK;
}

kd_status kd_world_list(const kd_world *world, kd_kind kind, kd_id *ids, int room, int *count) {
    KD_REQUIRE(world && count, "world and count must not be NULL");
    KD_REQUIRE((unsigned)kind < KD_KIND_COUNT, "kind must be one of kd_kind");
    KD_REQUIRE(room == 0 || (room > 0 && ids), "ids must hold room items");
    int found = 0;
    KD_FOR_EACH (index, &world->contents.tables[kind]) {
        if (is_hidden(world, kind, index))
            continue;
        if (found < room)
            ids[found] = kd_id_of(world, kind, index);
        found++;
    }
    *count = found;
    return KD_OK;
}

kd_status kd_add(kd_world *world, kd_kind kind, size_t blob_size, uint64_t user, uint32_t *index) {
    KD_TRY(kd_table_add(&world->contents.tables[kind], &world->host.allocator, blob_size, index));
    kd_slot *slot = kd_record(world, kind, *index);
    slot->user = user;
    slot->owner = world->building;
    return KD_OK;
}

static void count_members(kd_world *world, kd_kind kind, uint32_t index, int change, bool wakes) {
    uint32_t count = 0;
    const uint32_t *members =
        kd_kind_types[kind]->members ? kd_kind_types[kind]->members(world, index, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        kd_particle_at(world, members[i])->constraint_count += (uint32_t)change;
        if (wakes)
            kd_unsettle(world, members[i]);
    }
}

void kd_added(kd_world *world, kd_kind kind, uint32_t index, kd_id *id) {
    count_members(world, kind, index, 1, true);
    world->nearby.disturbed = true;
    if (id)
        *id = kd_id_of(world, kind, index);
}

void kd_remove(kd_world *world, kd_kind kind, uint32_t index) {
    if (kd_kind_types[kind]->removing)
        kd_kind_types[kind]->removing(world, index);
    count_members(world, kind, index, -1, true);
    world->nearby.disturbed = true;
    kd_table_remove(&world->contents.tables[kind], &world->host.allocator, index);
}

void kd_retract(kd_world *world, kd_kind kind, uint32_t index) {
    kd_remove(world, kind, index);
    kd_table_refund(&world->contents.tables[kind], index);
    kd_recount_tensions(world);
}

kd_status kd_world_remove(kd_world *world, kd_id id) {
    uint32_t index;
    KD_TRY(kd_find(world, id, KD_KIND_NONE, &index));
    kd_remove(world, kd_id_kind(id), index);
    return KD_OK;
}

void kd_world_reindex(kd_world *world) {
    world->awake = 0;
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        kd_particle *particle = kd_particle_at(world, index);
        particle->first_link = KD_NONE;
        particle->constraint_count = 0;
        world->awake += kd_is_awake(particle);
    }
    KD_FOR_EACH (link, KD_TABLE(world, LINK))
        kd_link_attach(world, link);
    KD_FOR_EACH (body, KD_TABLE(world, BODY))
        kd_body_at(world, body)->first_joint = kd_body_at(world, body)->joint_count = 0;
    KD_FOR_EACH (joint, KD_TABLE(world, JOINT))
        kd_joint_attach(world, joint);
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++)
        KD_FOR_EACH (index, &world->contents.tables[kind])
            count_members(world, kind, index, 1, false);
    world->roster.stale = world->plan.stale = true;
    world->nearby.sleepers_stale = world->nearby.disturbed = true;
    world->step.events.count = 0;
}

kd_status kd_world_get_user(const kd_world *world, kd_id id, uint64_t *user) {
    uint32_t index;
    KD_TRY(kd_find(world, id, KD_KIND_NONE, &index));
    KD_REQUIRE(user, "user must not be NULL");
    *user = ((kd_slot *)kd_record(world, kd_id_kind(id), index))->user;
    return KD_OK;
}

kd_status kd_world_set_user(kd_world *world, kd_id id, uint64_t user) {
    uint32_t index;
    KD_TRY(kd_find(world, id, KD_KIND_NONE, &index));
    ((kd_slot *)kd_record(world, kd_id_kind(id), index))->user = user;
    world->nearby.disturbed = true; // touches hold a copy
    return KD_OK;
}

kd_id kd_world_owner(const kd_world *world, kd_id id) {
    if (!kd_world_has(world, id))
        return 0;
    const kd_slot *slot = kd_record(world, kd_id_kind(id), kd_id_index(id));
    return slot->owner == KD_NONE ? 0 : kd_id_of(world, KD_KIND_OBJECT, slot->owner);
}
