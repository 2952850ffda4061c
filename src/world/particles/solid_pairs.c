#include "world/particles/solid_pairs.h"

#include "base/random.h"
#include "world/collision/pairs.h"
#include "world/geometry/gjk.h"

// Two solids that have come near in this step.
typedef struct kd_solid_pair {
    kd_index_pair solids;
    uint32_t ends[2][3]; // states
    kd_vec3 offset;      // from the first end of a to that of b, as the step began
    float radii;
    float allowance;  // they act as if this much smaller, until they have been moved apart
    float load;       // the rest of their overlap
    uint32_t contact; // or KD_NONE
    uint8_t counts[2];
    bool are_points;
} solid_pair;

// Their ends as a substep begins, from the first of a, and how they move.
typedef struct passage {
    kd_approach approach;
    kd_vec3 from[2][3];
    const kd_group *group;
    const solid_pair *pair;
    float radii;
} passage;

static inline passage passage_of(const kd_group *group, const solid_pair *pair, const kd_vec4 *start) {
    passage made;
    made.pair = pair;
    made.group = group;
    made.approach.slop = kd_slop(group->world);
    made.approach.forgives = false;
    made.radii = pair->radii;
    for (int side = 0; side < 2; side++) {
        for (int end = 0; end < 3; end++) {
            uint32_t state = pair->ends[side][end];
            if (end > 0 && end >= pair->counts[side]) {
                made.from[side][end] = made.from[side][0];
                made.approach.travel[side][end] = made.approach.travel[side][0];
                continue;
            }
            kd_vec3 began = end > 0 ? kd_gap_at_start(group, pair->ends[0][0], state)
                            : side  ? pair->offset
                                    : (kd_vec3){0};
            made.from[side][end] = v3_add(began, v3_sub(start[state].xyz, start[pair->ends[0][0]].xyz));
            made.approach.travel[side][end] = v3_sub(group->shift[state].xyz, start[state].xyz);
        }
    }
    return made;
}

// For cores that coincide. Each pair has its own, so that a crowd put down in one place spreads all ways.
static kd_vec3 some_direction(const passage *way, kd_vec3 span_a, kd_vec3 span_b) {
    const kd_particle_source *particles = way->group->particles.items;
    kd_random random = {(uint64_t)particles[way->pair->ends[0][0]].index << 32 |
                        particles[way->pair->ends[1][0]].index};
    bool planar = kd_is_planar(way->group->world);
    float x = (float)kd_random_between(&random, -1, 1), y = (float)kd_random_between(&random, -1, 1);
    float z = planar ? 0 : (float)kd_random_between(&random, -1, 1);
    kd_vec3 any = v3_unit_or((kd_vec3){x, y, z}, (kd_vec3){0, 1, 0});
    return planar ? any : v3_unit_or(v3_cross(span_a, span_b), any);
}

static inline kd_vec3 end_at(const passage *way, int side, int end, float time) {
    return v3_add_scaled(way->from[side][end], time, way->approach.travel[side][end]);
}

// What has gone far through a triangle is left alone.
static kd_separation separation_with_triangle(const passage *way, float time) {
    const kd_world *world = way->group->world;
    kd_vec3 corners[2][3];
    for (int side = 0; side < 2; side++)
        for (int end = 0; end < 3; end++)
            corners[side][end] = end_at(way, side, end, time);
    kd_hull_gap gap;
    if (!kd_triangle_distance((kd_hull_points){corners[0], way->pair->counts[0]},
                              (kd_hull_points){corners[1], way->pair->counts[1]},
                              kd_is_planar(world) ? 0 : KD_MOST_PIERCING_IN_SKINS * kd_skin(world), &gap))
        return (kd_separation){KD_LARGEST};
    return (kd_separation){gap.distance - way->radii,
                           gap.normal,
                           {gap.weights[0][1], gap.weights[1][1]},
                           {gap.weights[0][2], gap.weights[1][2]}};
}

