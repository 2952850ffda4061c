// Links as things. solve/ holds them to their lengths.
#include "world/check.h"

kd_link_def kd_link_default(void) {
    return (kd_link_def){.length = KD_AS_BUILT, .min_length = KD_AS_BUILT, .break_force = INFINITY};
}

// The place in a particle's list that holds this link, or would.
static uint32_t *place_in_list(kd_world *world, uint32_t particle, uint32_t link) {
    uint32_t *place = &kd_particle_at(world, particle)->first_link;
    while (*place != KD_NONE && *place > link) {
        kd_link *higher = kd_link_at(world, *place);
        place = &higher->next[higher->ends[1] == particle];
    }
    return place;
}

void kd_link_attach(kd_world *world, uint32_t link) {
    kd_link *record = kd_link_at(world, link);
    for (int end = 0; end < 2; end++) {
        uint32_t *place = place_in_list(world, record->ends[end], link);
        record->next[end] = *place;
        *place = link;
    }
}

static void unsettle_ends(kd_world *world, const kd_link *link) {
    kd_unsettle(world, link->ends[0]);
    kd_unsettle(world, link->ends[1]);
}

static void removing_link(kd_world *world, uint32_t index) {
    const kd_link *link = kd_link_at(world, index);
    unsettle_ends(world, link);
    kd_tensions(world)[index] = 0;
    for (int end = 0; end < 2; end++)
        *place_in_list(world, link->ends[end], index) = link->next[end];
}

static kd_status check_link(const kd_link *link) {
    KD_REQUIRE(link->ends[0] != link->ends[1], "def.a and def.b must be different particles");
    KD_REQUIRE(kd_is_size(link->max_length) || link->max_length == INFINITY,
               "def.length must be from 0 to 1e9, or INFINITY");
    KD_REQUIRE(kd_is_size(link->min_length) && link->min_length <= link->max_length,
               "def.min_length must be from 0 to the length");
    KD_REQUIRE_SIZE(link->compliance, "def.compliance");
    KD_REQUIRE_SIZE(link->damping, "def.damping");
    KD_REQUIRE(link->break_force > 0, "def.break_force must be above 0; INFINITY never breaks");
    KD_REQUIRE_SIZE(link->radius, "def.radius");
    return KD_OK;
}

// Fills in all but the slot and the lists.
static kd_status read_link_def(const kd_world *world, const kd_link_def *def, kd_link *link) {
    KD_REQUIRE(def, "def must not be NULL");
    KD_TRY(kd_find(world, def->a, KD_KIND_PARTICLE, &link->ends[0]));
    KD_TRY(kd_find(world, def->b, KD_KIND_PARTICLE, &link->ends[1]));
    float built = v3_length(kd_place_sub(kd_particle_at(world, link->ends[1])->position,
                                         kd_particle_at(world, link->ends[0])->position));
    link->max_length = def->length == KD_AS_BUILT ? built : def->length;
    link->min_length = def->min_length != KD_AS_BUILT ? def->min_length
                       : isinf(def->length)           ? built
                                                      : link->max_length;
    link->compliance = def->compliance;
    link->damping = def->damping;
    link->break_force = def->break_force;
    link->radius = def->radius;
    link->flags = def->collides ? KD_LINK_COLLIDES : 0;
    return check_link(link);
}

kd_status kd_world_add_link(kd_world *world, const kd_link_def *def, kd_id *link) {
    kd_link made = {0};
    uint32_t index;
    KD_TRY(read_link_def(world, def, &made));
    KD_TRY(kd_store_reserve(&world->contents.stores[KD_STORE_TENSIONS], &world->host.allocator,
                            KD_TABLE(world, LINK)->count + 1, sizeof(float)));
    KD_TRY(kd_add(world, KD_KIND_LINK, 0, def->user, &index));
    kd_recount_tensions(world);
    made.slot = kd_link_at(world, index)->slot;
    *kd_link_at(world, index) = made;
    kd_link_attach(world, index);
    unsettle_ends(world, &made);
    kd_particle_at(world, made.ends[0])->flags |= KD_PLACED;
    kd_particle_at(world, made.ends[1])->flags |= KD_PLACED;
    kd_added(world, KD_KIND_LINK, index, link);
    return KD_OK;
}

