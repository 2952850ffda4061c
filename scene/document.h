// A scene as a tree of maps, lists and scalars, each with its place in the text. Whoever has a YAML parser
// fills it; nothing here knows what the keys mean.
#pragma once

#include "scene/problem.h"

#include <stddef.h>

typedef enum node_type {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} node_type;

typedef struct node {
    node_type type;
    place where;      // of a scalar: its first character, inside any quotes
    const char *text; // of a scalar; "" for a missing value
    const char *key;  // in a map; otherwise NULL
    place key_where;
    struct node *first, *last; // the children, in order; a repeated key is kept, for the reader to refuse
    struct node *next;
    size_t count;
} node;

// Owns all of its nodes and their text.
typedef struct document document;

// Receives a table's rows one at a time, each a map from column name to scalar that lasts for the call.
typedef bool table_row_fn(const node *row, void *context, problem *out);

// The columns wanted of a table, by their lower-case names. Others are passed over, and so are empty cells.
typedef struct table_request {
    const node *file; // the scalar that names it
    const char *const *columns;
    size_t column_count;
    table_row_fn *on_row;
    void *context;
} table_request;

// Reads a table that a scene names, such as `bodies: stars.csv`. Files are the business of the tool.
typedef bool table_reader_fn(const table_request *request, problem *out);

// `source` is copied, and names the text in messages. `read_table` may be NULL. NULL when out of memory.
document *document_create(const char *source, table_reader_fn *read_table);
void document_destroy(document *doc);

// The places in the copy still name the original's sources, which must outlive it. NULL when out of memory.
document *document_copy(const document *doc);

const char *document_source(const document *doc);
const node *document_root(const document *doc); // NULL while empty
bool document_read_table(const document *doc, const table_request *request, problem *out);

// Appends a node to `parent`, or makes it the root if that is NULL. Copies `text` and `key`, but not the
// places' sources, which must outlive the document. NULL when out of memory.
node *document_add(document *doc, node *parent, const node *like);

// Puts a deep copy of `value` at a path such as "solver.substeps" or "bodies.1.mass", where a list's item
// goes by its index or its name. Missing maps on the way are made.
bool document_set(document *doc, const char *path, const node *value, problem *out);

// The first child of a map with this key, or NULL.
const node *node_find(const node *map, const char *key);
