// Fits x'' = push - damping x' - stiffness x to a motion, with x measured from where it starts.
#pragma once

#include "analysis/doctor/rates/opening.h"

// Which terms are fitted, simplest first. The others are 0.
typedef enum law_form {
    LAW_STEADY,
    LAW_FALL,
    LAW_DECAY,
    LAW_DRAGGED_FALL,
    LAW_SPRING,
    LAW_FORM_COUNT
} law_form;

// The doubt is the most that errors as large as the fit's residuals could move the value.
typedef struct estimate {
    double value, doubt;
} estimate;

typedef struct law {
    estimate speed; // at the start
    estimate push, damping, stiffness;
    double step;   // the mean length of a frame
    double misfit; // the rms residual as a share of the motion's range; infinite if there is no fit
} law;

law law_fit(const opening *motion, law_form form);

// Only the stiffness and damping, from how long the swings take and how fast they shrink. It needs no linear
// force, so it serves a pendulum.
law law_of_swings(const opening *motion);
