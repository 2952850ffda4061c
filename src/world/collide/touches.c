#include "world/collide/solids.h"
#include "world/collide/sort.h"

#include <string.h>

typedef KD_LIST(kd_touch) touch_list;

static kd_store *store_of(const kd_world *world) {
    return (kd_store *)&world->contents.stores[KD_STORE_TOUCHES];
}

static kd_thing thing_of(kd_id id) {
    return kd_thing_of((kd_kind)(id >> (KD_INDEX_BITS + KD_GENERATION_BITS)), kd_id_index(id));
}

static kd_id id_of(const kd_world *world, kd_thing thing) {
    return kd_id_of(world, kd_thing_kind(thing), kd_thing_index(thing));
}

static uint64_t user_of(const kd_world *world, kd_thing thing) {
    return ((const kd_slot *)kd_record(world, kd_thing_kind(thing), kd_thing_index(thing)))->user;
}

static uint64_t pair_key(kd_thing a, kd_thing b) {
    return (uint64_t)a << 32 | b;
}

static uint64_t touch_key(const kd_touch *touch) {
    return pair_key(thing_of(touch->a), thing_of(touch->b));
}

static bool both_exist(const kd_world *world, const kd_touch *touch) {
    return kd_world_has(world, touch->a) && kd_world_has(world, touch->b);
}

const kd_touch *kd_find_touch(const kd_world *world, kd_thing a, kd_thing b) {
    const kd_touch *touches = store_of(world)->records;
    uint64_t key = pair_key(a, b);
    for (uint32_t begin = 0, end = store_of(world)->count; begin < end;) {
        uint32_t middle = begin + (end - begin) / 2;
        uint64_t found = touch_key(&touches[middle]);
        if (found == key)
            return both_exist(world, &touches[middle]) ? &touches[middle] : NULL;
        if (found < key)
            begin = middle + 1;
        else
            end = middle;
    }
    return NULL;
}

int kd_count_touches(const kd_world *world) {
    const kd_touch *touches = store_of(world)->records;
    int count = 0;
    for (uint32_t i = 0; i < store_of(world)->count; i++)
        count += !(touches[i].flags & KD_TOUCH_SENSED);
    return count;
}

void kd_wake_the_unsupported(kd_world *world) {
    const kd_touch *touches = store_of(world)->records;
    for (uint32_t i = 0; i < store_of(world)->count; i++) {
        const kd_id sides[2] = {touches[i].a, touches[i].b};
        for (int side = 0; side < 2; side++) {
            kd_id own = sides[side], other = sides[!side];
            if (kd_world_has(world, own) && kd_thing_sleeps(world, thing_of(own)) &&
                (!kd_world_has(world, other) || kd_thing_stirs(world, thing_of(other))))
                kd_wake_thing(world, thing_of(own));
        }
    }
}

static bool report(kd_world *world, const kd_touch *touch, const kd_meeting *beginning) {
    kd_step *step = &world->step;
    if (!KD_ROOM(&step->memory, step->events, 1))
        return false;
    bool sensed = touch->flags & KD_TOUCH_SENSED;
    kd_world_event *event = &step->events.items[step->events.count++];
    *event = (kd_world_event){.type = sensed ? KD_EVENT_LEAVE : KD_EVENT_RELEASE,
                              .a = touch->a,
                              .b = touch->b,
                              .user_a = touch->user_a,
                              .user_b = touch->user_b};
    if (beginning) {
        event->type = sensed ? KD_EVENT_ENTER : KD_EVENT_TOUCH;
        event->point = beginning->point;
        event->normal = beginning->normal;
        event->speed = beginning->speed;
    }
    return true;
}

// A touch that no solver saw lasts only if it is asleep.
static bool review_unseen(kd_world *world, const kd_touch *touch, touch_list *next) {
    if (!both_exist(world, touch) ||
        !(kd_thing_sleeps(world, thing_of(touch->a)) || kd_thing_sleeps(world, thing_of(touch->b))))
        return report(world, touch, NULL);
    next->items[next->count++] = *touch;
    return true;
}

