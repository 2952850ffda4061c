// The scene kind `equation`: the user's own x'' = a(t, x, v), from accelerations, a potential or both.
#include "scene/expression.h"
#include "scene/kinds/integrated.h"

#include <string.h>

typedef struct variable_keys {
    const node *position, *velocity, *acceleration, *mass;
} variable_keys;

typedef struct equation_keys {
    integrated_keys integrated;
    key_list parameters, variables;
    const node *potential, *energy, *stop_when;
} equation_keys;

static const key variable_rules[] = {
    {KEY(variable_keys, position, KEY_FORMULA), .fallback = "0",
     .doc = "Its value at the start. It may use the parameters."},
    {KEY(variable_keys, velocity, KEY_FORMULA), .fallback = "0",
     .doc = "Its rate at the start. It may use the parameters."},
    {KEY(variable_keys, acceleration, KEY_FORMULA),
     .doc = "Its second derivative. Needed unless there is a `potential`, to whose acceleration it adds."},
    {KEY(variable_keys, mass, KEY_FORMULA), .fallback = "1",
     .doc = "Divides the force from the `potential`. It may use the parameters."},
    {0},
};

static const key_table variable_table = {
    .name = "a variable", .keys = variable_rules, .size = sizeof(variable_keys)};
static const key variable_key = {.type = KEY_MAP, .table = &variable_table};
static const key parameter_key = {.type = KEY_FORMULA};

static const key keys[] = {
    {KEY(equation_keys, variables, KEY_NAMED), .item = &variable_key, .required = true,
     .doc = "The coordinates. The rate of `x` is `vx`, and the time is `t`."},
    {KEY(equation_keys, parameters, KEY_NAMED), .item = &parameter_key,
     .doc = "Named constants. Each may use those before it."},
    {KEY(equation_keys, potential, KEY_FORMULA),
     .doc = "The potential energy, of the variables and `t`. Forces are its exact derivatives."},
    {KEY(equation_keys, energy, KEY_FORMULA),
     .doc = "The quantity whose drift is reported. With a `potential`, kinetic plus potential by default."},
    {KEY(equation_keys, stop_when, KEY_FORMULA),
     .doc = "Ends the run at the moment when this crosses zero or, for a comparison, turns true."},
    {0},
};

// The programs' inputs are the time, then the values, then the rates.
#define TIME_INPUT 0
#define VALUE_INPUT(index) (1 + (index))
#define RATE_INPUT(count, index) (1 + (count) + (index))

typedef struct equation_scene {
    integrated run;
    double *inputs;
    expression_program *accelerations, *energy, *stop;
} equation_scene;

static void evaluate(equation_scene *scene, expression_program *program, const kd_state *state,
                     double *results) {
    scene->inputs[TIME_INPUT] = state->time;
    for (size_t i = 0; i < state->count; i++) {
        scene->inputs[VALUE_INPUT(i)] = state->position[i];
        if (state->velocity)
            scene->inputs[RATE_INPUT(state->count, i)] = state->velocity[i];
    }
    expression_run(program, scene->inputs, results);
}

static void accelerate(const kd_state *state, double *acceleration, void *user) {
    equation_scene *scene = user;
    evaluate(scene, scene->accelerations, state, acceleration);
}

static double stop_value(const kd_state *state, void *user) {
    equation_scene *scene = user;
    double value;
    evaluate(scene, scene->stop, state, &value);
    return value;
}

static double energy(const kd_state *state, void *self) {
    equation_scene *scene = self;
    double value;
    evaluate(scene, scene->energy, state, &value);
    return value;
}

// What is needed only while the scene is compiled.
typedef struct builder {
    equation_scene *scene;
    const kind_setup *setup;
    const equation_keys *given;
    int count; // of variables
    expression_graph *graph;
    expression potential;
    expression energy; // kinetic plus potential
    expression *accelerations;
    problem *out;
} builder;

static bool parse(const builder *build, const node *text, expression *parsed) {
    return expression_parse(build->graph, text->text, text->where, parsed, build->out);
}

static bool read_constant(const builder *build, const node *text, double *value) {
    return expression_evaluate(build->graph, text->text, text->where, value, build->out);
}

