// Keeps the impulses of manifolds from step to step. They are kept as forces, so the substep may change.
#include "world/rigid/narrow.h"

static kd_store *store_of(const kd_world *world) {
    return (kd_store *)&world->contents.stores[KD_STORE_GRIPS];
}

static inline bool precedes(const kd_grip *x, const kd_grip *y) {
    uint64_t x_things = (uint64_t)x->a << 32 | x->b, y_things = (uint64_t)y->a << 32 | y->b;
    if (x_things != y_things)
        return x_things < y_things;
    return x->parts[1] != y->parts[1] ? x->parts[1] < y->parts[1] : x->parts[0] < y->parts[0];
}

static uint32_t stamp_of(uint32_t generation_a, uint32_t generation_b) {
    return generation_a * 0x10001u + generation_b * 0x9E3779B1u;
}

static inline kd_grip blank_grip(const kd_narrow *narrow, const kd_candidate *source) {
    const kd_figure *a = kd_first_figure(narrow, source), *b = &narrow->bodies[source->b];
    return (kd_grip){.a = source->a < KD_IS_BODY ? source->a : a->core + KD_IS_BODY,
                     .b = b->core,
                     .parts = {source->parts[0], source->parts[1]},
                     .stamp = stamp_of(a->generation, b->generation)};
}

