// Compiles the manual's C, and runs its programs and scenes. docs/architecture.md gives the conventions.
#include "tests/docs/pages.h"

#include <regex.h>
#include <stdio.h>

#define GIVEN "<!-- given:"
#define FLAGS "-std=c17 -pedantic -Wall -Werror -ffp-contract=off -I'" SOURCE_DIR "/include' block.c"

static const char fragment_headers[] = "#include <kickdrift/kickdrift.h>\n"
                                       "#include <math.h>\n"
                                       "#include <stdio.h>\n"
                                       "#include <stdlib.h>\n";

static bool defines_a_function(const char *code) {
    regex_t heading;
    EXPECT(regcomp(&heading, "^([a-z0-9_]+ +\\**)+[a-z0-9_]+\\([^;]*\\) \\{", REG_EXTENDED | REG_NEWLINE) ==
           0);
    bool found = regexec(&heading, code, 0, NULL, 0) == 0;
    regfree(&heading);
    return found;
}

static void write_given(FILE *file, cmark_node *block) {
    cmark_node *before = cmark_node_previous(block);
    if (cmark_node_get_type(before) != CMARK_NODE_HTML_BLOCK)
        return;
    const char *comment = cmark_node_get_literal(before);
    const char *given = strstr(comment, GIVEN), *end = strstr(comment, "-->");
    if (given && end > given) {
        given += strlen(GIVEN);
        fprintf(file, "%.*s\n", (int)(end - given), given);
    }
}

static void write_source(place at, bool whole) {
    const char *code = cmark_node_get_literal(at.node);
    bool statements = !whole && !defines_a_function(code);
    scratch_write("block.c", whole ? "" : fragment_headers);
    FILE *file = fopen("block.c", "a");
    EXPECT(file);
    if (!whole)
        write_given(file, at.node);
    fprintf(file, "%s\n#line %d \"%s\"\n%s%s\n", statements ? "void fragment(void) {" : "", at.line + 1,
            at.page, code, statements ? "}" : "");
    EXPECT(fclose(file) == 0);
}

static bool succeeds(place at, outcome got) {
    if (got.status != 0)
        fault(at, "exit status %d\n%s%s", got.status, got.out, got.err);
    return got.status == 0;
}

static void check_program(place at) {
    write_source(at, true);
    if (!succeeds(at, other_program_run(COMPILER, FLAGS " '" LIBRARY "' -lm -pthread -o block")))
        return;
    outcome got = other_program_run("./block", "");
    cmark_node *shown = cmark_node_next(at.node);
    if (succeeds(at, got) && is_code_in(shown, "text") && strcmp(got.out, cmark_node_get_literal(shown)) != 0)
        fault(at, "the program does not print what the page shows, but:\n%s", got.out);
}

static void check_c(place at, void *count) {
    if (!is_code_in(at.node, "c"))
        return;
    ++*(int *)count;
    if (strstr(cmark_node_get_literal(at.node), "int main(")) {
        check_program(at);
    } else {
        write_source(at, false);
        succeeds(at, other_program_run(COMPILER, FLAGS " -Wno-unused -fsyntax-only"));
    }
}

static void check_scene(place at, void *count) {
    if (!is_code_in(at.node, "yaml"))
        return;
    ++*(int *)count;
    scratch_write("block.yaml", cmark_node_get_literal(at.node));
    succeeds(at, program_run("run block.yaml"));
}

static void check_blocks(visitor *check) {
    int count = 0;
    visit_manual(CMARK_NODE_CODE_BLOCK, check, &count);
    EXPECT(count > 0);
    expect_no_faults();
}

TEST(the_c_compiles_and_programs_print_what_is_shown) {
    check_blocks(check_c);
}

TEST(the_scenes_run) {
    check_blocks(check_scene);
}
