// A method that a system brings along, because it needs to know more of the system than its force.
// A map steps in coordinates of its own, kept in a point's `carry`, and fills in x and v only on demand.
#pragma once

#include "integrate/stepper.h"

// How a map's carry begins.
enum {
    KD_MAP_STEP,       // the step that the coordinates were made for; 0 if there are none yet
    KD_MAP_UNREAD,     // 1 while x and v are out of date
    KD_MAP_APPROACHED, // 1 after a close approach, which the next three describe
    KD_MAP_APPROACH_TIME,
    KD_MAP_APPROACH_BODY,
    KD_MAP_APPROACH_OTHER,
    KD_MAP_HEADER = 8,
};

struct kd_map {
    kd_acceleration_fn *force; // the system that it was made for
    void *user;
    size_t count;
    kd_status refusal; // why it cannot serve this system, or KD_OK

    size_t carry_count, work_count; // doubles for each point, and for the stepper's `map_work`

    // The step for this vector width.
    kd_step_fn *(*choose_step)(kd_simd simd);

    // Whether a carry from a snapshot, which may be unaligned, is safe to use.
    bool (*accepts)(const kd_map *map, const unsigned char *carry);

    // Fills in x and v, and leaves the coordinates as they are. False if the result is not finite.
    bool (*read)(kd_stepper *stepper, kd_point *point);
};

// Call this before looking at a point's x or v. False if they are not finite.
static inline bool kd_point_read(kd_stepper *stepper, kd_point *point) {
    if (!stepper->map || point->carry[KD_MAP_UNREAD] == 0)
        return true;
    uint64_t evaluations = stepper->evaluations;
    bool finite = stepper->map->read(stepper, point);
    stepper->evaluations = evaluations;
    point->carry[KD_MAP_UNREAD] = !finite;
    return finite;
}
