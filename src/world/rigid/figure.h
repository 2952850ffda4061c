// A body or a collider as the search for contacts sees it: where it is, and how it is expected to move.
#pragma once

#include "world/collide/solids.h"
#include "world/rigid/joint.h"
#include "world/rigid/patch.h"

typedef struct kd_figure {
    double x, y; // of a body's centre, or of a collider's origin
    kd_vec2 rotation;
    kd_vec2 travel; // in this step
    float turn;     // in this step
    kd_material material;
    kd_filter filter;

    // Of a body.
    float margin; // for its turning, and for what other things may do to it
    float reach, thickness, rolling_resistance;
    uint32_t body, core, generation, hull_count;
    bool is_disc; // one, about its centre, whose radius is `reach`
    bool is_pinned, has_joints;
    const kd_hull *hulls;
} kd_figure;

kd_figure kd_body_figure(const kd_world *world, uint32_t index);
kd_figure kd_collider_figure(const kd_world *world, uint32_t index);
kd_figure kd_frame_figure(kd_frame frame); // at rest

kd_proxy kd_figure_proxy(const kd_figure *body, uint32_t id);

static inline kd_vec2 kd_figure_gap(const kd_figure *from, const kd_figure *to) {
    return (kd_vec2){(float)(to->x - from->x), (float)(to->y - from->y)};
}

// By their filters, pins and joints, and by the circles that hold them.
static inline bool kd_figures_may_meet(const kd_world *world, const kd_figure *a, const kd_figure *b) {
    kd_vec2 gap = kd_figure_gap(a, b), travel = v2_sub(b->travel, a->travel);
    float range = a->reach + a->margin + b->reach + b->margin + fabsf(travel.x) + fabsf(travel.y);
    if (a->has_joints && b->has_joints && kd_bodies_are_joined(world, a->body, b->body))
        return false;
    return !(a->is_pinned && b->is_pinned) && kd_filters_meet(a->filter, b->filter) &&
           v2_dot(gap, gap) <= range * range;
}

// Two convex parts that may meet: of a collider or a body, and of a body.
typedef struct kd_candidate {
    uint32_t a, b; // as the lister chose
    uint32_t parts[2];
} kd_candidate;

typedef KD_LIST(kd_candidate) kd_candidates;

// These append the parts of two things that come near, ascending. False when out of memory.
bool kd_list_near_hulls(kd_arena *arena, const kd_figure *a, const kd_figure *b, kd_pair ids,
                        kd_candidates *list);
bool kd_list_near_parts(kd_arena *arena, const kd_geometry *geometry, const kd_figure *a, const kd_figure *b,
                        kd_pair ids, kd_candidates *list);

// The patch of a candidate, in the world's axes, with each side's points from its own centre or origin.
// `rules` is from kd_encounter_rules. `geometry` is that of `a` if it is a collider, and else NULL.
kd_encounter kd_encounter_rules(const kd_world *world);
bool kd_meet(const kd_encounter *rules, const kd_geometry *geometry, const kd_figure *a, const kd_figure *b,
             const uint32_t parts[2], kd_patch *patch);
