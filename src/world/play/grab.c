// Grabbing, dragging and throwing.
#include "world/play/grab.h"

#include "base/memory.h"
#include "kickdrift/world/play.h"
#include "world/check.h"
#include "world/rigid/anchor.h"
#include "world/rigid/hulls.h"

#define GRIP_RATE 40.0f // radians a second, of the critically damped spring between hand and load

kd_grab_def kd_grab_default(void) {
    return (kd_grab_def){.strength = 100};
}

typedef struct nearest {
    kd_place point;
    uint32_t particle;
    float distance;
    bool pinned;
} nearest;

static void consider(const kd_world *world, nearest *best, uint32_t index) {
    const kd_particle *particle = kd_particle_at(world, index);
    float distance = v3_length(kd_place_sub(particle->position, best->point));
    bool pinned = particle->flags & KD_PINNED;
    if (best->particle == KD_NONE || (pinned == best->pinned ? distance < best->distance : best->pinned))
        *best = (nearest){best->point, index, distance, pinned};
}

// KD_NONE if the thing has no particle.
static uint32_t particle_to_hold(const kd_world *world, kd_kind kind, uint32_t index, kd_vec3 point) {
    if (kind == KD_KIND_BODY)
        return kd_body_at(world, index)->core;
    nearest best = {.point = kd_place_of(point), .particle = kind == KD_KIND_PARTICLE ? index : KD_NONE};
    for (int end = 0; kind == KD_KIND_LINK && end < 2; end++)
        consider(world, &best, kd_link_at(world, index)->ends[end]);
    for (uint32_t i = 0; kind == KD_KIND_OBJECT && i < kd_object_at(world, index)->particle_count; i++)
        if (kd_world_has(world, kd_object_particles(world, index)[i]))
            consider(world, &best, kd_id_index(kd_object_particles(world, index)[i]));
    return best.particle;
}

// All that is joined to a particle. Release `particles`.
typedef struct load {
    uint32_t *particles, count;
    bool hangs;
    float mass;
    kd_vec3 velocity;
} load;

static kd_status find_load(kd_world *world, uint32_t particle, load *held) {
    held->particles =
        kd_allocate(&world->host.allocator, KD_TABLE(world, PARTICLE)->count, 2 * sizeof(uint32_t));
    if (!held->particles)
        return kd_out_of_memory();
    held->count = kd_list_joined(world, particle, held->particles, &held->hangs);
    double mass = 0;
    kd_place momentum = {0};
    for (uint32_t i = 0; i < held->count; i++) {
        const kd_particle *member = kd_particle_at(world, held->particles[i]);
        bool is_its_own = !(member->flags & KD_ANCHOR) || held->count == 1; // or its body has the mass
        mass += is_its_own ? member->mass : 0;
        momentum = kd_place_add(momentum, v3_scale(is_its_own ? member->mass : 0, member->velocity));
    }
    held->mass = (float)mass;
    held->velocity = v3_scale(1 / held->mass, kd_place_round(momentum));
    return KD_OK;
}

kd_status kd_world_grab(kd_world *world, const kd_grab_def *def, kd_id *grab) {
    KD_REQUIRE(def, "def must not be NULL");
    uint32_t index;
    KD_TRY(kd_find(world, def->thing, KD_KIND_NONE, &index));
    KD_REQUIRE_VECTOR(world, def->point, "def.point");
    KD_REQUIRE_SIZE(def->strength, "def.strength");
    uint32_t particle = particle_to_hold(world, kd_id_kind(def->thing), index, def->point);
    KD_REQUIRE(particle != KD_NONE,
               "def.thing must be a particle, a body, a link, or an object with a particle");
    load held;
    KD_TRY(find_load(world, particle, &held));
    kd_release(&world->host.allocator, held.particles);
    KD_TRY(kd_add(world, KD_KIND_GRAB, 0, def->user, &index));
    kd_grab *made = kd_grab_at(world, index);
    *made =
        (kd_grab){.slot = made->slot,
                  .particle = particle,
                  .mass = held.mass,
                  .strength = def->strength,
                  .hand = def->point,
                  .goal = def->point,
                  .offset = kd_place_sub(kd_particle_at(world, particle)->position, kd_place_of(def->point))};
    if (kd_id_kind(def->thing) == KD_KIND_BODY)
        made->offset =
            kd_into_frame(kd_body_frame(world, kd_id_index(def->thing), 1), kd_place_of(def->point));
    kd_added(world, KD_KIND_GRAB, index, grab);
    return KD_OK;
}

