#include "tests/support/test.h"

TEST(memory_is_aligned_zeroed_and_whole_lines_long) {
    test_heap heap = {0};
    const kd_allocator allocators[] = {{0}, test_heap_allocator(&heap)};
    for (size_t size = 0; size < 400; size++) {
        unsigned char *memory = kd_allocate(&allocators[size % 2], size, 3);
        EXPECT(memory && (uintptr_t)memory % KD_CACHE_LINE == 0);
        for (size_t i = 0; i < kd_round_up(3 * size, KD_CACHE_LINE); i++) {
            EXPECT(memory[i] == 0);
            memory[i] = 0xff;
        }
        kd_release(&allocators[size % 2], memory);
    }
    EXPECT(heap.allocations == 200 && heap.live == 0);
}

TEST(a_size_that_overflows_never_reaches_the_allocator) {
    test_heap heap = {0};
    kd_allocator allocator = test_heap_allocator(&heap);
    EXPECT(!kd_allocate(&allocator, SIZE_MAX / 8 + 2, 8));
    EXPECT(!kd_allocate(&allocator, SIZE_MAX - 10, 1));
    EXPECT(heap.allocations == 0);
}
