// a change of velocity then makes the bounce exact. Both act at the particle's centre or on the link's axis,
// since neither has a spin to take up angular momentum.
#include "world/collide/obstacles.h"
#include "world/rigid/coupling.h"

#define MOST_ROUNDS 4

// A solid's way through a substep, in the body's frame.
typedef struct passage {
    kd_approach approach;
    kd_vec3 from[2];
    kd_part part;
    const kd_brush *brush;
} passage;

static bool is_link(const kd_brush *brush) {
    return brush->movers[0] != brush->movers[1];
}

static kd_part part_of(const kd_world *world, const kd_brush *brush, kd_vec3 points[2 * KD_MOST_CORNERS]) {
    return kd_hull_part(world, kd_body_of_state(world, brush->state), brush->hull, points);
}

static void into_frame(const kd_brush *brush, const kd_vec4 *shifts, kd_vec2 shift, kd_vec2 turn,
                       kd_vec3 ends[2]) {
    kd_vec2 rotation = v2_rotate(turn, brush->rotation);
    for (int end = 0; end < 2; end++) {
        kd_vec2 moved = v2_sub(v2_of(shifts[brush->movers[end]].xyz), shift);
        ends[end] = v3_of(v2_unrotate(rotation, v2_add(brush->arms[end], moved)));
    }
}

static float clearance(const kd_brush *brush, const kd_vec3 ends[2]) {
    return kd_minf(v2_dot(brush->clear_normal, v2_of(ends[0])), v2_dot(brush->clear_normal, v2_of(ends[1]))) -
           brush->clear_level;
}

static kd_vec3 end_at(const passage *way, int end, float time) {
    return v3_add_scaled(way->from[end], time, way->approach.travel[1][end]);
}

static kd_gap gap_at(const passage *way, float time) {
    return is_link(way->brush) ? kd_segment_gap(&way->part, end_at(way, 0, time), end_at(way, 1, time))
                               : kd_point_gap(&way->part, end_at(way, 0, time));
}

static kd_separation separation_of(const kd_brush *brush, kd_gap gap) {
    return (kd_separation){gap.distance - brush->radius, gap.normal, {0, is_link(brush) ? gap.along : 0}};
}

static kd_separation separation(const void *context, float time) {
    const passage *way = context;
    return separation_of(way->brush, gap_at(way, time));
}

static passage begin_passage(const kd_world *world, const kd_coupling *all, const kd_brush *brush) {
    const kd_bearer *bearer = &all->bearers[brush->state];
    passage way = {.approach.slop = kd_slop(world), .brush = brush};
    into_frame(brush, world->step.before, bearer->shift_before, bearer->turn_before, way.from);
    return way;
}

// A convex hull lies wholly behind the plane through its nearest point, and that stays true.
static kd_separation measure(kd_brush *brush, const passage *way) {
    kd_gap gap = gap_at(way, 0);
    brush->clear_normal = v2_of(gap.normal);
    brush->clear_level = gap.distance > 0 ? v3_dot(gap.normal, gap.point) + brush->radius : INFINITY;
    return separation_of(brush, gap);
}

float kd_measure_brush(const kd_world *world, const kd_coupling *all, kd_brush *brush) {
    kd_vec3 points[2 * KD_MOST_CORNERS];
    passage way = begin_passage(world, all, brush);
    way.part = part_of(world, brush, points);
    return measure(brush, &way).distance;
}

bool kd_brush_is_near(const kd_world *world, kd_brush *brush, float range, kd_separation *at,
                      kd_vec3 *carry) {
    const kd_coupling *all = world->step.coupling;
    const kd_bearer *bearer = &all->bearers[brush->state];
    const kd_body_state *body = &world->step.rigid.states[brush->state];
    passage way = begin_passage(world, all, brush);
    range += world->step.h * (v2_length(body->velocity) + fabsf(body->spin) * bearer->reach);
    if (clearance(brush, way.from) > range)
        return false;
    kd_vec3 points[2 * KD_MOST_CORNERS];
    way.part = part_of(world, brush, points);
    *at = measure(brush, &way);
    kd_vec2 rotation = v2_rotate(bearer->turn_before, brush->rotation);
    brush->normal = v2_rotate(rotation, v2_of(at->normal));
    brush->along = at->along[1];
    brush->arm = v2_rotate(rotation, v2_of(v3_lerp(way.from[0], way.from[1], brush->along)));
    brush->in_chain = true;
    at->normal = v3_of(brush->normal);
    *carry = v3_of(v2_add_scaled(body->velocity, body->spin, v2_left(brush->arm)));
    return at->distance <= range;
}

