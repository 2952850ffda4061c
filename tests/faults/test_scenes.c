#include "tests/faults/tools.h"

static const char gravity[] = "{kind: gravity, dt: 0.1, duration: 1, collisions: merge, bodies: ["
                              "{name: sun, mass: 1, position: [0, 0], radius: 0.1},"
                              "{name: planet, mass: 0.001, orbit: {around: sun, a: 1}}]}";
static const char cluster[] =
    "{kind: gravity, dt: 0.1, duration: 0.2, bodies: [{mass: 1, generate: {shape: plummer, count: 5}}]}";
static const char toys[] =
    "{kind: world, duration: 0.05, colliders: [{type: polygon, vertices: [[-9, 0], [0, -1], [9, 0]]}], "
    "objects: ["
    "{type: rope, name: r, from: [0, 3], to: [1, 3], links: 2, pin: [0]},"
    "{type: disc, name: d, radius: 0.2, position: [1.2, 3]}, {type: anchor, body: d, particles: [r.2]},"
    "{type: box, name: b, size: [1, 1], position: [3, 0.5], repeat: {grid: [2, 1], spacing: [1, 1]}},"
    "{type: blob, position: [-3, 1], resolution: 1}], actions: [{type: remove, time: 0.02, targets: [d]}]}";

static bool run_to(simulation *sim, double time, uint64_t *hash, problem *out) {
    frame now;
    figure_list drawn;
    inspection seen;
    if (!simulation_advance(sim, time, UINT64_MAX, out) || !simulation_sample(sim, time, &now, out))
        return false;
    if (!simulation_draw(sim, &drawn) || !simulation_inspect(sim, &seen))
        return complain(out, NOWHERE, "out of memory");
    *hash = kd_hash_word(*hash, simulation_hash(sim) + now.count + drawn.count);
    return true;
}

// Halfway, it moves to a new simulation.
static bool run(const document *scene, uint64_t *hash, problem *out) {
    static unsigned char bytes[1 << 16];
    simulation *first = NULL, *second = NULL;
    kd_writer saved = {bytes};
    bool ok = simulation_create(scene, NULL, &first, out);
    double duration = ok ? simulation_describe(first)->duration : 0;
    ok = ok && run_to(first, duration / 2, hash, out);
    if (ok)
        simulation_save(first, &saved);
    ok = ok && simulation_create(scene, NULL, &second, out) &&
         simulation_load(second, (kd_reader){bytes, saved.size}, out) && run_to(second, duration, hash, out);
    simulation_destroy(first);
    simulation_destroy(second);
    return ok;
}

TEST(a_run_of_every_kind) {
    const char *scenes[] = {equation_scene, gravity, cluster, spring_scene, emitter_scene, toys};
    for (size_t i = 0; i < KD_COUNT_OF(scenes); i++)
        starve_tool(run, scenes[i]);
}