static inline kd_separation separation(const void *context, float time) {
    const passage *way = context;
    if (way->pair->counts[0] == 3 || way->pair->counts[1] == 3)
        return separation_with_triangle(way, time);
    kd_separation found = {0};
    kd_vec3 a = end_at(way, 0, 0, time), b = end_at(way, 1, 0, time), span_a = {0}, span_b = {0};
    if (!way->pair->are_points) {
        span_a = v3_sub(end_at(way, 0, 1, time), a);
        span_b = v3_sub(end_at(way, 1, 1, time), b);
        kd_nearest_between(a, span_a, b, span_b, &found.along[0], &found.along[1]);
        for (int side = 0; side < 2; side++)
            if (way->pair->counts[side] == 1)
                found.along[side] = 0;
        a = v3_add_scaled(a, found.along[0], span_a);
        b = v3_add_scaled(b, found.along[1], span_b);
    }
    float length = v3_length(v3_sub(b, a));
    found.distance = length - way->radii;
    found.normal = length > 0.01f * way->approach.slop ? v3_scale(1 / length, v3_sub(b, a))
                                                       : some_direction(way, span_a, span_b);
    return found;
}

static float distance_now(const kd_group *group, const solid_pair *pair) {
    if (pair->are_points)
        return v3_length(kd_gap_now(group, pair->ends[0][0], pair->ends[1][0], pair->offset)) - pair->radii;
    passage still = passage_of(group, pair, group->shift);
    return separation(&still, 0).distance;
}

// An overlap that the last step left is a load being borne, and must push back in full.
static float allowance_at_start(const kd_solid_pairs *all, const solid_pair *pair) {
    passage way = passage_of(all->group, pair, all->group->before);
    float overlap = -separation(&way, 0).distance;
    if (overlap <= 0)
        return 0;
    const kd_pair *touch = kd_find_touch(all->group->world, all->solids[pair->solids.a].source->thing, 0,
                                         all->solids[pair->solids.b].source->thing);
    return touch ? kd_minf(touch->allowance, overlap) : overlap;
}

void kd_load_solid_pairs(kd_solid_pairs *all, kd_group *group, const kd_group_solid *solids,
                         uint32_t solid_count, const kd_index_pair *pairs, uint32_t count) {
    *all = (kd_solid_pairs){group, solids, pairs};
    if (count == 0)
        return;
    bool *is_member = KD_TAKE(group->memory, bool, solid_count);
    all->sweeps = KD_TAKE(group->memory, kd_swept_simplex, solid_count);
    all->bases = KD_TAKE_DIRTY(group->memory, kd_place, group->task->island_count);
    all->kept = KD_TAKE_DIRTY(group->memory, uint32_t, (size_t)count + 1);
    all->pair_of = KD_TAKE(group->memory, uint32_t, count);
    if (!KD_ROOM(group->memory, all->members, solid_count) || group->memory->failed)
        return;
    for (uint32_t i = all->count = count; i-- > 0;) {
        is_member[pairs[i].a] = is_member[pairs[i].b] = true;
        all->bases[solids[pairs[i].b].island] = group->origin[solids[pairs[i].b].states[0]];
    }
    for (uint32_t solid = 0; solid < solid_count; solid++) {
        if (!is_member[solid])
            continue;
        all->members.items[all->members.count++] = solid;
        all->any_bounce |= kd_solid_source(group->world, solids[solid].source)->material.restitution > 0;
    }
}

// Returns how many candidates may come within `margin` on the way from `start` to where they are.
static uint32_t cull(kd_solid_pairs *all, const kd_vec4 *start, float margin) {
    const kd_group *group = all->group;
    for (uint32_t i = 0; i < all->members.count; i++) {
        const kd_group_solid *solid = &all->solids[all->members.items[i]];
        kd_swept_corner *corners = all->sweeps[all->members.items[i]].corners;
        int count = solid->source->count;
        for (int k = 0; k < count; k++) {
            uint32_t state = solid->states[k];
            corners[k].from =
                v3_add(kd_place_sub(group->origin[state], all->bases[solid->island]), start[state].xyz);
            corners[k].travel = v3_sub(group->shift[state].xyz, start[state].xyz);
        }
        corners->radius = solid->source->radius + margin / 2 + 4 * KD_ROUNDING * v3_largest(corners->from);
        corners->count = (float)count;
    }
    return all->count == 0 ? 0
                           : KD_WIDE_SELECT(kd_culling, group->world->host.simd)
                                 ->cull(all->sweeps, all->candidates, all->count, all->kept);
}

