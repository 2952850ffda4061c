#include "base/bytes.h"

#include "base/hash.h"
#include "base/status.h"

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

void kd_put_checksum(kd_writer *out) {
    uint64_t checksum = out->bytes ? kd_snapshot_checksum(out->bytes, out->size) : 0;
    kd_put(out, &checksum, sizeof checksum);
}

kd_envelope kd_open_envelope(kd_reader *in, const char *magic, uint64_t version) {
    kd_reader whole = *in;
    kd_snapshot_header header;
    uint64_t checksum;
    if (!kd_get(in, &header, sizeof header) || memcmp(header.magic, magic, sizeof header.magic) != 0)
        return KD_ENVELOPE_FOREIGN;
    if (header.size != whole.left || in->left < sizeof checksum)
        return KD_ENVELOPE_WRONG_LENGTH;
    in->left -= sizeof checksum;
    memcpy(&checksum, in->bytes + in->left, sizeof checksum);
    if (checksum != kd_snapshot_checksum(whole.bytes, whole.left - sizeof checksum))
        return KD_ENVELOPE_WRONG_CHECKSUM;
    return header.version == version ? KD_ENVELOPE_SOUND : KD_ENVELOPE_OTHER_VERSION;
}

kd_status kd_envelope_status(kd_envelope found) {
    if (found == KD_ENVELOPE_FOREIGN)
        KD_FAIL(KD_CODE_DAMAGED, "these bytes do not begin as a snapshot of this kind does");
    if (found == KD_ENVELOPE_WRONG_LENGTH)
        KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: it is not as long as when it was saved");
    if (found == KD_ENVELOPE_WRONG_CHECKSUM)
        KD_FAIL(KD_CODE_DAMAGED, "the snapshot is damaged: its checksum is wrong");
    if (found == KD_ENVELOPE_OTHER_VERSION)
        KD_FAIL(KD_CODE_UNSUPPORTED, "the snapshot needs a later release of kickdrift");
    return KD_OK;
}
