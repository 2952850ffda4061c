// The manual, README.md and docs/*.md, as trees of CommonMark nodes.
#pragma once

#include "tests/cli/program.h"

#include <cmark.h>

typedef struct place {
    const char *page; // its path
    int line;         // where the block that holds the node begins
    cmark_node *node;
} place;

typedef void visitor(place at, void *context);

// These call `visit` for each node of a type, and return how many there were.
int visit_page(const char *path, cmark_node_type type, visitor *visit, void *context);
int visit_manual(cmark_node_type type, visitor *visit, void *context);

bool is_code_in(cmark_node *node, const char *language);

// Prints a fault and goes on, so that one run lists them all. expect_no_faults then fails the test.
void fault(place at, const char *format, ...) __attribute__((format(printf, 2, 3)));
void expect_no_faults(void);
