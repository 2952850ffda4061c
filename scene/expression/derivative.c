// Forward differentiation. A term whose factor is the number 0 is left out, not multiplied, so that it cannot
// turn an infinity elsewhere into NaN.
#include "scene/expression/graph.h"

#include "base/elementary.h"

static expression call(expression_graph *g, operation op, expression a) {
    return graph_apply(g, op, a, 0, 0);
}

static expression pair(expression_graph *g, operation op, expression a, expression b) {
    return graph_apply(g, op, a, b, 0);
}

static bool is_zero(const expression_graph *g, expression a) {
    return graph_is_number(g, a, 0);
}

static expression plus(expression_graph *g, expression a, expression b) {
    return is_zero(g, a) ? b : is_zero(g, b) ? a : pair(g, OP_ADD, a, b);
}

static expression minus(expression_graph *g, expression a, expression b) {
    return is_zero(g, b) ? a : is_zero(g, a) ? call(g, OP_NEGATE, b) : pair(g, OP_SUBTRACT, a, b);
}

static expression times(expression_graph *g, expression a, expression b) {
    return is_zero(g, a) ? a : is_zero(g, b) ? b : pair(g, OP_MULTIPLY, a, b);
}

static expression over(expression_graph *g, expression a, expression b) {
    return is_zero(g, a) ? a : pair(g, OP_DIVIDE, a, b);
}

// For a slope that may be infinite: sqrt(max(x, 0)) is flat for negative x.
static expression chain(expression_graph *g, expression slope, expression rate) {
    return expression_is_constant(g, rate, NULL) ? times(g, slope, rate) : pair(g, OP_CHAIN, slope, rate);
}

static expression choose(expression_graph *g, expression condition, expression a, expression b) {
    return a == b ? a : graph_apply(g, OP_IF, condition, a, b);
}

// The derivative of f = op(a), where a has the derivative da.
static expression unary_rule(expression_graph *g, operation op, expression f, expression a, expression da) {
    expression one = expression_number(g, 1);
    switch (op) {
    case OP_NEGATE: return call(g, OP_NEGATE, da);
    case OP_ABS: return times(g, call(g, OP_SIGN, a), da);
    case OP_SQRT: return chain(g, over(g, expression_number(g, 0.5), f), da);
    case OP_CBRT: return chain(g, over(g, expression_number(g, 1. / 3), times(g, f, f)), da);
    case OP_EXP: return times(g, f, da);
    case OP_LOG: return over(g, da, a);
    case OP_LOG2: return over(g, da, times(g, a, expression_number(g, kd_log(2))));
    case OP_LOG10: return over(g, da, times(g, a, expression_number(g, kd_log(10))));
    case OP_SIN: return times(g, call(g, OP_COS, a), da);
    case OP_COS: return call(g, OP_NEGATE, times(g, call(g, OP_SIN, a), da));
    case OP_TAN: return times(g, plus(g, one, times(g, f, f)), da);
    case OP_ASIN:
        return chain(g, over(g, one, call(g, OP_SQRT, times(g, minus(g, one, a), plus(g, one, a)))), da);
    case OP_ACOS: return call(g, OP_NEGATE, unary_rule(g, OP_ASIN, f, a, da));
    case OP_ATAN: return over(g, da, plus(g, one, times(g, a, a)));
    case OP_SINH: return times(g, call(g, OP_COSH, a), da);
    case OP_COSH: return times(g, call(g, OP_SINH, a), da);
    case OP_TANH: {
        expression secant = over(g, one, call(g, OP_COSH, a)); // 1 - f^2 would cancel in the tails
        return times(g, times(g, secant, secant), da);
    }
    default: return expression_number(g, 0);
    }
}

// (a^b)' = b a^(b-1) a' + a^b log(a) b'
static expression power_rule(expression_graph *g, expression f, expression a, expression b,
                             const expression *d) {
    expression lower = pair(g, OP_POWER, a, minus(g, b, expression_number(g, 1)));
    expression by_base = chain(g, chain(g, lower, b), d[0]);
    return is_zero(g, d[1]) ? by_base : plus(g, by_base, chain(g, chain(g, call(g, OP_LOG, a), f), d[1]));
}

// `d` has the derivatives of the operands of node f.
static expression rule(expression_graph *g, expression f, const expression *d) {
    operation op = g->nodes[f].op;
    expression a = g->nodes[f].operands[0], b = g->nodes[f].operands[1];
    if (op == OP_INPUT)
        return expression_number(g, 1);
    if (is_zero(g, d[0]) && is_zero(g, d[1]) && is_zero(g, d[2]))
        return d[0];
    // C leaves the order of arguments open, so nodes may be numbered differently; their values are the same.
    switch (op) {
    case OP_ADD: return plus(g, d[0], d[1]);
    case OP_SUBTRACT: return minus(g, d[0], d[1]);
    case OP_MULTIPLY:
    case OP_CHAIN: return plus(g, times(g, d[0], b), times(g, a, d[1]));
    case OP_DIVIDE: return over(g, minus(g, d[0], times(g, f, d[1])), b);
    case OP_POWER:
    case OP_EXPANDED_POWER: return power_rule(g, f, a, b, d);
    case OP_ATAN2:
        return over(g, minus(g, times(g, b, d[0]), times(g, a, d[1])),
                    plus(g, times(g, a, a), times(g, b, b)));
    case OP_HYPOT:
        return chain(g, over(g, expression_number(g, 1), f), plus(g, times(g, a, d[0]), times(g, b, d[1])));
    case OP_MOD: return minus(g, d[0], times(g, call(g, OP_ROUND, over(g, minus(g, a, f), b)), d[1]));
    case OP_MIN: return choose(g, pair(g, OP_AT_MOST, a, b), d[0], d[1]);
    case OP_MAX: return choose(g, pair(g, OP_AT_MOST, b, a), d[0], d[1]);
    case OP_IF: return choose(g, a, d[1], d[2]);
    default: return unary_rule(g, op, f, a, d[0]);
    }
}

static expression noted(const expression_graph *graph, expression of, expression zero) {
    return graph->nodes[of].walk == graph->walk ? graph->nodes[of].note : zero;
}

expression expression_derivative(expression_graph *graph, expression of, int input) {
    expression zero = expression_number(graph, 0);
    if (of == EXPRESSION_NONE || zero == EXPRESSION_NONE)
        return EXPRESSION_NONE;
    int count = graph_walk(graph, &of, 1, input, input);
    for (int i = 0; i < count; i++) {
        expression index = graph->reached[i], rates[3] = {zero, zero, zero};
        for (int j = 0; j < operand_count(graph->nodes[index].op); j++)
            rates[j] = noted(graph, graph->nodes[index].operands[j], zero);
        expression rate = rule(graph, index, rates);
        if (rate == EXPRESSION_NONE)
            return rate;
        graph->nodes[index].note = rate;
    }
    return noted(graph, of, zero);
}
