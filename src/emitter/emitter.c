// The public face of an emitter: its memory, its controls, and the cutting of a step into substeps.
#include "emitter/emitter.h"

#include "base/float_mode.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/status.h"
#include "kickdrift/math.h"

#define MAX_SUBSTEPS 10000

static bool allocate_pool(kd_particle_pool *pool, const kd_emitter_def *def) {
    // An odd number of cache lines apart, the arrays do not compete for the same sets of the cache.
    size_t line = KD_CACHE_LINE / sizeof(float), stride = kd_round_up((size_t)def->capacity, line) | line;
    pool->birth =
        kd_allocate(&def->host.allocator, stride, sizeof(double) + 8 * sizeof(float) + sizeof(uint32_t));
    if (!pool->birth)
        return false;
    float *floats = (void *)(pool->birth + stride);
    for (size_t axis = 0; axis < 3; axis++) {
        pool->position[axis] = floats + axis * stride;
        pool->velocity[axis] = floats + (3 + axis) * stride;
    }
    pool->age = floats + 6 * stride;
    pool->life = floats + 7 * stride;
    pool->id = (void *)(floats + 8 * stride);
    return true;
}

static void adopt(kd_emitter *emitter, const kd_emitter_def *def) {
    emitter->def = *def;
    emitter->longest_life = kd_maxf(emitter->longest_life, def->life.max);
    emitter->scrambled_seed = kd_scramble(def->seed);
    emitter->pull = v3_add_scaled(def->gravity, def->drag, def->wind);
    emitter->axis = v3_unit_or(def->direction, def->direction);
    emitter->across = v3_perpendicular(emitter->axis);
    emitter->up = v3_cross(emitter->axis, emitter->across);
    emitter->cone_depth = (float)(1 - kd_cos(def->cone_angle));
    for (int i = 0; i < def->plane_count; i++)
        emitter->normals[i] = v3_unit_or(def->planes[i].normal, def->planes[i].normal);
}

kd_status kd_emitter_create(const kd_emitter_def *def, kd_emitter **emitter) {
    KD_REQUIRE(emitter, "the place for the emitter is NULL");
    *emitter = NULL;
    KD_TRY(kd_emitter_check_def(def));
    KD_TRY(kd_host_check(&def->host));
    kd_emitter *made = kd_allocate(&def->host.allocator, 1, sizeof *made);
    if (!made)
        return kd_out_of_memory();
    adopt(made, def);
    made->kernels = KD_WIDE_SELECT(kd_emitter_kernel_table, def->host.simd);
    made->source = KD_WIDE_SELECT(kd_source_kernel_table, def->host.simd);
    made->path.to = made->destination = def->position;
    kd_emitter_start(made);
    kd_status status =
        allocate_pool(&made->pool, def) ? kd_emitter_step(made, def->prewarm) : kd_out_of_memory();
    if (status)
        kd_emitter_destroy(made);
    else
        *emitter = made;
    return status;
}

void kd_emitter_destroy(kd_emitter *emitter) {
    if (!emitter)
        return;
    kd_release(&emitter->def.host.allocator, emitter->pool.birth);
    kd_release(&emitter->def.host.allocator, emitter);
}

// Along a straight path at a steady speed, births by distance are births at a rate.
static void set_off(kd_emitter *emitter, double dt) {
    kd_vec3 from = emitter->path.to, to = emitter->destination;
    double x = (double)to.x - from.x, y = (double)to.y - from.y, z = (double)to.z - from.z;
    double span = dt > 1e-9 ? dt : 1e-9, now = emitter->time.high;
    emitter->path =
        (kd_emitter_path){from, to, {(float)(x / span), (float)(y / span), (float)(z / span)}, now, dt};
    double speed = sqrt(x * x + y * y + z * z) / span;
    kd_stream_retune(&emitter->schedule.streams[KD_STREAM_DISTANCE], emitter->def.per_distance * speed, now);
}

static void step_in_substeps(kd_emitter *emitter, double end, double dt) {
    double needed = ceil(dt / emitter->def.max_substep * (1 - 1e-12));
    if (needed > MAX_SUBSTEPS && dt > emitter->longest_life) {
        // Whatever is alive before the last lifetime is dead by the end, so its path need not be right.
        kd_emitter_substep(emitter, end - emitter->longest_life, dt - emitter->longest_life);
        step_in_substeps(emitter, end, emitter->longest_life);
        return;
    }
    int count = needed > MAX_SUBSTEPS ? MAX_SUBSTEPS : needed > 1 ? (int)needed : 1;
    for (int left = count - 1; left >= 0; left--)
        kd_emitter_substep(emitter, end - left * (dt / count), dt / count);
}

