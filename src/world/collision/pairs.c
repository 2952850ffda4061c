#include "world/collision/pairs.h"

#include "world/support/sort.h"

// What one job made of a range of owners.
typedef struct kd_pair_chunk {
    const kd_pair *pairs;
    const kd_world_event *events;
    uint32_t pair_count, event_count;
    uint32_t replaced_resting, replaced_moving;
    uint32_t place; // of its pairs in the store
} kd_pair_chunk;

static kd_store *store_of(const kd_world *world, kd_store_name name) {
    return (kd_store *)&world->contents.stores[name];
}

static kd_pair *stored_pairs(const kd_world *world) {
    return store_of(world, KD_STORE_PAIRS)->records;
}

static kd_removal *removals_of(const kd_world *world) {
    return store_of(world, KD_STORE_REMOVALS)->records;
}

const kd_pair *kd_find_touch(const kd_world *world, kd_thing a, uint32_t part, kd_thing owner) {
    const kd_pair *end, *found = NULL;
    for (const kd_pair *pair = kd_pairs_of(world, owner, &end); pair < end && pair->a <= a; pair++)
        if (pair->a == a && (!found || pair->parts[0] == part))
            found = pair;
    return kd_was_removed(world, a) ? NULL : found;
}

static bool is_pinned(const kd_world *world, kd_thing thing) {
    if (kd_thing_kind(thing) != KD_KIND_LINK)
        return kd_node_of(world, thing)->flags & KD_PINNED;
    kd_solid solid = kd_solid_of(world, thing);
    return kd_solid_is_pinned(world, &solid);
}

// What rests on something free is in its island, and wakes with that.
void kd_withdraw_from_contacts(kd_world *world, kd_thing thing) {
    kd_store *store = store_of(world, KD_STORE_REMOVALS);
    if (is_pinned(world, thing))
        kd_wake_around(world, thing);
    if (kd_cache_of(world, thing)->removal)
        return;
    KD_ASSERT(store->count < store->capacity);
    removals_of(world)[store->count++] =
        (kd_removal){kd_thing_id(world, thing), kd_slot_of(world, thing)->user};
    kd_cache_of(world, thing)->removal = store->count;
}

// The owners of a step: its particles, its bodies, and then its links.
static uint32_t owner_count(const kd_collision *found) {
    return found->first_collider + (found->moving_solids > 0 ? found->first_triangle - found->first_body : 0);
}

static kd_thing owner_at(const kd_collision *found, uint32_t index) {
    return index < found->first_collider
               ? found->nodes[index]
               : found->solids.items[found->first_body + index - found->first_collider].thing;
}

static kd_removal as_it_is(const kd_world *world, kd_thing thing) {
    return (kd_removal){kd_thing_id(world, thing), kd_slot_of(world, thing)->user};
}

static kd_removal as_it_was(const kd_world *world, kd_thing thing) {
    return kd_was_removed(world, thing) ? removals_of(world)[kd_cache_of(world, thing)->removal - 1]
                                        : as_it_is(world, thing);
}

typedef struct review {
    const kd_world *world;
    kd_arena *memory;
    float hit_speed;
    kd_contact_reports seen; // of the owner in hand
    KD_LIST(kd_pair) pairs;
    KD_LIST(kd_world_event) events;
    uint32_t replaced_resting, replaced_moving;
} review;

static void add_event(review *r, kd_world_event event, kd_removal a, kd_removal b) {
    event.a = a.id;
    event.b = b.id;
    event.user_a = a.user;
    event.user_b = b.user;
    KD_PUSH(r->memory, r->events, event);
}

// Returns the first pair that is with another thing.
static const kd_pair *pass_thing(const kd_pair *pair, const kd_pair *end) {
    for (kd_thing a = pair->a; pair < end && pair->a == a;)
        pair++;
    return pair;
}

