// The names of a scene's things, found in constant time.
#pragma once

#include "kickdrift/world.h"
#include "scene/problem.h"

typedef struct named_thing {
    const char *name; // borrowed
    kd_id id;
    int line;
    size_t first_row, copies; // of what is repeated, which has no id
} named_thing;

// All zero is empty.
typedef struct name_table {
    named_thing *slots;
    size_t count, room;
} name_table;

// Each refuses at `where`: a name that is taken, and one that is not.
bool names_add(name_table *names, named_thing thing, place where, problem *out);
const named_thing *names_look_up(const name_table *names, const char *name, place where, problem *out);

// The same, for a name that must stand for one thing.
bool names_find(const name_table *names, const char *name, place where, kd_id *id, problem *out);

void names_release(name_table *names);
