#include "world/rigid/impact.h"

#include "world/solver/body_access.h"
#include "world/solver/restitution.h"

#define SAME_NORMAL 0.99999f
#define SINGULAR                                                                                             \
    1e-11 // a share of the trace, which stands in where the points or the locks leave no response

// Side 0 is a, and side 1 is b.
typedef struct meeting {
    const kd_contact_solver *solver;
    kd_group *group;
    const uint32_t *states;
    kd_vec3 normal, tangents[2];
    kd_twist twists[2], kicks[2], moves[2];
} meeting;

static kd_twist kick_of(const kd_group *group, const float *kicks, uint32_t state) {
    if (state >= group->bodies.free_count)
        return (kd_twist){0};
    const float *own = kicks + (size_t)kd_rates_of_state(group) * state;
    return group->bodies.spatial ? (kd_twist){{own[0], own[1], own[2]}, {own[3], own[4], own[5]}}
                                 : (kd_twist){{own[0], own[1], 0}, {0, 0, own[2]}};
}

static kd_vec3 relative_at(const kd_twist *twists, const kd_vec3 *arms) {
    return v3_sub(v3_add(twists[1].velocity, v3_cross(twists[1].spin, arms[1])),
                  v3_add(twists[0].velocity, v3_cross(twists[0].spin, arms[0])));
}

static float unearned_speed(const meeting *both, const kd_vec3 *arms) {
    const kd_group *group = both->group;
    if (both->states[0] >= group->bodies.free_count)
        return 0;
    float a = kd_body_mobility(group, both->states[0]).unlocked,
          b = kd_body_mobility(group, both->states[1]).unlocked;
    int light = b > a;
    const kd_twist *twist = &both->twists[light];
    float speed = v3_dot(both->normal, v3_add(twist->velocity, v3_cross(twist->spin, arms[light])));
    return kd_unearned_speed(light ? -speed : speed, kd_minf(a, b) / kd_maxf(a, b));
}

static void list_points(const meeting *both, const kd_contact_entry *entry, kd_bounce *impact) {
    const kd_contact_solver *solver = both->solver;
    int count = (int)entry->contact->point_count;
    kd_point_view views[KD_MOST_POINTS];
    float load = 0, pressing = kd_maxf(fabsf(v3_dot(both->kicks[0].velocity, both->normal)),
                                       fabsf(v3_dot(both->kicks[1].velocity, both->normal)));
    for (int i = 0; i < count; i++) {
        views[i] = solver->lane_type->point(solver, entry, i);
        load += views[i].impulse;
    }
    for (int i = 0; i < count && impact->count < KD_MOST_BOUNCE_POINTS; i++) {
        kd_bounce_point point = {entry, i};
        kd_find_contact_arms(entry->contact, !both->group->bodies.spatial, i, point.arms);
        float closing = -v3_dot(both->normal, relative_at(both->twists, point.arms));
        if (closing <= solver->least_bouncing_speed ||
            closing * views[i].mass <= KD_LEAST_BLOW_OVER_LOAD * load ||
            *views[i].separation + v3_dot(both->normal, relative_at(both->moves, point.arms)) >
                closing * both->group->h)
            continue;
        point.came = closing + v3_dot(both->normal, relative_at(both->kicks, point.arms));
        point.leaving = entry->contact->restitution * point.came;
        point.wanted = closing + point.leaving;
        if (!kd_bounces_at(both->group, entry->contact->restitution, point.came, pressing))
            continue;
        point.earned =
            solver->bounces.least_speeds ? kd_maxf(1 - unearned_speed(both, point.arms) / point.came, 0) : 1;
        impact->points[impact->count++] = point;
    }
}

bool kd_have_same_sides(const kd_contact_entry *a, const kd_contact_entry *b) {
    return a->states[1] == b->states[1] &&
           (a->contact->pair.a == b->contact->pair.a ||
            (a->key.partner_kind == KD_CONTACT_FIXED && b->key.partner_kind == KD_CONTACT_FIXED));
}

