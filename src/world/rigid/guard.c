// The last word on tunnelling. Manifolds foresee only what a step begins with, and give way under load. So a
// disc in the middle of each hull is swept along each substep, and never enters a collider.
#include "world/collide/contact.h"
#include "world/rigid/narrow.h"

#define PROBE_SHARE 0.7f // of the largest disc about the middle that fits
#define MOST_ROUNDS 4
#define BODIES_WORTH_A_THREAD 1024
#define ROUGH_TURN 1.0f // beyond this angle, the rotation that the drift keeps may be off

// No probe can have met a collider while the shift is within this box, less `offset` times the angle. Once a
// body has left it, the box is empty.
typedef struct watch {
    kd_vec2 centre, half;
    float offset;
} watch;

typedef struct guard {
    const kd_rigid_step *rigid;
    watch *watches;        // by state; NULL if there is nothing to do
    kd_body_state *before; // by state, for those whose box is empty: as this substep began
    uint32_t *strays;      // the states that are out of their boxes
    kd_tree walls;         // by collider; built when first needed
    int from, to;          // the substeps that had passed when the bodies were last checked, and now
} guard;

typedef struct blow {
    kd_impact impact; // in the world
    float depth;      // how much further the probe went along the normal
    uint32_t collider;
} blow;

static float inner_radius(const kd_hull *hull, kd_vec2 middle) {
    float least = hull->count > 2 ? INFINITY : 0;
    for (uint32_t i = 0; hull->count > 2 && i < hull->count; i++)
        least = kd_minf(least, v2_dot(hull->normals[i], v2_sub(hull->vertices[i], middle)));
    return least + hull->radius;
}

static watch watch_over(const kd_narrow *narrow, uint32_t state) {
    const kd_figure *body = &narrow->bodies[state];
    float inner = body->reach, offset = 0;
    for (uint32_t i = 0; !body->is_disc && i < body->hull_count; i++) {
        kd_vec2 middle = kd_hull_middle(&body->hulls[i]);
        inner = kd_minf(inner, inner_radius(&body->hulls[i], middle));
        offset = kd_maxf(offset, fabsf(middle.x) + fabsf(middle.y));
    }
    float clear = body->is_pinned ? INFINITY : (1 - PROBE_SHARE) * inner - narrow->overlaps[state];
    clear *= 0.7f; // a square within that circle
    kd_vec2 way = v2_scale(narrow->near_wall[state] ? 0 : 0.5f, body->travel);
    return (watch){way, {fabsf(way.x) + clear, fabsf(way.y) + clear}, offset};
}

static void watch_range(uint32_t begin, uint32_t end, void *context) {
    const guard *all = context;
    for (uint32_t state = begin; state < end; state++)
        all->watches[state] = watch_over(all->rigid->narrow, state);
}

static kd_status set_watches(kd_world *world, void *self) {
    guard *all = self;
    const kd_rigid_step *rigid = &world->step.rigid;
    *all = (guard){rigid};
    if (!rigid->narrow || rigid->body_count == 0 || KD_TABLE(world, COLLIDER)->live == 0)
        return KD_OK;
    all->watches = KD_TAKE_DIRTY(&world->step.memory, watch, rigid->body_count);
    all->before = KD_TAKE_DIRTY(&world->step.memory, kd_body_state, rigid->body_count);
    all->strays = KD_TAKE_DIRTY(&world->step.memory, uint32_t, rigid->body_count);
    if (world->step.memory.failed)
        return kd_out_of_memory();
    kd_share_work(world, rigid->body_count, BODIES_WORTH_A_THREAD, watch_range, all);
    return KD_OK;
}

// If memory runs out the tree stays empty, and the step fails as it concludes.
static void index_walls(kd_world *world, guard *all) {
    kd_arena *memory = &world->step.memory;
    uint32_t count = KD_TABLE(world, COLLIDER)->count;
    kd_box *boxes = KD_TAKE(memory, kd_box, count);
    kd_tree_node *nodes = KD_TAKE(memory, kd_tree_node, kd_tree_size(count));
    uint32_t *scratch = KD_TAKE(memory, uint32_t, count);
    if (memory->failed)
        return;
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER)) {
        kd_sweep sweep = kd_collider_sweep(world, index);
        boxes[index] = kd_collider_bounds(world, index, &sweep, world->step.dt);
    }
    all->walls = kd_tree_build(nodes, boxes, count, scratch);
}

