#include "world/collide/crowd.h"

#include "base/random.h"

// Two solids that may touch in this step.
typedef struct kd_neighbours {
    kd_pair solids;
    uint32_t ends[2][2]; // movers
    kd_vec3 offset;      // from the first end of a to that of b, as the step began
    float radii;
    float forgiven;   // they act as if this much smaller, until they have been eased apart
    float borne;      // the rest of their overlap
    uint32_t contact; // or KD_NONE
    bool capsules;    // either is one
} neighbours;

// Their ends as a substep begins, from the first of a, and how they move.
typedef struct encounter {
    kd_approach approach;
    kd_vec3 from[2][2];
    const neighbours *pair;
    float radii;
    bool planar;
} encounter;

static inline encounter encounter_of(const kd_world *world, const neighbours *pair, const kd_vec4 *start) {
    const kd_step *step = &world->step;
    encounter made;
    made.pair = pair;
    made.planar = kd_is_planar(world);
    made.approach.slop = kd_slop(world);
    made.approach.forgives = false;
    made.radii = pair->radii;
    for (int side = 0; side < 2; side++) {
        for (int end = 0; end < 2; end++) {
            uint32_t mover = pair->ends[side][end];
            kd_vec3 began = pair->capsules ? kd_gap_at_start(step, pair->ends[0][0], mover)
                            : side         ? pair->offset
                                           : (kd_vec3){0};
            made.from[side][end] = v3_add(began, v3_sub(start[mover].xyz, start[pair->ends[0][0]].xyz));
            made.approach.travel[side][end] = v3_sub(step->shift[mover].xyz, start[mover].xyz);
        }
    }
    return made;
}

// For cores that coincide. Each pair has its own, so that a crowd put down in one place spreads all ways.
static kd_vec3 some_direction(const encounter *meeting, kd_vec3 span_a, kd_vec3 span_b) {
    kd_random random = {(uint64_t)meeting->pair->ends[0][0] << 32 | meeting->pair->ends[1][0]};
    float x = (float)kd_random_between(&random, -1, 1), y = (float)kd_random_between(&random, -1, 1);
    float z = meeting->planar ? 0 : (float)kd_random_between(&random, -1, 1);
    kd_vec3 any = v3_unit_or((kd_vec3){x, y, z}, (kd_vec3){0, 1, 0});
    return meeting->planar ? any : v3_unit_or(v3_cross(span_a, span_b), any);
}

static inline kd_vec3 end_at(const encounter *meeting, int side, int end, float time) {
    return v3_add_scaled(meeting->from[side][end], time, meeting->approach.travel[side][end]);
}

static inline kd_separation separation(const void *context, float time) {
    const encounter *meeting = context;
    kd_separation found = {0};
    kd_vec3 a = end_at(meeting, 0, 0, time), b = end_at(meeting, 1, 0, time), span_a = {0}, span_b = {0};
    if (meeting->pair->capsules) {
        span_a = v3_sub(end_at(meeting, 0, 1, time), a);
        span_b = v3_sub(end_at(meeting, 1, 1, time), b);
        kd_nearest_between(a, span_a, b, span_b, &found.along[0], &found.along[1]);
        for (int side = 0; side < 2; side++)
            if (meeting->pair->ends[side][0] == meeting->pair->ends[side][1])
                found.along[side] = 0;
        a = v3_add_scaled(a, found.along[0], span_a);
        b = v3_add_scaled(b, found.along[1], span_b);
    }
    float length = v3_length(v3_sub(b, a));
    found.distance = length - meeting->radii;
    found.normal = length > 0.01f * meeting->approach.slop ? v3_scale(1 / length, v3_sub(b, a))
                                                           : some_direction(meeting, span_a, span_b);
    return found;
}

static float distance_now(const kd_world *world, const neighbours *pair) {
    if (!pair->capsules)
        return v3_length(kd_gap_now(&world->step, pair->ends[0][0], pair->ends[1][0], pair->offset)) -
               pair->radii;
    encounter still = encounter_of(world, pair, world->step.shift);
    return separation(&still, 0).distance;
}

// An overlap that the last step left is a load being borne, and must push back in full.
static float forgiven_at_start(const kd_world *world, const neighbours *pair) {
    float overlap = -distance_now(world, pair);
    if (overlap <= 0)
        return 0;
    const kd_solid *solids = world->nearby.solids;
    const kd_touch *touch = kd_find_touch(world, solids[pair->solids.a].thing, solids[pair->solids.b].thing);
    return touch ? kd_minf(touch->forgiven, overlap) : overlap;
}

// A mover of the solid that is no pin, if it has one.
static uint32_t free_end(const kd_step *step, const uint32_t ends[2]) {
    return ends[step->shift[ends[0]].w == 0];
}

// All that could wake each other are bonded, or they would never sleep at the same time.
static void add_neighbours(kd_world *world, kd_crowd *crowd, kd_pair found) {
    kd_step *step = &world->step;
    const kd_solid *solids = world->nearby.solids;
    if (solids[found.a].thing > solids[found.b].thing)
        found = (kd_pair){found.b, found.a};
    const kd_solid *a = &solids[found.a], *b = &solids[found.b];
    const uint32_t *mover_of = world->roster.mover_of;
    neighbours pair = {
        .solids = found,
        .ends = {{mover_of[a->ends[0]], mover_of[a->ends[1]]}, {mover_of[b->ends[0]], mover_of[b->ends[1]]}},
        .radii = a->radius + b->radius,
        .contact = KD_NONE,
        .capsules = kd_is_capsule(a) || kd_is_capsule(b)};
    kd_bond bond = {free_end(step, pair.ends[0]), free_end(step, pair.ends[1])};
    if (step->shift[bond.a].w + step->shift[bond.b].w == 0 || !kd_solids_may_meet(world, a, b))
        return;
    pair.offset = kd_gap_at_start(step, pair.ends[0][0], pair.ends[1][0]);
    pair.forgiven = forgiven_at_start(world, &pair);
    step->bonds.items[step->bonds.count++] = bond;
    crowd->neighbours[crowd->count++] = pair;
}

