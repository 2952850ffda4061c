#include "tests/gravity/swarm.h"

static swarm bodies;
static double got[3 * SWARM_CAPACITY];

#define EXPECT_REFUSED(change, words)                                                                        \
    do {                                                                                                     \
        swarm_fill(&bodies, 4, 0, 0);                                                                        \
        bodies.change;                                                                                       \
        kd_gravity *gravity_;                                                                                \
        EXPECT_FAILURE(kd_gravity_create(&bodies.def, &gravity_), KD_CODE_INVALID, words);                   \
        EXPECT(!gravity_);                                                                                   \
    } while (0)

TEST(a_bad_body_is_named) {
    EXPECT_REFUSED(def.count = 0, "def.count");
    EXPECT_REFUSED(def.count = SIZE_MAX, "def.count");
    EXPECT_REFUSED(def.mass = NULL, "def.mass");
    EXPECT_REFUSED(mass[3] = -1, "def.mass");
    EXPECT_REFUSED(mass[0] = NAN, "def.mass");
}

TEST(a_bad_setting_is_named) {
    EXPECT_REFUSED(def.constant = INFINITY, "def.constant");
    EXPECT_REFUSED(def.softening = -1, "def.softening");
    EXPECT_REFUSED(def.softening = NAN, "def.softening");
    EXPECT_REFUSED(def.host.threads = -1, "host.threads");
}

TEST(bad_arguments_are_refused) {
    swarm_fill(&bodies, 4, 0, 0);
    kd_gravity *gravity;
    EXPECT_FAILURE(kd_gravity_create(NULL, &gravity), KD_CODE_INVALID, "def");
    gravity = swarm_gravity(&bodies, (kd_host){0});
    EXPECT_FAILURE(kd_gravity_accelerations(gravity, NULL, got), KD_CODE_INVALID, "position");
    EXPECT_FAILURE(kd_gravity_accelerations(gravity, got, got), KD_CODE_INVALID, "different");
    EXPECT_FAILURE(kd_gravity_momentum(NULL, &bodies.state, got), KD_CODE_INVALID, "gravity");
    bodies.state.count = 4;
    EXPECT_FAILURE(kd_gravity_energy(gravity, &bodies.state, got), KD_CODE_INVALID, "state.count");
    bodies.state.velocity = NULL;
    EXPECT_FAILURE(kd_gravity_angular_momentum(gravity, &bodies.state, got), KD_CODE_INVALID, "velocity");
    kd_gravity_destroy(gravity);
    kd_gravity_destroy(NULL);
}

TEST(what_is_not_finite_is_reported) {
    for (size_t count = 4; count <= 100; count *= 5) {
        swarm_fill(&bodies, count, 0, 0);
        memcpy(bodies.position, bodies.position + 3 * (count - 1), 3 * sizeof(double));
        kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
        double result[3] = {42};
        EXPECT_FAILURE(kd_gravity_energy(gravity, &bodies.state, result), KD_CODE_NOT_FINITE, "coincide");
        EXPECT_FAILURE(kd_gravity_accelerations(gravity, bodies.position, got), KD_CODE_NOT_FINITE,
                       "coincide");
        bodies.velocity[2] = NAN;
        EXPECT_FAILURE(kd_gravity_momentum(gravity, &bodies.state, result), KD_CODE_NOT_FINITE, "momentum");
        EXPECT(result[0] == 42);

        bodies.position[0] += 1;
        EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, got));
        kd_gravity_destroy(gravity);
    }
}

TEST(any_allocation_may_fail_and_nothing_leaks) {
    swarm_fill(&bodies, 50, 0.3, 0.3);
    bodies.def.host.threads = 2;
    kd_gravity *gravity = NULL;
    for (long refuse = 1; !gravity; refuse++) {
        test_heap heap = {.refuse = refuse};
        bodies.def.host.allocator = test_heap_allocator(&heap);
        kd_status status = kd_gravity_create(&bodies.def, &gravity);
        EXPECT(kd_status_code(status) == (heap.allocations < refuse ? KD_CODE_OK : KD_CODE_OUT_OF_MEMORY));
        kd_gravity_destroy(gravity);
        EXPECT(heap.live == 0);
    }
}

TEST(memory_is_linear_and_all_taken_at_the_start) {
    swarm_fill(&bodies, 1000, 0.1, 0.1);
    test_heap heap = {0};
    kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){test_heap_allocator(&heap), .threads = 3});
    long allocations = heap.allocations;
    EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, got));
    EXPECT_OK(kd_gravity_energy(gravity, &bodies.state, got));
    EXPECT(heap.allocations == allocations && heap.peak_bytes < 100 * bodies.def.count);
    kd_gravity_destroy(gravity);
}
