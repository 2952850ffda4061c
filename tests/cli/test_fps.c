// `kickdrift run --fps`
#include "tests/cli/program.h"

static void write_scene(void) {
    scratch_write("s.yaml", "kind: equation\nduration: 2\npotential: x^2/2\nvariables: {x: {position: 1}}\n");
}

static const char *hash_in(const char *json) {
    const char *hash = strstr(json, "\"hash\"");
    EXPECT_THAT(hash, "no hash in: %s", json);
    return hash;
}

static void expect_same_run(const char *flags, const char *fps, double frames) {
    const char *plain = program_run("run s.yaml --json %s", flags).out;
    const char *played = program_run("run s.yaml --json %s --fps %s", flags, fps).out;
    EXPECT_THAT(strcmp(hash_in(plain), hash_in(played)) == 0, "%s differs at %s Hz", flags, fps);
    EXPECT(json_field(played, "time") == json_field(plain, "time"));
    EXPECT(json_field(played, "steps") == json_field(plain, "steps"));
    EXPECT_NEAR(json_field(played, "frames"), frames, 0);
    EXPECT(!strstr(plain, "frames"));
}

TEST(the_frame_rate_changes_no_bit) {
    write_scene();
    const char *steppings[] = {"--dt 1/60", "--dt 0.3", "--dt 5", "--dt 1e-4", "--method dop853"};
    for (size_t i = 0; i < KD_COUNT_OF(steppings); i++) {
        expect_same_run(steppings[i], "144", 288);
        expect_same_run(steppings[i], "59.94", 120);
        expect_same_run(steppings[i], "0.01", 1);
    }
}

TEST(a_scene_may_have_any_scale_of_time) {
    write_scene();
    expect_same_run("--dt 1e-15 --duration 1e-11", "60", 1);
    expect_same_run("--dt 1e12 --duration 1e15 --set potential=x", "1e-13", 100);
    expect_same_run("--dt 0.1 --duration 0", "60", 0);
}

TEST(a_run_that_stops_early_counts_the_frames_it_played) {
    write_scene();
    expect_same_run("--dt 0.01 --set stop_when=x", "100", 158); // at pi / 2
    expect_same_run("--set stop_when=x", "100", 158);
}

TEST(a_trace_is_the_same_at_any_frame_rate) {
    write_scene();
    const char *steppings[] = {"--dt 0.03", "--method dopri5"};
    for (size_t i = 0; i < KD_COUNT_OF(steppings); i++) {
        outcome plain = program_run("run s.yaml -o - --every 0.07 %s", steppings[i]);
        outcome played = program_run("run s.yaml -o - --every 0.07 --fps 7 %s", steppings[i]);
        EXPECT(played.status == 0 && strcmp(plain.out, played.out) == 0);
        EXPECT_HOLDS(played.err, "14 at 7 Hz");
    }
}

TEST(absurd_frame_rates_are_refused) {
    write_scene();
    expect_exit(program_run("run s.yaml --fps 1e12"), 2, "limit");
    expect_exit(program_run("run s.yaml --fps 0"), 2, "--fps");
    expect_exit(program_run("run s.yaml --fps -60"), 2, "--fps");
}
