// A world's contents to bytes and back.
#include "world/snapshot.h"

#include "base/memory.h"
#include "kickdrift/world/snapshot.h"

static void put_records(kd_writer *out, uint32_t tag, const void *records, size_t count, size_t record_size) {
    if (count == 0)
        return;
    kd_put(out, &(kd_section){tag, (uint32_t)record_size, count}, sizeof(kd_section));
    kd_put(out, records, count * record_size);
}

static void put_blobs(kd_writer *out, uint32_t tag, const kd_table *table) {
    uint32_t count = table->blobs ? table->count : 0;
    while (count > 0 && table->blobs[count - 1].size == 0)
        count--;
    if (count > 0)
        kd_put(out, &(kd_section){tag, 0, count}, sizeof(kd_section));
    for (uint32_t i = 0; i < count; i++) {
        kd_put(out, &(uint64_t){table->blobs[i].size}, sizeof(uint64_t));
        kd_put(out, table->blobs[i].data, table->blobs[i].size);
    }
}

static void put_contents(kd_writer *out, const kd_contents *contents) {
    const kd_table *tables = contents->tables;
    put_records(out, KD_TAG_SETTINGS, &contents->settings, 1, sizeof contents->settings);
    for (uint32_t kind = 0; kind < KD_KIND_COUNT; kind++)
        put_records(out, KD_TAG_TABLE + kind, tables[kind].records, tables[kind].count,
                    tables[kind].record_size);
    for (uint32_t kind = 0; kind < KD_KIND_COUNT; kind++)
        put_blobs(out, KD_TAG_BLOBS + kind, &tables[kind]);
    for (uint32_t name = 0; name < KD_STORE_COUNT; name++)
        if (kd_store_types[name])
            put_records(out, KD_TAG_STORE + name, contents->stores[name].records,
                        contents->stores[name].count, kd_store_types[name]->record_size);
}

size_t kd_world_snapshot_size(const kd_world *world) {
    if (!world)
        return 0;
    kd_writer counter = {0};
    put_contents(&counter, &world->contents);
    return KD_ENVELOPE_SIZE + counter.size;
}

kd_status kd_world_save(const kd_world *world, void *bytes, size_t room, size_t *size) {
    KD_REQUIRE(world, "world must not be NULL");
    size_t needed = kd_world_snapshot_size(world);
    if (size)
        *size = needed;
    KD_REQUIRE(bytes && room >= needed, "bytes must have room for kd_world_snapshot_size");
    kd_writer out = {bytes, 0};
    kd_put(&out, &(kd_snapshot_header){KD_SNAPSHOT_MAGIC, KD_SNAPSHOT_VERSION, needed},
           sizeof(kd_snapshot_header));
    put_contents(&out, &world->contents);
    kd_put_checksum(&out);
    return KD_OK;
}

static kd_status malformed(void) {
    KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: its sections do not fit together");
}

static kd_status too_new(void) {
    return kd_envelope_status(KD_ENVELOPE_OTHER_VERSION);
}

// Into zeroed records. An earlier release's are shorter; a later one's will do if their new fields are 0.
static kd_status get_records(kd_reader *in, kd_section section, void *records, size_t record_size) {
    if (section.record_size == record_size)
        return kd_get(in, records, (size_t)section.count * record_size) ? KD_OK : malformed();
    size_t known = section.record_size < record_size ? section.record_size : record_size;
    for (size_t i = 0; i < section.count; i++) {
        memcpy((unsigned char *)records + i * record_size, in->bytes, known);
        if (!kd_is_all_zero(in->bytes + known, section.record_size - known))
            return too_new();
        in->bytes += section.record_size;
        in->left -= section.record_size;
    }
    return KD_OK;
}

static kd_status get_table(kd_reader *in, kd_section section, kd_table *table,
                           const kd_allocator *allocator) {
    if (section.record_size < sizeof(kd_slot) || section.count > KD_MOST_THINGS)
        return malformed();
    KD_TRY(kd_table_reserve(table, allocator, (uint32_t)section.count, false));
    KD_TRY(get_records(in, section, table->records, table->record_size));
    table->count = (uint32_t)section.count;
    KD_FOR_EACH (index, table)
        table->live++;
    return KD_OK;
}

