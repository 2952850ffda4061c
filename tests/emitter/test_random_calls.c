// Any sequence of an emitter's calls, with any arguments.
#include "tests/emitter/effects.h"
#include "tests/support/faults.h"

#define CAPACITY 40

static kd_range any_range(dice *with) {
    float least = roll_float(with, 0, 1);
    return (kd_range){least, roll_float(with, 1, 2)};
}

static void edit_births(kd_emitter_def *def, dice *with) {
    def->duration = roll_double(with, 0.5, 2);
    def->loop = roll_below(with, 2);
    def->burst_count = roll_int(with, 0, 1);
    def->bursts[0].time = roll_double(with, 0, 0.5);
    def->bursts[0].count = roll_int(with, 0, 2 * CAPACITY);
    def->rate = roll_double(with, 0, 100);
    def->per_distance = roll_double(with, 0, 5);
    def->life = any_range(with);
}

static void edit_source(kd_emitter_def *def, dice *with) {
    def->dimensions = roll_int(with, 2, 3);
    def->source = (kd_source)roll_int(with, 0, KD_SOURCE_CONE);
    def->half_size.x = roll_float(with, 0, 1);
    def->radius = roll_float(with, 0, 1);
    def->direction = roll_vector(with, 1, def->dimensions == 2);
    def->cone_angle = roll_float(with, 0, 3);
    def->speed = any_range(with);
    def->inherit_velocity = roll_float(with, 0, 1);
}

static void edit_forces(kd_emitter_def *def, dice *with) {
    def->gravity = roll_vector(with, 9, false);
    def->drag = roll_float(with, 0, 3);
    def->attractor_count = roll_int(with, 0, 1);
    def->attractors[0].strength = roll_float(with, -3, 3);
    def->attractors[0].radius = roll_float(with, 0.1f, 1);
    def->plane_count = roll_int(with, 0, 1);
    def->planes[0].normal = roll_vector(with, 1, false);
    def->planes[0].restitution = roll_float(with, 0, 1);
    def->planes[0].friction = roll_float(with, 0, 1);
    def->max_substep = roll_double(with, 0.01, 0.1);
}

static void edit_looks(kd_emitter_def *def, dice *with) {
    def->size = any_range(with);
    def->spin = any_range(with);
    def->key_count = roll_int(with, 0, 2);
    def->keys[1].at = roll_float(with, 0, 1);
    def->keys[1].size = roll_float(with, 0, 2);
}

static kd_status call_at_random(kd_emitter *emitter, dice *with) {
    static void (*const edits[])(kd_emitter_def *, dice *) = {edit_births, edit_source, edit_forces,
                                                              edit_looks};
    kd_emitter_def def = kd_emitter_get_def(emitter);
    switch (roll_below(with, 12)) {
    case 0: return kd_emitter_move_to(emitter, roll_vector(with, 3, false));
    case 1: return kd_emitter_teleport(emitter, roll_vector(with, 3, false));
    case 2: return kd_emitter_burst(emitter, roll_int(with, 0, 2 * CAPACITY));
    case 3: kd_emitter_stop(emitter); return KD_OK;
    case 4: kd_emitter_start(emitter); return KD_OK;
    case 5:
    case 6:
    case 7:
        edits[roll_below(with, KD_COUNT_OF(edits))](&def, with);
        return kd_emitter_set_def(emitter, OR_NULL(with, &def));
    default: return kd_emitter_step(emitter, roll_double(with, 0, 0.2));
    }
}

static void expect_numbers(const kd_emitter *emitter, dice *with, int seed) {
    kd_emitter_vertex vertices[CAPACITY];
    int count, room = roll_int(with, 0, CAPACITY);
    if (kd_emitter_get_vertices(emitter, vertices, room, &count))
        return;
    EXPECT(count <= CAPACITY && kd_emitter_get_stats(emitter).alive == kd_emitter_particles(emitter).count);
    for (const kd_emitter_vertex *it = vertices; it < vertices + (count < room ? count : room); it++)
        EXPECT_THAT(isfinite(it->position.x + it->position.y + it->position.z + it->size + it->rotation),
                    "seed %d", seed);
}

// The twin is spared the calls that are refused.
TEST(a_refused_call_changes_nothing) {
    FOR_EACH_SEED (seed, 20) {
        dice with = {{(uint64_t)seed}, .mischief = 12};
        kd_emitter_def def = kd_emitter_default();
        def.capacity = CAPACITY;
        kd_emitter *emitter = make(&def);
        def.host.simd = KD_SIMD_NONE;
        kd_emitter *twin = make(&def);
        int refused = 0, calls = 200;
        for (int call = 0; call < calls; call++) {
            dice same = with;
            kd_status status = call_at_random(emitter, &with);
            if (kd_status_code(status) == KD_CODE_INVALID)
                refused++;
            else
                EXPECT_THAT(call_at_random(twin, &same) == status, "seed %d, call %d", seed, call);
            if (kd_emitter_get_stats(emitter).alive + kd_emitter_get_stats(twin).alive > 0)
                expect_same_bits(emitter, twin);
            expect_numbers(emitter, &with, seed);
        }
        EXPECT(refused > 0 && refused < calls);
        kd_emitter_destroy(emitter);
        kd_emitter_destroy(twin);
    }
}