kd_separation kd_brush_separation(const kd_world *world, const kd_brush *brush, const kd_vec3 further[2],
                                  float along) {
    const kd_body_state *body = &world->step.rigid.states[brush->state];
    kd_vec2 rotation = v2_rotate(body->turn, brush->rotation);
    kd_vec3 ends[2], points[2 * KD_MOST_CORNERS];
    into_frame(brush, world->step.shift, body->shift, body->turn, ends);
    for (int end = 0; end < 2; end++)
        ends[end] = v3_add(ends[end], v3_of(v2_unrotate(rotation, v2_of(further[is_link(brush) ? end : 0]))));
    kd_part part = part_of(world, brush, points);
    kd_gap gap = kd_is_at_end(along) ? kd_point_gap(&part, v3_lerp(ends[0], ends[1], along))
                                     : kd_segment_gap(&part, ends[0], ends[1]);
    gap.normal = v3_of(v2_rotate(rotation, v2_of(gap.normal)));
    return separation_of(brush, gap);
}

static float mobility_along(const kd_step *step, const kd_brush *brush, kd_vec2 direction) {
    kd_mobility body = step->rigid.mobility[brush->state];
    float first = step->shift[brush->movers[0]].w, last = step->shift[brush->movers[1]].w;
    float own = (1 - brush->along) * (1 - brush->along) * first + brush->along * brush->along * last;
    float lever = v2_cross(brush->arm, direction);
    return kd_maxf(own, KD_LEAST_LEVERAGE * (first + last)) + body.linear + body.angular * lever * lever;
}

// The push or impulse on the solid that parts them by `outward`, and takes from `slide` as much as Coulomb's
// law allows for that. Off the body's centre each of the two affects the other.
static kd_vec2 response(const kd_step *step, const kd_brush *brush, float outward, float slide) {
    kd_vec2 normal = brush->normal, tangent = v2_left(normal);
    float nn = mobility_along(step, brush, normal), tt = mobility_along(step, brush, tangent);
    float nt = step->rigid.mobility[brush->state].angular * v2_cross(brush->arm, normal) *
               v2_cross(brush->arm, tangent);
    float grip = brush->material.friction * kd_maxf(outward, 0);
    float stuck = -(slide + nt * outward / nn) / kd_maxf(tt - nt * nt / nn, KD_ROUNDING * tt);
    float most = grip / kd_maxf(nn + brush->material.friction * (stuck < 0 ? -nt : nt), nn / 2);
    float sideways = kd_clampf(stuck, -most, most);
    return v2_add_scaled(v2_scale((outward - nt * sideways) / nn, normal), sideways, tangent);
}

static void give_to_solid(const kd_step *step, const kd_brush *brush, kd_vec4 *values, kd_vec2 amount) {
    for (int end = 0; end < 2; end++) {
        uint32_t mover = brush->movers[end];
        float weight = (end ? brush->along : 1 - brush->along) * step->shift[mover].w;
        values[mover].xyz = v3_add_scaled(values[mover].xyz, weight, v3_of(amount));
    }
}

static kd_vec2 relative_velocity(const kd_step *step, const kd_brush *brush) {
    const kd_body_state *body = &step->rigid.states[brush->state];
    kd_vec3 own =
        v3_lerp(step->velocity[brush->movers[0]].xyz, step->velocity[brush->movers[1]].xyz, brush->along);
    return v2_sub(v2_of(own), v2_add_scaled(body->velocity, body->spin, v2_left(brush->arm)));
}

static void begin_meeting(const kd_world *world, kd_brush *brush, const kd_bearer *bearer,
                          const kd_clash *hit) {
    kd_vec3 centre =
        v3_lerp(v3_of(bearer->shift_before), v3_of(world->step.rigid.states[brush->state].shift), hit->time);
    kd_vec2 surface = v2_add_scaled(brush->arm, -brush->radius - hit->at.distance, brush->normal);
    kd_place origin = world->step.origin[world->roster.first_core + brush->state];
    brush->meeting.flags |= KD_TOUCH_FIRM;
    brush->meeting.point = kd_place_round(kd_place_add(origin, v3_add(centre, v3_of(surface))));
    brush->meeting.normal = v3_of(brush->normal);
    brush->meeting.speed = kd_maxf(brush->speed, 0);
}