static const kd_pair *end_touch(review *r, const kd_pair *old, const kd_pair *end) {
    if (old->flags & KD_PAIR_TOUCHING)
        add_event(r, (kd_world_event){old->flags & KD_PAIR_SENSED ? KD_EVENT_LEAVE : KD_EVENT_RELEASE},
                  as_it_was(r->world, old->a), as_it_was(r->world, old->b));
    return pass_thing(old, end);
}

static void name_shape(const kd_world *world, kd_thing thing, uint32_t part, int *shape, uint64_t *user) {
    if (!kd_has_shape(thing))
        return;
    *shape = (int)kd_shape_of_part(kd_geometry_of(world, kd_body_of(world, thing)), part);
    *user = kd_surface_of_part(world, kd_body_of(world, thing), part).user;
}

// `cause` is among the reports from `first` up to `end`, which are all of one thing.
static void add_meeting(review *r, kd_world_event_type type, const kd_contact_report *cause,
                        const kd_contact_report *first, const kd_contact_report *end) {
    kd_world_event event = {type, .point = cause->point, .normal = cause->normal, .speed = cause->speed};
    for (const kd_contact_report *report = first; report < end; report++)
        event.impulse += kd_maxf(v3_dot(report->pair.impulse, cause->normal), 0);
    name_shape(r->world, cause->pair.a, cause->pair.parts[0], &event.shape_a, &event.shape_user_a);
    name_shape(r->world, cause->pair.b, cause->pair.parts[1], &event.shape_b, &event.shape_user_b);
    if (kd_has_shape(cause->pair.a))
        event.cell = kd_cell_of_part(kd_geometry_of(r->world, kd_body_of(r->world, cause->pair.a)),
                                     cause->pair.parts[0]);
    add_event(r, event, as_it_is(r->world, cause->pair.a), as_it_is(r->world, cause->pair.b));
}

// `old` up to `old_end` are the last step's pairs with the same thing.
static bool is_hit(const review *r, const kd_contact_report *report, const kd_pair *old,
                   const kd_pair *old_end) {
    if (report->speed <= r->hit_speed || !report->is_firm || report->pair.flags & KD_PAIR_SENSED)
        return false;
    while (old < old_end && kd_pair_precedes(old, &report->pair))
        old++;
    return old == old_end || kd_pair_precedes(&report->pair, old) || !(old->flags & KD_PAIR_HIT);
}

// The reports from `first` on that are of one thing. Returns the next.
static const kd_contact_report *continue_touch(review *r, const kd_contact_report *first, const kd_pair *old,
                                               const kd_pair *old_end) {
    const kd_contact_report *end = first, *fastest = NULL, *hit = NULL;
    for (; end < r->seen.items + r->seen.count && end->pair.a == first->pair.a; end++)
        if (end->is_firm && (!fastest || end->speed > fastest->speed))
            fastest = end;
    if (old == old_end && !fastest)
        return end;
    for (const kd_contact_report *report = first; report < end; report++) {
        kd_pair *last = r->pairs.items + r->pairs.count;
        if (report == first || kd_pair_precedes(--last, &report->pair))
            *(last = &r->pairs.items[r->pairs.count++]) = report->pair;
        else
            last->impulse = v3_add(last->impulse, report->pair.impulse);
        if (is_hit(r, report, old, old_end)) {
            last->flags |= KD_PAIR_HIT;
            hit = hit && hit->speed >= report->speed ? hit : report;
        }
    }
    if (old == old_end)
        add_meeting(r, first->pair.flags & KD_PAIR_SENSED ? KD_EVENT_ENTER : KD_EVENT_TOUCH, fastest, first,
                    end);
    if (hit)
        add_meeting(r, KD_EVENT_HIT, hit, first, end);
    return end;
}

static void count_replaced(review *r, const kd_cache *owner) {
    *(owner->first_pair < r->world->resting_pairs ? &r->replaced_resting : &r->replaced_moving) +=
        owner->pair_count;
}

