// The records that all of the world shares. table.h gives the rules for them.
#pragma once

#include "base/vec2.h"
#include "world/table.h"

// Positions are doubles, so that the world is as exact far from the origin as near it. Only differences
// between them become floats.
typedef struct kd_place {
    double x, y, z;
} kd_place;

static inline kd_place kd_place_of(kd_vec3 v) {
    return (kd_place){v.x, v.y, v.z};
}

static inline kd_place kd_place_add(kd_place p, kd_vec3 v) {
    return (kd_place){p.x + v.x, p.y + v.y, p.z + v.z};
}

static inline kd_vec3 kd_place_sub(kd_place p, kd_place q) {
    return (kd_vec3){(float)(p.x - q.x), (float)(p.y - q.y), (float)(p.z - q.z)};
}

static inline kd_vec3 kd_place_round(kd_place p) {
    return (kd_vec3){(float)p.x, (float)p.y, (float)p.z};
}

enum {
    KD_PINNED = 1,
    KD_ASLEEP = 2,
    KD_HAS_GOAL = 4, // it travels to `goal` in the next step
    KD_ARRIVED = 8,  // it did in the last, and stops unless it has another
    KD_STIRRED = 16, // a pin that moves or has changed, so that the next step must wake what it affects
    KD_PLACED = 32,  // teleported or given a link since the last step, so its links may be far off
    KD_CORE = 64,    // the hidden centre of a body
    KD_ANCHOR = 128, // fixed to a point of a body
};

typedef struct kd_anchor {
    kd_vec2 arm;    // from the centre of its body, in that body's axes
    float own_mass; // which it gets back when it is freed
} kd_anchor;

typedef struct kd_particle {
    kd_slot slot;
    kd_place position;
    kd_vec3 velocity;
    kd_vec3 moved; // in the last step
    kd_vec3 force;
    union {
        kd_vec3 goal;
        kd_anchor anchor; // which never has a goal
    };
    uint32_t body; // of a core or an anchor
    float mass, radius, drag;
    kd_material material;
    kd_filter filter;
    uint32_t flags;
    float still_time;
    uint32_t next_sleeper; // round a sleeping island

    // Worked out afresh after a restore.
    uint32_t first_link;       // its links, from the highest index down
    uint32_t constraint_count; // of the kinds that have `members`

    float calm_time; // as still_time, under the lower speed of what only hangs
    uint32_t unused;
} kd_particle;

enum {
    KD_LINK_COLLIDES = 1
};

// Its tension is in KD_STORE_TENSIONS.
typedef struct kd_link {
    kd_slot slot;
    uint32_t ends[2];
    uint32_t next[2];             // the next link of each end; worked out afresh after a restore
    float min_length, max_length; // the latter may be infinite
    float compliance, damping, break_force, radius;
    float respite; // seconds for which it cannot break, since its chain has just snapped
    uint32_t flags;
} kd_link;

enum {
    KD_OBJECT_SELF_COLLIDES = 1,
    KD_OBJECT_RAGDOLL = 2,
};

// Its blob is a kd_id for each particle, then three uint32_t for each triangle, which count in that list.
typedef struct kd_object {
    kd_slot slot;
    uint32_t particle_count, triangle_count;
    float air_drag, air_lift; // of its triangles
    uint32_t flags;
    uint32_t unused;
} kd_object;

// The part of kd_world_def that is state, and the world's own counts.
typedef struct kd_settings {
    double time;
    uint64_t steps;
    uint32_t dimensions;
    float units_per_meter;
    kd_vec3 gravity, wind;
    uint32_t substeps, chain_rounds, tethers, sleep;
    float sleep_speed, parting_speed;
    uint32_t broken_links, broken_joints;
} kd_settings;

_Static_assert(sizeof(kd_particle) == 152 && sizeof(kd_link) == 64 && sizeof(kd_object) == 40 &&
                   sizeof(kd_settings) == 80,
               "records have no padding");
