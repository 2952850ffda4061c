#include "world/collide/obstacles.h"

// A solid's way through a substep, in a collider's frame.
typedef struct passage {
    kd_approach approach;
    kd_vec3 from[2];
    kd_part part;
    float radius;
    bool capsule;
} passage;

static inline kd_vec3 into_stride(const kd_stride *stride, int when, kd_vec3 arm, kd_vec3 shift) {
    kd_vec3 at = v3_add(arm, v3_sub(shift, stride->shift[when]));
    return stride->upright ? at : quat_rotate(quat_inverse(stride->rotation[when]), at);
}

static inline kd_vec3 end_of(const kd_obstacle *obstacle, const kd_stride *stride, int when,
                             const kd_vec4 *shifts, uint32_t end) {
    return into_stride(stride, when, obstacle->arms[end], shifts[obstacle->contact.movers[end]].xyz);
}

static kd_part part_of(const kd_world *world, const kd_obstacle *obstacle) {
    return kd_geometry_part(kd_collider_geometry(world, obstacle->collider), obstacle->part);
}

static kd_gap gap_to(const kd_part *part, bool capsule, kd_vec3 from, kd_vec3 to) {
    return capsule ? kd_segment_gap(part, from, to) : kd_point_gap(part, from);
}

static kd_gap gap_at(const passage *way, float time) {
    return gap_to(&way->part, way->capsule, v3_add_scaled(way->from[0], time, way->approach.travel[1][0]),
                  v3_add_scaled(way->from[1], time, way->approach.travel[1][1]));
}

static kd_separation separation_of(const passage *way, kd_gap gap) {
    return (kd_separation){gap.distance - way->radius, gap.normal, {0, way->capsule ? gap.along : 0}};
}

static kd_separation separation(const void *way, float time) {
    return separation_of(way, gap_at(way, time));
}

static float clearance(const kd_obstacle *obstacle, kd_vec3 end) {
    return v3_dot(obstacle->clear_normal, end) - obstacle->clear_level;
}

// A convex part lies wholly behind the plane through its nearest point, and that stays true.
static void keep_plane(kd_obstacle *obstacle, kd_gap gap) {
    obstacle->clear_normal = gap.normal;
    obstacle->clear_level = gap.distance > 0 ? v3_dot(gap.normal, gap.point) + obstacle->radius : INFINITY;
}

// The mean velocity of the collider's point that the solid began at, so that what sticks does not creep.
static kd_vec3 carry_of(const kd_stride *stride, kd_vec3 point, float h) {
    if (!stride->sweep.turns)
        return stride->sweep.velocity;
    kd_vec3 turned = v3_sub(quat_rotate(stride->rotation[1], point), quat_rotate(stride->rotation[0], point));
    return v3_add_scaled(stride->sweep.velocity, 1 / h, turned);
}

bool kd_hit_obstacle(const kd_world *world, const kd_obstacles *obstacles, kd_obstacle *obstacle,
                     kd_clash *hit) {
    const kd_step *step = &world->step;
    const kd_stride *stride = &obstacles->strides[obstacle->collider];
    bool capsule = obstacle->contact.count == 2, sensor = obstacle->contact.meeting.flags & KD_TOUCH_SENSED;
    kd_vec3 from[2], to[2];
    from[0] = end_of(obstacle, stride, 0, step->before, 0);
    to[0] = end_of(obstacle, stride, 1, step->shift, 0);
    from[1] = capsule ? end_of(obstacle, stride, 0, step->before, 1) : from[0];
    to[1] = capsule ? end_of(obstacle, stride, 1, step->shift, 1) : to[0];
    if (clearance(obstacle, to[0]) >= 0 && clearance(obstacle, from[0]) >= 0 &&
        (!capsule || (clearance(obstacle, to[1]) >= 0 && clearance(obstacle, from[1]) >= 0)))
        return false;

    passage way = {.approach = {.travel[1] = {v3_sub(to[0], from[0]), v3_sub(to[1], from[1])},
                                .slop = kd_slop(world),
                                .forgives = true},
                   .from = {from[0], from[1]},
                   .part = part_of(world, obstacle),
                   .radius = obstacle->radius,
                   .capsule = capsule};
    kd_gap gap = gap_at(&way, 0);
    keep_plane(obstacle, gap);
    *hit = kd_find_hit(&way.approach, separation_of(&way, gap), separation, &way);
    if (!(hit->depth > 0 || hit->overlap > 0))
        return false;
    if (obstacle->borne > 0 && hit->overlap == 0 && hit->depth < kd_slop(world) / 2)
        return false; // its chain will see to that, with the load in mind
    if (hit->overlap > 0 && hit->depth < gap.distance && !sensor && kd_gap_is_at_seam(&way.part, &gap))
        return false;
    if (way.part.seams && hit->time < 1) { // let the neighbour's face go before the edge that they share
        gap = gap_at(&way, hit->time);
        if (kd_gap_is_at_seam(&way.part, &gap))
            hit->time = kd_minf(1.5f * hit->time, (1 + hit->time) / 2);
    }
    if (!stride->upright)
        hit->at.normal = quat_rotate(stride->rotation[1], hit->at.normal);
    obstacle->contact.carry = carry_of(stride, v3_lerp(from[0], from[1], hit->at.along[1]), step->h);
    return true;
}

