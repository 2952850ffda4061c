// Measures a world after each step, and changes nothing.
#pragma once

#include "kickdrift/world.h"
#include "scene/inspection.h"
#include "world/arena.h"

// Set the first three, and zero the rest.
typedef struct inspector {
    const kd_world *world;
    const char *(*name_of)(const void *names, kd_id id); // NULL if it has none
    const void *names;

    kd_arena scratch;
    struct entry *entries; // for each particle, then each collider: what it is inside of
    bool has_parted;       // whatever began overlapped, or beyond its limits, is so no more
} inspector;

// False when out of memory. `has_acted` says that the script did something in the last step.
bool inspector_look(inspector *eye, double dt, bool has_acted, inspection *seen);
void inspector_release(inspector *eye);

// The scene's name for a thing, or failing that its place among the colliders.
void inspect_label(const inspector *eye, kd_id id, char label[LABEL_SIZE]);

// The fastest of the wind, the motors and what the scene moves. What turns is taken at the arm `size`.
float inspect_supply_speed(const kd_world *world, float size);

bool inspect_has_pressure(const kd_world *world);

// Whether a rigid angle, volume or joint is far from what it allows.
bool inspect_limits_are_amiss(const kd_world *world, float skin);

// These two return false when out of memory, and set `is_amiss` if things are far from where their links or
// their contacts would have them.
bool inspect_stretch(inspector *eye, web_stretch *worst, bool *is_amiss);
bool inspect_passages(inspector *eye, float dt, inspection *seen, bool *is_amiss);
