// What collisions and escapes have made of a gravity scene's bodies, for a checkpoint. Nothing is written for
// a scene that has neither.
#pragma once

#include "kickdrift/gravity.h"
#include "scene/kinds/integrated.h"

// Each is the whole of the kind's call of that name: the bodies, then the run.
void saved_bodies_save(const kd_gravity *gravity, const integrated *run, kd_writer *to);
bool saved_bodies_load(kd_gravity *gravity, integrated *run, kd_reader *from, problem *out);
