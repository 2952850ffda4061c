// Finding the first contact within a step. The cubic through the step's ends only says which pairs are worth
// a look; the moment itself comes from the integrator's own samples.
#include "gravity/encounters.h"
#include "integrate/integrator.h"

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void relative(const double *values, size_t a, size_t b, double *difference) {
    for (size_t axis = 0; axis < 3; axis++)
        difference[axis] = values[3 * b + axis] - values[3 * a + axis];
}

// How far a path may stray from its chord. At fraction s the cubic is off by
//     s (1 - s) ((1 - s) (h v0 - chord) - s (h v1 - chord)),
// at most a quarter of the larger term. Twice that leaves room for what a cubic misses.
static double stray(double chord, double h, double v0, double v1) {
    double early = fabs(h * v0 - chord), late = fabs(h * v1 - chord);
    return (early > late ? early : late) / 2;
}

static kd_swept_box sweep(size_t body, double radius, const kd_state *from, const kd_state *to) {
    kd_swept_box box = {.body = body};
    for (size_t axis = 0, i = 3 * body; axis < 3; axis++, i++) {
        double x0 = from->position[i], x1 = to->position[i];
        double margin = radius + stray(x1 - x0, to->time - from->time, from->velocity[i], to->velocity[i]);
        box.low[axis] = (x0 < x1 ? x0 : x1) - margin;
        box.high[axis] = (x0 < x1 ? x1 : x0) + margin;
    }
    return box;
}

void kd_contacts_visit(const kd_gravity *gravity, const kd_state *from, const kd_state *to,
                       const kd_pair_visitor *visitor) {
    const kd_encounters *all = gravity->encounters;
    kd_box_set balls = {all->boxes, 0}, points = {all->boxes + gravity->count, 0};
    for (size_t i = 0; i < gravity->count; i++) {
        if (all->bodies[i].gone)
            continue;
        kd_swept_box box = sweep(i, all->bodies[i].radius, from, to);
        if (all->bodies[i].radius > 0)
            balls.at[balls.count++] = box;
        else
            *--points.at = box, points.count++;
    }
    kd_overlaps_within(balls, visitor);
    kd_overlaps_between(balls, points, visitor);
}

typedef struct pair {
    size_t a, b;
    double reach; // the distance at which they touch
} pair;

static pair pair_of(const kd_gravity *gravity, size_t a, size_t b) {
    return (pair){a, b, gravity->encounters->bodies[a].radius + gravity->encounters->bodies[b].radius};
}

static bool can_collide(const kd_gravity *gravity, size_t a, size_t b) {
    const kd_gravity_body *bodies = gravity->encounters->bodies;
    return !bodies[a].gone && !bodies[b].gone &&
           !(kd_encounters_is_fixed(gravity, a) && kd_encounters_is_fixed(gravity, b));
}

static double gap(const kd_state *state, void *user) {
    const pair *two = user;
    double d[3];
    relative(state->position, two->a, two->b, d);
    return sqrt(dot(d, d)) - two->reach;
}

// Zero at the closest approach.
static double parting(const kd_state *state, void *user) {
    const pair *two = user;
    double d[3], v[3];
    relative(state->position, two->a, two->b, d);
    relative(state->velocity, two->a, two->b, v);
    return dot(d, v);
}

bool kd_contacts_touch(const kd_gravity *gravity, const double *position, size_t a, size_t b) {
    pair two = pair_of(gravity, a, b);
    return can_collide(gravity, a, b) && gap(&(kd_state){.position = position}, &two) <= 0;
}

typedef struct search {
    const kd_gravity *gravity;
    kd_integrator *integrator;
    kd_state from, to;
    double first; // NaN so far
} search;

// A pair's relative motion taken as straight. `nearest` and the result of `entry` are fractions of the step.
typedef struct chord {
    double length2, nearest, miss2, stray;
} chord;

static chord chord_of(const search *step, const pair *two) {
    double d[3], along[3], v0[3], v1[3], off[3];
    relative(step->from.position, two->a, two->b, d);
    relative(step->to.position, two->a, two->b, along);
    relative(step->from.velocity, two->a, two->b, v0);
    relative(step->to.velocity, two->a, two->b, v1);
    for (int axis = 0; axis < 3; axis++) {
        along[axis] -= d[axis];
        off[axis] = stray(along[axis], step->to.time - step->from.time, v0[axis], v1[axis]);
    }
    chord line = {.length2 = dot(along, along) + DBL_MIN, .stray = sqrt(dot(off, off))};
    line.nearest = -dot(d, along) / line.length2;
    for (int axis = 0; axis < 3; axis++)
        d[axis] += line.nearest * along[axis];
    line.miss2 = dot(d, d);
    return line;
}

// Half of the span for which the line is within a distance; negative if it never is.
static double half_span(const chord *line, double distance) {
    double depth2 = distance * distance - line->miss2;
    return depth2 < 0 ? -1 : sqrt(depth2 / line->length2);
}

// A moment at which the pair overlaps, if the value is not positive.
static kd_reading find_overlap(search *step, pair *two, const chord *line) {
    kd_event touch = {.value = gap, .user = two}, turn = {.value = parting, .user = two};
    double h = step->to.time - step->from.time;
    kd_reading found = {step->to.time, gap(&step->to, two)};
    if (found.value <= 0)
        return found;

    // Short of the nearest point, where a head-on pair would feel an infinite force.
    double half = half_span(line, two->reach), inside = line->nearest - half / 2;
    if (half >= 0 && inside > 0 && inside < 1)
        found = kd_read_at(step->integrator, &touch, step->from.time + inside * h);
    kd_reading early = {step->from.time, parting(&step->from, two)};
    kd_reading late = {step->to.time, parting(&step->to, two)};
    if (found.value <= 0 || !(early.value * h < 0 && late.value * h > 0))
        return found;
    return kd_read_at(step->integrator, &touch, kd_locate(step->integrator, &turn, early, late));
}

static void examine(size_t a, size_t b, void *context) {
    search *step = context;
    if (!can_collide(step->gravity, a, b))
        return;
    pair two = pair_of(step->gravity, a, b);
    kd_reading start = {step->from.time, gap(&step->from, &two)};
    if (start.value <= 0) {
        step->first = start.time;
        return;
    }
    double h = step->to.time - start.time, limit = isnan(step->first) ? 1 : (step->first - start.time) / h;
    chord line = chord_of(step, &two);
    double half = half_span(&line, two.reach + line.stray);
    bool out_of_reach = half < 0 || line.nearest + half < 0 || line.nearest - half > limit;
    if (out_of_reach && !(isnan(step->first) && gap(&step->to, &two) <= 0))
        return;
    kd_reading inside = find_overlap(step, &two, &line);
    if (!(inside.value <= 0))
        return;
    double time = kd_locate(step->integrator, &(kd_event){.value = gap, .user = &two}, start, inside);
    if (isnan(step->first) || (time < step->first) == (h > 0))
        step->first = time;
}

double kd_contacts_first(const kd_gravity *gravity, kd_integrator *integrator, const kd_state *from) {
    search step = {gravity, integrator, *from, kd_integrator_state(integrator), NAN};
    kd_contacts_visit(gravity, &step.from, &step.to, &(kd_pair_visitor){examine, &step});
    return step.first;
}
