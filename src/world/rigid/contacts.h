// The solver for contacts between bodies: one Gauss-Seidel pass before each drift and one after it, colour by
// colour.
//
// A contact's directions and arms are held as they were when the step began. So each of its rows is a fixed
// Jacobian. The batches and their kernels are in 2d/ and 3d/.
#pragma once

#include "world/rigid/integrator.h"
#include "world/rigid/softness.h"
#include "world/solver/colouring.h"

// Of a batch. The first two say which of its rows are in use.
typedef struct kd_contact_traits {
    uint8_t points;
    bool rolls;
    uint8_t bouncing, striking; // a bit for each lane: it has restitution; it is about to bounce
} kd_contact_traits;

// A contact in a group.
typedef struct kd_contact_entry {
    kd_body_contact *contact;
    uint32_t states[2]; // that of `a` is KD_NONE until it is placed, if that is pinned
    uint32_t lane;      // until then, its colour
    kd_contact_key key;
} kd_contact_entry;

// Restitution (bounce.c).
typedef struct kd_bounces {
    bool any;
    uint32_t *first;     // by state: an entry that bounces, or KD_NONE
    kd_index_pair *next; // by entry: the next of each side
    float (
        *least_speeds)[KD_MOST_POINTS][KD_BATCH]; // of parting, by batch and point; only with several passes
    float *earned; // by entry: the share of those that is due if the lighter is held
    uint32_t *due; // a bit for each entry
} kd_bounces;

// Overlap that bodies were put down with (depenetration.c).
typedef struct kd_slide_offset {
    float *separation, parted; // by the slides, which the spring must not feel
} kd_slide_offset;

typedef struct kd_depenetration {
    kd_vec3 *slides; // by state, over the whole step; NULL if there are none
    KD_LIST(kd_slide_offset) offsets;
} kd_depenetration;

typedef struct kd_contact_solver {
    kd_group *group;
    uint32_t count, kinematic_count, tracked_count;
    kd_contact_entry *entries; // in the order of their owners' ids
    uint32_t *first_entry;     // by state
    kd_batching batching;
    uint32_t two_point_counts[KD_COLOURS + 1];
    uint32_t *entry_in; // by lane, or KD_NONE
    void *batches;
    const struct kd_contact_lane_type *lane_type;
    kd_contact_traits *traits;
    float *warm_start;
    kd_softness softness;
    float parting_speed, least_bouncing_speed;
    bool tallies; // this is the last pass of a substep
    kd_bounces bounces;
    kd_depenetration depenetration;
} kd_contact_solver;

// The kernels all take a kd_contact_solver, and count in batches.
typedef struct kd_contact_passes {
    kd_range_fn *push;  // before the drift: holds bodies apart, and removes overlap
    kd_range_fn *relax; // after it: takes back the speed that this gave them
} kd_contact_passes;

typedef struct kd_contact_loaders {
    kd_range_fn *load, *find_strikes, *unload;
} kd_contact_loaders;

KD_WIDE_DECLARE(kd_contact_passes, kd_planar_contact_passes);
KD_WIDE_DECLARE(kd_contact_passes, kd_spatial_contact_passes);
KD_WIDE_DECLARE(kd_contact_loaders, kd_planar_contact_loaders);
KD_WIDE_DECLARE(kd_contact_loaders, kd_spatial_contact_loaders);

const kd_contact_loaders *kd_contact_loaders_of(const kd_group *group, kd_simd simd);

// A point of a contact, in its lane. In 2D its gap is its separation.
typedef struct kd_point_view {
    float *separation, *gap;
    float mass, impulse;
} kd_point_view;

// What is done to one contact, in the middle of a step.
typedef struct kd_contact_lane_type {
    size_t batch_size;
    void (*unload)(const kd_contact_solver *solver, const kd_contact_entry *entry);
    // Its old impulses leave the warm start, and its separations are counted back to the start of the step.
    void (*reload)(const kd_contact_solver *solver, const kd_contact_entry *entry);
    kd_point_view (*point)(const kd_contact_solver *solver, const kd_contact_entry *entry, int point);
    // Counts a blow, with its friction on b and its speed of approach, in what the contact reports.
    void (*tally)(const kd_contact_solver *solver, const kd_contact_entry *entry, float blow,
                  kd_vec3 friction, float speed);
} kd_contact_lane_type;

extern const kd_contact_lane_type kd_planar_contact_lane, kd_spatial_contact_lane;

// Lists the contacts of a batch, with `spare` in its spare lanes, and asks for those of a later one before
// `end`. Unless `states` is NULL, it sets those and the batch's traits.
void kd_list_batch(const kd_contact_solver *solver, uint32_t index, uint32_t end, kd_body_contact *spare,
                   kd_body_contact *contacts[KD_BATCH], uint32_t (*states)[KD_BATCH]);

// Those that return a bool give false when out of memory. The first comes before the bodies are loaded.
bool kd_colour_contacts(kd_contact_solver *solver, kd_group *group);
bool kd_load_contacts(kd_contact_solver *solver, kd_group *group, const kd_body_integrator *integrator);
void kd_solve_contacts(kd_contact_solver *solver, const kd_group *group, bool relaxing, bool is_last);
void kd_unload_contacts(kd_contact_solver *solver, const kd_group *group);

bool kd_list_bounces(kd_contact_solver *solver, kd_group *group);
void kd_bounce_bodies(kd_contact_solver *solver, kd_group *group, const kd_body_integrator *integrator);
// A body that particles have since struck need not keep leaving. `blows` are changes of velocity, by state.
void kd_interrupt_bounces(const kd_contact_solver *solver, const kd_twist *blows);

bool kd_plan_depenetration(kd_contact_solver *solver, kd_group *group);
void kd_slide_apart(const kd_contact_solver *solver, kd_group *group);
