// The inside of an expression graph. A node comes after its operands, so no walk needs recursion.
#pragma once

#include "scene/expression.h"
#include "scene/expression/operation.h"
#include "scene/limits.h"
#include "scene/spelling.h"

#include <stdint.h>

enum {
    GRAPH_NAME_BUCKETS = 1024
};

typedef struct graph_node {
    operation op;
    expression operands[3];      // those not used are 0
    double value;                // of a number; the index of an input
    int first_input, last_input; // bounds on the inputs that it depends on; first > last for a number
    expression next;             // in its hash bucket
    int note;                    // for whoever is walking the graph
    uint64_t walk;               // the last one that reached it
} graph_node;

typedef struct graph_name {
    struct graph_name *next; // in its hash bucket
    expression meaning;
    char text[];
} graph_name;

struct expression_graph {
    graph_node *nodes;
    expression *buckets, *reached;
    int count, capacity; // the capacity of all three arrays, a power of two
    uint64_t walk;
    graph_name *names[GRAPH_NAME_BUCKETS];
};

// Folds constants and finds an equal node if there is one. Operands that `op` does not take are 0.
expression graph_apply(expression_graph *graph, operation op, expression a, expression b, expression c);
bool graph_is_number(const expression_graph *graph, expression of, double value);

// Forgets the nodes made since there were `count`.
void graph_truncate(expression_graph *graph, int count);

// Lists in graph->reached, operands first, the nodes under `roots` that may depend on inputs `first` to
// `last`, or all of them if `first` is negative. Returns how many.
int graph_walk(expression_graph *graph, const expression *roots, int count, int first, int last);

// Reports why something came out as EXPRESSION_NONE.
bool graph_complain(const expression_graph *graph, place where, problem *error);

// The length of the name that `text` begins with.
size_t name_length(const char *text);
// Looks among the user's names, then the built-in constants.
bool name_find(expression_graph *graph, const char *name, expression *meaning);
void names_offer(const expression_graph *graph, spelling *search);
