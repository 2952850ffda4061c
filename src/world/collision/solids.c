#include "world/collision/solids.h"
#include "world/store/movers.h"

// 0 if it is loose, or its object collides with itself.
static uint32_t object_family(const kd_world *world, kd_thing solid) {
    uint32_t owner = kd_slot_of(world, solid)->owner;
    return owner == KD_NONE || kd_object_at(world, owner)->flags & KD_OBJECT_SELF_COLLIDES ? 0 : owner + 1;
}

// A filter's group is a family too, and mostly the larger.
static uint32_t family_of(const kd_world *world, kd_thing solid, uint32_t particle) {
    uint32_t group = (uint32_t)kd_particle_at(world, particle)->filter.group;
    return group > 0 && group <= UINT32_MAX - KD_MOST_THINGS - 1 ? KD_MOST_THINGS + group
                                                                 : object_family(world, solid);
}

static const kd_link *link_of(const kd_world *world, const kd_edge *edge) {
    return kd_link_at(world, kd_thing_index(edge->constraint));
}

void kd_count_colliding_link(kd_world *world, const kd_link *link, int change) {
    for (int end = 0; end < 2 && link->flags & KD_LINK_COLLIDES; end++) {
        kd_node_cache *cache = kd_particle_cache(world, link->ends[end]);
        cache->colliding_links += (uint32_t)change;
        cache->link_radius = cache->colliding_links > 0 ? -1 : 0;
    }
}

static float thickest_link(const kd_world *world, kd_thing particle) {
    kd_node_cache *cache = kd_node_cache_of(world, particle);
    if (cache->link_radius < 0) {
        cache->link_radius = 0;
        KD_FOR_EACH_EDGE (edge, world, particle, KD_LINK_EDGES)
            if (link_of(world, edge)->flags & KD_LINK_COLLIDES)
                cache->link_radius = kd_maxf(link_of(world, edge)->radius, cache->link_radius);
    }
    return cache->link_radius;
}

static bool is_of_surface(const kd_world *world, const kd_particle *particle) {
    return particle->slot.owner != KD_NONE && kd_object_at(world, particle->slot.owner)->triangle_count > 0;
}

// A particle is as thick as its thickest link; and if no thicker, that link meets other solids for it.
kd_solid kd_solid_of(const kd_world *world, kd_thing thing) {
    uint32_t index = kd_thing_index(thing);
    if (kd_thing_kind(thing) == KD_KIND_LINK) {
        const kd_link *link = kd_link_at(world, index);
        return (kd_solid){thing,
                          {link->ends[0], link->ends[1], link->ends[0]},
                          kd_maxf(link->radius, kd_skin(world)),
                          family_of(world, thing, link->ends[0]),
                          2,
                          KD_SOLID_THICK,
                          true};
    }
    const kd_particle *particle = kd_particle_at(world, index);
    float covered = thickest_link(world, thing);
    kd_solid_role role =
        particle->radius > covered ? KD_SOLID_THICK
        : kd_particle_cache(world, index)->colliding_links > 0 || is_of_surface(world, particle)
            ? KD_SOLID_COVERED
            : KD_SOLID_THIN;
    return (kd_solid){thing,
                      {index, index, index},
                      kd_maxf(kd_maxf(particle->radius, covered), kd_skin(world)),
                      family_of(world, thing, index),
                      1,
                      (uint8_t)role,
                      true};
}

