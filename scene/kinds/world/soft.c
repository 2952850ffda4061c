// The object types `bend`, `volume`, `cluster`, `blob` and `jelly`.
#include "scene/kinds/world/build.h"

#include <math.h>

#define SPRING_KEYS(owner, compliance_doc, damping_doc)                                                      \
    {KEY_IN(owner, def, compliance, KEY_FLOAT), .range = AT_LEAST(0), .doc = (compliance_doc)}, {            \
        KEY_IN(owner, def, damping, KEY_FLOAT), .range = AT_LEAST(0), .doc = (damping_doc)                   \
    }

static bool find_all(const building *site, const key_list *names, const kd_id **particles, int *count) {
    kd_id *ids = kind_take(site->setup, names->count, sizeof *ids, site->out);
    *particles = ids;
    *count = (int)names->count;
    return ids && build_find_particles(site, names, names->count, ids);
}

typedef struct bend_keys {
    named_keys named;
    key_list between;
    kd_bend_def def;
} bend_keys;

static const key bend_key_list[] = {
    {KEY(bend_keys, between, KEY_LIST), .item = &name_item, .required = true,
     .doc = "Four particles: the ends of the edge, then the two tips."},
    {KEY_IN(bend_keys, def, angle, KEY_FLOAT), .doc = "0 is flat. By default the angle at the start."},
    SPRING_KEYS(bend_keys, "In radians per N m.", "In N m s."),
    {0},
};

static void preset_bend(void *fields) {
    ((bend_keys *)fields)->def = kd_bend_default();
}

static bool build_bend(const building *site, const void *keys, kd_id *made) {
    const bend_keys *given = keys;
    kd_bend_def def = given->def;
    kd_id corners[4];
    if (!build_find_particles(site, &given->between, 4, corners))
        return false;
    def.a = corners[0];
    def.b = corners[1];
    def.c = corners[2];
    def.d = corners[3];
    return build_check(site, kd_world_add_bend(site->world, &def, made));
}

const thing_type bend_type = {
    {"bend", "Holds the fold between two triangles, in 3D.", bend_key_list, sizeof(bend_keys), &named_table,
     preset_bend},
    ROLE_JOINS,
    build_bend,
};

typedef struct volume_keys {
    named_keys named;
    key_list particles, triangles;
    kd_volume_def def;
} volume_keys;