static uint32_t seek(const kd_store *store, const kd_grip *wanted) {
    uint32_t begin = 0;
    for (uint32_t end = store->count; begin < end;) {
        uint32_t middle = begin + (end - begin) / 2;
        if (precedes((const kd_grip *)store->records + middle, wanted))
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

static inline uint32_t feature_at(const kd_grip *grip, uint32_t point) {
    return (grip->features >> 16 * point & 0xFFFF) - 1;
}

// The old point that each new one carries on, or KD_NONE. One whose feature has changed, as when a corner
// rocks from one edge to the next, takes over from the old point that is left.
static inline void match_points(const kd_grip *grip, const kd_manifold *manifold, uint32_t old[2]) {
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t feature = manifold->points[i].feature;
        old[i] = i >= manifold->point_count       ? KD_NONE
                 : feature_at(grip, 0) == feature ? 0
                 : feature_at(grip, 1) == feature ? 1
                                                  : KD_NONE;
    }
    uint32_t heir = old[0] != KD_NONE || (manifold->point_count == 2 && old[1] == KD_NONE &&
                                          manifold->points[1].separation < manifold->points[0].separation);
    if (heir < manifold->point_count && old[heir] == KD_NONE)
        old[heir] = old[!heir] == KD_NONE ? grip->normal[1] > grip->normal[0] : !old[!heir];
}

void kd_recall_grip(const kd_world *world, const kd_candidate *source, kd_manifold *manifold,
                    uint32_t *cursor) {
    const kd_store *store = store_of(world);
    const kd_grip *grips = store->records, wanted = blank_grip(world->step.rigid.narrow, source);
    uint32_t at = *cursor == KD_NONE ? seek(store, &wanted) : *cursor, old[2];
    while (at < store->count && precedes(&grips[at], &wanted))
        at++;
    *cursor = at;
    if (at == store->count || precedes(&wanted, &grips[at]))
        return;
    const kd_grip *grip = &grips[(*cursor)++];
    if (grip->stamp != wanted.stamp)
        return;
    float h = world->step.h;
    match_points(grip, manifold, old);
    manifold->rolling_impulse = h * grip->rolling;
    for (uint32_t i = 0; i < 2; i++) {
        if (old[i] == KD_NONE)
            continue;
        manifold->points[i].normal_impulse = h * grip->normal[old[i]];
        manifold->points[i].tangent_impulse = h * grip->tangent[old[i]];
    }
}

static bool core_sleeps(const kd_world *world, uint32_t core) {
    const uint32_t both = KD_CORE | KD_ASLEEP;
    return kd_table_holds(KD_TABLE(world, PARTICLE), core) &&
           (kd_particle_at(world, core)->flags & both) == both;
}

// What is removed wakes those that it held, so none of its grips is kept.
static bool grip_sleeps(const kd_world *world, const kd_grip *grip) {
    return core_sleeps(world, grip->b) || (grip->a >= KD_IS_BODY && core_sleeps(world, grip->a - KD_IS_BODY));
}

static bool is_pressed(const kd_manifold *manifold) {
    return manifold->points[0].normal_impulse + manifold->points[1].normal_impulse > 0;
}

kd_status kd_reserve_grips(kd_world *world) {
    kd_rigid_step *rigid = &world->step.rigid;
    kd_narrow *narrow = rigid->narrow;
    kd_store *store = store_of(world);
    const kd_grip *grips = store->records;
    uint32_t count = 0;
    for (uint32_t i = 0; rigid->body_count < KD_TABLE(world, BODY)->live && i < store->count; i++)
        count += grip_sleeps(world, &grips[i]);
    if (!KD_ROOM(&world->step.memory, narrow->sleeping_grips, count))
        return kd_out_of_memory();
    for (uint32_t i = 0; narrow->sleeping_grips.count < count; i++)
        if (grip_sleeps(world, &grips[i]))
            narrow->sleeping_grips.items[narrow->sleeping_grips.count++] = grips[i];
    count += rigid->manifolds.count;
    world->growths += count > store->capacity;
    return kd_store_reserve(store, &world->host.allocator, count, sizeof(kd_grip));
}

static uint32_t sift_grips(uint32_t begin, uint32_t end, void *context) {
    const kd_world *world = context;
    const kd_rigid_step *rigid = &world->step.rigid;
    kd_grip *grips = store_of(world)->records;
    uint32_t next = begin;
    float rate = 1 / world->step.h;
    for (uint32_t i = begin; i < end; i++) {
        const kd_manifold *manifold = &rigid->manifolds.items[i];
        if (!is_pressed(manifold))
            continue;
        kd_grip *grip = &grips[next++];
        *grip = blank_grip(rigid->narrow, &rigid->narrow->sources[i]);
        grip->rolling = rate * manifold->rolling_impulse;
        for (uint32_t k = 0; k < manifold->point_count; k++) {
            grip->features |= (manifold->points[k].feature + 1) << 16 * k;
            grip->normal[k] = rate * manifold->points[k].normal_impulse;
            grip->tangent[k] = rate * manifold->points[k].tangent_impulse;
        }
    }
    return next - begin;
}

// From the back, so that it needs no other room.
static void merge_grips(kd_store *store, const kd_grip *more, uint32_t count) {
    kd_grip *grips = store->records;
    uint32_t left = store->count;
    store->count += count;
    for (uint32_t place = store->count; count > 0;)
        grips[--place] =
            left > 0 && precedes(&more[count - 1], &grips[left - 1]) ? grips[--left] : more[--count];
}

void kd_store_grips(kd_world *world, void *unused) {
    (void)unused;
    const kd_rigid_step *rigid = &world->step.rigid;
    if (!rigid->narrow)
        return;
    kd_store *store = store_of(world);
    kd_sifted pressed =
        kd_sift(world, rigid->manifolds.count, KD_MANIFOLDS_WORTH_A_THREAD, sift_grips, world);
    store->count = kd_close_gaps(&pressed, store->records, sizeof(kd_grip));
    merge_grips(store, rigid->narrow->sleeping_grips.items, rigid->narrow->sleeping_grips.count);
}

static bool grips_are_sound(const kd_world *world) {
    const kd_grip *grips = store_of(world)->records;
    for (uint32_t i = 0; i < store_of(world)->count; i++) {
        const kd_grip *grip = &grips[i];
        if (!v3_is_finite((kd_vec3){grip->normal[0], grip->normal[1], grip->rolling}) ||
            !v3_is_finite((kd_vec3){grip->tangent[0], grip->tangent[1], 0}) ||
            (i > 0 && !precedes(grip - 1, grip)))
            return false;
    }
    return true;
}

const kd_store_type kd_grip_store_type = {.record_size = sizeof(kd_grip), .is_sound = grips_are_sound};
