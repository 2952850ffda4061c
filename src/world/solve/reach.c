// Dijkstra's search from all pins at once. A path along links zigzags, and on a grid is up to 8% too long to
// hold anything, so each mover then takes the short cut across a triangle, as in fast marching.
#include "world/solve/reach.h"

#include "world/state.h"

#include <string.h>

#define MOST_SHORT_CUTS_TRIED 32 // or a hub would take quadratic time

typedef struct visit {
    bool settled;
    uint32_t seen_from, link; // the last settled mover that it is linked to, and by what
} visit;

typedef struct search {
    const kd_world *world;
    kd_reach *reach;
    visit *visits;
    uint64_t *heap; // the bits of a length, which sort as it does, above a mover
    uint32_t heap_size;
} search;

static void push(search *s, uint32_t mover) {
    uint32_t bits, at = s->heap_size++;
    memcpy(&bits, &s->reach[mover].length, sizeof bits);
    uint64_t entry = (uint64_t)bits << 32 | mover;
    for (; at > 0 && s->heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
        s->heap[at] = s->heap[(at - 1) / 2];
    s->heap[at] = entry;
}

static uint32_t pop(search *s) {
    uint64_t least = s->heap[0], last = s->heap[--s->heap_size];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < s->heap_size; at = child) {
        child += s->heap[child + 1] < s->heap[child];
        if (s->heap[child] >= last)
            break;
        s->heap[at] = s->heap[child];
    }
    s->heap[at] = last;
    return (uint32_t)least;
}

// The mover at the far end, or KD_NONE if it sleeps or the link has no firm limit.
static uint32_t held_by(const kd_world *world, uint32_t link, uint32_t particle) {
    const kd_link *record = kd_link_at(world, link);
    bool firm = record->compliance == 0 && record->max_length < INFINITY;
    return firm ? world->roster.mover_of[kd_other_end(record, particle)] : KD_NONE;
}

static double root_or_zero(double square) {
    return square > 0 ? sqrt(square) : 0;
}

// A triangle on a base from (0, 0) to (base, 0), by its other two sides.
typedef struct apex {
    double along, height;
} apex;

static apex apex_over(double base, double first, double second) {
    double along = (first * first - second * second + base * base) / (2 * base);
    return (apex){along, root_or_zero(first * first - along * along)};
}

// By Stewart's theorem, the distance from an apex to a point of its base grows with either side and falls
// with the base. So the way through any point of the base is a bound, however the web folds.
static double way_through(double along, apex pin, apex mover) {
    return sqrt((pin.along - along) * (pin.along - along) + pin.height * pin.height) +
           sqrt((mover.along - along) * (mover.along - along) + mover.height * mover.height);
}

static void try_short_cut(const search *s, kd_reach *reach, uint32_t second, double base) {
    uint32_t second_link = s->visits[second].link;
    apex pin = apex_over(base, s->reach[reach->via[0]].length, s->reach[second].length);
    apex mover = apex_over(base, kd_link_at(s->world, reach->link[0])->max_length,
                           kd_link_at(s->world, second_link)->max_length);
    if (!(mover.height > 0 && pin.height > 0))
        return;
    double along = pin.along + (mover.along - pin.along) * pin.height / (pin.height + mover.height);
    if (!(along > 0 && along < base))
        return;
    float length = (float)way_through(along, pin, mover);
    if (length < reach->length) {
        reach->length = length;
        reach->via[1] = second;
        reach->link[1] = second_link;
        reach->share = (float)(along / base);
    }
}

static void take_short_cut(const search *s, uint32_t mover) {
    kd_reach *reach = &s->reach[mover];
    uint32_t first = s->world->roster.particle_of[reach->via[0]], tried = 0;
    KD_FOR_EACH_LINK (link, s->world, first) {
        if (tried++ == MOST_SHORT_CUTS_TRIED)
            break;
        uint32_t second = held_by(s->world, link, first);
        float base = kd_link_at(s->world, link)->min_length;
        if (second != KD_NONE && s->visits[second].seen_from == mover + 1 &&
            s->reach[second].pin == reach->pin && base > 0)
            try_short_cut(s, reach, second, base);
    }
}

// Marks the settled neighbours, and returns how many rigid links it has.
static int look_around(const search *s, uint32_t mover) {
    uint32_t particle = s->world->roster.particle_of[mover];
    int count = 0;
    KD_FOR_EACH_LINK (link, s->world, particle) {
        uint32_t other = held_by(s->world, link, particle);
        count += other != KD_NONE;
        if (other != KD_NONE && s->visits[other].settled)
            s->visits[other] = (visit){true, mover + 1, link};
    }
    return count;
}

