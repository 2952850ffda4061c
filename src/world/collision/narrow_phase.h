// The narrow phase as a world runs it, in 2D or 3D: pairs of parts go in, and contacts come out.
#pragma once

#include "base/inline.h"
#include "world/collision/planar_contact.h"
#include "world/collision/sweep.h"
#include "world/geometry/manifold_3d.h"

// Only the arrays of the world's own dimensions are used.
typedef struct kd_narrow_phase {
    const kd_world *world;
    bool planar;
    float graze; // the most that is slid over
    kd_vec3 up;
    const kd_manifold_kernels *kernels;
    kd_manifold_rules rules;
    uint32_t count, capacity;
    kd_planar_pair *planar_pairs;
    kd_planar_manifold *planar_manifolds;
    kd_spatial_pair *spatial_pairs;
    kd_manifold *manifolds;
} kd_narrow_phase;

// With no pairs.
kd_narrow_phase kd_narrow_phase_of(const kd_world *world);

// These two return false when out of memory.
static inline bool kd_make_room_for_pairs(kd_narrow_phase *narrow, kd_arena *memory, size_t more) {
    size_t wanted = narrow->count + more;
    return wanted <= narrow->capacity ||
           (narrow->planar ? kd_list_grow(memory, &narrow->planar_pairs, &narrow->capacity, wanted,
                                          sizeof(kd_planar_pair))
                           : kd_list_grow(memory, &narrow->spatial_pairs, &narrow->capacity, wanted,
                                          sizeof(kd_spatial_pair)));
}

bool kd_take_manifolds(kd_narrow_phase *narrow, kd_arena *memory, uint32_t count);

static inline float kd_thinner_of(const kd_sweep *a, const kd_sweep *b) {
    return a->is_pinned ? b->thickness : kd_minf(a->thickness, b->thickness);
}

void kd_add_spatial_pair(kd_narrow_phase *narrow, const kd_relative_sweep *seen, kd_index_pair parts,
                         const kd_pair *old);

// `old` is the pair as they last touched, or NULL. It only speeds the search in 3D.
KD_ALWAYS_INLINE void kd_add_pair(kd_narrow_phase *narrow, const kd_relative_sweep *seen, kd_index_pair parts,
                                  const kd_pair *old) {
    if (!narrow->planar) {
        const kd_relative_sweep copy = *seen; // so that the caller's can stay in registers
        kd_add_spatial_pair(narrow, &copy, parts, old);
        return;
    }
    const kd_sweep *a = seen->a, *b = seen->b;
    const kd_part of_a = kd_geometry_part(a->geometry, parts.a),
                  of_b = kd_geometry_part(b->geometry, parts.b);
    kd_planar_pair *pair = &narrow->planar_pairs[narrow->count++];
    kd_place origin = kd_part_origin(a->geometry, parts.a);
    kd_pair_parts(pair, &of_a, &of_b, seen->centre.x - origin.x, seen->centre.y - origin.y);
    pair->arm = v2_of(kd_place_round(seen->centre));
    pair->rotation = seen->rotation.planar;
    pair->travel = v2_of(seen->travel);
    pair->axes = a->rotation.planar;
    pair->margin = seen->margin;
    pair->graze = kd_minf(narrow->graze, KD_MOST_GRAZE_OF_THICKNESS * kd_thinner_of(a, b));
    pair->a_is_wall = a->is_wall;
}

// The same for two simple bodies. Neither is far from its vertices, so floats are enough.
KD_ALWAYS_INLINE void kd_add_simple_pair(kd_narrow_phase *narrow, const kd_sweep *a, const kd_sweep *b) {
    const kd_part of_a = kd_only_part(a->geometry), of_b = kd_only_part(b->geometry);
    kd_vec2 axes = a->rotation.planar, arm = v2_unrotate(axes, v2_of(kd_place_sub(b->centre, a->centre)));
    kd_planar_pair *pair = &narrow->planar_pairs[narrow->count++];
    pair->origin[0] = pair->arm = arm;
    pair->origin[1] = (kd_vec2){0, 0};
    pair->rotation = v2_unrotate(axes, b->rotation.planar);
    pair->travel = v2_unrotate(axes, v2_sub(v2_of(b->travel), v2_of(a->travel)));
    pair->axes = axes;
    pair->margin = a->margin + b->margin;
    pair->graze = kd_minf(narrow->graze, KD_MOST_GRAZE_OF_THICKNESS * kd_minf(a->thickness, b->thickness));
    pair->a_is_wall = pair->seams = 0;
    kd_set_pair_part(pair, 0, &of_a);
    kd_set_pair_part(pair, 1, &of_b);
}

void kd_collide_pairs(kd_narrow_phase *narrow);

// For all the pairs of one body.
void kd_mend_seams(kd_narrow_phase *narrow, uint32_t first, uint32_t count);

// What both kinds of manifold say.
typedef struct kd_touch {
    kd_vec3 normal;
    float separation;
} kd_touch;

static inline bool kd_pair_touches(const kd_narrow_phase *narrow, uint32_t pair) {
    return narrow->planar ? narrow->planar_manifolds[pair].count > 0 : narrow->manifolds[pair].count > 0;
}

// What is tracked keeps the parts that a seam hides for now, since it may go on to them.
static inline bool kd_pair_is_kept_hidden(const kd_narrow_phase *narrow, uint32_t pair) {
    return !narrow->planar && narrow->spatial_pairs[pair].is_hidden && narrow->spatial_pairs[pair].is_tracked;
}

// Of a pair that touches, or is hidden.
static inline kd_touch kd_touch_of(const kd_narrow_phase *narrow, uint32_t pair) {
    if (!narrow->planar)
        return (kd_touch){narrow->manifolds[pair].normal, narrow->manifolds[pair].separation};
    const kd_planar_manifold *manifold = &narrow->planar_manifolds[pair];
    return (kd_touch){v3_of(manifold->normal), kd_minf(manifold->separations[0], manifold->separations[1])};
}

void kd_set_spatial_manifold(const kd_manifold *manifold, bool a_is_still, const kd_pair *old, float range,
                             kd_spatial_contact *contact);

// Gives a contact the manifold of a pair, or no points if that has none, and the forces of `old` unless that
// is NULL. The contact's own pair has no features yet.
KD_ALWAYS_INLINE void kd_set_manifold(const kd_narrow_phase *narrow, uint32_t pair, const kd_sweep *a,
                                      const kd_pair *old, kd_body_contact *contact) {
    bool a_is_still =
        a->is_pinned && a->angle == 0; // then its arm does nothing, and a long one would cost precision
    contact->pair.flags |= old ? old->flags & KD_PAIR_TOUCHING : 0;
    if (narrow->planar)
        kd_set_planar_manifold(&narrow->planar_manifolds[pair], a_is_still, old,
                               (kd_planar_contact *)contact);
    else
        kd_set_spatial_manifold(&narrow->manifolds[pair], a_is_still, old, kd_slop(narrow->world),
                                (kd_spatial_contact *)contact);
}

// The manifold of one pair. Nothing is slid over unless it `grazes`.
void kd_collide_parts(const kd_world *world, const kd_relative_sweep *seen, kd_index_pair parts, bool grazes,
                      kd_manifold *manifold);

// How the force of a stored pair is shared among the points of its manifold.
void kd_loads_of_pair(const kd_world *world, const kd_pair *pair, const kd_manifold *manifold,
                      float loads[KD_MOST_POINTS]);