static void review_owner(review *r, kd_thing owner) {
    const kd_pair *old_end, *old = kd_pairs_of(r->world, owner, &old_end);
    if (old < old_end)
        count_replaced(r, kd_cache_of(r->world, owner));
    if (!KD_ROOM(r->memory, r->pairs, r->seen.count))
        return;
    for (const kd_contact_report *next = r->seen.items; next < KD_END(r->seen);) {
        while (old < old_end &&
               (old->a < next->pair.a || (old->a == next->pair.a && kd_was_removed(r->world, old->a))))
            old = end_touch(r, old, old_end);
        const kd_pair *first = old;
        old = old < old_end && old->a == next->pair.a ? pass_thing(old, old_end) : old;
        next = continue_touch(r, next, first, old);
    }
    while (old < old_end)
        old = end_touch(r, old, old_end);
}

static uint64_t key_of(kd_thing owner, kd_thing a) {
    return (uint64_t)owner << 32 | a;
}

// The places of an owner's reports in the order of the list.
static kd_index_pair listed_of(const kd_pair_update *update, kd_thing owner) {
    uint32_t at = 0;
    for (uint32_t end = update->reports.count; at < end;) {
        uint32_t middle = at + (end - at) / 2;
        if (update->order[middle].key < key_of(owner, 0))
            at = middle + 1;
        else
            end = middle;
    }
    kd_index_pair listed = {at, at};
    while (listed.b < update->reports.count && update->order[listed.b].key >> 32 == owner)
        listed.b++;
    return listed;
}

// Inserts each after any that are equal.
static void gather_listed(const kd_pair_update *update, kd_index_pair listed, review *r) {
    for (uint32_t at = listed.a; at < listed.b && KD_ROOM(r->memory, r->seen, 1); at++) {
        const kd_contact_report *report = &update->reports.items[update->order[at].value];
        uint32_t place = r->seen.count++;
        for (; place > 0 && kd_pair_precedes(&report->pair, &r->seen.items[place - 1].pair); place--)
            r->seen.items[place] = r->seen.items[place - 1];
        r->seen.items[place] = *report;
    }
}

// False if more has happened to a free body than that its touches go on.
static bool renew_touches(const kd_pair_update *update, uint32_t node, review *r) {
    const kd_collision *found = update->found;
    const kd_contact_run *run = &found->runs[node - found->first_body];
    const kd_pair *end, *old = kd_pairs_of(r->world, found->nodes[node], &end);
    if (kd_is_planar(r->world) && node + KD_PREFETCH_DISTANCE < found->first_kinematic)
        kd_prefetch_bytes(run[KD_PREFETCH_DISTANCE].contacts,
                          run[KD_PREFETCH_DISTANCE].count * sizeof(kd_planar_contact));
    if (old == end || !KD_ROOM(r->memory, r->pairs, run->count) ||
        !kd_renew_pairs(r->world, run, (uint32_t)(end - old), KD_END(r->pairs)))
        return false;
    update->motions[node].touches = true;
    count_replaced(r, kd_cache_of(r->world, found->nodes[node]));
    r->pairs.count += (uint32_t)(end - old);
    return true;
}

static void gather_reports(const kd_pair_update *update, uint32_t index, kd_index_pair listed, review *r) {
    const kd_collision *found = update->found;
    r->seen.count = 0;
    if (index >= found->first_body && index < found->first_collider) {
        kd_contact_run run = found->runs[index - found->first_body];
        for (uint32_t i = 0; i < run.count && KD_ROOM(r->memory, r->seen, 1); i++)
            r->seen.count += kd_report_body_contact(
                update, index, kd_contact_after(run.contacts, i, kd_is_planar(found->world)),
                &r->seen.items[r->seen.count]);
    }
    gather_listed(update, listed, r);
    for (uint32_t i = 0; index >= found->first_body && index < found->first_kinematic && i < r->seen.count;
         i++)
        update->motions[index].touches |= !(r->seen.items[i].pair.flags & KD_PAIR_SENSED);
}

