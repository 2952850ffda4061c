// Elapsed time, untouched by changes to the date.
#pragma once

// Seconds since some fixed moment.
double stopwatch_now(void);
