// The life of a world, and its settings.
#include "base/host.h"
#include "base/memory.h"
#include "world/store/contents.h"
#include "world/things/check.h"

kd_world_def kd_world_default(void) {
    return (kd_world_def){
        .dimensions = 3,
        .capacity = {.particles = 1024,
                     .links = 2048,
                     .constraints = 256,
                     .contacts = 2048,
                     .bodies = 256,
                     .joints = 64},
        .units_per_meter = 1,
        .gravity = {0, -9.81f, 0},
        .solver = {.substeps = 8, .chain_rounds = 16, .tethers = true},
        .sleep = true,
        .sleep_speed = 0.05f,
        .parting_speed = 3,
        .hit_speed = 1,
    };
}

static kd_status read_settings(const kd_world_def *def, kd_settings *settings) {
    settings->units_per_meter = def->units_per_meter;
    settings->gravity = def->gravity;
    settings->wind = def->wind;
    settings->substeps = (uint32_t)def->solver.substeps;
    settings->chain_rounds = (uint32_t)def->solver.chain_rounds;
    settings->tethers = def->solver.tethers;
    settings->sleep = def->sleep;
    settings->sleep_speed = def->sleep_speed;
    settings->parting_speed = def->parting_speed;
    settings->hit_speed = def->hit_speed;
    return kd_check_settings(settings);
}

kd_world_def kd_world_get_def(const kd_world *world) {
    if (!world)
        return kd_world_default();
    const kd_settings *settings = &world->contents.settings;
    return (kd_world_def){
        .dimensions = (int)settings->dimensions,
        .capacity = world->capacity,
        .host = world->host,
        .units_per_meter = settings->units_per_meter,
        .gravity = settings->gravity,
        .wind = settings->wind,
        .solver = {.substeps = (int)settings->substeps,
                   .chain_rounds = (int)settings->chain_rounds,
                   .tethers = settings->tethers},
        .sleep = settings->sleep,
        .sleep_speed = settings->sleep_speed,
        .parting_speed = settings->parting_speed,
        .hit_speed = settings->hit_speed,
    };
}

static bool differ(kd_vec3 a, kd_vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

static void apply_settings(kd_world *world, kd_thing thing, const kd_settings *old) {
    const kd_settings *settings = &world->contents.settings;
    if (kd_thing_kind(thing) == KD_KIND_PARTICLE || kd_thing_kind(thing) == KD_KIND_BODY) {
        if (settings->tethers != old->tethers)
            kd_drop_plan(world, thing);
        bool is_pushed = differ(settings->gravity, old->gravity) || differ(settings->wind, old->wind);
        if ((is_pushed || settings->sleep != old->sleep) && !(kd_node_of(world, thing)->flags & KD_PINNED))
            kd_wake(world, thing);
    }
    if (settings->units_per_meter != old->units_per_meter &&
        kd_cache_of(world, thing)->proxy) // margins follow the skin
        kd_update_proxy(world, thing);
}

kd_status kd_world_set_def(kd_world *world, const kd_world_def *def) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    kd_settings old = world->contents.settings, changed = old;
    KD_TRY(read_settings(def, &changed));
    world->contents.settings = changed;
    if (differ(changed.gravity, old.gravity) || differ(changed.wind, old.wind) ||
        changed.sleep != old.sleep || changed.tethers != old.tethers ||
        changed.units_per_meter != old.units_per_meter)
        for (kd_kind kind = KD_KIND_PARTICLE; kind < KD_KIND_COUNT; kind++)
            KD_FOR_EACH (index, &world->contents.tables[kind])
                apply_settings(world, kd_thing_of(kind, index), &old);
    return KD_OK;
}

// What is needed to begin with, and for each thing of kd_capacity. A test fills worlds to their capacity and
// counts allocations.
typedef struct demand {
    uint64_t base, particle, link, constraint, contact, body, joint;
} demand;

// Too much for any allocation, if it does not fit.
static size_t total_for(const kd_world *world, demand each) {
    kd_capacity room = world->capacity;
    uint64_t total = each.base + each.particle * room.particles + each.link * room.links +
                     each.constraint * room.constraints + each.contact * room.contacts +
                     each.body * room.bodies + each.joint * room.joints;
    return total <= SIZE_MAX / 2 ? (size_t)total : SIZE_MAX / 2;
}

