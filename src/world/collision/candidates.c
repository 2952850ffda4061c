#include "world/collision/candidates.h"

#include "world/collision/pairs.h"
#include "world/store/movers.h"
#include "world/support/bits.h"
#include "world/support/sort.h"

#define IN_AWAKE_LAYER 1 // below a thing, in a list of partners

typedef struct search {
    kd_candidates *all;
    const kd_world *world;
    kd_arena *memory;
    KD_LIST(kd_packet_hit) hits;
    kd_indices partners; // a row for each body of a packet, as long as the hits
    uint32_t partner_counts[KD_TREE_WIDTH];
    kd_index_pairs near;

    // The body in hand.
    kd_thing thing;
    const kd_sweep *sweep;
    uint32_t wall_parts;
} search;

static bool parts_meet(const kd_world *world, kd_thing a, kd_thing b, kd_index_pair parts) {
    return kd_filters_meet(kd_surface_of_part(world, kd_body_of(world, a), parts.a).filter,
                           kd_surface_of_part(world, kd_body_of(world, b), parts.b).filter);
}

// In 3D the boxes of two bodies often meet where the spheres round them do not.
static bool stay_apart(const kd_sweep *a, const kd_sweep *b) {
    kd_vec3 apart = kd_place_sub(b->centre, a->centre), travel = v3_sub(b->travel, a->travel);
    apart = v3_add_scaled(apart, kd_nearest_along(apart, travel, (kd_vec3){0}), travel);
    float range = a->reach + b->reach + a->margin + b->margin;
    return v3_dot(apart, apart) > range * range;
}

// The last step's pair, where its normal would save a search.
static const kd_pair *pair_to_follow(const search *s, kd_thing other, const kd_sweep *theirs,
                                     kd_index_pair parts) {
    uint32_t a = kd_record_of_part(theirs->geometry, parts.a)->type,
             b = kd_record_of_part(s->sweep->geometry, parts.b)->type;
    if (a <= KD_PART_POINT || b == KD_PART_POINT || (a == KD_PART_BOX && b == KD_PART_BOX) ||
        kd_was_removed(s->world, other))
        return NULL;
    const kd_pair *end;
    const kd_pair *pair = kd_pairs_of(s->world, s->thing, &end),
                  wanted = {other, .parts = {parts.a, parts.b}};
    for (const kd_pair *beyond = end; pair < beyond;) {
        const kd_pair *middle = pair + (beyond - pair) / 2;
        if (kd_pair_precedes(middle, &wanted))
            pair = middle + 1;
        else
            beyond = middle;
    }
    return pair < end && !kd_pair_precedes(&wanted, pair) ? pair : NULL;
}

static inline bool make_room(search *s, size_t more) {
    return KD_ROOM(s->memory, s->all->list, more) && kd_make_room_for_pairs(&s->all->narrow, s->memory, more);
}

static void add_near_parts(search *s, kd_thing other, const kd_sweep *theirs, kd_contact_key key,
                           bool swaps) {
    kd_candidates *all = s->all;
    if (!all->narrow.planar && key.partner_kind == KD_CONTACT_FREE && stay_apart(theirs, s->sweep))
        return;

    kd_relative_sweep seen = kd_relate_sweeps(swaps ? s->sweep : theirs, swaps ? theirs : s->sweep);
    s->near.count = 1;
    s->near.items[0] = (kd_index_pair){0, 0};
    if (!kd_is_one_part(theirs->geometry) || !kd_is_one_part(s->sweep->geometry)) {
        const kd_relative_sweep copy = seen; // so that `seen` can stay in registers
        kd_list_near_parts(&copy, s->memory, &s->near);
    }
    if (!make_room(s, s->near.count))
        return;
    for (uint32_t i = 0; i < s->near.count; i++) {
        if (theirs->has_surfaces | s->sweep->has_surfaces &&
            !parts_meet(s->world, swaps ? s->thing : other, swaps ? other : s->thing, s->near.items[i]))
            continue;
        all->list.items[all->list.count++] = (kd_candidate){theirs, other, s->near.items[i], key};
        kd_add_pair(&all->narrow, &seen, s->near.items[i],
                    all->narrow.planar || swaps ? NULL : pair_to_follow(s, other, theirs, s->near.items[i]));
    }
}

