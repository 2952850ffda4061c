// Overlap that no load explains, as when bodies are put down inside each other. A contact's spring would
// store it as energy, and throw them apart. So it is hidden from the springs, and the bodies are slid out of
// each other without gaining speed.
#include "world/rigid/impulses.h"

#include "world/state.h"

#define LEFT_TO_THE_SPRING 0.005f // in metres
#define SWEEPS 4

// A point of contact whose bodies are to slide apart by at least `wanted` in this step.
typedef struct demand {
    uint32_t states[2];
    kd_vec2 normal;
    float wanted;
} demand;

typedef KD_LIST(demand) demand_list;

static demand demand_of(const kd_impulse_batch *batch, uint32_t lane, float wanted) {
    return (demand){{batch->states[0][lane] / KD_STATE_FLOATS, batch->states[1][lane] / KD_STATE_FLOATS},
                    {batch->normal[0][lane], batch->normal[1][lane]},
                    wanted};
}

static float parted_by(const kd_vec2 *slides, demand point) {
    return v2_dot(point.normal, v2_sub(slides[point.states[1]], slides[point.states[0]]));
}

// Takes the excess out of a row's separations, and lists it. At rest, impulse = stiffness mass overlap.
static void hide_excess(const kd_impulse_batch *batch, kd_point_row *point, float stiffness, float tolerance,
                        demand_list *demands) {
    for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
        float spring = stiffness * point->row.mass[lane], impulse = point->row.impulse[lane];
        if (spring * (point->separation[lane] + tolerance) + impulse < 0) {
            float explained = impulse / spring;
            demands->items[demands->count++] = demand_of(batch, lane, -point->separation[lane] - explained);
            point->separation[lane] = -explained;
        }
    }
}

// Nothing may slide further into what cannot move.
static void list_walls(const kd_impulse_batch *batch, const kd_point_row *point, demand_list *demands) {
    unsigned lanes = batch->immovable[0] ^ batch->immovable[1];
    for (uint32_t lane = 0; lanes >> lane; lane++)
        if (lanes >> lane & 1 && point->row.mass[lane] > 0)
            demands->items[demands->count++] = demand_of(batch, lane, -kd_maxf(point->separation[lane], 0));
}

static void meet_demand(const kd_mobility *mobility, demand point, float farthest, kd_vec2 *slides) {
    float missing = kd_minf(point.wanted, farthest) - parted_by(slides, point);
    float both = mobility[point.states[0]].linear + mobility[point.states[1]].linear;
    for (int side = 0; side < 2 && missing > 0 && both > 0; side++) {
        kd_vec2 *slide = &slides[point.states[side]];
        float share = mobility[point.states[side]].linear / both;
        *slide = v2_add_scaled(*slide, share * (side == 0 ? -missing : missing), point.normal);
        float length = v2_length(*slide);
        if (length > farthest)
            *slide = v2_scale(farthest / length, *slide);
    }
}

static bool list_offsets(kd_step *step, kd_impulse_batch *batch, kd_parting *parting) {
    if (!KD_ROOM(&step->memory, parting->offsets, 2 * (size_t)KD_BATCH))
        return false;
    for (uint32_t lane = 0; lane < KD_BATCH; lane++) {
        float parted = parted_by(parting->slides, demand_of(batch, lane, 0));
        if (parted == 0)
            continue;
        parting->offsets.items[parting->offsets.count++] =
            (kd_offset){&batch->first.separation[lane], parted};
        if (batch->second)
            parting->offsets.items[parting->offsets.count++] =
                (kd_offset){&batch->second->separation[lane], parted};
    }
    return true;
}

kd_status kd_plan_parting(kd_world *world, kd_impulse_batch *batches, uint32_t count, float stiffness,
                          kd_parting *parting) {
    kd_step *step = &world->step;
    const kd_settings *settings = &world->contents.settings;
    float tolerance = LEFT_TO_THE_SPRING * settings->units_per_meter;
    demand_list demands = {0};
    for (kd_impulse_batch *batch = batches; batch < batches + count; batch++) {
        if (!KD_ROOM(&step->memory, demands, 2 * (size_t)KD_BATCH))
            return kd_out_of_memory();
        hide_excess(batch, &batch->first, stiffness, tolerance, &demands);
        if (batch->second)
            hide_excess(batch, batch->second, stiffness, tolerance, &demands);
    }
    if (demands.count == 0)
        return KD_OK;
    for (const kd_impulse_batch *batch = batches; batch < batches + count; batch++) {
        if (!KD_ROOM(&step->memory, demands, 2 * (size_t)KD_BATCH))
            return kd_out_of_memory();
        list_walls(batch, &batch->first, &demands);
        if (batch->second)
            list_walls(batch, batch->second, &demands);
    }

    parting->slides = KD_TAKE(&step->memory, kd_vec2, step->rigid.state_count);
    if (!parting->slides)
        return kd_out_of_memory();
    float farthest = settings->parting_speed * settings->units_per_meter * step->dt;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t i = 0; i < demands.count; i++)
            meet_demand(step->rigid.mobility, demands.items[i], farthest, parting->slides);
    for (uint32_t i = 0; i < count; i++)
        if (!list_offsets(step, &batches[i], parting))
            return kd_out_of_memory();
    return KD_OK;
}

void kd_slide_apart(const kd_step *step, const kd_parting *parting) {
    float share = 1 / (float)step->substeps;
    for (uint32_t i = 0; parting->slides && i < step->rigid.body_count; i++)
        step->rigid.states[i].shift = v2_add_scaled(step->rigid.states[i].shift, share, parting->slides[i]);
    for (uint32_t i = 0; i < parting->offsets.count; i++)
        *parting->offsets.items[i].separation -= share * parting->offsets.items[i].parted;
}