static void review_removed(review *r) {
    for (uint32_t i = 0; i < store_of(r->world, KD_STORE_REMOVALS)->count; i++) {
        const kd_cache *owner = kd_cache_of(r->world, kd_id_thing(removals_of(r->world)[i].id));
        const kd_pair *old = stored_pairs(r->world) + owner->first_pair, *end = old + owner->pair_count;
        count_replaced(r, owner);
        while (old < end)
            old = end_touch(r, old, end);
    }
}

// The first job takes the owners that were removed.
static kd_index_pair owners_of_job(const kd_collision *found, uint32_t job) {
    uint32_t count = owner_count(found), begin = job > 0 ? (job - 1) * KD_OWNERS_A_JOB : count;
    return (kd_index_pair){begin, count - begin > KD_OWNERS_A_JOB ? begin + KD_OWNERS_A_JOB : count};
}

static void review_job(kd_job *job, uint32_t index, void *context) {
    const kd_pair_update *update = context;
    review r = {update->found->world, job->scratch, kd_hit_speed(update->found->world)};
    kd_index_pair owners = owners_of_job(update->found, index);
    if (!KD_ROOM(r.memory, r.seen, 1) || !KD_ROOM(r.memory, r.pairs, 3 * (size_t)(owners.b - owners.a)))
        return;
    if (index == 0)
        review_removed(&r);
    for (uint32_t i = owners.a; i < owners.b; i++) {
        KD_PREFETCH(kd_cache_of(r.world,
                                owner_at(update->found, kd_min_u32(i + KD_PREFETCH_DISTANCE, owners.b - 1))));
        kd_index_pair listed = listed_of(update, owner_at(update->found, i));
        if (listed.a == listed.b && i >= update->found->first_body && i < update->found->first_kinematic &&
            renew_touches(update, i, &r))
            continue;
        gather_reports(update, i, listed, &r);
        review_owner(&r, owner_at(update->found, i));
    }
    update->chunks[index] =
        (kd_pair_chunk){kd_job_keep(job, r.pairs.items, r.pairs.count, sizeof(kd_pair)),
                        kd_job_keep(job, r.events.items, r.events.count, sizeof(kd_world_event)),
                        r.pairs.count,
                        r.events.count,
                        r.replaced_resting,
                        r.replaced_moving};
}

// In an event, a collider comes before a body, that before a particle, and that before a link.
static uint32_t rank_of(kd_id id) {
    kd_kind kind = kd_thing_kind(kd_id_thing(id));
    uint32_t rank = kind == KD_KIND_COLLIDER   ? 0
                    : kind == KD_KIND_BODY     ? 1
                    : kind == KD_KIND_PARTICLE ? 2
                                               : 3;
    return rank << KD_INDEX_BITS | kd_id_index(id);
}

static bool begins_touch(const kd_world_event *event) {
    return event->type == KD_EVENT_TOUCH || event->type == KD_EVENT_ENTER;
}

static kd_world_event in_rank_order(kd_world_event event) {
    if (rank_of(event.a) < rank_of(event.b))
        return event;
    return (kd_world_event){event.type,
                            event.b,
                            event.a,
                            event.user_b,
                            event.user_a,
                            event.point,
                            v3_sub((kd_vec3){0}, event.normal),
                            event.speed,
                            .impulse = event.impulse,
                            event.shape_b,
                            event.shape_a,
                            event.shape_user_b,
                            event.shape_user_a};
}