KD_ALWAYS_INLINE void add_candidates(search *s, kd_thing other, const kd_sweep *theirs, kd_contact_key key) {
    const kd_sweep *own = s->sweep;
    if (!kd_filters_meet(theirs->filter, own->filter) ||
        (theirs->has_joints && own->has_joints && kd_joint_forbids_contact(s->world, other, s->thing)))
        return;
    // A sleeper is tested just as it will be once awake, when the pair may be its own.
    bool swaps = key.partner_kind == KD_CONTACT_SLEEPER && (own->is_pinned || s->thing < other);
    if (!(theirs->is_simple & own->is_simple)) {
        add_near_parts(s, other, theirs, key, swaps);
    } else if (make_room(s, 1)) {
        kd_add_simple_pair(&s->all->narrow, swaps ? own : theirs, swaps ? theirs : own);
        s->all->list.items[s->all->list.count++] = (kd_candidate){theirs, other, .key = key};
    }
}

// Anything but an awake body.
static void meet_other(search *s, kd_thing other) {
    if (!kd_has_shape(other)) {
        KD_PUSH(s->memory, s->all->disturbed, other);
        return;
    }
    uint32_t flags = kd_node_of(s->world, other)->flags;
    bool matters = !s->sweep->is_pinned ? !kd_treads_on(s->world, other, s->thing)
                   : flags & KD_ASLEEP  ? kd_node_of(s->world, s->thing)->flags & KD_STIRRED
                                        : flags & KD_SENSOR;
    kd_sweep *theirs = matters ? KD_TAKE_DIRTY(s->memory, kd_sweep, 1) : NULL;
    if (!theirs)
        return;
    kd_find_sweep(s->world, other, s->all->found->dt, theirs);

    bool moves = theirs->angle != 0 || v3_largest(theirs->travel) != 0;
    uint8_t kind = flags & KD_ASLEEP   ? KD_CONTACT_SLEEPER
                   : flags & KD_SENSOR ? KD_CONTACT_SENSOR
                   : moves             ? KD_CONTACT_KINEMATIC
                                       : KD_CONTACT_FIXED;
    uint32_t before = s->all->list.count;
    add_candidates(s, other, theirs, (kd_contact_key){.partner_kind = kind});
    s->wall_parts += theirs->is_wall ? s->all->list.count - before : 0;
}

static void add_partners(search *s, uint32_t *partners, uint32_t count) {
    const kd_collision *found = s->all->found;
    kd_sort_indices(s->memory, partners, count);
    for (uint32_t i = 0; i < count; i++) {
        kd_thing other = partners[i] >> 1;
        if (!(partners[i] & IN_AWAKE_LAYER)) {
            meet_other(s, other);
            continue;
        }
        uint32_t node = kd_body_cache(s->world, kd_thing_index(other))->any.step_index;
        add_candidates(s, other, &found->sweeps[node - found->first_body],
                       (kd_contact_key){node, KD_CONTACT_FREE});
    }
}

static void list_hits(search *s, kd_tree_packet *packet, uint32_t layers, kd_aabb whole) {
    const kd_forest *forest = &s->world->broad_phase;
    kd_begin_search(&packet->search, forest, layers, whole);
    while (packet->search.depth > 0 && KD_ROOM(s->memory, s->hits, 8 * KD_TREE_WIDTH))
        s->hits.count +=
            forest->kernels->overlap_packet(packet, s->hits.items + s->hits.count, 8 * KD_TREE_WIDTH);
}

// Gives each body of a packet a row of partners.
static void deal_hits(search *s, const kd_thing *things, uint32_t awake_hits) {
    uint32_t length = s->hits.count, *counts = s->partner_counts;
    memset(counts, 0, sizeof s->partner_counts);
    if (!KD_ROOM(s->memory, s->partners, (size_t)KD_TREE_WIDTH * length + 1))
        return;
    uint32_t *rows = s->partners.items;
    for (uint32_t i = 0; i < length; i++) {
        kd_packet_hit hit = s->hits.items[i];
        uint32_t partner = hit.item << 1 | (i < awake_hits ? IN_AWAKE_LAYER : 0);
        for (unsigned lanes = hit.boxes; lanes; lanes &= lanes - 1) {
            uint32_t lane = kd_lowest_bit(lanes);
            rows[(size_t)lane * length + counts[lane]] = partner;
            counts[lane] += hit.item != things[lane];
        }
    }
}

