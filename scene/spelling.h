// The valid name nearest to a misspelt one.
#pragma once

#include <stddef.h>

// A search among names that come one at a time: `spelling search = {.word = typed};`, then offer each.
typedef struct spelling {
    const char *word;
    const char *nearest; // NULL while none is near enough to be what was meant; the first wins a tie
    int distance;
} spelling;

void spelling_offer(spelling *search, const char *name);

// The same search over an array.
const char *spelling_nearest(const char *word, const char *const *names, size_t count);
