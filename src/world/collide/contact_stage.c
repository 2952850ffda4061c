// The contacts of a step. Solids meet one another first and colliders last, so that however hard a particle
// is pushed or pulled, a collider has the last word.
#include "world/collide/crowd.h"
#include "world/collide/obstacles.h"

#include <string.h>

#define MOST_ROUNDS 6 // of pushes on one particle in a substep
#define LINK_ROUNDS 4
#define OBSTACLES_WORTH_A_THREAD 512

typedef struct contacts {
    kd_world *world;
    bool has_colliders;
    kd_crowd crowd;
    kd_obstacles obstacles;
    kd_easing easing;
    bool *strayed; // by mover: its reach has grown, and its links' obstacles are yet to follow
    bool any_strayed;
} contacts;

static bool is_sensor(const kd_obstacle *obstacle) {
    return obstacle->contact.meeting.flags & KD_TOUCH_SENSED;
}

// The earliest hit, or of those at one time the deepest, and how many there are.
static int first_hit(contacts *all, uint32_t mover, const kd_obstacle *except, kd_obstacle **first,
                     kd_clash *hit) {
    int count = 0;
    KD_FOR_EACH_OBSTACLE(at, &all->obstacles, mover) {
        kd_obstacle *obstacle = &all->obstacles.all.items[at];
        kd_clash found;
        if (obstacle == except || is_sensor(obstacle) ||
            !kd_hit_obstacle(all->world, &all->obstacles, obstacle, &found))
            continue;
        if (kd_is_pressed(&obstacle->contact) && found.depth < 0.1f * kd_slop(all->world))
            continue;
        if (count++ == 0 || found.time < hit->time || (found.time == hit->time && found.depth > hit->depth)) {
            *first = obstacle;
            *hit = found;
        }
    }
    return count;
}

// In a narrow wedge the pushes would go back and forth for long, so there it stops short instead.
static void settle_particle(contacts *all, uint32_t mover) {
    kd_step *step = &all->world->step;
    kd_obstacle *obstacle = NULL;
    kd_clash hit;
    for (int round = 0, count; (count = first_hit(all, mover, obstacle, &obstacle, &hit)) > 0; round++) {
        if (round == MOST_ROUNDS) {
            if (hit.time < 1) {
                kd_vec3 carried = v3_add_scaled(step->before[mover].xyz, step->h, obstacle->contact.carry);
                step->shift[mover].xyz = v3_lerp(carried, step->shift[mover].xyz, hit.time / 2);
            }
            return;
        }
        kd_press(step, &obstacle->contact, &hit, obstacle->radius);
        if (count == 1 && hit.depth < kd_slop(all->world) / 2 && round == 0)
            return;
    }
}

static void settle_range(uint32_t begin, uint32_t end, void *context) {
    contacts *all = context;
    for (uint32_t mover = begin; mover < end; mover++) {
        if (all->obstacles.first[mover] != KD_NONE)
            settle_particle(all, mover);
    }
}

// A constraint, a grab or a bounce may take a particle anywhere. Its reach then grows to hold the rest of the
// step at this pace, and it is swept again.
static inline void follow_stray(contacts *all, uint32_t mover) {
    kd_box *reach = &all->obstacles.reach[mover];
    for (int round = 0; round < MOST_ROUNDS && kd_widen_reach(all->world, mover, reach); round++) {
        kd_gather_obstacles(all->world, &all->obstacles, mover);
        all->strayed[mover] = all->any_strayed = true;
        settle_particle(all, mover);
    }
}

static void follow_stray_links(contacts *all) {
    kd_world *world = all->world;
    for (uint32_t solid = world->roster.first_core; solid < world->nearby.solid_count; solid++) {
        const uint32_t *ends = world->nearby.solids[solid].ends;
        if (all->strayed[world->roster.mover_of[ends[0]]] || all->strayed[world->roster.mover_of[ends[1]]])
            kd_gather_obstacles(world, &all->obstacles, solid);
    }
    memset(all->strayed, 0, world->roster.first_core * sizeof *all->strayed);
    all->any_strayed = false;
}

// Returns the deepest push.
static float settle_link(contacts *all, uint32_t solid) {
    float deepest = 0;
    KD_FOR_EACH_OBSTACLE(at, &all->obstacles, solid) {
        kd_obstacle *obstacle = &all->obstacles.all.items[at];
        kd_clash hit;
        if (!kd_hit_obstacle(all->world, &all->obstacles, obstacle, &hit))
            continue;
        kd_press(&all->world->step, &obstacle->contact, &hit, obstacle->radius);
        deepest = kd_maxf(deepest, hit.depth);
    }
    for (int end = 0; deepest > 0 && end < 2; end++) {
        uint32_t mover = all->world->roster.mover_of[all->world->nearby.solids[solid].ends[end]];
        settle_particle(all, mover);
        follow_stray(all, mover);
    }
    return deepest;
}

static void meet_colliders(contacts *all) {
    kd_world *world = all->world;
    uint32_t movers = world->roster.first_core;
    kd_time_strides(world, &all->obstacles, world->step.substep, world->step.substep + 1);
    bool worth_threads = all->obstacles.all.count >= 2 * OBSTACLES_WORTH_A_THREAD;
    kd_share_work(world, movers, worth_threads ? OBSTACLES_WORTH_A_THREAD : UINT32_MAX, settle_range, all);
    for (uint32_t mover = 0; mover < movers; mover++)
        follow_stray(all, mover);
    float deepest = INFINITY;
    for (int round = 0; round < LINK_ROUNDS && deepest > kd_slop(world); round++) {
        if (all->any_strayed)
            follow_stray_links(all);
        deepest = 0;
        for (uint32_t solid = movers; solid < world->nearby.solid_count; solid++)
            deepest = kd_maxf(deepest, settle_link(all, solid));
    }
}

