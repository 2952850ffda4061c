// What a step did to the contacts of bodies, and what sensors saw of them.
#include "world/collision/narrow_phase.h"
#include "world/collision/pairs.h"

static kd_vec3 place_at(const kd_sweep *body, kd_vec3 shift, kd_vec3 arm) {
    return kd_place_round(kd_place_add(body->centre, v3_add(shift, arm)));
}

// From the centre of b to where it was struck: the end that was in the air by more than `range`, or else the
// middle of the load.
static kd_vec3 planar_arm_of_blow(const kd_planar_contact *contact, float range) {
    const float *loads = contact->any.pair.normal;
    float tilt = contact->separations[1] - contact->separations[0], total = loads[0] + loads[1];
    float share = fabsf(tilt) > range ? (float)(tilt > 0) : total > 0 ? loads[1] / total : 0.5f;
    return v3_lerp(v3_of(contact->arms[0][1]), v3_of(contact->arms[1][1]), share);
}

static kd_vec3 along_tangents(const kd_spatial_contact *contact, float u, float v) {
    return v3_add_scaled(v3_scale(u, contact->tangent), v, v3_cross(contact->any.normal, contact->tangent));
}

static kd_vec3 spatial_arm_of_blow(const kd_spatial_contact *contact, float range) {
    float highest = contact->any.separation, u = 0, v = 0, count = 0;
    for (int i = 0; i < (int)contact->any.point_count; i++)
        highest = kd_maxf(kd_point_of_contact(contact, i).z, highest);
    for (int i = 0; i < (int)contact->any.point_count && highest - contact->any.separation > range; i++) {
        kd_vec3 point = kd_point_of_contact(contact, i);
        float counts = (float)(point.z > highest - range);
        u += counts * point.x;
        v += counts * point.y;
        count += counts;
    }
    return v3_add_scaled(contact->arm_b, count > 0 ? 1 / count : 0, along_tangents(contact, u, v));
}

static kd_vec3 friction_impulse_of(const kd_body_contact *contact, bool planar) {
    const kd_spatial_contact *spatial = (const kd_spatial_contact *)contact;
    return planar ? v3_of(v2_scale(contact->friction_impulse, v2_left(v2_of(contact->normal))))
                  : along_tangents(spatial, contact->friction_impulse, spatial->cross_impulse);
}

// The least separation; infinite unless they come within the margin.
static float separation_of(const kd_world *world, const kd_sweep *sensor, kd_sweep body, float margin,
                           const kd_pair *pair, kd_manifold *manifold) {
    body.margin = margin;
    kd_relative_sweep seen = kd_relate_sweeps(sensor, &body);
    kd_collide_parts(world, &seen, (kd_index_pair){pair->parts[0], pair->parts[1]}, false, manifold);
    return manifold->count > 0 ? manifold->separation : INFINITY;
}

// A body is in a sensor if it ends the step there, or if it came from outside and went right through.
static bool report_sensed(const kd_pair_update *update, uint32_t node, kd_contact_report *report) {
    const kd_collision *found = update->found;
    float range = kd_touch_range(found->world);
    kd_sweep sensor = kd_sweep_of(found->world, report->pair.a, found->dt),
             body = found->sweeps[node - found->first_body];
    kd_vec3 velocity = body.is_pinned ? v3_scale(1 / found->dt, body.travel) : update->motions[node].velocity;
    body.travel = body.is_pinned ? body.travel : update->motions[node].shift;
    kd_sweep sensor_after = sensor, body_after = body;
    kd_displace_sweep(&sensor_after, sensor.travel, kd_quat_from_turn(sensor.turn));
    kd_displace_sweep(&body_after, body.travel,
                      body.is_pinned ? kd_quat_from_turn(body.turn)
                                     : kd_turn_of_node(found, update->motions, node));
    kd_manifold manifold;
    float separation =
        separation_of(found->world, &sensor_after, body_after, range, &report->pair, &manifold);
    report->is_firm = separation <= 0;
    if (isinf(separation)) {
        separation =
            separation_of(found->world, &sensor, body, kd_rounding(found->world), &report->pair, &manifold);
        if (isinf(separation) || separation <= range)
            return false;
        report->is_firm = true;
    }
    report->pair.flags |= KD_PAIR_TOUCHING;
    report->speed =
        kd_maxf(v3_dot(manifold.normal, v3_sub(v3_scale(1 / found->dt, sensor.travel), velocity)), 0);
    report->point = place_at(&body, body.travel, manifold.arms[1]);
    report->normal = manifold.normal;
    return true;
}

static inline bool is_in_touching_range(const kd_world *world, const kd_body_contact *contact) {
    return contact->impulse > 0 || contact->last_distance <= kd_touch_range(world);
}

static inline void write_touching_pair(const kd_body_contact *contact, bool planar, kd_pair *pair) {
    *pair = contact->pair;
    pair->flags |= KD_PAIR_TOUCHING;
    pair->impulse = kd_without_negative_zeros(
        v3_add_scaled(friction_impulse_of(contact, planar), contact->impulse, contact->normal));
}

bool kd_renew_pairs(const kd_world *world, const kd_contact_run *run, uint32_t old_count, kd_pair *pairs) {
    bool planar = kd_is_planar(world), last_touched = false;
    float hit_speed = kd_hit_speed(world);
    uint32_t count = 0;
    kd_thing last = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const kd_body_contact *contact = kd_contact_after(run->contacts, i, planar);
        bool touched = contact->pair.flags & KD_PAIR_TOUCHING;
        if (contact->pair.flags & KD_PAIR_SENSED || (contact->pair.a == last && touched != last_touched) ||
            (touched ? !is_in_touching_range(world, contact) || contact->approach > hit_speed
                     : contact->impulse > 0))
            return false;
        if (touched)
            write_touching_pair(contact, planar, &pairs[count++]);
        last = contact->pair.a;
        last_touched = touched;
    }
    return count == old_count;
}

bool kd_report_body_contact(const kd_pair_update *update, uint32_t node, const kd_body_contact *contact,
                            kd_contact_report *report) {
    const kd_collision *found = update->found;
    if (contact->pair.flags & KD_PAIR_SENSED) {
        report->pair = contact->pair;
        return report_sensed(update, node, report);
    }
    if (!is_in_touching_range(found->world, contact))
        return false;
    bool planar = kd_is_planar(found->world);
    write_touching_pair(contact, planar, &report->pair);
    report->is_firm = contact->impulse > 0;
    report->speed = contact->approach;
    bool touched = contact->pair.flags & KD_PAIR_TOUCHING;
    if (report->is_firm &&
        (!touched || report->speed > kd_hit_speed(found->world))) { // or no event can come of it
        // Of two that touched already, it is the end that was in the air that has struck.
        float range = touched ? kd_skin(found->world) : INFINITY;
        report->point = place_at(&found->sweeps[node - found->first_body], update->motions[node].shift,
                                 planar ? planar_arm_of_blow((const kd_planar_contact *)contact, range)
                                        : spatial_arm_of_blow((const kd_spatial_contact *)contact, range));
        report->normal = contact->normal;
    }
    return true;
}
