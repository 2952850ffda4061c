// Times as programs log them.
#pragma once

#include <stdbool.h>

// The seconds in 12:30:05.25, 30:05.25 or 2024-03-01T12:30:05.25Z, from some origin. A zone is passed over.
bool log_time_read_clock(const char *text, double *seconds);

// The unit, in seconds, that makes this a likely step between frames; 1 if none does.
double log_time_likely_unit(double step);

const char *log_time_unit_name(double unit);
