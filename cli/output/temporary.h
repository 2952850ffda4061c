// Temporary files that a signal cannot leave behind. The signal still ends the program.
#pragma once

#include <stdbool.h>

typedef struct temporary temporary;

// Makes an empty file in the folder of `target`, and returns its descriptor; or -1, with errno set.
int temporary_create(const char *target, temporary **created);

// Renames it to `target`, or removes it if that is NULL or the renaming fails.
bool temporary_end(temporary *file, const char *target);
