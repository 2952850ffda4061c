#include "scene/kinds/world/inspect/crossing.h"

#define FAR_SIDE (-0.5f) // the cosine between the faces by which it came and went
#define BURIED_SKINS 10  // beyond its whole size
#define MOST_TURN 0.2f   // of an obstacle, over which a path in its frame is taken as straight
#define MOST_PIECES 32
#define HALVINGS 16
#define HOLE_OF_EDGE 0.6f // the radius of the hole between three particles, at most, over the longest edge

kd_vec3 encounter_travel(const encounter *pair) {
    kd_vec3 ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = kd_place_sub(thing_middle(pair->world, pair->mover, (float)i),
                               thing_frame(pair->world, pair->obstacle, (float)i).origin);
    return v3_sub(ends[1], ends[0]);
}

// How far to the side of its chord the path may have gone. A solid may have been struck from any side, and
// more than once; a sheet gives way along the path, which says nothing of a detour.
static float leeway(const encounter *pair) {
    kd_vec3 own = thing_swerve(pair->world, pair->mover, pair->dt);
    kd_vec3 other = thing_swerve(pair->world, pair->obstacle, pair->dt);
    if (is_sheet(pair->world, pair->obstacle))
        return v3_length(
            v3_cross(v3_sub(own, other), v3_unit_or(encounter_travel(pair), (kd_vec3){1, 0, 0})));
    return v3_length(own) + v3_length(other) + thing_swerve_of_turn(pair->world, pair->obstacle, pair->dt);
}

// Solids

static bool first_impact(const encounter *pair, kd_vec3 from, kd_vec3 to, float radius, kd_impact *first) {
    kd_box near = kd_box_grown(kd_box_between(from, to), radius);
    *first = (kd_impact){.time = INFINITY};
    kd_impact impact;
    for (part_walk walk = {0}; thing_next_part(pair->world, pair->obstacle, near, &walk);)
        if (kd_sphere_impact(&walk.part, from, v3_sub(to, from), radius, &impact) &&
            impact.time < first->time)
            *first = impact;
    return first->time <= 1;
}

static bool may_go_round(const encounter *pair, kd_vec3 from, kd_vec3 hit, kd_vec3 to) {
    kd_vec3 along = v3_unit_or(v3_sub(to, from), (kd_vec3){1, 0, 0});
    bool is_planar = kd_is_planar(pair->world);
    kd_vec3 aside = is_planar ? v3_of(v2_left(v2_of(along))) : v3_perpendicular(along);
    aside = v3_scale(leeway(pair) + kd_skin(pair->world), v3_unit_or(aside, aside));
    kd_impact impact;
    for (int way = 0; way < (is_planar ? 2 : 4); way++) {
        for (int quarters = 1; quarters <= 4; quarters *= 2) {
            kd_vec3 apex = v3_add_scaled(hit, (float)quarters / 4, aside);
            if (!first_impact(pair, from, apex, 0, &impact) && !first_impact(pair, apex, to, 0, &impact))
                return true;
        }
        aside = is_planar ? v3_scale(-1, aside) : v3_cross(along, aside);
    }
    return false;
}

static crossing cross_straight(const encounter *pair, kd_vec3 from, kd_vec3 to, entry *inside) {
    const kd_world *world = pair->world;
    kd_id solid = kd_id_of(world, pair->obstacle->kind, pair->obstacle->index);
    bool was_inside = inside->solid == solid;
    kd_impact in = {.normal = inside->normal}, out;
    if (!was_inside && !first_impact(pair, from, to, 0, &in))
        return CROSSING_NONE;
    float depth = thing_depth(world, pair->obstacle, to);
    if (!was_inside && in.time == 0 &&
        (depth == 0 || thing_depth(world, pair->obstacle, from) > kd_slop(world)))
        return CROSSING_NONE; // it was put there
    if (depth > 0) {
        if (!kd_world_has(world, inside->solid))
            *inside = (entry){solid, in.normal};
        bool is_buried = pair->obstacle->kind == KD_KIND_COLLIDER &&
                         depth > pair->mover->reach + BURIED_SKINS * kd_skin(world);
        return is_buried ? CROSSING_BURIED : CROSSING_NONE;
    }
    if (was_inside)
        inside->solid = 0;
    if (!first_impact(pair, to, from, was_inside ? kd_slop(world) : 0, &out) ||
        v3_dot(in.normal, out.normal) > FAR_SIDE)
        return CROSSING_NONE;
    return was_inside || !may_go_round(pair, from, v3_lerp(in.point, out.point, 0.5f), to) ? CROSSING_THROUGH
                                                                                           : CROSSING_NONE;
}

static kd_vec3 seen_from_obstacle(const encounter *pair, float alpha) {
    return kd_into_frame(thing_frame(pair->world, pair->obstacle, alpha),
                         thing_middle(pair->world, pair->mover, alpha));
}

