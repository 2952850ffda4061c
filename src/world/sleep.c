// Islands: sets of particles that are joined or touch, and so sleep and wake as one. A pin belongs to none,
// so two ropes on one hook sleep apart.
#include "world/rigid/body.h"

#define SECONDS_BEFORE_SLEEP 0.5f
#define HANGING_SHARE_OF_SPEED 0.1f

// An island's traits, gathered at its root.
enum {
    RESTLESS = 1,
    TOUCHING = 2,
    HANGING = 4,
    MOVING = 8
};

static bool is_moving(const kd_world *world, const kd_particle *particle) {
    return v3_dot(particle->velocity, particle->velocity) > 0 ||
           (particle->flags & KD_CORE && kd_body_at(world, particle->body)->spin != 0);
}

// The square of how far it went in the last step; of a body, at least that of its farthest point.
static float square_of_travel(const kd_world *world, const kd_particle *particle) {
    if (!(particle->flags & KD_CORE))
        return v3_dot(particle->moved, particle->moved);
    const kd_body *body = kd_body_at(world, particle->body);
    float travel = v3_length(particle->moved) + fabsf(body->turned) * body->reach;
    return travel * travel;
}

static void set_asleep(kd_world *world, kd_particle *particle, bool asleep) {
    particle->flags ^= KD_ASLEEP;
    particle->still_time = particle->calm_time = 0;
    world->awake += asleep ? -1 : 1;
    world->roster.stale = world->nearby.sleepers_stale = true;
    world->plan.stale |= kd_is_bound(particle);
}

static void note_repose(kd_world *world, uint32_t index) {
    const kd_particle *particle = kd_particle_at(world, index);
    kd_step *step = &world->step;
    if (step->woken.count < step->woken.capacity)
        step->woken.items[step->woken.count++] = (kd_repose){index, particle->flags, particle->next_sleeper,
                                                             particle->still_time, particle->calm_time};
}

// Only a change is noted, so no particle is noted twice in a step.
void kd_wake(kd_world *world, uint32_t particle) {
    kd_particle *member = kd_particle_at(world, particle);
    while (member->flags & KD_ASLEEP) {
        note_repose(world, particle);
        set_asleep(world, member, false);
        particle = member->next_sleeper;
        member->next_sleeper = 0;
        member = kd_particle_at(world, particle);
    }
    uint32_t flags = member->flags | (member->flags & KD_PINNED ? KD_STIRRED : 0);
    if (member->still_time != 0 || member->flags != flags) {
        note_repose(world, particle);
        member->still_time = 0;
        member->flags = flags;
    }
}

void kd_undo_waking(kd_world *world) {
    kd_step *step = &world->step;
    for (; step->woken.count > 0; step->woken.count--) {
        kd_repose was = step->woken.items[step->woken.count - 1];
        kd_particle *particle = kd_particle_at(world, was.particle);
        particle->flags = was.flags;
        particle->next_sleeper = was.next_sleeper;
        particle->still_time = was.still_time;
        particle->calm_time = was.calm_time;
    }
    step->woken.capacity = 0;
}

void kd_unsettle(kd_world *world, uint32_t particle) {
    kd_wake(world, particle);
    world->roster.stale = world->plan.stale = true;
}

typedef void members_fn(kd_world *world, const uint32_t *members, uint32_t count, void *context);

static void for_each_constraint(kd_world *world, members_fn *visit, void *context) {
    for (kd_kind kind = 0; kind < KD_KIND_COUNT; kind++) {
        if (!kd_kind_types[kind] || !kd_kind_types[kind]->members)
            continue;
        KD_FOR_EACH (index, &world->contents.tables[kind]) {
            uint32_t count;
            const uint32_t *members = kd_kind_types[kind]->members(world, index, &count);
            visit(world, members, count, context);
        }
    }
}

static void wake_if_stirred(kd_world *world, const uint32_t *members, uint32_t count, void *unused) {
    (void)unused;
    bool stirred = false;
    for (uint32_t i = 0; i < count; i++)
        stirred |= (kd_particle_at(world, members[i])->flags & KD_STIRRED) != 0;
    for (uint32_t i = 0; stirred && i < count; i++)
        if (!(kd_particle_at(world, members[i])->flags & KD_PINNED))
            kd_wake(world, members[i]);
}

