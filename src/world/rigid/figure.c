#include "world/rigid/figure.h"

#include "world/rigid/survey.h"

// A body's margin is a share of its thickness, within limits in skins, and a share of its travel, since what
// it follows may be stopped short. The latter is at most a share of its thickness.
#define MARGIN_OF_THICKNESS 0.04f
#define MOST_MARGIN_IN_SKINS 5
#define MARGIN_OF_TRAVEL 0.5f
#define MOST_MARGIN_OF_THICKNESS 0.25f

#define MOST_GRAZE_OF_THICKNESS 0.04f

kd_figure kd_body_figure(const kd_world *world, uint32_t index) {
    const kd_body *body = kd_body_at(world, index);
    const kd_particle *core = kd_particle_at(world, body->core);
    const kd_hull *hulls = kd_hulls_of(world, index);
    float dt = world->step.dt, skin = kd_skin(world);
    kd_figure figure = {
        .x = core->position.x,
        .y = core->position.y,
        .rotation = body->rotation,
        .material = core->material,
        .filter = core->filter,
        .margin = kd_clampf(MARGIN_OF_THICKNESS * body->thickness, skin, MOST_MARGIN_IN_SKINS * skin),
        .reach = body->reach,
        .thickness = body->thickness,
        .rolling_resistance = body->rolling_resistance,
        .body = index,
        .core = body->core,
        .generation = body->slot.generation,
        .hull_count = body->hull_count,
        .is_disc = body->hull_count == 1 && body->thickness >= (2 - KD_ROUNDING) * body->reach,
        .is_pinned = core->flags & KD_PINNED,
        .has_joints = body->joint_count > 0,
        .hulls = hulls};
    if (core->flags & KD_ASLEEP)
        return figure;
    figure.turn = dt * (figure.is_pinned ? kd_kinematic_spin(body, dt) : body->spin);
    if (figure.is_pinned) {
        figure.travel = v2_scale(dt, v2_of(kd_pin_velocity(core, dt)));
    } else {
        // Gravity counts only as margin, since what rests on something does not fall.
        kd_vec2 velocity = v2_add_scaled(v2_of(core->velocity), dt / (2 * core->mass), v2_of(core->force));
        figure.travel = v2_scale(dt, velocity);
        float fall = dt * dt / 2 * v3_largest(world->contents.settings.gravity);
        float unforeseen = MARGIN_OF_TRAVEL * v3_largest(v3_of(figure.travel));
        figure.margin =
            kd_maxf(figure.margin, fall) + kd_minf(unforeseen, MOST_MARGIN_OF_THICKNESS * body->thickness);
    }
    if (!figure.is_disc)
        figure.margin += body->reach * kd_minf(fabsf(figure.turn), 1);
    return figure;
}

kd_figure kd_frame_figure(kd_frame frame) {
    return (kd_figure){frame.origin.x, frame.origin.y,
                       v2_of(quat_rotate(frame.rotation, (kd_vec3){1, 0, 0}))};
}

kd_figure kd_collider_figure(const kd_world *world, uint32_t index) {
    const kd_collider *collider = kd_collider_at(world, index);
    kd_sweep sweep = kd_collider_sweep(world, index);
    kd_figure figure = kd_frame_figure(collider->frame);
    figure.travel = v2_scale(world->step.dt, v2_of(sweep.velocity));
    figure.turn = world->step.dt * sweep.spin.z;
    figure.material = collider->material;
    figure.filter = collider->filter;
    figure.generation = collider->slot.generation;
    return figure;
}

static kd_box swept(kd_box box, kd_vec2 travel, float margin) {
    kd_box way = kd_box_between((kd_vec3){0}, v3_of(travel));
    kd_vec3 spare = {margin, margin, 0};
    return (kd_box){v3_sub(v3_add(box.low, way.low), spare), v3_add(v3_add(box.high, way.high), spare)};
}

// Rounding keeps order, so bounds that meet as doubles meet as floats.
static kd_box rounded_about(kd_place centre, kd_box box) {
    return (kd_box){kd_place_round(kd_place_add(centre, box.low)),
                    kd_place_round(kd_place_add(centre, box.high))};
}

