// Text to graph, by precedence climbing. After the first error every step gives EXPRESSION_NONE.
#include "scene/expression/graph.h"
#include "scene/limits.h"
#include "scene/number.h"
#include "scene/typing.h"

#include <stdlib.h>
#include <string.h>

typedef enum precedence {
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER
} precedence;

// Each comes before any that is its beginning.
static const struct infix {
    const char *text;
    precedence binds;
    operation op;
    bool swapped;
} infixes[] = {
    {"+", BINDS_SUM, OP_ADD},
    {"-", BINDS_SUM, OP_SUBTRACT},
    {"**", BINDS_POWER, OP_POWER},
    {"^", BINDS_POWER, OP_POWER},
    {"*", BINDS_PRODUCT, OP_MULTIPLY},
    {"/", BINDS_PRODUCT, OP_DIVIDE},
    {"<=", BINDS_COMPARISON, OP_AT_MOST},
    {"<", BINDS_COMPARISON, OP_LESS},
    {">=", BINDS_COMPARISON, OP_AT_MOST, true},
    {">", BINDS_COMPARISON, OP_LESS, true},
    {"==", BINDS_COMPARISON, OP_EQUAL},
    {"!=", BINDS_COMPARISON, OP_UNEQUAL},
    {"and", BINDS_AND, OP_AND},
    {"or", BINDS_OR, OP_OR},
    {0},
};

#define TWO_OR_MORE 0

static const struct function {
    const char *name;
    operation op;
    int arguments;
} functions[] = {
    {"abs", OP_ABS, 1},
    {"sqrt", OP_SQRT, 1},
    {"cbrt", OP_CBRT, 1},
    {"exp", OP_EXP, 1},
    {"log", OP_LOG, 1},
    {"ln", OP_LOG, 1},
    {"log2", OP_LOG2, 1},
    {"log10", OP_LOG10, 1},
    {"sin", OP_SIN, 1},
    {"cos", OP_COS, 1},
    {"tan", OP_TAN, 1},
    {"asin", OP_ASIN, 1},
    {"acos", OP_ACOS, 1},
    {"atan", OP_ATAN, 1},
    {"sinh", OP_SINH, 1},
    {"cosh", OP_COSH, 1},
    {"tanh", OP_TANH, 1},
    {"floor", OP_FLOOR, 1},
    {"ceil", OP_CEIL, 1},
    {"round", OP_ROUND, 1},
    {"sign", OP_SIGN, 1},
    {"atan2", OP_ATAN2, 2},
    {"pow", OP_POWER, 2},
    {"mod", OP_MOD, 2},
    {"hypot", OP_HYPOT, TWO_OR_MORE},
    {"min", OP_MIN, TWO_OR_MORE},
    {"max", OP_MAX, TWO_OR_MORE},
    {"clamp", OP_MIN, 3},
    {"if", OP_IF, 3},
    {0},
};

typedef struct parser {
    expression_graph *graph;
    const char *text, *at;
    place start;
    problem *error;
    bool failed, constant_only;
    int depth;
    char name[MAX_NAME_BYTES + 1]; // the last one read
} parser;

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static place place_of(const parser *p, const char *at) {
    place where = p->start;
    if (where.column)
        for (const char *c = p->text; c < at; c++)
            where.column += !continues_character(*c);
    return where;
}

#define FAIL(p, at, ...) ((p)->failed = !complain((p)->error, place_of(p, at), __VA_ARGS__), EXPRESSION_NONE)

static char peek(parser *p) {
    p->at += strspn(p->at, " \t\r\n");
    return *p->at;
}

static bool take(parser *p, const char *token) {
    size_t length = strlen(token);
    if (peek(p) != *token || strncmp(p->at, token, length) != 0 ||
        (name_length(token) && name_length(p->at) != length))
        return false;
    p->at += length;
    return true;
}

static expression unexpected(parser *p, const char *advice) {
    if (!peek(p))
        return FAIL(p, p->at, "the expression ends too soon; %s", advice);
    switch (*p->at) {
    case '%': advice = "use mod(a, b)"; break;
    case '=': advice = "compare with ==, <= or >="; break;
    case '&': advice = "use 'and'"; break;
    case '|': advice = "use 'or', or abs(x)"; break;
    case '!': advice = "use 'not'"; break;
    case '?': advice = "use if(condition, a, b)"; break;
    case ';': advice = "part numbers with commas, and write a decimal point as '.'"; break;
    default: break;
    }
    if (typing_quote_advice(p->at))
        advice = typing_quote_advice(p->at);
    size_t length = name_length(p->at);
    if (!length)
        for (length = 1; continues_character(p->at[length]);)
            length++;
    return FAIL(p, p->at, "unexpected '%.*s' in the expression; %s", (int)(length < 80 ? length : 80), p->at,
                advice);
}

