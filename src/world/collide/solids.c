#include "world/collide/solids.h"

#include "world/rigid/survey.h"

// Room for what the other stages do to a particle, as shares of its travel and its radius.
#define SPARE_TRAVEL 0.5f
#define SPARE_RADIUS 0.125f

static uint32_t clan_of(const kd_world *world, const kd_slot *slot) {
    bool self_collides =
        slot->owner == KD_NONE || kd_object_at(world, slot->owner)->flags & KD_OBJECT_SELF_COLLIDES;
    return self_collides ? 0 : slot->owner + 1;
}

// A particle is as thick as its thickest link; and if no thicker, that link meets other solids for it.
static kd_solid particle_solid(const kd_world *world, uint32_t index) {
    const kd_particle *particle = kd_particle_at(world, index);
    float covered = 0;
    KD_FOR_EACH_LINK (link, world, index)
        if (kd_link_at(world, link)->flags & KD_LINK_COLLIDES)
            covered = kd_maxf(covered, kd_link_at(world, link)->radius);
    return (kd_solid){.thing = kd_thing_of(KD_KIND_PARTICLE, index),
                      .ends = {index, index},
                      .radius = kd_maxf(kd_maxf(particle->radius, covered), kd_skin(world)),
                      .clan = clan_of(world, &particle->slot),
                      .pairs = particle->radius > covered};
}

static kd_solid link_solid(const kd_world *world, uint32_t index) {
    const kd_link *link = kd_link_at(world, index);
    return (kd_solid){.thing = kd_thing_of(KD_KIND_LINK, index),
                      .ends = {link->ends[0], link->ends[1]},
                      .radius = kd_maxf(link->radius, kd_skin(world)),
                      .clan = clan_of(world, &link->slot),
                      .pairs = true};
}

kd_solid kd_solid_of(const kd_world *world, kd_thing thing) {
    return (kd_thing_kind(thing) == KD_KIND_LINK ? link_solid : particle_solid)(world, kd_thing_index(thing));
}

// Returns how many particles it has.
static int ends_of(const kd_world *world, kd_thing thing, uint32_t ends[2]) {
    ends[0] = kd_thing_index(thing);
    if (kd_thing_kind(thing) == KD_KIND_BODY) {
        ends[0] = kd_body_at(world, ends[0])->core;
        return 1;
    }
    if (kd_thing_kind(thing) != KD_KIND_LINK)
        return kd_thing_kind(thing) == KD_KIND_PARTICLE;
    const kd_link *link = kd_link_at(world, ends[0]);
    ends[0] = link->ends[0];
    ends[1] = link->ends[1];
    return 2;
}

bool kd_thing_sleeps(const kd_world *world, kd_thing thing) {
    uint32_t ends[2];
    for (int i = ends_of(world, thing, ends); i-- > 0;)
        if (kd_particle_at(world, ends[i])->flags & KD_ASLEEP)
            return true;
    return false;
}

bool kd_thing_stirs(const kd_world *world, kd_thing thing) {
    uint32_t ends[2];
    for (int i = ends_of(world, thing, ends); i-- > 0;)
        if (kd_is_awake(kd_particle_at(world, ends[i])) || kd_particle_at(world, ends[i])->flags & KD_STIRRED)
            return true;
    return false;
}

void kd_wake_thing(kd_world *world, kd_thing thing) {
    uint32_t ends[2];
    for (int i = ends_of(world, thing, ends); i-- > 0;)
        if (kd_particle_at(world, ends[i])->flags & KD_ASLEEP)
            kd_wake(world, ends[i]);
}

bool kd_solids_may_meet(const kd_world *world, const kd_solid *a, const kd_solid *b) {
    if (!kd_filters_meet(kd_solid_source(world, a)->filter, kd_solid_source(world, b)->filter))
        return false;
    for (int i = 0; i <= kd_is_capsule(a); i++)
        for (int j = 0; j <= kd_is_capsule(b); j++)
            if (a->ends[i] == b->ends[j] || kd_link_between(world, a->ends[i], b->ends[j]) != KD_NONE)
                return false;
    return true;
}

kd_box kd_expected_reach(const kd_world *world, uint32_t index) {
    const kd_particle *particle = kd_particle_at(world, index);
    float dt = particle->flags & KD_ASLEEP ? 0 : world->step.dt;
    if (particle->flags & KD_PINNED)
        return kd_box_grown(kd_box_between((kd_vec3){0}, v3_scale(dt, kd_pin_velocity(particle, dt))),
                            kd_slop(world));
    kd_vec3 pull = v3_add_scaled(world->contents.settings.gravity, 1 / particle->mass, particle->force);
    kd_vec3 travel = v3_scale(dt, v3_add_scaled(particle->velocity, dt / 2, pull));
    float spare = SPARE_TRAVEL * v3_largest(travel) + SPARE_RADIUS * particle->radius + kd_skin(world);
    return kd_box_grown(kd_box_between((kd_vec3){0}, travel), spare);
}