crossing cross_solid(const encounter *pair, entry *inside) {
    int pieces = 1 + (int)kd_minf(thing_turn(pair->world, pair->obstacle) / MOST_TURN, MOST_PIECES);
    bool began_outside = !inside->solid;
    crossing found = CROSSING_NONE;
    kd_vec3 from = seen_from_obstacle(pair, 0);
    for (int i = 1; i <= pieces && found == CROSSING_NONE; i++) {
        kd_vec3 to = seen_from_obstacle(pair, (float)i / (float)pieces);
        found = cross_straight(pair, from, to, inside);
        from = to;
    }
    // The ends of pieces are only guessed, so to be inside at one proves nothing of a path that bent.
    bool is_guess = began_outside && pieces > 1 && leeway(pair) > pair->obstacle->reach / 2;
    return found == CROSSING_THROUGH && is_guess ? CROSSING_NONE : found;
}

// Sheets

bool is_sheet(const kd_world *world, const thing *one) {
    return one->kind == (kd_is_planar(world) ? KD_KIND_LINK : KD_KIND_OBJECT);
}

// The corners from the mover's middle, and which side of them that is on.
static bool is_in_front(const encounter *pair, float alpha, kd_vec3 corners[3]) {
    kd_place middle = thing_middle(pair->world, pair->mover, alpha);
    corners[2] = (kd_vec3){0, 0, 1}; // stays so for a link, and makes the volume an area
    for (uint32_t i = 0; i < pair->obstacle->corner_count; i++) {
        const kd_particle *corner = kd_particle_at(pair->world, pair->obstacle->corners[i]);
        corners[i] = v3_add_scaled(kd_place_sub(corner->position, middle), alpha - 1, corner->moved);
    }
    return v3_dot(v3_cross(corners[0], corners[1]), corners[2]) > 0;
}

// Whether a rope ends within this length of a link's end.
static bool ends_within(const kd_world *world, uint32_t link, uint32_t end, float length) {
    for (uint32_t hops = 0; length > 0 && hops < KD_TABLE(world, LINK)->live; hops++) {
        uint32_t next = KD_NONE;
        KD_FOR_EACH_LINK (other, world, end)
            if (other != link && kd_link_at(world, other)->flags & KD_LINK_COLLIDES)
                next = other;
        if (next == KD_NONE)
            return true;
        kd_place before = kd_particle_at(world, end)->position;
        link = next;
        end = kd_other_end(kd_link_at(world, link), end);
        length -= v3_length(kd_place_sub(kd_particle_at(world, end)->position, before));
    }
    return false;
}

static bool pierces_link(const encounter *pair, const kd_vec3 ends[2]) {
    if (v3_dot(ends[0], ends[1]) > 0)
        return false;
    float spare = leeway(pair) - pair->mover->radius;
    for (int i = 0; i < 2; i++)
        if (ends_within(pair->world, pair->obstacle->index, pair->obstacle->corners[i],
                        spare - v3_length(ends[i])))
            return false;
    return true;
}

// A rigid edge counts at its proper length, since a hole that it opens by stretching is a fault.
static float longest_edge(const encounter *pair, const kd_vec3 corners[3]) {
    float longest = 0;
    for (int i = 0; i < 3; i++) {
        const uint32_t *particles = pair->obstacle->corners;
        uint32_t link = kd_link_between(pair->world, particles[i], particles[(i + 1) % 3]);
        float length = v3_length(v3_sub(corners[i], corners[(i + 1) % 3]));
        if (link != KD_NONE && kd_link_at(pair->world, link)->compliance == 0)
            length = kd_minf(length, kd_link_at(pair->world, link)->max_length);
        longest = kd_maxf(longest, length);
    }
    return longest;
}

// Only a cloth's particles collide, so what fits between them may pass.
static bool pierces_triangle(const encounter *pair, const kd_vec3 corners[3]) {
    kd_vec3 normal = kd_triangle_normal(corners);
    for (int i = 0; i < 3; i++)
        if (v3_dot(v3_cross(corners[i], corners[(i + 1) % 3]), normal) <= 0)
            return false;
    float clearance = pair->mover->radius + pair->obstacle->radius;
    return HOLE_OF_EDGE * longest_edge(pair, corners) < clearance && leeway(pair) < 2 * clearance;
}

bool crosses_sheet(const encounter *pair) {
    kd_vec3 corners[3];
    bool began_in_front = is_in_front(pair, 0, corners);
    if (is_in_front(pair, 1, corners) == began_in_front)
        return false;
    float span[2] = {0, 1};
    for (int i = 0; i < HALVINGS; i++) {
        float middle = (span[0] + span[1]) / 2;
        span[is_in_front(pair, middle, corners) != began_in_front] = middle;
    }
    return kd_is_planar(pair->world) ? pierces_link(pair, corners) : pierces_triangle(pair, corners);
}
