#include "scene/kinds/emitter_keys.h"

#include "kickdrift/math.h"
#include "scene/limits.h"

typedef struct burst_keys {
    double time;
    int count;
} burst_keys;

typedef struct attractor_keys {
    key_vector position;
    double strength, radius;
} attractor_keys;

typedef struct plane_keys {
    key_vector point, normal;
    double restitution, friction;
} plane_keys;

static const key burst_key_list[] = {
    {KEY(burst_keys, time, KEY_NUMBER), .fallback = "0", .range = AT_LEAST(0),
     .doc = "Since the start, or the start of each loop. Less than `emit_for`."},
    {KEY(burst_keys, count, KEY_INTEGER), .required = true, .range = UP_TO(0, 1e9),
     .doc = "How many are born."},
    {0},
};

static const key attractor_key_list[] = {
    {KEY(attractor_keys, position, KEY_VECTOR), .required = true, .doc = "Where it is."},
    {KEY(attractor_keys, strength, KEY_NUMBER), .required = true,
     .doc = "The pull is `strength r / (r^2 + radius^2)^1.5`. Negative repels."},
    {KEY(attractor_keys, radius, KEY_NUMBER), .fallback = "0.1", .range = AT_LEAST(1e-6),
     .doc = "Of the soft core."},
    {0},
};

static const key plane_key_list[] = {
    {KEY(plane_keys, point, KEY_VECTOR), .fallback = "[0, 0, 0]", .doc = "Any point on it."},
    {KEY(plane_keys, normal, KEY_VECTOR), .fallback = "[0, 1, 0]", .doc = "Towards the open side."},
    {KEY(plane_keys, restitution, KEY_NUMBER), .fallback = "0", .range = BETWEEN(0, 1),
     .doc = "The share of the approach speed that is given back."},
    {KEY(plane_keys, friction, KEY_NUMBER), .fallback = "0", .range = AT_LEAST(0),
     .doc = "Coulomb's coefficient."},
    {0},
};

static const key_table burst_table = {"a burst", .keys = burst_key_list, .size = sizeof(burst_keys)};
static const key_table attractor_table = {"an attractor", .keys = attractor_key_list,
                                          .size = sizeof(attractor_keys)};
static const key_table plane_table = {"a plane to bounce off", .keys = plane_key_list,
                                      .size = sizeof(plane_keys)};

static const key burst_key = {"burst", KEY_MAP, .table = &burst_table};
static const key attractor_key = {"attractor", KEY_MAP, .table = &attractor_table};
static const key plane_key = {"plane", KEY_MAP, .table = &plane_table};
static const key path_key = {"path", KEY_FORMULA};

static const char *source_name(int index) {
    static const char *const names[] = {[KD_SOURCE_POINT] = "point",
                                        [KD_SOURCE_BOX] = "box",
                                        [KD_SOURCE_SPHERE] = "sphere",
                                        [KD_SOURCE_CONE] = "cone"};
    return index <= KD_SOURCE_CONE ? names[index] : NULL;
}

const key emitter_key_list[] = {
    {KEY(emitter_keys, rate, KEY_NUMBER), .range = UP_TO(0, 1e9),
     .doc = "Births a second, the first at t = 0. By default 10, or 0 with `per_distance` or `bursts`."},
    {KEY(emitter_keys, per_distance, KEY_NUMBER), .fallback = "0", .range = AT_LEAST(0),
     .doc = "Births for each unit that the emitter travels."},
    {KEY(emitter_keys, bursts, KEY_LIST), .item = &burst_key, .doc = "Births all at once; up to 8 bursts."},
    {KEY(emitter_keys, emit_for, KEY_NUMBER), .range = BETWEEN(1e-6, 1e9),
     .doc = "How long it emits; by default without end."},
    {KEY(emitter_keys, loop, KEY_BOOLEAN), .fallback = "false", .doc = "Begins again after each `emit_for`."},
    {KEY(emitter_keys, prewarm, KEY_NUMBER), .fallback = "0", .range = AT_LEAST(0),
     .doc = "Starts as if it had already run this long."},
    {KEY(emitter_keys, life, KEY_SPAN), .fallback = "1", .range = AT_LEAST(0),
     .doc = "How long a particle lives."},
    {KEY(emitter_keys, capacity, KEY_INTEGER), .fallback = "10000", .range = UP_TO(1, MAX_EMITTER_CAPACITY),
     .doc = "The most alive at once. Further births are dropped, and counted."},
    {KEY(emitter_keys, seed, KEY_INTEGER), .fallback = "0", .doc = "Picks the random draws."},
    {KEY(emitter_keys, path, KEY_LIST), .item = &path_key,
     .doc = "Where the emitter is: two or three expressions of `t`. By default the origin."},
    {KEY(emitter_keys, source, KEY_CHOICE), .choice = source_name, .fallback = "point",
     .doc = "Where particles start. They leave a point or sphere outwards, a box or cone along `direction`."},
    {KEY(emitter_keys, dimensions, KEY_INTEGER), .fallback = "3", .range = BETWEEN(2, 3),
     .doc = "With 2, the source lies in the xy plane."},
    {KEY(emitter_keys, half_size, KEY_VECTOR), .fallback = "[0, 0, 0]", .doc = "Of a box."},
    {KEY(emitter_keys, radius, KEY_NUMBER), .fallback = "0", .range = AT_LEAST(0),
     .doc = "Of a sphere, or of a cone's base."},
    {KEY(emitter_keys, direction, KEY_VECTOR), .fallback = "[0, 1, 0]", .doc = "Of a box or a cone."},
    {KEY(emitter_keys, cone_angle, KEY_NUMBER), .fallback = "0.4", .range = BETWEEN(0, KD_PI),
     .doc = "From a cone's axis to its side."},
    {KEY(emitter_keys, speed, KEY_SPAN), .fallback = "0", .doc = "At birth, the way that the source gives."},
    {KEY(emitter_keys, velocity, KEY_VECTOR), .fallback = "[0, 0, 0]", .doc = "Added to every particle's."},
    {KEY(emitter_keys, inherit_velocity, KEY_NUMBER), .fallback = "0",
     .doc = "The share of the emitter's own velocity that is added as well."},
    {KEY(emitter_keys, gravity, KEY_VECTOR), .fallback = "[0, 0, 0]", .doc = "A steady acceleration."},
    {KEY(emitter_keys, drag, KEY_NUMBER), .fallback = "0", .range = AT_LEAST(0),
     .doc = "`a = gravity + drag (wind - v)`, solved exactly."},
    {KEY(emitter_keys, wind, KEY_VECTOR), .fallback = "[0, 0, 0]", .doc = "It acts only through `drag`."},
    {KEY(emitter_keys, attractors, KEY_LIST), .item = &attractor_key, .doc = "Up to 8 points that pull."},
    {KEY(emitter_keys, planes, KEY_LIST), .item = &plane_key, .doc = "Up to 8 floors and walls."},
    {KEY(emitter_keys, max_substep, KEY_NUMBER), .fallback = "1/120", .range = ABOVE(0),
     .doc = "With attractors or planes, a frame is cut into substeps no longer than this."},
    {0},
};

