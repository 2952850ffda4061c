// Puts what the charts of a world show into words and pictures.
#pragma once

#include "analysis/doctor/experiments/world/remedy.h"

typedef struct treatment {
    bool works;
    remedy remedy;  // that does; otherwise the dearest that was tried, if any
    chart after;    // if it works
    bool was_tried; // any remedy, to a verdict
} treatment;

void findings_add(const patient *subject, const chart *sick, fault which, const treatment *tried,
                  diagnosis *result);

exhibit findings_overview(const chart *record, diagnosis *result);