static kd_separation in_world(const kd_obstacle *obstacle, const kd_stride *stride, int when, kd_gap gap) {
    kd_vec3 normal = stride->upright ? gap.normal : quat_rotate(stride->rotation[when], gap.normal);
    return (kd_separation){
        gap.distance - obstacle->radius, normal, {0, obstacle->contact.count == 2 ? gap.along : 0}};
}

bool kd_obstacle_is_near(const kd_world *world, kd_obstacle *obstacle, float range, kd_separation *at) {
    const kd_step *step = &world->step;
    const kd_stride *stride = &step->obstacles->strides[obstacle->collider];
    bool capsule = obstacle->contact.count == 2;
    kd_vec3 from = end_of(obstacle, stride, 0, step->before, 0);
    kd_vec3 to = end_of(obstacle, stride, 0, step->before, capsule);
    range += kd_sweep_travel(&stride->sweep, v3_length(from), step->h);
    if (obstacle->contact.meeting.flags & KD_TOUCH_SENSED ||
        kd_minf(clearance(obstacle, from), clearance(obstacle, to)) > range)
        return false;
    kd_part part = part_of(world, obstacle);
    kd_gap gap = gap_to(&part, capsule, from, to);
    *at = in_world(obstacle, stride, 0, gap);
    obstacle->contact.carry = carry_of(stride, v3_lerp(from, to, at->along[1]), step->h);
    return at->distance <= range && !kd_gap_is_at_seam(&part, &gap);
}

kd_separation kd_obstacle_separation(const kd_world *world, const kd_obstacle *obstacle,
                                     const kd_vec3 further[2], float along) {
    const kd_stride *stride = &world->step.obstacles->strides[obstacle->collider];
    kd_vec3 ends[2] = {0};
    for (uint32_t i = 0; i < obstacle->contact.count; i++)
        ends[i] = into_stride(stride, 1, obstacle->arms[i],
                              v3_add(world->step.shift[obstacle->contact.movers[i]].xyz, further[i]));
    kd_part part = part_of(world, obstacle);
    return in_world(obstacle, stride, 1,
                    kd_is_at_end(along) ? kd_point_gap(&part, v3_lerp(ends[0], ends[1], along))
                                        : kd_segment_gap(&part, ends[0], ends[1]));
}

bool kd_is_beside_obstacle(const kd_world *world, const kd_obstacles *obstacles,
                           const kd_obstacle *obstacle) {
    const kd_stride *stride = &obstacles->strides[obstacle->collider];
    bool capsule = obstacle->contact.count == 2;
    kd_vec3 from = end_of(obstacle, stride, 1, world->step.shift, 0);
    kd_vec3 to = end_of(obstacle, stride, 1, world->step.shift, capsule);
    if (kd_minf(clearance(obstacle, from), clearance(obstacle, to)) > kd_touch_range(world))
        return false;
    kd_part part = part_of(world, obstacle);
    return gap_to(&part, capsule, from, to).distance - obstacle->radius <= kd_touch_range(world);
}

