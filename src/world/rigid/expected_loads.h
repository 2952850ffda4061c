// The loads that particles are expected to put on bodies.
//
// Particles act after the bodies have drifted, and move them. A box that a rope pulls would creep by that
// much in every substep, since friction only stops its velocity. So contacts and joints are solved as if the
// particles had already given what they gave in the last substep, and so brace the body against it.
#pragma once

#include "world/solver/body_access.h"

// By state. All are NULL in a group without particles.
typedef struct kd_expected_loads {
    kd_twist *given, *given_before; // changes of velocity, in this substep and the last
    kd_twist *marked;               // velocities, while particles act
} kd_expected_loads;

// False when out of memory.
bool kd_load_expected(kd_expected_loads *loads, kd_group *group);
// With -1 before particles act on the bodies, and 1 after.
void kd_measure_loads(const kd_expected_loads *loads, const kd_group *group, float sign);
// Around the contacts and joints that come before a drift.
void kd_add_expected(const kd_expected_loads *loads, kd_group *group);
void kd_remove_expected(const kd_expected_loads *loads, kd_group *group);
void kd_unload_expected(const kd_expected_loads *loads, const kd_group *group);
