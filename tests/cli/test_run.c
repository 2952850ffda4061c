// `kickdrift run`: summaries, overrides and traces.
#include "tests/cli/program.h"

#include <stdlib.h>

// x = cos(sqrt(k) t)
static void write_oscillator(void) {
    scratch_write("s.yaml", "kind: equation\nmethod: rk4\ndt: 0.01\nduration: 1\nparameters: {k: 1}\n"
                            "potential: k*x^2/2\nvariables:\n  x: {position: 1}\n");
}

typedef struct trace {
    int count;
    double time[1100], x[1100];
} trace;

static trace run_trace(const char *flags) {
    expect_exit(program_run("run s.yaml -o t.csv %s", flags), 0, "");
    const char *text = scratch_read("t.csv");
    EXPECT(strncmp(text, "t,name,x,y,z,vx,vy,vz\n", 22) == 0);
    trace read = {0};
    for (const char *line = text; *(line = strchr(line, '\n') + 1); read.count++) {
        EXPECT(read.count < (int)KD_COUNT_OF(read.x));
        char *name;
        read.time[read.count] = strtod(line, &name);
        read.x[read.count] = strtod(strchr(name + 1, ',') + 1, NULL);
    }
    return read;
}

TEST(the_summary_gives_the_figures) {
    write_oscillator();
    outcome got = program_run("run s.yaml --method explicit-euler --json");
    EXPECT(got.status == 0 && !*got.err && got.out[0] == '{');
    EXPECT(json_field(got.out, "time") == 1 && json_field(got.out, "steps") == 100);
    EXPECT(json_field(got.out, "seconds") > 0);
    // Each step multiplies the energy by 1 + dt^2.
    EXPECT_NEAR(json_field(got.out, "energy_drift"), pow(1.0001, 100) - 1, 1e-12);
    EXPECT_HOLDS(program_run("run s.yaml --method explicit-euler").out, "+0.01\n");
}

TEST(flags_override_the_scene) {
    write_oscillator();
    trace got = run_trace("--duration 2 --dt 1/200 --set parameters.k=4 --set 'variables.x={position: 3}'");
    EXPECT(got.count == 401 && got.time[400] == 2);
    EXPECT_NEAR(got.x[400], 3 * cos(4), 1e-8);
    EXPECT(json_field(program_run("run s.yaml --method dop853 --tolerance 1e-5 --json").out, "tolerance") ==
           1e-5);
}

TEST(a_bad_override_names_its_flag) {
    write_oscillator();
    expect_exit(program_run("run s.yaml --method rk5"), 2, "--method: ");
    expect_exit(program_run("run s.yaml --duration -1"), 2, "--duration: ");
    expect_exit(program_run("run s.yaml --set duraton=1"), 2, "'duration'");
    expect_exit(program_run("run s.yaml --set duraton=1"), 2, "--set: ");
    expect_exit(program_run("run s.yaml --set dt"), 2, "KEY=VALUE");
    expect_exit(program_run("run s.yaml --set 'dt=[1'"), 2, "--set: ");
    expect_exit(program_run("run s.yaml -o t.csv --every 1e-30"), 2, "limit");
}

TEST(rows_come_at_each_interval_and_once_at_the_end) {
    write_oscillator();
    static const struct {
        const char *flags;
        int count;
        double end;
    } cases[] = {{"--every 0.1", 11, 1}, {"--every 0.3", 5, 1},     {"--every 0.3 --duration 0.9", 4, 0.9},
                 {"--every 1e15", 2, 1}, {"--every 0.004", 251, 1}, {"--duration 0", 1, 0},
                 {"", 101, 1},           {"--dt 1e-4", 1001, 1},    {"--method dop853", 1001, 1}};
    for (size_t i = 0; i < KD_COUNT_OF(cases); i++) {
        trace got = run_trace(cases[i].flags);
        EXPECT_THAT(got.count == cases[i].count, "%d rows with '%s'", got.count, cases[i].flags);
        EXPECT(got.time[0] == 0 && got.time[got.count - 1] == cases[i].end);
        for (int row = 0; row < got.count; row++)
            EXPECT_NEAR(got.x[row], cos(got.time[row]), 1e-7);
    }
    EXPECT(run_trace("--every 0.1").time[3] == 0.3);
}

TEST(numbers_read_back_exactly) {
    write_oscillator();
    EXPECT(run_trace("--set variables.x.position=1e-7/3").x[0] == 1e-7 / 3);
}

TEST(output_never_changes_the_result) {
    write_oscillator();
    static const char *const methods[] = {"velocity-verlet", "dop853"};
    for (size_t i = 0; i < KD_COUNT_OF(methods); i++) {
        const char *plain = strstr(program_run("run s.yaml --json --method %s", methods[i]).out, "\"hash\"");
        outcome got = program_run("run s.yaml --json --method %s -o t.csv --every 0.0137 -o p.SVG -o p.html",
                                  methods[i]);
        EXPECT(plain);
        EXPECT_HOLDS(got.out, plain);
    }
    EXPECT_HOLDS(scratch_read("p.SVG"), "</svg>");
    EXPECT_HOLDS(scratch_read("p.html"), "</html>");
}

TEST(names_stay_text) {
    scratch_write("s.yaml", "kind: gravity\ntitle: \"a\\e[2Jb\"\ndt: 1\nduration: 1\nbodies:\n"
                            "- {name: 'a,\"b\"', mass: 0, position: [0, 0]}\n"
                            "- {name: '=1+1', mass: 0, position: [1, 0]}\n");
    outcome got = program_run("run s.yaml -o -");
    expect_exit(got, 0, "a\\x1b[2Jb");
    EXPECT_HOLDS(got.out, "\n0,\"a,\"\"b\"\"\",0,0,0,0,0,0\n0,\"'=1+1\",1,0,0,0,0,0\n");
}

TEST(a_fault_in_the_scene_has_its_place) {
    scratch_write("s.yaml", "kind: equation\ndt: 0.1\nduraton: 1\nvariables:\n  x: {acceleration: -x}\n");
    outcome got = program_run("run s.yaml --json");
    expect_exit(got, 2, "s.yaml:3:1: ");
    EXPECT(!*got.out);
}

TEST(a_trace_ends_where_the_scene_stops) {
    write_oscillator();
    trace got = run_trace("--duration 10 --set stop_when=x --every 0.5");
    EXPECT(got.count == 5 && got.time[3] == 1.5);
    EXPECT_NEAR(got.time[4], acos(0), 1e-8);
    EXPECT_HOLDS(program_run("run s.yaml --duration 10 --set stop_when=x").out, "stopped early");
}

TEST(the_summary_gives_no_ratio_to_an_energy_near_zero) {
    // Explicit Euler multiplies this oscillator's 0.5 by 1 + dt^2 in a step.
    scratch_write("zero.yaml", "kind: equation\nmethod: explicit-euler\ndt: 0.1\nduration: 0.1\n"
                               "potential: x^2/2 - 0.5 + 1e-15\nvariables: {x: {position: 1}}\n");
    const char *summary = program_run("run zero.yaml").out;
    EXPECT_HOLDS(summary, "changed by +0.005");
    EXPECT(!strstr(summary, "energy drift"));
    EXPECT(json_field(program_run("run zero.yaml --json").out, "energy_drift") > 1e12);
}