void kd_time_strides(const kd_world *world, kd_obstacles *obstacles, int from, int to) {
    const float times[2] = {(float)from * world->step.h, (float)to * world->step.h};
    KD_FOR_EACH (index, KD_TABLE(world, COLLIDER)) {
        kd_stride *stride = &obstacles->strides[index];
        for (int when = 0; stride->sweep.moves && when < 2; when++) {
            stride->shift[when] = v3_scale(times[when], stride->sweep.velocity);
            stride->rotation[when] =
                kd_collider_frame_at(kd_collider_at(world, index), &stride->sweep, times[when]).rotation;
        }
    }
}

// Along a plane that does not turn, all places are alike; leaving that part out keeps the floats small.
static kd_vec3 arm_to(const kd_world *world, uint32_t collider, const kd_stride *stride, kd_place place) {
    kd_frame frame = kd_collider_at(world, collider)->frame;
    const kd_geometry *geometry = kd_collider_geometry(world, collider);
    if (geometry->part_type != KD_PART_PLANE || stride->sweep.turns)
        return kd_place_sub(place, frame.origin);
    kd_vec3 n = kd_geometry_part(geometry, 0).normals[0];
    n = stride->upright ? n : quat_rotate(frame.rotation, n);
    double height = n.x * (place.x - frame.origin.x) + n.y * (place.y - frame.origin.y) +
                    n.z * (place.z - frame.origin.z);
    return v3_scale((float)height, n);
}

static bool is_listed(const kd_obstacles *obstacles, uint32_t at, uint32_t collider, uint32_t part) {
    for (; at != KD_NONE; at = obstacles->all.items[at].next)
        if (obstacles->all.items[at].collider == collider && obstacles->all.items[at].part == part)
            return true;
    return false;
}

// Planes and sensors are left to a link's ends.
static bool concerns(const kd_world *world, const kd_solid *solid, uint32_t index) {
    const kd_collider *collider = kd_collider_at(world, index);
    bool sensor = collider->flags & KD_COLLIDER_SENSOR;
    bool pinned = kd_particle_at(world, solid->ends[0])->flags &
                  kd_particle_at(world, solid->ends[1])->flags & KD_PINNED;
    if (kd_is_capsule(solid) && (sensor || kd_collider_geometry(world, index)->part_type == KD_PART_PLANE))
        return false;
    return (sensor || !pinned) && kd_filters_meet(collider->filter, kd_solid_source(world, solid)->filter);
}

// A link is a little thinner than its ends, so that where it lies flat they bear it.
static kd_obstacle make_obstacle(const kd_world *world, const kd_solid *solid, uint32_t index,
                                 const kd_vec3 arms[2]) {
    const kd_collider *collider = kd_collider_at(world, index);
    kd_obstacle made = {.collider = index,
                        .radius = solid->radius - (kd_is_capsule(solid) ? kd_slop(world) : 0),
                        .arms = {arms[0], arms[1]},
                        .contact = kd_make_contact(world, NULL, solid)};
    made.contact.material = kd_mix_materials(made.contact.material, collider->material);
    made.contact.meeting.a = kd_thing_of(KD_KIND_COLLIDER, index);
    made.contact.meeting.flags = collider->flags & KD_COLLIDER_SENSOR ? KD_TOUCH_SENSED : 0;
    return made;
}