kd_proxy kd_figure_proxy(const kd_figure *body, uint32_t id) {
    kd_vec3 radius = {body->reach, body->reach, 0};
    kd_box box =
        body->is_disc ? (kd_box){v3_scale(-1, radius), radius} : kd_hull_bounds(body->hulls, body->rotation);
    for (uint32_t i = 1; i < body->hull_count; i++)
        box = kd_box_union(box, kd_hull_bounds(&body->hulls[i], body->rotation));
    box = rounded_about((kd_place){body->x, body->y, 0}, swept(box, body->travel, body->margin));
    return (kd_proxy){box.low, id, box.high, 0};
}

kd_proxy kd_body_proxy(const kd_world *world, uint32_t body) {
    kd_figure figure = kd_body_figure(world, body);
    return kd_figure_proxy(&figure, body);
}

static bool append(kd_arena *arena, kd_candidates *list, kd_pair ids, uint32_t part, uint32_t hull) {
    if (!KD_ROOM(arena, *list, 1))
        return false;
    list->items[list->count++] = (kd_candidate){ids.a, ids.b, {part, hull}};
    return true;
}

bool kd_list_near_hulls(kd_arena *arena, const kd_figure *a, const kd_figure *b, kd_pair ids,
                        kd_candidates *list) {
    kd_vec2 gap = kd_figure_gap(a, b), travel = v2_sub(b->travel, a->travel);
    for (uint32_t hull = 0; hull < b->hull_count; hull++) {
        kd_box way = swept(kd_hull_bounds(&b->hulls[hull], b->rotation), travel, a->margin + b->margin);
        way = (kd_box){v3_add(way.low, v3_of(gap)), v3_add(way.high, v3_of(gap))};
        for (uint32_t part = 0; part < a->hull_count; part++)
            if (kd_boxes_meet(way, kd_hull_bounds(&a->hulls[part], a->rotation)) &&
                !append(arena, list, ids, part, hull))
                return false;
    }
    return true;
}

// A body as a collider sees it, in the collider's axes.
typedef struct view {
    kd_place centre;
    kd_vec2 rotation, travel;
    float margin;
} view;

static view view_from(const kd_figure *collider, const kd_figure *body) {
    double x = body->x - collider->x, y = body->y - collider->y;
    double cosine = collider->rotation.x, sine = collider->rotation.y, square = cosine * cosine + sine * sine;
    view seen = {.centre = {(cosine * x + sine * y) / square, (cosine * y - sine * x) / square, 0},
                 .rotation = v2_unrotate(collider->rotation, body->rotation),
                 .travel = v2_unrotate(collider->rotation, v2_sub(body->travel, collider->travel)),
                 .margin = body->margin};
    if (collider->turn != 0) { // the body is carried round on an arc, and seems to turn
        kd_vec2 arm = v2_of(kd_place_round(seen.centre));
        float turn = kd_minf(fabsf(collider->turn), 2);
        seen.margin += turn * (body->reach + v2_length(seen.travel) + turn / 2 * v2_length(arm));
        seen.travel = v2_add_scaled(seen.travel, -collider->turn, v2_left(arm));
    }
    return seen;
}

bool kd_list_near_parts(kd_arena *arena, const kd_geometry *geometry, const kd_figure *a, const kd_figure *b,
                        kd_pair ids, kd_candidates *list) {
    view seen = view_from(a, b);
    for (uint32_t hull = 0; hull < b->hull_count; hull++) {
        kd_box way = swept(kd_hull_bounds(&b->hulls[hull], seen.rotation), seen.travel, seen.margin);
        way = rounded_about(seen.centre, way);
        uint32_t first = list->count;
        KD_FOR_EACH_IN_BOX(part, kd_geometry_tree(geometry), way) {
            if (!append(arena, list, ids, part, hull))
                return false;
            uint32_t at = list->count - 1;
            for (; at > first && list->items[at - 1].parts[0] > part; at--)
                list->items[at].parts[0] = list->items[at - 1].parts[0];
            list->items[at].parts[0] = part;
        }
    }
    return true;
}

