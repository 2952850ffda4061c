#include "world/particles/contact.h"

#include "world/solver/restitution.h"

#include "world/solver/body_access.h"

static void add_states(kd_contact *contact, const kd_group_solid *solid) {
    for (int i = 0; i < solid->source->count; i++)
        contact->states[contact->count++] = solid->states[i];
}

kd_contact kd_make_contact(const kd_world *world, const kd_group_solid *a, const kd_group_solid *b) {
    kd_contact contact = {.island = b->island,
                          .radius = b->source->radius,
                          .material = kd_solid_source(world, b->source)->material,
                          .body = KD_NONE,
                          .report.pair = {.b = b->source->thing, .flags = KD_PAIR_TOUCHING}};
    add_states(&contact, b);
    contact.of_b = contact.count;
    if (a) {
        add_states(&contact, a);
        contact.material = kd_mix_materials(contact.material, kd_solid_source(world, a->source)->material);
        contact.report.pair.a = a->source->thing;
        contact.is_hard = kd_solid_is_pinned(world, a->source)
                              ? b->source->count == 3
                              : kd_are_uneven(kd_solid_source(world, a->source)->mass,
                                              kd_solid_source(world, b->source)->mass);
    }
    return contact;
}

// The shares of b that it lacks are 0, and those of a then take their places.
static void share_out(kd_contact *contact, const kd_separation *at) {
    for (int side = 1; side >= 0; side--) {
        float *shares = contact->shares + (side ? 0 : contact->of_b), sign = side ? 1 : -1;
        shares[0] = sign * (1 - at->along[side] - at->across[side]);
        shares[1] = sign * at->along[side];
        shares[2] = sign * at->across[side];
    }
}

// Of its particles alone.
static float inverse_mass(const kd_group *group, const kd_contact *contact) {
    float sum = 0, plain = 0;
    for (uint32_t i = 0; i < contact->count; i++) {
        sum += contact->shares[i] * contact->shares[i] * group->shift[contact->states[i]].w;
        plain += group->shift[contact->states[i]].w;
    }
    return kd_maxf(sum, KD_LEAST_LEVERAGE * plain);
}

static inline kd_vec3 body_velocity(const kd_group *group, const kd_contact *contact) {
    return contact->body == KD_NONE
               ? contact->carry
               : v3_add(kd_body_velocity_at(group, contact->body, contact->arm), contact->belt);
}

static kd_vec3 relative_velocity(const kd_group *group, const kd_contact *contact) {
    kd_vec3 sum = v3_scale(-1, body_velocity(group, contact));
    for (uint32_t i = 0; i < contact->count; i++)
        sum = v3_add_scaled(sum, contact->shares[i], group->velocity[contact->states[i]].xyz);
    return sum;
}

static kd_vec3 relative_travel(const kd_group *group, const kd_contact *contact) {
    kd_vec3 sum = v3_scale(-group->h, contact->carry);
    for (uint32_t i = 0; i < contact->count; i++) {
        uint32_t state = contact->states[i];
        sum =
            v3_add_scaled(sum, contact->shares[i], v3_sub(group->shift[state].xyz, group->before[state].xyz));
    }
    return sum;
}

static kd_vec3 part_along_surface(const kd_contact *contact, kd_vec3 v) {
    return v3_add_scaled(v, -v3_dot(v, contact->normal), contact->normal);
}

// How the two sides move apart after a unit impulse.
static kd_vec3 response(const kd_group *group, const kd_contact *contact, float own, kd_vec3 impulse) {
    kd_vec3 of_solids = v3_scale(own, impulse);
    return contact->body == KD_NONE
               ? of_solids
               : v3_add(of_solids, kd_body_response(group, contact->body, contact->arm, impulse));
}

// The impulse on b that parts them by `outward`, and takes from `slide` as much as Coulomb's law allows for
// that. Off a body's centre each of the two affects the other.
static inline kd_vec3 impulse_for(const kd_group *group, const kd_contact *contact, float own, float outward,
                                  kd_vec3 slide) {
    kd_vec3 normal = contact->normal, to_normal = response(group, contact, own, normal);
    float nn = v3_dot(normal, to_normal), plain = outward / nn,
          grip = contact->material.friction * kd_maxf(outward, 0);
    slide = part_along_surface(contact, v3_add_scaled(slide, plain, to_normal));
    float speed = grip > 0 ? v3_length(slide) : 0;
    if (!(speed > 1e-18f))
        return v3_scale(plain, normal);
    kd_vec3 tangent = v3_scale(1 / speed, slide);
    if (contact->body == KD_NONE)
        return v3_add_scaled(v3_scale(plain, normal), -kd_minf(speed, grip) / nn, tangent);
    float nt = v3_dot(tangent, to_normal), tt = v3_dot(tangent, response(group, contact, own, tangent));
    float to_stick = speed / kd_maxf(tt - nt * nt / nn, KD_ROUNDING * tt);
    float friction = kd_minf(to_stick, grip / kd_maxf(nn - contact->material.friction * nt, nn / 2));
    return v3_add_scaled(v3_scale(plain + nt * friction / nn, normal), -friction, tangent);
}

