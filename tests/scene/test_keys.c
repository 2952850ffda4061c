#include "scene/keys.h"
#include "tests/scene/running.h"

typedef struct shape {
    key_vector center;
} shape;

typedef struct ball {
    shape shape;
    double radius;
} ball;

typedef struct solver {
    int substeps;
} solver;

typedef struct toy {
    solver solver;
    key_list shapes, pins;
    const node *extra;
} toy;

static const key shape_keys[] = {{KEY(shape, center, KEY_VECTOR), .fallback = "[1, -2.5]"}, {0}};
static const key_table shape_table = {"point", .keys = shape_keys, .size = sizeof(shape)};
static const key ball_keys[] = {{KEY(ball, radius, KEY_NUMBER), .required = true}, {0}};
static const key_table ball_table = {"ball", .keys = ball_keys, .size = sizeof(ball), .base = &shape_table};
static const key_table *const shapes[] = {&shape_table, &ball_table, NULL};
static const key solver_keys[] = {{KEY(solver, substeps, KEY_INTEGER), .fallback = "8"}, {0}};
static const key_table solver_table = {"a solver", .keys = solver_keys, .size = sizeof(solver)};
static const key shape_key = {"shape", KEY_VARIANT, .tag = "type", .variants = shapes};
static const key pin_key = {"pin", KEY_INTEGER};
static const key toy_keys[] = {
    {KEY(toy, solver, KEY_MAP), .table = &solver_table},
    {KEY(toy, shapes, KEY_LIST), .item = &shape_key},
    {KEY(toy, pins, KEY_LIST), .item = &pin_key},
    {KEY(toy, extra, KEY_NODE)},
    {0},
};
static const key_table toy_table = {"a toy", .keys = toy_keys, .size = sizeof(toy)};
static const key toy_key = {"toy", KEY_MAP, .table = &toy_table};

static toy read_toy(const document *doc, arena *memory) {
    toy read = {0};
    problem trouble;
    EXPECT_DONE(key_read(&toy_key, document_root(doc), &read, memory, &trouble), trouble);
    return read;
}

static bool set(document *doc, const char *path, const char *text, problem *out) {
    document *value = parse_text(text);
    bool done = document_set(doc, path, document_root(value), out);
    document_destroy(value);
    return done;
}

TEST(lists_of_typed_maps_are_read_with_their_defaults) {
    document *doc = parse_text("shapes: [{type: point, center: [1, 2, 3]}, {type: BALL, radius: 1/4}]\n"
                               "pins: [0, 2^6 - 1]\nextra: [[a]]");
    arena memory = {0};
    toy read = read_toy(doc, &memory);
    const key_variant *items = read.shapes.items;
    EXPECT(read.shapes.count == 2 && items[0].table == &shape_table && items[1].table == &ball_table);
    const shape *point = items[0].value;
    const ball *round = items[1].value;
    EXPECT(point->center.count == 3 && point->center.at[2] == 3);
    EXPECT(round->radius == 0.25 && round->shape.center.count == 0 && round->shape.center.at[1] == -2.5);
    EXPECT(read.pins.count == 2 && ((const int *)read.pins.items)[1] == 63);
    EXPECT(read.extra->type == NODE_LIST);
    EXPECT(read.solver.substeps == 8);
    arena_release(&memory);
    document_destroy(doc);
}

TEST(a_path_replaces_a_value_or_makes_its_maps) {
    document *doc = parse_text("pins: [1, 2, 3]\nextra: [{name: r.0, mass: 1}]");
    problem trouble;
    EXPECT_DONE(set(doc, "solver.substeps", "3", &trouble), trouble);
    EXPECT_DONE(set(doc, "pins.1", "20", &trouble), trouble);
    EXPECT_DONE(set(doc, "extra.r.0.mass", "[5, 6]", &trouble), trouble);
    arena memory = {0};
    toy read = read_toy(doc, &memory);
    const int *pins = read.pins.items;
    EXPECT(read.solver.substeps == 3 && read.pins.count == 3 && pins[1] == 20 && pins[2] == 3);
    EXPECT(strcmp(node_find(read.extra->first, "mass")->last->text, "6") == 0);
    arena_release(&memory);
    document_destroy(doc);
}

TEST(a_bad_path_changes_nothing) {
    document *doc = parse_text("pins: [1]\ndt: 2");
    const char *paths[] = {"", "a..b", "a.", "pins.1", "pins.first", "pins.99999999999999999999999", "dt.x"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        problem trouble;
        EXPECT(!set(doc, paths[i], "0", &trouble) && strstr(trouble.message, paths[i]));
    }
    const node *root = document_root(doc);
    EXPECT(root->count == 2 && root->first->count == 1 && strcmp(root->last->text, "2") == 0);
    document_destroy(doc);
}
