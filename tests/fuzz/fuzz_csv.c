// A table, read as a scene's bodies and as a trace for the doctor. A form feed parts two traces to compare.
#include "analysis/doctor/log_file.h"
#include "cli/input/yaml.h"
#include "tests/fuzz/scenes.h"

#include <math.h>

#define SEED_FRAMES 60
#define SEED_ROWS 3

static bool read_as_bodies(kd_reader input) {
    static document *scene;
    if (!scene)
        PROMISE(yaml_read_text("scene", "{kind: gravity, dt: 1, duration: 1, bodies: table.csv}", &scene,
                               &(problem){0}));
    set_table(input);
    simulation *sim = start_small(scene, NULL);
    bool started = sim != NULL;
    simulation_destroy(sim);
    return started;
}

static void check_exhibit(const exhibit *shown) {
    for (size_t i = 0; i < shown->curve_count; i++)
        free(copy_bytes((kd_reader){(const unsigned char *)shown->curves[i].points,
                                    shown->curves[i].count * sizeof(curve_point)}));
}

// The logs are gone by now, so ASan sees if the diagnosis points into them.
static void check_diagnosis(const diagnosis *result) {
    for (size_t i = 0; i < result->note_count; i++)
        PROMISE(strlen(result->notes[i]) > 0);
    for (size_t i = 0; i < result->finding_count; i++) {
        const finding *found = &result->findings[i];
        PROMISE(strlen(found->source) > 0 && strlen(found->evidence) > 0 && strlen(found->fix) > 0);
        check_exhibit(&found->exhibit);
    }
    check_exhibit(&result->overview);
}

static void read_as_traces(kd_reader input) {
    const unsigned char *feed = memchr(input.bytes, '\f', input.left);
    size_t first = feed ? (size_t)(feed - input.bytes) : input.left, wanted = feed ? 2 : 1, count = 0;
    kd_reader parts[] = {{input.bytes, first}, {feed ? feed + 1 : NULL, input.left - first - 1}};
    motion_log *logs[2];
    diagnosis result = {0};
    problem trouble = {0};
    while (count < wanted && (logs[count] = log_file_read(source_of(&parts[count]), count ? "b.csv" : "a.csv",
                                                          (log_file_options){0}, &result, &trouble)))
        count++;
    if (count < wanted || !doctor_examine_logs(logs, count, &result, &trouble))
        check_problem(&trouble);
    while (count > 0)
        motion_log_destroy(logs[--count]);
    check_diagnosis(&result);
    diagnosis_release(&result);
}

void fuzz_one(kd_reader input) {
    read_as_traces(input);
    read_as_bodies(input);
}

// Short numbers, so that a small input is long enough to judge.
static void append_trace(kd_writer *to, const document *scene, double fps) {
    simulation *sim = start_small(scene, &(simulation_options){.fps = fps});
    if (!sim)
        return;
    char line[256] = "t,name,x,y,vx,vy\n";
    append(to, line, strlen(line));
    frame now;
    for (int i = 0; i < SEED_FRAMES && simulation_advance(sim, i / fps, 1, &(problem){0}) &&
                    simulation_sample(sim, simulation_get_progress(sim).time, &now, &(problem){0}) &&
                    now.count <= SEED_ROWS;
         i++)
        for (const frame_row *row = now.rows; row < now.rows + now.count; row++)
            append(to, line,
                   (size_t)snprintf(line, sizeof line, "%.5g,%.20s,%.4g,%.4g,%.4g,%.4g\n", now.time,
                                    row->name, row->position[0], row->position[1], row->velocity[0],
                                    row->velocity[1]));
    simulation_destroy(sim);
}

static void sow_formula(double (*position)(int frame_number, double fps)) {
    kd_writer text = {0};
    char line[64];
    for (int fps = 20; fps <= 40; fps *= 2) {
        append(&text, line, (size_t)snprintf(line, sizeof line, "%st,x\n", text.size ? "\f" : ""));
        for (int i = 0; i < 4 * fps; i++)
            append(&text, line,
                   (size_t)snprintf(line, sizeof line, "%g,%.4g\n", (double)i / fps, position(i, fps)));
        add_seed(text.bytes, text.size);
    }
    free(text.bytes);
}

static double exploding(int i, double fps) {
    return pow(-1.2, i) / fps;
}

static double gaining(int i, double fps) {
    return pow(1.01, i) * sin(12 * i / fps);
}

static double easing(int i, double fps) {
    (void)fps;
    return 1 - pow(0.9, i);
}

static double jumping(int i, double fps) {
    return i / fps + (i > 50) * 30 + (i % 3) * 0.02;
}

void fuzz_sow(void) {
    static const char *const tables[] = {
        "name,mass,x,y,z,vx,vy,vz\nsun,1,0,0,0,0,0,0\nearth,3e-6,1,0,0,0,1,0\n",
        "\xEF\xBB\xBFStars\r\n\r\nName;Mass (kg);X;Y;Radius\r\n\"a;\"\"b\";1.000,5;0,5;1;2\r\nc;2;3;4;\r\n",
        "sep=\t\ntime (ms)\tpos.x\tangle\n0\t1\t2\n16\t1\t3\n",
        "time,x\n2024-01-01T00:00:00.5Z,1\n2024-01-01T00:00:01Z,2\n",
    };
    static const char wide[] = "\xFF\xFEt\0,\0x\0\n\0000\0,\0001\0\n";
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        add_seed(tables[i], strlen(tables[i]));
    add_seed(wide, sizeof wide);
    sow_formula(exploding);
    sow_formula(gaining);
    sow_formula(easing);
    sow_formula(jumping);

    for (size_t i = 0; i < seed_scene_count(); i++) {
        document *scene = read_seed_scene(i);
        kd_writer text = {0};
        append_trace(&text, scene, 30);
        append(&text, "\f", 1);
        append_trace(&text, scene, 60);
        add_seed(text.bytes, text.size);
        free(text.bytes);
        document_destroy(scene);
    }
    // The cap on memory must leave room to read a table at all.
    PROMISE(read_as_bodies((kd_reader){(const unsigned char *)tables[0], strlen(tables[0])}));
}
