// Courses for the tests. Each lasts until the next is made.
#pragma once

#include "analysis/course.h"
#include "tests/support/test.h"

extern const monitor unwatched;

course course_from_text(const char *yaml);
course classic_course(double eccentricity, double dt, uint64_t steps);

#define METHODS(...)                                                                                         \
    ((method_list){(const kd_method[]){__VA_ARGS__}, sizeof((kd_method[]){__VA_ARGS__}) / sizeof(kd_method)})

// The call, which reports to `found`, succeeds.
#define EXPECT_DONE(call)                                                                                    \
    do {                                                                                                     \
        problem found;                                                                                       \
        EXPECT_THAT(call, "%s", found.message);                                                              \
    } while (0)
