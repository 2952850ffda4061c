#include "world/arena.h"

#include "base/memory.h"

#include <string.h>

#define LARGEST_TAKE (SIZE_MAX / 4)

typedef struct kd_arena_block {
    struct kd_arena_block *next;
    size_t size, used;
    bool given_back; // it lies within another; these come first
    _Alignas(KD_CACHE_LINE) unsigned char bytes[];
} kd_arena_block;

static kd_arena_block *new_block(kd_arena *arena, size_t size) {
    kd_arena_block *block = kd_allocate(arena->allocator, 1, sizeof *block + size);
    if (block) {
        block->size = size;
        arena->reserved += size;
    }
    return block;
}

bool kd_arena_init(kd_arena *arena, const kd_allocator *allocator, size_t bytes) {
    *arena = (kd_arena){.allocator = allocator};
    arena->blocks = bytes <= LARGEST_TAKE ? new_block(arena, bytes) : NULL;
    return arena->blocks != NULL;
}

static void forget_given_back(kd_arena *arena) {
    while (arena->blocks && arena->blocks->given_back)
        arena->blocks = arena->blocks->next;
}

void kd_arena_release(kd_arena *arena) {
    forget_given_back(arena);
    while (arena->blocks) {
        kd_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        kd_release(arena->allocator, block);
    }
}

// A demand that creeps up would leave a trail of blocks, each just too small. If the new block is refused,
// the next take asks again.
static void merge_blocks(kd_arena *arena) {
    size_t used = 0, least = arena->blocks->size;
    for (const kd_arena_block *block = arena->blocks; block; block = block->next)
        used += block->used;
    kd_arena_release(arena);
    arena->reserved = 0;
    arena->blocks = new_block(arena, used + used / 8 > least ? used + used / 8 : least);
}

void kd_arena_rewind(kd_arena *arena) {
    forget_given_back(arena);
    if (arena->blocks && arena->blocks->next)
        merge_blocks(arena);
    for (kd_arena_block *block = arena->blocks; block; block = block->next)
        block->used = 0;
    arena->failed = false;
}

static kd_arena_block *block_with_room(kd_arena *arena, size_t bytes) {
    kd_arena_block **link = &arena->blocks;
    for (; *link; link = &(*link)->next)
        if ((*link)->size - (*link)->used >= bytes)
            return *link;
    size_t generous = arena->reserved / 8;
    *link = new_block(arena, bytes > generous ? bytes : generous);
    arena->growths += *link != NULL;
    return *link;
}

void *kd_arena_take_dirty(kd_arena *arena, size_t count, size_t size) {
    size_t bytes = kd_round_up(count * size, KD_CACHE_LINE);
    kd_arena_block *block = size == 0 || count <= LARGEST_TAKE / size ? block_with_room(arena, bytes) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

void *kd_arena_take(kd_arena *arena, size_t count, size_t size) {
    void *taken = kd_arena_take_dirty(arena, count, size);
    return taken ? memset(taken, 0, kd_round_up(count * size, KD_CACHE_LINE)) : NULL;
}

void kd_arena_give_back(kd_arena *arena, void *memory, size_t bytes) {
    size_t skip = (KD_CACHE_LINE - (uintptr_t)memory % KD_CACHE_LINE) % KD_CACHE_LINE;
    if (bytes < skip + 2 * sizeof(kd_arena_block))
        return;
    kd_arena_block *block = (kd_arena_block *)((unsigned char *)memory + skip);
    memset(block, 0, sizeof *block);
    block->next = arena->blocks;
    block->size = bytes - skip - sizeof *block;
    block->given_back = true;
    arena->blocks = block;
}

bool kd_list_grow(kd_arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t size, bool zeroed) {
    size_t room = 2 * (size_t)*capacity + 16;
    if (room < wanted)
        room = wanted;
    void *old, *grown = (zeroed ? kd_arena_take
                                : kd_arena_take_dirty)(arena, room <= INT32_MAX ? room : SIZE_MAX, size);
    if (!grown)
        return false;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(grown, old, *capacity * size);
    memcpy(items, &grown, sizeof grown);
    *capacity = (uint32_t)room;
    return true;
}
