// What a step works on, and the stages that do the work. To add a stage, write it and list it in step.c.
//
// A substep is a kick, a drift, the stages' corrections of position, and a velocity from where each particle
// ended up. It works on shifts since the step began: floats that stay small wherever the world is.
#pragma once

#include "base/vec3.h"
#include "world/arena.h"
#include "world/collide/touches.h"
#include "world/records.h"
#include "world/rigid/motion.h"

#define KD_MOST_STAGES 32

typedef struct kd_vec4 {
    _Alignas(16) kd_vec3 xyz;
    float w;
} kd_vec4;

// The particles that a step moves, called movers: those awake, and all pins. The ones bound by a link or a
// constraint come first, so loose ones can come and go without spoiling the plan.
typedef struct kd_roster {
    kd_arena memory;
    bool stale;
    uint64_t revision; // counts how often it was made
    uint32_t count, bound_count, pin_count;
    uint32_t first_core;   // the cores of bodies come last, and take no part in the particles' substeps
    uint32_t *particle_of; // by mover, ascending among the bound and among the loose
    uint32_t *mover_of;    // by particle; KD_NONE for a sleeper
    uint32_t *pins;        // particles
} kd_roster;

// What lasts until a constraint, a mass or a pin changes, or bound particles sleep or wake. It may depend on
// those and the settings, and on no position, velocity or dt.
typedef struct kd_plan {
    kd_arena memory;
    bool stale;
    uint32_t link_count;
    uint32_t *links;    // those with an awake end, ascending
    bool *link_claimed; // by link: an earlier stage solves it
    void *stages[KD_MOST_STAGES];
} kd_plan;

typedef struct kd_bond {
    uint32_t a, b; // movers
} kd_bond;

// All that waking changes of a particle.
typedef struct kd_repose {
    uint32_t particle, flags, next_sleeper;
    float still_time, calm_time;
} kd_repose;

typedef struct kd_step {
    kd_arena memory;
    float dt, h;
    int substeps, substep;

    // What it has woken, as it was before, in case it fails. There is room only while it wakes things.
    KD_LIST(kd_repose) woken;

    // By mover, with one more at the end: a pin at the origin, for the spare lanes of a kernel to read.
    kd_place *origin;      // the position as the step began
    kd_vec4 *shift;        // since then; w is the inverse mass, 0 for a pin
    kd_vec4 *before;       // the shift as this substep began
    kd_vec4 *velocity;     // w is 0, here and in the next two
    kd_vec4 *decay, *kick; // each substep begins with velocity = decay velocity + kick
    bool relaxes_movers;   // a stage whose `relax` reads or writes `velocity` must set this as it prepares

    struct kd_obstacles *obstacles; // once the contacts are prepared; NULL if no collider can be met

    // For islands, which constraints join by themselves.
    KD_LIST(kd_bond) bonds; // movers that touch
    bool *touching;         // by mover: it touches anything

    kd_rigid_step rigid;
    struct kd_coupling *coupling; // NULL unless both particles and bodies take part

    KD_LIST(kd_meeting) meetings; // for the touch stage
    KD_LIST(kd_world_event) events;
} kd_step;

// Any hook may be NULL. `self` is `size` bytes, zeroed before `plan`; it lasts as long as the plan.
// Nothing before `commit` may change the world's contents, except that `wake` may wake things.
typedef struct kd_stage {
    size_t size;
    kd_status (*wake)(kd_world *world);                // before the plan: wake what this step may disturb
    kd_status (*plan)(kd_world *world, void *self);    // when it is stale; take from plan.memory
    kd_status (*prepare)(kd_world *world, void *self); // once the movers are loaded; take from step.memory
    void (*solve)(kd_world *world, void *self);        // each substep: correct `shift`
    void (*relax)(kd_world *world, void *self);        // each substep, after that: correct `velocity`
    kd_status (*conclude)(kd_world *world,
                          void *self);           // add events and bonds, and reserve what `commit` needs
    void (*commit)(kd_world *world, void *self); // write to the contents, after the movers were stored
} kd_stage;

