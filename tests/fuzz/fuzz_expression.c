// An expression: parsed, derived twice, compiled and run.
#include "scene/expression.h"
#include "tests/fuzz/scenes.h"

#include <math.h>

enum {
    INPUTS = 3,
    OUTPUTS = INPUTS + 2
};

static const char *const names[INPUTS] = {"x", "vx", "t"};
static const double points[][INPUTS] = {
    {0.7, -1.3, 2}, {0, 0, 0}, {1e300, -1e-300, 1e18}, {NAN, INFINITY, -1}};
static const place start = {"text", 1, 1};

static bool is_same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static void run(expression_graph *graph, expression parsed) {
    expression outputs[OUTPUTS] = {parsed};
    for (int i = 0; i < INPUTS; i++)
        outputs[i + 1] = expression_derivative(graph, parsed, i);
    outputs[INPUTS + 1] = expression_derivative(graph, outputs[1], 0);
    problem trouble = {0};
    expression_program *all = expression_compile(graph, outputs, OUTPUTS, start, &trouble);
    expression_program *alone = expression_compile(graph, outputs, 1, start, &trouble);
    if (!all || !alone)
        check_problem(&trouble);
    for (size_t i = 0; all && alone && i < sizeof points / sizeof *points; i++) {
        double values[OUTPUTS], value, constant;
        expression_run(all, points[i], values);
        expression_run(alone, points[i], &value);
        PROMISE(is_same(value, values[0]));
        PROMISE(!expression_is_constant(graph, parsed, &constant) || is_same(value, constant));
        for (int input = 0; input < INPUTS; input++)
            PROMISE(expression_depends_on(graph, parsed, input) || values[input + 1] == 0);
    }
    expression_program_destroy(all);
    expression_program_destroy(alone);
}

void fuzz_one(kd_reader input) {
    char *text = copy_text(input);
    expression_graph *graph = expression_graph_create();
    problem trouble = {0};
    for (int i = 0; i < INPUTS; i++)
        PROMISE(expression_define(graph, names[i], expression_input(graph, i), start, &trouble));
    PROMISE(expression_define(graph, "k", expression_number(graph, 4), start, &trouble));

    double value;
    PROMISE(!expression_evaluate(graph, text, start, &value, &trouble) || isfinite(value));
    expression parsed;
    trouble = (problem){0};
    if (expression_parse(graph, text, start, &parsed, &trouble))
        run(graph, parsed);
    else
        check_problem(&trouble);
    expression_define(graph, text, expression_number(graph, 1), start, &trouble);
    expression_graph_destroy(graph);
    free(text);
}

static void sow_formulas(const node *value) {
    if (value->type == NODE_SCALAR && strpbrk(value->text, "*/^"))
        add_seed(value->text, strlen(value->text));
    for (const node *child = value->first; child; child = child->next)
        sow_formulas(child);
}

void fuzz_sow(void) {
    for (size_t i = 0; i < seed_scene_count(); i++) {
        document *scene = read_seed_scene(i);
        sow_formulas(document_root(scene));
        document_destroy(scene);
    }
}
