// A body's `generate`: many bodies drawn from a seed, with the same bits everywhere.
#pragma once

#include "scene/kinds/bodies.h"

extern const key_table *const generate_shapes[];

size_t generate_count(const key_variant *given);

// Whether the shape names a body as its centre, and so takes no position of its own.
bool generate_has_centre(const key_variant *given);

// Sets the positions and velocities of `members`, which begin as copies of `whole` with a share of its mass.
bool generate_place(const key_variant *given, const body_list *earlier, const body *whole, body *members,
                    problem *out);