static bool define(const builder *build, const char *name, expression meaning, const node *entry) {
    if (strcmp(name, "t") == 0)
        return complain(build->out, entry->key_where, "'t' is the time; choose another name");
    return expression_define(build->graph, name, meaning, entry->key_where, build->out);
}

static bool define_parameters(const builder *build) {
    const node *parameters = build->given->parameters.source;
    for (const node *entry = parameters ? parameters->first : NULL; entry; entry = entry->next) {
        double value;
        if (!read_constant(build, entry, &value) ||
            !define(build, entry->key, expression_number(build->graph, value), entry))
            return false;
    }
    return true;
}

static bool define_variable(const builder *build, const node *entry, int index) {
    size_t length = strlen(entry->key);
    char *rate = kind_take(build->setup, length + 2, 1, build->out);
    if (!rate)
        return false;
    rate[0] = 'v';
    memcpy(rate + 1, entry->key, length + 1);

    const node *clash = node_find(build->given->variables.source, rate);
    if (!clash)
        clash = node_find(build->given->parameters.source, rate);
    if (clash)
        return complain(build->out, clash->key_where, "'%s' is the rate of '%s'; choose another name", rate,
                        entry->key);
    return define(build, entry->key, expression_input(build->graph, VALUE_INPUT(index)), entry) &&
           define(build, rate, expression_input(build->graph, RATE_INPUT(build->count, index)), entry);
}

static bool define_names(const builder *build) {
    if (!expression_define(build->graph, "t", expression_input(build->graph, TIME_INPUT), NOWHERE,
                           build->out) ||
        !define_parameters(build))
        return false;
    int index = 0;
    for (const node *entry = build->given->variables.source->first; entry; entry = entry->next)
        if (!define_variable(build, entry, index++))
            return false;
    return true;
}

static bool reads_rates(const builder *build, expression of) {
    return expression_depends_on_any(build->graph, of, RATE_INPUT(build->count, 0), build->count);
}

static bool read_potential(builder *build) {
    const node *text = build->given->potential;
    if (!text)
        return true;
    if (!parse(build, text, &build->potential))
        return false;
    build->energy = build->potential;
    return !reads_rates(build, build->potential) ||
           complain(build->out, text->where,
                    "a potential cannot depend on a rate; put that force in the variable's 'acceleration'");
}

// a += -(dV/dx) / m, and E += m v^2 / 2
static bool apply_potential(builder *build, const node *mass_text, int index) {
    static const key mass_rule = {.name = "mass", .range = ABOVE(0)};
    double mass;
    if (!read_constant(build, mass_text, &mass) ||
        !key_check_range(&mass_rule, mass, mass_text->where, build->out))
        return false;
    expression_graph *graph = build->graph;
    expression slope = expression_derivative(graph, build->potential, VALUE_INPUT(index));
    expression pull =
        expression_negate(graph, expression_divide(graph, slope, expression_number(graph, mass)));
    build->accelerations[index] = expression_add(graph, build->accelerations[index], pull);

    expression rate = expression_input(graph, RATE_INPUT(build->count, index));
    expression kinetic = expression_multiply(graph, expression_number(graph, mass / 2),
                                             expression_multiply(graph, rate, rate));
    build->energy = expression_add(graph, build->energy, kinetic);
    return true;
}

static bool read_variable(builder *build, const node *entry, int index) {
    const variable_keys *given = (const variable_keys *)build->given->variables.items + index;
    frame_row *row = &build->scene->run.rows[index];
    *row = (frame_row){.name = entry->key, .dimensions = 1};
    build->accelerations[index] = expression_number(build->graph, 0);
    if (!read_constant(build, given->position, &row->position[0]) ||
        !read_constant(build, given->velocity, &row->velocity[0]) ||
        (given->acceleration && !parse(build, given->acceleration, &build->accelerations[index])))
        return false;
    if (build->given->potential)
        return apply_potential(build, given->mass, index);
    if (node_find(entry, "mass"))
        return complain(build->out, given->mass->where,
                        "'mass' has no effect without a 'potential'; divide the acceleration by it instead");
    return given->acceleration ||
           complain(build->out, entry->key_where,
                    "variable '%s' has no 'acceleration'; add one, or give the scene a 'potential'",
                    entry->key);
}

static bool compile(const builder *build, const expression *outputs, int count, const node *source,
                    expression_program **program) {
    *program = expression_compile(build->graph, outputs, count, source->where, build->out);
    return *program != NULL;
}

