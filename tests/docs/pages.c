#include "tests/docs/pages.h"

#include <glob.h>
#include <stdarg.h>
#include <stdio.h>

static int faults;

static int block_line(cmark_node *node) {
    while (cmark_node_get_type(node) > CMARK_NODE_LAST_BLOCK)
        node = cmark_node_parent(node);
    return cmark_node_get_start_line(node);
}

int visit_page(const char *path, cmark_node_type type, visitor *visit, void *context) {
    const char *text = scratch_read(path);
    EXPECT_THAT(text, "there is no %s", path);
    cmark_node *document = cmark_parse_document(text, strlen(text), CMARK_OPT_DEFAULT);
    cmark_iter *walk = cmark_iter_new(document);
    int count = 0;
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (event == CMARK_EVENT_ENTER && cmark_node_get_type(node) == type) {
            visit((place){path, block_line(node), node}, context);
            count++;
        }
    }
    cmark_iter_free(walk);
    cmark_node_free(document);
    return count;
}

int visit_manual(cmark_node_type type, visitor *visit, void *context) {
    glob_t pages;
    EXPECT(glob(SOURCE_DIR "/docs/*.md", 0, NULL, &pages) == 0);
    int count = visit_page(SOURCE_DIR "/README.md", type, visit, context);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        count += visit_page(pages.gl_pathv[i], type, visit, context);
    globfree(&pages);
    return count;
}

bool is_code_in(cmark_node *node, const char *language) {
    return cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK &&
           strcmp(cmark_node_get_fence_info(node), language) == 0;
}

void fault(place at, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: ", at.page, at.line);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    faults++;
}

void expect_no_faults(void) {
    EXPECT_THAT(faults == 0, "faults in the manual, listed above: %d", faults);
}
