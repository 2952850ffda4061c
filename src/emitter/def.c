// The defaults of an emitter, and what makes a def valid.
#include "base/status.h"
#include "emitter/emitter.h"
#include "kickdrift/math.h"

kd_emitter_def kd_emitter_default(void) {
    return (kd_emitter_def){.capacity = 1000,
                            .duration = INFINITY,
                            .rate = 10,
                            .dimensions = 3,
                            .direction = {0, 1, 0},
                            .cone_angle = 0.4f,
                            .life = {1, 1},
                            .max_substep = 1.0 / 120,
                            .size = {1, 1}};
}

static bool at_least(double value, double least) {
    return value >= least && value <= KD_EMITTER_LIMIT;
}

static bool fits(double value) {
    return at_least(value, -KD_EMITTER_LIMIT);
}

bool kd_emitter_vector_fits(kd_vec3 vector) {
    return fits(vector.x) && fits(vector.y) && fits(vector.z);
}

static bool is_direction(kd_vec3 vector) {
    return kd_emitter_vector_fits(vector) && v3_length(vector) > 1e-18f;
}

static bool is_range(kd_range range, double least) {
    return at_least(range.min, least) && at_least(range.max, range.min);
}

#define REQUIRE_VECTOR(vector, name)                                                                         \
    KD_REQUIRE(kd_emitter_vector_fits(vector), name " must be finite, and within 1e9 on each axis")
#define REQUIRE_SIZE(value, name) KD_REQUIRE(at_least(value, 0), name " must be from 0 to 1e9")
#define REQUIRE_RANGE(range, name)                                                                           \
    KD_REQUIRE(is_range(range, -KD_EMITTER_LIMIT), name " must be within 1e9, with min no more than max")
#define REQUIRE_COUNT(count, most, name)                                                                     \
    KD_REQUIRE((count) >= 0 && (count) <= (most), name " must be from 0 to 8")

static kd_status check_schedule(const kd_emitter_def *def) {
    REQUIRE_SIZE(def->prewarm, "prewarm");
    REQUIRE_SIZE(def->rate, "rate");
    REQUIRE_SIZE(def->per_distance, "per_distance");
    KD_REQUIRE(at_least(def->duration, 1e-6) || def->duration == INFINITY,
               "duration must be from 1e-6 to 1e9, or infinite");
    REQUIRE_COUNT(def->burst_count, KD_EMITTER_MAX_BURSTS, "burst_count");
    for (int i = 0; i < def->burst_count; i++) {
        KD_REQUIRE(at_least(def->bursts[i].time, 0) && def->bursts[i].time < def->duration,
                   "a burst's time must be from 0 to less than the duration");
        REQUIRE_SIZE(def->bursts[i].count, "a burst's count");
    }
    return KD_OK;
}

static kd_status check_source(const kd_emitter_def *def) {
    REQUIRE_VECTOR(def->position, "position");
    KD_REQUIRE(def->dimensions == 2 || def->dimensions == 3, "dimensions must be 2 or 3");
    KD_REQUIRE((unsigned)def->source <= KD_SOURCE_CONE, "source must be a point, box, sphere or cone");
    REQUIRE_SIZE(def->half_size.x, "half_size.x");
    REQUIRE_SIZE(def->half_size.y, "half_size.y");
    REQUIRE_SIZE(def->half_size.z, "half_size.z");
    REQUIRE_SIZE(def->radius, "radius");
    KD_REQUIRE(is_direction(def->direction), "direction must be finite and not zero");
    KD_REQUIRE(def->dimensions == 3 || def->direction.z == 0, "direction must lie in the xy plane in 2D");
    KD_REQUIRE(def->cone_angle >= 0 && def->cone_angle <= (float)KD_PI, "cone_angle must be from 0 to pi");
    KD_REQUIRE(is_range(def->life, 0) && def->life.max >= 1e-6f,
               "life must be from 0 to 1e9, with a max of at least 1e-6 and at least the min");
    REQUIRE_RANGE(def->speed, "speed");
    REQUIRE_VECTOR(def->velocity, "velocity");
    KD_REQUIRE(fits(def->inherit_velocity), "inherit_velocity must be finite, and within 1e9");
    return KD_OK;
}

static kd_status check_forces(const kd_emitter_def *def) {
    REQUIRE_VECTOR(def->gravity, "gravity");
    REQUIRE_SIZE(def->drag, "drag");
    REQUIRE_VECTOR(def->wind, "wind");
    KD_REQUIRE(at_least(def->max_substep, 1e-9), "max_substep must be from 1e-9 to 1e9");
    REQUIRE_COUNT(def->attractor_count, KD_EMITTER_MAX_ATTRACTORS, "attractor_count");
    for (int i = 0; i < def->attractor_count; i++) {
        REQUIRE_VECTOR(def->attractors[i].position, "an attractor's position");
        KD_REQUIRE(fits(def->attractors[i].strength),
                   "an attractor's strength must be finite, and within 1e9");
        KD_REQUIRE(at_least(def->attractors[i].radius, 1e-6f),
                   "an attractor's radius must be from 1e-6 to 1e9");
    }
    REQUIRE_COUNT(def->plane_count, KD_EMITTER_MAX_PLANES, "plane_count");
    for (int i = 0; i < def->plane_count; i++) {
        const kd_bounce_plane *plane = &def->planes[i];
        REQUIRE_VECTOR(plane->point, "a plane's point");
        KD_REQUIRE(is_direction(plane->normal), "a plane's normal must be finite and not zero");
        KD_REQUIRE(plane->restitution >= 0 && plane->restitution <= 1,
                   "a plane's restitution must be from 0 to 1");
        REQUIRE_SIZE(plane->friction, "a plane's friction");
    }
    return KD_OK;
}

static kd_status check_looks(const kd_emitter_def *def) {
    KD_REQUIRE(is_range(def->size, 0), "size must be from 0 to 1e9, with min no more than max");
    REQUIRE_RANGE(def->rotation, "rotation");
    REQUIRE_RANGE(def->spin, "spin");
    REQUIRE_COUNT(def->key_count, KD_EMITTER_MAX_KEYS, "key_count");
    for (int i = 0; i < def->key_count; i++) {
        kd_life_key key = def->keys[i];
        KD_REQUIRE(key.at >= (i ? def->keys[i - 1].at : 0) && key.at <= 1,
                   "keys must be in order, with each `at` from 0 to 1");
        REQUIRE_SIZE(key.size, "a key's size");
        KD_REQUIRE(fits(key.color.r) && fits(key.color.g) && fits(key.color.b) && fits(key.color.a),
                   "a key's color must be finite, and within 1e9");
    }
    return KD_OK;
}

kd_status kd_emitter_check_def(const kd_emitter_def *def) {
    KD_REQUIRE(def, "def is NULL");
    KD_REQUIRE(at_least(def->capacity, 1), "capacity must be from 1 to 1e9");
    KD_TRY(check_schedule(def));
    KD_TRY(check_source(def));
    KD_TRY(check_forces(def));
    return check_looks(def);
}