// Keeps the earlier of `first` and the blow that a collider deals to a probe on its way.
static void sweep_wall(const kd_world *world, const guard *all, uint32_t index, const kd_place way[2],
                       float radius, blow *first) {
    const kd_step *step = &world->step;
    const kd_collider *collider = kd_collider_at(world, index);
    const kd_geometry *geometry = kd_collider_geometry(world, index);
    kd_sweep sweep = kd_collider_sweep(world, index);
    kd_frame before = kd_collider_frame_at(collider, &sweep, step->h * (float)all->from);
    kd_frame after = kd_collider_frame_at(collider, &sweep, step->h * (float)all->to);
    kd_vec3 from = kd_into_frame(before, way[0]), to = kd_into_frame(after, way[1]),
            travel = v3_sub(to, from);
    kd_box around = kd_box_grown(kd_box_between(from, to), radius);
    KD_FOR_EACH_IN_BOX(item, kd_geometry_tree(geometry), around) {
        kd_part part = kd_geometry_part(geometry, item);
        kd_impact impact;
        if (!kd_sphere_impact(&part, from, travel, radius, &impact) || impact.time >= first->impact.time)
            continue;
        float depth = (impact.time - 1) * v3_dot(travel, impact.normal);
        if (depth <= KD_ROUNDING * v3_largest(to) ||
            kd_point_gap(&part, from).distance < 0) // what was put down inside is left to the manifolds
            continue;
        impact.normal = quat_rotate(after.rotation, impact.normal);
        impact.point = kd_place_round(kd_out_of_frame(after, impact.point));
        *first = (blow){impact, depth, index};
    }
}

static bool is_wall_to(const kd_world *world, uint32_t index, const kd_figure *body) {
    const kd_collider *collider = kd_collider_at(world, index);
    return kd_table_holds(KD_TABLE(world, COLLIDER), index) && !(collider->flags & KD_COLLIDER_SENSOR) &&
           kd_filters_meet(collider->filter, body->filter);
}

static bool find_blow(const kd_world *world, const guard *all, uint32_t state, blow *first) {
    const kd_figure *body = &world->step.rigid.narrow->bodies[state];
    const kd_body_state *now = &world->step.rigid.states[state];
    const kd_body_state *before = &all->before[state];
    kd_place centre = {body->x, body->y, 0};
    *first = (blow){.impact.time = INFINITY, .collider = KD_NONE};
    for (uint32_t i = 0; i < body->hull_count; i++) {
        kd_vec2 middle = kd_hull_middle(&body->hulls[i]), arm = v2_rotate(body->rotation, middle);
        float radius = PROBE_SHARE * inner_radius(&body->hulls[i], middle);
        const kd_place way[2] = {
            kd_place_add(centre, v3_of(v2_add(before->shift, v2_rotate(before->turn, arm)))),
            kd_place_add(centre, v3_of(v2_add(now->shift, v2_rotate(now->turn, arm))))};
        kd_box around = kd_box_grown(kd_box_between(kd_place_round(way[0]), kd_place_round(way[1])), radius);
        KD_FOR_EACH_IN_BOX(index, all->walls, around) {
            if (is_wall_to(world, index, body))
                sweep_wall(world, all, index, way, radius, first);
        }
    }
    return first->collider != KD_NONE;
}