static kd_range range_of(key_span span) {
    return (kd_range){(float)span.low, (float)span.high};
}

static bool check_length(const key_list *list, size_t most, problem *out) {
    return list->count <= most || complain(out, list->source->where, "'%s' has %zu items; the limit is %zu",
                                           list->source->key, list->count, most);
}

static bool read_lists(const emitter_keys *given, kd_emitter_def *def, problem *out) {
    if (!check_length(&given->bursts, KD_EMITTER_MAX_BURSTS, out) ||
        !check_length(&given->attractors, KD_EMITTER_MAX_ATTRACTORS, out) ||
        !check_length(&given->planes, KD_EMITTER_MAX_PLANES, out))
        return false;
    for (const burst_keys *each = given->bursts.items; (size_t)def->burst_count < given->bursts.count;
         each++) {
        if (each->time >= def->duration)
            return complain(out, given->bursts.source->where,
                            "the burst at %g is not before 'emit_for' ends; make it earlier", each->time);
        def->bursts[def->burst_count++] = (kd_burst){each->time, each->count};
    }
    for (const attractor_keys *each = given->attractors.items;
         (size_t)def->attractor_count < given->attractors.count; each++)
        def->attractors[def->attractor_count++] =
            (kd_attractor){key_vec3(each->position), (float)each->strength, (float)each->radius};
    for (const plane_keys *each = given->planes.items; (size_t)def->plane_count < given->planes.count; each++)
        def->planes[def->plane_count++] = (kd_bounce_plane){key_vec3(each->point), key_vec3(each->normal),
                                                            (float)each->restitution, (float)each->friction};
    return true;
}

// A key that would do nothing is more likely a mistake than a wish.
static bool check_use(const node *root, const char *name, bool has_effect, const char *needs, problem *out) {
    const node *given = node_find(root, name);
    return has_effect || !given ||
           complain(out, given->key_where, "'%s' does nothing without %s; add that, or remove it", name,
                    needs);
}

static bool check_uses(const node *root, const emitter_keys *given, problem *out) {
    bool box = given->source == KD_SOURCE_BOX, cone = given->source == KD_SOURCE_CONE;
    return check_use(root, "half_size", box, "'source: box'", out) &&
           check_use(root, "radius", cone || given->source == KD_SOURCE_SPHERE,
                     "'source: sphere' or 'source: cone'", out) &&
           check_use(root, "direction", box || cone, "'source: cone' or 'source: box'", out) &&
           check_use(root, "cone_angle", cone, "'source: cone'", out) &&
           check_use(root, "wind", node_find(root, "drag"), "'drag'", out) &&
           check_use(root, "loop", !given->loop || given->emit_for > 0, "'emit_for'", out);
}

bool emitter_keys_read(const kind_setup *setup, kd_emitter_def *def, problem *out) {
    const emitter_keys *given = setup->keys;
    *def = kd_emitter_default();
    if (node_find(setup->root, "rate") || given->per_distance > 0 || given->bursts.count > 0)
        def->rate = given->rate;
    if (given->emit_for > 0)
        def->duration = given->emit_for;
    def->per_distance = given->per_distance;
    def->loop = given->loop;
    def->prewarm = given->prewarm;
    def->life = range_of(given->life);
    def->capacity = given->capacity;
    def->seed = (uint64_t)given->seed;
    def->source = (kd_source)given->source;
    def->dimensions = given->dimensions;
    def->half_size = key_vec3(given->half_size);
    def->radius = (float)given->radius;
    def->direction = key_vec3(given->direction);
    def->cone_angle = (float)given->cone_angle;
    def->speed = range_of(given->speed);
    def->velocity = key_vec3(given->velocity);
    def->inherit_velocity = (float)given->inherit_velocity;
    def->gravity = key_vec3(given->gravity);
    def->drag = (float)given->drag;
    def->wind = key_vec3(given->wind);
    def->max_substep = given->max_substep;
    def->host = setup->options->host;
    return check_uses(setup->root, given, out) && read_lists(given, def, out);
}