// The bodies are all free, or all kinematic.
static void search_packet(search *s, const uint32_t *nodes, uint32_t count) {
    const kd_collision *found = s->all->found;
    bool are_free = nodes[0] < found->first_kinematic;
    kd_tree_packet packet;
    kd_thing things[KD_TREE_WIDTH];
    kd_aabb whole = KD_NOWHERE;
    packet.boxes.count = count;
    for (uint32_t i = 0; i < KD_TREE_WIDTH; i++) {
        things[i] = found->nodes[nodes[kd_min_u32(i, count - 1)]];
        kd_aabb box = *kd_proxy_box(s->world, things[i]);
        box = are_free ? box : kd_aabb_grown(box, kd_touch_range(s->world));
        kd_set_lane_box(&packet.boxes, i, box);
        packet.limits[i] = (int32_t)things[i];
        whole = kd_aabb_union(whole, box);
    }
    s->hits.count = 0;
    list_hits(s, &packet, are_free ? KD_LAYER_BIT(AWAKE) : 0, whole);
    uint32_t awake_hits = s->hits.count;
    for (uint32_t i = 0; i < KD_TREE_WIDTH; i++)
        packet.limits[i] = INT32_MAX;
    list_hits(s, &packet, KD_PINNED_LAYERS | KD_LAYER_BIT(ASLEEP) | KD_LAYER_BIT(RESTING_SOLIDS), whole);
    deal_hits(s, things, awake_hits);
}

static void search_around_body(search *s, uint32_t node, uint32_t lane) {
    const kd_collision *found = s->all->found;
    s->thing = found->nodes[node];
    s->sweep = &found->sweeps[node - found->first_body];
    if (s->partner_counts[lane] > 0)
        add_partners(s, s->partners.items + (size_t)lane * s->hits.count, s->partner_counts[lane]);
}

// A collider owns no contacts. It only disturbs what rests in its way.
static void search_around_collider(search *s, kd_thing collider) {
    const kd_world *world = s->world;
    float dt = s->all->found->dt;
    kd_sweep *own = kd_pinned_body_stirs(world, collider, dt) ? KD_TAKE_DIRTY(s->memory, kd_sweep, 1) : NULL;
    if (!own)
        return;
    *own = kd_sweep_of(world, collider, dt);
    s->thing = collider;
    s->sweep = own;
    s->partners.count = 0;
    bool senses = kd_node_of(world, collider)->flags & KD_SENSOR;
    uint32_t layers =
        KD_LAYER_BIT(ASLEEP) | KD_LAYER_BIT(RESTING_SOLIDS) | (senses ? KD_LAYER_BIT(FIXED) : 0);
    kd_aabb box = kd_aabb_grown(*kd_proxy_box(world, collider), kd_touch_range(world));
    KD_FOR_EACH_OVERLAP (other, &world->broad_phase, layers, box)
        if (kd_thing_kind(other) != KD_KIND_COLLIDER)
            KD_PUSH(s->memory, s->partners, other << 1);
    add_partners(s, s->partners.items, s->partners.count);
}

void kd_find_candidates(kd_candidates *all, const uint32_t *nodes, uint32_t count) {
    const kd_collision *found = all->found;
    search s = {all, found->world, all->memory};
    size_t expected = 6 * (size_t)count;
    if (!KD_ROOM(s.memory, s.near, 1) || !KD_ROOM(s.memory, all->list, expected) ||
        !kd_make_room_for_pairs(&all->narrow, s.memory, expected))
        return;
    for (uint32_t i = 0; i < count && nodes[i] < found->first_collider; i++) {
        KD_PREFETCH(kd_cache_of(s.world, found->nodes[nodes[i]]));
        kd_prefetch_bytes(&found->sweeps[nodes[i] - found->first_body], sizeof(kd_sweep));
    }
    for (uint32_t i = 0; i < count; i++) {
        const kd_pair *end, *old = kd_pairs_of(s.world, found->nodes[nodes[i]], &end);
        KD_PREFETCH(kd_proxy_box(s.world, found->nodes[nodes[i]]));
        kd_prefetch_bytes(old, (size_t)(end - old) * sizeof *old);
    }
    for (uint32_t i = 0, first = 0, last = 0; i < count; i++) {
        if (nodes[i] >= found->first_collider) {
            search_around_collider(&s, found->nodes[nodes[i]]);
        } else {
            if (i == last) {
                uint32_t limit =
                    nodes[i] < found->first_kinematic ? found->first_kinematic : found->first_collider;
                for (first = i; last < count && last < first + KD_TREE_WIDTH && nodes[last] < limit;)
                    last++;
                search_packet(&s, nodes + first, last - first);
            }
            search_around_body(&s, nodes[i], i - first);
        }
        all->ends[i] = all->list.count;
        if (s.wall_parts > 1)
            KD_PUSH(s.memory, all->on_seams, i);
        s.wall_parts = 0;
    }
}
