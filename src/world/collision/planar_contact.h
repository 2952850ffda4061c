// The contact of a manifold in the plane, and the forces that it takes over from the last step.
#pragma once

#include "base/inline.h"
#include "world/collision/body_contact.h"
#include "world/geometry/manifold_2d.h"

static inline uint32_t kd_stored_feature(const kd_pair *pair, uint32_t point) {
    return kd_pair_byte(pair, point) - 1;
}

static inline uint32_t kd_planar_feature(const kd_planar_manifold *manifold, int point) {
    return (uint32_t)(int)manifold->features[point];
}

// Each new point carries on the old one with its feature. One whose feature has changed, as when a corner
// rocks from one edge to the next, takes over from the old point that is left.
KD_ALWAYS_INLINE void kd_inherit_planar_forces(const kd_pair *old, const kd_planar_manifold *manifold,
                                               kd_pair *pair) {
    pair->tangent = old->tangent;
    pair->rolling = old->rolling;
    uint32_t first = kd_planar_feature(manifold, 0);
    if (manifold->count == 1) {
        bool second = kd_stored_feature(old, 1) == first ||
                      (kd_stored_feature(old, 0) != first && old->normal[1] > old->normal[0]);
        pair->normal[0] = old->normal[second];
        return;
    }
    uint32_t last = kd_planar_feature(manifold, 1);
    bool kept = kd_stored_feature(old, 0) == first || kd_stored_feature(old, 1) == last;
    bool swapped = kd_stored_feature(old, 1) == first || kd_stored_feature(old, 0) == last;
    if (!kept && !swapped) // the deeper takes the greater force
        swapped = (manifold->separations[1] < manifold->separations[0]) != (old->normal[1] > old->normal[0]);
    pair->normal[0] = old->normal[swapped && !kept];
    pair->normal[1] = old->normal[!swapped || kept];
}

KD_ALWAYS_INLINE void kd_set_planar_manifold(const kd_planar_manifold *manifold, bool a_is_still,
                                             const kd_pair *old, kd_planar_contact *contact) {
    static const kd_planar_manifold none = {{0, 1}, .separations = {KD_LARGEST, KD_LARGEST}};
    manifold = manifold->count > 0 ? manifold : &none;
    contact->any.normal = v3_of(manifold->normal);
    contact->any.point_count = manifold->count;
    contact->any.separation = kd_minf(manifold->separations[0], manifold->separations[1]);
    memcpy(contact->arms, manifold->arms, sizeof contact->arms);
    memcpy(contact->separations, manifold->separations, sizeof contact->separations);
    if (a_is_still)
        contact->arms[0][0] = contact->arms[1][0] = (kd_vec2){0, 0};
    uint32_t second = (kd_planar_feature(manifold, 1) + 1) * (manifold->count > 1);
    contact->any.pair.flags |= (kd_planar_feature(manifold, 0) + 1 + (second << KD_PAIR_FEATURE_BITS))
                               << KD_PAIR_FEATURE_SHIFT;
    if (old)
        kd_inherit_planar_forces(old, manifold, &contact->any.pair);
}
