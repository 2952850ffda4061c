// The layout of a snapshot, which docs/snapshots.md describes.
#pragma once

#include "base/bytes.h"
#include "world/state.h"

#define KD_SNAPSHOT_MAGIC "kdworld"
#define KD_SNAPSHOT_VERSION 1

// Add a kind or a store to the last three. Sections come in the order of their tags.
enum {
    KD_TAG_SETTINGS = 1,
    KD_TAG_TABLE = 0x100,
    KD_TAG_BLOBS = 0x200,
    KD_TAG_STORE = 0x300,
};

typedef struct kd_section {
    uint32_t tag;
    uint32_t record_size; // 0 for blobs, each of which follows its own size
    uint64_t count;
} kd_section;

// Fails unless contents that came from outside are safe to use. Their `live` counts must be right.
kd_status kd_check_contents(const kd_world *world);

static inline bool kd_is_all_zero(const unsigned char *bytes, size_t size) {
    unsigned char any = 0;
    for (size_t i = 0; i < size; i++)
        any |= bytes[i];
    return !any;
}