static void solve_contacts(kd_world *world, void *self) {
    contacts *all = self;
    kd_crowd_solve(world, &all->crowd);
    if (all->has_colliders)
        meet_colliders(all);
}

static void relax_obstacles(contacts *all) {
    for (uint32_t i = 0; i < all->obstacles.all.count; i++) {
        kd_obstacle *obstacle = &all->obstacles.all.items[i];
        kd_clash hit;
        if (kd_is_pressed(&obstacle->contact))
            kd_relax_contact(all->world, &obstacle->contact, &all->easing);
        else if (is_sensor(obstacle) && !(obstacle->contact.meeting.flags & KD_TOUCH_FIRM) &&
                 kd_hit_obstacle(all->world, &all->obstacles, obstacle, &hit))
            kd_press(&all->world->step, &obstacle->contact, &hit, obstacle->radius);
    }
}

// For a move between substeps, which takes no time and gives no velocity.
static void stop_at_walls(contacts *all, uint32_t mover) {
    settle_particle(all, mover);
    follow_stray(all, mover);
    KD_FOR_EACH_OBSTACLE(at, &all->obstacles, mover)
    all->obstacles.all.items[at].contact.push = all->obstacles.all.items[at].contact.overlap = 0;
}

static void ease_apart(contacts *all) {
    kd_world *world = all->world;
    kd_step *step = &world->step;
    if (all->has_colliders)
        kd_time_strides(world, &all->obstacles, step->substep + 1, step->substep + 1);
    for (uint32_t mover = 0; mover < world->roster.first_core; mover++) {
        float length = v3_length(all->easing.shifts[mover]);
        if (length == 0)
            continue;
        step->before[mover] = step->shift[mover];
        step->shift[mover].xyz = v3_add_scaled(step->shift[mover].xyz, kd_minf(1, all->easing.most / length),
                                               all->easing.shifts[mover]);
        all->easing.shifts[mover] = (kd_vec3){0};
        if (all->has_colliders)
            stop_at_walls(all, mover);
    }
    all->easing.any = false;
}

static void relax_contacts(kd_world *world, void *self) {
    contacts *all = self;
    kd_crowd_relax(world, &all->crowd, &all->easing);
    relax_obstacles(all);
    if (!all->easing.any)
        return;
    kd_crowd_before_easing(world, &all->crowd);
    ease_apart(all);
    kd_crowd_after_easing(world, &all->crowd);
}

static kd_status report_contacts(kd_world *world, void *self) {
    contacts *all = self;
    if (world->step.memory.failed)
        return kd_out_of_memory();
    for (uint32_t i = 0; i < all->obstacles.all.count; i++) {
        const kd_obstacle *obstacle = &all->obstacles.all.items[i];
        bool meets = obstacle->contact.meeting.flags & KD_TOUCH_FIRM ||
                     kd_is_beside_obstacle(world, &all->obstacles, obstacle);
        if (meets && !kd_report_contact(&world->step, &obstacle->contact))
            return kd_out_of_memory();
    }
    return kd_crowd_report(world, &all->crowd);
}

static kd_status prepare_contacts(kd_world *world, void *self) {
    contacts *all = self;
    kd_step *step = &world->step;
    *all = (contacts){.world = world};
    if (world->nearby.quiet)
        return KD_OK;
    all->has_colliders = KD_TABLE(world, COLLIDER)->live > 0;
    if (!all->has_colliders && !world->nearby.mixed)
        return KD_OK;
    step->relaxes_movers = true;
    const kd_settings *settings = &world->contents.settings;
    uint32_t count = world->roster.first_core;
    kd_box *reach = KD_TAKE(&step->memory, kd_box, count);
    all->strayed = KD_TAKE(&step->memory, bool, count);
    all->easing = (kd_easing){.shifts = KD_TAKE(&step->memory, kd_vec3, count),
                              .most = settings->parting_speed * settings->units_per_meter * step->h};
    if (step->memory.failed)
        return kd_out_of_memory();
    for (uint32_t mover = 0; mover < count; mover++)
        reach[mover] = kd_expected_reach(world, world->roster.particle_of[mover]);
    if (world->nearby.mixed)
        KD_TRY(kd_crowd_prepare(world, &all->crowd, reach));
    if (!all->has_colliders)
        return KD_OK;
    KD_TRY(kd_obstacles_prepare(world, &all->obstacles, reach));
    step->obstacles = &all->obstacles;
    for (uint32_t mover = 0; mover < count; mover++) // an earlier stage may have mended a torn chain
        if (v3_largest(step->shift[mover].xyz) > 0)
            stop_at_walls(all, mover);
    return KD_OK;
}

const kd_stage kd_contact_stage = {.size = sizeof(contacts),
                                   .wake = kd_survey_solids,
                                   .prepare = prepare_contacts,
                                   .solve = solve_contacts,
                                   .relax = relax_contacts,
                                   .conclude = report_contacts};