static void offer_to_neighbours(search *s, uint32_t mover) {
    uint32_t particle = s->world->roster.particle_of[mover];
    KD_FOR_EACH_LINK (link, s->world, particle) {
        uint32_t other = held_by(s->world, link, particle);
        if (other == KD_NONE || s->visits[other].settled)
            continue;
        float length = s->reach[mover].length + kd_link_at(s->world, link)->max_length;
        if (length < s->reach[other].length) {
            s->reach[other] = (kd_reach){s->reach[mover].pin, length, {mover, mover}, {link, link}};
            push(s, other);
        }
    }
}

static void start_from_pins(search *s) {
    const kd_roster *roster = &s->world->roster;
    for (uint32_t mover = 0; mover < roster->bound_count; mover++) {
        bool pinned = kd_particle_at(s->world, roster->particle_of[mover])->flags & KD_PINNED;
        s->reach[mover] = pinned ? (kd_reach){.pin = mover} : (kd_reach){KD_NONE, INFINITY};
        s->visits[mover].settled = pinned;
    }
    for (uint32_t mover = 0; mover < roster->bound_count; mover++)
        if (s->visits[mover].settled)
            offer_to_neighbours(s, mover);
}

// Its length is infinite if there is none.
static kd_crossing shortest_crossing(const search *s, uint32_t mover) {
    uint32_t particle = s->world->roster.particle_of[mover];
    kd_crossing best = {.length = INFINITY};
    KD_FOR_EACH_LINK (link, s->world, particle) {
        uint32_t other = held_by(s->world, link, particle);
        if (other == KD_NONE || s->reach[other].pin == s->reach[mover].pin)
            continue;
        float length = s->reach[other].length + kd_link_at(s->world, link)->max_length;
        if (length < best.length)
            best = (kd_crossing){mover, other, link, length};
    }
    return best;
}

static kd_status list_crossings(const search *s, kd_reaches *reaches, kd_arena *memory) {
    for (uint32_t mover = 0; mover < s->world->roster.bound_count; mover++) {
        if (!s->reach[mover].in_web)
            continue;
        kd_crossing crossing = shortest_crossing(s, mover);
        if (isinf(crossing.length))
            continue;
        if (!KD_ROOM(memory, reaches->crossings, 1))
            return kd_out_of_memory();
        reaches->crossings.items[reaches->crossings.count++] = crossing;
    }
    return KD_OK;
}

// A mover's way stays in its pin's territory, so a stable sort by pin keeps each after its `via`. Whoever
// follows the order then works on one web at a time.
static void group_by_pin(kd_reaches *reaches, const uint32_t *settled, uint32_t *starts, uint32_t movers) {
    for (uint32_t i = 0; i < reaches->count; i++)
        starts[reaches->of[settled[i]].pin + 1]++;
    for (uint32_t pin = 1; pin < movers; pin++)
        starts[pin] += starts[pin - 1];
    for (uint32_t i = 0; i < reaches->count; i++)
        reaches->order[starts[reaches->of[settled[i]].pin]++] = settled[i];
}

kd_status kd_find_reaches(kd_world *world, kd_reaches *reaches) {
    uint32_t movers = world->roster.bound_count;
    *reaches = (kd_reaches){KD_TAKE(&world->plan.memory, kd_reach, movers),
                            KD_TAKE(&world->plan.memory, uint32_t, movers)};
    search s = {world, reaches->of, KD_TAKE(&world->step.memory, visit, movers),
                KD_TAKE(&world->step.memory, uint64_t, world->plan.link_count + 1)};
    uint32_t *settled = KD_TAKE(&world->step.memory, uint32_t, movers);
    uint32_t *starts = KD_TAKE(&world->step.memory, uint32_t, movers + 1);
    if (world->plan.memory.failed || world->step.memory.failed)
        return kd_out_of_memory();
    start_from_pins(&s);
    while (s.heap_size > 0) {
        uint32_t mover = pop(&s);
        if (s.visits[mover].settled)
            continue;
        kd_reach *reach = &s.reach[mover];
        reach->in_web = look_around(&s, mover) >= 3 || s.reach[reach->via[0]].in_web;
        take_short_cut(&s, mover);
        s.visits[mover].settled = true;
        settled[reaches->count++] = mover;
        offer_to_neighbours(&s, mover);
    }
    group_by_pin(reaches, settled, starts, movers);
    return list_crossings(&s, reaches, &world->plan.memory);
}