static void give_to_solids(const kd_group *group, const kd_contact *contact, kd_vec4 *values,
                           kd_vec3 impulse) {
    for (uint32_t i = 0; i < contact->count; i++) {
        uint32_t state = contact->states[i];
        float weight = contact->shares[i] * group->shift[state].w;
        if (weight != 0)
            values[state].xyz = v3_add_scaled(values[state].xyz, weight, impulse);
    }
}

static void make_firm(const kd_group *group, kd_contact *contact, const kd_penetration *hit, float radius) {
    uint32_t first = contact->states[0];
    kd_vec3 core = {0};
    for (uint32_t i = 0; i < contact->of_b; i++) {
        uint32_t state = contact->states[i];
        kd_vec3 shift = v3_lerp(group->before[state].xyz, group->shift[state].xyz, hit->time);
        core = v3_add_scaled(core, contact->shares[i], v3_add(shift, kd_gap_at_start(group, first, state)));
    }
    kd_vec3 surface = v3_add_scaled(core, -radius - hit->at.distance, contact->normal);
    contact->report.is_firm = true;
    contact->report.point =
        kd_without_negative_zeros(kd_place_round(kd_place_add(group->origin[first], surface)));
    contact->report.normal = kd_without_negative_zeros(contact->normal);
    contact->report.speed = kd_maxf(-v3_dot(contact->normal, relative_velocity(group, contact)), 0) + 0.0f;
}

static kd_vec3 slip_of(const kd_group *group, const kd_contact *contact) {
    return contact->loaded_until == group->substep ? contact->slip : (kd_vec3){0};
}

// A triangle shares its pair with a corner, and starts afresh.
static void recall_slip(const kd_world *world, kd_contact *contact) {
    const kd_pair *old = contact->of_b < 3 && contact->count - contact->of_b < 3
                             ? kd_find_touch(world, contact->report.pair.a, contact->report.pair.parts[0],
                                             contact->report.pair.b)
                             : NULL;
    if (old)
        contact->slip = (kd_vec3){old->slip.x, old->slip.y, kd_is_planar(world) ? 0 : old->slip.z};
}

void kd_press(kd_group *group, kd_contact *contact, const kd_penetration *hit, float radius) {
    share_out(contact, &hit->at);
    contact->normal = hit->at.normal;
    if (!contact->report.is_firm && group->substep == 0 && contact->material.friction > 0)
        recall_slip(group->world, contact);
    if (!contact->report.is_firm)
        make_firm(group, contact, hit, radius);
    if (contact->report.pair.flags & KD_PAIR_SENSED)
        return;
    contact->overlap = hit->overlap;
    if (hit->depth <= 0)
        return;
    kd_vec3 push = impulse_for(
        group, contact, inverse_mass(group, contact), hit->depth,
        v3_add_scaled(relative_travel(group, contact), KD_SLIP_RECOVERY, slip_of(group, contact)));
    contact->push += v3_dot(push, contact->normal);
    kd_count_impulse(contact, 1 / group->h, push);
    give_to_solids(group, contact, group->shift, push);
    if (contact->body == KD_NONE)
        return;
    kd_push_body(group, contact->body, contact->arm, v3_scale(-1, push));
    contact->spare_grip += contact->material.friction * v3_dot(push, contact->normal) -
                           v3_length(part_along_surface(contact, push));
}

static void give_impulse(kd_group *group, kd_contact *contact, kd_vec3 impulse) {
    kd_count_impulse(contact, 1, impulse);
    give_to_solids(group, contact, group->velocity, impulse);
    if (contact->body != KD_NONE)
        kd_apply_body_impulse(group, contact->body, contact->arm, v3_scale(-1, impulse));
}

// What this substep's kick gave one side along the normal.
static float kick_of(const kd_group *group, const kd_contact *contact, uint32_t begin, uint32_t end) {
    float sum = 0;
    for (uint32_t i = begin; i < end; i++)
        if (group->shift[contact->states[i]].w > 0)
            sum += contact->shares[i] * v3_dot(contact->normal, group->kick[contact->states[i]].xyz);
    return sum;
}

