#include "world/collide/contact.h"

static void add_movers(const kd_world *world, kd_contact *contact, const kd_solid *solid) {
    for (int i = 0; i <= kd_is_capsule(solid); i++)
        contact->movers[contact->count++] = world->roster.mover_of[solid->ends[i]];
}

kd_contact kd_make_contact(const kd_world *world, const kd_solid *a, const kd_solid *b) {
    kd_contact contact = {.material = kd_solid_source(world, b)->material, .meeting.b = b->thing};
    add_movers(world, &contact, b);
    if (a) {
        add_movers(world, &contact, a);
        contact.material = kd_mix_materials(contact.material, kd_solid_source(world, a)->material);
        contact.meeting.a = a->thing;
    }
    return contact;
}

static void share_out(kd_contact *contact, const float along[2]) {
    uint32_t of_b = kd_thing_kind(contact->meeting.b) == KD_KIND_LINK ? 2 : 1;
    contact->shares[0] = 1 - along[1];
    contact->shares[1] = along[1];
    contact->shares[of_b] = along[0] - 1;
    contact->shares[of_b + 1] = -along[0];
}

static float inverse_mass(const kd_step *step, const kd_contact *contact) {
    float sum = 0, plain = 0;
    for (uint32_t i = 0; i < contact->count; i++) {
        sum += contact->shares[i] * contact->shares[i] * step->shift[contact->movers[i]].w;
        plain += step->shift[contact->movers[i]].w;
    }
    return kd_maxf(sum, KD_LEAST_LEVERAGE * plain);
}

static kd_vec3 relative(const kd_contact *contact, const kd_vec4 *values) {
    kd_vec3 sum = {0};
    for (uint32_t i = 0; i < contact->count; i++)
        sum = v3_add_scaled(sum, contact->shares[i], values[contact->movers[i]].xyz);
    return sum;
}

static kd_vec3 relative_travel(const kd_step *step, const kd_contact *contact) {
    kd_vec3 sum = v3_scale(-step->h, contact->carry);
    for (uint32_t i = 0; i < contact->count; i++) {
        uint32_t mover = contact->movers[i];
        sum = v3_add_scaled(sum, contact->shares[i], v3_sub(step->shift[mover].xyz, step->before[mover].xyz));
    }
    return sum;
}

// Changes the relative shift or velocity by `outward` along the normal, and takes from `slide` as much as
// Coulomb's law allows for that.
static void correct(const kd_step *step, const kd_contact *contact, kd_vec4 *values, float mass,
                    float outward, kd_vec3 slide) {
    slide = v3_add_scaled(slide, -v3_dot(slide, contact->normal), contact->normal);
    float grip = contact->material.friction * kd_maxf(outward, 0), square = v3_dot(slide, slide);
    float stopped = square > grip * grip ? grip / sqrtf(square) : grip > 0 ? 1.0f : 0.0f;
    kd_vec3 change = v3_add_scaled(v3_scale(outward, contact->normal), -stopped, slide);
    for (uint32_t i = 0; i < contact->count; i++) {
        uint32_t mover = contact->movers[i];
        float weight = contact->shares[i] * step->shift[mover].w * mass;
        if (weight != 0)
            values[mover].xyz = v3_add_scaled(values[mover].xyz, weight, change);
    }
}

static void begin_meeting(const kd_step *step, kd_contact *contact, const kd_clash *hit, float radius) {
    uint32_t first = contact->movers[0], last = contact->movers[hit->at.along[1] > 0];
    kd_vec3 from = v3_lerp(step->before[first].xyz, step->shift[first].xyz, hit->time);
    kd_vec3 to = v3_lerp(step->before[last].xyz, step->shift[last].xyz, hit->time);
    kd_vec3 core = v3_lerp(from, v3_add(to, kd_gap_at_start(step, first, last)), hit->at.along[1]);
    kd_vec3 surface = v3_add_scaled(core, -radius - hit->at.distance, contact->normal);
    contact->meeting.flags |= KD_TOUCH_FIRM;
    contact->meeting.point = kd_place_round(kd_place_add(step->origin[first], surface));
    contact->meeting.normal = contact->normal;
    contact->meeting.speed = kd_maxf(contact->speed, 0);
}

void kd_press(kd_step *step, kd_contact *contact, const kd_clash *hit, float radius) {
    share_out(contact, hit->at.along);
    contact->normal = hit->at.normal;
    contact->speed = v3_dot(contact->normal, v3_sub(contact->carry, relative(contact, step->velocity)));
    if (!(contact->meeting.flags & KD_TOUCH_FIRM))
        begin_meeting(step, contact, hit, radius);
    if (contact->meeting.flags & KD_TOUCH_SENSED)
        return;
    contact->overlap = hit->overlap;
    if (hit->depth <= 0)
        return;
    float mass = 1 / inverse_mass(step, contact);
    contact->push += mass * hit->depth;
    correct(step, contact, step->shift, mass, hit->depth, relative_travel(step, contact));
}

// The push left them with whatever speed it took to undo the overlap. This may take that back, but no more.
static void rebound(kd_world *world, const kd_contact *contact, float mass) {
    kd_step *step = &world->step;
    bool bounces = contact->speed > KD_LEAST_BOUNCING_SPEED * world->contents.settings.units_per_meter;
    kd_vec3 velocity = v3_sub(relative(contact, step->velocity), contact->carry);
    float wanted = bounces ? contact->material.restitution * contact->speed : 0;
    float outward = kd_maxf(wanted - v3_dot(velocity, contact->normal), -contact->push / (mass * step->h));
    correct(step, contact, step->velocity, mass, outward, velocity);
}

void kd_relax_contact(kd_world *world, kd_contact *contact, kd_easing *easing) {
    float mass = 1 / inverse_mass(&world->step, contact);
    if (contact->push > 0)
        rebound(world, contact, mass);
    for (uint32_t i = 0; contact->overlap > 0 && i < contact->count; i++) {
        uint32_t mover = contact->movers[i];
        float share = contact->shares[i] * world->step.shift[mover].w * mass;
        easing->shifts[mover] = v3_add_scaled(
            easing->shifts[mover], share * kd_minf(contact->overlap, easing->most), contact->normal);
        easing->any = true;
    }
    contact->push = contact->overlap = 0;
}

bool kd_report_contact(kd_step *step, const kd_contact *contact) {
    if (!KD_ROOM(&step->memory, step->meetings, 1))
        return false;
    step->meetings.items[step->meetings.count++] = contact->meeting;
    for (uint32_t i = 0; i < contact->count; i++)
        step->touching[contact->movers[i]] |= !(contact->meeting.flags & KD_TOUCH_SENSED);
    return true;
}
