// Flushing to zero has no standard switch: tests/platforms tries it by linking with -ffast-math.
#include "tests/world/worlds.h"

#include <fenv.h>

// Its threads start in the mode too.
static uint64_t hash_of_cloth_stepped_in(int rounding, kd_host host) {
    kd_world_def def = def_in(3);
    def.host = host;
    fesetround(rounding);
    kd_world *world = make_world(def);
    fesetround(FE_TONEAREST);
    kd_cloth_def cloth = kd_cloth_default();
    cloth.resolution[0] = cloth.resolution[1] = 65;
    EXPECT_OK(kd_world_add_cloth(world, &cloth, NULL));

    fesetround(rounding);
    EXPECT_OK(kd_world_step(world, 0x1p-6));
    volatile float tiny = 0x1p-60f, sum = 1 + tiny;
    EXPECT((sum > 1) == (rounding == FE_UPWARD));
    fesetround(FE_TONEAREST);
    uint64_t hash = kd_world_hash(world);
    kd_world_destroy(world);
    return hash;
}

TEST(a_step_ignores_the_rounding_mode_and_keeps_it_on_every_host) {
    uint64_t expected = hash_of_cloth_stepped_in(FE_TONEAREST, test_host(0));
    for (int i = 0; i < TEST_HOST_COUNT; i++)
        EXPECT(hash_of_cloth_stepped_in(FE_UPWARD, test_host(i)) == expected);
}