static kd_status report_losses(kd_emitter *emitter) {
    if (!emitter->lost_particles)
        return KD_OK;
    emitter->lost_particles = false;
    KD_FAIL(KD_CODE_NOT_FINITE, "a force made some particles infinite or NaN, and they were removed");
}

kd_status kd_emitter_step(kd_emitter *emitter, double dt) {
    KD_REQUIRE(emitter, "emitter is NULL");
    KD_REQUIRE(dt >= 0 && isfinite(dt), "dt must be finite and not negative");
    KD_REQUIRE(emitter->time.high + dt <= KD_EMITTER_LIMIT, "dt would take the emitter past 1e9 seconds");
    if (dt == 0)
        return KD_OK;
    kd_float_mode mode = kd_float_mode_suspend();
    set_off(emitter, dt);
    kd_twofold sum = kd_exact_sum(emitter->time.high, dt);
    emitter->time = kd_exact_sum(sum.high, sum.low + emitter->time.low);
    if (kd_emitter_has_forces(emitter))
        step_in_substeps(emitter, emitter->time.high, dt);
    else
        kd_emitter_substep(emitter, emitter->time.high, dt);
    kd_float_mode_resume(mode);
    return report_losses(emitter);
}

kd_status kd_emitter_move_to(kd_emitter *emitter, kd_vec3 position) {
    KD_REQUIRE(emitter, "emitter is NULL");
    KD_REQUIRE(kd_emitter_vector_fits(position), "position must be finite, and within 1e9 on each axis");
    emitter->destination = position;
    return KD_OK;
}

kd_status kd_emitter_teleport(kd_emitter *emitter, kd_vec3 position) {
    KD_TRY(kd_emitter_move_to(emitter, position));
    emitter->path = (kd_emitter_path){.from = position, .to = position};
    return KD_OK;
}

kd_status kd_emitter_burst(kd_emitter *emitter, int count) {
    KD_REQUIRE(emitter, "emitter is NULL");
    KD_REQUIRE(count >= 0, "count must not be negative");
    kd_emitter_add_now(emitter, count);
    return report_losses(emitter);
}

void kd_emitter_stop(kd_emitter *emitter) {
    if (emitter && emitter->time.high < emitter->schedule.end)
        emitter->schedule.end = emitter->time.high;
}

void kd_emitter_start(kd_emitter *emitter) {
    if (emitter)
        kd_schedule_start(&emitter->schedule, &emitter->def, emitter->time.high);
}

kd_emitter_def kd_emitter_get_def(const kd_emitter *emitter) {
    return emitter ? emitter->def : kd_emitter_default();
}

kd_status kd_emitter_set_def(kd_emitter *emitter, const kd_emitter_def *def) {
    KD_REQUIRE(emitter, "emitter is NULL");
    KD_TRY(kd_emitter_check_def(def));
    KD_REQUIRE(def->capacity == emitter->def.capacity, "capacity cannot change after creation");
    KD_REQUIRE(def->seed == emitter->def.seed, "seed cannot change after creation");
    kd_host host = emitter->def.host;
    adopt(emitter, def);
    emitter->def.host = host;
    kd_stream_retune(&emitter->schedule.streams[KD_STREAM_RATE], def->rate, emitter->time.high);
    return KD_OK;
}

kd_particles kd_emitter_particles(const kd_emitter *emitter) {
    if (!emitter)
        return (kd_particles){0};
    const kd_particle_pool *pool = &emitter->pool;
    return (kd_particles){pool->count,       pool->position[0], pool->position[1], pool->position[2],
                          pool->velocity[0], pool->velocity[1], pool->velocity[2], pool->age,
                          pool->life,        pool->id};
}

kd_emitter_stats kd_emitter_get_stats(const kd_emitter *emitter) {
    if (!emitter)
        return (kd_emitter_stats){.finished = true};
    bool emitting = kd_schedule_is_running(&emitter->schedule, emitter->time.high);
    return (kd_emitter_stats){.time = emitter->time.high,
                              .alive = emitter->pool.count,
                              .born = emitter->born,
                              .dropped = emitter->dropped,
                              .emitting = emitting,
                              .finished = !emitting && emitter->pool.count == 0};
}
