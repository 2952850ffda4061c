// Colliders as things.
#include "world/collide/collider.h"

#include "base/memory.h"
#include "world/check.h"
#include "world/rigid/body.h"

#include <string.h>

// In metres: what is this near to a collider may be resting on it.
#define WAKING_REACH 0.05f

kd_collider_def kd_collider_default(void) {
    return (kd_collider_def){.material = KD_DEFAULT_MATERIAL, .filter = KD_DEFAULT_FILTER};
}

// Wakes both ends of a capsule if it is near a collider.
static void wake_if_near(kd_world *world, uint32_t index, kd_box bounds, const uint32_t ends[2],
                         float radius) {
    const kd_particle *a = kd_particle_at(world, ends[0]), *b = kd_particle_at(world, ends[1]);
    float reach = radius + WAKING_REACH * world->contents.settings.units_per_meter;
    kd_box box = kd_box_between(kd_place_round(a->position), kd_place_round(b->position));
    if (!kd_boxes_meet(kd_box_grown(box, reach), bounds))
        return;
    const kd_geometry *geometry = kd_collider_geometry(world, index);
    kd_frame frame = kd_collider_at(world, index)->frame;
    kd_vec3 from = kd_into_frame(frame, a->position), to = kd_into_frame(frame, b->position);
    KD_FOR_EACH_IN_BOX(near, kd_geometry_tree(geometry), kd_box_grown(kd_box_between(from, to), reach)) {
        kd_part part = kd_geometry_part(geometry, near);
        if (kd_segment_gap(&part, from, to).distance > reach)
            continue;
        for (int end = 0; end < 2; end++)
            if (!(kd_particle_at(world, ends[end])->flags & KD_PINNED))
                kd_wake(world, ends[end]);
        return;
    }
}

static bool is_drowsy(const kd_world *world, uint32_t particle) {
    return kd_particle_at(world, particle)->flags & KD_ASLEEP ||
           kd_particle_at(world, particle)->still_time > 0;
}

static float radius_of(const kd_world *world, const kd_particle *particle) {
    return particle->flags & KD_CORE ? kd_body_at(world, particle->body)->reach : particle->radius;
}

static void wake_around(kd_world *world, uint32_t index) {
    kd_box bounds = kd_collider_bounds(world, index, &(kd_sweep){0}, 0);
    KD_FOR_EACH (particle, KD_TABLE(world, PARTICLE))
        if (is_drowsy(world, particle))
            wake_if_near(world, index, bounds, (uint32_t[]){particle, particle},
                         radius_of(world, kd_particle_at(world, particle)));
    KD_FOR_EACH (each, KD_TABLE(world, LINK)) {
        const kd_link *link = kd_link_at(world, each);
        if (link->flags & KD_LINK_COLLIDES &&
            (is_drowsy(world, link->ends[0]) || is_drowsy(world, link->ends[1])))
            wake_if_near(world, index, bounds, link->ends, link->radius);
    }
}

kd_status kd_world_add_collider(kd_world *world, const kd_collider_def *def, kd_id *collider) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    KD_REQUIRE_VECTOR(world, def->position, "def.position");
    KD_REQUIRE_VECTOR(world, def->velocity, "def.velocity");
    KD_REQUIRE_SPIN(world, def->spin, "def.spin");
    KD_REQUIRE_MATERIAL(def->material, "def.material");
    float angle = def->angle;
    kd_quat rotation = def->rotation;
    KD_TRY(kd_read_rotation(world, &angle, &rotation));
    kd_blob blob;
    uint32_t index;
    KD_TRY(kd_geometry_make(world, &def->shape, &blob));
    kd_status status = kd_add(world, KD_KIND_COLLIDER, blob.size, def->user, &index);
    if (!status)
        memcpy(kd_blob_of(world, KD_KIND_COLLIDER, index).data, blob.data, blob.size);
    kd_release(&world->host.allocator, blob.data);
    KD_TRY(status);
    kd_collider *made = kd_collider_at(world, index);
    *made = (kd_collider){.slot = made->slot,
                          .frame = {kd_place_of(def->position), rotation},
                          .angle = kd_is_planar(world) ? angle : 0,
                          .velocity = def->velocity,
                          .spin = def->spin,
                          .material = def->material,
                          .filter = def->filter,
                          .flags = KD_STIRRED | (def->sensor ? KD_COLLIDER_SENSOR : 0)};
    wake_around(world, index);
    kd_added(world, KD_KIND_COLLIDER, index, collider);
    return KD_OK;
}

