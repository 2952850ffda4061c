// Bodies as things. What a body has in common with a particle is left to its core.
#include "base/elementary.h"
#include "base/memory.h"
#include "base/quat.h"
#include "world/check.h"
#include "world/rigid/anchor.h"
#include "world/rigid/hulls.h"

#include <string.h>

kd_body_def kd_body_default(void) {
    return (kd_body_def){.density = 1, .material = KD_DEFAULT_MATERIAL, .filter = KD_DEFAULT_FILTER};
}

kd_vec2 kd_rotation_by(double angle) {
    double sine, cosine;
    kd_sincos(angle, &sine, &cosine);
    return (kd_vec2){(float)cosine, (float)sine};
}

static kd_place centre_at(const kd_body *body, kd_vec3 origin, kd_vec2 rotation) {
    return kd_place_add(kd_place_of(origin), v3_of(v2_rotate(rotation, body->centre)));
}

static kd_status check_def(const kd_world *world, const kd_body_def *def) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    if (!kd_is_planar(world))
        KD_FAIL(KD_CODE_UNSUPPORTED, "rigid bodies need a 2D world: this release has none in 3D");
    KD_REQUIRE_VECTOR(world, def->position, "def.position");
    KD_REQUIRE_VECTOR(world, def->velocity, "def.velocity");
    KD_REQUIRE_SPIN(world, def->spin, "def.spin");
    KD_REQUIRE_SIZE(def->density, "def.density");
    KD_REQUIRE(def->mass == 0 || kd_is_within(def->mass, KD_LEAST_MASS, KD_LARGEST),
               "def.mass must be 0, or from 1e-9 to 1e9");
    KD_REQUIRE_SIZE(def->drag, "def.drag");
    KD_REQUIRE_SIZE(def->spin_drag, "def.spin_drag");
    KD_REQUIRE_SIZE(def->rolling_resistance, "def.rolling_resistance");
    KD_REQUIRE_MATERIAL(def->material, "def.material");
    return KD_OK;
}

static kd_status add_built(kd_world *world, const kd_body_def *def, const kd_build *build, float angle,
                           kd_id *id) {
    float mass = def->mass > 0 ? def->mass : (float)(def->density * build->area);
    KD_REQUIRE_MASS(mass, "def.density times the area, which is the mass,");
    KD_REQUIRE(build->reach <= KD_LARGEST / 2, "the body is too large: it must be under 1e9 across");
    uint32_t core, index;
    kd_id core_id;
    KD_TRY(kd_world_add_particle(world,
                                 &(kd_particle_def){.velocity = def->velocity,
                                                    .mass = mass,
                                                    .radius = build->reach,
                                                    .drag = def->drag,
                                                    .pinned = def->kinematic,
                                                    .material = def->material,
                                                    .filter = def->filter},
                                 &core_id));
    core = kd_id_index(core_id);
    kd_status status = kd_add(world, KD_KIND_BODY, build->blob.size, def->user, &index);
    if (status) {
        kd_retract(world, KD_KIND_PARTICLE, core);
        return status;
    }
    memcpy(kd_blob_of(world, KD_KIND_BODY, index).data, build->blob.data, build->blob.size);
    kd_body *made = kd_body_at(world, index);
    *made = (kd_body){.slot = made->slot,
                      .angle = angle,
                      .rotation = kd_rotation_by(angle),
                      .centre = build->centre,
                      .core = core,
                      .hull_count = build->hull_count,
                      .spin = def->spin.z,
                      .inertia = (float)(mass * build->gyration),
                      .spin_drag = def->spin_drag,
                      .rolling_resistance = def->rolling_resistance,
                      .reach = build->reach,
                      .thickness = build->thickness,
                      .flags = def->fixed_rotation ? KD_BODY_FIXED_ROTATION : 0};
    kd_particle *centre = kd_particle_at(world, core);
    centre->position = centre_at(made, def->position, made->rotation);
    centre->body = index;
    centre->flags |= KD_CORE | KD_PLACED;
    kd_wake(world, core);
    kd_added(world, KD_KIND_BODY, index, id);
    return KD_OK;
}

kd_status kd_world_add_body(kd_world *world, const kd_body_def *def, kd_id *body) {
    KD_TRY(check_def(world, def));
    float angle = def->angle;
    kd_quat rotation = def->rotation;
    KD_TRY(kd_read_rotation(world, &angle, &rotation));
    kd_build build = {0};
    KD_TRY(kd_build_hulls(world, def, &build));
    kd_status status = add_built(world, def, &build, angle, body);
    kd_release(&world->host.allocator, build.blob.data);
    return status;
}

static void removing_body(kd_world *world, uint32_t index) {
    kd_free_anchors(world, index);
    kd_remove(world, KD_KIND_PARTICLE, kd_body_at(world, index)->core);
}

static double angle_at(const kd_body *body, float alpha) {
    return body->angle + (alpha - 1) * body->turned;
}

kd_frame kd_body_frame(const kd_world *world, uint32_t body, float alpha) {
    const kd_particle *core = kd_core_of(world, body);
    kd_vec2 half = kd_rotation_by(angle_at(kd_body_at(world, body), alpha) / 2);
    return (kd_frame){kd_place_add(core->position, v3_scale(alpha - 1, core->moved)), {0, 0, half.y, half.x}};
}

