// What a step's manifolds come to: islands, touches, and what sensors saw.
#include "world/rigid/narrow.h"

static kd_vec3 place_at(const kd_figure *body, const kd_body_state *state, kd_vec2 arm) {
    kd_vec2 offset = v2_add(state->shift, arm);
    return (kd_vec3){(float)(body->x + offset.x), (float)(body->y + offset.y), 0};
}

// Of the nearer point as the step ends, to first order in the turns.
static float final_separation(const kd_body_state *states, const kd_manifold *manifold) {
    const kd_body_state *a = &states[manifold->states[0]], *b = &states[manifold->states[1]];
    float least = INFINITY;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        const kd_manifold_point *point = &manifold->points[i];
        least = kd_minf(least, point->separation + b->angle * v2_cross(point->arms[1], manifold->normal) -
                                   a->angle * v2_cross(point->arms[0], manifold->normal));
    }
    return least + v2_dot(manifold->normal, v2_sub(b->shift, a->shift));
}

// Between two points, by how hard each pushes.
static kd_vec2 centre_of_pressure(const kd_manifold *manifold) {
    const kd_manifold_point *points = manifold->points;
    if (manifold->point_count == 1)
        return points[0].arms[1];
    float total = points[0].normal_impulse + points[1].normal_impulse;
    float share = total > 0 ? points[1].normal_impulse / total : 0.5f;
    return v2_add_scaled(points[0].arms[1], share, v2_sub(points[1].arms[1], points[0].arms[1]));
}

static bool is_touching(const kd_world *world, const kd_manifold *manifold) {
    return manifold->approach >= 0 ||
           !(final_separation(world->step.rigid.states, manifold) > kd_touch_range(world));
}

static kd_meeting meeting_of(const kd_rigid_step *rigid, const kd_candidate *source,
                             const kd_manifold *manifold) {
    const kd_figure *body = &rigid->narrow->bodies[source->b];
    return (kd_meeting){.a = source->a < KD_IS_BODY
                                 ? kd_thing_of(KD_KIND_COLLIDER, source->a)
                                 : kd_thing_of(KD_KIND_BODY, kd_first_figure(rigid->narrow, source)->body),
                        .b = kd_thing_of(KD_KIND_BODY, body->body),
                        .flags = manifold->approach >= 0 ? KD_TOUCH_FIRM : 0,
                        .speed = kd_maxf(manifold->approach, 0),
                        .point = place_at(body, &rigid->states[source->b], centre_of_pressure(manifold)),
                        .normal = v3_of(manifold->normal)};
}

// It writes beyond the meetings that are listed so far.
static uint32_t sift_meetings(uint32_t begin, uint32_t end, void *context) {
    const kd_world *world = context;
    const kd_rigid_step *rigid = &world->step.rigid;
    kd_meeting *meetings = world->step.meetings.items + world->step.meetings.count + begin;
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++)
        if (is_touching(world, &rigid->manifolds.items[i]))
            meetings[count++] = meeting_of(rigid, &rigid->narrow->sources[i], &rigid->manifolds.items[i]);
    return count;
}

static void note_for_islands(kd_world *world, const kd_candidate *source, const kd_manifold *manifold) {
    kd_step *step = &world->step;
    uint32_t mover = world->roster.first_core + source->b, other = mover;
    if (source->a >= KD_IS_BODY) {
        other = world->roster.first_core + source->a - KD_IS_BODY;
        step->bonds.items[step->bonds.count++] = (kd_bond){other, mover};
    }
    if (!(step->touching[mover] && step->touching[other]) && is_touching(world, manifold))
        step->touching[mover] = step->touching[other] = true;
}

// Where it is as the step ends, at rest.
static kd_figure moved_on(kd_figure figure, const kd_body_state *state) {
    figure.x += state->shift.x;
    figure.y += state->shift.y;
    figure.rotation = v2_rotate(state->turn, figure.rotation);
    figure.travel = (kd_vec2){0, 0};
    figure.turn = 0;
    return figure;
}

static float least_separation(const kd_patch *patch) {
    return kd_minf(patch->points[0].separation, patch->points[patch->count - 1].separation);
}

// A body is in a sensor if it ends the step there, or if it came from outside and went right through.
static void report_sensed(kd_world *world, const kd_candidate *source) {
    kd_step *step = &world->step;
    const kd_narrow *narrow = step->rigid.narrow;
    const kd_geometry *geometry = kd_collider_geometry(world, source->a);
    const kd_body_state *state = &step->rigid.states[source->b];
    const kd_figure *sensor = &narrow->colliders[source->a];
    kd_figure body = narrow->bodies[source->b];
    kd_encounter exact = {.rounding = narrow->rules.rounding};
    kd_sweep sweep = kd_collider_sweep(world, source->a);
    kd_figure sensor_after =
        kd_frame_figure(kd_collider_frame_at(kd_collider_at(world, source->a), &sweep, step->dt));
    kd_figure body_after = moved_on(body, state);
    body_after.margin = kd_touch_range(world);
    kd_patch patch;
    bool is_near = kd_meet(&exact, geometry, &sensor_after, &body_after, source->parts, &patch);
    bool is_in = is_near && least_separation(&patch) <= 0;
    if (!is_near) {
        body.travel = state->shift;
        body.margin = exact.rounding;
        is_in = kd_meet(&exact, geometry, sensor, &body, source->parts, &patch) &&
                least_separation(&patch) > kd_touch_range(world);
    }
    if (!is_near && !is_in)
        return;
    float speed = v2_dot(patch.normal, v2_sub(v2_of(sweep.velocity), state->velocity));
    step->meetings.items[step->meetings.count++] =
        (kd_meeting){.a = kd_thing_of(KD_KIND_COLLIDER, source->a),
                     .b = kd_thing_of(KD_KIND_BODY, body.body),
                     .flags = KD_TOUCH_SENSED | (is_in ? KD_TOUCH_FIRM : 0),
                     .speed = kd_maxf(speed, 0),
                     .point = place_at(&body, state, patch.points[0].on[1]),
                     .normal = v3_of(patch.normal)};
}

static kd_status report_meetings(kd_world *world, void *self) {
    (void)self;
    kd_step *step = &world->step;
    const kd_narrow *narrow = step->rigid.narrow;
    if (!narrow)
        return KD_OK;
    uint32_t count = step->rigid.manifolds.count;
    if (step->memory.failed || !KD_DIRTY_ROOM(&step->memory, step->meetings, count + narrow->sensed.count) ||
        !KD_DIRTY_ROOM(&step->memory, step->bonds, world->contents.settings.sleep ? count : 0))
        return kd_out_of_memory();
    for (uint32_t i = 0; i < narrow->sensed.count; i++)
        report_sensed(world, &narrow->sensed.items[i]);
    if (count > 0) {
        kd_sifted met = kd_sift(world, count, KD_MANIFOLDS_WORTH_A_THREAD, sift_meetings, world);
        step->meetings.count +=
            kd_close_gaps(&met, step->meetings.items + step->meetings.count, sizeof(kd_meeting));
    }
    for (uint32_t i = 0; i < count && world->contents.settings.sleep; i++)
        note_for_islands(world, &narrow->sources[i], &step->rigid.manifolds.items[i]);
    return kd_reserve_grips(world);
}

const kd_stage kd_body_meeting_stage = {.conclude = report_meetings, .commit = kd_store_grips};
