// Measures a ragdoll's joints from its positions alone, against the ranges that ragdoll.h documents.
#pragma once

#include "tests/world/worlds.h"

#define JOINTS KD_RAGDOLL_JOINT_COUNT

void read_joints(const kd_world *world, kd_id ragdoll, kd_vec3 at[JOINTS]);

// The most that any joint is past its limit, in degrees. In 2D `facing` is 1 for +x and -1 for -x; in 3D, 0.
double worst_overshoot(const kd_vec3 at[JOINTS], int facing);
