// What went wrong, and where in the user's files.
#pragma once

#include <stdbool.h>

// Lines and columns count from 1; 0 means unknown. `source` is a file's name, or a flag such as "--dt".
typedef struct place {
    const char *source;
    int line, column;
} place;

#define NOWHERE ((place){0})

typedef struct problem {
    char source[512]; // a copy, so a problem outlives the document
    int line, column;
    char message[768];  // "what is wrong; what to do"
    bool out_of_memory; // a run failed for want of it, which says nothing about the scene
} problem;

#if defined(__MINGW32__) && !defined(__clang__) // where "printf" means Microsoft's old one
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// Always false, so that a function can `return complain(...)`.
bool complain(problem *out, place where, const char *format, ...) PRINTF_LIKE(3);
