// Puts a difference between two logs into words, numbers and a picture.
#pragma once

#include "analysis/doctor/rates/cause.h"

typedef struct disagreement {
    const char *coarse_source, *fine_source;
    const char *thing, *coordinate;
    opening_pair pair;
    cause cause;
} disagreement;

void report_disagreement(const disagreement *found, diagnosis *result);
