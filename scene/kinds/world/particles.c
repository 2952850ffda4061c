// The object types `particle` and `link`.
#include "base/vec3.h"
#include "scene/kinds/world/repeat.h"

#include <math.h>
#include <string.h>

typedef struct particle_keys {
    solid_keys solid;
    kd_particle_def def;
    repeat_keys repeat;
} particle_keys;

static const key particle_key_list[] = {
    {KEY_IN(particle_keys, def, position, KEY_VEC3), .doc = "Where it starts."},
    {KEY_IN(particle_keys, def, velocity, KEY_VEC3), .doc = "A pinned one keeps it."},
    {KEY_IN(particle_keys, def, mass, KEY_FLOAT), .range = ABOVE(0), .doc = "In kg."},
    {KEY_IN(particle_keys, def, radius, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "Colliders stop even a point; two particles collide only if both have a radius."},
    {KEY_IN(particle_keys, def, drag, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "`a = gravity + drag (wind - v)`."},
    {KEY_IN(particle_keys, def, pinned, KEY_BOOLEAN), .doc = "No force moves it. A `path` pins it too."},
    {REPEAT_KEY(particle_keys)},
    {0},
};

static void preset_particle(void *fields) {
    ((particle_keys *)fields)->def = kd_particle_default();
}

static kd_status place_particle(kd_world *world, const void *original, repeat_copy copy, kd_id *made) {
    kd_particle_def def = *(const kd_particle_def *)original;
    def.position = v3_add(def.position, copy.shift);
    return kd_world_add_particle(world, &def, made);
}

static bool build_particle(const building *site, const void *keys, kd_id *made) {
    const particle_keys *given = keys;
    kd_particle_def def = given->def;
    def.material = given->solid.material;
    def.filter = given->solid.filter;
    def.pinned |= build_has_key(site, "path");
    return build_place(site, &given->solid.path, "position", &def.position) &&
           repeat_build(site, &given->repeat, place_particle, &def, made);
}

static thing_size measure_particle(const void *keys, int dimensions) {
    (void)dimensions;
    return repeat_measure(&((const particle_keys *)keys)->repeat, 0);
}

const thing_type particle_type = {
    {"particle", "A point with mass.", particle_key_list, sizeof(particle_keys), &solid_table,
     preset_particle},
    ROLE_ROWS,
    build_particle,
    measure_particle,
};

typedef struct link_keys {
    named_keys named;
    key_list between;
    kd_link_def def;
    float max_length;
    kd_vec3 anchor, anchor_b;
} link_keys;

static const key link_key_list[] = {
    {KEY(link_keys, between, KEY_LIST), .item = &name_item, .required = true,
     .doc = "Two particles or rigid bodies."},
    {KEY(link_keys, anchor, KEY_VEC3), .derived = true,
     .doc =
         "If the first is a body, where it is held, in the world at the start. By default its `position`."},
    {KEY(link_keys, anchor_b, KEY_VEC3), .derived = true, .doc = "The same for the second."},
    {KEY_IN(link_keys, def, length, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "By default, what it is at the start."},
    {KEY_IN(link_keys, def, min_length, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "It pushes only when shorter than this. Alone, it makes a strut that never pulls."},
    {KEY(link_keys, max_length, KEY_FLOAT), .range = AT_LEAST(0), .derived = true,
     .doc = "It pulls only when longer than this. Alone, it makes a string that never pushes."},
    {KEY_IN(link_keys, def, compliance, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "In m/N: one over the stiffness. 0 is rigid."},
    {KEY_IN(link_keys, def, damping, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "In N s/m, if it has compliance."},
    {KEY_IN(link_keys, def, break_force, KEY_FLOAT), .range = ABOVE(0),
     .doc = "It breaks at this tension, either way. By default never."},
    {KEY_IN(link_keys, def, collides, KEY_BOOLEAN), .doc = "Along its whole length, as a capsule."},
    {KEY_IN(link_keys, def, radius, KEY_FLOAT), .range = AT_LEAST(0), .doc = "Of that capsule."},
    {0},
};

static void preset_link(void *fields) {
    ((link_keys *)fields)->def = kd_link_default();
}

// The particle at one end: the one named, or a new one that is fixed to the body named.
static bool find_end(const building *site, const node *name, const char *anchor_key, kd_vec3 anchor,
                     kd_id *end) {
    kd_id named;
    if (!names_find(&site->stage->names, name->text, name->where, &named, site->out))
        return false;
    if (kd_id_kind(named) != KD_KIND_BODY)
        return build_find_particle(site, name, end) &&
               (!build_has_key(site, anchor_key) ||
                complain(site->out, key_place(site->thing->source, anchor_key),
                         "'%s' is a point of a body, and '%.60s' is a particle; remove it", anchor_key,
                         name->text));
    kd_particle_def def = kd_particle_default();
    def.position = anchor;
    eyelet *added = pile_push(&site->stage->eyelets, sizeof *added, site->out);
    if (!added || !build_default_anchor(site, anchor_key, named, &def.position) ||
        !build_check(site, kd_world_add_particle(site->world, &def, end)))
        return false;
    *added = (eyelet){*end, named};
    return build_check(site, kd_world_attach(site->world, *end, named));
}

static bool build_link(const building *site, const void *keys, kd_id *made) {
    const link_keys *given = keys;
    kd_link_def def = given->def;
    bool has_length = build_has_key(site, "length"), has_least = build_has_key(site, "min_length");
    if (build_has_key(site, "max_length")) {
        if (has_length)
            return build_refuse(site, "max_length", "'length' and 'max_length' are both given; remove one");
        def.length = given->max_length;
        def.min_length = has_least ? def.min_length : 0;
    } else if (has_least && !has_length) {
        def.length = INFINITY;
    }
    const node *names = given->between.source;
    if (!build_check_count(site, &given->between, 2))
        return false;
    if (strcmp(names->first->text, names->last->text) == 0)
        return build_refuse(site, "between", "a link needs two different ends");
    return find_end(site, names->first, "anchor", given->anchor, &def.a) &&
           find_end(site, names->last, "anchor_b", given->anchor_b, &def.b) &&
           build_check(site, kd_world_add_link(site->world, &def, made));
}

const thing_type link_type = {
    {"link", "A rod, a spring, a string or a strut.", link_key_list, sizeof(link_keys), &named_table,
     preset_link},
    ROLE_JOINS,
    build_link,
};
