#include "scene/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_BYTES ((size_t)32 * 1024)
#define ALIGNMENT _Alignof(double)

struct arena_block {
    struct arena_block *older;
    _Alignas(ALIGNMENT) unsigned char bytes[];
};

void *arena_take(arena *memory, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        return NULL;
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!memory->newest || bytes > memory->capacity - memory->used) {
        size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        struct arena_block *block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->older = memory->newest;
        *memory = (arena){.newest = block, .capacity = capacity};
    }
    void *taken = memory->newest->bytes + memory->used;
    memory->used += bytes;
    return taken;
}

char *arena_copy_text(arena *memory, const char *text, size_t length) {
    char *copy = arena_take(memory, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_format(arena *memory, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    char *text = arena_take(memory, size, 1);
    if (text)
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

void arena_release(arena *memory) {
    for (struct arena_block *block = memory->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *memory = (arena){0};
}
