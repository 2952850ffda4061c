// A blow in the last substep would be given again by the next step's warm start. Passes undo that within a
// step, but the next has none, so between unlike masses it would throw the heavier.
#pragma once

#include "world/rigid/contacts.h"

// Once contacts and joints are unloaded, takes such blows out of the forces that they keep. `lost` is scratch
// memory: a zero for each free body.
void kd_forget_last_blows(const kd_contact_solver *solver, const kd_group *group, float *lost);
