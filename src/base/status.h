// Making statuses. Each failure is a constant at the place that returns it, so its message can be exact.
#pragma once

#include "kickdrift/base.h"

struct kd_failure {
    kd_code code;
    const char *message;
};

#define KD_FAIL(code, message)                                                                               \
    do {                                                                                                     \
        static const struct kd_failure failure_ = {code, message};                                           \
        return &failure_;                                                                                    \
    } while (0)

// State what must hold, not what is wrong: then a NaN fails too.
#define KD_REQUIRE(condition, message)                                                                       \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            KD_FAIL(KD_CODE_INVALID, message);                                                               \
    } while (0)

#define KD_TRY(call)                                                                                         \
    do {                                                                                                     \
        kd_status status_ = (call);                                                                          \
        if (status_)                                                                                         \
            return status_;                                                                                  \
    } while (0)

kd_status kd_out_of_memory(void);
