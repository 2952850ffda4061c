// The names that an expression may use.
#include "scene/expression/graph.h"

#include "base/hash.h"
#include "kickdrift/math.h"

#include <stdlib.h>

static const struct {
    const char *name;
    double value;
} constants[] = {{"pi", KD_PI}, {"tau", 2 * KD_PI}, {"e", 2.71828182845904523536}};

enum {
    CONSTANT_COUNT = sizeof constants / sizeof *constants
};

// Latin letters, and in UTF-8 the accented ones, Greek and Cyrillic; not signs such as a typeset minus or
// times.
static size_t letter_length(const char *text) {
    unsigned lead = (unsigned char)text[0];
    if ((lead >= 'a' && lead <= 'z') || (lead >= 'A' && lead <= 'Z') || lead == '_')
        return 1;
    if (lead < 0xc3 || lead > 0xd3 || (text[1] & 0xc0) != 0x80)
        return 0;
    unsigned code = (lead & 0x1f) << 6 | (text[1] & 0x3f);
    return code == 0xd7 || code == 0xf7 ? 0 : 2;
}

size_t name_length(const char *text) {
    size_t length = 0;
    for (size_t more = letter_length(text); more;) {
        length += more;
        more = text[length] >= '0' && text[length] <= '9' ? 1 : letter_length(text + length);
    }
    return length;
}

static size_t bucket_of(const char *name) {
    return kd_hash_text(name) % GRAPH_NAME_BUCKETS;
}

static const graph_name *find_defined(const expression_graph *graph, const char *text) {
    const graph_name *name = graph->names[bucket_of(text)];
    while (name && strcmp(name->text, text) != 0)
        name = name->next;
    return name;
}

bool name_find(expression_graph *graph, const char *name, expression *meaning) {
    const graph_name *defined = find_defined(graph, name);
    if (defined) {
        *meaning = defined->meaning;
        return true;
    }
    for (int i = 0; i < CONSTANT_COUNT; i++)
        if (!strcmp(name, constants[i].name)) {
            *meaning = expression_number(graph, constants[i].value);
            return true;
        }
    return false;
}

void names_offer(const expression_graph *graph, spelling *search) {
    for (int i = 0; i < GRAPH_NAME_BUCKETS; i++)
        for (const graph_name *name = graph->names[i]; name; name = name->next)
            spelling_offer(search, name->text);
    for (int i = 0; i < CONSTANT_COUNT; i++)
        spelling_offer(search, constants[i].name);
}

bool expression_define(expression_graph *graph, const char *name, expression meaning, place where,
                       problem *error) {
    size_t length = name_length(name);
    if (length > MAX_NAME_BYTES)
        return complain(error, where, "this name passes the limit of %d bytes; shorten it", MAX_NAME_BYTES);
    if (!length || name[length])
        return complain(
            error, where,
            "'%.80s' cannot be a name in an expression; use letters, digits and _, and begin with a letter",
            name);
    if (!strcmp(name, "and") || !strcmp(name, "or") || !strcmp(name, "not"))
        return complain(error, where, "'%s' is an operator; choose another name", name);
    if (find_defined(graph, name))
        return complain(error, where, "the name '%s' is already in use; choose another", name);
    graph_name *entry = meaning == EXPRESSION_NONE ? NULL : malloc(sizeof *entry + length + 1);
    if (!entry)
        return graph_complain(graph, where, error);
    graph_name **bucket = &graph->names[bucket_of(name)];
    entry->next = *bucket;
    entry->meaning = meaning;
    memcpy(entry->text, name, length + 1);
    *bucket = entry;
    return true;
}