static bool compile_accelerations(builder *build, kd_integrator_def *system) {
    const node *variables = build->given->variables.source;
    system->ignores_velocity = true;
    int index = 0;
    for (const node *entry = variables->first; entry; entry = entry->next, index++) {
        if (!read_variable(build, entry, index))
            return false;
        if (system->ignores_velocity && reads_rates(build, build->accelerations[index]))
            system->ignores_velocity = false;
    }
    return compile(build, build->accelerations, build->count, variables, &build->scene->accelerations);
}

static bool compile_energy(builder *build) {
    const node *own = build->given->energy, *source = own ? own : build->given->potential;
    if (own && !parse(build, own, &build->energy))
        return false;
    return !source || compile(build, &build->energy, 1, source, &build->scene->energy);
}

// A comparison is the one useful kind of expression with no slope along any input.
static bool is_comparison(const builder *build, expression of) {
    for (int input = 0; input < RATE_INPUT(build->count, build->count); input++) {
        double slope;
        if (!expression_is_constant(build->graph, expression_derivative(build->graph, of, input), &slope) ||
            slope != 0)
            return false;
    }
    return true;
}

static bool compile_stop(const builder *build, kd_event *event) {
    const node *text = build->given->stop_when;
    expression value;
    if (!parse(build, text, &value))
        return false;
    if (expression_is_constant(build->graph, value, NULL))
        return complain(build->out, text->where, "'stop_when' never changes; use a variable or t in it");
    if (is_comparison(build, value)) {
        value = expression_add(build->graph, value, expression_number(build->graph, -0.5));
        event->crossing = KD_CROSSING_RISING;
    }
    return compile(build, &value, 1, text, &build->scene->stop);
}

static bool build_scene(builder *build, simulation_info *info) {
    equation_scene *scene = build->scene;
    size_t count = (size_t)build->count;
    scene->run = (integrated){.rows = kind_take(build->setup, count, sizeof(frame_row), build->out),
                              .row_count = count,
                              .stride = 1,
                              .row_noun = "variable",
                              .energy = energy,
                              .advice = "check that its acceleration stays finite, or try a shorter step"};
    scene->inputs = kind_take(build->setup, RATE_INPUT(count, count), sizeof(double), build->out);
    build->accelerations = kind_take(build->setup, count, sizeof(expression), build->out);
    if (!scene->run.rows || !scene->inputs || !build->accelerations)
        return false;

    kd_event stop = {.value = stop_value, .user = scene};
    kd_integrator_def system = kd_integrator_default();
    system.acceleration = accelerate;
    system.user = scene;
    system.events = &stop;
    system.event_count = build->given->stop_when ? 1 : 0;
    if (!define_names(build) || !read_potential(build) || !compile_accelerations(build, &system) ||
        !compile_energy(build) || (system.event_count && !compile_stop(build, &stop)))
        return false;
    info->has_energy = scene->energy != NULL;
    return integrated_start(&scene->run, build->setup, system, info, build->out);
}

static bool start(void *self, const kind_setup *setup, simulation_info *info, problem *out) {
    const equation_keys *given = setup->keys;
    if (given->variables.count == 0)
        return complain(out, given->variables.source->where, "there are no variables; give at least one");
    builder build = {.scene = self,
                     .setup = setup,
                     .given = given,
                     .count = (int)given->variables.count,
                     .graph = expression_graph_create(),
                     .out = out};
    if (!build.graph)
        return complain(out, setup->root->where, "out of memory");
    bool built = build_scene(&build, info);
    expression_graph_destroy(build.graph);
    return built;
}

static void release(void *self) {
    equation_scene *scene = self;
    integrated_release(&scene->run);
    expression_program_destroy(scene->accelerations);
    expression_program_destroy(scene->energy);
    expression_program_destroy(scene->stop);
}

const kind equation_kind = {
    .table = {.name = "equation",
              .doc = "Your own system, `x'' = a(t, x, v)`.",
              .keys = keys,
              .size = sizeof(equation_keys),
              .base = &integrated_table},
    .state_size = sizeof(equation_scene),
    .start = start,
    .release = release,
    .save = integrated_save,
    .load = integrated_load,
    INTEGRATED_CALLS,
};
