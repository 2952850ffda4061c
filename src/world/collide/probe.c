#include "world/collide/probe.h"

#include "world/mesh.h"
#include "world/rigid/hulls.h"

static bool sees(const kd_probe *probe, kd_kind kind, uint32_t index, kd_filter filter) {
    kd_id ignore = probe->query.ignore;
    if (!(filter.category & probe->query.mask))
        return false;
    if (!ignore)
        return true;
    kd_id id = kd_id_of(probe->world, kind, index);
    return id != ignore && kd_world_owner(probe->world, id) != ignore;
}

// Whether the capsule may touch a ball.
static bool is_near(const kd_probe *probe, kd_place centre, float radius) {
    kd_vec3 offset = kd_place_sub(centre, probe->from);
    kd_vec3 apart =
        v3_add_scaled(offset, -kd_nearest_along((kd_vec3){0}, probe->travel, offset), probe->travel);
    float reach = (radius + probe->reach) * (1 + 4 * KD_ROUNDING) + 4 * KD_ROUNDING * v3_largest(offset);
    return v3_dot(apart, apart) <= reach * reach;
}

static bool show_part(kd_probe *probe, kd_candidate candidate, const kd_geometry *geometry, uint32_t part) {
    if (part == KD_NONE)
        return false;
    candidate.number = geometry->type == KD_SHAPE_CHAIN || geometry->type == KD_SHAPE_MESH ? part : 0;
    candidate.part = kd_geometry_part(geometry, part);
    return probe->visit(probe, &candidate);
}

static void probe_geometry(kd_probe *probe, kd_candidate candidate, const kd_geometry *geometry) {
    kd_tree tree = kd_geometry_tree(geometry);
    kd_vec3 from = kd_into_frame(candidate.frame, probe->from);
    if (probe->starts_near && geometry->part_count > 1)
        show_part(probe, candidate, geometry, kd_tree_guess_nearest(tree, from));
    uint32_t cursor = 0, part;
    do {
        kd_vec3 travel = quat_rotate(quat_inverse(candidate.frame.rotation), probe->travel);
        part = kd_tree_next_along(tree, from, travel, probe->reach, &cursor);
    } while (show_part(probe, candidate, geometry, part));
}

static void probe_collider(kd_probe *probe, uint32_t index) {
    const kd_collider *collider = kd_collider_at(probe->world, index);
    if (sees(probe, KD_KIND_COLLIDER, index, collider->filter) &&
        (probe->query.sensors || !(collider->flags & KD_COLLIDER_SENSOR)))
        probe_geometry(probe, (kd_candidate){KD_KIND_COLLIDER, index, .frame = collider->frame},
                       kd_collider_geometry(probe->world, index));
}

// A capsule from a particle, whose filter it has.
static void probe_capsule(kd_probe *probe, kd_kind kind, uint32_t index, const kd_particle *start,
                          kd_vec3 span, float radius) {
    if (!sees(probe, kind, index, start->filter))
        return;
    kd_shape shape = kd_shape_capsule((kd_vec3){0}, span, radius);
    kd_vec3 points[8];
    probe->visit(probe, &(kd_candidate){kind,
                                        index,
                                        0,
                                        {start->position, QUAT_IDENTITY},
                                        kd_shape_part(&shape, kd_is_planar(probe->world), points)});
}

static void probe_particle(kd_probe *probe, uint32_t index) {
    const kd_particle *particle = kd_particle_at(probe->world, index);
    if (is_near(probe, particle->position, particle->radius) && !(particle->flags & KD_CORE))
        probe_capsule(probe, KD_KIND_PARTICLE, index, particle, (kd_vec3){0}, particle->radius);
}

static void probe_link(kd_probe *probe, uint32_t index) {
    const kd_link *link = kd_link_at(probe->world, index);
    if (!(link->flags & KD_LINK_COLLIDES))
        return;
    const kd_particle *start = kd_particle_at(probe->world, link->ends[0]);
    kd_vec3 span = kd_place_sub(kd_particle_at(probe->world, link->ends[1])->position, start->position);
    if (is_near(probe, start->position, v3_length(span) + link->radius))
        probe_capsule(probe, KD_KIND_LINK, index, start, span, link->radius);
}

// Returns whether more of the object is wanted. Whether a triangle is torn takes longest to tell, so comes
// last.
static bool probe_triangle(kd_probe *probe, uint32_t object, uint32_t triangle) {
    const kd_world *world = probe->world;
    const uint32_t *members = kd_object_triangles(world, object) + 3 * (size_t)triangle;
    const kd_particle *first = NULL;
    kd_vec3 corners[3], points[8];
    uint32_t particles[3];
    for (int i = 0; i < 3; i++) {
        uint32_t index = kd_id_index(kd_object_particles(world, object)[members[i]]);
        if (!kd_table_holds(KD_TABLE(world, PARTICLE), index))
            return true;
        first = first ? first : kd_particle_at(world, index);
        corners[i] = kd_place_sub(kd_particle_at(world, index)->position, first->position);
    }
    float size = sqrtf(kd_maxf(v3_dot(corners[1], corners[1]), v3_dot(corners[2], corners[2])));
    if (!is_near(probe, first->position, size) || !sees(probe, KD_KIND_OBJECT, object, first->filter) ||
        !kd_whole_triangle(world, object, triangle, particles))
        return true;
    return probe->visit(probe, &(kd_candidate){KD_KIND_OBJECT,
                                               object,
                                               triangle,
                                               {first->position, QUAT_IDENTITY},
                                               kd_triangle_part(corners, kd_is_planar(world), points)});
}

static void probe_object(kd_probe *probe, uint32_t index) {
    for (uint32_t triangle = 0; triangle < kd_object_at(probe->world, index)->triangle_count; triangle++)
        if (!probe_triangle(probe, index, triangle))
            return;
}

static void probe_body(kd_probe *probe, uint32_t index) {
    const kd_body *body = kd_body_at(probe->world, index);
    const kd_particle *core = kd_core_of(probe->world, index);
    if (!is_near(probe, core->position, body->reach) || !sees(probe, KD_KIND_BODY, index, core->filter))
        return;
    kd_candidate candidate = {KD_KIND_BODY, index, .frame = kd_body_frame(probe->world, index, 1)};
    for (uint32_t hull = 0; hull < body->hull_count; hull++) {
        kd_vec3 points[2 * KD_MOST_CORNERS];
        candidate.part = kd_hull_part(probe->world, index, hull, points);
        if (!probe->visit(probe, &candidate))
            return;
    }
}

void kd_probe_world(kd_probe *probe) {
    static void (*const probes[KD_KIND_COUNT])(kd_probe *, uint32_t) = {
        [KD_KIND_PARTICLE] = probe_particle, [KD_KIND_LINK] = probe_link, [KD_KIND_COLLIDER] = probe_collider,
        [KD_KIND_OBJECT] = probe_object,     [KD_KIND_BODY] = probe_body,
    };
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++)
        if (probes[kind] && probe->query.kinds & KD_KIND_BIT(kind))
            KD_FOR_EACH (index, &probe->world->contents.tables[kind])
                probes[kind](probe, index);
}