static expression expect_operator(parser *p) {
    return unexpected(p, peek(p) == ')'  ? "no '(' is open"
                         : *p->at == ',' ? "a decimal point is written '.'"
                                         : "expected an operator such as * or +");
}

static expression close_bracket(parser *p, const char *opening, expression inside) {
    if (p->failed || take(p, ")"))
        return inside;
    return peek(p) ? expect_operator(p) : FAIL(p, opening, "this '(' is never closed; add a ')'");
}

static expression parse_binding(parser *p, precedence weakest);

static const struct function *find_function(const char *name) {
    for (const struct function *function = functions; function->name; function++)
        if (!strcmp(function->name, name))
            return function;
    return NULL;
}

static expression unknown_function(parser *p, const char *start) {
    expression meaning;
    if (name_find(p->graph, p->name, &meaning))
        return FAIL(p, start, "'%s' is not a function; to multiply, write %s*(...)", p->name, p->name);
    spelling search = {.word = p->name};
    for (const struct function *function = functions; function->name; function++)
        spelling_offer(&search, function->name);
    if (search.nearest)
        return FAIL(p, start, "unknown function '%s'; did you mean '%s'?", p->name, search.nearest);
    return FAIL(p, start, "unknown function '%s'; use one such as sqrt, exp, log, sin, abs, min or if",
                p->name);
}

static expression parse_call(parser *p, const char *start) {
    const struct function *function = find_function(p->name);
    if (!function)
        return unknown_function(p, start);
    const char *opening = p->at++;
    bool any_number = function->arguments == TWO_OR_MORE;
    expression arguments[3] = {0};
    int count = 0;
    for (bool more = peek(p) != ')'; more; more = !p->failed && take(p, ",")) {
        expression argument = parse_binding(p, BINDS_OR);
        if (any_number && count)
            arguments[0] = graph_apply(p->graph, function->op, arguments[0], argument, 0);
        else if (count < 3)
            arguments[count] = argument;
        count++;
    }
    close_bracket(p, opening, 0);
    if (p->failed)
        return EXPRESSION_NONE;
    if (any_number)
        return count >= 2 ? arguments[0]
                          : FAIL(p, start, "%s takes 2 or more arguments, not %d", function->name, count);
    if (count != function->arguments)
        return FAIL(p, start, "%s takes %d argument%s, not %d", function->name, function->arguments,
                    function->arguments == 1 ? "" : "s", count);
    if (function->op == OP_MIN) // clamp(x, low, high) = min(max(x, low), high)
        return graph_apply(p->graph, OP_MIN, graph_apply(p->graph, OP_MAX, arguments[0], arguments[1], 0),
                           arguments[2], 0);
    return graph_apply(p->graph, function->op, arguments[0], arguments[1], arguments[2]);
}

static expression parse_name(parser *p, size_t length) {
    const char *start = p->at;
    if (length > MAX_NAME_BYTES)
        return FAIL(p, start, "this name passes the limit of %d bytes; shorten it", MAX_NAME_BYTES);
    memcpy(p->name, start, length);
    p->name[length] = 0;
    p->at += length;
    if (peek(p) == '(')
        return parse_call(p, start);
    expression meaning;
    if (name_find(p->graph, p->name, &meaning)) {
        if (p->constant_only && meaning != EXPRESSION_NONE &&
            !expression_is_constant(p->graph, meaning, NULL))
            return FAIL(p, start, "'%s' changes during the run; this value must be a constant", p->name);
        return meaning;
    }
    if (find_function(p->name))
        return FAIL(p, start, "'%s' is a function; write %s(...)", p->name, p->name);
    spelling search = {.word = p->name};
    names_offer(p->graph, &search);
    if (search.nearest)
        return FAIL(p, start, "unknown name '%s'; did you mean '%s'?", p->name, search.nearest);
    return FAIL(p, start, "unknown name '%s'; %s", p->name,
                p->constant_only ? "expected a number, such as 0.5 or 2*pi" : "define it, or write a number");
}