kd_status kd_world_release(kd_world *world, kd_id grab, kd_vec3 velocity) {
    uint32_t index;
    KD_TRY(kd_find(world, grab, KD_KIND_GRAB, &index));
    KD_REQUIRE_VECTOR(world, velocity, "velocity");
    kd_particle *particle = kd_particle_at(world, kd_grab_at(world, index)->particle);
    load held;
    KD_TRY(find_load(world, kd_grab_at(world, index)->particle, &held));
    kd_remove(world, KD_KIND_GRAB, index);
    if (particle->flags & KD_ANCHOR)
        particle = kd_core_of(world, particle->body);
    if (kd_is_awake(particle) && held.hangs)
        particle->velocity = velocity;
    for (uint32_t i = 0; kd_is_awake(particle) && !held.hangs && i < held.count; i++) {
        kd_particle *member = kd_particle_at(world, held.particles[i]);
        member->velocity = v3_add(v3_sub(member->velocity, held.velocity), velocity);
    }
    if (particle->flags & KD_CORE)
        kd_refit_anchors(world, particle->body);
    kd_release(&world->host.allocator, held.particles);
    return KD_OK;
}

static const uint32_t *held_particle(const kd_world *world, uint32_t index, uint32_t *count) {
    *count = 1;
    return &kd_grab_at(world, index)->particle;
}

static void read_grab(const kd_world *world, uint32_t index, float alpha, kd_motion *motion) {
    const kd_grab *grab = kd_grab_at(world, index);
    motion->position = v3_add_scaled(grab->hand, alpha - 1, grab->moved);
    motion->pinned = true;
}

static kd_status change_grab(kd_world *world, uint32_t index, const kd_change *change) {
    KD_REQUIRE((change->verb == KD_MOVE_TO || change->verb == KD_TELEPORT) && !change->turns,
               "a grab can only be moved or teleported to a position");
    kd_grab *grab = kd_grab_at(world, index);
    grab->goal = change->vector;
    if (change->verb == KD_TELEPORT) {
        grab->hand = grab->goal;
        grab->moved = (kd_vec3){0};
    }
    return KD_OK;
}

static bool grab_is_sound(const kd_world *world, uint32_t index) {
    const kd_grab *grab = kd_grab_at(world, index);
    bool planar = kd_is_planar(world);
    return grab->mass > 0 && isfinite(grab->mass) && kd_is_size(grab->strength) &&
           kd_is_vector(grab->hand, planar) && kd_is_vector(grab->goal, planar) &&
           v3_is_finite(grab->moved) && v3_is_finite(grab->offset);
}

const kd_kind_type kd_grab_type = {.record_size = sizeof(kd_grab),
                                   .is_sound = grab_is_sound,
                                   .members = held_particle,
                                   .read = read_grab,
                                   .change = change_grab};

static kd_status wake_held(kd_world *world) {
    KD_FOR_EACH (index, KD_TABLE(world, GRAB))
        if (!(kd_particle_at(world, kd_grab_at(world, index)->particle)->flags & KD_PINNED))
            kd_wake(world, kd_grab_at(world, index)->particle);
    return KD_OK;
}

static kd_vec3 no_longer_than(kd_vec3 v, float limit) {
    float length = v3_length(v);
    return length > limit ? v3_scale(limit / length, v) : v;
}

// How a hand pulls in this substep, in distances.
typedef struct grip {
    kd_vec3 pull; // on the point that is held
    float most;   // on the mass that is held
} grip;

