// The life of a world, and its settings.
#include "base/host.h"
#include "base/memory.h"
#include "world/check.h"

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
    };
}

static kd_status check_settings(const kd_settings *settings) {
    bool planar = settings->dimensions == 2;
    KD_REQUIRE(planar || settings->dimensions == 3, "def.dimensions must be 2 or 3");
    KD_REQUIRE(kd_is_within(settings->units_per_meter, 1e-6f, 1e6f),
               "def.units_per_meter must be from 1e-6 to 1e6");
    KD_REQUIRE(kd_is_vector(settings->gravity, planar),
               "def.gravity must be finite and within 1e9, with z = 0 in 2D");
    KD_REQUIRE(kd_is_vector(settings->wind, planar),
               "def.wind must be finite and within 1e9, with z = 0 in 2D");
    KD_REQUIRE(settings->substeps >= 1 && settings->substeps <= 1000,
               "def.solver.substeps must be from 1 to 1000");
    KD_REQUIRE(settings->chain_rounds >= 1 && settings->chain_rounds <= 100,
               "def.solver.chain_rounds must be from 1 to 100");
    KD_REQUIRE_SIZE(settings->sleep_speed, "def.sleep_speed");
    KD_REQUIRE_SIZE(settings->parting_speed, "def.parting_speed");
    return KD_OK;
}

bool kd_settings_are_sound(const kd_settings *settings) {
    return !check_settings(settings) && isfinite(settings->time);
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
    return check_settings(settings);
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
    };
}

static bool differ(kd_vec3 a, kd_vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

kd_status kd_world_set_def(kd_world *world, const kd_world_def *def) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    kd_settings old = world->contents.settings, changed = old;
    KD_TRY(read_settings(def, &changed));
    world->contents.settings = changed;
    world->plan.stale |= changed.tethers != old.tethers || changed.substeps != old.substeps ||
                         changed.units_per_meter != old.units_per_meter;
    if (changed.units_per_meter != old.units_per_meter) // the skin of solids follows it
        world->roster.stale = world->nearby.sleepers_stale = true;
    if (differ(changed.gravity, old.gravity) || differ(changed.wind, old.wind) || changed.sleep != old.sleep)
        KD_FOR_EACH (index, KD_TABLE(world, PARTICLE))
            kd_wake(world, index);
    return KD_OK;
}

// Bytes to begin with, and for each thing of kd_capacity. A test fills worlds to their capacity and counts
// allocations.
typedef struct appetite {
    uint64_t base, particle, link, constraint, contact, body, joint;
} appetite;

static bool reserve_arena(kd_world *world, kd_arena *arena, appetite bytes) {
    kd_capacity room = world->capacity;
    uint64_t total = bytes.base + bytes.particle * room.particles + bytes.link * room.links +
                     bytes.constraint * room.constraints + bytes.contact * room.contacts +
                     bytes.body * room.bodies + bytes.joint * room.joints;
    return total <= SIZE_MAX / 2 && kd_arena_init(arena, &world->host.allocator, (size_t)total);
}

static kd_status reserve_capacity(kd_world *world) {
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++)
        world->contents.tables[kind].record_size = kd_kind_types[kind] ? kd_kind_types[kind]->record_size : 0;
    const kd_allocator *allocator = &world->host.allocator;
    uint32_t particles = (uint32_t)(world->capacity.particles + world->capacity.bodies); // with the cores
    uint32_t bodies = (uint32_t)world->capacity.bodies, contacts = (uint32_t)world->capacity.contacts;
    KD_TRY(kd_table_reserve(KD_TABLE(world, PARTICLE), allocator,
                            particles < KD_MOST_THINGS ? particles : KD_MOST_THINGS, false));
    KD_TRY(kd_table_reserve(KD_TABLE(world, BODY), allocator, bodies, true));
    KD_TRY(kd_table_reserve(KD_TABLE(world, LINK), allocator, (uint32_t)world->capacity.links, false));
    KD_TRY(kd_store_reserve(&world->contents.stores[KD_STORE_TENSIONS], allocator,
                            (uint32_t)world->capacity.links + 1, sizeof(float)));
    KD_TRY(kd_store_reserve(&world->contents.stores[KD_STORE_TOUCHES], allocator, contacts + 5 * bodies / 2,
                            sizeof(kd_touch)));
    KD_TRY(kd_store_reserve(&world->contents.stores[KD_STORE_GRIPS], allocator,
                            bodies > 0 ? contacts + 3 * bodies : 0, kd_grip_store_type.record_size));
    bool reserved =
        reserve_arena(world, &world->nearby.memory,
                      (appetite){4096, .particle = sizeof(kd_solid), .link = sizeof(kd_solid)}) &&
        reserve_arena(world, &world->nearby.sleeper_memory,
                      (appetite){8192, .particle = 136, .link = 136,
                                 .body = world->contents.settings.sleep ? 136 : 0}) &&
        reserve_arena(world, &world->roster.memory, (appetite){4096, .particle = 12, .body = 12}) &&
        reserve_arena(world, &world->plan.memory,
                      (appetite){16384, .particle = 384, .link = 192, .constraint = 192, .joint = 2048}) &&
        reserve_arena(world, &world->step.memory,
                      (appetite){16384, .particle = 384, .link = 192, .constraint = 64, .contact = 2048,
                                 .body = 1168, .joint = 256});
    return reserved ? KD_OK : kd_out_of_memory();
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
        (kd_world){.contents.settings = settings, .host = def->host, .capacity = room, .building = KD_NONE};
    kd_world_reindex(made);
    kd_status status = reserve_capacity(made);
    if (!status)
        status = kd_workers_start(&made->workers, &def->host);
    if (status)
        kd_world_destroy(made);
    else
        *world = made;
    return status;
}

void kd_contents_release(kd_contents *contents, const kd_allocator *allocator) {
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++)
        kd_table_release(&contents->tables[kind], allocator);
    for (int store = 0; store < KD_STORE_COUNT; store++)
        kd_release(allocator, contents->stores[store].records);
}

void kd_world_destroy(kd_world *world) {
    if (!world)
        return;
    kd_workers_stop(&world->workers);
    kd_contents_release(&world->contents, &world->host.allocator);
    kd_arena_release(&world->roster.memory);
    kd_arena_release(&world->plan.memory);
    kd_arena_release(&world->step.memory);
    kd_arena_release(&world->nearby.memory);
    kd_arena_release(&world->nearby.sleeper_memory);
    kd_release(&world->host.allocator, world);
}