static void press(kd_world *world, kd_bearer *bearer, kd_brush *brush, const passage *way,
                  const kd_clash *hit) {
    kd_step *step = &world->step;
    kd_vec2 rotation = v2_rotate(step->rigid.states[brush->state].turn, brush->rotation);
    float along = brush->along = hit->at.along[1];
    brush->normal = v2_rotate(rotation, v2_of(hit->at.normal));
    brush->arm =
        v2_rotate(rotation, v2_of(v3_lerp(end_at(way, 0, hit->time), end_at(way, 1, hit->time), along)));
    if (brush->push == 0)
        brush->speed = -v2_dot(brush->normal, relative_velocity(step, brush));
    if (!(brush->meeting.flags & KD_TOUCH_FIRM))
        begin_meeting(world, brush, bearer, hit);

    kd_vec3 travel = v3_lerp(way->approach.travel[1][0], way->approach.travel[1][1], along);
    float slide = v2_cross(v2_of(hit->at.normal), v2_of(travel)) * (hit->time < 1 ? 1 - hit->time : 1);
    kd_vec2 push = response(step, brush, hit->depth, slide);
    brush->push += v2_dot(push, brush->normal);
    give_to_solid(step, brush, step->shift, push);
    kd_push_body(step, brush->state, brush->arm, v2_scale(-1, push));
    if (step->rigid.mobility[brush->state].linear > 0 && !brush->in_chain)
        bearer->deepest = kd_maxf(bearer->deepest, hit->depth);
}

// Returns the depth of the push.
static float settle(kd_world *world, kd_coupling *all, kd_brush *brush) {
    const kd_step *step = &world->step;
    const kd_body_state *body = &step->rigid.states[brush->state];
    kd_vec3 to[2], points[2 * KD_MOST_CORNERS];
    passage way = begin_passage(world, all, brush);
    into_frame(brush, step->shift, body->shift, body->turn, to);
    float range = kd_touch_range(world);
    brush->near = brush->push > 0;
    if (clearance(brush, way.from) > range && clearance(brush, to) > range)
        return 0;

    way.part = part_of(world, brush, points);
    for (int end = 0; end < 2; end++)
        way.approach.travel[1][end] = v3_sub(to[end], way.from[end]);
    kd_separation at_first = measure(brush, &way);
    kd_clash hit = kd_find_hit(&way.approach, at_first, separation, &way);
    brush->near |= hit.depth > 0 || hit.at.distance <= range;

    // What was put down overlapping parts no faster than the settings allow.
    const kd_settings *settings = &world->contents.settings;
    float most = settings->parting_speed * settings->units_per_meter * step->h + 2 * way.approach.slop;
    if (all->bearers[brush->state].ballast > 0) // part of the push then stays with the body as speed
        most = kd_minf(most, KD_DEEP * kd_skin(world));
    hit.depth -= kd_maxf(-at_first.distance - most, 0);
    if (!(hit.depth > 0))
        return 0;
    press(world, &all->bearers[brush->state], brush, &way, &hit);
    return hit.depth;
}

void kd_hand_over_loads(kd_world *world, kd_coupling *all) {
    for (uint32_t i = 0; i < all->brushes.count; i++) {
        kd_brush *brush = &all->brushes.items[i];
        if (v2_dot(brush->load, brush->load) == 0)
            continue;
        if (!(brush->meeting.flags & KD_TOUCH_FIRM)) {
            brush->speed = -v2_dot(brush->normal, relative_velocity(&world->step, brush));
            begin_meeting(world, brush, &all->bearers[brush->state], &(kd_clash){.time = 1});
        }
        kd_push_body(&world->step, brush->state, brush->arm, v2_scale(-1, brush->load));
        brush->load = (kd_vec2){0};
    }
}

void kd_solve_brushes(kd_world *world, kd_coupling *all) {
    float deepest = INFINITY;
    for (int round = 0; round < MOST_ROUNDS && deepest > kd_slop(world); round++) {
        deepest = 0;
        for (uint32_t i = 0; i < all->brushes.count; i++)
            deepest = kd_maxf(deepest, settle(world, all, &all->brushes.items[i]));
    }
}

// The push left them with whatever speed it took to undo the overlap. This may take that back, but no more.
void kd_relax_brushes(kd_world *world, kd_coupling *all) {
    kd_step *step = &world->step;
    float least_bouncing = KD_LEAST_BOUNCING_SPEED * world->contents.settings.units_per_meter;
    for (uint32_t i = 0; i < all->brushes.count; i++) {
        kd_brush *brush = &all->brushes.items[i];
        if (brush->push > 0) {
            kd_vec2 velocity = relative_velocity(step, brush);
            float wanted = brush->speed > least_bouncing ? brush->material.restitution * brush->speed : 0;
            float given = brush->push * mobility_along(step, brush, brush->normal) / step->h;
            float outward = kd_maxf(wanted - v2_dot(velocity, brush->normal), -given);
            kd_vec2 impulse = response(step, brush, outward, v2_cross(brush->normal, velocity));
            give_to_solid(step, brush, step->velocity, impulse);
            kd_kick_body(step, brush->state, brush->arm, v2_scale(-1, impulse));
        }
        brush->push = 0;
    }
}
