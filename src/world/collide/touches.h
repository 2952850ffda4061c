// Which things touch. Solvers list in step.meetings what they saw; the touch stage compares that with the
// last step's pairs, and reports the difference as events.
#pragma once

#include "world/table.h"

// An id without its generation.
typedef uint32_t kd_thing;

static inline kd_thing kd_thing_of(kd_kind kind, uint32_t index) {
    return (uint32_t)kind << KD_INDEX_BITS | index;
}

static inline kd_kind kd_thing_kind(kd_thing thing) {
    return (kd_kind)(thing >> KD_INDEX_BITS);
}

static inline uint32_t kd_thing_index(kd_thing thing) {
    return thing % KD_MOST_THINGS;
}

enum {
    KD_TOUCH_SENSED = 1, // `a` is a sensor
    KD_TOUCH_FIRM = 2,   // without this a meeting keeps a touch but begins none, so that none flickers
};

// A pair may be listed more than once, but always in the same order: a collider first.
typedef struct kd_meeting {
    kd_thing a, b;
    uint32_t flags;
    float speed, forgiven;
    kd_vec3 point, normal;
} kd_meeting;

// The records of KD_STORE_TOUCHES, ascending by the things of a, then b.
typedef struct kd_touch {
    kd_id a, b;
    uint64_t user_a, user_b;
    uint32_t flags;
    float forgiven; // how much of their overlap they were put down with
} kd_touch;

// As of the last step; NULL if they did not touch.
const kd_touch *kd_find_touch(const kd_world *world, kd_thing a, kd_thing b);

// Wakes what sleeps on something that was removed or has changed.
void kd_wake_the_unsupported(kd_world *world);

// Those with sensors aside.
int kd_count_touches(const kd_world *world);
