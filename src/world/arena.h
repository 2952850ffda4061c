// Memory that is taken piece by piece and given back all at once. It keeps its blocks when rewound, so it
// stops allocating once it has seen the largest demand.
#pragma once

#include "kickdrift/base.h"

typedef struct kd_arena {
    const kd_allocator *allocator;
    struct kd_arena_block *blocks;
    size_t reserved;
    int growths;
    bool failed; // a take has failed since the last rewind, so several takes need only one check
} kd_arena;

bool kd_arena_init(kd_arena *arena, const kd_allocator *allocator, size_t bytes);
void kd_arena_release(kd_arena *arena);
void kd_arena_rewind(kd_arena *arena);

// Zeroed, aligned and padded to whole cache lines; NULL only when out of memory. Not for tasks to call.
void *kd_arena_take(kd_arena *arena, size_t count, size_t size);

#define KD_TAKE(arena, type, count) ((type *)kd_arena_take(arena, count, sizeof(type)))

// The same, but not zeroed: for large arrays that are written before they are read.
void *kd_arena_take_dirty(kd_arena *arena, size_t count, size_t size);

#define KD_TAKE_DIRTY(arena, type, count) ((type *)kd_arena_take_dirty(arena, count, sizeof(type)))

// Lets later takes reuse a taken array, or the end of one, that nothing will read again.
void kd_arena_give_back(kd_arena *arena, void *memory, size_t bytes);

// An array of unknown length in an arena. All zero is empty.
#define KD_LIST(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

// `items` points to the list's own pointer.
bool kd_list_grow(kd_arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t size, bool zeroed);

// Gives back the room beyond the first `kept` items.
#define KD_TRIM(arena, list, kept)                                                                           \
    do {                                                                                                     \
        if ((list).items)                                                                                    \
            kd_arena_give_back(arena, (list).items + (kept),                                                 \
                               ((list).capacity - (kept)) * sizeof *(list).items);                           \
        (list).count = (list).capacity = (kept);                                                             \
    } while (0)

// Makes room for `extra` more items, which may move those that are there. False when out of memory.
#define KD_ROOM(arena, list, extra) KD_ROOM_FOR(arena, list, extra, true)
#define KD_DIRTY_ROOM(arena, list, extra) KD_ROOM_FOR(arena, list, extra, false)

#define KD_ROOM_FOR(arena, list, extra, zeroed)                                                              \
    ((size_t)(list).count + (extra) <= (list).capacity ||                                                    \
     kd_list_grow(arena, &(list).items, &(list).capacity, (size_t)(list).count + (extra),                    \
                  sizeof *(list).items, zeroed))
