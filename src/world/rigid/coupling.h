// How particles and bodies act on one another in a step. coupling.c has the stages, riders.c the anchors and
// the ballast, brush_pairs.c finds what may touch, and brush.c solves it.
//
// Something light under a heavy body would push back only with its own small mass. A chain has its bearings
// for that (solve/chain_bearings.h). Other particles that a body presses hard are given ballast: their other
// contacts find them heavier, and the momentum that the ballast takes up goes to the body.
#pragma once

#include "world/collide/contact.h"
#include "world/rigid/body.h"

#define KD_DEEP 0.5f // in skins: a push that calls for more ballast

// A particle that hands what moves it to a body: an anchor, or one with ballast.
typedef struct kd_rider {
    uint32_t mover, state;
    float mass;   // that belongs to the body
    kd_vec2 mark; // its shift or velocity, as far as that has been handed over
} kd_rider;

// By body state.
typedef struct kd_bearer {
    kd_vec2 shift_before, turn_before; // as this substep began
    kd_vec2 velocity;                  // as the step began, like `spin`
    float spin, reach;
    float leeway;  // its brushes are complete while it keeps this near to the path that those give
    float ballast; // as in kd_body
    float demand;  // the sum over its riders of own mass times its mobility there
    float shares;  // of the bearings on it in this substep
    float deepest; // push on one of them in this substep
} kd_bearer;

// A particle or a link, and a hull that it may touch.
typedef struct kd_brush {
    uint32_t state, hull;
    uint32_t movers[2];        // a particle is both of its own
    kd_vec2 rotation, arms[2]; // of the body, and from its centre to the ends, as the step began
    float radius;
    kd_material material;

    // In the body's frame: the ends are at least dot(clear_normal, end) - clear_level from touching.
    kd_vec2 clear_normal;
    float clear_level;

    // Of this substep.
    bool near, in_chain;
    kd_vec2 load;        // the push that a chain took from the body
    float borne;         // the part of that along the normal
    kd_vec2 normal, arm; // out of the body, and from its centre to where it is pressed
    float along;
    float push;  // mass times distance
    float speed; // of approach, before any push

    kd_meeting meeting;
} kd_brush;

typedef struct kd_coupling {
    kd_bearer *bearers;
    KD_LIST(kd_rider) riders; // the anchors come first
    uint32_t anchor_count;
    bool *rides;   // by mover
    kd_box *reach; // by mover: the shifts for which the brushes are complete
    KD_LIST(kd_brush) brushes;
    uint32_t *first_brush; // by solid, and one more
} kd_coupling;

static inline bool kd_has_both_kinds(const kd_world *world) {
    uint32_t bodies = KD_TABLE(world, BODY)->live;
    return bodies > 0 && KD_TABLE(world, PARTICLE)->live > bodies;
}

static inline kd_particle *kd_mover_particle(const kd_world *world, uint32_t mover) {
    return kd_particle_at(world, world->roster.particle_of[mover]);
}

// No push at the end of this arm moves that point by more than this times its size.
static inline float kd_most_mobility(const kd_step *step, uint32_t state, kd_vec2 arm) {
    return step->rigid.mobility[state].linear + step->rigid.mobility[state].angular * v2_dot(arm, arm);
}

// These act at the end of an arm from a body's centre. A push is an impulse times h, and moves the body too.
typedef void kd_body_fn(kd_step *step, uint32_t state, kd_vec2 arm, kd_vec2 amount);
kd_body_fn kd_kick_body, kd_push_body;

// riders.c
kd_status kd_list_anchors(kd_world *world, kd_coupling *all);
void kd_place_anchors(kd_world *world, kd_coupling *all);
void kd_apply_anchor_forces(kd_world *world, kd_coupling *all);
void kd_choose_ballast(kd_world *world, kd_coupling *all);
void kd_adapt_ballast(const kd_world *world, kd_coupling *all);

// Between loading and unloading, riders weigh what their ballast makes them. Unloading hands over how far
// `values`, the shifts or the velocities, have come since their marks.
void kd_mark_riders(kd_coupling *all, const kd_vec4 *values, uint32_t begin, uint32_t end);
void kd_load_riders(kd_world *world, const kd_coupling *all);
void kd_unload_riders(kd_world *world, kd_coupling *all, const kd_vec4 *values, kd_body_fn *hand_over);

// brush_pairs.c
kd_status kd_wake_across(kd_world *world); // sleeping bodies near solids that stir, and the other way round
kd_status kd_find_brushes(kd_world *world, kd_coupling *all);
void kd_follow_strays(kd_world *world, kd_coupling *all); // running out of memory shows in the step's arena
bool kd_report_brushes(kd_world *world, const kd_coupling *all, bool at_end);

// brush.c
float kd_measure_brush(const kd_world *world, const kd_coupling *all,
                       kd_brush *brush); // as the substep began
void kd_hand_over_loads(kd_world *world, kd_coupling *all);
void kd_solve_brushes(kd_world *world, kd_coupling *all);
void kd_relax_brushes(kd_world *world, kd_coupling *all);

// For bearings, as kd_obstacle_is_near and kd_obstacle_separation. `carry` is the velocity of the body there.
bool kd_brush_is_near(const kd_world *world, kd_brush *brush, float range, kd_separation *at, kd_vec3 *carry);
kd_separation kd_brush_separation(const kd_world *world, const kd_brush *brush, const kd_vec3 further[2],
                                  float along);