// A body that is braced for a load comes to meet it. That speed is not its own, and a bounce would feed on
// it.
static float bracing_speed(const kd_group *group, const kd_contact *contact) {
    const kd_twist *expected = &group->bodies.expected[contact->body];
    return kd_maxf(
        -v3_dot(contact->normal, v3_add(expected->velocity, v3_cross(expected->spin, contact->arm))), 0);
}

// They leave with a share of the speed at which they came, which is that before the kick: with a restitution
// of 1, the path up is then the path down. A body may or may not have kept its own kick, so it is given the
// benefit.
float kd_bounce_contact(kd_group *group, kd_contact *contact, const kd_penetration *hit, float radius) {
    share_out(contact, &hit->at);
    contact->normal = hit->at.normal;
    kd_vec3 velocity = relative_velocity(group, contact);
    float closing = -v3_dot(contact->normal, velocity), of_b = kick_of(group, contact, 0, contact->of_b),
          of_a = kick_of(group, contact, contact->of_b, contact->count);
    float bracing = contact->body == KD_NONE ? 0 : bracing_speed(group, contact);
    float came = closing + (contact->body == KD_NONE ? of_a + of_b : kd_minf(of_b, 0) - bracing),
          own = inverse_mass(group, contact);
    float load = contact->loaded_until == group->substep ? contact->load : 0;
    if (closing <= 0 || came <= bracing ||
        !kd_bounces_at(group, contact->material.restitution, came, kd_maxf(fabsf(of_a), fabsf(of_b))) ||
        closing * group->h <= KD_LEAST_BLOW_OVER_LOAD * load *
                                  v3_dot(contact->normal, response(group, contact, own, contact->normal)))
        return 0;
    if (!contact->report.is_firm)
        make_firm(group, contact, hit, radius);
    float leaving = contact->material.restitution * came;
    contact->body_speed = v3_dot(contact->normal, body_velocity(group, contact));
    kd_vec3 impulse = impulse_for(group, contact, own, closing + leaving, velocity),
            push = v3_scale(group->h, impulse);
    kd_count_impulse(contact, 1, impulse);
    give_to_solids(group, contact, group->velocity, impulse);
    give_to_solids(group, contact, group->shift, push);
    if (contact->body != KD_NONE)
        kd_push_body(group, contact->body, contact->arm, v3_scale(-1, push));
    return leaving;
}

void kd_keep_leaving(kd_group *group, kd_contact *contact) {
    kd_vec3 velocity = relative_velocity(group, contact), normal = contact->normal;
    float own = inverse_mass(group, contact);
    float lost = contact->body_speed - kd_maxf(v3_dot(normal, body_velocity(group, contact)), 0);
    float mass_ratio = own / v3_dot(normal, kd_body_response(group, contact->body, contact->arm, normal));
    float unearned = kd_unearned_speed(lost, mass_ratio);
    float missing =
        kd_maxf(contact->leaving - contact->material.restitution * unearned, 0) - v3_dot(velocity, normal);
    if (missing > 0)
        give_impulse(group, contact, impulse_for(group, contact, own, missing, velocity));
}

void kd_keep_sticking(kd_group *group, kd_contact *contact) {
    kd_vec3 slide = part_along_surface(contact, relative_velocity(group, contact));
    float speed = v3_length(slide);
    if (!(speed > 1e-18f))
        return;
    kd_vec3 tangent = v3_scale(1 / speed, slide);
    float to_stick = speed / v3_dot(tangent, response(group, contact, inverse_mass(group, contact), tangent));
    float impulse = kd_minf(to_stick, contact->spare_grip / group->h);
    contact->spare_grip -= impulse * group->h;
    give_impulse(group, contact, v3_scale(-impulse, tangent));
}

// The push left them with whatever speed it took to undo the overlap. This may take that back, but no more.
// What is left of the push is its load.
static void take_back_speed(kd_group *group, kd_contact *contact, float own) {
    kd_vec3 velocity = relative_velocity(group, contact);
    float per_push = v3_dot(contact->normal, response(group, contact, own, contact->normal)) / group->h;
    float change = kd_maxf(-v3_dot(velocity, contact->normal), -contact->push * per_push);
    give_impulse(group, contact, impulse_for(group, contact, own, change, velocity));
    contact->push = change < 0 ? kd_maxf(contact->push + change / per_push, 0) : contact->push;
}

// Friction holds it to where it stuck, and not only still, or a heap would creep (Cundall and Strack 1979).
// It remembers no more than its grip could undo in a substep.
static void note_slip(const kd_group *group, kd_contact *contact, float own) {
    kd_vec3 slip =
        part_along_surface(contact, v3_add(slip_of(group, contact), relative_travel(group, contact)));
    float length = v3_length(slip),
          most = contact->material.friction * contact->push * own / KD_SLIP_RECOVERY;
    contact->slip = length > most ? v3_scale(most / length, slip) : slip;
}

