#include "analysis/classic.h"

#include "scene/number.h"

#include <math.h>

typedef struct builder {
    document *doc;
    bool failed;
} builder;

static node *add(builder *build, node *parent, node_type type, const char *key, const char *text) {
    place where = {.source = document_source(build->doc)};
    node like = {.type = type, .key = key, .text = text, .where = where, .key_where = where};
    node *added = build->failed ? NULL : document_add(build->doc, parent, &like);
    build->failed = !added;
    return added;
}

static void add_number(builder *build, node *parent, const char *key, double value) {
    char text[NUMBER_TEXT_SIZE];
    number_format(value, text);
    add(build, parent, NODE_SCALAR, key, text);
}

static void add_vector(builder *build, node *parent, const char *key, double x, double y) {
    node *list = add(build, parent, NODE_LIST, key, NULL);
    add_number(build, list, NULL, x);
    add_number(build, list, NULL, y);
}

static node *add_body(builder *build, node *bodies, const char *name, double mass, double x) {
    node *body = add(build, bodies, NODE_MAP, NULL, NULL);
    add(build, body, NODE_SCALAR, "name", name);
    add_number(build, body, "mass", mass);
    add_vector(build, body, "position", x, 0);
    return body;
}

document *classic_scene(classic_orbit orbit) {
    builder build = {.doc = document_create("the classic race", NULL)};
    if (!build.doc)
        return NULL;
    node *root = add(&build, NULL, NODE_MAP, NULL, NULL);
    add(&build, root, NODE_SCALAR, "kind", "gravity");
    add_number(&build, root, "G", 1);
    add_number(&build, root, "dt", CLASSIC_DT);
    add_number(&build, root, "duration", orbit.duration);

    node *bodies = add(&build, root, NODE_LIST, "bodies", NULL);
    node *sun = add_body(&build, bodies, "sun", orbit.gm, 0);
    add(&build, sun, NODE_SCALAR, "fixed", "true");
    node *probe = add_body(&build, bodies, "probe", 0, 1);
    add_vector(&build, probe, "velocity", 0, sqrt(orbit.gm * (1 - orbit.eccentricity)));

    if (!build.failed)
        return build.doc;
    document_destroy(build.doc);
    return NULL;
}
