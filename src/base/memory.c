#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// A block is aligned by skipping 1 to 64 bytes; the last byte skipped records how many.
void *kd_allocate(const kd_allocator *allocator, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX - 2 * KD_CACHE_LINE) / size)
        return NULL;
    size_t bytes = kd_round_up(count * size, KD_CACHE_LINE) + KD_CACHE_LINE;
    unsigned char *block =
        allocator->allocate ? allocator->allocate(bytes, allocator->user) : calloc(bytes, 1);
    if (!block)
        return NULL;
    if (allocator->allocate)
        memset(block, 0, bytes);
    size_t skipped = KD_CACHE_LINE - (uintptr_t)block % KD_CACHE_LINE;
    block[skipped - 1] = (unsigned char)skipped;
    return block + skipped;
}

void kd_release(const kd_allocator *allocator, void *memory) {
    if (!memory)
        return;
    unsigned char *aligned = memory;
    unsigned char *block = aligned - aligned[-1];
    if (allocator->release)
        allocator->release(block, allocator->user);
    else
        free(block);
}
