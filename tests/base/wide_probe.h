// Runs the wide operations of one width over arrays, for comparison with plain C.
#pragma once

#include "base/dispatch.h"

enum {
    PROBE_LENGTH = 8,
    PROBE_OPERATIONS = 9
};

typedef struct wide_probe {
    int bits;
    void (*floats)(const float *a, const float *b, float results[][PROBE_LENGTH]);
    void (*doubles)(const double *a, const double *b, double results[][PROBE_LENGTH]);
} wide_probe;

KD_WIDE_DECLARE(wide_probe, probe);