static void list_neighbours(const meeting *both, const kd_contact_entry *entry, kd_bounce *impact) {
    const kd_contact_entry *other = entry;
    while (other > both->solver->entries && kd_have_same_sides(entry, other - 1))
        other--;
    for (; kd_have_same_sides(entry, other); other++)
        if (other != entry && other->key.bounces &&
            v3_dot(other->contact->normal, both->normal) > SAME_NORMAL)
            list_points(both, other, impact);
}

// The points lie in a plane. So a blow at (u, v) is the impulses (1, u, v): one along the normal at the first
// point, and two that tilt. Matrices are symmetric, and in those terms.

static kd_double3 times(const kd_double3 matrix[3], kd_double3 v) {
    return (kd_double3){d3_dot(matrix[0], v), d3_dot(matrix[1], v), d3_dot(matrix[2], v)};
}

static void add_response(const meeting *both, const kd_vec3 arms[2], float size, kd_double3 response[3]) {

    for (int side = 0; side < 2; side++) {
        kd_mobility mobility = kd_body_mobility(both->group, both->states[side]);
        const kd_axes levers = {{v3_cross(arms[side], both->normal),
                                 v3_scale(size, v3_cross(both->tangents[0], both->normal)),
                                 v3_scale(size, v3_cross(both->tangents[1], both->normal))}};
        for (int i = 0; i < 3; i++)
            response[i] = d3_add_scaled(
                response[i], 1,
                kd_place_of(kd_into_axes(&levers, kd_tensor_times(&mobility.angular, levers.of[i]))));
        response[0].x += v3_dot(both->normal, v3_multiply(mobility.linear, both->normal));
    }
}

// The blows are `slope` . (1, u, v), as under a stiff plate, and come as near as they can to the wanted
// speeds.
static kd_double3 fit_blows(const kd_bounce *impact, const kd_double3 *places, uint32_t pressing,
                            const kd_double3 response[3]) {
    kd_double3 spread[3] = {{0}}, wanted = {0}, m[3];
    for (uint32_t left = pressing; left; left &= left - 1) {
        kd_double3 place = places[kd_lowest_bit(left)];
        spread[0] = d3_add_scaled(spread[0], 1, place);
        spread[1] = d3_add_scaled(spread[1], place.y, place);
        spread[2] = d3_add_scaled(spread[2], place.z, place);
        wanted = d3_add_scaled(wanted, impact->points[kd_lowest_bit(left)].wanted, place);
    }
    for (int i = 0; i < 3; i++)
        m[i] = times(spread, times(response, spread[i]));
    double least = SINGULAR * (m[0].x + m[1].y + m[2].z);
    m[0].x += least;
    m[1].y += least;
    m[2].z += least;
    // Elimination, since a determinant would be lost in rounding.
    double second = m[1].x / m[0].x, third = m[2].x / m[0].x;
    m[1] = d3_add_scaled(m[1], -second, m[0]);
    m[2] = d3_add_scaled(m[2], -third, m[0]);
    wanted = (kd_double3){wanted.x, wanted.y - second * wanted.x, wanted.z - third * wanted.x};
    double last = m[2].y / m[1].y, z = (wanted.z - last * wanted.y) / (m[2].z - last * m[1].z),
           y = (wanted.y - m[1].z * z) / m[1].y;
    return (kd_double3){(wanted.x - m[0].y * y - m[0].z * z) / m[0].x, y, z};
}

// A face that lands flat needs all its points at once. One that would have to pull is left out.
static void share_blow(const meeting *both, kd_bounce *impact) {
    kd_bounce_point *points = impact->points;
    kd_double3 places[KD_MOST_BOUNCE_POINTS], response[3] = {{0}};
    float size = kd_skin(both->group->world);
    for (uint32_t i = 1; i < impact->count; i++)
        size = kd_maxf(v3_largest(v3_sub(points[i].arms[1], points[0].arms[1])), size);
    for (uint32_t i = 0; i < impact->count; i++) {
        kd_vec3 off = v3_sub(points[i].arms[1], points[0].arms[1]);
        places[i] =
            (kd_double3){1, v3_dot(off, both->tangents[0]) / size, v3_dot(off, both->tangents[1]) / size};
    }
    uint32_t pressing = UINT32_MAX >> (KD_MOST_BOUNCE_POINTS - impact->count);
    add_response(both, points[0].arms, size, response);
    while (pressing & (pressing - 1)) {
        kd_double3 slope = fit_blows(impact, places, pressing, response);
        uint32_t least = kd_lowest_bit(pressing);
        for (uint32_t i = 0; i < impact->count; i++) {
            points[i].blow = pressing >> i & 1 ? (float)d3_dot(slope, places[i]) : 0;
            least = pressing >> i & 1 && points[i].blow < points[least].blow ? i : least;
        }
        if (points[least].blow >= 0)
            return;
        points[least].blow = 0;
        pressing &= ~(1u << least);
    }
    uint32_t only = kd_lowest_bit(pressing);
    points[only].blow = (float)(points[only].wanted / d3_dot(places[only], times(response, places[only])));
}

