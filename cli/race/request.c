#include "cli/race/request.h"

#include "analysis/classic.h"
#include "cli/output/file.h"
#include "cli/scene_file.h"
#include "scene/limits.h"
#include "scene/spelling.h"

#include <string.h>

#define DEFAULT_METHODS "explicit-euler,symplectic-euler,velocity-verlet,rk4"

// Over the race's eleven turns, no step that one can wait for brings Euler near the true orbit.
#define CLASSIC_ACCURACY_DURATION 10

static const flag methods_flag = {
    "--methods", NULL, FLAG_TEXT, "A,B",
    "the methods to race, or all (default: both Eulers, velocity-verlet and rk4)"};
static const flag steps_flag = {
    "--steps", NULL, FLAG_COUNT, "N", "take N steps of dt, in place of a duration", .most = MAX_STEPS};
static const flag gm_flag = {"--gm", NULL, FLAG_POSITIVE, "GM",
                             "the pull of the classic race's sun (default 1)"};
static const flag eccentricity_flag = {"--eccentricity", NULL, FLAG_NUMBER, "E",
                                       "of the classic orbit (default 0.45); a negative one starts above "
                                       "circular speed"};
static const flag equal_cost_flag = {"--equal-cost", NULL, FLAG_SWITCH, NULL,
                                     "give each method the same number of force evaluations"};
static const flag sweep_flag = {"--sweep", NULL, FLAG_SWITCH, NULL,
                                "draw error against cost, and measure each method's order"};
static const flag target_flag = {"--target", NULL, FLAG_POSITIVE, "ERROR",
                                 "find the cheapest method and step that end within this error"};
static const flag picture_flag = {"--output", "-o", FLAG_TEXT, "FILE",
                                  "write a picture (.svg) or a report (.html)"};

const flag *const race_flags[] = {
    &methods_flag, &dt_flag,           &steps_flag,      &duration_flag, &tolerance_flag,
    &gm_flag,      &eccentricity_flag, &equal_cost_flag, &sweep_flag,    &target_flag,
    &set_flag,     &threads_flag,      &picture_flag,    &json_flag,     NULL};

static bool check_combination(const arguments *args, problem *out) {
    static const flag *const exclusive[][2] = {{&steps_flag, &duration_flag},
                                               {&sweep_flag, &target_flag},
                                               {&sweep_flag, &equal_cost_flag},
                                               {&target_flag, &equal_cost_flag}};
    for (size_t i = 0; i < sizeof exclusive / sizeof *exclusive; i++)
        if (flag_given(args, exclusive[i][0]) && flag_given(args, exclusive[i][1]))
            return complain(out, flag_place(exclusive[i][0]), "it cannot go with %s; give one of them",
                            exclusive[i][1]->name);
    const flag *classic = flag_given(args, &gm_flag) ? &gm_flag : &eccentricity_flag;
    if (args->operand_count > 0 && flag_given(args, classic))
        return complain(out, flag_place(classic),
                        "it shapes only the classic race; change a scene with --set");
    const char *path = flag_text(args, &picture_flag);
    if (path && !path_has_ending(path, ".svg") && !path_has_ending(path, ".html"))
        return complain(out, flag_place(&picture_flag),
                        "a race cannot write '%s'; end the name in .svg or .html", path);
    if (path && flag_given(args, &target_flag) && path_has_ending(path, ".svg"))
        return complain(out, flag_place(&picture_flag),
                        "--target draws no picture; write .html, or use --sweep");
    return true;
}

static void enter(race_request *request, kd_method method) {
    for (size_t i = 0; i < request->method_count; i++)
        if (request->methods[i] == method)
            return;
    request->methods[request->method_count++] = method;
}

static bool enter_by_name(race_request *request, const char *name, problem *out) {
    kd_method method;
    if (kd_method_find(name, &method) == KD_OK) {
        enter(request, method);
        return true;
    }
    bool all = strcmp(name, "all") == 0;
    spelling search = {.word = name};
    for (method = 0; kd_method_describe(method); method++) {
        spelling_offer(&search, kd_method_describe(method)->name);
        if (all)
            enter(request, method);
    }
    request->all_methods |= all;
    if (all)
        return true;
    if (search.nearest)
        return complain(out, flag_place(&methods_flag), "unknown method '%s'; did you mean '%s'?", name,
                        search.nearest);
    return complain(out, flag_place(&methods_flag), "unknown method '%s'; `kickdrift methods` lists them",
                    name);
}

static bool read_methods(race_request *request, const char *list, problem *out) {
    for (;;) {
        list += strspn(list, " ");
        size_t length = strcspn(list, ","), kept = length;
        while (kept > 0 && list[kept - 1] == ' ')
            kept--;
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)kept, list);
        if (!enter_by_name(request, name, out))
            return false;
        if (list[length] == '\0')
            return true;
        list += length + 1;
    }
}

static bool build_classic(const arguments *args, race_request *request, problem *out) {
    classic_orbit orbit = CLASSIC_ORBIT;
    orbit.gm = flag_number(args, &gm_flag, orbit.gm);
    orbit.eccentricity = flag_number(args, &eccentricity_flag, orbit.eccentricity);
    if (request->sweep || request->target > 0)
        orbit.duration = CLASSIC_ACCURACY_DURATION;
    if (orbit.eccentricity >= 1)
        return complain(
            out, flag_place(&eccentricity_flag),
            "it must be below 1, since the speed is sqrt(GM (1 - e)); for an escape, give -1 or less");
    snprintf(request->classic_title, sizeof request->classic_title,
             "The classic race: an orbit with GM = %g and eccentricity %g", orbit.gm, orbit.eccentricity);
    request->scene = classic_scene(orbit);
    if (!request->scene)
        return complain(out, NOWHERE, "out of memory");
    return scene_file_override(request->scene, args, out);
}

bool race_request_read(const arguments *args, race_request *request, problem *out) {
    *request = (race_request){.options.host = scene_file_host(args),
                              .steps = (uint64_t)flag_number(args, &steps_flag, 0),
                              .equal_cost = flag_given(args, &equal_cost_flag),
                              .sweep = flag_given(args, &sweep_flag),
                              .json = flag_given(args, &json_flag),
                              .target = flag_number(args, &target_flag, 0),
                              .output = flag_text(args, &picture_flag)};
    const char *methods = flag_text(args, &methods_flag);
    if (!methods)
        methods = request->target > 0 ? "all" : DEFAULT_METHODS;
    if (!check_combination(args, out) || !read_methods(request, methods, out))
        return false;
    return args->operand_count > 0 ? scene_file_load(args->operands[0], args, &request->scene, out)
                                   : build_classic(args, request, out);
}