// The body is put back on the surface, and bounces as a particle would.
static void deal_blow(kd_world *world, uint32_t state, const blow *hit) {
    kd_step *step = &world->step;
    const kd_figure *body = &step->rigid.narrow->bodies[state],
                    *wall = &step->rigid.narrow->colliders[hit->collider];
    const kd_body_state *carrier = &step->rigid.states[step->rigid.collider_state[hit->collider]];
    kd_body_state *own = &step->rigid.states[state];
    kd_vec2 normal = v2_of(hit->impact.normal);
    kd_vec2 arm = v2_add(kd_figure_gap(wall, body), v2_sub(own->shift, carrier->shift));
    kd_vec2 carry = v2_add_scaled(carrier->velocity, carrier->spin, v2_left(arm));
    float speed = kd_maxf(v2_dot(normal, v2_sub(carry, own->velocity)), 0);
    bool bounces = speed > KD_LEAST_BOUNCING_SPEED * world->contents.settings.units_per_meter;
    float restitution = bounces ? kd_mix_materials(wall->material, body->material).restitution : 0;
    own->shift = v2_add_scaled(own->shift, hit->depth, normal);
    own->velocity = v2_add_scaled(own->velocity, (1 + restitution) * speed, normal);
    if (KD_ROOM(&step->memory, step->meetings, 1))
        step->meetings.items[step->meetings.count++] =
            (kd_meeting){.a = kd_thing_of(KD_KIND_COLLIDER, hit->collider),
                         .b = kd_thing_of(KD_KIND_BODY, body->body),
                         .flags = KD_TOUCH_FIRM,
                         .speed = speed,
                         .point = hit->impact.point,
                         .normal = hit->impact.normal};
}

// In a narrow wedge the blows would go back and forth for long, so there it stays where it was.
static void stop_at_walls(kd_world *world, guard *all, uint32_t state) {
    if (all->walls.count == 0)
        index_walls(world, all);
    blow hit;
    for (int round = 0; find_blow(world, all, state, &hit); round++) {
        if (round == MOST_ROUNDS) {
            kd_body_state *own = &world->step.rigid.states[state];
            own->angle = all->before[state].angle;
            own->shift = all->before[state].shift;
            own->turn = all->before[state].turn;
            return;
        }
        deal_blow(world, state, &hit);
    }
}

// A pose within the box, near to the one in which a body began the substep that took it out.
static kd_body_state last_safe_pose(const watch *box, const kd_body_state *now, float since) {
    kd_vec2 off = v2_sub(v2_add_scaled(now->shift, -since, now->velocity), box->centre);
    off = (kd_vec2){kd_clampf(off.x, -box->half.x, box->half.x), kd_clampf(off.y, -box->half.y, box->half.y)};
    return (kd_body_state){.shift = v2_add(box->centre, off), .turn = {1, 0}};
}

static uint32_t sift_strays(uint32_t begin, uint32_t end, void *context) {
    const guard *all = context;
    const kd_body_state *states = all->rigid->states;
    const watch *boxes = all->watches;
    uint32_t next = begin;
    for (uint32_t state = begin; state < end; state++) {
        const watch *box = &boxes[state];
        kd_vec2 off = v2_sub(states[state].shift, box->centre);
        float outside = kd_maxf(fabsf(off.x) - box->half.x, fabsf(off.y) - box->half.y);
        if (!(outside + box->offset * fabsf(states[state].angle) <= 0))
            all->strays[next++] = state;
    }
    return next - begin;
}

static void keep_watch(kd_world *world, void *self) {
    guard *all = self;
    if (!all->watches)
        return;
    all->from = all->to;
    all->to = world->step.substep + 1;
    kd_sifted found = kd_sift(world, all->rigid->body_count, BODIES_WORTH_A_THREAD, sift_strays, all);
    uint32_t count = kd_close_gaps(&found, all->strays, sizeof *all->strays);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t state = all->strays[i];
        kd_body_state *now = &all->rigid->states[state];
        watch *box = &all->watches[state];
        if (all->from == 0)
            all->before[state] = (kd_body_state){.turn = {1, 0}};
        else if (box->half.x >= 0)
            all->before[state] = last_safe_pose(box, now, world->step.h * (float)(all->to - all->from));
        if (fabsf(now->angle) > ROUGH_TURN)
            now->turn = kd_rotation_by(now->angle);
        box->half.x = -1;
        stop_at_walls(world, all, state);
        all->before[state] = *now;
    }
}

// Particles, and the parting of overlaps, move bodies after their last drift.
static void keep_last_watch(kd_world *world, void *self) {
    if (world->step.substep + 1 == world->step.substeps)
        keep_watch(world, self);
}

const kd_stage kd_guard_stage = {
    .size = sizeof(guard), .prepare = set_watches, .solve = keep_watch, .relax = keep_last_watch};
