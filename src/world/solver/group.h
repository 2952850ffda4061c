// An island group: one large island, or several small ones that together fit the cache. It is solved from
// start to end by one job, which reads the world and writes only its own results. Islands share nothing that
// moves, so how they are grouped changes no bit.
//
// A group works on states: the shifts and velocities of its particles and bodies since the step began.
// Those are floats that stay small wherever the world is.
#pragma once

#include "world/collision/pairs.h"
#include "world/graph/assembly.h"

#define KD_QUAD 4 // floats in a kd_vec4, and in each record of a body's state

typedef struct kd_vec4 {
    _Alignas(16) kd_vec3 xyz;
    float w;
} kd_vec4;

// An assembly in a step.
typedef struct kd_assembly {
    const kd_plan *plan;
    uint32_t island;
    uint32_t first_state;  // of its particles, which are in the order of its plan
    bool is_direct;        // its joints are solved all at once, and have no lanes
    bool is_beam;          // so are its rods and those of its angles that have equal limits
    float *tensions;       // results, by the plan's links
    kd_joint_loads *loads; // results, by the plan's joints
} kd_assembly;

// Some of the items of an array.
typedef struct kd_selection {
    uint32_t *indices;
    uint32_t count;
} kd_selection;

// What a group is given, and what it gives back.
typedef struct kd_group_task {
    int substeps, passes;
    uint32_t cost, island_count;
    kd_selection assemblies, loose_particles;
    kd_selection bodies, sorted_bodies;                  // nodes: in the order of space, and by id
    kd_selection links, solid_pairs, solids_near_bodies; // in the lists of kd_collision

    const kd_contact_report *reports;
    uint32_t report_count;
    bool is_finite;
} kd_group_task;

// What any node of an island is or does.
enum {
    KD_ISLAND_HANGS = 1,
    KD_ISLAND_TOUCHES = 2,
    KD_ISLAND_MOVES = 4,
    KD_ISLAND_SWAYS = 8,        // too fast, of late, for something that only hangs to sleep
    KD_ISLAND_IS_RESTLESS = 16, // the same for anything
    KD_ISLAND_IS_PIN = 32,      // a pin that moves is an island of its own, for the sensors that it meets
};

// The nodes that constraints and contacts join in a step.
typedef struct kd_island {
    uint32_t cost;        // its nodes, constraints and contacts
    uint32_t work;        // the same, weighted for the bounds on effort
    uint32_t task, place; // its task, and its place among that task's islands
    uint8_t substep_doublings, pass_doublings;
    bool has_bodies, has_contacts_of_bodies;
    bool may_bounce; // something off a free body
    bool is_capped;  // a detour has set its substeps
    bool is_fresh;   // it is solved in this attempt at the step
    bool is_retried; // and must be in the next
    uint8_t traits;
    float unrest; // the squared speeds of its nodes that accelerate, less those of the others
    kd_thing first_sleeper;
} kd_island;

// Momentum and angular momentum (particles/load_damping.h).
typedef struct kd_loan {
    kd_vec3 linear, angular;
} kd_loan;

typedef struct kd_islands {
    const kd_collision *found;
    KD_LIST(kd_island) list;

    // By node, up to the kinematic bodies.
    uint32_t *island;
    uint32_t *state; // in its group, which writes it
    kd_node_motion *motions;
    kd_loan *loans; // of those whose motions say so, like the next
    kd_twist *borne;

    uint32_t *link_solid; // by moving solid, less the particles: its place in its group, which writes it
    KD_LIST(kd_assembly) assemblies;
    KD_LIST(kd_group_task) tasks;
    uint32_t large_count; // the first tasks, each of which is worth all threads
} kd_islands;

// Of a body in the plane.
typedef struct kd_planar_velocity {
    _Alignas(16) kd_vec2 linear;
    float spin;
    float angle; // turned since the step began; here, so that a state is two records
} kd_planar_velocity;

typedef struct kd_planar_pose {
    _Alignas(16) kd_vec2 shift;
    kd_vec2 turn; // the rotation by `angle`
} kd_planar_pose;

// Inverse mass along each axis, and inverse inertia. Each is 0 where it is locked.
typedef struct kd_planar_mobility {
    _Alignas(16) kd_vec2 linear;
    float angular;
    float unlocked; // the inverse mass, whatever is locked
} kd_planar_mobility;

// Of a body in space, or of either as body_access.h gives it.
typedef struct kd_body_pose {
    kd_vec3 shift;
    kd_vec3 angle; // the integral of its spin, for contacts, which are linear in that
    kd_quat turn;
} kd_body_pose;

typedef struct kd_spatial_state {
    _Alignas(64) kd_twist twist;
    kd_body_pose pose;
} kd_spatial_state;

