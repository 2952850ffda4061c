#include "world/rigid/anchor.h"

#include "kickdrift/world/anchors.h"
#include "kickdrift/world/bodies.h"
#include "world/check.h"

void kd_seat_anchor(const kd_world *world, kd_particle *anchor) {
    const kd_body *body = kd_body_at(world, anchor->body);
    const kd_particle *core = kd_core_of(world, anchor->body);
    kd_vec2 arm = v2_rotate(body->rotation, anchor->anchor.arm);
    anchor->position = kd_place_add(core->position, v3_of(arm));
    anchor->velocity = v3_add_scaled(core->velocity, body->spin, v3_of(v2_left(arm)));
}

static void refit(kd_world *world, uint32_t index, uint32_t anchor_count) {
    kd_particle *anchor = kd_particle_at(world, index);
    const kd_particle *core = kd_core_of(world, anchor->body);
    kd_vec2 arm = anchor->anchor.arm;
    float turning = v2_dot(arm, arm) * kd_inverse_inertia(world, anchor->body);
    float mass = kd_clampf(1 / ((float)anchor_count * (1 / core->mass + turning)), KD_LEAST_MASS, KD_LARGEST);
    kd_wake(world, index);
    world->plan.stale |= mass != anchor->mass;
    anchor->mass = mass;
    kd_particle_set_pinned(world, index, core->flags & KD_PINNED);

    kd_place was = anchor->position;
    kd_seat_anchor(world, anchor);
    if (v3_largest(kd_place_sub(anchor->position, was)) > KD_ROUNDING * v2_length(arm)) {
        anchor->moved = (kd_vec3){0};
        anchor->flags |= KD_PLACED;
    }
}

void kd_refit_anchors(kd_world *world, uint32_t body) {
    if (!(kd_body_at(world, body)->flags & KD_BODY_ANCHORED))
        return;
    uint32_t count = 0;
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE))
        count += kd_is_anchor_of(kd_particle_at(world, index), body);
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE))
        if (kd_is_anchor_of(kd_particle_at(world, index), body))
            refit(world, index, count);
    if (count == 0)
        kd_body_at(world, body)->flags &= ~KD_BODY_ANCHORED;
}

static void set_free(kd_world *world, uint32_t index) {
    kd_particle *particle = kd_particle_at(world, index);
    kd_unsettle(world, index);
    kd_particle_set_pinned(world, index, false);
    particle->mass = particle->anchor.own_mass;
    particle->goal = (kd_vec3){0};
    particle->body = 0;
    particle->flags &= ~KD_ANCHOR;
    world->nearby.disturbed = true;
}

void kd_free_anchors(kd_world *world, uint32_t body) {
    if (kd_body_at(world, body)->flags & KD_BODY_ANCHORED)
        KD_FOR_EACH (index, KD_TABLE(world, PARTICLE))
            if (kd_is_anchor_of(kd_particle_at(world, index), body))
                set_free(world, index);
}

void kd_detach(kd_world *world, uint32_t particle) {
    if (!(kd_particle_at(world, particle)->flags & KD_ANCHOR))
        return;
    uint32_t body = kd_particle_at(world, particle)->body;
    set_free(world, particle);
    kd_refit_anchors(world, body);
}

kd_status kd_world_attach(kd_world *world, kd_id particle, kd_id body) {
    uint32_t index, bearer;
    KD_TRY(kd_find(world, particle, KD_KIND_PARTICLE, &index));
    KD_TRY(kd_find(world, body, KD_KIND_BODY, &bearer));
    kd_detach(world, index);
    kd_unsettle(world, index);
    kd_body *record = kd_body_at(world, bearer);
    kd_wake(world, record->core);
    kd_particle *anchor = kd_particle_at(world, index);
    kd_vec3 arm = kd_place_sub(anchor->position, kd_core_of(world, bearer)->position);
    anchor->anchor = (kd_anchor){v2_unrotate(record->rotation, v2_of(arm)), anchor->mass};
    anchor->body = bearer;
    anchor->flags = (anchor->flags & ~(KD_HAS_GOAL | KD_ARRIVED)) | KD_ANCHOR;
    record->flags |= KD_BODY_ANCHORED;
    world->nearby.disturbed = true;
    kd_refit_anchors(world, bearer);
    return KD_OK;
}

kd_status kd_world_detach(kd_world *world, kd_id particle) {
    uint32_t index;
    KD_TRY(kd_find(world, particle, KD_KIND_PARTICLE, &index));
    kd_detach(world, index);
    return KD_OK;
}

kd_status kd_change_anchor(kd_world *world, uint32_t index, const kd_change *change) {
    kd_particle *anchor = kd_particle_at(world, index);
    KD_REQUIRE(change->verb == KD_SET_MASS || change->verb == KD_APPLY_IMPULSE,
               "an anchor goes with its body; move or pin that, or detach it");
    if (change->verb == KD_SET_MASS) {
        anchor->anchor.own_mass = change->mass;
        return KD_OK;
    }
    return kd_world_apply_impulse_at(world, kd_id_of(world, KD_KIND_BODY, anchor->body), change->vector,
                                     kd_place_round(anchor->position));
}

bool kd_anchor_is_sound(const kd_world *world, const kd_particle *anchor) {
    return !(anchor->flags & (KD_CORE | KD_HAS_GOAL)) &&
           kd_is_within(anchor->anchor.own_mass, KD_LEAST_MASS, KD_LARGEST) &&
           kd_table_holds(KD_TABLE(world, BODY), anchor->body) &&
           kd_body_at(world, anchor->body)->flags & KD_BODY_ANCHORED;
}
