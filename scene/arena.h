// Memory for many small things that all end together.
#pragma once

#include <stdarg.h>
#include <stddef.h>

// All zero is an empty arena.
typedef struct arena {
    struct arena_block *newest;
    size_t used, capacity; // of the newest block
} arena;

// Zeroed, and aligned for doubles and pointers. NULL when out of memory, and only then.
void *arena_take(arena *memory, size_t count, size_t size);

// The first `length` bytes of `text`, with a terminator.
char *arena_copy_text(arena *memory, const char *text, size_t length);

// What vprintf would write.
char *arena_format(arena *memory, const char *format, va_list values);

void arena_release(arena *memory);
