#include "scene/document.h"

#include "scene/arena.h"
#include "scene/limits.h"

#include <stdlib.h>
#include <string.h>

struct document {
    arena memory;
    const char *source;
    table_reader_fn *read_table;
    node *root;
};

static const char *keep_text(document *doc, const char *text) {
    return arena_copy_text(&doc->memory, text, strlen(text));
}

document *document_create(const char *source, table_reader_fn *read_table) {
    document *doc = calloc(1, sizeof *doc);
    if (!doc)
        return NULL;
    doc->read_table = read_table;
    doc->source = keep_text(doc, source);
    if (doc->source)
        return doc;
    document_destroy(doc);
    return NULL;
}

void document_destroy(document *doc) {
    if (doc)
        arena_release(&doc->memory);
    free(doc);
}

const char *document_source(const document *doc) {
    return doc->source;
}

const node *document_root(const document *doc) {
    return doc->root;
}

bool document_read_table(const document *doc, const table_request *request, problem *out) {
    if (!doc->read_table)
        return complain(out, request->file->where,
                        "'%s' cannot be read from here; list its rows in the scene", request->file->text);
    return doc->read_table(request, out);
}

const node *node_find(const node *map, const char *key) {
    if (!map || map->type != NODE_MAP)
        return NULL;
    for (const node *child = map->first; child; child = child->next)
        if (child->key && strcmp(child->key, key) == 0)
            return child;
    return NULL;
}

// A copy without children, not yet part of the tree.
static node *copy_node(document *doc, const node *like) {
    node *copy = arena_take(&doc->memory, 1, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (node){.type = like->type, .where = like->where, .key_where = like->key_where};
    copy->text = like->text ? keep_text(doc, like->text) : "";
    copy->key = like->key ? keep_text(doc, like->key) : NULL;
    return copy->text && (copy->key || !like->key) ? copy : NULL;
}

static void attach(document *doc, node *parent, node *child) {
    if (!parent) {
        doc->root = child;
        return;
    }
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
}

node *document_add(document *doc, node *parent, const node *like) {
    node *added = copy_node(doc, like);
    if (added)
        attach(doc, parent, added);
    return added;
}

static node *copy_tree(document *doc, const node *like) {
    node *copy = copy_node(doc, like);
    for (const node *child = like->first; copy && child; child = child->next) {
        node *child_copy = copy_tree(doc, child);
        if (!child_copy)
            return NULL;
        attach(doc, copy, child_copy);
    }
    return copy;
}

document *document_copy(const document *doc) {
    document *copy = document_create(doc->source, doc->read_table);
    if (!copy || !doc->root)
        return copy;
    copy->root = copy_tree(copy, doc->root);
    if (copy->root)
        return copy;
    document_destroy(copy);
    return NULL;
}

// The length of `name` if the path begins with it as a whole step, else 0. A name may hold dots itself.
static size_t match_step(const char *path, const char *name) {
    size_t length = strlen(name);
    return strncmp(path, name, length) == 0 && (path[length] == '.' || !path[length]) ? length : 0;
}

// The child that the path's first step names, and that step's length. A name wins over an index.
static node *find_step(const node *parent, const char *path, size_t *length) {
    for (node *child = parent->first; child; child = child->next) {
        const node *name = node_find(child, "name");
        *length = match_step(path, parent->type == NODE_MAP ? child->key : name ? name->text : "");
        if (*length)
            return child;
    }
    *length = strcspn(path, ".");
    if (parent->type != NODE_LIST || *length == 0 || strspn(path, "0123456789") != *length)
        return NULL;
    node *item = parent->first;
    for (unsigned long index = strtoul(path, NULL, 10); item && index > 0; index--)
        item = item->next;
    return item;
}

// Wraps `value` in one map for each step of the path, from the inside out.
static node *nest(document *doc, const char *path, node *value) {
    for (const char *end = path + strlen(path); value;) {
        const char *step = end;
        while (step > path && step[-1] != '.')
            step--;
        value->key = arena_copy_text(&doc->memory, step, (size_t)(end - step));
        value->key_where = value->where;
        node *map = value->key ? copy_node(doc, &(node){.type = NODE_MAP, .where = value->where}) : NULL;
        if (map)
            attach(doc, map, value);
        if (step == path)
            return map;
        value = map;
        end = step - 1;
    }
    return NULL;
}

static void overwrite(node *old, node value) {
    value.key = old->key;
    value.key_where = old->key_where;
    value.next = old->next;
    *old = value;
}

bool document_set(document *doc, const char *path, const node *value, problem *out) {
    if (!*path || *path == '.' || path[strlen(path) - 1] == '.' || strstr(path, ".."))
        return complain(out, value->where, "'%s' is not a path; join keys with dots, as in bodies.0.mass",
                        path);

    size_t steps = 1;
    for (const char *c = path; *c; c++)
        steps += *c == '.';
    if (steps > MAX_NESTING)
        return complain(out, value->where, "the path is over the limit of %d keys", MAX_NESTING);

    node *at = doc->root;
    const char *rest = path;
    size_t length = 0;
    for (node *child; at && *rest && (child = find_step(at, rest, &length)); at = child)
        rest += length + (rest[length] == '.');

    if (at && *rest && at->type == NODE_LIST)
        return complain(out, value->where,
                        "cannot set '%s': the list has no item '%.*s'; give a name, or an index below %zu",
                        path, (int)length, rest, at->count);
    if (at && *rest && at->type == NODE_SCALAR && *at->text)
        return complain(out, value->where, "cannot set '%s': '%.*s' is a single value; set it as a whole",
                        path, rest == path ? 0 : (int)(rest - path - 1), path);

    // The tree is touched only once nothing can fail.
    node *copy = copy_tree(doc, value);
    if (*rest)
        copy = nest(doc, rest, copy);
    if (!copy)
        return complain(out, value->where, "out of memory");
    if (at && *rest)
        copy->where = at->where;
    if (!at)
        attach(doc, NULL, copy);
    else if (*rest && at->type == NODE_MAP)
        attach(doc, at, copy->first);
    else
        overwrite(at, *copy);
    return true;
}