// What lasts of a push. The first substep has none before it, unless the heavy side brings a loan.
static float lasting_push(const kd_group *group, const kd_contact *contact, const kd_load_damper *damper,
                          bool is_body, uint32_t state) {
    if (group->substep == 0)
        return kd_has_loan(damper, is_body, state) ? contact->push : 0;
    return contact->loaded_until == group->substep ? kd_minf(contact->push, contact->load) : 0;
}

// Returns the push that would bear its weight, if it is being held up.
static float bear(const kd_group *group, const kd_contact *contact, kd_load_damper *damper, uint32_t index,
                  float own) {
    bool is_body = index == contact->count;
    uint32_t state = is_body ? contact->body : contact->states[index];
    float share = is_body ? -1 : contact->shares[index],
          push = lasting_push(group, contact, damper, is_body, state);
    if (push == 0)
        return 0;
    kd_note_borne_push(damper, is_body, state, contact->arm, v3_scale(share * push, contact->normal),
                       fabsf(share) / own);
    float mobility = is_body ? kd_body_mobility(group, state).unlocked : group->shift[state].w;
    return -share * v3_dot(contact->normal, group->world->contents.settings.gravity) * group->h * group->h /
           mobility;
}

// A load that lasts moves a light particle by force h^2 / mass in every substep, and its other constraints
// are then out by as much. What is landing counts with its weight at once: with more substeps later, the
// spring that it had already sunk into would throw it.
static void note_hard_load(kd_group *group, const kd_contact *contact, float own, kd_load_damper *damper) {
    float most = 0, weight = contact->body == KD_NONE ? 0 : bear(group, contact, damper, contact->count, own);
    for (uint32_t i = 0; i < contact->count; i++)
        most = kd_maxf(group->shift[contact->states[i]].w, most);
    for (uint32_t i = 0; i < contact->count; i++) {
        float mobility = group->shift[contact->states[i]].w;
        if (mobility > 0 && KD_EASY_SOLID_MASS_RATIO * mobility < most &&
            !(kd_particle_of_state(group, contact->states[i])->flags & KD_ANCHOR))
            weight = kd_maxf(bear(group, contact, damper, i, own), weight);
    }
    float push =
        kd_maxf(weight, contact->loaded_until == group->substep ? kd_minf(contact->push, contact->load) : 0);
    for (uint32_t i = 0; i < contact->count; i++)
        group->deepest[contact->states[i]] = kd_maxf(group->deepest[contact->states[i]], own * push);
}

void kd_relax_contact(kd_group *group, kd_contact *contact, kd_overlap_shifts *parting,
                      kd_load_damper *damper) {
    float own = inverse_mass(group, contact);
    if (contact->push > 0) {
        note_slip(group, contact, own);
        take_back_speed(group, contact, own);
        kd_note_grip(group, contact, contact->push);
        if (contact->is_hard && own > 0)
            note_hard_load(group, contact, own, damper);
        contact->load = contact->push;
        contact->loaded_until = group->substep + 1;
    }
    for (uint32_t i = 0; contact->overlap > 0 && i < contact->count; i++) {
        uint32_t state = contact->states[i];
        float share = contact->shares[i] * group->shift[state].w / own;
        parting->shifts[state] = v3_add_scaled(
            parting->shifts[state], share * kd_minf(contact->overlap, parting->most), contact->normal);
        parting->is_shifted[state] |= share != 0;
        parting->any = true;
    }
    contact->push = contact->overlap = contact->spare_grip = 0;
}

// A pin owns no pair with a body.
void kd_report_contact(kd_group *group, const kd_contact *contact) {
    kd_contact_report report = contact->report;
    if (contact->loaded_until == group->substeps)
        report.pair.slip = kd_without_negative_zeros(contact->slip);
    if (contact->body != KD_NONE && inverse_mass(group, contact) == 0) {
        report.pair.a = contact->report.pair.b;
        report.pair.b = contact->report.pair.a;
        report.pair.parts[0] = 0;
        report.pair.parts[1] = contact->report.pair.parts[0];
        report.normal = v3_sub((kd_vec3){0}, report.normal);
        report.pair.impulse = v3_scale(-1, report.pair.impulse);
    }
    report.pair.impulse = kd_without_negative_zeros(report.pair.impulse);
    KD_PUSH(group->memory, group->reports, report);
    for (uint32_t i = 0; i < contact->count; i++)
        group->touches[contact->states[i]] |= !(report.pair.flags & KD_PAIR_SENSED);
}
