// Searches of the dynamic trees.
#include "world/geometry/tree.h"

#include "base/prefetch.h"
#include "base/wide.h"
#include "world/support/bits.h"

KD_WIDE_INLINE float_mask overlaps_along(const kd_tree_node *node, int axis, int lane, float low,
                                         float high) {
    return wf_at_most(wf_load(node->bounds[axis][0] + lane), wf_splat(high)) &
           wf_at_most(wf_splat(low), wf_load(node->bounds[axis][1] + lane));
}

KD_WIDE_INLINE unsigned overlapping_lanes(const kd_tree_node *node, kd_aabb box, bool planar) {
    unsigned lanes = 0;
    for (int lane = 0; lane < KD_TREE_WIDTH; lane += FLOAT_LANES) {
        float_mask overlaps = overlaps_along(node, 0, lane, box.low.x, box.high.x) &
                              overlaps_along(node, 1, lane, box.low.y, box.high.y);
        if (!planar)
            overlaps &= overlaps_along(node, 2, lane, box.low.z, box.high.z);
        lanes |= wf_lanes_set(overlaps) << lane;
    }
    return lanes & ((1u << node->count) - 1);
}

KD_WIDE_INLINE void prefetch_node(const kd_tree_node *node, int axes) {
    KD_PREFETCH(node);
    for (int axis = 0; axis < axes; axis++)
        KD_PREFETCH(node->bounds[axis]);
}

KD_WIDE_INLINE uint32_t overlap_in(kd_tree_search *search, uint32_t *items, uint32_t room, bool planar) {
    const kd_tree_node *nodes = search->forest->nodes;
    const kd_aabb box = search->box;
    uint32_t depth = search->depth, count = 0;
    while (depth > 0 && count + KD_TREE_WIDTH <= room) {
        const kd_tree_node *node = &nodes[search->stack[--depth]];
        unsigned lanes = overlapping_lanes(node, box, planar);
        KD_ASSERT(depth + KD_TREE_WIDTH <= KD_TREE_STACK);
        if (node->is_leaf)
            for (; lanes; lanes &= lanes - 1)
                items[count++] = node->found[kd_lowest_bit(lanes)];
        else
            for (; lanes; lanes &= lanes - 1)
                search->stack[depth++] = node->found[kd_lowest_bit(lanes)];
    }
    search->depth = depth;
    return count;
}

static uint32_t overlap(kd_tree_search *search, uint32_t *items, uint32_t room) {
    return search->forest->planar ? overlap_in(search, items, room, true)
                                  : overlap_in(search, items, room, false);
}

KD_WIDE_INLINE unsigned lanes_that_want(const kd_tree_packet *packet, uint32_t item) {
    unsigned lanes = 0;
    for (int lane = 0; lane < KD_TREE_WIDTH; lane += FLOAT_LANES) {
        float_mask limits;
        memcpy(&limits, packet->limits + lane, sizeof limits);
        lanes |= wf_lanes_set(((int32_t)item - limits) >> 31) << lane;
    }
    return lanes;
}

KD_WIDE_INLINE uint32_t overlap_packet_in(kd_tree_packet *packet, kd_packet_hit *hits, uint32_t room,
                                          bool planar) {
    kd_tree_search *search = &packet->search;
    const kd_tree_node *nodes = search->forest->nodes;
    const kd_aabb whole = search->box;
    uint32_t depth = search->depth, count = 0;
    while (depth > 0 && count + KD_TREE_WIDTH <= room) {
        const kd_tree_node *node = &nodes[search->stack[--depth]];
        KD_ASSERT(depth + KD_TREE_WIDTH <= KD_TREE_STACK);
        for (unsigned lanes = overlapping_lanes(node, whole, planar); lanes; lanes &= lanes - 1) {
            uint32_t lane = kd_lowest_bit(lanes), child = node->found[lane];
            uint32_t boxes = overlapping_lanes(&packet->boxes, kd_lane_box(node, lane), planar);
            if (node->is_leaf) {
                boxes &= lanes_that_want(packet, child);
                hits[count] = (kd_packet_hit){child, boxes};
                count += boxes != 0;
            } else {
                prefetch_node(&nodes[child], planar ? 2 : 3);
                search->stack[depth] = child;
                depth += boxes != 0;
            }
        }
    }
    search->depth = depth;
    return count;
}

