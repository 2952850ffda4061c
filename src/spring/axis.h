// One coordinate behind a target that moves steadily: x'' = -k (x - target) - c x', solved in doubles.
#pragma once

#include <stdbool.h>

typedef struct kd_law {
    double k, c;  // for a mass of 1; without inertia k is the rate, and c is 1
    bool inertia; // without it the left side of the equation is 0
} kd_law;

typedef struct kd_axis {
    double offset;   // from the target to the value
    double velocity; // of the value
    double target_velocity;
} kd_axis;

// What a stretch of time does. It is linear, and the same for every axis.
typedef struct kd_flow {
    kd_axis to_offset, to_velocity; // the weight of each field
} kd_flow;

kd_flow kd_flow_over(kd_law law, double time);

static inline double kd_axis_dot(kd_axis a, kd_axis b) {
    return a.offset * b.offset + a.velocity * b.velocity + a.target_velocity * b.target_velocity;
}

static inline kd_axis kd_flow_apply(const kd_flow *flow, kd_axis axis) {
    return (kd_axis){kd_axis_dot(flow->to_offset, axis), kd_axis_dot(flow->to_velocity, axis),
                     axis.target_velocity};
}

static inline kd_axis kd_axis_after(kd_law law, kd_axis axis, double time) {
    kd_flow flow = kd_flow_over(law, time);
    return kd_flow_apply(&flow, axis);
}

// The same under a speed limit, which may be infinite, and no-overshoot, each met at its own moment.
kd_axis kd_axis_after_limited(kd_law law, kd_axis axis, double time, double max_speed, bool no_overshoot);
