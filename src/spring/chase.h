// What numbers, vectors, angles and rotations all come down to: up to three axes under one tuning.
#pragma once

#include "kickdrift/spring.h"
#include "spring/axis.h"

typedef struct kd_chase {
    int count;
    kd_axis axes[3];
} kd_chase;

kd_status kd_tuning_check(const kd_tuning *tuning);

// These take a tuning that has passed the check. The first returns whether the chase has come to rest.
bool kd_chase_advance(kd_chase *chase, const kd_tuning *tuning, double dt);
float kd_chase_settling_time(const kd_chase *chase, const kd_tuning *tuning);