// NULL when out of memory.
static inline solid_pair *pair_for(kd_solid_pairs *all, uint32_t candidate, bool is_at_start) {
    if (all->pair_of[candidate])
        return &all->pairs.items[all->pair_of[candidate] - 1];
    if (!KD_ROOM(all->group->memory, all->pairs, 1))
        return NULL;
    const kd_group_solid *a = &all->solids[all->candidates[candidate].a],
                         *b = &all->solids[all->candidates[candidate].b];
    solid_pair *pair = &all->pairs.items[all->pairs.count++];
    *pair = (solid_pair){
        .solids = all->candidates[candidate],
        .ends = {{a->states[0], a->states[1], a->states[2]}, {b->states[0], b->states[1], b->states[2]}},
        .offset = kd_gap_at_start(all->group, a->states[0], b->states[0]),
        .radii = a->source->radius + b->source->radius,
        .contact = KD_NONE,
        .counts = {a->source->count, b->source->count},
        .are_points = a->source->count + b->source->count == 2};
    pair->allowance = is_at_start ? allowance_at_start(all, pair) : 0;
    all->pair_of[candidate] = all->pairs.count;
    return pair;
}

// Whether their cores were well apart along a normal as the substep began, so that they have not crossed.
static inline bool began_apart(const passage *way, kd_vec3 normal) {
    return kd_least_along(normal, way->from[1]) - kd_most_along(normal, way->from[0]) > way->radii / 2;
}

// Most pairs stay apart, or only sink in a little.
static inline kd_penetration find_hit(const kd_group *group, solid_pair *pair) {
    if (pair->are_points && pair->allowance <= 0) {
        uint32_t a = pair->ends[0][0], b = pair->ends[1][0];
        kd_vec3 from = v3_add(pair->offset, v3_sub(group->before[b].xyz, group->before[a].xyz));
        kd_vec3 to = kd_gap_now(group, a, b, pair->offset);
        float least =
            kd_minf(v3_dot(from, to), kd_minf(v3_dot(from, from), v3_dot(to, to))); // squared, on the way
        float shallow = pair->radii - kd_slop(group->world);
        if (least >= pair->radii * pair->radii)
            return (kd_penetration){0};
        if (least >= shallow * shallow) {
            float length = v3_length(to), depth = pair->radii - length;
            return (kd_penetration){.at = {-depth, v3_scale(1 / length, to)}, .time = 1, .depth = depth};
        }
    }
    passage way = passage_of(group, pair, group->before);
    if (!pair->are_points && pair->allowance <= 0) {
        kd_separation end = separation(&way, 1);
        if (end.distance > -way.radii / 4 && began_apart(&way, end.normal))
            return (kd_penetration){end, 1, -end.distance};
    }
    kd_separation at = separation(&way, 0);
    pair->allowance = kd_maxf(kd_minf(pair->allowance, -at.distance), 0);
    way.radii -= pair->allowance;
    at.distance += pair->allowance;
    kd_penetration hit = kd_find_penetration(&way.approach, at, separation, &way);
    hit.overlap = pair->allowance > kd_slop(group->world) / 64 && hit.at.distance < KD_LARGEST / 2
                      ? pair->allowance
                      : 0;
    return hit;
}

static kd_contact contact_between(const kd_solid_pairs *all, const solid_pair *pair) {
    return kd_make_contact(all->group->world, &all->solids[pair->solids.a], &all->solids[pair->solids.b]);
}

// NULL when out of memory.
static inline kd_contact *contact_for(kd_solid_pairs *all, solid_pair *pair) {
    if (pair->contact == KD_NONE && KD_ROOM(all->group->memory, all->contacts, 1)) {
        pair->contact = all->contacts.count++;
        all->contacts.items[pair->contact] = contact_between(all, pair);
    }
    return pair->contact == KD_NONE ? NULL : &all->contacts.items[pair->contact];
}

static float restitution_of(const kd_solid_pairs *all, uint32_t solid) {
    return kd_solid_source(all->group->world, all->solids[solid].source)->material.restitution;
}

void kd_visit_bouncing_pairs(kd_solid_pairs *all, const uint8_t *rounds, uint8_t round, kd_hit_fn *visit,
                             void *context) {
    uint32_t count = all->any_bounce ? cull(all, all->group->before, kd_touch_range(all->group->world)) : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t candidate = all->kept[round % 2 ? count - 1 - i : i];
        kd_index_pair solids = all->candidates[candidate];
        if (rounds[all->solids[solids.b].island] <= round ||
            restitution_of(all, solids.a) + restitution_of(all, solids.b) == 0)
            continue;
        solid_pair *pair = pair_for(all, candidate, all->group->substep == 0);
        kd_penetration hit = pair ? find_hit(all->group, pair) : (kd_penetration){0};
        kd_contact *contact = hit.depth > 0 ? contact_for(all, pair) : NULL;
        if (contact)
            visit(contact, &hit, all->solids[solids.b].source->radius, context);
    }
}

