// What every fuzz target shares. A target defines the first two functions.
#pragma once

#include "base/bytes.h"
#include "base/memory.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_one(kd_reader input);

// Calls add_seed for each input to start from.
void fuzz_sow(void);
void add_seed(const void *bytes, size_t size);

// libFuzzer's own mutator, and the one that a target may put in its place.
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

// A broken promise is a finding, as a crash is.
#define PROMISE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition);                          \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

// Until the input is done, allocations fail once they sum to this. A legal input may ask for a million
// things, and what cannot be allocated takes no time to step.
void limit_memory(size_t bytes);

// Copies to free, whatever the limit on memory. The text ends with a zero.
void *copy_bytes(kd_reader input);
char *copy_text(kd_reader input);

// Grows a writer that began as all zero. The caller frees its bytes.
void append(kd_writer *to, const void *bytes, size_t size);

// The path of a file of this process that now holds these bytes.
const char *scratch_file(kd_reader contents);
