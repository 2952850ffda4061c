// The colliders in a snapshot. A level has thousands that are nearly alike, and that a rollback leaves as
// they are. So each is stored as the words in which it differs from the one before, and a restore changes
// only those that differ from the world's own.
#include "world/snapshot/snapshot.h"
#include "world/support/bits.h"

#define WORDS (sizeof(kd_body) / sizeof(uint64_t))
#define MOST_WORDS 64 // one for each bit of a mask

_Static_assert(WORDS <= MOST_WORDS, "a mask covers a record");

static uint64_t word_of(const void *record, size_t index) {
    uint64_t word;
    memcpy(&word, (const unsigned char *)record + index * sizeof word, sizeof word);
    return word;
}

void kd_put_colliders(kd_writer *out, const kd_table *table) {
    static const kd_body none;
    if (table->count > 0)
        kd_put(out, &(kd_section){KD_TAG_TABLE + KD_KIND_COLLIDER, sizeof(kd_body), table->count},
               sizeof(kd_section));
    const void *before = &none;
    for (uint32_t index = 0; index < table->count; before = kd_table_slot(table, index++)) {
        uint64_t packed[1 + WORDS + 1], mask = 0;
        size_t count = 1;
        for (size_t i = 0; i < WORDS; i++) {
            bool differs = (packed[count] = word_of(kd_table_slot(table, index), i)) != word_of(before, i);
            mask |= (uint64_t)differs << i;
            count += differs;
        }
        packed[0] = mask;
        kd_put(out, packed, count * sizeof *packed);
    }
}

// Turns the record before into the next one.
static kd_status get_differences(kd_reader *in, uint64_t words[WORDS], size_t stored_words) {
    uint32_t halves[2];
    if (!kd_get(in, halves, sizeof halves))
        return kd_malformed_snapshot();
    for (size_t half = 0; half < 2; half++) {
        for (uint32_t mask = halves[half]; mask; mask &= mask - 1) {
            size_t i = 32 * half + kd_lowest_bit(mask);
            if (i >= WORDS && i < stored_words) // a later release's field, which is not 0
                return kd_envelope_status(KD_ENVELOPE_OTHER_VERSION);
            if (i >= stored_words || !kd_get(in, &words[i], sizeof *words))
                return kd_malformed_snapshot();
        }
    }
    return KD_OK;
}

static inline kd_status note_if_changed(kd_collider_changes *changes, uint32_t index,
                                        const uint64_t words[WORDS]) {
    const kd_table *present = KD_TABLE(changes->world, COLLIDER);
    if (index < present->count && memcmp(kd_table_slot(present, index), words, sizeof(kd_body)) == 0)
        return KD_OK;
    if (!KD_POOL_RESERVE(changes->world, changes->list, (size_t)changes->list.count + 1))
        return kd_out_of_memory();
    changes->list.items[changes->list.count].index = index;
    memcpy(&changes->list.items[changes->list.count++].record, words, sizeof(kd_body));
    return KD_OK;
}

kd_status kd_get_colliders(kd_reader *in, kd_section section, kd_collider_changes *changes) {
    union {
        uint64_t words[WORDS];
        kd_body record;
    } next = {0};
    uint64_t *words = next.words;
    if (section.record_size < sizeof(kd_slot) || section.record_size % sizeof *words != 0 ||
        section.count > KD_MOST_THINGS || section.count > in->left / sizeof *words)
        return kd_malformed_snapshot();
    if (!KD_POOL_RESERVE(changes->world, changes->shapes, section.count))
        return kd_out_of_memory();
    for (; changes->count < section.count; changes->count++) {
        KD_TRY(get_differences(in, words, section.record_size / sizeof *words));
        KD_TRY(note_if_changed(changes, changes->count, words));
        changes->shapes.items[changes->count] = kd_shape_if_skippable(&next.record);
        changes->live += next.record.node.slot.generation % 2;
    }
    return KD_OK;
}

// Doing it again undoes it.
static void swap_records(kd_collider_changes *changes) {
    for (uint32_t i = 0; i < changes->list.count; i++) {
        kd_body *own = (kd_body *)kd_table_slot(KD_TABLE(changes->world, COLLIDER),
                                                changes->list.items[i].index),
                old = *own;
        *own = changes->list.items[i].record;
        changes->list.items[i].record = old;
    }
}

kd_status kd_lend_colliders(kd_collider_changes *changes, kd_world *trial) {
    const kd_allocator *allocator = &changes->world->host.allocator;
    kd_table *present = KD_TABLE(changes->world, COLLIDER), *table = KD_TABLE(trial, COLLIDER);
    for (uint32_t index = changes->count; index < present->count; index++)
        KD_TRY(note_if_changed(changes, index, (uint64_t[WORDS]){0}));
    KD_TRY(kd_table_reserve(present, allocator, changes->count, false));
    if (present->capacity > 0 &&
        !(table->caches = kd_allocate(allocator, present->capacity, table->cache_size)))
        return kd_out_of_memory();
    table->records = present->records;
    table->capacity = present->capacity;
    table->count = changes->count;
    table->live = changes->live;
    swap_records(changes);
    changes->is_lent = true;
    return KD_OK;
}

void kd_end_loan(kd_collider_changes *changes, kd_world *trial, bool is_adopted) {
    if (changes->is_lent && !is_adopted)
        swap_records(changes);
    if (changes->is_lent)
        KD_TABLE(trial, COLLIDER)->records = NULL;
    kd_release(&changes->world->host.allocator, changes->list.items);
    kd_release(&changes->world->host.allocator, changes->shapes.items);
}