static kd_status get_blobs(kd_reader *in, kd_section section, kd_table *table,
                           const kd_allocator *allocator) {
    if (section.record_size != 0 || section.count > table->count)
        return malformed();
    KD_TRY(kd_table_reserve(table, allocator, 0, true));
    for (uint32_t i = 0; i < section.count; i++) {
        uint64_t size;
        if (!kd_get(in, &size, sizeof size) || size > (kd_table_holds(table, i) ? in->left : 0))
            return malformed();
        if (size == 0)
            continue;
        table->blobs[i] = (kd_blob){kd_allocate(allocator, 1, (size_t)size), (size_t)size};
        if (!table->blobs[i].data)
            return kd_out_of_memory();
        kd_get(in, table->blobs[i].data, (size_t)size);
    }
    return KD_OK;
}

static kd_status get_store(kd_reader *in, kd_section section, kd_store *store, const kd_allocator *allocator,
                           size_t record_size) {
    if (section.record_size < sizeof(uint32_t) || section.count > INT32_MAX)
        return malformed();
    KD_TRY(kd_store_reserve(store, allocator, (uint32_t)section.count, record_size));
    store->count = (uint32_t)section.count;
    return get_records(in, section, store->records, record_size);
}

static kd_status get_section(kd_reader *in, kd_section section, kd_contents *contents,
                             const kd_allocator *allocator) {
    if (section.count == 0 || (section.record_size > 0 && section.count > in->left / section.record_size))
        return malformed();
    if (section.tag == KD_TAG_SETTINGS)
        return section.count == 1 ? get_records(in, section, &contents->settings, sizeof contents->settings)
                                  : malformed();
    uint32_t which = section.tag % KD_TAG_TABLE, group = section.tag - which;
    if (group == KD_TAG_TABLE && which < KD_KIND_COUNT && kd_kind_types[which])
        return get_table(in, section, &contents->tables[which], allocator);
    if (group == KD_TAG_BLOBS && which < KD_KIND_COUNT)
        return get_blobs(in, section, &contents->tables[which], allocator);
    if (group == KD_TAG_STORE && which < KD_STORE_COUNT && kd_store_types[which])
        return get_store(in, section, &contents->stores[which], allocator,
                         kd_store_types[which]->record_size);
    return too_new();
}

static kd_status get_contents(kd_reader *in, kd_contents *contents, const kd_allocator *allocator) {
    for (uint32_t last_tag = 0; in->left > 0;) {
        kd_section section;
        if (!kd_get(in, &section, sizeof section) || section.tag <= last_tag)
            return malformed();
        KD_TRY(get_section(in, section, contents, allocator));
        last_tag = section.tag;
    }
    return KD_OK;
}

// Leaves `in` with the sections alone.
static kd_status unwrap(kd_reader *in) {
    kd_envelope found = kd_open_envelope(in, KD_SNAPSHOT_MAGIC, KD_SNAPSHOT_VERSION);
    if (found == KD_ENVELOPE_FOREIGN)
        KD_FAIL(KD_CODE_DAMAGED, "these bytes do not begin as a snapshot of a world does");
    return kd_envelope_status(found);
}

static kd_status reserve_like(kd_contents *made, const kd_contents *model, const kd_allocator *allocator) {
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++) {
        made->tables[kind].record_size = model->tables[kind].record_size;
        KD_TRY(kd_table_reserve(&made->tables[kind], allocator, model->tables[kind].capacity, false));
    }
    for (int name = 0; name < KD_STORE_COUNT; name++)
        if (kd_store_types[name])
            KD_TRY(kd_store_reserve(&made->stores[name], allocator, model->stores[name].capacity,
                                    kd_store_types[name]->record_size));
    return KD_OK;
}

static kd_status read_trial(kd_world *trial, const kd_world *world, kd_reader in) {
    KD_TRY(unwrap(&in));
    KD_TRY(reserve_like(&trial->contents, &world->contents, &world->host.allocator));
    KD_TRY(get_contents(&in, &trial->contents, &world->host.allocator));
    return kd_check_contents(trial);
}

kd_status kd_world_restore(kd_world *world, const void *bytes, size_t size) {
    KD_REQUIRE(world && bytes, "world and bytes must not be NULL");
    kd_world trial = {.host = world->host, .building = KD_NONE};
    kd_status status = read_trial(&trial, world, (kd_reader){bytes, size});
    kd_contents_release(status ? &trial.contents : &world->contents, &world->host.allocator);
    if (!status) {
        world->contents = trial.contents;
        kd_world_reindex(world);
    }
    return status;
}
