#include "scene/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool complain(problem *out, place where, const char *format, ...) {
    // Built aside, since the arguments may point into the problem that is being reworded.
    problem made = {.line = where.line, .column = where.column};
    snprintf(made.source, sizeof made.source, "%s", where.source ? where.source : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *out = made;
    return false;
}
