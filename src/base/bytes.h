// Writing and reading saved state, and the envelope that every kind of it shares: a header, the contents and
// a checksum. docs/snapshots.md describes it.
#pragma once

#include "kickdrift/base.h"

#include <string.h>

// Without `bytes` it only counts.
typedef struct kd_writer {
    unsigned char *bytes;
    size_t size;
} kd_writer;

// Room for the caller to fill; NULL while counting.
static inline void *kd_put_room(kd_writer *out, size_t size) {
    out->size += size;
    return out->bytes ? out->bytes + out->size - size : NULL;
}

static inline void kd_put(kd_writer *out, const void *data, size_t size) {
    void *room = kd_put_room(out, size);
    if (room && size > 0)
        memcpy(room, data, size);
}

typedef struct kd_reader {
    const unsigned char *bytes;
    size_t left;
} kd_reader;

static inline bool kd_get(kd_reader *in, void *data, size_t size) {
    if (size > in->left)
        return false;
    if (size > 0)
        memcpy(data, in->bytes, size);
    in->bytes += size;
    in->left -= size;
    return true;
}

typedef struct kd_snapshot_header {
    char magic[8];
    uint64_t version;
    uint64_t size; // of everything, with the checksum at the end
} kd_snapshot_header;

#define KD_ENVELOPE_SIZE (sizeof(kd_snapshot_header) + sizeof(uint64_t))

// Any change within one aligned word of eight bytes changes it.
uint64_t kd_snapshot_checksum(const unsigned char *bytes, size_t size);

// Ends what began with a header.
void kd_put_checksum(kd_writer *out);

typedef enum kd_envelope {
    KD_ENVELOPE_SOUND,
    KD_ENVELOPE_FOREIGN,
    KD_ENVELOPE_WRONG_LENGTH,
    KD_ENVELOPE_WRONG_CHECKSUM,
    KD_ENVELOPE_OTHER_VERSION,
} kd_envelope;

// If the envelope is sound, leaves `in` with the contents alone. `magic` is seven letters and a zero.
kd_envelope kd_open_envelope(kd_reader *in, const char *magic, uint64_t version);

kd_status kd_envelope_status(kd_envelope found);