// It is as thick as its thinnest corner. But in an object that collides with itself the corners keep the
// layers apart, and a triangle only has to stop what would slip between them.
bool kd_triangle_solid(const kd_world *world, uint32_t object, uint32_t index, kd_solid *triangle) {
    const uint32_t *members = kd_object_triangles(world, object) + 3 * (size_t)index;
    uint32_t corners[3], first = 0;
    float radius = INFINITY, skin = kd_skin(world);
    for (uint32_t i = 3; i-- > 0;) {
        if ((corners[i] = kd_object_member(world, kd_object_particles(world, object)[members[i]])) == KD_NONE)
            return false;
        radius = kd_minf(kd_particle_at(world, corners[i])->radius, radius);
        first = kd_particle_at(world, corners[i])->flags & KD_PINNED ? first : i;
    }
    bool self_collides = kd_object_at(world, object)->flags & KD_OBJECT_SELF_COLLIDES;
    kd_thing thing = kd_particle_thing(corners[first]);
    *triangle =
        (kd_solid){thing,
                   {corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3]},
                   self_collides ? kd_clampf(radius / 2, 2 * kd_slop(world), skin) : kd_maxf(radius, skin),
                   family_of(world, thing, corners[first]),
                   3,
                   KD_SOLID_THICK,
                   true};
    return true;
}

bool kd_is_whole(const kd_world *world, const kd_solid *triangle) {
    return kd_is_laced(world, triangle->ends[0], triangle->ends[1], triangle->ends[2]);
}

// Particles that have different plans are in different assemblies.
static bool are_neighbours(const kd_world *world, uint32_t a, uint32_t b) {
    uint32_t plan = kd_particle_cache(world, a)->plan, other = kd_particle_cache(world, b)->plan;
    return (plan == other || !plan || !other) && (a == b || kd_are_linked(world, a, b));
}

