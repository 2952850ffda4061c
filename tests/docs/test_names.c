// Holds the names in the manual against the public headers.
#include "tests/docs/pages.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>

#define SUMMARY SOURCE_DIR "/docs/api.md"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define DECLARATION "\nKD_API "

static char headers[1 << 19];

// Every public function as the summary writes it, "`kd_clock_tick(clock, now_ns)`", one a line.
static char calls[1 << 16];

static void append(char *text, size_t room, const char *more, size_t length) {
    size_t used = strlen(text);
    EXPECT(used + length < room);
    memcpy(text + used, more, length);
    text[used + length] = 0;
}

static void read_headers(void) {
    glob_t files;
    EXPECT(glob(SOURCE_DIR "/include/kickdrift/*.h", 0, NULL, &files) == 0);
    EXPECT(glob(SOURCE_DIR "/include/kickdrift/*/*.h", GLOB_APPEND, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *text = scratch_read(files.gl_pathv[i]);
        append(headers, sizeof headers, text, strlen(text));
    }
    globfree(&files);
}

static bool in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static void add_to_calls(const char *text) {
    append(calls, sizeof calls, text, strlen(text));
}

static void add_name_that_ends_at(const char *end) {
    const char *start = end;
    while (in_name(start[-1]))
        start--;
    if (strncmp(start, "void)", 5) != 0)
        append(calls, sizeof calls, start, (size_t)(end - start));
}

static void add_call(const char *declaration) {
    const char *mark = strchr(declaration, '(');
    add_to_calls("`");
    add_name_that_ends_at(mark);
    while (*mark != ')') {
        add_to_calls(*mark == '(' ? "(" : ", ");
        add_name_that_ends_at(strpbrk(mark + 1, "[,)"));
        mark = strpbrk(mark + 1, ",)");
    }
    add_to_calls(")`\n");
}

static void check_call(place at, void *context) {
    (void)context;
    char call[512];
    snprintf(call, sizeof call, "`%s`", cmark_node_get_literal(at.node));
    if (strncmp(call, "`kd_", 4) == 0 && strchr(call, '(') && !strstr(calls, call))
        fault(at, "the headers declare no %s", call);
}

TEST(the_summary_has_every_public_function_and_no_other) {
    read_headers();
    for (const char *text = headers; (text = strstr(text, DECLARATION)); text++)
        add_call(text);
    EXPECT_HOLDS(calls, "`kd_version()`");
    visit_page(SUMMARY, CMARK_NODE_CODE, check_call, NULL);

    const char *summary = scratch_read(SUMMARY);
    for (const char *call = strtok(calls, "\n"); call; call = strtok(NULL, "\n"))
        if (!strstr(summary, call))
            fault((place){SUMMARY, 1}, "%s is missing", call);
    expect_no_faults();
}

static bool headers_have(const char *name, size_t length) {
    for (const char *text = headers; (text = strchr(text, *name)); text++)
        if (strncmp(text, name, length) == 0 && !in_name(text[length]))
            return true;
    return false;
}

static void check_names(place at, void *context) {
    (void)context;
    for (const char *text = cmark_node_get_literal(at.node); *text;) {
        size_t length = strspn(text, NAME_LETTERS);
        bool ours = strncmp(text, "kd_", 3) == 0 || strncmp(text, "KD_", 3) == 0;
        if (ours && length > 3 && !headers_have(text, length))
            fault(at, "the headers have no %.*s", (int)length, text);
        text += length ? length : 1;
    }
}

TEST(every_name_in_the_prose_exists) {
    read_headers();
    EXPECT(visit_manual(CMARK_NODE_CODE, check_names, NULL) > 0);
    expect_no_faults();
}