// A pair that passes from one owner to the other, as when one is pinned, ends and begins at once. That is
// no event.
static bool list_events(kd_pair_update *update, uint32_t count) {
    kd_world *world = update->found->world;
    kd_arena *scratch = kd_job_pool_scratch(&world->jobs);
    kd_keyed *order = KD_TAKE_DIRTY(scratch, kd_keyed, count);
    const kd_world_event **sources = KD_TAKE_DIRTY(scratch, const kd_world_event *, count);
    if (scratch->failed || !KD_ROOM(&world->jobs.results, world->events, count))
        return false;
    uint32_t listed = 0;
    for (const kd_pair_chunk *chunk = update->chunks; listed < count; chunk++) {
        for (uint32_t i = 0; i < chunk->event_count; i++, listed++) {
            kd_world_event event = in_rank_order(*(sources[listed] = &chunk->events[i]));
            order[listed] = (kd_keyed){((uint64_t)rank_of(event.a) << 31 | rank_of(event.b)) << 2 |
                                           (event.type == KD_EVENT_HIT ? 2 : begins_touch(&event)),
                                       listed};
            update->touches += (event.type == KD_EVENT_TOUCH) - (event.type == KD_EVENT_RELEASE);
        }
    }
    order = kd_sort_keyed(scratch, order, count);
    for (uint32_t i = 0; order && i < count; i++) {
        kd_world_event event = in_rank_order(*sources[order[i].value]);
        const kd_world_event *last =
            world->events.count > 0 ? &world->events.items[world->events.count - 1] : NULL;
        if (last && last->a == event.a && last->b == event.b && begins_touch(&event) && !begins_touch(last))
            world->events.count--;
        else
            world->events.items[world->events.count++] = event;
    }
    return order != NULL;
}

static bool sort_reports(kd_pair_update *update) {
    kd_arena *memory = &update->found->world->jobs.results;
    kd_keyed *order = KD_TAKE_DIRTY(memory, kd_keyed, update->reports.count);
    for (uint32_t i = 0; order && i < update->reports.count; i++)
        order[i] = (kd_keyed){key_of(update->reports.items[i].pair.b, update->reports.items[i].pair.a), i};
    update->order = order ? kd_sort_keyed(memory, order, update->reports.count) : NULL;
    return update->order != NULL;
}

bool kd_review_pairs(kd_pair_update *update) {
    const kd_collision *found = update->found;
    kd_world *world = found->world;
    kd_store *store = store_of(world, KD_STORE_PAIRS);
    if (store->count + update->reports.count == 0 && found->first_body == found->first_collider)
        return true;
    update->chunk_count = 1 + (owner_count(found) + KD_OWNERS_A_JOB - 1) / KD_OWNERS_A_JOB;
    update->chunks = KD_TAKE_DIRTY(&world->jobs.results, kd_pair_chunk, update->chunk_count);
    if (!update->chunks || !sort_reports(update) || !kd_run_jobs(&world->jobs, 0, 1, review_job, update) ||
        !kd_run_jobs(&world->jobs, 1, update->chunk_count, review_job, update))
        return false;
    uint32_t events = 0;
    for (const kd_pair_chunk *chunk = update->chunks; chunk < update->chunks + update->chunk_count; chunk++) {
        update->replaced_resting += chunk->replaced_resting;
        update->replaced_moving += chunk->replaced_moving;
        update->added += chunk->pair_count;
        events += chunk->event_count;
    }
    size_t needed = (size_t)store->count - world->dead_pairs - update->replaced_resting -
                    update->replaced_moving + update->added;
    needed += (world->resting_pairs - world->dead_pairs) / KD_RESTING_PAIRS_A_SPARE;
    world->growths += needed > store->capacity;
    return (events == 0 || list_events(update, events)) &&
           !kd_store_reserve(store, &world->host.allocator, needed);
}

// Slides the runs that are still owned down to `begin`. They are at rest.
static void pack_runs(kd_world *world, uint32_t begin) {
    kd_pair *pairs = stored_pairs(world);
    uint32_t kept = begin;
    for (uint32_t at = begin, end = store_of(world, KD_STORE_PAIRS)->count; at < end;) {
        kd_cache *owner = kd_cache_of(world, pairs[at].b);
        if (owner->pair_count == 0 || owner->first_pair != at) {
            at++;
            continue;
        }
        memmove(pairs + kept, pairs + at, owner->pair_count * sizeof *pairs);
        owner->first_pair = kept;
        kept += owner->pair_count;
        at += owner->pair_count;
    }
    world->resting_pairs = kept;
}

