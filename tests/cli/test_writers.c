// JSON, tables and what goes to a terminal.
#include "cli/output/json.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static char written[512];

static FILE *capture(void) {
    return fmemopen(written, sizeof written, "w");
}

static void expect_written(FILE *file, const char *wanted) {
    fclose(file);
    ck_assert_str_eq(written, wanted);
}

TEST(json_is_valid_whatever_it_is_given) {
    json writer = {capture()};
    json_begin_object(&writer, NULL);
    json_text(&writer, "a", "\"\\\n\xc3\xa9\xff\xed\xa0");
    json_numbers(&writer, "b", (double[]){0.1, NAN, -INFINITY}, 3);
    json_numbers(&writer, "c", NULL, 0);
    json_count(&writer, "d", UINT64_MAX);
    json_text(&writer, "e", NULL);
    json_end_object(&writer);
    expect_written(writer.file,
                   "{\"a\": \"\\\"\\\\\\u000a\xc3\xa9\\ufffd\\ufffd\\ufffd\", \"b\": [0.1, null, null], "
                   "\"c\": [], \"d\": 18446744073709551615, \"e\": null}\n");
}

TEST(columns_line_up) {
    static const table_column columns[] = {{"name"}, {"n", true}, {"note"}};
    static const char *const cells[] = {"\xc3\xa9", "100", "", "a\tb", "2", "yes"};
    table *grid = table_create(columns, 3);
    for (size_t i = 0; i < KD_COUNT_OF(cells); i++)
        table_add(grid, STYLE_RED, "%s", cells[i]);
    FILE *file = capture();
    EXPECT(table_finish(grid, file));
    expect_written(file, "name      n  note\n\xc3\xa9       100\na\\x09b    2  yes\n");
}

TEST(text_wraps_between_words) {
    setenv("COLUMNS", "20", 1);
    FILE *file = capture();
    terminal_write_wrapped(file, 2, "one two three four five\n\nsupercalifragilisticexpi six");
    expect_written(file, "one two three four\n  five\n\n  supercalifragilisticexpi\n  six\n");
}

TEST(colour_and_progress_are_for_terminals) {
    int controller = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT(controller >= 0 && grantpt(controller) == 0 && unlockpt(controller) == 0);
    EXPECT(dup2(open(ptsname(controller), O_WRONLY | O_NOCTTY), STDERR_FILENO) >= 0);
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", "", 1);
    EXPECT(terminal_of(stderr).color);
    setenv("NO_COLOR", "1", 1);
    EXPECT(!terminal_of(stderr).color);

    progress_bar bar = progress_start("work");
    bar.next_draw = 0;
    progress_update(&bar, 0.5);
    for (size_t size = 0; !strstr(written, "#.") || !strstr(written, " 50%"); size++)
        EXPECT(size + 1 < sizeof written && read(controller, written + size, 1) == 1);

    setenv("TERM", "dumb", 1);
    bar = progress_start("work");
    bar.next_draw = 0;
    progress_update(&bar, 0.5);
    EXPECT(!bar.visible);
}