// The point is at `place` from its mover's origin, and would go `travel` if left alone.
//
// A spring and a damper sized for the whole load act on one part of it, so their gains are capped at 1, where
// they put it in the hand. From afar it comes no faster than it can brake: v^2 = strength distance.
static grip grip_on(const kd_world *world, const kd_grab *grab, kd_vec3 place, kd_vec3 travel) {
    const kd_step *step = &world->step;
    uint32_t mover = world->roster.mover_of[grab->particle];
    float h = step->h, heft = kd_maxf(grab->mass * step->shift[mover].w, 1);
    float strength = grab->strength * world->contents.settings.units_per_meter,
          most = heft * strength * h * h;
    float damper = kd_minf(2 * heft * GRIP_RATE * h, 1),
          spring = kd_minf(heft * GRIP_RATE * h * GRIP_RATE * h, 1);

    kd_vec3 stride = v3_scale(1 / (float)step->substeps, v3_sub(grab->goal, grab->hand));
    kd_vec3 start = kd_place_sub(kd_place_of(grab->hand), step->origin[mover]);
    kd_vec3 gap = v3_sub(v3_add_scaled(start, (float)step->substep, stride), place);
    kd_vec3 closing =
        no_longer_than(v3_scale(spring, gap), most + damper * h * sqrtf(strength * v3_length(gap)));
    return (grip){v3_add_scaled(closing, damper, v3_sub(stride, travel)), most};
}

static void pull_particle(kd_world *world, const kd_grab *grab) {
    uint32_t mover = world->roster.mover_of[grab->particle];
    kd_vec3 *shift = &world->step.shift[mover].xyz, before = world->step.before[mover].xyz;
    grip hold = grip_on(world, grab, v3_sub(before, grab->offset), v3_sub(*shift, before));
    *shift = v3_add(*shift, no_longer_than(hold.pull, hold.most));
}

// Moving the centre by d moves the point by d + k s (s . d), where s is across the arm and k is mass over
// inertia. The inverse of that is the Sherman-Morrison formula.
static void pull_body(kd_world *world, const kd_grab *grab) {
    uint32_t body = kd_particle_at(world, grab->particle)->body, index = kd_state_of(world, body);
    kd_body_state *state = &world->step.rigid.states[index];
    kd_mobility mobility = world->step.rigid.mobility[index];
    float h = world->step.h, k = mobility.angular / mobility.linear;
    kd_vec2 arm = v2_rotate(state->turn, v2_rotate(kd_body_at(world, body)->rotation, v2_of(grab->offset)));
    kd_vec2 across = v2_left(arm), travel = v2_scale(h, v2_add_scaled(state->velocity, state->spin, across));
    grip hold = grip_on(world, grab, v3_of(v2_add(state->shift, arm)), v3_of(travel));
    float turning = k * v2_dot(across, v2_of(hold.pull)) / (1 + k * v2_dot(arm, arm));
    kd_vec2 move = v2_of(no_longer_than(v3_add_scaled(hold.pull, -turning, v3_of(across)), hold.most));
    state->velocity = v2_add_scaled(state->velocity, 1 / h, move);
    state->spin += k * v2_dot(across, move) / h;
}

static bool holds_free(const kd_world *world, uint32_t grab, uint32_t core_flag) {
    return (kd_particle_at(world, kd_grab_at(world, grab)->particle)->flags & (KD_PINNED | KD_CORE)) ==
           core_flag;
}

static void pull_particles(kd_world *world, void *self) {
    (void)self;
    KD_FOR_EACH (index, KD_TABLE(world, GRAB))
        if (holds_free(world, index, 0))
            pull_particle(world, kd_grab_at(world, index));
}

static void pull_bodies(kd_world *world, void *self) {
    (void)self;
    KD_FOR_EACH (index, KD_TABLE(world, GRAB))
        if (holds_free(world, index, KD_CORE))
            pull_body(world, kd_grab_at(world, index));
}

static void move_hands(kd_world *world, void *self) {
    (void)self;
    KD_FOR_EACH (index, KD_TABLE(world, GRAB)) {
        kd_grab *grab = kd_grab_at(world, index);
        grab->moved = v3_sub(grab->goal, grab->hand);
        grab->hand = grab->goal;
    }
}

const kd_stage kd_grab_stage = {.wake = wake_held, .solve = pull_particles, .commit = move_hands};
const kd_stage kd_body_grab_stage = {.solve = pull_bodies};
