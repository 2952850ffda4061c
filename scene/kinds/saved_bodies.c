#include "scene/kinds/saved_bodies.h"

#include <stdlib.h>

enum {
    GONE = 1,
    ABSORBED = 2,
    ESCAPED = 4
};

typedef struct saved_body {
    double mass, radius;
    uint64_t fate;
} saved_body;

// An encounter that stopped the run is saved as yet to happen. Loading meets it again, and so learns of it.
static bool escaped_at_stop(const kd_gravity_stats *stats, size_t body) {
    for (size_t i = 0; stats->stopped && i < stats->encounter_count; i++)
        if (stats->encounters[i].type == KD_ENCOUNTER_ESCAPE && stats->encounters[i].body == body)
            return true;
    return false;
}

void saved_bodies_save(const kd_gravity *gravity, const integrated *run, kd_writer *to) {
    const kd_gravity_body *bodies = kd_gravity_bodies(gravity);
    kd_gravity_stats stats = kd_gravity_get_stats(gravity);
    if (bodies)
        kd_put(to, &(uint64_t){stats.stopped}, sizeof(uint64_t));
    for (size_t i = 0; bodies && i < run->row_count; i++) {
        kd_gravity_body body = bodies[i];
        bool escaped = body.escaped && (body.gone || !escaped_at_stop(&stats, i));
        uint64_t fate = (body.gone ? GONE : 0) | (body.absorbed ? ABSORBED : 0) | (escaped ? ESCAPED : 0);
        kd_put(to, &(saved_body){body.mass, body.radius, fate}, sizeof(saved_body));
    }
    integrated_save(run, to);
}

static bool load_bodies(kd_gravity *gravity, size_t count, kd_reader *from, problem *out) {
    kd_gravity_body *bodies = calloc(count, sizeof *bodies);
    if (!bodies)
        return complain(out, NOWHERE, "out of memory");
    size_t i = 0;
    for (saved_body saved; i < count && kind_get(from, &saved, sizeof saved, out); i++)
        bodies[i] = (kd_gravity_body){saved.mass, saved.radius, (saved.fate & GONE) != 0,
                                      (saved.fate & ABSORBED) != 0, (saved.fate & ESCAPED) != 0};
    bool loaded = i == count && kind_check_loaded(kd_gravity_set_bodies(gravity, bodies), out);
    free(bodies);
    return loaded;
}

bool saved_bodies_load(kd_gravity *gravity, integrated *run, kd_reader *from, problem *out) {
    uint64_t stopped = 0;
    if (kd_gravity_bodies(gravity) &&
        !(kind_get(from, &stopped, sizeof stopped, out) && load_bodies(gravity, run->row_count, from, out)))
        return false;
    if (!integrated_load(run, from, out))
        return false;
    double now = kd_integrator_state(run->integrator).time;
    return !stopped || kind_check_loaded(kd_gravity_step(gravity, run->integrator, now), out);
}
