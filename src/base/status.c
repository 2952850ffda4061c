#include "base/status.h"

kd_code kd_status_code(kd_status status) {
    return status ? status->code : KD_CODE_OK;
}

const char *kd_status_message(kd_status status) {
    return status ? status->message : "no error";
}

kd_status kd_out_of_memory(void) {
    KD_FAIL(KD_CODE_OUT_OF_MEMORY, "out of memory");
}