// Rounding keeps order, so bounds that meet as doubles meet as floats.
static kd_proxy proxy_of(const kd_world *world, const kd_solid *solid, const kd_box reach[2], uint32_t id) {
    kd_box bounds = {0};
    for (int i = 0; i <= kd_is_capsule(solid); i++) {
        kd_place at = kd_particle_at(world, solid->ends[i])->position;
        kd_box own = kd_box_grown(reach[i], solid->radius + kd_touch_range(world) / 2);
        own = (kd_box){kd_place_round(kd_place_add(at, own.low)), kd_place_round(kd_place_add(at, own.high))};
        bounds = i == 0 ? own : kd_box_union(bounds, own);
    }
    return (kd_proxy){bounds.low, id, bounds.high, solid->clan};
}

kd_proxy kd_mover_proxy(const kd_world *world, uint32_t solid, const kd_box *reach) {
    const kd_solid *own = &world->nearby.solids[solid];
    const uint32_t *mover_of = world->roster.mover_of;
    return proxy_of(world, own, (kd_box[2]){reach[mover_of[own->ends[0]]], reach[mover_of[own->ends[1]]]},
                    solid);
}

kd_proxy kd_expected_proxy(const kd_world *world, const kd_solid *solid) {
    const kd_box reach[2] = {kd_expected_reach(world, solid->ends[0]),
                             kd_expected_reach(world, solid->ends[1])};
    return proxy_of(world, solid, reach, solid->thing);
}

static bool link_collides(const kd_world *world, uint32_t link, bool asleep) {
    return kd_link_at(world, link)->flags & KD_LINK_COLLIDES &&
           kd_thing_sleeps(world, kd_thing_of(KD_KIND_LINK, link)) == asleep;
}

static kd_status list_solids(kd_world *world) {
    kd_nearby *nearby = &world->nearby;
    KD_TRY(kd_refresh_roster(world));
    if (nearby->roster_revision == world->roster.revision)
        return KD_OK;
    kd_arena_rewind(&nearby->memory);
    kd_solid *solids =
        KD_TAKE(&nearby->memory, kd_solid, world->roster.first_core + KD_TABLE(world, LINK)->live);
    if (!solids)
        return kd_out_of_memory();
    uint32_t count = 0, clan = 0;
    for (uint32_t mover = 0; mover < world->roster.first_core; mover++)
        solids[count++] = particle_solid(world, world->roster.particle_of[mover]);
    KD_FOR_EACH (link, KD_TABLE(world, LINK))
        if (link_collides(world, link, false))
            solids[count++] = link_solid(world, link);
    nearby->any_pairs = nearby->mixed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (!solids[i].pairs)
            continue;
        nearby->mixed |= nearby->any_pairs && (clan == 0 || solids[i].clan != clan);
        nearby->any_pairs = true;
        clan = solids[i].clan;
    }
    nearby->solids = solids;
    nearby->solid_count = count;
    nearby->roster_revision = world->roster.revision;
    return KD_OK;
}

kd_status kd_index_sleepers(kd_world *world) {
    kd_nearby *nearby = &world->nearby;
    if (!nearby->sleepers_stale)
        return KD_OK;
    kd_arena_rewind(&nearby->sleeper_memory);
    kd_proxy *proxies = KD_TAKE(&nearby->sleeper_memory, kd_proxy,
                                KD_TABLE(world, PARTICLE)->live + KD_TABLE(world, LINK)->live);
    if (!proxies)
        return kd_out_of_memory();
    uint32_t count = 0;
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        if ((kd_particle_at(world, index)->flags & (KD_ASLEEP | KD_CORE)) == KD_ASLEEP) {
            kd_solid solid = particle_solid(world, index);
            proxies[count++] = kd_expected_proxy(world, &solid);
        }
    }
    KD_FOR_EACH (link, KD_TABLE(world, LINK)) {
        if (link_collides(world, link, true)) {
            kd_solid solid = link_solid(world, link);
            proxies[count++] = kd_expected_proxy(world, &solid);
        }
    }
    if (!kd_grid_build(&nearby->sleepers, &nearby->sleeper_memory, proxies, count))
        return kd_out_of_memory();
    count = 0;
    KD_FOR_EACH (body, KD_TABLE(world, BODY))
        if (kd_core_of(world, body)->flags & KD_ASLEEP)
            proxies[count++] = kd_body_proxy(world, body);
    if (!kd_grid_build(&nearby->sleeping_bodies, &nearby->sleeper_memory, proxies, count))
        return kd_out_of_memory();
    nearby->sleepers_stale = false;
    return KD_OK;
}

