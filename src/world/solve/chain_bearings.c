// As in SHAKE, a bearing pushes along the normal that it had when the substep began, and as hard as it takes
// to end on the true surface. So a rope that runs over a pulley neither gains nor loses energy.
//
// Friction is a drag that reaches Coulomb's limit at the speed of the last substep. That is linear, only
// takes energy, and shares a load out among bearings by their normal forces, which is the capstan law.
#include "world/solve/chain_bearings.h"

#include "world/collide/obstacles.h"
#include "world/rigid/coupling.h"

#define GIVE 1e-5       // in units of mobility; bearings may be redundant, or wedge the chain
#define CREEP 1e-4      // in m/s: the slide at which friction reaches its limit from rest
#define DEPTH_KEPT 0.9  // of a shallow overlap, in a substep
#define TOLERANCE 0.005 // of a distance, in slops
#define GRIP_TOLERANCE 0.05
#define SAME_SIDE 0.7f  // the least cosine between normals that belong to one touch
#define IDLE_SHARE 0.1f // of a body, for a bearing that is not active, against 1 for one that is
#define MOST_RELEASES 6 // in a substep; more would be a cycle

static kd_dvec blend(double along, kd_at_ends ends) {
    return dv_add(true, dv_scale(true, 1 - along, ends.a), along, ends.b);
}

static void add_at(kd_at_ends *ends, double along, double size, kd_dvec direction) {
    ends->a = dv_add(true, ends->a, (1 - along) * size, direction);
    ends->b = dv_add(true, ends->b, along * size, direction);
}

static void add_scaled(kd_at_ends *ends, double scale, kd_at_ends more) {
    ends->a = dv_add(true, ends->a, scale, more.a);
    ends->b = dv_add(true, ends->b, scale, more.b);
}

static kd_vec3 free_travel(const kd_step *step, uint32_t mover) {
    return v3_sub(step->shift[mover].xyz, step->before[mover].xyz);
}

static kd_vec3 last_velocity(const kd_step *step, uint32_t mover) {
    kd_vec3 velocity = step->velocity[mover].xyz;
    return step->shift[mover].w > 0 ? v3_sub(velocity, step->kick[mover].xyz) : velocity;
}

static void set_axes(const kd_world *world, kd_bearing *bearing, kd_separation at, kd_vec3 travel) {
    kd_vec3 n = at.normal, tangent = v3_unit_or((kd_vec3){-n.y, n.x, 0}, (kd_vec3){1, 0, 0});
    const kd_vec3 directions[3] = {n, tangent, v3_cross(n, tangent)};
    bearing->axis_count = bearing->friction == 0 ? 1 : kd_is_planar(world) ? 2 : 3;
    for (int i = 0; i < bearing->axis_count; i++) {
        bearing->axes[i].direction = dv_of(true, directions[i]);
        bearing->axes[i].free_value = v3_dot(directions[i], travel);
    }
    bearing->axes[0].free_value += at.distance;
}

// The surface that a bearing rests on: its velocity, its friction, and what it bore in the last substep.
typedef struct surface {
    kd_vec3 carry;
    float friction, borne;
} surface;

static kd_bearing make_bearing(const kd_world *world, const kd_chain_node *node, surface on, kd_separation at,
                               float along) {
    const kd_step *step = &world->step;
    uint32_t a = node[0].mover, b = node[1].mover;
    float slop = kd_slop(world), friction = on.friction;
    kd_vec3 carry = on.carry;
    kd_vec3 sliding = v3_sub(v3_lerp(last_velocity(step, a), last_velocity(step, b), along), carry);
    sliding = v3_add_scaled(sliding, -v3_dot(sliding, at.normal), at.normal);
    kd_bearing made = {
        .obstacle = KD_NONE,
        .along = along,
        .least_distance = at.distance < -slop ? at.distance : DEPTH_KEPT * kd_minf(at.distance, 0),
        .give = GIVE * (step->shift[a].w + step->shift[b].w),
        .friction = friction,
        .slide = step->h * kd_max(v3_length(sliding), CREEP * world->contents.settings.units_per_meter),
        .grip = friction * on.borne,
        .active = on.borne > 0 || (step->substep == 0 && at.distance < slop / 16)};
    kd_vec3 travel = v3_lerp(free_travel(step, a), free_travel(step, b), along);
    set_axes(world, &made, at, v3_add_scaled(travel, -step->h, carry));
    return made;
}