static void apply(meeting *both, const kd_vec3 arms[2], kd_vec3 impulse) {
    for (int side = both->states[0] >= both->group->bodies.free_count; side < 2; side++) {
        kd_apply_body_impulse(both->group, both->states[side], arms[side], v3_scale(side ? 1 : -1, impulse));
        both->twists[side] = kd_body_twist(both->group, both->states[side]);
    }
}

// The impulse that would stop the sliding there, but no longer than `most`.
static kd_vec3 friction_at(const meeting *both, const kd_vec3 arms[2], kd_vec3 belt, float most) {
    const kd_vec3 *along = both->tangents;
    kd_vec3 response[2], lack = v3_sub(belt, relative_at(both->twists, arms));
    for (int i = 0; i < 2; i++)
        response[i] = v3_add(kd_body_response(both->group, both->states[0], arms[0], along[i]),
                             kd_body_response(both->group, both->states[1], arms[1], along[i]));
    double uu = v3_dot(response[0], along[0]), uv = v3_dot(response[0], along[1]),
           vv = v3_dot(response[1], along[1]);
    double u = v3_dot(lack, along[0]), v = v3_dot(lack, along[1]), whole = uu * vv - uv * uv;
    if (!(whole > 0))
        return (kd_vec3){0};
    kd_vec3 impulse = v3_add_scaled(v3_scale((float)((vv * u - uv * v) / whole), along[0]),
                                    (float)((uu * v - uv * u) / whole), along[1]);
    return v3_scale(v3_length(impulse) > most ? most / v3_length(impulse) : 1, impulse);
}

bool kd_strike(const kd_contact_solver *solver, const kd_contact_entry *entry, const float *kicks,
               kd_bounce *impact) {
    const kd_body_contact *contact = entry->contact;
    meeting both = {solver, solver->group, entry->states, contact->normal};
    for (int side = 0; side < 2; side++) {
        uint32_t state = entry->states[side];
        both.twists[side] = kd_body_twist(both.group, state);
        both.kicks[side] = kick_of(both.group, kicks, state);
        both.moves[side] = (kd_twist){kd_body_shift(both.group, state), kd_body_angle(both.group, state)};
    }
    impact->count = 0;
    list_points(&both, entry, impact);
    if (impact->count == 0)
        return false;
    list_neighbours(&both, entry, impact);
    both.tangents[0] = both.group->bodies.spatial ? ((const kd_spatial_contact *)contact)->tangent
                                                  : v3_of(v2_left(v2_of(both.normal)));
    both.tangents[1] = v3_cross(both.normal, both.tangents[0]);
    share_blow(&both, impact);
    const kd_bounce_point *first = impact->points, *end = first + impact->count;
    float blow = 0;
    for (const kd_bounce_point *point = first; point < end; point++)
        blow += point->blow;
    if (!(blow > 0))
        return false;
    kd_vec3 off = {0};
    for (const kd_bounce_point *point = first; point < end; point++)
        off = v3_add_scaled(off, point->blow / blow, v3_sub(point->arms[1], first->arms[1]));
    const kd_vec3 arms[] = {v3_add(first->arms[0], off), v3_add(first->arms[1], off)};
    apply(&both, arms, v3_scale(blow, both.normal));
    kd_vec3 friction = friction_at(&both, arms, contact->pair.belt, contact->friction * blow);
    apply(&both, arms, friction);
    for (const kd_bounce_point *point = first; point < end; point++)
        solver->lane_type->tally(solver, point->entry, point->blow, v3_scale(point->blow / blow, friction),
                                 point->came);
    return true;
}
