#include "scene/reference.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

#define PAGE SOURCE_DIR "/docs/scenes.md"
#define BEGIN "<!-- Written from the tables of keys; KICKDRIFT_UPDATE_DOCS=1 make test rewrites it. -->\n\n"
#define END "<!-- End of the written part. -->"

static char page[1 << 18];

static void read_page(void) {
    FILE *file = fopen(PAGE, "r");
    EXPECT(file);
    page[fread(page, 1, sizeof page - 1, file)] = 0;
    EXPECT(feof(file) && fclose(file) == 0);
}

static void write_text(const char *text, void *file) {
    fputs(text, file);
}

TEST(the_page_matches_the_tables) {
    read_page();
    const char *begin = strstr(page, BEGIN), *end = strstr(page, END);
    EXPECT(begin && end > begin);
    char *fresh;
    size_t size;
    FILE *stream = open_memstream(&fresh, &size);
    fprintf(stream, "%.*s" BEGIN, (int)(begin - page), page);
    reference_write(write_text, stream);
    EXPECT(fputs(end, stream) >= 0 && fclose(stream) == 0);

    if (getenv("KICKDRIFT_UPDATE_DOCS")) {
        FILE *file = fopen(PAGE ".new", "w");
        EXPECT(file && fputs(fresh, file) >= 0 && fclose(file) == 0 && rename(PAGE ".new", PAGE) == 0);
        read_page();
    }
    EXPECT_THAT(strcmp(page, fresh) == 0, "docs/scenes.md is stale; run this with KICKDRIFT_UPDATE_DOCS=1");
    free(fresh);
}
