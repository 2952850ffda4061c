// A snapshot of a world or of an integrator, as its first bytes say.
#include "tests/fuzz/sealed.h"
#include "tests/fuzz/snapshots.h"

void fuzz_one(kd_reader input) {
    unsigned char *bytes = copy_bytes(input);
    reseal(bytes, input.left);
    bool is_integrator = input.left >= KD_ENVELOPE_SIZE && memcmp(bytes, "kdinteg", 8) == 0;
    (is_integrator ? restore_integrator : restore_world)((kd_reader){bytes, input.left});
    free(bytes);
}

void fuzz_sow(void) {
    sow_integrators();
    sow_worlds();
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return mutate_numbers(bytes, size, room, seed);
}