static bool any_sleep(const kd_world *world) {
    return world->roster.count < KD_TABLE(world, PARTICLE)->live;
}

// A collider's bounds say little if it is a plane, a long paddle or a whole level, so its parts are asked.
static bool collider_comes_near(const kd_world *world, uint32_t index, const kd_sweep *sweep,
                                const kd_solid *solid) {
    kd_frame frame = kd_collider_at(world, index)->frame;
    const kd_geometry *geometry = kd_collider_geometry(world, index);
    kd_vec3 from = kd_into_frame(frame, kd_particle_at(world, solid->ends[0])->position);
    kd_vec3 to = kd_into_frame(frame, kd_particle_at(world, solid->ends[1])->position);
    float range = solid->radius + kd_touch_range(world);
    range += kd_sweep_travel(sweep, kd_maxf(v3_length(from), v3_length(to)) + range, world->step.dt);
    kd_box around = kd_box_grown(kd_box_between(from, to), range);
    KD_FOR_EACH_IN_BOX(item, kd_geometry_tree(geometry), around) {
        kd_part part = kd_geometry_part(geometry, item);
        if (kd_segment_gap(&part, from, to).distance <= range)
            return true;
    }
    return false;
}

static kd_status find_sleepers(kd_world *world, const kd_proxy *probe, kd_pairs *found) {
    found->count = 0;
    return kd_grid_query(&world->nearby.sleepers, &world->step.memory, probe, found) ? KD_OK
                                                                                     : kd_out_of_memory();
}

static kd_status wake_near_collider(kd_world *world, uint32_t index, const kd_sweep *sweep, kd_pairs *found) {
    kd_box bounds = kd_collider_bounds(world, index, sweep, world->step.dt);
    KD_TRY(find_sleepers(world, &(kd_proxy){.low = bounds.low, .high = bounds.high}, found));
    for (uint32_t i = 0; i < found->count; i++) {
        if (!kd_thing_sleeps(world, found->items[i].b))
            continue;
        kd_solid sleeper = kd_solid_of(world, found->items[i].b);
        if (kd_filters_meet(kd_collider_at(world, index)->filter, kd_solid_source(world, &sleeper)->filter) &&
            collider_comes_near(world, index, sweep, &sleeper))
            kd_wake_thing(world, sleeper.thing);
    }
    return KD_OK;
}

static kd_status wake_near_colliders(kd_world *world, kd_pairs *found) {
    bool indexed = false;
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER)) {
        kd_sweep sweep = kd_collider_sweep(world, index);
        world->nearby.quiet &= !sweep.moves;
        if (!sweep.moves || !any_sleep(world))
            continue;
        if (!indexed)
            KD_TRY(kd_index_sleepers(world));
        indexed = true;
        KD_TRY(wake_near_collider(world, index, &sweep, found));
    }
    return KD_OK;
}

static kd_status wake_near_solids(kd_world *world, kd_pairs *found) {
    KD_TRY(kd_index_sleepers(world));
    for (uint32_t i = 0; i < world->nearby.solid_count; i++) {
        const kd_solid *solid = &world->nearby.solids[i];
        if (!solid->pairs || !kd_thing_stirs(world, solid->thing))
            continue;
        kd_proxy probe = kd_expected_proxy(world, solid);
        KD_TRY(find_sleepers(world, &probe, found));
        for (uint32_t k = 0; k < found->count; k++) {
            if (!kd_thing_sleeps(world, found->items[k].b))
                continue;
            kd_solid sleeper = kd_solid_of(world, found->items[k].b);
            if (sleeper.pairs && kd_solids_may_meet(world, solid, &sleeper))
                kd_wake_thing(world, sleeper.thing);
        }
    }
    return KD_OK;
}

static bool any_pin_stirs(const kd_world *world) {
    for (uint32_t i = 0; i < world->roster.pin_count; i++)
        if (kd_particle_at(world, world->roster.pins[i])->flags & KD_STIRRED)
            return true;
    return false;
}

kd_status kd_survey_solids(kd_world *world) {
    kd_nearby *nearby = &world->nearby;
    kd_pairs found = {0};
    if (nearby->disturbed && any_sleep(world))
        kd_wake_the_unsupported(world);
    nearby->quiet = world->awake == 0 && !nearby->disturbed && !any_pin_stirs(world);
    KD_TRY(wake_near_colliders(world, &found));
    if (nearby->quiet)
        return KD_OK;
    do { // what wakes may wake more
        KD_TRY(list_solids(world));
        if (nearby->any_pairs && any_sleep(world))
            KD_TRY(wake_near_solids(world, &found));
    } while (world->roster.stale);
    return KD_OK;
}
