// Where newborn particles start and how fast, and their flight to the end of the step.
#include "base/wide.h"
#include "emitter/emitter.h"
#include "kickdrift/math.h"

#if KD_WIDE_BITS == 0
typedef uint32_t wide_word;
#else
typedef uint32_t wide_word __attribute__((vector_size(KD_WIDE_BITS / 8)));
#endif

typedef struct wide_point {
    wide_float x, y, z;
} wide_point;

// Each lane's own sequence: a counter, hashed under the two halves of its particle's key.
typedef struct wide_random {
    wide_word counter, key;
} wide_random;

// Wellons's "lowbias32".
KD_WIDE_INLINE wide_word mix(wide_word bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

KD_WIDE_INLINE wide_float draw(wide_random *random, float low, float high) {
    random->counter += 0x9e3779b9u;
    if (low == high)
        return wf_splat(low);
    wide_float one_to_two =
        wf_from_bits((float_mask)(mix(mix(random->counter) + random->key) >> 9 | 0x3f800000u));
    return wf_min(low + (high - low) * (one_to_two - 1), wf_splat(high));
}

// A point of the unit circle, within `angle` of (0, 1). Taylor series of half the angle, then doubled.
KD_WIDE_INLINE wide_point draw_on_arc(wide_random *random, float angle) {
    wide_float half = draw(random, -angle / 2, angle / 2), q = half * half;
    wide_float sine =
        half *
        (1 - q * (1.f / 6 - q * (1.f / 120 - q * (1.f / 5040 - q * (1.f / 362880 - q * (1.f / 39916800))))));
    wide_float cosine =
        1 - q * (0.5f - q * (1.f / 24 - q * (1.f / 720 - q * (1.f / 40320 -
                                                              q * (1.f / 3628800 - q * (1.f / 479001600))))));
    return (wide_point){2 * sine * cosine, (cosine - sine) * (cosine + sine), wf_zero()};
}

KD_WIDE_INLINE wide_point in_source_frame(const kd_emitter *emitter, wide_float across, wide_float up,
                                          wide_float along) {
    kd_vec3 a = emitter->across, b = emitter->up, c = emitter->axis;
    return (wide_point){a.x * across + b.x * up + c.x * along, a.y * across + b.y * up + c.y * along,
                        a.z * across + b.z * up + c.z * along};
}

// Even over the directions within `angle` of the axis, where depth = 1 - cos(angle). Equal slices of a sphere
// have equal areas, so in 3D the depth is drawn evenly.
KD_WIDE_INLINE wide_point draw_direction(const kd_emitter *emitter, wide_random *random, float angle,
                                         float depth) {
    bool planar = emitter->def.dimensions == 2;
    wide_point round = draw_on_arc(random, planar ? angle : (float)KD_PI);
    if (planar)
        return in_source_frame(emitter, round.x, wf_zero(), round.y);
    wide_float drop = draw(random, 0, depth), radius = wf_sqrt(drop * (2 - drop));
    return in_source_frame(emitter, radius * round.x, radius * round.y, 1 - drop);
}

// The largest of n even draws is spread as the radii within a ball of n dimensions are.
KD_WIDE_INLINE wide_float draw_radius(wide_random *random, float radius, int dimensions) {
    wide_float largest = wf_zero();
    for (int i = 0; i < dimensions; i++)
        largest = wf_max(largest, draw(random, 0, radius));
    return largest;
}

// Returns the direction of flight.
KD_WIDE_INLINE wide_point draw_from_source(const kd_emitter *emitter, wide_random *random,
                                           wide_point *offset) {
    const kd_emitter_def *def = &emitter->def;
    if (def->source == KD_SOURCE_BOX) {
        float depth = def->dimensions == 3 ? def->half_size.z : 0;
        offset->x = draw(random, -def->half_size.x, def->half_size.x);
        offset->y = draw(random, -def->half_size.y, def->half_size.y);
        offset->z = draw(random, -depth, depth);
        return in_source_frame(emitter, wf_zero(), wf_zero(), wf_splat(1));
    }
    bool cone = def->source == KD_SOURCE_CONE;
    wide_point direction = draw_direction(emitter, random, cone ? def->cone_angle : (float)KD_PI,
                                          cone ? emitter->cone_depth : 2);
    if (def->source == KD_SOURCE_SPHERE) {
        wide_float radius = draw_radius(random, def->radius, def->dimensions);
        *offset = (wide_point){radius * direction.x, radius * direction.y, radius * direction.z};
    } else if (cone && def->dimensions == 2) {
        *offset = in_source_frame(emitter, draw(random, -def->radius, def->radius), wf_zero(), wf_zero());
    } else if (cone && def->radius > 0) {
        wide_float radius = draw_radius(random, def->radius, 2);
        wide_point round = draw_on_arc(random, (float)KD_PI);
        *offset = in_source_frame(emitter, radius * round.x, radius * round.y, wf_zero());
    }
    return direction;
}

typedef struct wide_drag {
    wide_float decay, reach, fall;
} wide_drag;

// kd_drag_over to float accuracy. Within a frame its series nearly always serves.
KD_WIDE_INLINE wide_drag drag_over(float drag, wide_float time) {
    wide_float z = drag * time;
    wide_float fall =
        0.5f - z * (1.f / 6 - z * (1.f / 24 - z * (1.f / 120 - z * (1.f / 720 - z * (1.f / 5040)))));
    wide_float reach = 1 - z * fall;
    wide_drag all = {1 - z * reach, time * reach, time * time * fall};
    unsigned beyond_series = wf_lanes_set(wf_less(wf_splat(0.25f), z));
    for (int lane = 0; beyond_series >> lane; lane++) {
        if (!(beyond_series >> lane & 1))
            continue;
        kd_drag exact = kd_drag_over(drag, ((const float *)&time)[lane]);
        ((float *)&all.decay)[lane] = (float)exact.decay;
        ((float *)&all.reach)[lane] = (float)exact.reach;
        ((float *)&all.fall)[lane] = (float)exact.fall;
    }
    return all;
}

KD_WIDE_INLINE void launch_axis(kd_litter *litter, int i, int axis, wide_float x, wide_float v, float pull,
                                const wide_drag *drag) {
    wf_store(litter->position[axis] + i, x + (drag->fall * pull + drag->reach * v));
    wf_store(litter->velocity[axis] + i, drag->reach * pull + drag->decay * v);
}

KD_WIDE_INLINE wide_float along_path(float from, float to, wide_float way) {
    return wf_select(wf_less(way, wf_splat(1)), from + way * (to - from), wf_splat(to));
}

static void conceive(const kd_emitter *emitter, kd_litter *litter, int count) {
    const kd_emitter_def *def = &emitter->def;
    kd_vec3 from = emitter->path.from, to = emitter->path.to, pull = emitter->pull;
    kd_vec3 carried = v3_add_scaled(def->velocity, def->inherit_velocity, emitter->path.velocity);
    for (int i = 0; i < count; i += FLOAT_LANES) {
        wide_random random;
        memcpy(&random.counter, litter->key[0] + i, sizeof random.counter);
        memcpy(&random.key, litter->key[1] + i, sizeof random.key);
        wf_store(litter->life + i, draw(&random, def->life.min, def->life.max));
        wide_float speed = draw(&random, def->speed.min, def->speed.max), way = wf_load(litter->way + i);
        wide_point offset = {0}, direction = draw_from_source(emitter, &random, &offset);
        wide_drag drag = drag_over(def->drag, wf_load(litter->flight + i));
        launch_axis(litter, i, 0, along_path(from.x, to.x, way) + offset.x, carried.x + speed * direction.x,
                    pull.x, &drag);
        launch_axis(litter, i, 1, along_path(from.y, to.y, way) + offset.y, carried.y + speed * direction.y,
                    pull.y, &drag);
        launch_axis(litter, i, 2, along_path(from.z, to.z, way) + offset.z, carried.z + speed * direction.z,
                    pull.z, &drag);
    }
}

const kd_source_kernels KD_WIDE_NAME(kd_source_kernel_table) = {conceive};
