// A world's contents to bytes and back.
#include "world/snapshot.h"

#include "base/hash.h"
#include "base/memory.h"
#include "kickdrift/world/snapshot.h"

#define CHECKSUM_LANES 4 // independent, so that their multiplications overlap

uint64_t kd_snapshot_checksum(const unsigned char *bytes, size_t size) {
    uint64_t lanes[CHECKSUM_LANES] = {0}, words[CHECKSUM_LANES], sum = size;
    for (; size >= sizeof words; bytes += sizeof words, size -= sizeof words) {
        memcpy(words, bytes, sizeof words);
        for (int i = 0; i < CHECKSUM_LANES; i++)
            lanes[i] = kd_hash_word(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    memcpy(words, bytes, size);
    for (int i = 0; i < CHECKSUM_LANES; i++)
        sum = kd_hash_word(kd_hash_word(sum, lanes[i]), words[i]);
    return sum;
}

// Without `bytes` it only counts.
typedef struct writer {
    unsigned char *bytes;
    size_t size;
} writer;

static void put(writer *out, const void *data, size_t size) {
    if (out->bytes && size > 0)
        memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static void put_records(writer *out, uint32_t tag, const void *records, size_t count, size_t record_size) {
    if (count == 0)
        return;
    put(out, &(kd_section){tag, (uint32_t)record_size, count}, sizeof(kd_section));
    put(out, records, count * record_size);
}

static void put_blobs(writer *out, uint32_t tag, const kd_table *table) {
    uint32_t count = table->blobs ? table->count : 0;
    while (count > 0 && table->blobs[count - 1].size == 0)
        count--;
    if (count > 0)
        put(out, &(kd_section){tag, 0, count}, sizeof(kd_section));
    for (uint32_t i = 0; i < count; i++) {
        put(out, &(uint64_t){table->blobs[i].size}, sizeof(uint64_t));
        put(out, table->blobs[i].data, table->blobs[i].size);
    }
}

static void put_contents(writer *out, const kd_contents *contents) {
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
    writer counter = {0};
    put_contents(&counter, &world->contents);
    return sizeof(kd_snapshot_header) + counter.size + sizeof(uint64_t);
}

kd_status kd_world_save(const kd_world *world, void *bytes, size_t room, size_t *size) {
    KD_REQUIRE(world, "world must not be NULL");
    size_t needed = kd_world_snapshot_size(world);
    if (size)
        *size = needed;
    KD_REQUIRE(bytes && room >= needed, "bytes must have room for kd_world_snapshot_size");
    writer out = {bytes, 0};
    put(&out, &(kd_snapshot_header){KD_SNAPSHOT_MAGIC, KD_SNAPSHOT_VERSION, needed},
        sizeof(kd_snapshot_header));
    put_contents(&out, &world->contents);
    put(&out, &(uint64_t){kd_snapshot_checksum(out.bytes, out.size)}, sizeof(uint64_t));
    return KD_OK;
}

typedef struct reader {
    const unsigned char *bytes;
    size_t left;
} reader;

static kd_status malformed(void) {
    KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: its sections do not fit together");
}

static kd_status too_new(void) {
    KD_FAIL(KD_CODE_UNSUPPORTED, "the snapshot needs a later release of kickdrift");
}

static bool get(reader *in, void *data, size_t size) {
    if (size > in->left)
        return false;
    memcpy(data, in->bytes, size);
    in->bytes += size;
    in->left -= size;
    return true;
}

// Into zeroed records. An earlier release's are shorter; a later one's will do if their new fields are 0.
static kd_status get_records(reader *in, kd_section section, void *records, size_t record_size) {
    if (section.record_size == record_size)
        return get(in, records, (size_t)section.count * record_size) ? KD_OK : malformed();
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

static kd_status get_table(reader *in, kd_section section, kd_table *table, const kd_allocator *allocator) {
    if (section.record_size < sizeof(kd_slot) || section.count > KD_MOST_THINGS)
        return malformed();
    KD_TRY(kd_table_reserve(table, allocator, (uint32_t)section.count, false));
    KD_TRY(get_records(in, section, table->records, table->record_size));
    table->count = (uint32_t)section.count;
    KD_FOR_EACH (index, table)
        table->live++;
    return KD_OK;
}

static kd_status get_blobs(reader *in, kd_section section, kd_table *table, const kd_allocator *allocator) {
    if (section.record_size != 0 || section.count > table->count)
        return malformed();
    KD_TRY(kd_table_reserve(table, allocator, 0, true));
    for (uint32_t i = 0; i < section.count; i++) {
        uint64_t size;
        if (!get(in, &size, sizeof size) || size > (kd_table_holds(table, i) ? in->left : 0))
            return malformed();
        if (size == 0)
            continue;
        table->blobs[i] = (kd_blob){kd_allocate(allocator, 1, (size_t)size), (size_t)size};
        if (!table->blobs[i].data)
            return kd_out_of_memory();
        get(in, table->blobs[i].data, (size_t)size);
    }
    return KD_OK;
}

static kd_status get_store(reader *in, kd_section section, kd_store *store, const kd_allocator *allocator,
                           size_t record_size) {
    if (section.record_size < sizeof(uint32_t) || section.count > INT32_MAX)
        return malformed();
    KD_TRY(kd_store_reserve(store, allocator, (uint32_t)section.count, record_size));
    store->count = (uint32_t)section.count;
    return get_records(in, section, store->records, record_size);
}

static kd_status get_section(reader *in, kd_section section, kd_contents *contents,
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

static kd_status get_contents(reader *in, kd_contents *contents, const kd_allocator *allocator) {
    for (uint32_t last_tag = 0; in->left > 0;) {
        kd_section section;
        if (!get(in, &section, sizeof section) || section.tag <= last_tag)
            return malformed();
        KD_TRY(get_section(in, section, contents, allocator));
        last_tag = section.tag;
    }
    return KD_OK;
}

// Leaves `in` with the sections alone.
static kd_status unwrap(reader *in) {
    reader whole = *in;
    kd_snapshot_header header;
    uint64_t checksum;
    if (!get(in, &header, sizeof header) || memcmp(header.magic, KD_SNAPSHOT_MAGIC, sizeof header.magic) != 0)
        KD_FAIL(KD_CODE_DAMAGED, "these bytes do not begin as a snapshot of a world does");
    if (header.size != whole.left || in->left < sizeof checksum)
        KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: it is not as long as when it was saved");
    in->left -= sizeof checksum;
    memcpy(&checksum, in->bytes + in->left, sizeof checksum);
    if (checksum != kd_snapshot_checksum(whole.bytes, whole.left - sizeof checksum))
        KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: its checksum is wrong");
    return header.version == KD_SNAPSHOT_VERSION ? KD_OK : too_new();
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

static kd_status read_trial(kd_world *trial, const kd_world *world, reader in) {
    KD_TRY(unwrap(&in));
    KD_TRY(reserve_like(&trial->contents, &world->contents, &world->host.allocator));
    KD_TRY(get_contents(&in, &trial->contents, &world->host.allocator));
    return kd_check_contents(trial);
}

kd_status kd_world_restore(kd_world *world, const void *bytes, size_t size) {
    KD_REQUIRE(world && bytes, "world and bytes must not be NULL");
    kd_world trial = {.host = world->host, .building = KD_NONE};
    kd_status status = read_trial(&trial, world, (reader){bytes, size});
    kd_contents_release(status ? &trial.contents : &world->contents, &world->host.allocator);
    if (!status) {
        world->contents = trial.contents;
        kd_world_reindex(world);
    }
    return status;
}
