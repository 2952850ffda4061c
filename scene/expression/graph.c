#include "scene/expression/graph.h"

#include "base/exact.h"
#include "base/hash.h"

#include <limits.h>
#include <stdlib.h>

// Products lose up to half an ulp each, so higher powers go to kd_pow.
#define LARGEST_EXPANDED_POWER 16

expression_graph *expression_graph_create(void) {
    return calloc(1, sizeof(expression_graph));
}

void expression_graph_destroy(expression_graph *graph) {
    if (!graph)
        return;
    for (int i = 0; i < GRAPH_NAME_BUCKETS; i++)
        for (graph_name *name = graph->names[i], *next; name; name = next) {
            next = name->next;
            free(name);
        }
    free(graph->nodes);
    free(graph->buckets);
    free(graph->reached);
    free(graph);
}

bool graph_complain(const expression_graph *graph, place where, problem *error) {
    if (graph && graph->count == MAX_OPERATIONS)
        return complain(error, where, "the expressions pass the limit of %d operations; simplify them",
                        MAX_OPERATIONS);
    return complain(error, where, "out of memory for the expressions");
}

static expression *bucket_of(const expression_graph *graph, const graph_node *node) {
    uint64_t hash = node->op;
    for (int i = 0; i < 3; i++)
        hash = kd_hash_word(hash, (uint64_t)node->operands[i]);
    return &graph->buckets[kd_hash_doubles(hash, &node->value, 1) & (uint64_t)(graph->capacity - 1)];
}

static void link_node(expression_graph *graph, expression index) {
    expression *bucket = bucket_of(graph, &graph->nodes[index]);
    graph->nodes[index].next = *bucket;
    *bucket = index;
}

void graph_truncate(expression_graph *graph, int count) {
    while (graph->count > count) {
        const graph_node *newest = &graph->nodes[--graph->count];
        *bucket_of(graph, newest) = newest->next;
    }
}

static bool resize_list(expression **list, int capacity) {
    expression *larger = realloc(*list, (size_t)capacity * sizeof *larger);
    if (larger)
        *list = larger;
    return larger != NULL;
}

static bool grow(expression_graph *graph) {
    int capacity = graph->capacity ? 2 * graph->capacity : 32;
    if (capacity > MAX_OPERATIONS || !resize_list(&graph->buckets, capacity) ||
        !resize_list(&graph->reached, capacity))
        return false;
    graph_node *nodes = realloc(graph->nodes, (size_t)capacity * sizeof *nodes);
    if (!nodes)
        return false;
    graph->nodes = nodes;
    graph->capacity = capacity;
    for (int i = 0; i < capacity; i++)
        graph->buckets[i] = EXPRESSION_NONE;
    for (int i = 0; i < graph->count; i++)
        link_node(graph, i);
    return true;
}

static bool same_node(const graph_node *a, const graph_node *b) {
    return a->op == b->op && !memcmp(a->operands, b->operands, sizeof a->operands) &&
           kd_bits_of(a->value) == kd_bits_of(b->value);
}

static expression intern(expression_graph *graph, graph_node node) {
    if (graph->count)
        for (expression i = *bucket_of(graph, &node); i != EXPRESSION_NONE; i = graph->nodes[i].next)
            if (same_node(&graph->nodes[i], &node))
                return i;
    if (graph->count == graph->capacity && !grow(graph))
        return EXPRESSION_NONE;
    node.first_input = node.op == OP_INPUT ? (int)node.value : INT_MAX;
    node.last_input = node.op == OP_INPUT ? (int)node.value : -1;
    for (int i = 0; i < operand_count(node.op); i++) {
        const graph_node *operand = &graph->nodes[node.operands[i]];
        if (operand->first_input < node.first_input)
            node.first_input = operand->first_input;
        if (operand->last_input > node.last_input)
            node.last_input = operand->last_input;
    }
    graph->nodes[graph->count] = node;
    link_node(graph, graph->count);
    return graph->count++;
}

expression expression_number(expression_graph *graph, double value) {
    return intern(graph, (graph_node){.op = OP_NUMBER, .value = value});
}

expression expression_input(expression_graph *graph, int index) {
    return intern(graph, (graph_node){.op = OP_INPUT, .value = index});
}

bool expression_is_constant(const expression_graph *graph, expression of, double *value) {
    if (of == EXPRESSION_NONE || graph->nodes[of].op != OP_NUMBER)
        return false;
    if (value)
        *value = graph->nodes[of].value;
    return true;
}

bool graph_is_number(const expression_graph *graph, expression of, double value) {
    double found;
    return expression_is_constant(graph, of, &found) && found == value;
}