bool kd_solids_may_meet(const kd_world *world, const kd_solid *a, const kd_solid *b) {
    if (!kd_filters_meet(kd_solid_source(world, a)->filter, kd_solid_source(world, b)->filter))
        return false;
    if ((a->family | b->family) > KD_MOST_THINGS && object_family(world, a->thing) &&
        object_family(world, a->thing) == object_family(world, b->thing))
        return false;
    uint32_t owner = kd_solid_source(world, a)->slot.owner;
    bool on_one_surface = (a->count == 3 || b->count == 3) && owner == kd_solid_source(world, b)->slot.owner;
    if (on_one_surface && a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            if (on_one_surface ? a->ends[i] == b->ends[j] : are_neighbours(world, a->ends[i], b->ends[j]))
                return false;
    return true;
}

static bool is_anchor_of(const kd_particle *particle, kd_thing body) {
    return particle->flags & KD_ANCHOR && kd_body_thing(particle->anchor_body) == body;
}

// Whether it lies deep in its body, beside that or its own links.
static bool is_buried(const kd_world *world, kd_thing anchor) {
    const kd_particle *particle = kd_node_of(world, anchor);
    const kd_geometry *geometry = kd_geometry_of(world, kd_body_at(world, particle->anchor_body));
    float depth = 0, room = kd_extent_of(world, kd_body_at(world, particle->anchor_body))->inner_radius / 4;
    KD_FOR_EACH_PART (item, geometry, kd_aabb_between(particle->anchor_arm, particle->anchor_arm)) {
        kd_part part = kd_geometry_part(geometry, item);
        depth = kd_maxf(-kd_point_distance(&part, particle->anchor_arm).distance, depth);
    }
    KD_FOR_EACH_EDGE (edge, world, anchor, KD_LINK_EDGES)
        room = kd_minf(link_of(world, edge)->max_length / 2 - link_of(world, edge)->radius, room);
    return depth > kd_maxf(room, KD_PUT_DOWN_DEPTH_IN_SKINS * kd_skin(world));
}

// Whether an unbranched run of links, which begins with this edge, reaches a particle within a length.
static bool leads_to(const kd_world *world, const kd_edge *edge, kd_thing particle, float length) {
    for (int links = 0; length > 0 && links < KD_MOST_BURIED_LINKS; links++) {
        kd_thing next = kd_next_node(world, edge), link = edge->constraint;
        if (next == particle || kd_node_cache_of(world, next)->degrees[KD_LINK_EDGES] != 2)
            return next == particle;
        length -= link_of(world, edge)->max_length;
        KD_FOR_EACH_EDGE (other, world, next, KD_LINK_EDGES)
            edge = other->constraint == link ? edge : other;
    }
    return false;
}

// Whether it is of the anchor's object; or, if that is loose, on a run of links from it that could be in its
// body.
static bool hangs_from(const kd_world *world, const kd_solid *solid, kd_thing anchor, const kd_body *body) {
    uint32_t owner = kd_slot_of(world, anchor)->owner;
    if (owner != KD_NONE)
        return owner == kd_solid_source(world, solid)->slot.owner;
    KD_FOR_EACH_EDGE (edge, world, anchor, KD_LINK_EDGES)
        for (int end = 0; end < solid->count; end++)
            if (leads_to(world, edge, kd_particle_thing(solid->ends[end]),
                         2 * kd_extent_of(world, body)->reach))
                return true;
    return false;
}

static bool is_tied_inside(const kd_world *world, const kd_solid *solid, kd_thing body) {
    KD_FOR_EACH_EDGE (edge, world, body, KD_OTHER_EDGES)
        if (kd_thing_kind(edge->constraint) == KD_KIND_PARTICLE &&
            hangs_from(world, solid, edge->constraint, kd_body_of(world, body)) &&
            is_buried(world, edge->constraint))
            return true;
    return false;
}

// A body meets neither its anchors, nor their links, nor the particles at the other ends of those. Nor does
// it meet what is tied deep inside it, since its links would pull that in as contacts pushed it out.
static bool is_tied_to(const kd_world *world, const kd_solid *solid, kd_thing body) {
    for (int i = 0; i < solid->count; i++)
        if (is_anchor_of(kd_particle_at(world, solid->ends[i]), body))
            return true;
    if (solid->count == 1)
        KD_FOR_EACH_EDGE (edge, world, solid->thing, KD_LINK_EDGES)
            if (is_anchor_of(kd_node_of(world, kd_next_node(world, edge)), body))
                return true;
    return is_tied_inside(world, solid, body);
}

// The rope that a mover hangs from is the object of its particle, or else all that is loose.
static bool is_held_by(const kd_world *world, const kd_solid *solid, kd_thing mover) {
    const kd_particle *held = kd_rope_of(world, kd_mover_of(world, kd_thing_index(mover)));
    return held && held->slot.owner == kd_solid_source(world, solid)->slot.owner;
}

// Planes and sensors are left to the ends of a link or a triangle.
bool kd_solid_may_meet(const kd_world *world, const kd_solid *solid, kd_thing other) {
    const kd_body *body = kd_body_of(world, other);
    bool senses = body->node.flags & KD_SENSOR;
    if (solid->count > 1 && (senses || kd_geometry_of(world, body)->type == KD_SHAPE_PLANE))
        return false;
    if (body->node.flags & KD_PINNED && !senses && kd_solid_is_pinned(world, solid))
        return false;
    if (kd_is_mover(body) && is_held_by(world, solid, other))
        return false;
    return kd_filters_meet(body->node.filter, kd_solid_source(world, solid)->filter) &&
           !(kd_is_constrained(kd_node_cache_of(world, other)) && is_tied_to(world, solid, other));
}

kd_aabb kd_expected_reach(const kd_world *world, const kd_particle *particle, float dt) {
    dt = kd_is_active(particle) ? dt : 0;
    if (particle->flags & KD_PINNED) {
        kd_vec3 travel = dt > 0 ? v3_scale(dt, kd_pin_velocity(world, particle, dt)) : (kd_vec3){0};
        return kd_aabb_grown(kd_aabb_between((kd_vec3){0}, travel), kd_slop(world));
    }
    kd_vec3 pull = v3_add_scaled(world->contents.settings.gravity, 1 / particle->mass, particle->force);
    kd_vec3 travel = v3_scale(dt, v3_add_scaled(particle->velocity, dt / 2, pull));
    float spare = KD_SPARE_TRAVEL * v3_largest(travel) + KD_SPARE_RADIUS * particle->radius + kd_skin(world);
    return kd_aabb_grown(kd_aabb_between((kd_vec3){0}, travel), spare);
}

kd_aabb kd_solid_bounds(const kd_world *world, const kd_solid *solid, const kd_aabb reaches[3]) {
    float radius = solid->radius + kd_touch_range(world) / 2;
    kd_aabb bounds =
        kd_aabb_about(kd_particle_at(world, solid->ends[0])->position, kd_aabb_grown(reaches[0], radius));
    for (int i = 1; i < solid->count; i++)
        bounds = kd_aabb_union(bounds, kd_aabb_about(kd_particle_at(world, solid->ends[i])->position,
                                                     kd_aabb_grown(reaches[i], radius)));
    return bounds;
}

kd_aabb kd_expected_bounds(const kd_world *world, const kd_solid *solid, float dt) {
    kd_aabb reaches[3] = {0};
    for (int i = 0; i < solid->count; i++)
        reaches[i] = kd_expected_reach(world, kd_particle_at(world, solid->ends[i]), dt);
    return kd_solid_bounds(world, solid, reaches);
}

bool kd_segment_is_near(const kd_world *world, const kd_body *body, kd_place from, kd_place to, float range) {
    const kd_geometry *geometry = kd_geometry_of(world, body);
    kd_vec3 first = kd_into_frame(kd_body_frame(body), from), last = kd_into_frame(kd_body_frame(body), to);
    kd_aabb around = kd_aabb_grown(kd_aabb_between(first, last), range);
    KD_FOR_EACH_PART (item, geometry, around) {
        kd_part part = kd_geometry_part(geometry, item);
        kd_vec3 origin = kd_place_round(kd_part_origin(geometry, item));
        if (kd_segment_distance(&part, v3_sub(first, origin), v3_sub(last, origin)).distance <= range)
            return true;
    }
    return false;
}

kd_thing kd_holder_of(const kd_world *world, kd_thing solid) {
    uint32_t owner = kd_slot_of(world, solid)->owner;
    return owner == KD_NONE ? solid : kd_thing_of(KD_KIND_OBJECT, owner);
}

void kd_for_each_solid(const kd_world *world, kd_thing holder, kd_solid_fn *visit, void *context) {
    if (kd_thing_kind(holder) != KD_KIND_OBJECT) {
        visit(holder, context);
        return;
    }
    uint32_t object = kd_thing_index(holder);
    const kd_id *members = kd_object_particles(world, object);
    for (uint32_t i = 0; i < kd_object_at(world, object)->particle_count; i++) {
        uint32_t index = kd_object_member(world, members[i]);
        if (index == KD_NONE)
            continue;
        visit(kd_particle_thing(index), context);
        if (kd_particle_cache(world, index)->colliding_links == 0)
            continue;
        KD_FOR_EACH_EDGE (edge, world, kd_particle_thing(index), KD_LINK_EDGES) {
            const kd_link *link = link_of(world, edge);
            if (link->flags & KD_LINK_COLLIDES && link->ends[0] == index && link->slot.owner == object)
                visit(edge->constraint, context);
        }
    }
}

typedef struct describing {
    const kd_world *world;
    kd_described_solid_fn *visit;
    void *context;
} describing;

static void describe(kd_thing thing, void *context) {
    const describing *each = context;
    kd_solid solid = kd_solid_of(each->world, thing);
    each->visit(&solid, each->context);
}

void kd_for_each_solid_and_triangle(const kd_world *world, kd_thing holder, kd_described_solid_fn *visit,
                                    void *context) {
    kd_for_each_solid(world, holder, describe, &(describing){world, visit, context});
    uint32_t object = kd_thing_index(holder), count = kd_thing_kind(holder) == KD_KIND_OBJECT
                                                          ? kd_object_at(world, object)->triangle_count
                                                          : 0;
    for (uint32_t i = 0; i < count; i++) {
        kd_solid triangle;
        if (kd_triangle_solid(world, object, i, &triangle))
            visit(&triangle, context);
    }
}
