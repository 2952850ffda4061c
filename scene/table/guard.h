// An apostrophe before a name keeps a spreadsheet from taking it for a formula. Our readers take it off
// again.
#pragma once

#include <stdbool.h>
#include <string.h>

#define GUARD '\''

// A name that already looks guarded is guarded too, or it would lose its own apostrophe.
static inline bool guard_is_needed(const char *name) {
    name += strspn(name, "' ");
    return *name && strchr("=+-@\t\r\n", *name);
}

static inline const char *guard_remove(const char *cell) {
    return cell + (*cell == GUARD && guard_is_needed(cell + 1));
}
