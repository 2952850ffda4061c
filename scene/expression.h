// Arithmetic that users write: parsed once into a graph, differentiated exactly, and compiled to a flat
// program that gives the same bits everywhere. docs/expressions.md describes the language.
#pragma once

#include "scene/problem.h"

// Holds names and expressions, and every subexpression only once.
typedef struct expression_graph expression_graph;

// An expression of one graph. A function that builds one gives EXPRESSION_NONE when memory runs out, when the
// graph is at its limit, or when given EXPRESSION_NONE; expression_compile then reports the cause.
typedef int expression;
#define EXPRESSION_NONE (-1)

expression_graph *expression_graph_create(void); // NULL when out of memory
void expression_graph_destroy(expression_graph *graph);

expression expression_number(expression_graph *graph, double value);
// Stands for inputs[index] of expression_run.
expression expression_input(expression_graph *graph, int index);
expression expression_add(expression_graph *graph, expression a, expression b);
expression expression_multiply(expression_graph *graph, expression a, expression b);
expression expression_divide(expression_graph *graph, expression a, expression b);
expression expression_negate(expression_graph *graph, expression a);

// Names a number, an input or any other expression, for the text parsed from now on. The name is copied, and
// hides a built-in constant such as `e`. Fails if it is not a valid name or is already defined.
bool expression_define(expression_graph *graph, const char *name, expression meaning, place where,
                       problem *error);

// `where` is the place of the text's first character; an error's column counts on from there.
bool expression_parse(expression_graph *graph, const char *text, place where, expression *out,
                      problem *error);

// The finite value of a text that uses no input. `names` may be NULL, and is left as it was.
// A plain number allocates nothing.
bool expression_evaluate(expression_graph *names, const char *text, place where, double *out, problem *error);

// Whether it is the same for all inputs; if so, its value goes to `value`, which may be NULL.
bool expression_is_constant(const expression_graph *graph, expression of, double *value);
bool expression_depends_on(expression_graph *graph, expression of, int input);
// On any of the inputs first, first + 1 ... first + count - 1.
bool expression_depends_on_any(expression_graph *graph, expression of, int first, int count);

// The exact partial derivative. Steps (floor, sign, comparisons) count as flat, and abs as flat at 0.
expression expression_derivative(expression_graph *graph, expression of, int input);

// Computes several expressions together, and outlives its graph. It holds its own registers, so only one
// thread may run it at a time.
typedef struct expression_program expression_program;

// NULL on failure, which is reported at `where`.
expression_program *expression_compile(expression_graph *graph, const expression *outputs, int count,
                                       place where, problem *error);
void expression_program_destroy(expression_program *program);

// Reads only the inputs that the outputs depend on, and allocates nothing.
void expression_run(expression_program *program, const double *inputs, double *outputs);
