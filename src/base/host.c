#include "base/host.h"

#include "base/status.h"

kd_status kd_host_check(const kd_host *host) {
    KD_REQUIRE(!host->allocator.allocate == !host->allocator.release,
               "host.allocator needs both allocate and release, or neither");
    KD_REQUIRE(host->threads >= 0 && host->threads <= KD_MAX_THREADS, "host.threads must be from 0 to 256");
    KD_REQUIRE((unsigned)host->simd <= KD_SIMD_256, "host.simd is not a kd_simd");
    return KD_OK;
}
