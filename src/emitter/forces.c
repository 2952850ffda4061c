// Attractors, the user's force and bounces. A force is sampled in the middle of a substep and held through
// the closed form. Without drag that is position Verlet; a steady force is exact.
#include "emitter/emitter.h"

// In one substep. After these a particle is taken to rest on the plane.
#define MAX_BOUNCES 4

// Particles in one call of the force. Their samples take 10 KB of the stack.
#define BATCH 256

typedef struct samples {
    float position[3][BATCH], velocity[3][BATCH], age[BATCH];
    float acceleration[3][BATCH];
} samples;

static void attract(const kd_attractor *attractor, samples *at, int count) {
    for (int i = 0; i < count; i++) {
        kd_vec3 to = v3_sub(attractor->position,
                            (kd_vec3){at->position[0][i], at->position[1][i], at->position[2][i]});
        float square = v3_dot(to, to) + attractor->radius * attractor->radius;
        float pull = attractor->strength / (square * sqrtf(square));
        at->acceleration[0][i] += pull * to.x;
        at->acceleration[1][i] += pull * to.y;
        at->acceleration[2][i] += pull * to.z;
    }
}

static void sample_forces(const kd_emitter *emitter, int first, int count, double end, double dt,
                          samples *at) {
    const kd_particle_pool *pool = &emitter->pool;
    const kd_emitter_def *def = &emitter->def;
    kd_drag half = kd_drag_over(def->drag, dt / 2);
    const float pull[3] = {emitter->pull.x, emitter->pull.y, emitter->pull.z};
    for (int axis = 0; axis < 3; axis++) {
        const float *x = pool->position[axis] + first, *v = pool->velocity[axis] + first;
        for (int i = 0; i < count; i++) {
            at->position[axis][i] = x[i] + (float)half.reach * v[i];
            at->velocity[axis][i] = (float)half.decay * v[i] + (float)half.reach * pull[axis];
            at->acceleration[axis][i] = 0;
        }
    }
    if (def->force) {
        double middle = end - dt / 2;
        for (int i = 0; i < count; i++)
            at->age[i] = (float)(middle - pool->birth[first + i]);
        kd_particles particles = {
            count,           at->position[0], at->position[1], at->position[2],    at->velocity[0],
            at->velocity[1], at->velocity[2], at->age,         pool->life + first, pool->id + first};
        def->force(&particles, middle, at->acceleration[0], at->acceleration[1], at->acceleration[2],
                   def->user);
    }
    for (int i = 0; i < def->attractor_count; i++)
        attract(&def->attractors[i], at, count);
}

static float height_above(const kd_emitter *emitter, int plane, kd_vec3 position) {
    return v3_dot(emitter->normals[plane], v3_sub(position, emitter->def.planes[plane].point));
}

// When the parabola that starts with this height and climb, and ends `dt` later at `end_height` < 0, comes
// down through 0. Each form of the root is used where it does not cancel.
static double impact_time(double height, double climb, double end_height, double dt) {
    height = height > 0 ? height : 0;
    double curve = (end_height - height - climb * dt) / (dt * dt);
    double square = climb * climb - 4 * curve * height, root = square > 0 ? sqrt(square) : 0;
    double time = climb < 0 ? 2 * height / (root - climb) : -(climb + root) / (2 * curve);
    return time < dt ? time : dt;
}

// Puts the particle on the plane and, if it is moving inwards, gives it the impulse of a bounce.
static void strike(const kd_emitter *emitter, int plane, float restitution, kd_mote *particle) {
    kd_vec3 normal = emitter->normals[plane];
    particle->position =
        v3_add_scaled(particle->position, -height_above(emitter, plane, particle->position), normal);
    float approach = -v3_dot(normal, particle->velocity);
    if (approach <= 0)
        return;
    kd_vec3 slide = v3_add_scaled(particle->velocity, approach, normal);
    float speed = v3_length(slide), grip = emitter->def.planes[plane].friction * (1 + restitution) * approach;
    particle->velocity =
        v3_add_scaled(v3_scale(speed > grip ? 1 - grip / speed : 0, slide), restitution * approach, normal);
}

// The plane that is hit first on the way from `start` to `end`, or -1. A plane on which the particle rests is
// not hit.
static int first_impact(const kd_emitter *emitter, kd_mote start, kd_vec3 end, double dt, double *time) {
    int first = -1;
    for (int plane = 0; plane < emitter->def.plane_count; plane++) {
        float end_height = height_above(emitter, plane, end);
        if (!(end_height < 0))
            continue;
        float height = height_above(emitter, plane, start.position);
        float climb = v3_dot(emitter->normals[plane], start.velocity);
        if (height <= 0 && climb == 0)
            continue;
        double impact = impact_time(height, climb, end_height, dt);
        if (first < 0 || impact < *time) {
            first = plane;
            *time = impact;
        }
    }
    return first;
}

static kd_mote fly_and_bounce(const kd_emitter *emitter, kd_mote start, kd_vec3 pull, double dt,
                              kd_drag whole) {
    const kd_emitter_def *def = &emitter->def;
    kd_mote end = kd_mote_fly(start, pull, whole);
    for (int bounce = 0; bounce < MAX_BOUNCES && dt > 0; bounce++) {
        double time = 0;
        int plane = first_impact(emitter, start, end.position, dt, &time);
        if (plane < 0)
            break;
        start = kd_mote_fly(start, pull, kd_drag_over(def->drag, time));
        strike(emitter, plane, def->planes[plane].restitution, &start);
        dt -= time;
        end = kd_mote_fly(start, pull, kd_drag_over(def->drag, dt));
    }
    for (int plane = 0; plane < def->plane_count; plane++)
        if (height_above(emitter, plane, end.position) < 0)
            strike(emitter, plane, 0, &end);
    return end;
}

static void push_batch(kd_emitter *emitter, int first, int count, double end, double dt) {
    const kd_particle_pool *pool = &emitter->pool;
    samples at;
    sample_forces(emitter, first, count, end, dt, &at);
    kd_drag whole = kd_drag_over(emitter->def.drag, dt);
    for (int i = 0; i < count; i++) {
        kd_vec3 pull = v3_add(emitter->pull,
                              (kd_vec3){at.acceleration[0][i], at.acceleration[1][i], at.acceleration[2][i]});
        kd_mote particle = fly_and_bounce(emitter, kd_mote_at(pool, first + i), pull, dt, whole);
        if (!v3_is_finite(particle.position) || !v3_is_finite(particle.velocity)) {
            particle = (kd_mote){.life = 0};
            emitter->lost_particles = true;
        }
        kd_mote_put(pool, first + i, particle);
    }
}

void kd_emitter_push(kd_emitter *emitter, int first, int count, double end, double dt) {
    for (int done = 0; done < count; done += BATCH)
        push_batch(emitter, first + done, count - done < BATCH ? count - done : BATCH, end, dt);
}
