#include "effects.h"

#include <stddef.h>

// Roomy or crowded, with substeps or without.
static kd_emitter_def variant(int index) {
    kd_emitter_def def = busy_def();
    def.capacity = index % 2 ? 301 : 1000;
    def.planes[0] = (kd_bounce_plane){{0, -1}, {0, 1}, 0.5f, 0.2f};
    def.attractors[0] = (kd_attractor){{1, 1}, 3, 0.1f};
    def.plane_count = def.attractor_count = index / 2;
    return def;
}

TEST(every_host_gives_the_same_bits_and_no_update_allocates) {
    for (int i = 0; i < 4 * TEST_HOST_COUNT; i++) {
        kd_emitter_def def = variant(i % 4);
        kd_emitter *reference = played(&def, 30, 1.5);
        test_heap heap = {0};
        def.host = test_host(i / 4);
        def.host.allocator = test_heap_allocator(&heap);
        kd_emitter *emitter = make(&def);
        long allocations = heap.allocations;
        play(emitter, 30, 1.5);
        expect_same_bits(emitter, reference);
        EXPECT_OK(kd_emitter_burst(emitter, 5000));
        EXPECT_OK(kd_emitter_set_def(emitter, &def));
        EXPECT(heap.allocations == allocations);
        kd_emitter_destroy(emitter);
        kd_emitter_destroy(reference);
        EXPECT(heap.live == 0);
    }
}

TEST(a_particle_takes_under_48_bytes_and_a_refusal_leaks_nothing) {
    for (long refuse = 0; refuse <= 2; refuse++) {
        test_heap heap = {.refuse = refuse};
        kd_emitter_def def = kd_emitter_default();
        def.capacity = 10000;
        def.host.allocator = test_heap_allocator(&heap);
        kd_emitter *emitter;
        EXPECT(kd_status_code(kd_emitter_create(&def, &emitter)) ==
               (refuse ? KD_CODE_OUT_OF_MEMORY : KD_CODE_OK));
        kd_emitter_destroy(emitter);
        EXPECT(heap.live == 0 && heap.peak_bytes < 480000);
    }
}

static void expect_refusals(kd_emitter *emitter, float bad) {
#define FIELD(name)                                                                                          \
    { offsetof(kd_emitter_def, name), #name }
    static const struct {
        size_t offset;
        const char *name;
    } fields[] = {
        FIELD(position), FIELD(half_size), FIELD(radius),   FIELD(direction),        FIELD(cone_angle),
        FIELD(life),     FIELD(speed),     FIELD(velocity), FIELD(inherit_velocity), FIELD(gravity),
        FIELD(drag),     FIELD(wind),      FIELD(size),     FIELD(rotation),         FIELD(spin)};
    for (size_t i = 0; i < KD_COUNT_OF(fields); i++) {
        kd_emitter_def def = kd_emitter_get_def(emitter);
        memcpy((char *)&def + fields[i].offset, &bad, sizeof bad);
        EXPECT_FAILURE(kd_emitter_set_def(emitter, &def), KD_CODE_INVALID, fields[i].name);
    }
    kd_emitter_def def = kd_emitter_get_def(emitter);
    def.rate = bad;
    EXPECT_FAILURE(kd_emitter_set_def(emitter, &def), KD_CODE_INVALID, "rate");
    EXPECT_FAILURE(kd_emitter_step(emitter, bad), KD_CODE_INVALID, "dt");
    EXPECT_FAILURE(kd_emitter_move_to(emitter, (kd_vec3){bad}), KD_CODE_INVALID, "position");
    EXPECT_FAILURE(kd_emitter_teleport(emitter, (kd_vec3){bad}), KD_CODE_INVALID, "position");
}

TEST(a_zero_dt_and_bad_input_change_no_bit) {
    for (int i = 0; i < 4; i++) {
        kd_emitter_def def = variant(i);
        kd_emitter *emitter = played(&def, 30, 0.5), *untouched = played(&def, 30, 0.5);
        EXPECT_OK(kd_emitter_step(emitter, 0));
        EXPECT_FAILURE(kd_emitter_step(emitter, -1e-9), KD_CODE_INVALID, "dt");
        EXPECT_FAILURE(kd_emitter_burst(emitter, -1), KD_CODE_INVALID, "count");
        expect_refusals(emitter, NAN);
        expect_refusals(emitter, INFINITY);
        expect_refusals(emitter, -1e30f);
        def.capacity++;
        EXPECT_FAILURE(kd_emitter_set_def(emitter, &def), KD_CODE_INVALID, "capacity");
        expect_same_bits(emitter, untouched);
        play(emitter, 30, 0.5);
        play(untouched, 30, 0.5);
        expect_same_bits(emitter, untouched);
        kd_emitter_destroy(emitter);
        kd_emitter_destroy(untouched);
    }
}