static void read_body(const kd_world *world, uint32_t index, float alpha, kd_motion *motion) {
    const kd_body *body = kd_body_at(world, index);
    kd_particle_type.read(world, body->core, alpha, motion);
    kd_frame frame = kd_body_frame(world, index, alpha);
    kd_vec2 rotation = alpha < 1 ? kd_rotation_by(angle_at(body, alpha)) : body->rotation;
    motion->position =
        kd_place_round(kd_place_add(frame.origin, v3_of(v2_scale(-1, v2_rotate(rotation, body->centre)))));
    motion->angle = (float)angle_at(body, alpha);
    motion->rotation = frame.rotation;
    motion->spin.z = body->spin;
}

static void teleport(kd_world *world, kd_body *body, const kd_change *change) {
    if (change->turns) {
        body->angle = change->angle;
        body->rotation = kd_rotation_by(body->angle);
        body->flags &= ~KD_BODY_HAS_GOAL;
    }
    body->turned = 0;
    kd_particle_at(world, body->core)->position = centre_at(body, change->vector, body->rotation);
}

static void aim(kd_world *world, kd_body *body, const kd_change *change) {
    if (change->turns) {
        body->goal_angle = change->angle;
        body->flags |= KD_BODY_HAS_GOAL;
    }
    kd_vec2 rotation = body->flags & KD_BODY_HAS_GOAL ? kd_rotation_by(body->goal_angle) : body->rotation;
    kd_particle_at(world, body->core)->goal = kd_place_round(centre_at(body, change->vector, rotation));
}

static void set_spin(kd_body *body, float spin) {
    body->spin = spin;
    body->flags &= ~(KD_BODY_HAS_GOAL | KD_BODY_ARRIVED);
}

static kd_status change_body(kd_world *world, uint32_t index, const kd_change *change) {
    kd_body *body = kd_body_at(world, index);
    const kd_particle *core = kd_core_of(world, index);
    bool was_pinned = core->flags & KD_PINNED;
    double gyration = (double)body->inertia / core->mass;
    KD_REQUIRE(change->verb != KD_MOVE_TO || was_pinned,
               "only a kinematic body follows a path; pin it, or grab it");
    KD_TRY(kd_particle_type.change(world, body->core,
                                   change->verb == KD_SET_SPIN ? &(kd_change){KD_WAKE} : change));
    switch (change->verb) {
    case KD_TELEPORT: teleport(world, body, change); break;
    case KD_MOVE_TO: aim(world, body, change); break;
    case KD_SET_SPIN: set_spin(body, change->vector.z); break;
    case KD_SET_MASS: body->inertia = (float)(gyration * change->mass); break;
    case KD_SET_PINNED:
        if (change->pinned != was_pinned)
            set_spin(body, change->pinned ? 0 : body->spin);
        break;
    default: break;
    }
    if (change->verb <= KD_SET_MASS && change->verb != KD_MOVE_TO && change->verb != KD_APPLY_FORCE)
        kd_refit_anchors(world, index);
    return KD_OK;
}

static double energy_of_spin(const kd_world *world, uint32_t index) {
    const kd_body *body = kd_body_at(world, index);
    return kd_core_of(world, index)->flags & KD_PINNED ? 0 : 0.5 * body->inertia * body->spin * body->spin;
}

static bool core_is_sound(const kd_particle *core, uint32_t body) {
    return (core->flags & (KD_CORE | KD_ANCHOR)) == KD_CORE && core->body == body &&
           core->slot.owner == KD_NONE && core->position.z == 0 && core->velocity.z == 0;
}

// A shape's offset and its vertices may each be KD_LARGEST on both axes. Far beyond, the origin overflows.
#define FARTHEST_CENTRE (4 * KD_LARGEST)

static bool body_is_sound(const kd_world *world, uint32_t index) {
    const kd_body *b = kd_body_at(world, index);
    return kd_is_planar(world) && b->slot.owner == KD_NONE &&
           kd_table_holds(KD_TABLE(world, PARTICLE), b->core) &&
           core_is_sound(kd_core_of(world, index), index) && isfinite((float)b->angle) &&
           fabsf(v2_length(b->rotation) - 1) < 1e-3f && v2_length(b->centre) <= FARTHEST_CENTRE &&
           v3_is_finite((kd_vec3){b->spin, b->turned, b->torque}) && fabsf(b->goal_angle) <= KD_LARGEST &&
           kd_is_within(b->inertia, 1e-30f, 1e30f) && kd_is_size(b->spin_drag) &&
           kd_is_size(b->rolling_resistance) && b->reach > 0 && kd_is_size(b->reach) &&
           kd_is_size(b->thickness) && kd_is_size(b->ballast) && kd_hulls_are_sound(world, index);
}

const kd_kind_type kd_body_type = {.record_size = sizeof(kd_body),
                                   .is_sound = body_is_sound,
                                   .energy = energy_of_spin,
                                   .removing = removing_body,
                                   .read = read_body,
                                   .change = change_body};
