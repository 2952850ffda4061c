// A set is halved in space again and again. Two halves can meet only where each reaches into the other's
// bounds, which is a thin slice of them.
#include "gravity/encounters/overlaps.h"

#include <math.h>
#include <stdbool.h>

#define FEW_BOXES 8

// Boxes spread over many orders of magnitude peel off one at a time. Past this depth they are halved by
// count.
#define DEEPEST_SPLIT 96

static bool overlap(const kd_swept_box *a, const kd_swept_box *b) {
    bool apart = false;
    for (int axis = 0; axis < 3; axis++)
        apart |= (a->low[axis] > b->high[axis]) | (b->low[axis] > a->high[axis]);
    return !apart;
}

static void move_to_front(kd_box_set set, size_t index, size_t *front) {
    kd_swept_box moved = set.at[index];
    set.at[index] = set.at[*front];
    set.at[(*front)++] = moved;
}

// Of the whole boxes, or of their low corners alone.
static kd_swept_box bounds_of(kd_box_set set, bool whole) {
    kd_swept_box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < set.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double low = set.at[i].low[axis], high = whole ? set.at[i].high[axis] : low;
            all.low[axis] = low < all.low[axis] ? low : all.low[axis];
            all.high[axis] = high > all.high[axis] ? high : all.high[axis];
        }
    return all;
}

static kd_box_set those_reaching(kd_box_set set, kd_box_set other) {
    kd_swept_box bounds = bounds_of(other, true);
    size_t kept = 0;
    for (size_t i = 0; i < set.count; i++)
        if (overlap(&set.at[i], &bounds))
            move_to_front(set, i, &kept);
    return (kd_box_set){set.at, kept};
}

static void halve(kd_box_set set, int depth, kd_box_set halves[2]) {
    kd_swept_box bounds = bounds_of(set, false);
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (bounds.high[axis] - bounds.low[axis] > bounds.high[longest] - bounds.low[longest])
            longest = axis;
    double middle = bounds.low[longest] / 2 + bounds.high[longest] / 2;
    size_t below = 0;
    for (size_t i = 0; i < set.count; i++)
        if (set.at[i].low[longest] < middle)
            move_to_front(set, i, &below);
    if (below == 0 || below == set.count || depth > DEEPEST_SPLIT)
        below = set.count / 2;
    halves[0] = (kd_box_set){set.at, below};
    halves[1] = (kd_box_set){set.at + below, set.count - below};
}

static void meet_each(const kd_swept_box *box, kd_box_set others, const kd_pair_visitor *visitor) {
    for (size_t i = 0; i < others.count; i++)
        if (overlap(box, &others.at[i]))
            visitor->visit(box->body, others.at[i].body, visitor->context);
}

static void search_between(kd_box_set a, kd_box_set b, int depth, const kd_pair_visitor *visitor) {
    a = those_reaching(a, b);
    b = those_reaching(b, a);
    kd_box_set larger = a.count > b.count ? a : b, smaller = a.count > b.count ? b : a, halves[2];
    if (smaller.count <= FEW_BOXES) {
        for (size_t i = 0; i < smaller.count; i++)
            meet_each(&smaller.at[i], larger, visitor);
        return;
    }
    halve(larger, depth, halves);
    search_between(smaller, halves[0], depth + 1, visitor);
    search_between(smaller, halves[1], depth + 1, visitor);
}

static void search_within(kd_box_set set, int depth, const kd_pair_visitor *visitor) {
    if (set.count <= FEW_BOXES) {
        for (size_t i = 1; i < set.count; i++)
            meet_each(&set.at[i], (kd_box_set){set.at, i}, visitor);
        return;
    }
    kd_box_set halves[2];
    halve(set, depth, halves);
    search_within(halves[0], depth + 1, visitor);
    search_within(halves[1], depth + 1, visitor);
    search_between(halves[0], halves[1], depth + 1, visitor);
}

void kd_overlaps_within(kd_box_set set, const kd_pair_visitor *visitor) {
    search_within(set, 0, visitor);
}

void kd_overlaps_between(kd_box_set a, kd_box_set b, const kd_pair_visitor *visitor) {
    search_between(a, b, 0, visitor);
}
