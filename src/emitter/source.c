// Where a particle starts and how fast.
#include "base/elementary.h"
#include "emitter/emitter.h"

static float draw_signed(kd_random *random, float size) {
    return kd_draw(random, (kd_range){-size, size});
}

// Even over the unit disc in the xy plane.
static inline kd_vec3 draw_in_disc(kd_random *random) {
    for (;;) {
        uint64_t bits = kd_random_bits(random);
        kd_vec3 point = {(float)(int32_t)(bits >> 40) * 0x1p-23f - 1,
                         (float)(int32_t)(bits & 0xffffff) * 0x1p-23f - 1, 0};
        if (v3_dot(point, point) < 1)
            return point;
    }
}

static inline kd_vec3 from_source_frame(const kd_emitter *emitter, float across, float up, float along) {
    return v3_add_scaled(v3_add_scaled(v3_scale(across, emitter->across), up, emitter->up), along,
                         emitter->axis);
}

// Even over the directions within `angle` of the axis, where depth = 1 - cos(angle). In 3D a disc is mapped
// onto the cap with areas kept in proportion (after Marsaglia 1972), which takes no trigonometry.
static inline kd_vec3 draw_direction(const kd_emitter *emitter, kd_random *random, float angle, float depth) {
    if (emitter->def.dimensions == 2) {
        double sine, cosine;
        kd_sincos(draw_signed(random, angle), &sine, &cosine);
        return from_source_frame(emitter, (float)sine, 0, (float)cosine);
    }
    kd_vec3 point = draw_in_disc(random);
    float drop = depth * v3_dot(point, point), stretch = sqrtf(depth * (2 - drop));
    return from_source_frame(emitter, stretch * point.x, stretch * point.y, 1 - drop);
}

// The largest of n even draws is spread as the radii within a ball of n dimensions are.
static float draw_radius(const kd_emitter_def *def, kd_random *random) {
    float radius = 0;
    for (int i = 0; i < def->dimensions; i++)
        radius = kd_maxf(radius, kd_draw(random, (kd_range){0, def->radius}));
    return radius;
}

// Returns the direction of flight.
static kd_vec3 draw_from_source(const kd_emitter *emitter, kd_random *random, kd_vec3 *offset) {
    const kd_emitter_def *def = &emitter->def;
    *offset = (kd_vec3){0};
    if (def->source == KD_SOURCE_BOX) {
        offset->x = draw_signed(random, def->half_size.x);
        offset->y = draw_signed(random, def->half_size.y);
        offset->z = def->dimensions == 3 ? draw_signed(random, def->half_size.z) : 0;
        return emitter->axis;
    }
    if (def->source == KD_SOURCE_CONE) {
        if (def->radius > 0) {
            kd_vec3 point = def->dimensions == 3 ? draw_in_disc(random) : (kd_vec3){draw_signed(random, 1)};
            *offset = from_source_frame(emitter, def->radius * point.x, def->radius * point.y, 0);
        }
        return draw_direction(emitter, random, def->cone_angle, emitter->cone_depth);
    }
    kd_vec3 direction = draw_direction(emitter, random, (float)KD_PI, 2);
    if (def->source == KD_SOURCE_SPHERE)
        *offset = v3_scale(draw_radius(def, random), direction);
    return direction;
}

static kd_vec3 position_on(const kd_emitter_path *path, double time) {
    double elapsed = time - path->start;
    if (elapsed >= path->duration)
        return path->to;
    return elapsed > 0 ? v3_lerp(path->from, path->to, (float)(elapsed / path->duration)) : path->from;
}

kd_particle kd_emitter_conceive(const kd_emitter *emitter, uint64_t number, double time) {
    const kd_emitter_def *def = &emitter->def;
    kd_random random = kd_particle_random(emitter, number, KD_DRAWS_MOTION);
    float life = kd_draw(&random, def->life);
    float speed = kd_draw(&random, def->speed);
    kd_vec3 offset, direction = draw_from_source(emitter, &random, &offset);
    kd_vec3 carried = v3_add_scaled(def->velocity, def->inherit_velocity, emitter->path.velocity);
    return (kd_particle){v3_add(position_on(&emitter->path, time), offset),
                         v3_add_scaled(carried, speed, direction), life};
}
