// As in SHAKE, a contact pushes along the normal that it had when the substep began, and as hard as it takes
// to end on the true surface. So a rope that runs over a pulley neither gains nor loses energy.
//
// Friction is a drag that reaches Coulomb's limit at the speed of the last substep. That is linear, only
// takes energy, and shares a load out among contacts by their normal forces, which is the capstan law.
#include "world/particles/chain_contacts.h"

#if KD_WIDE_BITS == 0

#include "world/solver/body_access.h"

#define GIVE 1e-5       // in units of mobility; contacts may be redundant, or wedge the chain
#define TOLERANCE 0.005 // of a distance, in slops
#define GRIP_TOLERANCE 0.05
#define SAME_SIDE 0.7f  // the least cosine between normals that belong to one touch
#define IDLE_SHARE 0.1f // of a body, for a contact that is not active, against 1 for one that is
#define MOST_RELEASES 6 // in a substep; more would be a cycle

// As a share of the travel. More means that the push is not helping, and would grow without bound.
#define MOST_CURVING 0.5f

struct kd_chain_contacts {
    KD_LIST(kd_chain_contact) list;
};

static kd_chain_contact *contacts_of(const kd_chain_node *node) {
    return node->contacts;
}

static kd_dvec dv_of(kd_vec3 a) {
    return (kd_dvec){a.x, a.y, a.z};
}

static kd_vec3 dv_round(kd_dvec a) {
    return dv_round_lane(a, 0);
}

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

static kd_vec3 free_travel(const kd_group *group, uint32_t state) {
    return v3_sub(group->shift[state].xyz, group->before[state].xyz);
}

static kd_vec3 last_velocity(const kd_group *group, uint32_t state) {
    kd_vec3 velocity = group->velocity[state].xyz;
    return group->shift[state].w > 0 ? v3_sub(velocity, group->kick[state].xyz) : velocity;
}

static void set_axes(const kd_world *world, kd_chain_contact *contact, kd_separation at, kd_vec3 travel) {
    kd_vec3 n = at.normal, tangent = v3_unit_or((kd_vec3){-n.y, n.x, 0}, (kd_vec3){1, 0, 0});
    const kd_vec3 directions[3] = {n, tangent, v3_cross(n, tangent)};
    contact->axis_count = contact->friction == 0 ? 1 : kd_is_planar(world) ? 2 : 3;
    for (int i = 0; i < contact->axis_count; i++) {
        contact->axes[i].direction = dv_of(directions[i]);
        contact->axes[i].free_value = v3_dot(directions[i], travel);
    }
    contact->axes[0].free_value += at.distance;
}

static kd_chain_contact make_contact(const kd_group *group, const kd_chain_node *node, kd_target_contact *on,
                                     kd_separation at, float along) {
    const kd_world *world = group->world;
    uint32_t a = node[0].state, b = node[1].state;
    float slop = kd_slop(world), friction = on->contact.material.friction;
    kd_vec3 carry = on->contact.carry;
    kd_vec3 sliding = v3_sub(v3_lerp(last_velocity(group, a), last_velocity(group, b), along), carry);
    sliding = v3_add_scaled(sliding, -v3_dot(sliding, at.normal), at.normal);
    kd_chain_contact made = {
        .on = on,
        .along = along,
        .least_distance = at.distance < -slop ? at.distance : KD_CHAIN_DEPTH_KEPT * kd_minf(at.distance, 0),
        .give = GIVE * (group->shift[a].w + group->shift[b].w),
        .friction = friction,
        .slide = group->h * kd_max(v3_length(sliding), kd_scaled(world, KD_CHAIN_CREEP)),
        .grip = friction * on->chain_load,
        .active = on->chain_load > 0 || (group->substep == 0 && at.distance < slop / 16)};
    kd_vec3 travel = v3_lerp(free_travel(group, a), free_travel(group, b), along);
    travel = v3_add_scaled(travel, -group->h, carry);
    set_axes(world, &made, at, travel);
    made.least_free_value = made.axes[0].free_value - MOST_CURVING * (v3_length(travel) + slop);
    return made;
}

static float share_of_body(const kd_chain_contact *contact) {
    return contact->active ? 1 : IDLE_SHARE;
}

// For the node's link if `end` is -1, or else the particle at that end of it. A link that is nearest at an
// end leaves that to the particle, which is thicker.
static void add_contact(kd_chain_solver *solver, kd_chain_node *node, int end, kd_target_contact *on,
                        kd_separation at) {
    const kd_group *group = solver->group;
    if ((end < 0 && kd_is_at_end(at.along[1])) || !KD_ROOM(group->memory, solver->contacts->list, 1))
        return;
    bool forward =
        group->particles.items[on->contact.states[0]].index == group->particles.items[node->state].index;
    kd_chain_contact *made = &solver->contacts->list.items[solver->contacts->list.count++];
    *made = make_contact(group, node, on, at,
                         end >= 0  ? (float)end
                         : forward ? at.along[1]
                                   : 1 - at.along[1]);
    made->forward = forward;
    node->contact_count++;
    solver->targets->list.items[on->target].shares += on->contact.body == KD_NONE ? 0 : share_of_body(made);
}