static expression expand_power(expression_graph *graph, expression base, double exponent) {
    expression result = expression_number(graph, 1), square = base;
    for (int rest = (int)fabs(exponent); rest; rest /= 2) {
        if (rest % 2)
            result = expression_multiply(graph, result, square);
        if (rest > 1)
            square = expression_multiply(graph, square, square);
    }
    if (exponent != floor(exponent))
        result = expression_multiply(graph, result, graph_apply(graph, OP_SQRT, base, 0, 0));
    return exponent < 0 ? expression_divide(graph, expression_number(graph, 1), result) : result;
}

static bool is_power_of_two(double x) {
    return isnormal(x) && kd_bits_of(x) << 12 == 0;
}

// Apart from powers, no rewriting here changes a result by a bit.
expression graph_apply(expression_graph *graph, operation op, expression a, expression b, expression c) {
    if (a == EXPRESSION_NONE || b == EXPRESSION_NONE || c == EXPRESSION_NONE)
        return EXPRESSION_NONE;
    graph_node node = {.op = op, .operands = {a, b, c}};
    double values[3] = {0};
    bool known[3];
    for (int i = 0; i < 3; i++)
        known[i] = i >= operand_count(op) || expression_is_constant(graph, node.operands[i], &values[i]);
    if (known[0] && known[1] && known[2])
        return expression_number(graph, operation_apply(op, values[0], values[1], &values[2]));

    if (op == OP_IF && known[0] && !isnan(values[0]))
        return values[0] != 0 ? b : c;
    if (op == OP_NEGATE && graph->nodes[a].op == OP_NEGATE)
        return graph->nodes[a].operands[0];
    if (op == OP_MULTIPLY && values[0] == 1)
        return b;
    if ((op == OP_MULTIPLY || op == OP_POWER) && values[1] == 1)
        return a;
    if (op == OP_DIVIDE && is_power_of_two(values[1]))
        return expression_multiply(graph, a, expression_number(graph, 1 / values[1]));
    if (op == OP_POWER && known[1] && fabs(values[1]) <= LARGEST_EXPANDED_POWER &&
        2 * values[1] == floor(2 * values[1])) {
        expression expanded = expand_power(graph, a, values[1]);
        return values[1] == 0 ? expanded : graph_apply(graph, OP_EXPANDED_POWER, a, b, expanded);
    }
    if ((op == OP_ADD || op == OP_MULTIPLY) && a > b)
        node = (graph_node){.op = op, .operands = {b, a}};
    return intern(graph, node);
}

expression expression_add(expression_graph *graph, expression a, expression b) {
    return graph_apply(graph, OP_ADD, a, b, 0);
}

expression expression_multiply(expression_graph *graph, expression a, expression b) {
    return graph_apply(graph, OP_MULTIPLY, a, b, 0);
}

expression expression_divide(expression_graph *graph, expression a, expression b) {
    return graph_apply(graph, OP_DIVIDE, a, b, 0);
}

expression expression_negate(expression_graph *graph, expression a) {
    return graph_apply(graph, OP_NEGATE, a, 0, 0);
}

static int reach(expression_graph *graph, expression index, int first, int last, int found) {
    graph_node *node = &graph->nodes[index];
    if (node->walk == graph->walk || (first >= 0 && (node->last_input < first || node->first_input > last)))
        return found;
    node->walk = graph->walk;
    graph->reached[found] = index;
    return found + 1;
}

static int by_age(const void *a, const void *b) {
    return *(const expression *)a - *(const expression *)b;
}

int graph_walk(expression_graph *graph, const expression *roots, int count, int first, int last) {
    int found = 0;
    graph->walk++;
    for (int i = 0; i < count; i++)
        found = reach(graph, roots[i], first, last, found);
    for (int i = 0; i < found; i++) {
        const graph_node *node = &graph->nodes[graph->reached[i]];
        for (int j = 0; j < operand_count(node->op); j++)
            found = reach(graph, node->operands[j], first, last, found);
    }
    if (found)
        qsort(graph->reached, (size_t)found, sizeof(expression), by_age);
    return found;
}

bool expression_depends_on_any(expression_graph *graph, expression of, int first, int count) {
    if (of == EXPRESSION_NONE || count <= 0)
        return false;
    int found = graph_walk(graph, &of, 1, first, first + (count - 1));
    for (int i = 0; i < found; i++)
        if (graph->nodes[graph->reached[i]].op == OP_INPUT)
            return true;
    return false;
}

bool expression_depends_on(expression_graph *graph, expression of, int input) {
    return expression_depends_on_any(graph, of, input, 1);
}
