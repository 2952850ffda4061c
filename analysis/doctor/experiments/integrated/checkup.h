// The runs by which a scene that has a method is judged, and the judgement. A cure passes the same checkup.
#pragma once

#include "analysis/doctor/experiments/integrated/record.h"

typedef enum sign {
    SIGN_NONE,
    SIGN_SINGULARITY, // the reference cannot go on either
    SIGN_FAILURE,
    SIGN_ENERGY, // which the reference conserves, rises
    SIGN_SWING,  // a row swings wider than in the reference
    SIGN_JITTER,
} sign;

typedef struct symptom {
    sign sign;
    fault fault;
    size_t row;
    swing_of what;
    // In the run, the reference and the finer run. A singularity has the speed as its size, or 0 if that is
    // bounded.
    double size, true_size, finer_size;
    double excess; // the factor by which the amplitude is too large
    double onset;  // the time by which it shows
} symptom;

typedef struct checkup {
    record own, reference;
    record finer;      // at half the step, or a hundredth of the tolerance
    bool is_regular;   // a loose reference ends where the tight one does, so the motion is not chaotic
    bool is_converged; // the finer run ends where the scene's own does
    double limit;      // the longest stable step
    symptom found;
} checkup;

// Force evaluations that take a fraction of a second.
uint64_t checkup_budget(const patient *subject);

// Fails as experiment_run does, and then gives NULL.
checkup *checkup_run(const patient *subject, const monitor *watch, problem *out);
void checkup_destroy(checkup *done);

// In symptoms.c:

symptom checkup_judge(const patient *subject, const checkup *done);

// What a change of energy is measured against; 0 unless the scene has an energy and should keep it.
double checkup_energy_scale(const patient *subject, const checkup *done);

// The energy that the last twentieth of a run has gained throughout, or lost throughout if negative.
double checkup_lasting_gain(const record *run);

// The least share of its true swing that a row has in the second half of the run; 1 if that is unknown.
double checkup_swing_kept(const checkup *done);

#define FADED 0.8 // a motion that keeps less is damped by its method
