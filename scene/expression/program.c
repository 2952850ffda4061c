// A graph as straight-line code. Every value has a register, and those of numbers are filled once.
#include "scene/expression/graph.h"

#include <stdlib.h>

typedef struct instruction {
    operation op;
    int target, operands[3];
} instruction;

typedef struct input_load {
    int target, input;
} input_load;

struct expression_program {
    double *registers;
    input_load *loads;
    instruction *code;
    int *results; // the register of each output
    int load_count, code_count, result_count;
};

void expression_program_destroy(expression_program *program) {
    if (!program)
        return;
    free(program->registers);
    free(program->loads);
    free(program->code);
    free(program->results);
    free(program);
}

static expression_program *allocate_program(size_t nodes, size_t outputs) {
    expression_program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    program->registers = calloc(nodes + 1, sizeof *program->registers);
    program->loads = calloc(nodes + 1, sizeof *program->loads);
    program->code = calloc(nodes + 1, sizeof *program->code);
    program->results = calloc(outputs + 1, sizeof *program->results);
    if (program->registers && program->loads && program->code && program->results)
        return program;
    expression_program_destroy(program);
    return NULL;
}

// Returns the register that holds the node's value.
static int emit(expression_program *program, const graph_node *nodes, const graph_node *node, int target) {
    if (node->op == OP_EXPANDED_POWER)
        return nodes[node->operands[2]].note;
    if (node->op == OP_NUMBER) {
        program->registers[target] = node->value;
    } else if (node->op == OP_INPUT) {
        program->loads[program->load_count++] = (input_load){target, (int)node->value};
    } else {
        instruction *step = &program->code[program->code_count++];
        *step = (instruction){.op = node->op, .target = target};
        for (int i = 0; i < operand_count(node->op); i++)
            step->operands[i] = nodes[node->operands[i]].note;
    }
    return target;
}

expression_program *expression_compile(expression_graph *graph, const expression *outputs, int count,
                                       place where, problem *error) {
    bool complete = true;
    for (int i = 0; i < count; i++)
        complete &= outputs[i] != EXPRESSION_NONE;
    int nodes = complete ? graph_walk(graph, outputs, count, -1, -1) : 0;
    expression_program *program = complete ? allocate_program((size_t)nodes, (size_t)count) : NULL;
    if (!program) {
        graph_complain(graph, where, error);
        return NULL;
    }
    for (int i = 0; i < nodes; i++) {
        graph_node *node = &graph->nodes[graph->reached[i]];
        node->note = emit(program, graph->nodes, node, i);
    }
    for (int i = 0; i < count; i++)
        program->results[i] = graph->nodes[outputs[i]].note;
    program->result_count = count;
    return program;
}

void expression_run(expression_program *program, const double *inputs, double *outputs) {
    double *registers = program->registers;
    for (int i = 0; i < program->load_count; i++)
        registers[program->loads[i].target] = inputs[program->loads[i].input];
    for (const instruction *step = program->code, *end = step + program->code_count; step < end; step++) {
        double a = registers[step->operands[0]], b = registers[step->operands[1]];
        // Most steps are products, and a plain branch is cheaper than the switch's jump.
        registers[step->target] =
            step->op == OP_MULTIPLY ? a * b : operation_apply(step->op, a, b, &registers[step->operands[2]]);
    }
    for (int i = 0; i < program->result_count; i++)
        outputs[i] = registers[program->results[i]];
}