extern const kd_stage kd_body_stage;
extern const kd_stage kd_body_grab_stage;
extern const kd_stage kd_joint_stage;
extern const kd_stage kd_drift_stage;
extern const kd_stage kd_link_stage;
extern const kd_stage kd_tether_stage;
extern const kd_stage kd_grab_stage;
extern const kd_stage kd_chain_stage;
extern const kd_stage kd_angle_stage;
extern const kd_stage kd_bend_stage;
extern const kd_stage kd_volume_stage;
extern const kd_stage kd_cluster_stage;
extern const kd_stage kd_warm_start_stage;
extern const kd_stage kd_impulse_stage;
extern const kd_stage kd_wind_stage;
extern const kd_stage kd_contact_stage;
extern const kd_stage kd_manifold_stage;
extern const kd_stage kd_guard_stage;
extern const kd_stage kd_body_meeting_stage;
extern const kd_stage kd_boarding_stage;
extern const kd_stage kd_brush_stage;
extern const kd_stage kd_alighting_stage;
extern const kd_stage kd_touch_stage;
extern const kd_stage kd_break_stage;

// From mover a to mover b, as the step began.
static inline kd_vec3 kd_gap_at_start(const kd_step *step, uint32_t a, uint32_t b) {
    return kd_place_sub(step->origin[b], step->origin[a]);
}

// The same at present, given that.
static inline kd_vec3 kd_gap_now(const kd_step *step, uint32_t a, uint32_t b, kd_vec3 at_start) {
    return v3_add(at_start, v3_sub(step->shift[b].xyz, step->shift[a].xyz));
}

// Moves a mover by its inverse mass times `size` along `direction`. A pin is not written to.
static inline void kd_push(kd_step *step, uint32_t mover, float size, kd_vec3 direction) {
    kd_vec4 *shift = &step->shift[mover];
    if (shift->w > 0)
        shift->xyz = v3_add_scaled(shift->xyz, size * shift->w, direction);
}

// Calls `work` on ranges that cover `count` items, on several threads if each would get `least` or more.
// The cut follows the thread count, so no result may depend on it.
typedef void kd_range_fn(uint32_t begin, uint32_t end, void *context);
void kd_share_work(const kd_world *world, uint32_t count, uint32_t least, kd_range_fn *work, void *context);

// Keeps some of `count` items, in their order, on several threads. `sift` writes what it keeps of a range
// from place `begin` on, and returns how many. kd_close_gaps then packs an array so written, and returns the
// sum.
#define KD_MOST_SIEVES 16

typedef struct kd_sifted {
    uint32_t count, kept[KD_MOST_SIEVES];
    int parts;
} kd_sifted;

typedef uint32_t kd_sift_fn(uint32_t begin, uint32_t end, void *context);
kd_sifted kd_sift(const kd_world *world, uint32_t count, uint32_t least, kd_sift_fn *sift, void *context);
uint32_t kd_close_gaps(const kd_sifted *sifted, void *items, size_t size);

// The parts of a step that are not stages.
kd_status kd_refresh_roster(kd_world *world);
kd_status kd_list_awake_links(kd_world *world);
kd_status kd_load_movers(kd_world *world);
void kd_kick_and_drift(kd_world *world);
void kd_derive_velocities(kd_world *world);
bool kd_return_to_cores(kd_world *world); // the motion of bodies; false if a spin is not finite
kd_status kd_check_movers(kd_world *world);
void kd_store_movers(kd_world *world);
void kd_wake_around_pins(kd_world *world);
void kd_undo_waking(kd_world *world);
void kd_put_islands_to_sleep(kd_world *world, uint32_t *scratch); // two numbers a mover

kd_vec3 kd_pin_velocity(const kd_particle *pin, float dt); // in the step to come

// Whether a constraint with these particles is awake. If so, all of them are movers.
bool kd_any_awake(const kd_world *world, const uint32_t *particles, uint32_t count);
