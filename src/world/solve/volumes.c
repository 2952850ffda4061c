// Pressure pushes each particle along the gradient of the volume as the substep began, which keeps momentum
// and angular momentum. compliance.h explains how stiffness is kept apart from the step.
#include "world/group.h"
#include "world/mesh.h"
#include "world/solve/compliance.h"

#define LEAST_COMPLIANCE 1e-30

typedef struct volume_stage {
    kd_awake_groups awake;

    // By member of the volume in hand.
    uint32_t *movers;
    kd_vec3 *arms, *gradient;
} volume_stage;

static kd_status plan_volumes(kd_world *world, void *self) {
    volume_stage *stage = self;
    KD_TRY(kd_list_awake_groups(world, KD_KIND_VOLUME, &stage->awake));
    stage->movers = KD_TAKE(&world->plan.memory, uint32_t, stage->awake.largest);
    stage->arms = KD_TAKE(&world->plan.memory, kd_vec3, stage->awake.largest);
    stage->gradient = KD_TAKE(&world->plan.memory, kd_vec3, stage->awake.largest);
    return world->plan.memory.failed ? kd_out_of_memory() : KD_OK;
}

static void find_area_gradient(const kd_vec3 *arms, uint32_t count, kd_vec3 *gradient) {
    for (uint32_t last = count - 2, i = count - 1, next = 0; next < count; last = i, i = next++)
        gradient[i] = (kd_vec3){(arms[next].y - arms[last].y) / 2, (arms[last].x - arms[next].x) / 2, 0};
}

// On a closed surface it is a third of the area vectors of the triangles around each vertex.
static void find_volume_gradient(const kd_vec3 *arms, const kd_volume *volume, const uint32_t *corners,
                                 kd_vec3 *gradient) {
    for (uint32_t i = 0; i < volume->particle_count; i++)
        gradient[i] = (kd_vec3){0};
    for (uint32_t i = 0; i < volume->triangle_count; i++, corners += 3) {
        kd_vec3 share =
            v3_scale(1.0f / 6, kd_area_vector(arms[corners[0]], arms[corners[1]], arms[corners[2]]));
        for (int k = 0; k < 3; k++)
            gradient[corners[k]] = v3_add(gradient[corners[k]], share);
    }
}

// The pressure through this substep, times h^2. `mobility` is the change of volume for each unit of that.
static double pressure_impulse(const kd_volume *volume, double held, double growth, double mobility,
                               double h) {
    double stiffness = 1 / (volume->compliance + LEAST_COMPLIANCE);
    double theta = kd_implicit_share((float)(1 / (stiffness * mobility * h * h)));
    double resistance = theta * stiffness + volume->damping / h;
    return h * h * (volume->pressure + stiffness * (volume->rest - held) - resistance * growth) /
           (1 + h * h * resistance * mobility);
}

static void solve_volume(kd_world *world, const volume_stage *stage, uint32_t index) {
    kd_step *step = &world->step;
    const kd_volume *volume = kd_volume_at(world, index);
    const uint32_t *particles = kd_group_particles(world, KD_KIND_VOLUME, index);
    uint32_t count = volume->particle_count, *movers = stage->movers;
    for (uint32_t i = 0; i < count; i++) {
        movers[i] = world->roster.mover_of[particles[i]];
        stage->arms[i] = v3_add(kd_gap_at_start(step, movers[0], movers[i]),
                                v3_sub(step->before[movers[i]].xyz, step->before[movers[0]].xyz));
    }
    if (kd_is_planar(world))
        find_area_gradient(stage->arms, count, stage->gradient);
    else
        find_volume_gradient(stage->arms, volume, kd_volume_triangles(world, index), stage->gradient);

    double held = 0, growth = 0, mobility = 0;
    float extent_squared = 0, fastest_squared = 0;
    kd_vec3 travel = v3_sub(step->shift[movers[0]].xyz, step->before[movers[0]].xyz);
    for (uint32_t i = 0; i < count; i++) {
        kd_vec3 gradient = stage->gradient[i], arm = stage->arms[i];
        kd_vec4 shift = step->shift[movers[i]];
        float response = shift.w * v3_dot(gradient, gradient);
        held += v3_dot(gradient, arm); // Euler's theorem on homogeneous functions
        growth += v3_dot(gradient, v3_sub(v3_sub(shift.xyz, step->before[movers[i]].xyz), travel));
        mobility += response;
        extent_squared = kd_maxf(extent_squared, v3_dot(arm, arm));
        fastest_squared = kd_maxf(fastest_squared, shift.w * response);
    }
    if (fastest_squared == 0)
        return;
    held /= world->contents.settings.dimensions;
    float impulse =
        (float)pressure_impulse(volume, volume->winding * held, volume->winding * growth, mobility, step->h);

    // The gradient holds only for moves that are small beside the shape.
    float most = sqrtf(extent_squared / fastest_squared) / 8;
    impulse = volume->winding * kd_clampf(impulse, -most, most);
    for (uint32_t i = 0; i < count; i++)
        kd_push(step, movers[i], impulse, stage->gradient[i]);
}

static void solve_volumes(kd_world *world, void *self) {
    const volume_stage *stage = self;
    for (uint32_t i = 0; i < stage->awake.indices.count; i++)
        solve_volume(world, stage, stage->awake.indices.items[i]);
}

const kd_stage kd_volume_stage = {.size = sizeof(volume_stage), .plan = plan_volumes, .solve = solve_volumes};
