// The lower cap is cast down at each part. So the height of a mover follows from where it is, and not from
// how it got there: it rolls over the edge of a step along the same curve at any speed.
#include "world/mover/footing.h"

// Casts a sphere down from `from`, which is measured from the feet. Points come back measured likewise.
static bool cast_down(const kd_obstacle *obstacle, kd_vec3 local_from, float length, float radius,
                      kd_impact *impact) {
    if (!kd_sphere_impact(&obstacle->part, v3_add(obstacle->local_feet, local_from),
                          v3_scale(-length, obstacle->local_up), radius, impact))
        return false;
    impact->normal = quat_rotate(obstacle->frame.rotation, impact->normal);
    impact->point = quat_rotate(obstacle->frame.rotation, v3_sub(impact->point, obstacle->local_feet));
    return true;
}

// Whether a ray that goes down through `arm` between two heights first meets ground; and at what height.
static bool finds_level(const kd_surroundings *around, kd_vec3 arm, float top, float bottom, float *height) {
    kd_vec3 from = v3_add_scaled(kd_level_part(around->mover, arm), top, around->mover->up);
    kd_impact first = {INFINITY}, impact;
    KD_FOR_EACH_OBSTACLE (obstacle, around)
        if (isfinite(obstacle->gap) && !obstacle->passes &&
            cast_down(obstacle, quat_rotate(quat_inverse(obstacle->frame.rotation), from), top - bottom, 0,
                      &impact) &&
            impact.time < first.time)
            first = impact;
    *height = top - first.time * (top - bottom);
    return first.time > 0 && first.time <= 1 && kd_is_walkable(around, first.normal);
}

// The same just beside a steep contact, and failing that where its slope, carried on, would end.
static bool finds_level_beside(const kd_surroundings *around, const kd_impact *contact, kd_vec3 side,
                               float top, float bottom, float *height) {
    float rise = kd_rise(around->mover, contact->normal), beside = 2 * around->skin;
    float run = (top - bottom) * rise / v3_length(kd_level_part(around->mover, contact->normal));
    return finds_level(around, v3_add_scaled(contact->point, beside, side), top, bottom, height) ||
           finds_level(around,
                       v3_add_scaled(contact->point, beside + kd_minf(run, around->step_height), side), top,
                       bottom, height);
}

// A steep contact bears the mover if it lies between two levels that are no more than a step apart. The edge
// of a cliff, a long slope and a seam in a wall do not.
static bool is_step(const kd_surroundings *around, const kd_impact *contact, float highest) {
    kd_vec3 out = v3_unit_or(kd_level_part(around->mover, contact->normal), (kd_vec3){0});
    float height = kd_rise(around->mover, contact->point), skin = around->skin, tread, below;
    return finds_level_beside(around, contact, v3_scale(-1, out), highest + skin, height - 3 * skin,
                              &tread) &&
           finds_level_beside(around, contact, out, height + skin, tread - around->step_height - skin,
                              &below);
}

// A free ball or log would roll out from under it, and carry it off.
static bool rolls(const kd_surroundings *around, const kd_obstacle *obstacle) {
    const kd_part *part = &obstacle->part;
    bool is_log = part->type == KD_PART_CYLINDER
                      ? fabsf(v3_dot(part->normals[0], obstacle->local_up)) < around->least_rise
                      : part->type == KD_PART_SEGMENT && !kd_is_planar(around->world);
    return kd_is_free_body(obstacle) && (part->type == KD_PART_POINT || is_log) &&
           kd_geometry_of(around->world, kd_body_of(around->world, obstacle->thing))->part_count == 1;
}

static bool bears(const kd_surroundings *around, const kd_obstacle *obstacle, const kd_impact *contact,
                  const kd_footing_limits *limits) {
    bool is_walkable = kd_is_walkable(around, contact->normal);
    if (is_walkable && (obstacle->gap >= obstacle->margin || kd_is_walkable(around, obstacle->normal)))
        return true;
    return limits->takes_steps && !rolls(around, obstacle) &&
           kd_rise(around->mover, contact->point) <= limits->highest + around->skin &&
           is_step(around, contact, limits->highest);
}

kd_footing kd_find_footing(const kd_surroundings *around, const kd_footing_limits *limits) {
    const kd_mover *mover = around->mover;
    kd_footing best = {.lift = -limits->drop};
    float brink = -INFINITY; // the lift at which it would come down on something that does not bear it
    KD_FOR_EACH_OBSTACLE (obstacle, around) {
        float depth = obstacle->margin - obstacle->gap, rise = kd_rise(mover, obstacle->normal);
        bool is_walkable = rise >= around->least_rise, is_flush = fabsf(depth) <= obstacle->tolerance;
        // A convex part lies behind its tangent plane, which bounds the lift.
        if (obstacle->passes || obstacle->rank > limits->rank || isinf(depth) || rise < -1e-3f ||
            depth <= best.lift * rise || (is_flush && rise < KD_LEAST_BEARING_RISE))
            continue;
        if (is_walkable && is_flush) {
            best = (kd_footing){obstacle, depth / rise, obstacle->normal};
            continue;
        }
        float top = around->skin + (depth <= 0    ? 0
                                    : is_walkable ? depth / rise
                                                  : kd_maxf(limits->highest, 0) + obstacle->margin);
        kd_impact contact;
        if (top + limits->drop <= 0 ||
            !cast_down(obstacle, v3_scale(mover->radius + top, obstacle->local_up), top + limits->drop,
                       mover->radius + obstacle->margin, &contact) ||
            contact.time == 0)
            continue;
        float lift = top - contact.time * (top + limits->drop);
        if (lift <= best.lift)
            continue;
        if (bears(around, obstacle, &contact, limits))
            best = (kd_footing){obstacle, lift, contact.normal};
        else if (lift <= around->skin && kd_rise(mover, contact.normal) >= KD_LEAST_BEARING_RISE)
            brink = kd_maxf(brink, lift);
    }
    return brink > best.lift + 2 * around->skin ? (kd_footing){0} : best;
}
