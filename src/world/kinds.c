#include "world/kinds.h"

const kd_kind_type *const kd_kind_types[KD_KIND_COUNT] = {
    [KD_KIND_PARTICLE] = &kd_particle_type, [KD_KIND_LINK] = &kd_link_type,
    [KD_KIND_ANGLE] = &kd_angle_type,       [KD_KIND_BEND] = &kd_bend_type,
    [KD_KIND_VOLUME] = &kd_volume_type,     [KD_KIND_CLUSTER] = &kd_cluster_type,
    [KD_KIND_COLLIDER] = &kd_collider_type, [KD_KIND_OBJECT] = &kd_object_type,
    [KD_KIND_GRAB] = &kd_grab_type,         [KD_KIND_BODY] = &kd_body_type,
    [KD_KIND_JOINT] = &kd_joint_kind,
};

const kd_store_type *const kd_store_types[KD_STORE_COUNT] = {
    [KD_STORE_TOUCHES] = &kd_touch_store_type,
    [KD_STORE_GRIPS] = &kd_grip_store_type,
    [KD_STORE_TENSIONS] = &kd_tension_store_type,
};