// Whether a link is nearest at an end whose particle is thicker.
static bool is_left_to_end(const kd_world *world, const uint32_t movers[2], float radius, float along) {
    return kd_is_at_end(along) && world->nearby.solids[movers[along > 0.5f]].radius > radius;
}

// A solid that may bear: the node's link if `end` is -1, or else the particle at that end of it.
typedef struct candidate {
    kd_chains *chains;
    kd_chain_node *node;
    int end;
    uint32_t solid;
    float range;
} candidate;

// NULL if it is not wanted.
static kd_bearing *add_bearing(kd_world *world, const candidate *own, const uint32_t movers[2], float radius,
                               surface on, kd_separation at) {
    if ((own->end < 0 && is_left_to_end(world, movers, radius, at.along[1])) ||
        !KD_ROOM(&world->step.memory, own->chains->bearings, 1))
        return NULL;
    float along = own->end >= 0                   ? (float)own->end
                  : movers[0] == own->node->mover ? at.along[1]
                                                  : 1 - at.along[1];
    kd_bearing *made = &own->chains->bearings.items[own->chains->bearings.count++];
    *made = make_bearing(world, own->node, on, at, along);
    own->node->bearing_count++;
    return made;
}

static void add_on_colliders(kd_world *world, const candidate *own) {
    KD_FOR_EACH_OBSTACLE(index, world->step.obstacles, own->solid) {
        kd_obstacle *obstacle = &world->step.obstacles->all.items[index];
        const kd_contact *contact = &obstacle->contact;
        kd_separation at;
        if (kd_obstacle_is_near(world, obstacle, own->range, &at)) {
            surface on = {contact->carry, contact->material.friction, obstacle->borne};
            kd_bearing *made = add_bearing(world, own, contact->movers, obstacle->radius, on, at);
            if (made)
                made->obstacle = index;
        }
        obstacle->borne = 0;
    }
}

static float share_of_body(const kd_bearing *bearing) {
    return bearing->active ? 1 : IDLE_SHARE;
}

static void add_on_bodies(kd_world *world, const candidate *own) {
    kd_coupling *all = world->step.coupling;
    for (uint32_t i = all->first_brush[own->solid]; i < all->first_brush[own->solid + 1]; i++) {
        kd_brush *brush = &all->brushes.items[i];
        surface on = {.friction = brush->material.friction, .borne = brush->borne};
        kd_separation at;
        brush->borne = 0;
        if (!kd_brush_is_near(world, brush, own->range, &at, &on.carry))
            continue;
        kd_bearing *made = add_bearing(world, own, brush->movers, brush->radius, on, at);
        if (made) {
            made->brush = brush;
            all->bearers[brush->state].shares += share_of_body(made);
        }
    }
}

static void add_bearings(kd_world *world, kd_chains *chains, kd_chain_node *node, int end) {
    const kd_step *step = &world->step;
    uint32_t solid = end < 0 ? node->solid : node[end].mover;
    if (solid == KD_NONE)
        return;
    const uint32_t *first_brush = step->coupling ? step->coupling->first_brush + solid : NULL;
    bool colliders = step->obstacles && step->obstacles->first[solid] != KD_NONE;
    bool bodies = first_brush && first_brush[0] < first_brush[1] && (end < 0 || step->shift[solid].w > 0);
    if (!colliders && !bodies)
        return;
    float travel =
        kd_maxf(v3_length(free_travel(step, node[0].mover)), v3_length(free_travel(step, node[1].mover)));
    candidate own = {chains, node, end, solid, kd_skin(world) + 2 * travel};
    if (colliders)
        add_on_colliders(world, &own);
    if (bodies)
        add_on_bodies(world, &own);
}

// Each bearing on a body pushes against its own share of that body's inertia, so together they never
// overshoot.
static void share_out_bodies(const kd_step *step, kd_chains *chains) {
    for (uint32_t i = 0; i < chains->bearings.count; i++) {
        kd_bearing *bearing = &chains->bearings.items[i];
        const kd_brush *brush = bearing->brush;
        if (brush)
            bearing->give += kd_most_mobility(step, brush->state, brush->arm) *
                             step->coupling->bearers[brush->state].shares / share_of_body(bearing);
    }
}

// A junction is left to the contacts, since several chains would each give it friction.
static void find_along_chain(kd_world *world, kd_chains *chains, kd_chain *chain) {
    uint32_t before = chains->bearings.count;
    for (uint32_t i = 0; i < chain->links; i++) {
        kd_chain_node *node = &chains->nodes.items[chain->first + i];
        node->bearing_count = 0;
        if (i == 0 && !chain->on_junction)
            add_bearings(world, chains, node, 0);
        add_bearings(world, chains, node, -1);
        if (i + 1 < chain->links || !chain->on_junction)
            add_bearings(world, chains, node, 1);
    }
    chain->borne = chains->bearings.count > before;
}

