// The phases of a step, after that of collision/collision.h. docs/architecture.md draws them.
//
// Until the commit, a step changes nothing of the world's contents but who is awake, and that is logged. So
// one that fails leaves the world as it was. Those that return a bool give false when out of memory.
#pragma once

#include "world/mover/movers.h"
#include "world/solver/group.h"

typedef struct kd_step {
    kd_world *world;
    double dt;
    kd_detours detours;
    kd_step_counts counts;
    kd_mover_paths mover_paths;
    kd_collision found;
    kd_islands islands;
    kd_pair_update pairs;
    kd_placement *placements; // for the holders, in the commit
} kd_step;

// Plans each assembly that is awake and has no plan.
bool kd_plan_assemblies(const kd_collision *found);

// Joins the nodes into islands, and deals those out to groups. If `again`, it deals only those with a node
// whose island of the last attempt is to be retried.
bool kd_build_islands(kd_step *step, bool again);

// Part of that: gives each island its substeps and passes.
void kd_choose_effort(kd_step *step);
bool kd_can_take_more(const kd_island *island);
// That a body needs to turn by this angle in a step, if it has no axis of symmetry.
float kd_effort_to_tumble(const kd_world *world, const kd_sweep *sweep, float angle);

// The KD_DOUBLINGS and KD_EASY_STEPS that a node keeps, given its flags and the effort that it needed.
uint32_t kd_effort_flags_after(const kd_island *island, uint32_t flags, float effort);

kd_status kd_solve_islands(kd_step *step);

typedef struct kd_energy_balance {
    float mass, kinetic; // as the step began
    float gain;
    bool is_driven; // by a motor or something kinematic, whose work is not counted
} kd_energy_balance;

// By island, for those that had extra substeps or passes, or direct joints. NULL when out of memory.
kd_energy_balance *kd_balance_energies(const kd_step *step, kd_arena *memory);

// Marks the islands that must be solved again, and adds their detours. True if there are any.
bool kd_review_attempt(kd_step *step);

// Takes all the memory that the commit needs.
bool kd_prepare_commit(kd_step *step);
void kd_commit(kd_step *step);

// Parts of the commit.

// Counts how long a node has been slow, given how far its farthest point went. True if for long enough.
// `onward` is the dot product of that move with the one before it.
bool kd_time_stillness(const kd_step *step, kd_node *node, kd_node_motion *motion, float square_of_travel,
                       float onward);
void kd_put_islands_to_sleep(kd_step *step);

// The most events that the step can give of waking and falling asleep; and those of waking.
size_t kd_most_rest_events(const kd_collision *found);
void kd_report_waking(const kd_step *step);
// Compares what is in the sensor shapes of bodies with what was. Without memory it leaves that to the next
// step.
void kd_update_sensors(kd_world *world);
// Removes the links and joints that are overloaded, and the bends across a tear.
void kd_break_constraints(kd_step *step);

// Whether all that is worked out from the contents agrees with them. It is for assertions and tests.
bool kd_world_is_consistent(const kd_world *world);
