// The bodies of a gravity scene, from a list or a table, checked alike.
#pragma once

#include "scene/kind.h"
#include "scene/limits.h"

typedef struct body {
    const char *name; // lasts as long as the simulation
    double mass, radius;
    key_vector position, velocity;
    bool fixed;
    place where;
} body;

extern const key body_key;

// Adds the position and velocity of `carrier` to the body's own.
static inline void body_carry(body *carried, const body *carrier) {
    for (int axis = 0; axis < 3; axis++) {
        carried->position.at[axis] += carrier->position.at[axis];
        carried->velocity.at[axis] += carrier->velocity.at[axis];
    }
}

typedef struct body_list {
    body *at;
    size_t count, capacity;
    int dimensions;      // 2 if all of the motion is in the plane z = 0
    double G, softening; // the scene's, for the speeds of orbits
} body_list;

// The list begins zeroed but for G and softening, and wants releasing whatever the outcome.
bool bodies_read(const kind_setup *setup, const key_list *given, body_list *bodies, problem *out);
void bodies_release(body_list *bodies);

// Refuses two bodies at one point if either would feel an infinite pull.
bool bodies_check_apart(const body_list *bodies, problem *out);
