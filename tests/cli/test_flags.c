// Commands, flags and help.
#include "cli/command.h"
#include "kickdrift/integrate.h"
#include "tests/cli/program.h"

#include <stdio.h>
#include <stdlib.h>

static const flag level_flag = {"--level", "-l", FLAG_NUMBER, "X"};
static const flag *const known[] = {&level_flag, &dt_flag, &threads_flag, &set_flag, &json_flag, NULL};

static bool parse(const char *line, arguments *args, problem *found) {
    static char copy[256];
    char *words[16];
    int count = 0;
    snprintf(copy, sizeof copy, "%s", line);
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    return arguments_parse(known, count, words, args, found);
}

TEST(a_value_may_be_written_in_several_ways) {
    static const char *const lines[] = {"--level -0.25", "--level=-1/4", "-l -2^-2", "a --level -25e-2 b"};
    for (size_t i = 0; i < KD_COUNT_OF(lines); i++) {
        arguments args;
        problem found;
        EXPECT_THAT(parse(lines[i], &args, &found), "%s: %s", lines[i], found.message);
        EXPECT(flag_number(&args, &level_flag, 0) == -0.25);
        EXPECT(flag_number(&args, &dt_flag, 7) == 7 && !flag_given(&args, &json_flag));
        arguments_free(&args);
    }
}

TEST(repeats_and_operands_keep_their_order) {
    arguments args;
    problem found;
    EXPECT(parse("--set a=1 one --json --set=b=2 -- --dt", &args, &found));
    EXPECT(args.flag_count == 3 && args.operand_count == 2);
    ck_assert_str_eq(args.flags[0].text, "a=1");
    ck_assert_str_eq(args.flags[2].text, "b=2");
    ck_assert_str_eq(args.operands[1], "--dt");
    arguments_free(&args);
}

TEST(bad_flags_say_what_is_wrong) {
    static const char *const cases[][2] = {
        {"--levle 1", "did you mean '--level'"},
        {"-json", "did you mean '--json'"},
        {"--zzz", "--help lists"},
        {"--dt", "needs a value"},
        {"--dt=", "needs a value"},
        {"--dt --json", "needs a value"},
        {"--set -l 1", "needs a value"},
        {"--dt 0", "above 0"},
        {"--dt 1 --dt 2", "twice"},
        {"--json=1", "no value"},
        {"--threads 1.5", "whole number"},
        {"--threads 257", "1 to 256"},
        {"--level fast", "fast"},
    };
    for (size_t i = 0; i < KD_COUNT_OF(cases); i++) {
        arguments args;
        problem found;
        EXPECT_THAT(!parse(cases[i][0], &args, &found), "%s was taken", cases[i][0]);
        EXPECT_HOLDS(found.message, cases[i][1]);
        arguments_free(&args);
    }
}

TEST(a_wrong_command_line_exits_with_2) {
    expect_exit(program_run("%s", ""), 2, "Usage");
    expect_exit(program_run("rnu"), 2, "did you mean 'run'");
    expect_exit(program_run("help method"), 2, "did you mean 'methods'");
    expect_exit(program_run("orbit.yaml"), 2, "kickdrift run orbit.yaml");
    expect_exit(program_run("run"), 2, "SCENE is missing");
    expect_exit(program_run("run a b"), 2, "unexpected argument 'b'");
    expect_exit(program_run("run a --dt 1/0"), 2, "--dt: ");
    expect_exit(program_run("run absent.yaml"), 2, "absent.yaml");
}

TEST(help_shows_every_flag_and_fits_the_window) {
    setenv("COLUMNS", "90", 1);
    for (size_t i = 0; commands[i]; i++) {
        EXPECT_HOLDS(program_run("--help").out, commands[i]->examples->words);
        outcome got = program_run("%s --unknown --help", commands[i]->name);
        EXPECT(got.status == 0 && strcmp(got.out, program_run("help %s", commands[i]->name).out) == 0);
        for (const flag *const *each = commands[i]->flags; *each; each++)
            EXPECT_HOLDS(got.out, (*each)->name);
        for (const char *line = got.out; *line; line = strchr(line, '\n') + 1)
            EXPECT_THAT(strcspn(line, "\n") <= 90, "too long: %.120s", line);
    }
}

TEST(the_examples_of_run_work) {
    for (const example *each = run_command.examples; each->words; each++)
        expect_exit(program_run("run '%s'/%s", SOURCE_DIR, each->words + strlen("run ")), 0, "");
}

TEST(the_version_is_that_of_the_library) {
    EXPECT_HOLDS(program_run("--version").out, kd_version());
}

TEST(every_method_is_listed) {
    const char *text = program_run("methods").out, *listed = program_run("methods --json").out;
    const kd_method_info *info;
    for (int i = 0; (info = kd_method_describe((kd_method)i)); i++) {
        EXPECT_HOLDS(text, info->advice);
        listed = strstr(listed + 1, "{\"name\"");
        EXPECT_HOLDS(listed, info->name);
        EXPECT(json_field(listed, "order") == info->order);
        EXPECT(json_field(listed, "evaluations") == info->evaluations);
    }
}