static void add_contacts(kd_chain_solver *solver, kd_chain_node *node, int end) {
    const kd_group *group = solver->group;
    kd_targets *targets = solver->targets;
    uint32_t solid = end < 0 ? node->solid : node[end].state;
    if (solid == KD_NONE || targets->solids.items[solid].first_contact == KD_NONE)
        return;
    float travel =
        kd_maxf(v3_length(free_travel(group, node[0].state)), v3_length(free_travel(group, node[1].state)));
    for (uint32_t i = targets->solids.items[solid].first_contact; i != KD_NONE;
         i = targets->contacts.items[i].next) {
        kd_target_contact *on = &targets->contacts.items[i];
        kd_separation at;
        if (kd_target_is_near(targets, on, kd_skin(group->world) + 2 * travel, &at))
            add_contact(solver, node, end, on, at);
        on->chain_load = 0;
    }
}

// Each contact on a body pushes against its own share of that body's inertia, so together they never
// overshoot.
static void share_out_bodies(const kd_chain_solver *solver) {
    for (uint32_t i = 0; i < solver->contacts->list.count; i++) {
        kd_chain_contact *contact = &solver->contacts->list.items[i];
        const kd_contact *plain = &contact->on->contact;
        if (plain->body != KD_NONE)
            contact->give += kd_body_most_response(solver->group, plain->body, plain->arm) *
                             solver->targets->list.items[contact->on->target].shares / share_of_body(contact);
    }
}

// A junction is left to the plain contacts, since several chains would each give it friction.
static void find_along_chain(kd_chain_solver *solver, kd_chain *chain) {
    uint32_t before = solver->contacts->list.count;
    for (uint32_t i = 0; i < chain->links; i++) {
        kd_chain_node *node = &solver->nodes[chain->first + i];
        node->contact_count = 0;
        if (i == 0 && !chain->on_junction)
            add_contacts(solver, node, 0);
        add_contacts(solver, node, -1);
        if (i + 1 < chain->links || !chain->on_junction)
            add_contacts(solver, node, 1);
    }
    chain->in_contact = solver->contacts->list.count > before;
}

void kd_find_chain_contacts(kd_chain_solver *solver) {
    if (!solver->contacts &&
        !(solver->contacts = KD_TAKE(solver->group->memory, struct kd_chain_contacts, 1)))
        return;
    solver->contacts->list.count = 0;
    for (kd_chain *chain = solver->chains; chain < solver->chains + solver->count; chain++)
        if (chain->takes_contacts)
            find_along_chain(solver, chain);
    if (solver->targets->body_count > 0)
        share_out_bodies(solver);
    kd_chain_contact *next = solver->contacts->list.items; // now that the list has stopped growing
    for (const kd_chain *chain = solver->chains; chain < solver->chains + solver->count; chain++) {
        for (uint32_t k = chain->first; chain->in_contact && k < chain->first + chain->links; k++) {
            solver->nodes[k].contacts = next;
            next += solver->nodes[k].contact_count;
        }
    }
}

static int axes_in_use(const kd_chain_contact *contact) {
    return !contact->active ? 0 : contact->grip > 0 ? contact->axis_count : 1;
}

// With the link solved, and the axes before this one.
static kd_at_ends response_to(const kd_chain_node *node, const kd_solved_link *link,
                              const kd_chain_contact *contact, const kd_chain_contact_axis *axis) {
    kd_dvec a = sym_apply(true, link->mobility_a, dv_scale(true, 1 - contact->along, axis->direction));
    kd_dvec b = sym_apply(true, link->mobility_b, dv_scale(true, contact->along, axis->direction));
    kd_dvec force = sym_apply(true, link->force_by_shift, dv_sub(true, b, a));
    kd_at_ends response = {dv_add(true, a, 1, sym_apply(true, link->mobility_a, force)),
                           dv_sub(true, b, sym_apply(true, link->mobility_b, force))};
    for (const kd_chain_contact *other = contacts_of(node); other <= contact; other++) {
        for (int i = 0; i < axes_in_use(other) && &other->axes[i] != axis; i++) {
            const kd_chain_contact_axis *earlier = &other->axes[i];
            double coupling = dv_dot(true, axis->direction, blend(contact->along, earlier->response));
            add_scaled(&response, -coupling * earlier->mass, earlier->response);
        }
    }
    return response;
}

static double value_after(const kd_chain_contact *contact, int i, kd_at_ends shift) {
    return contact->axes[i].free_value +
           dv_dot(true, contact->axes[i].direction, blend(contact->along, shift));
}

