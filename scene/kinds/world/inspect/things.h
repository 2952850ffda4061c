// Whatever collides, seen alike: where it was during the last step, and its convex parts.
#pragma once

#include "world/collide/solids.h"
#include "world/rigid/hulls.h"

typedef struct thing {
    kd_kind kind; // a collider, a body, a particle, a link; or an object, for one of its triangles
    uint32_t index;
    uint32_t corners[3], corner_count; // its particles; a body has its core, and a collider none
    uint32_t owner;
    kd_filter filter;
    bool is_pinned, has_moved;
    bool is_obstacle; // it stops particles, and not only what has a shape of its own
    float radius;     // of a ball or a capsule about its particles, or of a round collider
    float reach;      // from its middle to its farthest point; 0 unless it can go through things
    kd_vec3 middle;   // a point well inside it, in its frame
} thing;

typedef KD_LIST(thing) thing_list;

// False when out of memory.
bool things_list(const kd_world *world, kd_arena *memory, thing_list *things);

// Whether the world should keep them apart.
bool things_meet(const kd_world *world, const thing *mover, const thing *obstacle);

// `alpha` of the way through the last step. What is made of particles goes with its first, and does not turn.
kd_frame thing_frame(const kd_world *world, const thing *one, float alpha);
kd_place thing_middle(const kd_world *world, const thing *one, float alpha);

// Over the whole of the last step.
kd_box thing_bounds(const kd_world *world, const thing *one);
float thing_turn(const kd_world *world, const thing *one);

// How its travel in the last step differs from what its speed now would give: a sign that its path bent.
kd_vec3 thing_swerve(const kd_world *world, const thing *one, float dt);
float thing_swerve_of_turn(const kd_world *world, const thing *one, float dt);

// A walk over the parts that may meet a box in its frame. `cursor` starts at 0.
typedef struct part_walk {
    uint32_t cursor;
    kd_part part;
    kd_vec3 points[2 * KD_MOST_CORNERS];
} part_walk;

bool thing_next_part(const kd_world *world, const thing *one, kd_box box, part_walk *walk);

// Of a point in its frame; 0 outside it.
float thing_depth(const kd_world *world, const thing *one, kd_vec3 point);

// Whether the edges of one are now deeper in the other than contact lets things sink.
bool things_overlap(const kd_world *world, const thing *wire, const thing *solid);