kd_status kd_crowd_prepare(kd_world *world, kd_crowd *crowd, const kd_box *reach) {
    const kd_nearby *nearby = &world->nearby;
    kd_arena *memory = &world->step.memory;
    kd_proxy *proxies = KD_TAKE(memory, kd_proxy, nearby->solid_count);
    if (!proxies)
        return kd_out_of_memory();
    uint32_t count = 0;
    for (uint32_t i = 0; i < nearby->solid_count; i++)
        if (nearby->solids[i].pairs)
            proxies[count++] = kd_mover_proxy(world, i, reach);
    kd_grid grid;
    kd_pairs found = {0};
    if (!kd_grid_build(&grid, memory, proxies, count) ||
        !kd_grid_pairs(&grid, &world->workers, memory, nearby->solid_count, &found))
        return kd_out_of_memory();
    crowd->neighbours = KD_TAKE(memory, neighbours, found.count);
    if (!crowd->neighbours || !KD_ROOM(memory, world->step.bonds, found.count))
        return kd_out_of_memory();
    for (uint32_t i = 0; i < found.count; i++)
        add_neighbours(world, crowd, found.items[i]);
    return KD_OK;
}

// Most pairs of spheres stay apart, or only sink in a little.
static inline kd_clash find_hit(const kd_world *world, neighbours *pair) {
    const kd_step *step = &world->step;
    if (!pair->capsules && pair->forgiven <= 0) {
        uint32_t a = pair->ends[0][0], b = pair->ends[1][0];
        kd_vec3 from = v3_add(pair->offset, v3_sub(step->before[b].xyz, step->before[a].xyz));
        kd_vec3 to = kd_gap_now(step, a, b, pair->offset);
        float least =
            kd_minf(v3_dot(from, to), kd_minf(v3_dot(from, from), v3_dot(to, to))); // squared, on the way
        float shallow = pair->radii - kd_slop(world);
        if (least >= pair->radii * pair->radii)
            return (kd_clash){0};
        if (least >= shallow * shallow) {
            float length = v3_length(to), depth = pair->radii - length;
            return (kd_clash){.at = {-depth, v3_scale(1 / length, to)}, .time = 1, .depth = depth};
        }
    }
    encounter meeting = encounter_of(world, pair, step->before);
    kd_separation at = separation(&meeting, 0);
    pair->forgiven = kd_maxf(kd_minf(pair->forgiven, -at.distance), 0);
    meeting.radii -= pair->forgiven;
    at.distance += pair->forgiven;
    kd_clash hit = kd_find_hit(&meeting.approach, at, separation, &meeting);
    hit.overlap = pair->forgiven > kd_slop(world) / 64 ? pair->forgiven : 0;
    return hit;
}

static kd_contact contact_between(const kd_world *world, const neighbours *pair) {
    return kd_make_contact(world, &world->nearby.solids[pair->solids.a],
                           &world->nearby.solids[pair->solids.b]);
}

void kd_crowd_solve(kd_world *world, kd_crowd *crowd) {
    kd_step *step = &world->step;
    for (uint32_t i = 0; i < crowd->count; i++) {
        neighbours *pair = &crowd->neighbours[i];
        kd_clash hit = find_hit(world, pair);
        if (!(hit.depth > 0 || hit.overlap > 0))
            continue;
        if (pair->contact == KD_NONE) {
            if (!KD_ROOM(&step->memory, crowd->contacts, 1))
                return;
            pair->contact = crowd->contacts.count++;
            crowd->contacts.items[pair->contact] = contact_between(world, pair);
        }
        kd_press(step, &crowd->contacts.items[pair->contact], &hit,
                 world->nearby.solids[pair->solids.b].radius);
    }
}

void kd_crowd_relax(kd_world *world, kd_crowd *crowd, kd_easing *easing) {
    for (uint32_t i = 0; i < crowd->contacts.count; i++)
        if (kd_is_pressed(&crowd->contacts.items[i]))
            kd_relax_contact(world, &crowd->contacts.items[i], easing);
}

void kd_crowd_before_easing(const kd_world *world, kd_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        neighbours *pair = &crowd->neighbours[i];
        pair->borne = kd_maxf(-distance_now(world, pair) - pair->forgiven, 0);
    }
}

// Under a load it also wears away, or a heap would pass it round for ever.
void kd_crowd_after_easing(const kd_world *world, kd_crowd *crowd) {
    float little = kd_slop(world) / 16;
    for (uint32_t i = 0; i < crowd->count; i++) {
        neighbours *pair = &crowd->neighbours[i];
        float rest = -distance_now(world, pair) - pair->borne;
        pair->forgiven = kd_maxf(pair->borne > little ? rest - little / 4 : rest, 0);
    }
}

kd_status kd_crowd_report(kd_world *world, kd_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        const neighbours *pair = &crowd->neighbours[i];
        float distance = distance_now(world, pair);
        if (pair->contact == KD_NONE && distance > kd_touch_range(world))
            continue;
        kd_contact contact =
            pair->contact == KD_NONE ? contact_between(world, pair) : crowd->contacts.items[pair->contact];
        contact.meeting.forgiven = pair->forgiven;
        if (!kd_report_contact(&world->step, &contact))
            return kd_out_of_memory();
    }
    return KD_OK;
}