kd_status kd_world_get_link(const kd_world *world, kd_id link, kd_link_def *def) {
    uint32_t index;
    KD_TRY(kd_find(world, link, KD_KIND_LINK, &index));
    KD_REQUIRE(def, "def must not be NULL");
    const kd_link *record = kd_link_at(world, index);
    *def = (kd_link_def){.a = kd_id_of(world, KD_KIND_PARTICLE, record->ends[0]),
                         .b = kd_id_of(world, KD_KIND_PARTICLE, record->ends[1]),
                         .length = record->max_length,
                         .min_length =
                             record->min_length == record->max_length ? KD_AS_BUILT : record->min_length,
                         .compliance = record->compliance,
                         .damping = record->damping,
                         .break_force = record->break_force,
                         .collides = record->flags & KD_LINK_COLLIDES,
                         .radius = record->radius,
                         .user = record->slot.user};
    return KD_OK;
}

kd_status kd_world_set_link(kd_world *world, kd_id link, const kd_link_def *def) {
    uint32_t index;
    KD_TRY(kd_find(world, link, KD_KIND_LINK, &index));
    kd_link *record = kd_link_at(world, index), changed = *record;
    KD_TRY(read_link_def(world, def, &changed));
    KD_REQUIRE(changed.ends[0] == record->ends[0] && changed.ends[1] == record->ends[1],
               "def.a and def.b cannot change; add a new link");
    changed.slot.user = def->user;
    *record = changed;
    unsettle_ends(world, record);
    return KD_OK;
}

kd_status kd_world_get_tension(const kd_world *world, kd_id link, float *tension) {
    uint32_t index;
    KD_TRY(kd_find(world, link, KD_KIND_LINK, &index));
    KD_REQUIRE(tension, "tension must not be NULL");
    *tension = kd_tensions(world)[index];
    return KD_OK;
}

uint32_t kd_link_between(const kd_world *world, uint32_t a, uint32_t b) {
    KD_FOR_EACH_LINK (link, world, a)
        if (kd_other_end(kd_link_at(world, link), a) == b)
            return link;
    return KD_NONE;
}

kd_id kd_world_link_between(const kd_world *world, kd_id a, kd_id b) {
    uint32_t first, second;
    if (kd_find(world, a, KD_KIND_PARTICLE, &first) || kd_find(world, b, KD_KIND_PARTICLE, &second))
        return 0;
    uint32_t link = kd_link_between(world, first, second);
    return link == KD_NONE ? 0 : kd_id_of(world, KD_KIND_LINK, link);
}

static bool link_is_sound(const kd_world *world, uint32_t index) {
    const kd_link *link = kd_link_at(world, index);
    const kd_table *particles = KD_TABLE(world, PARTICLE);
    return !check_link(link) && link->respite >= 0 && kd_table_holds(particles, link->ends[0]) &&
           kd_table_holds(particles, link->ends[1]);
}

const kd_kind_type kd_link_type = {
    .record_size = sizeof(kd_link), .is_sound = link_is_sound, .removing = removing_link};

static bool tensions_are_sound(const kd_world *world) {
    const kd_table *links = KD_TABLE(world, LINK);
    if (world->contents.stores[KD_STORE_TENSIONS].count != links->count)
        return false;
    for (uint32_t i = 0; i < links->count; i++)
        if (kd_table_holds(links, i) ? isnan(kd_tensions(world)[i]) : kd_tensions(world)[i] != 0)
            return false;
    return true;
}

const kd_store_type kd_tension_store_type = {.record_size = sizeof(float), .is_sound = tensions_are_sound};
