// Explosions and cuts.
#include "kickdrift/world/play.h"
#include "world/check.h"
#include "world/rigid/anchor.h"
#include "world/rigid/hulls.h"

kd_explosion_def kd_explosion_default(void) {
    return (kd_explosion_def){.radius = 1, .falloff = 1, .speed = 10, .mask = UINT32_MAX};
}

// From a point to the nearest of a body; zero inside it.
static kd_vec3 way_to_body(const kd_world *world, uint32_t body, kd_place from) {
    kd_frame frame = kd_body_frame(world, body, 1);
    kd_gap nearest = {INFINITY};
    for (uint32_t hull = 0; hull < kd_body_at(world, body)->hull_count; hull++) {
        kd_vec3 points[2 * KD_MOST_CORNERS];
        kd_part part = kd_hull_part(world, body, hull, points);
        kd_gap gap = kd_point_gap(&part, kd_into_frame(frame, from));
        nearest = gap.distance < nearest.distance ? gap : nearest;
    }
    return quat_rotate(frame.rotation, v3_scale(-kd_maxf(nearest.distance, 0), nearest.normal));
}

static void blast(kd_world *world, const kd_explosion_def *def, uint32_t index) {
    kd_particle *particle = kd_particle_at(world, index);
    kd_vec3 away = kd_place_sub(particle->position, kd_place_of(def->position)), way = away;
    bool is_body = particle->flags & KD_CORE;
    if (is_body && v3_length(away) - particle->radius <= def->radius + def->falloff)
        way = way_to_body(world, particle->body, kd_place_of(def->position));
    float beyond = v3_length(way) - def->radius;
    if (beyond > def->falloff)
        return;
    float speed = def->speed * (beyond > 0 ? 1 - beyond / def->falloff : 1);
    kd_vec3 up = v3_unit_or(v3_scale(-1, world->contents.settings.gravity), (kd_vec3){0, 1, 0});
    kd_vec3 gain = v3_scale(speed, v3_unit_or(way, v3_unit_or(away, up)));
    kd_wake(world, index);
    particle->velocity = v3_add(particle->velocity, gain);
    if (!is_body)
        return;
    // The impulse acts along a line through the explosion.
    kd_body_at(world, particle->body)->spin +=
        particle->mass * kd_inverse_inertia(world, particle->body) * v3_cross(gain, away).z;
    kd_refit_anchors(world, particle->body);
}

kd_status kd_world_explode(kd_world *world, const kd_explosion_def *def) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    KD_REQUIRE_VECTOR(world, def->position, "def.position");
    KD_REQUIRE_SIZE(def->radius, "def.radius");
    KD_REQUIRE_SIZE(def->falloff, "def.falloff");
    KD_REQUIRE(fabsf(def->speed) <= KD_LARGEST, "def.speed must be finite and within 1e9");
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE)) {
        const kd_particle *particle = kd_particle_at(world, index);
        if (!(particle->flags & (KD_PINNED | KD_ANCHOR)) && particle->filter.category & def->mask)
            blast(world, def, index);
    }
    return KD_OK;
}

kd_cut_def kd_cut_default(void) {
    return (kd_cut_def){.mask = UINT32_MAX};
}

// The stroke, measured from its `from`.
typedef struct blade {
    bool planar;
    kd_vec3 to, eye, normal;
} blade;

// For a point in the blade's plane.
static bool blade_covers(const blade *knife, kd_vec3 point) {
    if (knife->planar)
        return kd_is_within(v3_dot(point, knife->to), 0, v3_dot(knife->to, knife->to));
    const kd_vec3 corners[] = {{0}, knife->to, knife->eye, {0}};
    for (int i = 0; i < 3; i++)
        if (v3_dot(v3_cross(v3_sub(corners[i + 1], corners[i]), v3_sub(point, corners[i])), knife->normal) <
            0)
            return false;
    return true;
}

// A particle in the plane counts as behind it, so a stroke right through one still parts a rope.
static bool blade_crosses(const blade *knife, kd_vec3 a, kd_vec3 b) {
    float height_a = v3_dot(a, knife->normal), height_b = v3_dot(b, knife->normal);
    return (height_a > 0) != (height_b > 0) &&
           blade_covers(knife, v3_lerp(a, b, height_a / (height_a - height_b)));
}

kd_status kd_world_cut(kd_world *world, const kd_cut_def *def, int *count) {
    KD_REQUIRE(world && def, "world and def must not be NULL");
    KD_REQUIRE_VECTOR(world, def->from, "def.from");
    KD_REQUIRE_VECTOR(world, def->to, "def.to");
    blade knife = {.planar = kd_is_planar(world), .to = v3_sub(def->to, def->from), .eye = {0, 0, 1}};
    if (!knife.planar) {
        KD_REQUIRE_VECTOR(world, def->eye, "def.eye");
        knife.eye = v3_sub(def->eye, def->from);
    }
    knife.normal = v3_unit_or(v3_cross(knife.to, knife.eye), (kd_vec3){0});
    kd_place from = kd_place_of(def->from);
    int cuts = 0;
    KD_FOR_EACH (link, KD_TABLE(world, LINK)) {
        const kd_particle *a = kd_particle_at(world, kd_link_at(world, link)->ends[0]);
        const kd_particle *b = kd_particle_at(world, kd_link_at(world, link)->ends[1]);
        if (a->filter.category & def->mask &&
            blade_crosses(&knife, kd_place_sub(a->position, from), kd_place_sub(b->position, from))) {
            kd_remove(world, KD_KIND_LINK, link);
            cuts++;
        }
    }
    if (count)
        *count = cuts;
    return KD_OK;
}
