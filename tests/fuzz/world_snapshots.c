#include "tests/fuzz/scenes.h"
#include "tests/fuzz/sealed.h"
#include "tests/fuzz/snapshots.h"

#include <math.h>

#define DT (1.0 / 60)
#define MOST_SUBSTEPS 4
#define MOST_SEED_BYTES 16384
#define ROOM 64

static kd_world *make_world(void) {
    kd_world_def def = kd_world_default();
    kd_world *world;
    kd_particle_def particle = kd_particle_default();
    PROMISE(!kd_world_create(&def, &world) && !kd_world_add_particle(world, &particle, NULL));
    return world;
}

static kd_writer save(const kd_world *world) {
    size_t size = kd_world_snapshot_size(world);
    kd_writer saved = {malloc(size), size};
    PROMISE(!kd_world_save(world, saved.bytes, size, NULL));
    return saved;
}

static int list(const kd_world *world, kd_kind kind, kd_id ids[ROOM]) {
    int count;
    PROMISE(!kd_world_list(world, kind, ids, ROOM, &count));
    return count < ROOM ? count : ROOM;
}

static void look(const kd_world *world) {
    kd_figure figures[ROOM];
    kd_id ids[ROOM];
    kd_hit hit;
    int count;
    PROMISE(!kd_world_draw(world, 0.5f, figures, ROOM, &count));
    PROMISE(!kd_world_cast_ray(world, (kd_vec3){-3, 4}, (kd_vec3){2, -1}, 0.1f, NULL, &hit));
    PROMISE(!kd_world_nearest(world, (kd_vec3){0.3f, 1}, INFINITY, NULL, &hit));
    kd_shape ball = {.type = KD_SHAPE_SPHERE, .radius = 2};
    PROMISE(!kd_world_overlap(world, &ball, (kd_pose){0}, NULL, ids, ROOM, &count));
    for (kd_kind kind = KD_KIND_PARTICLE; kind <= KD_KIND_JOINT; kind++)
        for (int i = list(world, kind, ids) - 1; i >= 0; i--) {
            (void)kd_world_get_motion(world, ids[i], &(kd_motion){0});
            PROMISE(!kd_world_owner(world, ids[i]) || kd_world_has(world, kd_world_owner(world, ids[i])));
        }
    kd_world_energy(world);
    kd_world_hash(world);
    kd_world_get_stats(world);
}

// Whatever became of it, its own snapshot must open.
static void step_and_save(kd_world *world) {
    (void)kd_world_step(world, DT);
    kd_writer saved = save(world);
    kd_world *copy = make_world();
    PROMISE(!kd_world_restore(copy, saved.bytes, saved.size));
    kd_world_destroy(copy);
    free(saved.bytes);
}

static void remove_things(kd_world *world, int stride) {
    kd_id ids[ROOM];
    for (kd_kind kind = KD_KIND_JOINT; kind >= KD_KIND_PARTICLE; kind--)
        for (int i = list(world, kind, ids) - stride; i >= 0; i -= stride)
            PROMISE(kd_world_remove(world, ids[i]) || !kd_world_has(world, ids[i]));
}

static void use(kd_world *world) {
    kd_world_def def = kd_world_get_def(world);
    if (def.solver.substeps > MOST_SUBSTEPS) {
        def.solver.substeps = MOST_SUBSTEPS;
        PROMISE(!kd_world_set_def(world, &def));
    }
    look(world);
    step_and_save(world);
    remove_things(world, 3);
    kd_explosion_def blast = kd_explosion_default();
    (void)kd_world_explode(world, &blast);
    step_and_save(world);
    look(world);
    remove_things(world, 1);
    step_and_save(world);
}

void restore_world(kd_reader snapshot) {
    kd_world *world = make_world();
    kd_writer before = save(world);
    if (kd_world_restore(world, snapshot.bytes, snapshot.left))
        check_unchanged(before, save(world));
    else
        use(world);
    free(before.bytes);
    kd_world_destroy(world);
}

static void sow_world(const kd_world *world) {
    kd_writer saved = save(world);
    add_seed(saved.bytes, saved.size);
    free(saved.bytes);
}

// No scene has a grab, and none is asleep so soon.
static void sow_variants(kd_reader snapshot) {
    kd_world *world = make_world();
    PROMISE(!kd_world_restore(world, snapshot.bytes, snapshot.left));
    sow_world(world);
    kd_world_def def = kd_world_get_def(world);
    def.sleep_speed = 1e6f;
    def.solver.substeps = 1;
    PROMISE(!kd_world_set_def(world, &def));
    kd_grab_def grab = kd_grab_default();
    kd_id ids[ROOM];
    if (list(world, KD_KIND_BODY, ids) > 0 || list(world, KD_KIND_PARTICLE, ids) > 0)
        grab.thing = ids[0];
    (void)kd_world_grab(world, &grab, &(kd_id){0});
    for (int i = 0; i < 6; i++)
        (void)kd_world_step(world, 0.1);
    sow_world(world);
    kd_world_destroy(world);
}

void sow_worlds(void) {
    for (size_t i = 0; i < seed_scene_count(); i++) {
        document *scene = read_seed_scene(i);
        simulation *sim = start_small(scene, NULL);
        if (sim && simulation_describe(sim)->has_contacts) {
            PROMISE(simulation_advance(sim, INFINITY, 2, &(problem){0}));
            kd_writer saved = save_simulation(sim);
            size_t start = find_snapshot((kd_reader){saved.bytes, saved.size});
            if (saved.size <= MOST_SEED_BYTES)
                sow_variants((kd_reader){saved.bytes + start, saved.size - start});
            free(saved.bytes);
        }
        simulation_destroy(sim);
        document_destroy(scene);
    }
}