typedef struct kd_mobility {
    _Alignas(16) kd_vec3 linear;
    float unlocked;
    kd_tensor angular; // in the world's axes, as the last drift left it
    float unused[6];   // so that it is found as a state is
} kd_mobility;

// The inverse mass along a unit vector; 0 if that is all but locked.
static inline float kd_mobility_along(const kd_mobility *mobility, kd_vec3 unit) {
    float along = v3_dot(unit, v3_multiply(mobility->linear, unit));
    return along > KD_LEAST_MOBILITY_SHARE * mobility->unlocked ? along : 0;
}

// The free bodies come first. What is pinned has a state for each batch or constraint that meets it, so that
// threads never write to the same one: first those that stand still, and then those that move.
typedef struct kd_body_states {
    uint32_t free_count, first_still, still_count, first_kinematic, count;
    kd_planar_velocity *velocity;
    kd_planar_pose *pose;
    kd_planar_mobility *mobility;
    kd_spatial_state *spatial; // in 3D these two take the place of those three; else they are NULL
    kd_mobility *spatial_mobility;
    kd_twist *expected; // the change of velocity that particles are expected to make in this substep
} kd_body_states;

typedef struct kd_particle_source {
    uint32_t index;
    uint32_t node; // KD_NONE for the copy of a pin
} kd_particle_source;

typedef struct kd_group {
    const kd_world *world;
    const kd_collision *found;
    const kd_islands *islands;
    const kd_group_task *task;
    kd_arena *memory; // running out of it fails the job, so a solver need only stay safe until the end
    const kd_workers *workers;
    float dt, h;
    int substeps, substep;

    // Particles, by state. A pin has a state in each assembly that it holds, and for each contact. One more
    // at the end is a pin at the origin, for the spare lanes of a kernel.
    KD_LIST(kd_particle_source) particles;
    kd_place *origin;      // the position as the step began
    kd_vec4 *shift;        // since then; w is the inverse mass, 0 for a pin
    kd_vec4 *before;       // the shift as this substep began
    kd_vec4 *velocity;     // w is 0, here and in the next two
    kd_vec4 *decay, *kick; // each substep begins with velocity = decay velocity + kick
    bool *touches;
    float *grips;   // friction times push times radius, summed over this substep's contacts
    float *deepest; // the lasting push of any hard contact

    kd_body_states bodies;
    kd_contact_reports reports;
} kd_group;

#define KD_FOR_EACH_ASSEMBLY(assembly, group)                                                                \
    for (uint32_t assembly##_at = 0; assembly##_at < (group)->task->assemblies.count; assembly##_at++)       \
        for (kd_assembly * (assembly) =                                                                      \
                 &(group)->islands->assemblies.items[(group)->task->assemblies.indices[assembly##_at]];      \
             assembly; (assembly) = NULL)

// The sum of a section's length over the group's plans.
static inline uint32_t kd_count_planned(const kd_group *group, kd_plan_section section) {
    uint32_t count = 0;
    KD_FOR_EACH_ASSEMBLY (assembly, group)
        count += KD_PLAN_COUNT(assembly->plan, section);
    return count;
}

// Of a particle or a body that is free, and in this group.
static inline uint32_t kd_state_of(const kd_group *group, kd_thing node) {
    return group->islands->state[kd_cache_of(group->world, node)->step_index];
}

// Of a free body.
static inline const kd_sweep *kd_sweep_of_state(const kd_group *group, uint32_t state) {
    return &group->found->sweeps[group->task->bodies.indices[state] - group->found->first_body];
}

// Given its place among the solids of the step.
static inline uint32_t kd_solid_of_link(const kd_group *group, uint32_t solid) {
    return group->islands->link_solid[solid - group->found->first_body];
}

// Among those of the group.
static inline uint32_t kd_island_of(const kd_group *group, uint32_t node) {
    return group->islands->list.items[group->islands->island[node]].place;
}

static inline const kd_particle *kd_particle_of_state(const kd_group *group, uint32_t state) {
    return kd_particle_at(group->world, group->particles.items[state].index);
}

// From state a to state b, as the step began.
static inline kd_vec3 kd_gap_at_start(const kd_group *group, uint32_t a, uint32_t b) {
    return kd_place_sub(group->origin[b], group->origin[a]);
}

// The same at present, given that.
static inline kd_vec3 kd_gap_now(const kd_group *group, uint32_t a, uint32_t b, kd_vec3 at_start) {
    return v3_add(at_start, v3_sub(group->shift[b].xyz, group->shift[a].xyz));
}

// Moves a particle by its inverse mass times `size` along `direction`. A pin is not written to.
static inline void kd_push(kd_group *group, uint32_t state, float size, kd_vec3 direction) {
    kd_vec4 *shift = &group->shift[state];
    if (shift->w > 0)
        shift->xyz = v3_add_scaled(shift->xyz, size * shift->w, direction);
}