static uint32_t overlap_packet(kd_tree_packet *packet, kd_packet_hit *hits, uint32_t room) {
    return packet->search.forest->planar ? overlap_packet_in(packet, hits, room, true)
                                         : overlap_packet_in(packet, hits, room, false);
}

// A child that is yet to be looked at. `nearness` is when the sphere enters its box or, if the sphere stands
// still, how far away that is.
typedef struct pending_child {
    uint32_t child, is_proxy;
    float nearness;
} pending_child;

typedef struct slab_test {
    float from[3], rate[3]; // the latter is one over the travel
    float slack;            // for rounding
    int axes;
    bool travels;
} slab_test;

KD_WIDE_INLINE unsigned reached_lanes(const kd_tree_node *node, const slab_test *test,
                                      const kd_tree_cast *cast, float nearness[KD_TREE_WIDTH]) {
    float radius = cast->radius * (1 + 4 * KD_ROUNDING) + test->slack;
    unsigned lanes = 0;
    for (int lane = 0; lane < KD_TREE_WIDTH; lane += FLOAT_LANES) {
        wide_float enters = wf_zero(), leaves = wf_splat(cast->fraction), away = wf_zero();
        for (int axis = 0; axis < test->axes; axis++) {
            wide_float low = wf_load(node->bounds[axis][0] + lane) - test->from[axis];
            wide_float high = wf_load(node->bounds[axis][1] + lane) - test->from[axis];
            wide_float first = (low - radius) * test->rate[axis], second = (high + radius) * test->rate[axis];
            enters = wf_max(wf_min(first, second), enters);
            leaves = wf_min(wf_max(first, second), leaves);
            away = wf_max(wf_max(low, -high), away);
        }
        lanes |= wf_lanes_set(test->travels ? wf_at_most(enters, leaves) : wf_at_most(away, wf_splat(radius)))
                 << lane;
        wf_store(nearness + lane, test->travels ? enters : away);
    }
    return lanes & ((1u << node->count) - 1);
}

KD_WIDE_INLINE slab_test slab_test_for(const kd_tree_cast *cast, int axes) {
    slab_test test = {.slack = 8 * KD_ROUNDING * (v3_largest(cast->from) + v3_largest(cast->travel)) + 1e-30f,
                      .axes = axes,
                      .travels = v3_largest(cast->travel) > 0};
    for (int axis = 0; axis < axes; axis++) {
        float travel = v3_along(cast->travel, axis);
        test.from[axis] = v3_along(cast->from, axis);
        test.rate[axis] = fabsf(travel) > 1e-36f ? 1 / travel : 1e36f;
    }
    return test;
}

KD_WIDE_INLINE void cast_in(kd_tree_cast *cast, uint32_t root, int axes) {
    const slab_test test = slab_test_for(cast, axes);
    pending_child stack[KD_TREE_STACK];
    stack[0] = (pending_child){root};
    for (uint32_t depth = 1; depth > 0;) {
        pending_child next = stack[--depth];
        if (next.nearness >
            (test.travels ? cast->fraction : cast->radius * (1 + 4 * KD_ROUNDING) + test.slack))
            continue;
        if (next.is_proxy) {
            cast->visit(cast, next.child);
            continue;
        }
        const kd_tree_node *node = &cast->forest->nodes[next.child];
        float nearness[KD_TREE_WIDTH];
        uint32_t bottom = depth;
        for (unsigned lanes = reached_lanes(node, &test, cast, nearness); lanes; lanes &= lanes - 1) {
            uint32_t lane = kd_lowest_bit(lanes), place = depth++;
            if (!node->is_leaf)
                prefetch_node(&cast->forest->nodes[node->found[lane]], axes);
            for (; place > bottom && stack[place - 1].nearness < nearness[lane]; place--)
                stack[place] = stack[place - 1];
            stack[place] = (pending_child){node->found[lane], node->is_leaf, nearness[lane]};
        }
    }
}

static void cast_through(kd_tree_cast *cast, uint32_t root) {
    if (cast->forest->planar)
        cast_in(cast, root, 2);
    else
        cast_in(cast, root, 3);
}

const kd_tree_kernels KD_WIDE_NAME(kd_tree_walks) = {overlap, overlap_packet, cast_through};
