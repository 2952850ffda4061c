// Finding the pairs of boxes that overlap, in about n log n and with no memory but the boxes' own.
#pragma once

#include <stddef.h>

typedef struct kd_swept_box {
    double low[3], high[3];
    size_t body;
} kd_swept_box;

typedef struct kd_box_set {
    kd_swept_box *at;
    size_t count;
} kd_box_set;

typedef struct kd_pair_visitor {
    void (*visit)(size_t a, size_t b, void *context);
    void *context;
} kd_pair_visitor;

// Both visit each pair once, and reorder the boxes.
void kd_overlaps_within(kd_box_set set, const kd_pair_visitor *visitor);
void kd_overlaps_between(kd_box_set a, kd_box_set b, const kd_pair_visitor *visitor);
