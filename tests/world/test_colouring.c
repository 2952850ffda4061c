#include "tests/support/test.h"
#include "world/solve/colouring.h"

enum {
    MEMBERS = 50,
    PAIRS = 400
};

TEST(each_pair_is_placed_once_and_no_colour_repeats_a_member) {
    kd_bond pairs[PAIRS];
    for (uint32_t i = 0; i < PAIRS; i++) // member 0 is a hub
        pairs[i] = (kd_bond){i % 4 ? i * i % 23 : 0, i % 9 ? 23 + i * 7 % 27 : KD_NONE};
    const kd_allocator allocator = {0};
    kd_arena arena;
    kd_colouring colouring;
    EXPECT(kd_arena_init(&arena, &allocator, 1024));
    EXPECT(kd_colour_pairs(&colouring, pairs, PAIRS, MEMBERS, &arena, &arena));
    EXPECT(colouring.first_batch[KD_OVERFLOW_COLOUR] < colouring.batch_count);

    int placed[PAIRS] = {0};
    for (int colour = 0; colour <= KD_OVERFLOW_COLOUR; colour++) {
        int uses[MEMBERS] = {0};
        const uint32_t *first = &colouring.first_batch[colour];
        for (uint32_t lane = first[0] * KD_BATCH; lane < first[1] * KD_BATCH; lane++) {
            uint32_t i = colouring.pair_in[lane];
            if (i == KD_NONE)
                continue;
            placed[i]++;
            if (colour != KD_OVERFLOW_COLOUR)
                EXPECT(++uses[pairs[i].a] == 1 && (pairs[i].b == KD_NONE || ++uses[pairs[i].b] == 1));
        }
    }
    for (int i = 0; i < PAIRS; i++)
        EXPECT(placed[i] == 1);
    kd_arena_release(&arena);
}
