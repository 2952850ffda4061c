// What may bring energy into a world.
#include "scene/kinds/world/inspect/excess.h"
#include "scene/kinds/world/inspect/inspector.h"
#include "world/angle.h"
#include "world/group.h"

#define AMISS 0.01f // in radians, or as a share of a volume

static bool feels_air(const kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE))
        if (kd_particle_at(world, index)->drag > 0)
            return true;
    KD_FOR_EACH (index, KD_TABLE(world, OBJECT))
        if (kd_object_at(world, index)->air_drag > 0 || kd_object_at(world, index)->air_lift > 0)
            return true;
    return false;
}

float inspect_supply_speed(const kd_world *world, float size) {
    float fastest = feels_air(world) ? v3_length(world->contents.settings.wind) : 0;
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *pin = kd_particle_at(world, index);
        if (!(pin->flags & KD_PINNED) || pin->flags & KD_ANCHOR)
            continue;
        float spin = pin->flags & KD_CORE ? fabsf(kd_body_at(world, pin->body)->spin) : 0;
        fastest = kd_maxf(fastest, v3_length(pin->velocity) + spin * pin->radius);
    }
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER)) {
        kd_motion now;
        if (!kd_world_get_motion(world, kd_id_of(world, KD_KIND_COLLIDER, index), &now))
            fastest = kd_maxf(fastest, v3_length(now.velocity) + v3_length(now.spin) * size);
    }
    KD_FOR_EACH (index, KD_TABLE(world, JOINT)) {
        const kd_joint *joint = kd_joint_at(world, index);
        if (kd_joint_has_role(joint, KD_ROLE_MOTOR))
            fastest =
                kd_maxf(fastest, fabsf(joint->motor.speed) * (joint->type == KD_JOINT_HINGE ? size : 1));
    }
    return fastest;
}

bool inspect_has_pressure(const kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, VOLUME))
        if (kd_volume_at(world, index)->pressure != 0)
            return true;
    return false;
}

static bool angles_are_amiss(const kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, ANGLE)) {
        const kd_angle *angle = kd_record(world, KD_KIND_ANGLE, index);
        if (angle->compliance == 0 &&
            fabsf(beyond(kd_present_angle(world, angle), angle->min, angle->max)) > AMISS)
            return true;
    }
    return false;
}

static bool volumes_are_amiss(const kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, VOLUME)) {
        const kd_volume *volume = kd_volume_at(world, index);
        float held = volume->rest;
        if (volume->compliance == 0 &&
            !kd_world_get_volume(world, kd_id_of(world, KD_KIND_VOLUME, index), &held) &&
            fabsf(held - volume->rest) > AMISS * volume->rest)
            return true;
    }
    return false;
}

static bool joints_are_amiss(const kd_world *world, float skin) {
    KD_FOR_EACH (index, KD_TABLE(world, JOINT)) {
        const kd_joint *joint = kd_joint_at(world, index);
        kd_joint_pose pose = kd_joint_pose_of(world, joint);
        kd_gauge gauge = kd_joint_gauge(joint, &pose, KD_ROLE_LIMIT);
        float excess = joint_position_excess(joint, (float)gauge.value);
        if (fabsf(excess) > (gauge.type == KD_GAUGE_ANGLE ? AMISS : skin))
            return true;
    }
    return false;
}

bool inspect_limits_are_amiss(const kd_world *world, float skin) {
    return angles_are_amiss(world) || volumes_are_amiss(world) || joints_are_amiss(world, skin);
}
