// Restitution between bodies. Each impact is a collision of two bodies alone, in the substep in which they
// would meet, and one may set off the next. So momentum is kept, energy never grows, and a blow runs down a
// row of balls to the last. These impulses take no part in warm starting.
#include "world/rigid/impulses.h"

#include "world/check.h"
#include "world/state.h"

// What is still closing after this many sweeps meets without a bounce.
#define MOST_ROUNDS 32

kd_status kd_list_bounces(kd_step *step, kd_bounces *bounces) {
    const kd_rigid_step *rigid = &step->rigid;
    uint32_t count = bounces->count;
    if (count == 0)
        return KD_OK;
    *bounces = (kd_bounces){.manifolds = KD_TAKE(&step->memory, uint32_t, count),
                            .kick = KD_TAKE(&step->memory, kd_twist, rigid->state_count),
                            .struck_in = KD_TAKE(&step->memory, uint32_t, rigid->state_count)};
    if (step->memory.failed)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < rigid->manifolds.count; i++)
        if (rigid->manifolds.items[i].restitution > 0)
            bounces->manifolds[bounces->count++] = i;
    kd_note_motion_before_kick(step, bounces);
    return KD_OK;
}

void kd_note_motion_before_kick(const kd_step *step, kd_bounces *bounces) {
    for (uint32_t i = 0; bounces->count > 0 && i < step->rigid.state_count; i++)
        bounces->kick[i] = kd_twist_of(&step->rigid.states[i]);
}

typedef struct impact {
    kd_manifold *manifold;
    kd_body_state *body[2];
    kd_mobility mobility[2];
} impact;

static float speed_along(const impact *hit, const kd_manifold_point *point, kd_vec2 direction) {
    return v2_dot(direction, kd_velocity_at(point, kd_twist_of(hit->body[0]), kd_twist_of(hit->body[1])));
}

static float gap_at(const impact *hit, const kd_manifold_point *point) {
    kd_twist a = {hit->body[0]->shift, hit->body[0]->angle}, b = {hit->body[1]->shift, hit->body[1]->angle};
    return point->separation + v2_dot(hit->manifold->normal, kd_velocity_at(point, a, b));
}

static void strike(const impact *hit, const kd_manifold_point *point, float size, kd_vec2 direction) {
    for (int side = 0; side < 2; side++) {
        kd_body_state *body = hit->body[side];
        kd_vec2 impulse = v2_scale(side == 0 ? -size : size, direction);
        body->velocity = v2_add_scaled(body->velocity, hit->mobility[side].linear, impulse);
        body->spin += hit->mobility[side].angular * v2_cross(point->arms[side], impulse);
    }
}

// The impulses that add `wanted` to the speeds of parting. A face that lands flat needs both at once.
static void share_blow(const impact *hit, const float wanted[2], float blows[2]) {
    const kd_manifold_point *points = hit->manifold->points;
    kd_vec2 normal = hit->manifold->normal;
    if (wanted[0] > 0 && wanted[1] > 0) {
        float k00 = kd_response(hit->mobility, normal, &points[0], &points[0]);
        float k01 = kd_response(hit->mobility, normal, &points[0], &points[1]);
        float k11 = kd_response(hit->mobility, normal, &points[1], &points[1]);
        float determinant = k00 * k11 - k01 * k01;
        if (determinant > 1e-4f * k00 * k11) {
            blows[0] = (k11 * wanted[0] - k01 * wanted[1]) / determinant;
            blows[1] = (k00 * wanted[1] - k01 * wanted[0]) / determinant;
            if (blows[0] >= 0 && blows[1] >= 0)
                return;
        }
    }
    int faster = wanted[1] > wanted[0];
    blows[faster] = wanted[faster] / kd_response(hit->mobility, normal, &points[faster], &points[faster]);
    blows[!faster] = 0;
}

static void rub(const impact *hit, const kd_manifold_point *point, float blow) {
    kd_vec2 tangent = v2_left(hit->manifold->normal);
    float to_stick = -speed_along(hit, point, tangent) / kd_response(hit->mobility, tangent, point, point);
    float most = hit->manifold->friction * blow;
    strike(hit, point, to_stick > most ? most : to_stick < -most ? -most : to_stick, tangent);
}

// They leave with a share of the speed at which they came, which is that before the kick: with a restitution
// of 1, the path up is then the path down.
static bool bounce(const impact *hit, const kd_twist *kick, float least_speed, float h) {
    kd_manifold *manifold = hit->manifold;
    kd_vec2 normal = manifold->normal;
    float wanted[2] = {0, 0}, blows[2], fastest = 0;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        const kd_manifold_point *point = &manifold->points[i];
        float closing = -speed_along(hit, point, normal);
        if (closing <= least_speed || gap_at(hit, point) > closing * h)
            continue;
        kd_vec2 kicked = kd_velocity_at(point, kick[manifold->states[0]], kick[manifold->states[1]]);
        float came = closing + v2_dot(normal, kicked);
        if (came > least_speed) {
            wanted[i] = closing + manifold->restitution * came;
            fastest = came > fastest ? came : fastest;
        }
    }
    if (fastest == 0 || hit->mobility[0].linear + hit->mobility[1].linear == 0)
        return false;
    share_blow(hit, wanted, blows);
    for (uint32_t i = 0; i < manifold->point_count; i++)
        strike(hit, &manifold->points[i], blows[i], normal);
    rub(hit, &manifold->points[blows[1] > blows[0]], blows[0] + blows[1]);
    manifold->approach = fastest > manifold->approach ? fastest : manifold->approach;
    return true;
}

void kd_bounce_bodies(kd_world *world, kd_bounces *bounces) {
    const kd_rigid_step *rigid = &world->step.rigid;
    for (uint32_t i = 0; bounces->count > 0 && i < rigid->state_count; i++) {
        kd_twist now = kd_twist_of(&rigid->states[i]), *kick = &bounces->kick[i];
        *kick = (kd_twist){v2_sub(now.velocity, kick->velocity), now.spin - kick->spin};
        bounces->struck_in[i] = 0;
    }
    float least_speed = KD_LEAST_BOUNCING_SPEED * world->contents.settings.units_per_meter;
    bool any = true;
    for (uint32_t round = 1; round <= MOST_ROUNDS && any; round++) {
        any = false;
        for (uint32_t i = 0; i < bounces->count; i++) { // to and fro, to follow a blow in either direction
            kd_manifold *manifold =
                &rigid->manifolds.items[bounces->manifolds[round % 2 ? i : bounces->count - 1 - i]];
            uint32_t a = manifold->states[0], b = manifold->states[1];
            if (bounces->struck_in[a] + 1 < round && bounces->struck_in[b] + 1 < round)
                continue;
            impact hit = {
                manifold, {&rigid->states[a], &rigid->states[b]}, {rigid->mobility[a], rigid->mobility[b]}};
            if (bounce(&hit, bounces->kick, least_speed, world->step.h)) {
                bounces->struck_in[a] = bounces->struck_in[b] = round;
                any = true;
            }
        }
    }
}
