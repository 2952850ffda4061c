// How far rigid links and joints have given. Those that share a free particle or a body form a web.
#include "scene/kinds/world/inspect/excess.h"
#include "scene/kinds/world/inspect/inspector.h"
#include "world/collide/solids.h"

#include <stdio.h>

// The strains that begin to show: of a whole chain, a whole cloth, and one link of either.
#define CHAIN_STRAIN 0.02
#define CLOTH_STRAIN 0.03
#define LINK_STRAIN 1.0

// A few skins are lost in any length, so a link of next to none is not strained by them.
#define SKINS_IN_A_LINK 5

// A rigid link or joint, between particles or the cores of bodies.
typedef struct tie {
    uint32_t ends[2];
    float length, excess; // the latter is negative if it is too short
} tie;

typedef struct web {
    uint32_t parent, particles, ties;
    double length, excess, worst_strain;
    const tie *worst;
} web;

static tie link_tie(const kd_world *world, const kd_link *link) {
    float length = v3_length(kd_place_sub(kd_particle_at(world, link->ends[1])->position,
                                          kd_particle_at(world, link->ends[0])->position));
    float excess = beyond(length, link->min_length, link->max_length);
    return (tie){{link->ends[0], link->ends[1]}, length - excess, excess};
}

static float joint_excess(const kd_joint *joint, const kd_joint_pose *pose) {
    float gap = v2_length(pose->gap);
    switch (joint->type) {
    case KD_JOINT_SLIDER: return fabsf(v2_cross(pose->axis, pose->gap));
    case KD_JOINT_DISTANCE: return joint_position_excess(joint, gap);
    default: return gap;
    }
}

static tie joint_tie(const kd_world *world, const kd_joint *joint) {
    kd_joint_pose pose = kd_joint_pose_of(world, joint);
    uint32_t last = kd_joint_sides(joint) - 1;
    float excess = joint_excess(joint, &pose);
    float reaches =
        kd_body_at(world, joint->bodies[0])->reach + kd_body_at(world, joint->bodies[last])->reach;
    return (tie){{joint->cores[0], joint->cores[last]}, reaches + v2_length(pose.gap) - excess, excess};
}

static uint32_t list_ties(const kd_world *world, tie *ties) {
    uint32_t count = 0;
    KD_FOR_EACH (index, KD_TABLE(world, LINK))
        if (kd_link_at(world, index)->compliance == 0)
            ties[count++] = link_tie(world, kd_link_at(world, index));
    KD_FOR_EACH (index, KD_TABLE(world, JOINT))
        ties[count++] = joint_tie(world, kd_joint_at(world, index));
    return count;
}

static web *web_of(web *webs, uint32_t particle) {
    while (webs[particle].parent != particle)
        particle = webs[particle].parent = webs[webs[particle].parent].parent;
    return &webs[particle];
}

static bool is_pin(const kd_world *world, uint32_t particle) {
    return (kd_particle_at(world, particle)->flags & (KD_PINNED | KD_ANCHOR)) == KD_PINNED;
}

static void join(const kd_world *world, web *webs, const tie *one) {
    web *a = web_of(webs, one->ends[0]), *b = web_of(webs, one->ends[1]);
    if (a == b || is_pin(world, one->ends[0]) || is_pin(world, one->ends[1]))
        return;
    b->parent = a->parent;
    a->particles += b->particles;
}

static void tally(const kd_world *world, web *webs, const tie *one) {
    uint32_t end = one->ends[is_pin(world, one->ends[0])];
    if (is_pin(world, end))
        return; // no solver can move either
    web *whole = web_of(webs, end);
    double length = kd_maxf(one->length, SKINS_IN_A_LINK * kd_skin(world)), excess = kd_maxf(one->excess, 0);
    whole->ties++;
    whole->length += length;
    whole->excess += excess;
    if (excess / length >= whole->worst_strain) {
        whole->worst_strain = excess / length;
        whole->worst = one;
    }
}

static bool is_chain(const web *whole) {
    return whole->ties <= whole->particles + 1;
}

static double severity(const web *whole) {
    return fmax(whole->excess / whole->length / (is_chain(whole) ? CHAIN_STRAIN : CLOTH_STRAIN),
                whole->worst_strain / LINK_STRAIN);
}

static web_stretch describe(const inspector *eye, const web *whole) {
    web_stretch found = {whole->excess / whole->length, whole->worst_strain, severity(whole)};
    char ends[2][LABEL_SIZE];
    kd_id ids[2];
    for (int i = 0; i < 2; i++) {
        ids[i] = kd_id_of(eye->world, KD_KIND_PARTICLE, whole->worst->ends[i]);
        inspect_label(eye, ids[i], ends[i]);
    }
    snprintf(found.worst_link, sizeof found.worst_link, "%.90s to %.90s", ends[0],
             ids[0] == ids[1] ? "the world" : ends[1]);
    kd_id owner = kd_world_owner(eye->world, ids[0]);
    inspect_label(eye, owner ? owner : ids[is_pin(eye->world, whole->worst->ends[0])], found.web);
    return found;
}

bool inspect_stretch(inspector *eye, web_stretch *worst, bool *is_amiss) {
    const kd_world *world = eye->world;
    uint32_t particle_count = KD_TABLE(world, PARTICLE)->count;
    tie *ties = KD_TAKE_DIRTY(&eye->scratch, tie, KD_TABLE(world, LINK)->live + KD_TABLE(world, JOINT)->live);
    web *webs = KD_TAKE_DIRTY(&eye->scratch, web, particle_count);
    if (!ties || !webs)
        return false;
    uint32_t count = list_ties(world, ties);
    for (uint32_t i = 0; i < particle_count; i++)
        webs[i] = (web){.parent = i, .particles = 1};
    for (uint32_t i = 0; i < count; i++)
        join(world, webs, &ties[i]);
    for (uint32_t i = 0; i < count; i++) {
        tally(world, webs, &ties[i]);
        *is_amiss |= fabsf(ties[i].excess) > kd_skin(world);
    }
    const web *found = NULL;
    for (uint32_t i = 0; i < particle_count; i++)
        if (webs[i].worst && (!found || severity(&webs[i]) > severity(found)))
            found = &webs[i];
    if (found)
        *worst = describe(eye, found);
    return true;
}
