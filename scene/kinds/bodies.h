// The bodies of a gravity scene, from a list or a table, checked alike.
#pragma once

#include "scene/kind.h"

typedef struct body {
    const char *name; // lasts as long as the simulation
    double mass, radius;
    key_vector position, velocity;
    bool fixed;
    place where;
} body;

extern const key body_key;

typedef struct body_list {
    body *at;
    size_t count, capacity;
    int dimensions; // 2 if all of the motion is in the plane z = 0
} body_list;

// The list begins zeroed, and wants releasing whatever the outcome.
bool bodies_read(const kind_setup *setup, const key_list *given, body_list *bodies, problem *out);
void bodies_release(body_list *bodies);

// Refuses two bodies at one point if either would feel an infinite pull.
bool bodies_check_apart(const body_list *bodies, problem *out);