static expression parse_operand(parser *p) {
    if (take(p, "-"))
        return expression_negate(p->graph, parse_binding(p, BINDS_POWER));
    if (take(p, "+"))
        return parse_binding(p, BINDS_POWER);
    if (take(p, "not"))
        return graph_apply(p->graph, OP_NOT, parse_binding(p, BINDS_COMPARISON), 0, 0);
    const char *start = p->at;
    if (take(p, "("))
        return close_bracket(p, start, parse_binding(p, BINDS_OR));
    size_t length = name_length(start);
    if (length)
        return parse_name(p, length);
    double value;
    length = number_scan(start, &value);
    if (!length)
        return unexpected(p, "expected a number, a name or '('");
    p->at += length;
    return isfinite(value)
               ? expression_number(p->graph, value)
               : FAIL(p, start, "this number is too large; the largest finite one is about 1.8e308");
}

static const struct infix *take_infix(parser *p, precedence weakest) {
    for (const struct infix *infix = infixes; infix->text; infix++)
        if (infix->binds >= weakest && take(p, infix->text))
            return infix;
    return NULL;
}

static expression parse_binding(parser *p, precedence weakest) {
    if (p->depth > MAX_EXPRESSION_NESTING)
        return FAIL(p, p->at, "the expression is nested beyond the limit of %d levels; flatten it",
                    MAX_EXPRESSION_NESTING);
    p->depth++;
    expression left = parse_operand(p);
    for (bool compared = false; !p->failed;) {
        const struct infix *infix = take_infix(p, weakest);
        if (!infix)
            break;
        if (compared && infix->binds == BINDS_COMPARISON)
            return FAIL(p, p->at - strlen(infix->text), "comparisons do not chain; write a < b and b < c");
        compared = infix->binds == BINDS_COMPARISON;
        expression right = parse_binding(p, infix->binds == BINDS_POWER ? BINDS_POWER : infix->binds + 1);
        left =
            graph_apply(p->graph, infix->op, infix->swapped ? right : left, infix->swapped ? left : right, 0);
    }
    p->depth--;
    return left;
}

static bool parse_plain(parser *p, expression *out) {
    p->at = p->text;
    if (strlen(p->text) > MAX_EXPRESSION_BYTES)
        return complain(p->error, p->start, "the expression is longer than the limit of %d bytes; shorten it",
                        MAX_EXPRESSION_BYTES);
    if (!peek(p))
        return complain(p->error, p->start, "the value is empty; write a number or an expression");
    int count_before = p->graph->count;
    expression result = parse_binding(p, BINDS_OR);
    if (!p->failed && peek(p))
        expect_operator(p);
    if (!p->failed && result == EXPRESSION_NONE)
        p->failed = !graph_complain(p->graph, p->start, p->error);
    if (p->failed)
        graph_truncate(p->graph, count_before);
    else
        *out = result;
    return !p->failed;
}

static bool parse_whole(parser *p, expression *out) {
    size_t size = strlen(p->text) + 1;
    char *plain = malloc(size);
    if (!plain)
        return graph_complain(NULL, p->start, p->error);
    typing_make_plain(memcpy(plain, p->text, size));
    p->text = plain;
    bool parsed = parse_plain(p, out);
    free(plain);
    return parsed;
}

bool expression_parse(expression_graph *graph, const char *text, place where, expression *out,
                      problem *error) {
    return parse_whole(&(parser){.graph = graph, .text = text, .start = where, .error = error}, out);
}

bool expression_evaluate(expression_graph *names, const char *text, place where, double *out,
                         problem *error) {
    if (number_parse(text, out))
        return true;
    expression_graph *graph = names ? names : expression_graph_create();
    if (!graph)
        return graph_complain(NULL, where, error);
    int count_before = graph->count;
    parser p = {.graph = graph, .text = text, .start = where, .error = error, .constant_only = true};
    expression result = EXPRESSION_NONE;
    double value = NAN;
    bool parsed = parse_whole(&p, &result) && expression_is_constant(graph, result, &value);
    graph_truncate(graph, count_before);
    if (!names)
        expression_graph_destroy(graph);
    if (!parsed)
        return false;
    if (!isfinite(value))
        return complain(error, where, "'%.80s' is not a finite number; look for %s", text,
                        isnan(value) ? "0/0, or a function outside its domain"
                                     : "a division by zero or an overflow");
    *out = value;
    return true;
}