static kd_status reserve_contents(kd_world *world) {
    const kd_allocator *allocator = &world->host.allocator;
    kd_store *stores = world->contents.stores;
    KD_TRY(
        kd_table_reserve(KD_TABLE(world, PARTICLE), allocator, (uint32_t)world->capacity.particles, false));
    KD_TRY(kd_table_reserve(KD_TABLE(world, BODY), allocator, (uint32_t)world->capacity.bodies, false));
    KD_TRY(kd_table_reserve(KD_TABLE(world, LINK), allocator, (uint32_t)world->capacity.links, false));
    KD_TRY(kd_store_reserve(&stores[KD_STORE_TENSIONS], allocator, total_for(world, (demand){1, .link = 1})));
    KD_TRY(kd_store_reserve(&stores[KD_STORE_REMOVALS], allocator,
                            total_for(world, (demand){1, .particle = 1, .link = 1, .body = 1})));
    size_t pairs = total_for(world, (demand){1, .contact = 1, .body = 3});
    return kd_store_reserve(&stores[KD_STORE_PAIRS], allocator, pairs + pairs / KD_RESTING_PAIRS_A_SPARE);
}

static kd_status reserve_capacity(kd_world *world) {
    KD_TRY(reserve_contents(world));
    size_t nodes = total_for(world, (demand){1, .particle = 1, .body = 1});
    // In 3D a joint has twice the rows, and so four times the terms in the direct solver.
    bool is_spatial = world->contents.settings.dimensions == 3;
    size_t plan_words = total_for(
        world, (demand){512, .particle = 32, .link = 12, .constraint = 24, .joint = is_spatial ? 144 : 36});
    bool reserved =
        kd_reserve_edges(world, total_for(world, (demand){8, .link = 2, .joint = 2})) &&
        kd_reserve_proxies(world, (uint32_t)nodes) && KD_POOL_RESERVE(world, world->awake_set, nodes) &&
        KD_POOL_RESERVE(world, world->plans, plan_words) &&
        kd_arena_reserve(&world->wake_memory,
                         total_for(world, (demand){1024, .particle = 80,
                                                   .body = world->contents.settings.sleep ? 80 : 0}));
    if (!reserved)
        return kd_out_of_memory();
    return kd_job_pool_start(
        &world->jobs, &world->host,
        total_for(world, (demand){16384, .particle = 288, .link = 128, .contact = 768,
                                  .body = is_spatial ? 2048 : 864, .joint = 256}),
        total_for(world, (demand){65536, .particle = 448, .link = 256, .constraint = 256, .contact = 1536,
                                  .body = is_spatial ? 4096 : 608, .joint = is_spatial ? 8192 : 3072}));
}

static bool is_capacity(int count) {
    return count >= 0 && (uint32_t)count <= KD_MOST_THINGS;
}

kd_status kd_world_create(const kd_world_def *def, kd_world **world) {
    KD_REQUIRE(def && world, "def and world must not be NULL");
    *world = NULL;
    kd_settings settings = {.dimensions = (uint32_t)def->dimensions};
    KD_TRY(kd_host_check(&def->host));
    KD_TRY(read_settings(def, &settings));
    kd_capacity room = def->capacity;
    KD_REQUIRE(is_capacity(room.particles) && is_capacity(room.links) && is_capacity(room.constraints) &&
                   is_capacity(room.contacts) && is_capacity(room.bodies) && is_capacity(room.joints),
               "each of def.capacity must be from 0 to the limit of 16,777,216");
    kd_world *made = kd_allocate(&def->host.allocator, 1, sizeof *made);
    if (!made)
        return kd_out_of_memory();
    *made =
        (kd_world){.contents.settings = settings,
                   .host = def->host,
                   .capacity = room,
                   .wake_memory.allocator = &made->host.allocator,
                   .broad_phase = {KD_WIDE_SELECT(kd_tree_walks, def->host.simd), settings.dimensions == 2},
                   .building = KD_NONE};
    kd_contents_init(&made->contents);
    kd_status status = reserve_capacity(made);
    if (status)
        kd_world_destroy(made);
    else
        *world = made;
    return status;
}

void kd_world_destroy(kd_world *world) {
    if (!world)
        return;
    const kd_allocator *allocator = &world->host.allocator;
    kd_job_pool_stop(&world->jobs, allocator);
    kd_contents_release(&world->contents, allocator);
    kd_forest_release(&world->broad_phase, allocator);
    kd_arena_release(&world->wake_memory);
    kd_release(allocator, world->shape_buckets.items);
    kd_release(allocator, world->edges.items);
    kd_release(allocator, world->awake_set.items);
    kd_release(allocator, world->plans.items);
    kd_release(allocator, world);
}
