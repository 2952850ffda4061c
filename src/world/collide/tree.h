// A tree of bounding boxes over numbered items, built all at once.
//
// Nodes lie depth first, and each says where its subtree ends, so a search is one loop with no stack. The
// tree, and so the order of any search's results, depends on nothing but the boxes.
#pragma once

#include "world/collide/box.h"
#include "world/table.h"

typedef struct kd_tree_node {
    kd_box box;
    uint32_t item; // KD_NONE unless it is a leaf
    uint32_t end;  // the first node after its subtree
} kd_tree_node;

// All zero is empty.
typedef struct kd_tree {
    const kd_tree_node *nodes;
    uint32_t count;
} kd_tree;

static inline uint32_t kd_tree_size(uint32_t items) {
    return items ? 2 * items - 1 : 0;
}

// `nodes` has room for kd_tree_size(count), and `scratch` for `count`.
kd_tree kd_tree_build(kd_tree_node *nodes, const kd_box *boxes, uint32_t count, uint32_t *scratch);

// Whether searches end, and give only items below `items`.
bool kd_tree_is_sound(kd_tree tree, uint32_t items);

// The next item whose box meets `box`, or KD_NONE. `cursor` starts at 0. The box may shrink between calls.
static inline uint32_t kd_tree_next(kd_tree tree, kd_box box, uint32_t *cursor) {
    for (uint32_t at = *cursor; at < tree.count;) {
        const kd_tree_node *node = &tree.nodes[at];
        bool meets = kd_boxes_meet(node->box, box);
        at = meets ? at + 1 : node->end;
        if (meets && node->item != KD_NONE) {
            *cursor = at;
            return node->item;
        }
    }
    return KD_NONE;
}

// The same for the boxes that come within `radius` of the path from `from` to `from + travel`.
uint32_t kd_tree_next_along(kd_tree tree, kd_vec3 from, kd_vec3 travel, float radius, uint32_t *cursor);

// An item that is near a point, though perhaps not the nearest; or KD_NONE.
uint32_t kd_tree_guess_nearest(kd_tree tree, kd_vec3 point);

#define KD_FOR_EACH_IN_BOX(item, tree, box)                                                                  \
    for (uint32_t item##_cursor = 0, item; ((item) = kd_tree_next(tree, box, &item##_cursor)) != KD_NONE;)
