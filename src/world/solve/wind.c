// Drag and lift on the triangles of objects. Each particle stands for a third of the triangles around it.
//
// The air acts in each substep and implicitly: it can slow or turn a particle's velocity through the air, but
// never speed it up, however light the cloth or long the step.
#include "world/mesh.h"

#define EDGE_ON_DRAG 0.02f

typedef struct sail {
    uint32_t movers[3];
    kd_vec3 sides[2]; // from the first corner, as the step began
} sail;

typedef struct blown {
    uint32_t mover;
    float drag, lift;
} blown;

typedef struct wind_stage {
    KD_LIST(sail) sails;
    KD_LIST(blown) particles;
    kd_vec3 *facing; // by mover: the sum of the area vectors around it
} wind_stage;

static bool list_object(kd_world *world, wind_stage *stage, uint32_t index) {
    const kd_object *object = kd_object_at(world, index);
    const uint32_t *mover_of = world->roster.mover_of;
    for (uint32_t i = 0; i < object->particle_count; i++) {
        kd_id id = kd_object_particles(world, index)[i];
        if (!kd_world_has(world, id))
            continue;
        const kd_particle *particle = kd_particle_at(world, kd_id_index(id));
        if (!kd_is_awake(particle) || !kd_is_bound(particle))
            continue;
        if (!KD_ROOM(&world->plan.memory, stage->particles, 1))
            return false;
        stage->particles.items[stage->particles.count++] =
            (blown){mover_of[kd_id_index(id)], object->air_drag, object->air_lift};
    }
    for (uint32_t i = 0; i < object->triangle_count; i++) {
        uint32_t at[3];
        if (!kd_whole_triangle(world, index, i, at) || !kd_any_awake(world, at, 3))
            continue;
        if (!KD_ROOM(&world->plan.memory, stage->sails, 1))
            return false;
        stage->sails.items[stage->sails.count++] =
            (sail){.movers = {mover_of[at[0]], mover_of[at[1]], mover_of[at[2]]}};
    }
    return true;
}

static kd_status plan_wind(kd_world *world, void *self) {
    KD_FOR_EACH (index, KD_TABLE(world, OBJECT)) {
        const kd_object *object = kd_object_at(world, index);
        if ((object->air_drag > 0 || object->air_lift > 0) && !list_object(world, self, index))
            return kd_out_of_memory();
    }
    return KD_OK;
}

static kd_status prepare_wind(kd_world *world, void *self) {
    wind_stage *stage = self;
    if (stage->sails.count == 0)
        return KD_OK;
    for (uint32_t i = 0; i < stage->sails.count; i++) {
        sail *it = &stage->sails.items[i];
        for (int k = 0; k < 2; k++)
            it->sides[k] = kd_gap_at_start(&world->step, it->movers[0], it->movers[k + 1]);
    }
    stage->facing = KD_TAKE(&world->step.memory, kd_vec3, world->roster.bound_count);
    return stage->facing ? KD_OK : kd_out_of_memory();
}

static void sum_areas(const kd_step *step, wind_stage *stage) {
    for (uint32_t i = 0; i < stage->sails.count; i++) {
        const sail *it = &stage->sails.items[i];
        kd_vec3 sides[2];
        for (int k = 0; k < 2; k++)
            sides[k] = v3_add(it->sides[k],
                              v3_sub(step->before[it->movers[k + 1]].xyz, step->before[it->movers[0]].xyz));
        kd_vec3 area = v3_cross(sides[0], sides[1]);
        for (int k = 0; k < 3; k++) { // the air cannot tell which way a triangle is wound
            kd_vec3 *sum = &stage->facing[it->movers[k]];
            *sum = v3_add_scaled(*sum, v3_dot(*sum, area) < 0 ? -1.0f : 1.0f, area);
        }
    }
}

// The velocity through the air after a substep. `exposure` is h area speed / mass. As much of drag and lift
// as they have in common is a pressure along the normal; what is left of drag only slows, and of lift only
// turns.
static kd_vec3 blow(kd_vec3 velocity, kd_vec3 normal, float exposure, const blown *air) {
    float common = kd_minf(air->drag, air->lift);
    float across = v3_dot(velocity, normal);
    kd_vec3 along = v3_add_scaled(velocity, -across, normal);
    across /= 1 + exposure * common;
    float speed_squared = v3_dot(along, along) + across * across;
    across /= 1 + exposure * (air->lift - common);
    float turned_squared = v3_dot(along, along) + across * across;
    if (!(turned_squared > 1e-30f))
        return (kd_vec3){0};
    float face_on = across * across / turned_squared;
    float drag = (air->drag - common) * face_on + EDGE_ON_DRAG * air->drag * (1 - face_on);
    return v3_scale(sqrtf(speed_squared / turned_squared) / (1 + exposure * drag),
                    v3_add_scaled(along, across, normal));
}

static void solve_wind(kd_world *world, void *self) {
    wind_stage *stage = self;
    kd_step *step = &world->step;
    if (stage->sails.count == 0)
        return;
    sum_areas(step, stage);
    for (uint32_t i = 0; i < stage->particles.count; i++) {
        const blown *it = &stage->particles.items[i];
        kd_vec3 facing = stage->facing[it->mover];
        stage->facing[it->mover] = (kd_vec3){0};
        float six_areas = v3_length(facing);
        if (six_areas < 1e-18f)
            continue;
        kd_vec4 *shift = &step->shift[it->mover];
        kd_vec3 velocity = v3_sub(step->velocity[it->mover].xyz, world->contents.settings.wind);
        float exposure = step->h * (six_areas / 6) * v3_length(velocity) * shift->w;
        kd_vec3 after = blow(velocity, v3_scale(1 / six_areas, facing), exposure, it);
        shift->xyz = v3_add_scaled(shift->xyz, step->h, v3_sub(after, velocity));
    }
}

const kd_stage kd_wind_stage = {
    .size = sizeof(wind_stage), .plan = plan_wind, .prepare = prepare_wind, .solve = solve_wind};