// `shifts` bounds the reach of both ends; those from `known` on are listed already.
static void gather_parts(kd_world *world, kd_obstacles *obstacles, uint32_t own, uint32_t index,
                         kd_box shifts, uint32_t known) {
    const kd_solid *solid = &world->nearby.solids[own];
    const kd_stride *stride = &obstacles->strides[index];
    const kd_geometry *geometry = kd_collider_geometry(world, index);
    kd_frame turn = {.rotation = kd_collider_at(world, index)->frame.rotation};
    bool capsule = kd_is_capsule(solid);
    kd_vec3 arms[2], ends[2];
    for (int i = 0; i < 2; i++) {
        bool again = i > 0 && !capsule;
        arms[i] =
            again ? arms[0] : arm_to(world, index, stride, kd_particle_at(world, solid->ends[i])->position);
        ends[i] = again             ? ends[0]
                  : stride->upright ? arms[i]
                                    : quat_rotate(quat_inverse(turn.rotation), arms[i]);
    }
    float range = solid->radius + kd_touch_range(world);
    if (stride->sweep.moves) {
        float roaming = v3_length(v3_max(v3_abs(shifts.low), v3_abs(shifts.high)));
        float arm = kd_maxf(v3_length(arms[0]), v3_length(arms[1])) + roaming + range;
        range += kd_sweep_travel(&stride->sweep, arm, world->step.dt);
    }
    shifts = stride->upright ? shifts : kd_box_into_frame(turn, shifts);
    kd_box around = kd_box_between(ends[0], ends[1]);
    around = kd_box_grown((kd_box){v3_add(around.low, shifts.low), v3_add(around.high, shifts.high)}, range);
    KD_FOR_EACH_IN_BOX(item, kd_geometry_tree(geometry), around) {
        kd_part part = kd_geometry_part(geometry, item);
        kd_gap gap = gap_to(&part, capsule, ends[0], ends[1]);
        float closing = v3_dot(v3_abs(gap.normal), v3_scale(0.5f, v3_sub(shifts.high, shifts.low))) -
                        v3_dot(gap.normal, kd_box_centre(shifts));
        if (gap.distance - closing > range || is_listed(obstacles, known, index, item))
            continue;
        if (!KD_ROOM(&world->step.memory, obstacles->all, 1))
            return;
        kd_obstacle *obstacle = &obstacles->all.items[obstacles->all.count];
        *obstacle = make_obstacle(world, solid, index, arms);
        obstacle->part = item;
        obstacle->next = obstacles->first[own];
        obstacles->first[own] = obstacles->all.count++;
        keep_plane(obstacle, gap);
    }
}

void kd_gather_obstacles(kd_world *world, kd_obstacles *obstacles, uint32_t own) {
    const kd_solid *solid = &world->nearby.solids[own];
    const uint32_t *mover_of = world->roster.mover_of;
    kd_proxy probe = kd_mover_proxy(world, own, obstacles->reach);
    obstacles->found.count = 0;
    if (!kd_grid_query(&obstacles->colliders, &world->step.memory, &probe, &obstacles->found))
        return;
    kd_box shifts =
        kd_box_union(obstacles->reach[mover_of[solid->ends[0]]], obstacles->reach[mover_of[solid->ends[1]]]);
    uint32_t known = obstacles->first[own];
    for (uint32_t i = 0; i < obstacles->found.count; i++)
        if (concerns(world, solid, obstacles->found.items[i].b))
            gather_parts(world, obstacles, own, obstacles->found.items[i].b, shifts, known);
}

kd_status kd_obstacles_prepare(kd_world *world, kd_obstacles *obstacles, kd_box *reach) {
    kd_arena *memory = &world->step.memory;
    const kd_table *colliders = KD_TABLE(world, COLLIDER);
    kd_proxy *proxies = KD_TAKE(memory, kd_proxy, colliders->live);
    obstacles->strides = KD_TAKE(memory, kd_stride, colliders->count);
    obstacles->first = KD_TAKE(memory, uint32_t, world->nearby.solid_count);
    obstacles->reach = reach;
    if (memory->failed)
        return kd_out_of_memory();
    uint32_t count = 0;
    KD_FOR_EACH (index, colliders) {
        kd_sweep sweep = kd_collider_sweep(world, index);
        kd_quat q = kd_collider_at(world, index)->frame.rotation;
        obstacles->strides[index] = (kd_stride){
            .sweep = sweep, .rotation = {q, q}, .upright = !sweep.turns && q.x == 0 && q.y == 0 && q.z == 0};
        kd_box bounds =
            kd_box_grown(kd_collider_bounds(world, index, &sweep, world->step.dt), kd_touch_range(world));
        proxies[count++] = (kd_proxy){.low = bounds.low, .id = index, .high = bounds.high};
    }
    if (!kd_grid_build(&obstacles->colliders, memory, proxies, count))
        return kd_out_of_memory();
    for (uint32_t solid = 0; solid < world->nearby.solid_count; solid++) {
        obstacles->first[solid] = KD_NONE;
        kd_gather_obstacles(world, obstacles, solid);
    }
    return memory->failed ? kd_out_of_memory() : KD_OK;
}
