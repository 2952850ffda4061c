#include "tests/faults/famine.h"

#include "scene/arena.h"

#include <errno.h>
#include <pthread.h>

// The linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to the original.
#define WRAP(type, name, ...)                                                                                \
    type __real_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__)

static test_heap *rationed;

typedef struct fast {
    heap_trial *trial;
    void *context;
} fast;

static uint64_t ration(test_heap *heap, void *context) {
    const fast *kept = context;
    rationed = heap;
    uint64_t result = kept->trial(heap, kept->context);
    rationed = NULL;
    return result;
}

long starve(heap_trial *trial, void *context) {
    return refuse_each_allocation(ration, &(fast){trial, context});
}

static bool is_refused(void) {
    return rationed && ++rationed->allocations == rationed->refuse;
}

static void *counted(void *block) {
    if (rationed && block)
        rationed->live++;
    return block;
}

WRAP(void *, malloc, size_t size) {
    return is_refused() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
    return is_refused() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    return is_refused() ? NULL : block ? __real_realloc(block, size) : counted(__real_realloc(NULL, size));
}

WRAP(void, free, void *block) {
    if (rationed && block)
        rationed->live--;
    __real_free(block);
}

// An arena seldom needs a new block, but any take may be the one that does.
WRAP(void *, arena_take, arena *memory, size_t count, size_t size) {
    return is_refused() ? NULL : __real_arena_take(memory, count, size);
}

WRAP(char *, arena_copy_text, arena *memory, const char *text, size_t length) {
    return is_refused() ? NULL : __real_arena_copy_text(memory, text, length);
}

WRAP(char *, arena_format, arena *memory, const char *format, va_list values) {
    return is_refused() ? NULL : __real_arena_format(memory, format, values);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *),
     void *argument) {
    return is_refused() ? EAGAIN : __real_pthread_create(thread, how, body, argument);
}
