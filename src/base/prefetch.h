// A hint that memory will soon be read. It changes nothing but speed.
#pragma once

#include "base/inline.h"
#include "base/memory.h"

#ifdef __GNUC__
#define KD_PREFETCH(address) __builtin_prefetch(address)
#else
#define KD_PREFETCH(address) ((void)(address))
#endif

// All the cache lines that some bytes may lie in. GCC drops the call of a function that only prefetches, so
// each such function must be inlined.
KD_ALWAYS_INLINE void kd_prefetch_bytes(const void *bytes, size_t count) {
    for (size_t at = 0; at < count; at += KD_CACHE_LINE)
        KD_PREFETCH((const char *)bytes + at);
    if (count > 0)
        KD_PREFETCH((const char *)bytes + count - 1);
}