void kd_find_bearings(kd_world *world, kd_chains *chains) {
    if (world->step.obstacles)
        kd_time_strides(world, world->step.obstacles, world->step.substep, world->step.substep + 1);
    chains->bearings.count = 0;
    for (uint32_t i = 0; i < chains->list.count; i++) {
        kd_chain *chain = &chains->list.items[i];
        if (chain->links > (chain->on_junction ? 2 : 1)) // not a pendulum, or the corner of a cloth
            find_along_chain(world, chains, chain);
    }
    if (world->step.coupling)
        share_out_bodies(&world->step, chains);
    kd_bearing *next = chains->bearings.items; // now that the list has stopped growing
    for (uint32_t i = 0; i < chains->list.count; i++) {
        const kd_chain *chain = &chains->list.items[i];
        for (uint32_t k = chain->first; chain->borne && k < chain->first + chain->links; k++) {
            chains->nodes.items[k].bearings = next;
            next += chains->nodes.items[k].bearing_count;
        }
    }
}

static int axes_in_use(const kd_bearing *bearing) {
    return !bearing->active ? 0 : bearing->grip > 0 ? bearing->axis_count : 1;
}

// With the link solved, and the axes before this one.
static kd_at_ends response_to(const kd_chain_node *node, const kd_solved_link *link,
                              const kd_bearing *bearing, const kd_bearing_axis *axis) {
    kd_dvec a = sym_apply(true, link->mobility_a, dv_scale(true, 1 - bearing->along, axis->direction));
    kd_dvec b = sym_apply(true, link->mobility_b, dv_scale(true, bearing->along, axis->direction));
    kd_dvec force = sym_apply(true, link->force_by_shift, dv_sub(true, b, a));
    kd_at_ends response = {dv_add(true, a, 1, sym_apply(true, link->mobility_a, force)),
                           dv_sub(true, b, sym_apply(true, link->mobility_b, force))};
    for (const kd_bearing *other = node->bearings; other <= bearing; other++) {
        for (int i = 0; i < axes_in_use(other) && &other->axes[i] != axis; i++) {
            const kd_bearing_axis *earlier = &other->axes[i];
            double coupling = dv_dot(true, axis->direction, blend(bearing->along, earlier->response));
            add_scaled(&response, -coupling * earlier->mass, earlier->response);
        }
    }
    return response;
}

static double value_after(const kd_bearing *bearing, int i, kd_at_ends shift) {
    return bearing->axes[i].free_value +
           dv_dot(true, bearing->axes[i].direction, blend(bearing->along, shift));
}

void kd_fold_bearings(const kd_chain_node *node, kd_solved_link *link, kd_symmetric *mobility_ahead) {
    for (uint32_t k = 0; k < node->bearing_count; k++) {
        kd_bearing *bearing = &node->bearings[k];
        for (int i = 0; i < axes_in_use(bearing); i++) {
            kd_bearing_axis *axis = &bearing->axes[i];
            double give = bearing->give + (i == 0 ? 0 : bearing->slide / bearing->grip);
            double wanted = i == 0 ? bearing->least_distance : 0;
            axis->response = response_to(node, link, bearing, axis);
            axis->mass = 1 / (dv_dot(true, axis->direction, blend(bearing->along, axis->response)) + give);
            axis->force = axis->mass * (wanted - value_after(bearing, i, link->shift));
            add_scaled(&link->shift, axis->force, axis->response);
            *mobility_ahead = sym_add_outer(true, *mobility_ahead, -axis->mass, axis->response.b);
        }
    }
}

void kd_unfold_bearings(const kd_chain_node *node, kd_at_ends *forces) {
    for (uint32_t k = node->bearing_count; k-- > 0;) {
        kd_bearing *bearing = &node->bearings[k];
        for (int i = axes_in_use(bearing); i-- > 0;) {
            kd_bearing_axis *axis = &bearing->axes[i];
            axis->force -= axis->mass * (dv_dot(true, axis->response.a, forces->a) +
                                         dv_dot(true, axis->response.b, forces->b));
            add_at(forces, bearing->along, axis->force, axis->direction);
        }
    }
}