static void read_collider(const kd_world *world, uint32_t index, float alpha, kd_motion *motion) {
    const kd_collider *collider = kd_collider_at(world, index);
    kd_sweep last = {collider->moved, collider->turned,
                     .turns = alpha < 1 && v3_largest(collider->turned) > 0};
    kd_frame frame = kd_collider_frame_at(collider, &last, alpha - 1);
    motion->position = kd_place_round(frame.origin);
    motion->rotation = frame.rotation;
    motion->angle = kd_is_planar(world) ? (float)(collider->angle + (alpha - 1) * collider->turned.z) : 0;
    motion->velocity = collider->velocity;
    motion->spin = collider->spin;
    motion->pinned = true;
}

static void teleport(kd_world *world, uint32_t index, const kd_change *change) {
    kd_collider *collider = kd_collider_at(world, index);
    wake_around(world, index);
    collider->frame.origin = kd_place_of(change->vector);
    collider->moved = collider->turned = (kd_vec3){0};
    collider->flags &= ~KD_HAS_GOAL;
    if (change->turns) {
        collider->frame.rotation = change->rotation;
        collider->angle = kd_is_planar(world) ? change->angle : 0;
        collider->flags &= ~KD_HAS_GOAL_ROTATION;
    }
    wake_around(world, index);
}

static kd_status change_collider(kd_world *world, uint32_t index, const kd_change *change) {
    kd_collider *collider = kd_collider_at(world, index);
    KD_REQUIRE(change->verb != KD_SET_MASS, "a collider has no mass");
    KD_REQUIRE(change->verb != KD_SET_PINNED || change->pinned, "a collider is always pinned");
    switch (change->verb) {
    case KD_TELEPORT: teleport(world, index, change); break;
    case KD_MOVE_TO:
        collider->goal = change->vector;
        collider->flags |= KD_HAS_GOAL;
        if (change->turns) {
            collider->goal_angle = change->angle;
            collider->goal_rotation = change->rotation;
            collider->flags |= KD_HAS_GOAL_ROTATION;
        }
        break;
    case KD_SET_VELOCITY:
        collider->velocity = change->vector;
        collider->flags = (collider->flags & ~(KD_HAS_GOAL | KD_ARRIVED)) | KD_STIRRED;
        break;
    case KD_SET_SPIN:
        collider->spin = change->vector;
        collider->flags = (collider->flags & ~(KD_HAS_GOAL_ROTATION | KD_ARRIVED_ROTATION)) | KD_STIRRED;
        break;
    case KD_SET_FILTER: collider->filter = change->filter; break;
    case KD_SET_MATERIAL: collider->material = change->material; break;
    default: break; // no force moves it
    }
    if (change->verb == KD_SET_FILTER || change->verb == KD_SET_MATERIAL || change->verb == KD_WAKE)
        wake_around(world, index);
    return KD_OK;
}

static bool is_unit_rotation(kd_quat q, bool planar) {
    return fabsf(quat_length(q) - 1) < 1e-3f && (!planar || (q.x == 0 && q.y == 0));
}

static bool is_motion(kd_vec3 straight, kd_vec3 turning, bool planar) {
    return v3_is_finite(straight) && v3_is_finite(turning) &&
           (!planar || (straight.z == 0 && turning.x == 0 && turning.y == 0));
}

static bool collider_is_sound(const kd_world *world, uint32_t index) {
    const kd_collider *c = kd_collider_at(world, index);
    bool planar = kd_is_planar(world);
    return is_motion(kd_place_round(c->frame.origin), (kd_vec3){0, 0, (float)c->angle}, planar) &&
           is_motion(c->velocity, c->spin, planar) && is_motion(c->moved, c->turned, planar) &&
           is_motion(c->goal, (kd_vec3){0, 0, c->goal_angle}, planar) &&
           is_unit_rotation(c->frame.rotation, planar) &&
           (!(c->flags & KD_HAS_GOAL_ROTATION) || is_unit_rotation(c->goal_rotation, planar)) &&
           kd_is_material(c->material) &&
           kd_geometry_is_sound(kd_blob_of(world, KD_KIND_COLLIDER, index), planar);
}

const kd_kind_type kd_collider_type = {.record_size = sizeof(kd_collider),
                                       .is_sound = collider_is_sound,
                                       .removing = wake_around,
                                       .read = read_collider,
                                       .change = change_collider};