// `old` is the last step's touch in the same two slots, or NULL.
static bool review_seen(kd_world *world, const kd_touch *old, const kd_meeting *meeting, touch_list *next) {
    if (old && !world->nearby.disturbed) { // then the slots hold the same things
        next->items[next->count] = *old;
        next->items[next->count++].forgiven = meeting->forgiven;
        return true;
    }
    if (!old && !(meeting->flags & KD_TOUCH_FIRM))
        return true;
    kd_touch touch = {.a = id_of(world, meeting->a),
                      .b = id_of(world, meeting->b),
                      .user_a = user_of(world, meeting->a),
                      .user_b = user_of(world, meeting->b),
                      .flags = meeting->flags & ~KD_TOUCH_FIRM,
                      .forgiven = meeting->forgiven};
    bool goes_on = old && old->a == touch.a && old->b == touch.b;
    if (old && !goes_on && !report(world, old, NULL))
        return false;
    if (!goes_on && !(meeting->flags & KD_TOUCH_FIRM))
        return true;
    next->items[next->count++] = touch;
    return goes_on || report(world, &touch, meeting);
}

// Of the meetings of one pair, which begin at `*at`, the firm one with the greatest speed.
static const kd_meeting *take_hardest(const kd_step *step, const kd_keyed *order, uint32_t *at) {
    const kd_meeting *hardest = &step->meetings.items[order[*at].value];
    for (uint64_t key = order[(*at)++].key; *at < step->meetings.count && order[*at].key == key; ++*at) {
        const kd_meeting *other = &step->meetings.items[order[*at].value];
        if (other->flags & KD_TOUCH_FIRM &&
            (!(hardest->flags & KD_TOUCH_FIRM) || other->speed > hardest->speed))
            hardest = other;
    }
    return hardest;
}

static bool merge(kd_world *world, const kd_keyed *order, touch_list *next) {
    const kd_touch *old = store_of(world)->records;
    uint32_t old_count = store_of(world)->count, count = world->step.meetings.count;
    bool fits = true;
    for (uint32_t i = 0, at = 0; fits && (i < old_count || at < count);) {
        uint64_t old_key = i < old_count ? touch_key(&old[i]) : UINT64_MAX;
        if (i < old_count && (at == count || old_key < order[at].key)) {
            fits = review_unseen(world, &old[i++], next);
        } else {
            const kd_touch *same = old_key == order[at].key ? &old[i++] : NULL;
            fits = review_seen(world, same, take_hardest(&world->step, order, &at), next);
        }
    }
    return fits;
}

// No fewer than the touches that last unseen.
static uint32_t count_sleeping(const kd_world *world) {
    return world->roster.count < KD_TABLE(world, PARTICLE)->live ? store_of(world)->count : 0;
}

static kd_status review_touches(kd_world *world, void *self) {
    kd_step *step = &world->step;
    kd_store *store = store_of(world);
    touch_list *next = self;
    *next = (touch_list){0};
    uint32_t count = step->meetings.count;
    if (world->nearby.quiet || count + store->count == 0)
        return KD_OK;
    bool fits = KD_DIRTY_ROOM(&step->memory, *next, count + count_sleeping(world)); // the larger first
    kd_keyed *order = KD_TAKE_DIRTY(&step->memory, kd_keyed, count);
    if (!fits || !order)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        order[i] = (kd_keyed){pair_key(step->meetings.items[i].a, step->meetings.items[i].b), i};
    order = kd_sort_keyed(&step->memory, order, count);
    if (!order || !merge(world, order, next))
        return kd_out_of_memory();
    world->growths += next->count > store->capacity;
    return kd_store_reserve(store, &world->host.allocator, next->count, sizeof(kd_touch));
}

static void store_touches(kd_world *world, void *self) {
    const touch_list *next = self;
    if (world->nearby.quiet)
        return;
    store_of(world)->count = next->count;
    if (next->count > 0)
        memcpy(store_of(world)->records, next->items, next->count * sizeof(kd_touch));
    world->nearby.disturbed = false;
}

const kd_stage kd_touch_stage = {
    .size = sizeof(touch_list), .conclude = review_touches, .commit = store_touches};

static bool touches_are_sound(const kd_world *world) {
    const kd_touch *touches = store_of(world)->records;
    for (uint32_t i = 0; i < store_of(world)->count; i++)
        if (!(touches[i].forgiven >= 0 && isfinite(touches[i].forgiven)) ||
            (i > 0 && touch_key(&touches[i - 1]) >= touch_key(&touches[i])))
            return false;
    return true;
}

const kd_store_type kd_touch_store_type = {.record_size = sizeof(kd_touch), .is_sound = touches_are_sound};