void kd_fold_chain_contacts(const kd_chain_node *node, kd_solved_link *link, kd_symmetric *mobility_ahead) {
    for (uint32_t k = 0; k < node->contact_count; k++) {
        kd_chain_contact *contact = contacts_of(node) + k;
        for (int i = 0; i < axes_in_use(contact); i++) {
            kd_chain_contact_axis *axis = &contact->axes[i];
            double give = contact->give + (i == 0 ? 0 : contact->slide / contact->grip);
            double wanted = i == 0 ? contact->least_distance : 0;
            axis->response = response_to(node, link, contact, axis);
            axis->mass = 1 / (dv_dot(true, axis->direction, blend(contact->along, axis->response)) + give);
            axis->force = axis->mass * (wanted - value_after(contact, i, link->shift));
            add_scaled(&link->shift, axis->force, axis->response);
            *mobility_ahead = sym_add_outer(true, *mobility_ahead, -axis->mass, axis->response.b);
        }
    }
}

void kd_unfold_chain_contacts(const kd_chain_node *node, kd_at_ends *forces) {
    for (uint32_t k = node->contact_count; k-- > 0;) {
        kd_chain_contact *contact = contacts_of(node) + k;
        for (int i = axes_in_use(contact); i-- > 0;) {
            kd_chain_contact_axis *axis = &contact->axes[i];
            axis->force -= axis->mass * (dv_dot(true, axis->response.a, forces->a) +
                                         dv_dot(true, axis->response.b, forces->b));
            add_at(forces, contact->along, axis->force, axis->direction);
        }
    }
}

static float along_solid(const kd_chain_contact *contact) {
    return (float)(contact->forward ? contact->along : 1 - contact->along);
}

// Puts the surface's curvature into the contact, and returns how much that changed its distance.
static double measure_again(const kd_targets *targets, kd_chain_contact *contact, kd_at_ends shift) {
    const kd_vec3 further[2] = {dv_round(contact->forward ? shift.a : shift.b),
                                dv_round(contact->forward ? shift.b : shift.a)};
    float along = along_solid(contact);
    kd_separation at = kd_target_separation(targets, contact->on, further, along);
    if (v3_dot(at.normal, dv_round(contact->axes[0].direction)) < SAME_SIDE ||
        (kd_is_at_end(at.along[1]) && !kd_is_at_end(along)))
        return 0; // that is another touch, which this push cannot mend
    double change = kd_max(at.distance - value_after(contact, 0, shift),
                           contact->least_free_value - contact->axes[0].free_value);
    contact->axes[0].free_value += change;
    return change;
}

static bool review_grip(kd_chain_contact *contact, kd_at_ends shift) {
    double grip = contact->friction * kd_max(contact->axes[0].force, 0), square = 0;
    for (int i = 1; i < axes_in_use(contact); i++)
        square += value_after(contact, i, shift) * value_after(contact, i, shift);
    double used = contact->grip > 0 ? sqrt(square) / contact->slide : 1; // the share of the limit
    bool right = used * fabs(grip - contact->grip) <= GRIP_TOLERANCE * grip;
    if (sqrt(square) > (1 + GRIP_TOLERANCE) * contact->slide) { // the drag was above the limit
        contact->slide = sqrt(square);
        right = false;
    }
    contact->grip = grip;
    return right;
}

static bool review_contact(const kd_targets *targets, kd_chain_contact *contact, kd_at_ends shift,
                           bool settling) {
    double tolerance = TOLERANCE * kd_slop(targets->group->world);
    if (contact->active && contact->axes[0].force < 0) {
        contact->releases++;
        contact->active = false;
        contact->grip = contact->axes[0].force = 0;
        return false;
    }
    if (!contact->active && (settling || contact->releases >= MOST_RELEASES))
        return true; // the plain contacts will see to it
    double change = measure_again(targets, contact, shift);
    if (contact->active)
        return review_grip(contact, shift) && fabs(change) <= tolerance;
    contact->active = value_after(contact, 0, shift) < contact->least_distance - tolerance;
    return !contact->active;
}

bool kd_review_chain_contacts(const kd_targets *targets, const kd_chain_node *node, kd_at_ends shift,
                              bool settling) {
    bool right = true;
    for (uint32_t k = 0; k < node->contact_count; k++)
        right &= review_contact(targets, contacts_of(node) + k, shift, settling);
    return right;
}

static kd_vec3 push_of(const kd_chain_contact *contact) {
    kd_dvec push = {0};
    for (int i = 0; i < axes_in_use(contact); i++)
        push = dv_add(true, push, contact->axes[i].force, contact->axes[i].direction);
    return dv_round(push);
}

void kd_report_chain_contacts(const kd_targets *targets, const kd_chain_node *node) {
    for (const kd_chain_contact *contact = contacts_of(node);
         contact < contacts_of(node) + node->contact_count; contact++) {
        kd_target_contact *on = contact->on;
        if (on->contact.body != KD_NONE)
            on->chain_push = push_of(contact);
        if (!(contact->axes[0].force > 0))
            continue;
        kd_penetration touch = {.at = {0, dv_round(contact->axes[0].direction), {0, along_solid(contact)}},
                                .time = 1};
        kd_press(targets->group, &on->contact, &touch, on->radius);
        on->chain_load = (float)contact->axes[0].force;
        kd_count_impulse(&on->contact, 1 / targets->group->h, push_of(contact));
        kd_note_grip(targets->group, &on->contact, on->chain_load);
    }
}
#endif