// A push that is deep beside the two may have taken either through a third, so its island gets another pass.
void kd_solve_solid_pairs(kd_solid_pairs *all, uint8_t *rounds) {
    kd_group *group = all->group;
    if (all->count > 0)
        memset(rounds, 1, group->task->island_count);
    for (uint8_t round = 0, most = all->count > 0; round < most && round < KD_CONTACT_ROUNDS; round++) {
        for (uint32_t k = 0, count = cull(all, group->before, kd_slop(group->world)); k < count; k++) {
            uint32_t i = round % 2 ? count - 1 - k : k;
            const kd_group_solid *b = &all->solids[all->candidates[all->kept[i]].b];
            solid_pair *pair =
                rounds[b->island] > round ? pair_for(all, all->kept[i], group->substep == 0) : NULL;
            kd_penetration hit = pair ? find_hit(group, pair) : (kd_penetration){0};
            kd_contact *contact = hit.depth > 0 || hit.overlap > 0 ? contact_for(all, pair) : NULL;
            if (!contact)
                continue;
            kd_press(group, contact, &hit, b->source->radius);
            if (hit.depth > pair->radii)
                most = rounds[b->island] = round + 2;
        }
    }
}

void kd_relax_solid_pairs(kd_solid_pairs *all, kd_overlap_shifts *parting, kd_load_damper *damper) {
    for (uint32_t i = 0; i < all->contacts.count; i++)
        if (kd_is_pressed(&all->contacts.items[i]))
            kd_relax_contact(all->group, &all->contacts.items[i], parting, damper);
}

static bool is_shifted(const solid_pair *pair, const kd_overlap_shifts *parting) {
    bool any = false;
    for (int i = 0; i < 3; i++)
        any |= parting->is_shifted[pair->ends[0][i]] | parting->is_shifted[pair->ends[1][i]];
    return any;
}

void kd_note_overlaps(kd_solid_pairs *all, const kd_overlap_shifts *parting) {
    for (solid_pair *pair = all->pairs.items; pair < KD_END(all->pairs); pair++)
        if (is_shifted(pair, parting))
            pair->load = kd_maxf(-distance_now(all->group, pair) - pair->allowance, 0);
}

// Under a load it also wears away, or a heap would pass it round for ever.
void kd_update_allowances(kd_solid_pairs *all, const kd_overlap_shifts *parting) {
    float little = kd_slop(all->group->world) / 16;
    for (uint32_t i = 0, count = cull(all, all->group->shift, 0); i < count; i++)
        pair_for(all, all->kept[i], false);
    for (solid_pair *pair = all->pairs.items; pair < KD_END(all->pairs); pair++) {
        if (!is_shifted(pair, parting))
            continue;
        float rest = -distance_now(all->group, pair) - pair->load;
        pair->allowance = kd_maxf(pair->load > little ? rest - little / 4 : rest, 0);
    }
}

// Other pushes may have left a pair overlapping that has not pressed itself. That begins a touch too, or the
// next step would take them to have been put down so.
static void report_unpressed(kd_solid_pairs *all, solid_pair *pair) {
    kd_group *group = all->group;
    passage still = passage_of(group, pair, group->shift);
    kd_separation at = separation(&still, 0);
    if (at.distance > kd_touch_range(group->world))
        return;
    kd_contact contact = contact_between(all, pair);
    if (at.distance < 0)
        kd_press(group, &contact, &(kd_penetration){at, 1}, all->solids[pair->solids.b].source->radius);
    contact.report.pair.allowance = pair->allowance + 0.0f;
    kd_report_contact(group, &contact);
}

void kd_report_solid_pairs(kd_solid_pairs *all) {
    for (uint32_t i = 0, count = cull(all, all->group->shift, kd_touch_range(all->group->world)); i < count;
         i++) {
        solid_pair *pair = pair_for(all, all->kept[i], false);
        if (pair && pair->contact == KD_NONE)
            report_unpressed(all, pair);
    }
    for (const solid_pair *pair = all->pairs.items; pair < KD_END(all->pairs); pair++) {
        if (pair->contact == KD_NONE)
            continue;
        all->contacts.items[pair->contact].report.pair.allowance = pair->allowance + 0.0f;
        kd_report_contact(all->group, &all->contacts.items[pair->contact]);
    }
}