static float along_solid(const uint32_t movers[2], const kd_chain_node *node, const kd_bearing *bearing) {
    return (float)(movers[0] == node->mover ? bearing->along : 1 - bearing->along);
}

// Puts the surface's curvature into the bearing, and returns how much that changed its distance.
static double measure_again(const kd_world *world, const kd_chain_node *node, kd_bearing *bearing,
                            kd_at_ends shift) {
    const kd_brush *brush = bearing->brush;
    const kd_obstacle *obstacle = brush ? NULL : &world->step.obstacles->all.items[bearing->obstacle];
    const uint32_t *movers = brush ? brush->movers : obstacle->contact.movers;
    bool forward = movers[0] == node->mover;
    const kd_vec3 further[2] = {dv_round(forward ? shift.a : shift.b), dv_round(forward ? shift.b : shift.a)};
    float along = along_solid(movers, node, bearing);
    kd_separation at = brush ? kd_brush_separation(world, brush, further, along)
                             : kd_obstacle_separation(world, obstacle, further, along);
    if (v3_dot(at.normal, dv_round(bearing->axes[0].direction)) < SAME_SIDE ||
        (kd_is_at_end(at.along[1]) && !kd_is_at_end(along)))
        return 0; // that is another touch, which this push cannot mend
    double change = at.distance - value_after(bearing, 0, shift);
    bearing->axes[0].free_value += change;
    return change;
}

static bool review_grip(kd_bearing *bearing, kd_at_ends shift) {
    double grip = bearing->friction * kd_max(bearing->axes[0].force, 0), square = 0;
    for (int i = 1; i < axes_in_use(bearing); i++)
        square += value_after(bearing, i, shift) * value_after(bearing, i, shift);
    double used = bearing->grip > 0 ? sqrt(square) / bearing->slide : 1; // the share of the limit
    bool right = used * fabs(grip - bearing->grip) <= GRIP_TOLERANCE * grip;
    if (sqrt(square) > (1 + GRIP_TOLERANCE) * bearing->slide) { // the drag was above the limit
        bearing->slide = sqrt(square);
        right = false;
    }
    bearing->grip = grip;
    return right;
}

static bool review_bearing(const kd_world *world, const kd_chain_node *node, kd_bearing *bearing,
                           kd_at_ends shift, bool settling) {
    double tolerance = TOLERANCE * kd_slop(world);
    if (bearing->active && bearing->axes[0].force < 0) {
        bearing->releases++;
        bearing->active = false;
        bearing->grip = bearing->axes[0].force = 0;
        return false;
    }
    if (!bearing->active && (settling || bearing->releases >= MOST_RELEASES))
        return true; // the contacts will see to it
    double change = measure_again(world, node, bearing, shift);
    if (bearing->active)
        return review_grip(bearing, shift) && fabs(change) <= tolerance;
    bearing->active = value_after(bearing, 0, shift) < bearing->least_distance - tolerance;
    return !bearing->active;
}

bool kd_review_bearings(const kd_world *world, const kd_chain_node *node, kd_at_ends shift, bool settling) {
    bool right = true;
    for (uint32_t k = 0; k < node->bearing_count; k++)
        right &= review_bearing(world, node, &node->bearings[k], shift, settling);
    return right;
}

static void tell_brush(const kd_bearing *bearing) {
    kd_dvec push = {0};
    for (int i = 0; i < axes_in_use(bearing); i++)
        push = dv_add(true, push, bearing->axes[i].force, bearing->axes[i].direction);
    bearing->brush->load = v2_of(dv_round(push));
    bearing->brush->borne = (float)kd_max(bearing->axes[0].force, 0);
}

void kd_report_bearings(kd_world *world, const kd_chain_node *node) {
    for (uint32_t k = 0; k < node->bearing_count; k++) {
        const kd_bearing *bearing = &node->bearings[k];
        if (bearing->brush) {
            tell_brush(bearing);
            continue;
        }
        kd_obstacle *obstacle = &world->step.obstacles->all.items[bearing->obstacle];
        kd_contact *contact = &obstacle->contact;
        if (!(bearing->axes[0].force > 0))
            continue;
        float along = along_solid(contact->movers, node, bearing);
        kd_clash touch = {.at = {0, dv_round(bearing->axes[0].direction), {0, along}}, .time = 1};
        kd_press(&world->step, contact, &touch, obstacle->radius);
        obstacle->borne = (float)bearing->axes[0].force;
        if (contact->material.restitution > 0)
            contact->push += obstacle->borne;
    }
}
