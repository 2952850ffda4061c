// Runs the built program as a user would. The first call here moves the test into a scratch folder of its
// own, which is removed when the test passes. All text returned lasts until the test ends.
#pragma once

#include "tests/support/test.h"

#include <sys/types.h>

typedef struct outcome {
    int status; // as a shell gives it: 128 + the signal, if one ended the program
    const char *out, *err;
} outcome;

// The words after "kickdrift", as a shell reads them, so quotes and redirections work.
outcome program_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The same, in two halves.
pid_t program_start(const char *words);
outcome program_wait(pid_t child);

outcome other_program_run(const char *program, const char *words);

void scratch_write(const char *name, const char *text);
const char *scratch_read(const char *name); // NULL if there is no such file
int scratch_count(void);                    // of files, hidden ones too

// The number after the first `"key":` in JSON text; NaN for null.
double json_field(const char *text, const char *key);

#define EXPECT_HOLDS(text, words)                                                                            \
    do {                                                                                                     \
        const char *text_ = (text), *words_ = (words);                                                       \
        EXPECT_THAT(text_ &&strstr(text_, words_), "no \"%s\" in: %.1500s", words_, text_ ? text_ : "");     \
    } while (0)

// The program exits with this status, and its standard error holds these words.
void expect_exit(outcome got, int status, const char *words);