static void disown(kd_cache *owner) {
    owner->first_pair = owner->pair_count = 0;
}

static void store_chunks(uint32_t begin, uint32_t end, void *context) {
    const kd_pair_update *update = context;
    const kd_world *world = update->found->world;
    for (uint32_t index = begin; index < end; index++) {
        const kd_pair_chunk *chunk = &update->chunks[index];
        kd_index_pair owners = owners_of_job(update->found, index);
        for (uint32_t i = owners.a, next = 0; i < owners.b; i++) {
            kd_thing owner = owner_at(update->found, i);
            kd_cache *cache = kd_cache_of(world, owner);
            uint32_t first = next;
            while (next < chunk->pair_count && chunk->pairs[next].b == owner)
                next++;
            cache->pair_count = next - first;
            cache->first_pair = next > first ? chunk->place + first : 0;
        }
        if (chunk->pair_count > 0)
            memcpy(stored_pairs(world) + chunk->place, chunk->pairs, chunk->pair_count * sizeof(kd_pair));
    }
}

// What has come to rest since the last step joins the resting runs. Those are packed once half are dead.
static void make_way(const kd_pair_update *update) {
    const kd_collision *found = update->found;
    kd_world *world = found->world;
    const kd_store *store = store_of(world, KD_STORE_PAIRS);
    world->dead_pairs += update->replaced_resting;
    bool packs_all = world->dead_pairs > world->resting_pairs / 2 ||
                     store->count - update->replaced_moving + update->added > store->capacity;
    if (!packs_all && update->replaced_moving == store->count - world->resting_pairs)
        return;
    for (uint32_t i = 0; i < owner_count(found); i++)
        disown(kd_cache_of(world, owner_at(found, i)));
    pack_runs(world, packs_all ? 0 : world->resting_pairs);
    world->dead_pairs = packs_all ? 0 : world->dead_pairs;
}

void kd_commit_pairs(const kd_pair_update *update) {
    kd_world *world = update->found->world;
    for (kd_store *removals = store_of(world, KD_STORE_REMOVALS); removals->count > 0;) {
        kd_cache *cache = kd_cache_of(world, kd_id_thing(removals_of(world)[--removals->count].id));
        cache->removal = 0;
        disown(cache);
    }
    if (update->chunk_count == 0)
        return;
    make_way(update);
    uint32_t place = world->resting_pairs;
    for (uint32_t i = 0; i < update->chunk_count; place += update->chunks[i++].pair_count)
        update->chunks[i].place = place;
    kd_parallel_for(&world->jobs.workers, update->chunk_count, 4, store_chunks, (void *)update);
    store_of(world, KD_STORE_PAIRS)->count = place;
    world->touches += update->touches;
}

void kd_index_pairs_of_store(kd_world *world) {
    const kd_pair *pairs = stored_pairs(world);
    world->resting_pairs = world->dead_pairs = 0;
    world->touches = 0;
    for (uint32_t i = 0; i < store_of(world, KD_STORE_PAIRS)->count; i++) {
        kd_cache *owner = kd_cache_of(world, pairs[i].b);
        if (owner->pair_count++ == 0)
            owner->first_pair = i;
        world->touches +=
            !(pairs[i].flags & KD_PAIR_SENSED) && (owner->pair_count == 1 || pairs[i].a != pairs[i - 1].a);
    }
    for (uint32_t i = 0; i < store_of(world, KD_STORE_REMOVALS)->count; i++)
        kd_cache_of(world, kd_id_thing(removals_of(world)[i].id))->removal = i + 1;
}
