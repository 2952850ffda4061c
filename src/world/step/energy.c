// How much energy each island gained in an attempt at a step, beyond the work of gravity, forces and grabs.
#include "world/step/step.h"

static float spin_energy(const kd_collision *found, const kd_body *body, kd_quat turn, kd_vec3 spin) {
    if (!found->spatial_motions)
        return body->inertia.z * spin.z * spin.z / 2;
    kd_quat axes = quat_multiply(turn, quat_multiply(body->rotation, body->inertia_axes));
    spin = quat_rotate(quat_inverse(axes), spin);
    return v3_dot(v3_multiply(body->inertia, spin), spin) / 2;
}

static void add_rotation(const kd_step *step, uint32_t node, kd_energy_balance *sum) {
    const kd_collision *found = &step->found;
    const kd_body *body = kd_body_of(found->world, found->nodes[node]);
    const kd_node_motion *motion = &step->islands.motions[node];
    const kd_spatial_motion end = found->spatial_motions
                                      ? found->spatial_motions[node - found->first_body]
                                      : (kd_spatial_motion){.angle.z = motion->turn, .spin.z = motion->spin};
    float before = spin_energy(found, body, QUAT_IDENTITY, body->spin);
    sum->kinetic += before;
    sum->gain += spin_energy(found, body, end.turn, end.spin) - before - v3_dot(body->torque, end.angle);
    sum->is_driven |= motion->is_driven;
    const kd_contact_run *run = &found->runs[node - found->first_body];
    for (uint32_t i = 0; i < run->count; i++)
        sum->is_driven |= run->keys[i].partner_kind == KD_CONTACT_KINEMATIC;
}

static void add_node(const kd_step *step, uint32_t node, kd_energy_balance *sum) {
    kd_thing thing = step->found.nodes[node];
    const kd_node *own = kd_node_of(step->world, thing);
    const kd_node_motion *motion = &step->islands.motions[node];
    if (own->flags & (KD_PINNED | KD_ANCHOR))
        return;
    kd_vec3 force = v3_add_scaled(own->force, own->mass, kd_gravity_on(step->world, thing));
    if (kd_has_shape(thing)) {
        force = kd_unlocked_part(kd_body_of(step->world, thing), force);
        add_rotation(step, node, sum);
    }
    float before = own->mass * v3_dot(own->velocity, own->velocity) / 2;
    sum->mass += own->mass;
    sum->kinetic += before;
    sum->gain +=
        own->mass * v3_dot(motion->velocity, motion->velocity) / 2 - before - v3_dot(force, motion->shift);
}

// The nodes are summed in the order of their ids.
kd_energy_balance *kd_balance_energies(const kd_step *step, kd_arena *memory) {
    const kd_world *world = step->world;
    const kd_islands *islands = &step->islands;
    kd_energy_balance *sums = KD_TAKE(memory, kd_energy_balance, islands->list.count);
    bool *is_direct = KD_TAKE(memory, bool, islands->list.count);
    if (!sums || !is_direct)
        return NULL;
    for (const kd_assembly *each = islands->assemblies.items; each < KD_END(islands->assemblies); each++)
        is_direct[each->island] |= each->is_direct;
    for (uint32_t i = 0; i < world->awake_set.count; i++) {
        uint32_t node = kd_cache_of(world, world->awake_set.items[i])->step_index;
        const kd_island *island =
            node < step->found.first_kinematic ? &islands->list.items[islands->island[node]] : NULL;
        if (island &&
            (island->substep_doublings + island->pass_doublings > 0 || is_direct[islands->island[node]]))
            add_node(step, node, &sums[islands->island[node]]);
    }
    KD_FOR_EACH (index, KD_TABLE(world, GRAB)) {
        const kd_grab *grab = kd_grab_at(world, index);
        uint32_t node = kd_cache_of(world, kd_held_thing(grab))->step_index;
        if (kd_is_awake(kd_node_of(world, kd_held_thing(grab))))
            sums[islands->island[node]].gain -=
                grab->mass * kd_scaled(world, grab->strength) * v3_length(islands->motions[node].shift);
    }
    return sums;
}