// A part of a collider, about a place in its frame.
static void hull_of_part(const kd_geometry *geometry, uint32_t index, kd_place centre, kd_hull *hull) {
    kd_part part = kd_geometry_part(geometry, index);
    hull->count = part.type == KD_PART_PLANE ? 0 : part.count;
    hull->seams = part.seams;
    hull->radius = part.radius;
    if (part.type == KD_PART_PLANE) {
        kd_vec3 normal = part.normals[0], through = part.vertices[0];
        hull->normals[0] = v2_of(normal);
        hull->vertices[0] = v2_scale(
            (float)(normal.x * (through.x - centre.x) + normal.y * (through.y - centre.y)), hull->normals[0]);
    }
    for (uint32_t i = 0; i < hull->count; i++) {
        hull->vertices[i] = v2_of(kd_place_sub(kd_place_of(part.vertices[i]), centre));
        hull->normals[i] = part.count > 1 ? v2_of(part.normals[i]) : (kd_vec2){0, 1};
    }
}

kd_encounter kd_encounter_rules(const kd_world *world) {
    return (kd_encounter){
        .graze = 2 * kd_skin(world),
        .rounding = kd_skin(world) / 50,
        .up = v2_of(v3_unit_or(v3_scale(-1, world->contents.settings.gravity), (kd_vec3){0}))};
}

// From the frame of `a` to the world's axes. `origins` are where each side's points are to be measured from.
static inline void express(kd_patch *patch, kd_vec2 rotation, const kd_vec2 origins[2]) {
    patch->normal = v2_rotate(rotation, patch->normal);
    for (uint32_t i = 0; i < patch->count; i++)
        for (int side = 0; side < 2; side++)
            patch->points[i].on[side] = v2_rotate(rotation, v2_sub(patch->points[i].on[side], origins[side]));
}

static bool meet_collider(kd_encounter encounter, const kd_geometry *geometry, const kd_figure *a,
                          const kd_figure *b, const uint32_t parts[2], kd_patch *patch) {
    view seen = view_from(a, b);
    kd_hull wall, hull;
    hull_of_part(geometry, parts[0], seen.centre, &wall);
    kd_place_hull(&b->hulls[parts[1]], seen.rotation, (kd_vec2){0, 0}, &hull);
    encounter.a = &wall;
    encounter.b = &hull;
    encounter.travel = seen.travel;
    encounter.margin = seen.margin;
    encounter.up = v2_unrotate(a->rotation, encounter.up);
    encounter.a_is_wall = true;
    if (!kd_find_patch(&encounter, patch))
        return false;
    express(patch, a->rotation, (kd_vec2[2]){v2_scale(-1, v2_of(kd_place_round(seen.centre))), {0, 0}});
    return true;
}

bool kd_meet(const kd_encounter *rules, const kd_geometry *geometry, const kd_figure *a, const kd_figure *b,
             const uint32_t parts[2], kd_patch *patch) {
    kd_encounter encounter = *rules;
    float thickness = geometry ? b->thickness : kd_minf(a->thickness, b->thickness);
    encounter.graze = kd_minf(rules->graze, MOST_GRAZE_OF_THICKNESS * thickness);
    if (geometry)
        return meet_collider(encounter, geometry, a, b, parts, patch);
    kd_vec2 gap = kd_figure_gap(a, b);
    encounter.travel = v2_sub(b->travel, a->travel);
    encounter.margin = a->margin + b->margin;
    if (a->is_disc && b->is_disc) {
        if (!kd_find_disc_patch(&encounter, gap, (float[2]){a->reach, b->reach}, patch))
            return false;
        patch->points[0].on[1] = v2_sub(patch->points[0].on[1], gap);
        return true;
    }
    kd_hull hull;
    gap = v2_unrotate(a->rotation, gap);
    kd_place_hull(&b->hulls[parts[1]], v2_unrotate(a->rotation, b->rotation), gap, &hull);
    encounter.a = &a->hulls[parts[0]];
    encounter.b = &hull;
    encounter.travel = v2_unrotate(a->rotation, encounter.travel);
    encounter.up = v2_unrotate(a->rotation, encounter.up);
    if (!kd_find_patch(&encounter, patch))
        return false;
    express(patch, a->rotation, (kd_vec2[2]){{0, 0}, gap});
    return true;
}