static void wake_around_stirred(kd_world *world, const uint32_t *pins, uint32_t count) {
    bool stirs_constraints = false;
    for (uint32_t i = 0; i < count; i++) {
        const kd_particle *pin = kd_particle_at(world, pins[i]);
        if (!(pin->flags & KD_STIRRED))
            continue;
        stirs_constraints |= pin->constraint_count > 0;
        KD_FOR_EACH_LINK (link, world, pins[i])
            wake_if_stirred(world, kd_link_at(world, link)->ends, 2, NULL);
    }
    if (stirs_constraints)
        for_each_constraint(world, wake_if_stirred, NULL);
}

void kd_wake_neighbours(kd_world *world, uint32_t pin) {
    kd_wake(world, pin);
    wake_around_stirred(world, &pin, 1);
}

void kd_wake_around_pins(kd_world *world) {
    const kd_roster *roster = &world->roster;
    for (uint32_t i = 0; i < roster->pin_count; i++)
        if (is_moving(world, kd_particle_at(world, roster->pins[i])))
            kd_wake(world, roster->pins[i]);
    wake_around_stirred(world, roster->pins, roster->pin_count);
}

// A union-find over the movers.
typedef struct islands {
    uint32_t *parent, *traits;
} islands;

static uint32_t root_of(const islands *sets, uint32_t mover) {
    while (sets->parent[mover] != mover)
        mover = sets->parent[mover] = sets->parent[sets->parent[mover]];
    return mover;
}

// The root is the lowest mover, whatever the order of joining.
static void join(islands *sets, uint32_t a, uint32_t b) {
    a = root_of(sets, a);
    b = root_of(sets, b);
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    sets->parent[high] = low;
    sets->traits[low] |= sets->traits[high];
}

static void join_members(kd_world *world, const uint32_t *members, uint32_t count, void *context) {
    islands *sets = context;
    uint32_t first = KD_NONE;
    bool hangs = count == 1; // it is joined to the world
    for (uint32_t i = 0; i < count; i++) {
        const kd_particle *particle = kd_particle_at(world, members[i]);
        hangs |= (particle->flags & KD_PINNED) != 0;
        if (!kd_is_awake(particle))
            continue;
        if (first == KD_NONE)
            first = world->roster.mover_of[members[i]];
        join(sets, first, world->roster.mover_of[members[i]]);
    }
    if (hangs && first != KD_NONE)
        sets->traits[root_of(sets, first)] |= HANGING;
}

static void find_islands(kd_world *world, islands *sets) {
    const kd_step *step = &world->step;
    for (uint32_t mover = 0; mover < world->roster.count; mover++) {
        const kd_particle *particle = kd_particle_at(world, world->roster.particle_of[mover]);
        bool moving = is_moving(world, particle);
        sets->parent[mover] = mover;
        sets->traits[mover] = (particle->still_time < SECONDS_BEFORE_SLEEP ? RESTLESS : 0) |
                              (step->touching[mover] ? TOUCHING : 0) | (moving ? MOVING : 0);
    }
    for (uint32_t i = 0; i < world->plan.link_count; i++)
        if (kd_table_holds(KD_TABLE(world, LINK), world->plan.links[i]))
            join_members(world, kd_link_at(world, world->plan.links[i])->ends, 2, sets);
    for_each_constraint(world, join_members, sets);
    for (const kd_bond *bond = step->bonds.items;
         step->bonds.count && bond < step->bonds.items + step->bonds.count; bond++)
        if (step->shift[bond->a].w > 0 && step->shift[bond->b].w > 0)
            join(sets, bond->a, bond->b);
}