static const key volume_key_list[] = {
    {KEY(volume_keys, particles, KEY_LIST), .item = &name_item, .required = true,
     .doc = "In 2D, in order round the loop."},
    {KEY(volume_keys, triangles, KEY_LIST), .item = &triangle_item,
     .doc = "In 3D, three indices of `particles` for each, all wound alike."},
    {KEY_IN(volume_keys, def, volume, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "By default, what it holds at the start."},
    {KEY_IN(volume_keys, def, pressure, KEY_FLOAT),
     .doc = "Holding V, it pushes out with `pressure + (volume - V) / compliance`."},
    SPRING_KEYS(volume_keys, "In m^3/Pa. 0 is incompressible.", "In Pa s/m^3."),
    {0},
};

static void preset_volume(void *fields) {
    ((volume_keys *)fields)->def = kd_volume_default();
}

static bool build_volume(const building *site, const void *keys, kd_id *made) {
    const volume_keys *given = keys;
    kd_volume_def def = given->def;
    def.triangle_count = (int)given->triangles.count;
    return find_all(site, &given->particles, &def.particles, &def.particle_count) &&
           build_read_triangles(site, &given->triangles, given->particles.count, &def.indices) &&
           build_check(site, kd_world_add_volume(site->world, &def, made));
}

const thing_type volume_type = {
    {"volume", "Fills a closed surface, or in 2D a loop.", volume_key_list, sizeof(volume_keys), &named_table,
     preset_volume},
    ROLE_JOINS,
    build_volume,
};

typedef struct cluster_keys {
    named_keys named;
    key_list particles;
    kd_cluster_def def;
} cluster_keys;

static const key cluster_key_list[] = {
    {KEY(cluster_keys, particles, KEY_LIST), .item = &name_item, .required = true, .doc = "Two or more."},
    SPRING_KEYS(cluster_keys, "In m/N, of the whole. 0 is rigid.",
                "In N s/m. It calms wobble, not travel or spin."),
    {0},
};

static void preset_cluster(void *fields) {
    ((cluster_keys *)fields)->def = kd_cluster_default();
}

static bool build_cluster(const building *site, const void *keys, kd_id *made) {
    const cluster_keys *given = keys;
    kd_cluster_def def = given->def;
    return find_all(site, &given->particles, &def.particles, &def.particle_count) &&
           build_check(site, kd_world_add_cluster(site->world, &def, made));
}

const thing_type cluster_type = {
    {"cluster", "Keeps particles in their shape, free to move and turn as one.", cluster_key_list,
     sizeof(cluster_keys), &named_table, preset_cluster},
    ROLE_JOINS,
    build_cluster,
};

typedef struct soft_keys {
    body_keys body;
    kd_soft_def def;
    key_list vertices, triangles;
} soft_keys;

static const key soft_key_list[] = {
    {KEY_IN(soft_keys, def, position, KEY_VEC3), .doc = "Its middle, or the origin of `vertices`."},
    {KEY_IN(soft_keys, def, velocity, KEY_VEC3), .doc = "At the start."},
    {KEY_IN(soft_keys, def, resolution, KEY_INTEGER), .range = AT_LEAST(1),
     .doc = "Links along a jelly's longest side, or a quarter of the way round a blob."},
    {KEY(soft_keys, vertices, KEY_LIST), .item = &point_item,
     .doc = "A shape of your own: an outline in 2D, a closed mesh in 3D."},
    {KEY(soft_keys, triangles, KEY_LIST), .item = &triangle_item,
     .doc = "In 3D, three indices of vertices for each."},
    {KEY_IN(soft_keys, def, mass, KEY_FLOAT), .range = ABOVE(0), .doc = "Of the whole."},
    SPRING_KEYS(soft_keys, "In m/N: roughly how far a load squashes the whole.", "In N s/m, likewise."),
    {KEY_IN(soft_keys, def, particle_radius, KEY_FLOAT), .range = AT_LEAST(0),
     .doc = "The thickness of its skin; by default it suits the shortest link."},
    {0},
};

static const key blob_key_list[] = {
    {KEY_IN(soft_keys, def, radius, KEY_FLOAT), .range = ABOVE(0), .doc = "Of the circle or sphere."},
    {KEY_IN(soft_keys, def, pressure, KEY_FLOAT), .doc = "In Pa, or in 2D N/m, above that outside."},
    {0},
};

static const key jelly_key_list[] = {
    {KEY_IN(soft_keys, def, size, KEY_VEC3), .doc = "Of the box."},
    {0},
};

static void preset_soft(void *fields) {
    ((soft_keys *)fields)->def = kd_soft_default();
}

static thing_size measure_blob(const void *keys, int dimensions) {
    const soft_keys *given = keys;
    if (given->vertices.source)
        return (thing_size){"vertices", (double)given->vertices.count};
    double links = given->def.resolution;
    return (thing_size){"resolution", dimensions == 2 ? 4 * links : 4 * links * links};
}

static thing_size measure_jelly(const void *keys, int dimensions) {
    const kd_soft_def *def = &((const soft_keys *)keys)->def;
    double sides[3] = {def->size.x, def->size.y, dimensions == 2 ? 0 : def->size.z}, count = 1;
    double longest = fmax(fmax(sides[0], sides[1]), sides[2]);
    for (int i = 0; i < 3 && longest > 0; i++)
        count *= 1 + fmax(0, floor(def->resolution * sides[i] / longest));
    return (thing_size){"resolution", count};
}

static bool add_soft(const building *site, const soft_keys *given, kd_soft_type type, kd_id *made) {
    kd_soft_def def = given->def;
    def.type = type;
    def.material = given->body.solid.material;
    def.filter = given->body.solid.filter;
    def.vertices = given->vertices.items;
    def.vertex_count = (int)given->vertices.count;
    def.triangle_count = (int)given->triangles.count;
    return build_check_apart(site, "vertices", (const char *[]){"resolution", "radius", "size", NULL}) &&
           build_read_triangles(site, &given->triangles, given->vertices.count, &def.indices) &&
           build_check(site, kd_world_add_soft(site->world, &def, made)) &&
           build_finish_body(site, *made, &given->body, NULL);
}

static bool build_blob(const building *site, const void *keys, kd_id *made) {
    return add_soft(site, keys, KD_SOFT_BLOB, made);
}

static bool build_jelly(const building *site, const void *keys, kd_id *made) {
    return add_soft(site, keys, KD_SOFT_JELLY, made);
}

static const key_table soft_table = {"a soft body",     NULL,        soft_key_list,
                                     sizeof(soft_keys), &body_table, preset_soft};

const thing_type blob_type = {
    {"blob", "A skin round a volume, like a water balloon.", blob_key_list, sizeof(soft_keys), &soft_table,
     preset_soft},
    ROLE_ROWS,
    build_blob,
    measure_blob,
};

const thing_type jelly_type = {
    {"jelly", "A solid that springs back to its shape.", jelly_key_list, sizeof(soft_keys), &soft_table,
     preset_soft},
    ROLE_ROWS,
    build_jelly,
    measure_jelly,
};