// As join_members, but over particles, asleep or awake.
static void join_particles(kd_world *world, const uint32_t *members, uint32_t count, void *context) {
    islands *sets = context;
    uint32_t first = KD_NONE, traits = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kd_particle_at(world, members[i])->flags & KD_PINNED)
            traits = HANGING;
        else if (first == KD_NONE)
            first = members[i];
        else
            join(sets, first, members[i]);
    }
    if (first != KD_NONE)
        sets->traits[root_of(sets, first)] |= traits;
}

uint32_t kd_list_joined(kd_world *world, uint32_t particle, uint32_t *joined, bool *hangs) {
    uint32_t slots = KD_TABLE(world, PARTICLE)->count, count = 0;
    islands sets = {.parent = joined + slots, .traits = joined};
    for (uint32_t i = 0; i < slots; i++) {
        sets.parent[i] = i;
        sets.traits[i] = 0;
    }
    KD_FOR_EACH (link, KD_TABLE(world, LINK))
        join_particles(world, kd_link_at(world, link)->ends, 2, &sets);
    for_each_constraint(world, join_particles, &sets);
    KD_FOR_EACH (index, KD_TABLE(world, PARTICLE))
        if (kd_particle_at(world, index)->flags & KD_ANCHOR)
            join_particles(world,
                           (uint32_t[]){index, kd_body_at(world, kd_particle_at(world, index)->body)->core},
                           2, &sets);
    uint32_t root = root_of(&sets, particle);
    *hangs = sets.traits[root] & HANGING;
    for (uint32_t i = root; i < slots; i++)
        if (root_of(&sets, i) == root)
            joined[count++] = i;
    return count;
}

// Counts how long each mover has been slow, and says whether any has been so for long enough.
static bool time_stillness(kd_world *world) {
    const kd_settings *settings = &world->contents.settings;
    float reach = settings->sleep_speed * settings->units_per_meter * world->step.dt;
    float calm_reach = HANGING_SHARE_OF_SPEED * reach;
    bool any = false;
    for (uint32_t mover = 0; mover < world->roster.count; mover++) {
        kd_particle *particle = kd_particle_at(world, world->roster.particle_of[mover]);
        float square = kd_is_awake(particle) ? square_of_travel(world, particle) : INFINITY;
        particle->still_time = square <= reach * reach ? particle->still_time + world->step.dt : 0;
        particle->calm_time = square <= calm_reach * calm_reach ? particle->calm_time + world->step.dt : 0;
        any |= particle->still_time >= SECONDS_BEFORE_SLEEP;
    }
    return any;
}

// An island that touches nothing has no friction to stop it. If it hangs, it must have been much slower all
// the while, or it would freeze at the top of a swing; if it floats, it must be quite still.
static void restart_unsupported(kd_world *world, islands *sets) {
    for (uint32_t mover = 0; mover < world->roster.count; mover++) {
        kd_particle *particle = kd_particle_at(world, world->roster.particle_of[mover]);
        uint32_t *traits = &sets->traits[root_of(sets, mover)];
        if (*traits & TOUCHING)
            continue;
        if (*traits & HANGING ? particle->calm_time < SECONDS_BEFORE_SLEEP : *traits & MOVING) {
            particle->still_time = 0;
            *traits |= RESTLESS;
        }
    }
}

void kd_put_islands_to_sleep(kd_world *world, uint32_t *scratch) {
    if (!world->contents.settings.sleep || !time_stillness(world))
        return;
    const kd_roster *roster = &world->roster;
    islands sets = {scratch, scratch + roster->count};
    find_islands(world, &sets);
    restart_unsupported(world, &sets);
    for (uint32_t mover = 0; mover < roster->count; mover++) {
        uint32_t root = root_of(&sets, mover), index = roster->particle_of[mover];
        if (sets.traits[root] & RESTLESS)
            continue;
        kd_particle *particle = kd_particle_at(world, index),
                    *head = kd_particle_at(world, roster->particle_of[root]);
        particle->next_sleeper = head->next_sleeper;
        head->next_sleeper = index;
        particle->velocity = particle->moved = (kd_vec3){0};
        if (particle->flags & KD_CORE)
            kd_body_at(world, particle->body)->spin = kd_body_at(world, particle->body)->turned = 0;
        set_asleep(world, particle, true);
    }
}
